//! Which kind of key a curve has. The front door exports this. It is defined one layer lower
//! because the constructors of `SecretKey` and `PublicKey` need the same decision.

use core::fmt;

use crate::curve::{Domain, Form};
use crate::{Curve, CurveRef, Error, Hash, Policy, Result, catalog, eddsa, rsa, xdh};

/// What a key is for, and how large it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm<C = Curve> {
    /// ECDSA, ECDH and their kin, on this Weierstrass or binary curve.
    Ec(C),
    /// Ed25519 or Ed448.
    EdDsa(eddsa::Algorithm),
    /// X25519 or X448.
    Xdh(xdh::Algorithm),
    /// RSA, with a modulus of this many bits.
    Rsa(usize),
}

impl Algorithm<()> {
    /// The algorithm for keys on the catalogue's curve of this name. Evaluated as a constant, it
    /// links only the algorithm that it gives.
    pub const fn on_named(name: &str) -> Self {
        match name.as_bytes() {
            b"Ed25519" => Self::EdDsa(eddsa::Algorithm::ED25519),
            b"Ed448" => Self::EdDsa(eddsa::Algorithm::ED448),
            b"Curve25519" => Self::Xdh(xdh::Algorithm::X25519),
            b"Curve448" => Self::Xdh(xdh::Algorithm::X448),
            _ => Self::Ec(()),
        }
    }
}

static RFC_8410_CURVES: [Curve; 4] = [
    Curve::from_static(&catalog::ED25519),
    Curve::from_static(&catalog::ED448),
    Curve::from_static(&catalog::CURVE25519),
    Curve::from_static(&catalog::CURVE448),
];

fn rfc_8410_curve(domain: &Domain) -> Option<&'static Curve> {
    RFC_8410_CURVES.iter().find(|curve| ***curve == *domain)
}

impl Algorithm {
    /// The algorithm for keys on this curve.
    ///
    /// Standards define keys on four Edwards and Montgomery curves, those of RFC 8410. On any other,
    /// such as numsp256t1, keys are for ECDSA and ECDH on the curve's short Weierstrass form.
    #[cfg(feature = "alloc")]
    pub fn on(curve: Curve) -> Self {
        let name = rfc_8410_curve(&curve).and_then(|curve| curve.name());
        match name.map(Algorithm::on_named) {
            Some(Algorithm::EdDsa(algorithm)) => Self::EdDsa(algorithm),
            Some(Algorithm::Xdh(algorithm)) => Self::Xdh(algorithm),
            _ => Self::Ec(curve.to_weierstrass().unwrap_or(curve)),
        }
    }

    /// The curve, if there is one.
    pub fn curve(&self) -> Option<&Curve> {
        match self {
            Self::Ec(curve) => Some(curve),
            Self::EdDsa(algorithm) => rfc_8410_curve(algorithm.domain()),
            Self::Xdh(algorithm) => rfc_8410_curve(algorithm.domain()),
            Self::Rsa(_) => None,
        }
    }

    /// The size of the field, or of RSA's modulus.
    pub fn bits(&self) -> usize {
        match self {
            &Self::Rsa(bits) => bits,
            _ => self.curve().map_or(0, |curve| curve.field_bits()),
        }
    }

    /// The logarithm to base 2 of the cost of the best known attack.
    pub fn strength(&self) -> u32 {
        self.curve().map_or_else(|| rsa::strength(self.bits()), |curve| curve.strength())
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
    pub fn check_policy(&self, policy: Policy) -> Result<()> {
        self.curve()
            .map_or_else(|| policy.check_rsa(self.bits()), |curve| policy.check_curve(curve))
    }

    /// Whether it needs [`Policy::Legacy`], to do anything but decrypt.
    pub fn is_legacy(&self) -> bool {
        self.check_policy(Policy::Modern).is_err()
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ec(curve) => match curve.name() {
                Some(name) => f.write_str(name),
                None => write!(f, "an unnamed {}-bit curve", curve.field_bits()),
            },
            Self::EdDsa(algorithm) => algorithm.fmt(f),
            Self::Xdh(algorithm) => algorithm.fmt(f),
            Self::Rsa(bits) => write!(f, "RSA-{bits}"),
        }
    }
}

/// The curve that a [`SecretKey`](super::SecretKey) or [`PublicKey`](super::PublicKey) is on when
/// it is made for this one, as [`Algorithm::on`] decides.
#[inline(always)]
pub(super) fn curve_for_ec_keys<C: CurveRef>(curve: C) -> Result<C> {
    let is_fit =
        |domain: &Domain| matches!(domain.parameters().form, Form::Weierstrass | Form::Binary);
    if is_fit(curve.domain()) {
        return Ok(curve);
    }
    // Converting links the whole catalogue, so firmware has to name the Weierstrass form itself.
    #[cfg(feature = "std")]
    if let Some(other) = curve.replaced(|curve| match Algorithm::on(curve.clone()) {
        Algorithm::Ec(other) if is_fit(&other) => Some(other),
        _ => None,
    }) {
        return Ok(other);
    }
    Err(Error::NotWeierstrass)
}
