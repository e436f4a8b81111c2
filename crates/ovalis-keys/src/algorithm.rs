//! What a key is for.

use std::fmt;

use ovalis::{Curve, Hash, Policy, catalog, eddsa, rsa, xdh};

use crate::curve_form::weierstrass;
use crate::curve_name::label;

/// What a key is for, and how large it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// ECDSA, ECDH and their kin, on this curve.
    Ec(Curve),
    /// Ed25519 or Ed448.
    EdDsa(eddsa::Algorithm),
    /// X25519 or X448.
    Xdh(xdh::Algorithm),
    /// RSA, with a modulus of this many bits.
    Rsa(usize),
}

static RFC_8410_CURVES: [Curve; 4] = [
    Curve::from_static(&catalog::ED25519),
    Curve::from_static(&catalog::ED448),
    Curve::from_static(&catalog::CURVE25519),
    Curve::from_static(&catalog::CURVE448),
];

impl Algorithm {
    /// The algorithm that keys on this curve have. Key files know no Edwards or Montgomery curves
    /// but those of RFC 8410, so keys on any other are on its short Weierstrass form.
    pub fn on(curve: Curve) -> Self {
        match (eddsa::Algorithm::for_curve(&curve), xdh::Algorithm::for_curve(&curve)) {
            (Some(algorithm), _) => Self::EdDsa(algorithm),
            (_, Some(algorithm)) => Self::Xdh(algorithm),
            _ => Self::Ec(weierstrass(&curve).unwrap_or(curve)),
        }
    }

    /// The curve, if there is one.
    pub fn curve(&self) -> Option<&Curve> {
        let with = |domain: &ovalis::curve::Domain| {
            RFC_8410_CURVES.iter().find(|curve| ***curve == *domain)
        };
        match self {
            Self::Ec(curve) => Some(curve),
            Self::EdDsa(algorithm) => with(algorithm.domain()),
            Self::Xdh(algorithm) => with(algorithm.domain()),
            Self::Rsa(_) => None,
        }
    }

    /// The logarithm to base 2 of the cost of the best known attack.
    pub fn strength(&self) -> u32 {
        match self {
            Self::Ec(curve) => curve.strength(),
            Self::EdDsa(algorithm) => algorithm.domain().strength(),
            Self::Xdh(algorithm) => algorithm.domain().strength(),
            &Self::Rsa(bits) => rsa::strength(bits),
        }
    }

    /// The hash function of a signature unless another is named. EdDSA has its own.
    pub fn default_hash(&self) -> Option<Hash> {
        match self {
            Self::Ec(curve) => Some(Hash::default_for(curve)),
            Self::EdDsa(_) | Self::Xdh(_) => None,
            &Self::Rsa(bits) => Some(rsa::default_hash(bits)),
        }
    }

    /// Fails if keys of this kind and size are too weak.
    pub fn check_policy(&self, policy: Policy) -> ovalis::Result<()> {
        match self {
            Self::Ec(curve) => policy.check_curve(curve),
            Self::EdDsa(_) | Self::Xdh(_) => Ok(()),
            &Self::Rsa(bits) => policy.check_rsa(bits),
        }
    }

    /// Whether it needs [`Policy::Legacy`], to do anything but decrypt.
    pub fn is_legacy(&self) -> bool {
        self.check_policy(Policy::Modern).is_err()
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ec(curve) => f.pad(&label(curve)),
            Self::EdDsa(algorithm) => algorithm.fmt(f),
            Self::Xdh(algorithm) => algorithm.fmt(f),
            Self::Rsa(bits) => f.pad(&format!("RSA-{bits}")),
        }
    }
}
