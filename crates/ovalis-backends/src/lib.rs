//! Runs a prime curve on another arithmetic, chosen at run time.
//!
//! ```
//! use ovalis::{Curve, PublicKey, SecretKey};
//! use ovalis_backends::Backend;
//!
//! let built_in = Curve::named("brainpoolP256r1")?;
//! let key = SecretKey::generate(Backend::Amns.curve(&built_in)?)?;
//! let public = PublicKey::from_sec1(&built_in, &key.public_key()?.to_sec1())?;
//! public.verify(b"message", &key.sign(b"message")?)?;
//! # Ok::<(), ovalis::Error>(())
//! ```
//!
//! This crate uses only the library's public interface. The `coprocessor` example does the same for
//! a device.

mod amns;
#[cfg(feature = "gmp")]
mod gmp;
mod job;

#[cfg(feature = "gmp")]
pub use gmp::Gmp;
use job::Job;
use ovalis::curve::{Domain, Form};
use ovalis::{Curve, CurveRef, Error, Result, eddsa, xdh};

/// An arithmetic for prime fields. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The library's own, which every curve starts on.
    Montgomery,
    /// An adapted modular number system, found for the prime when the curve is made.
    Amns,
    /// The system's GMP. It needs the `gmp` feature.
    Gmp,
}

impl Backend {
    /// The back ends that this build has.
    pub const ALL: &[Self] = &[
        Self::Montgomery,
        Self::Amns,
        #[cfg(feature = "gmp")]
        Self::Gmp,
    ];

    /// `montgomery`, `amns` or `gmp`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Montgomery => "montgomery",
            Self::Amns => "amns",
            Self::Gmp => "gmp",
        }
    }

    /// The same curve on this arithmetic. `Montgomery` gives it back as it is; on the others it has
    /// no table until [`Curve::with_table`] fills one. It keeps the hardened setting.
    pub fn curve(self, known: &Curve) -> Result<Curve> {
        let curve = match (self, known.parameters().form) {
            (Self::Montgomery, _) => return Ok(known.clone()),
            (_, Form::Weierstrass) => self.run(known, job::WeierstrassCurve),
            (_, Form::TwistedEdwards | Form::Montgomery) => self.run(known, job::Edwards),
            _ => Err(Error::Unsupported("a binary curve on an arithmetic for prime fields")),
        };
        Ok(known.hardening().into_iter().fold(curve?, Curve::with_hardening))
    }

    /// Ed25519 or Ed448 on this arithmetic. Each call allocates a curve and a table that are never
    /// freed, so call it once and keep the result.
    pub fn eddsa(self, algorithm: eddsa::Algorithm) -> Result<eddsa::Algorithm> {
        if self == Self::Montgomery {
            Ok(algorithm)
        } else {
            self.run(algorithm.domain(), algorithm)
        }
    }

    /// X25519 or X448, as [`eddsa`](Self::eddsa).
    pub fn xdh(self, algorithm: xdh::Algorithm) -> Result<xdh::Algorithm> {
        if self == Self::Montgomery {
            Ok(algorithm)
        } else {
            self.run(algorithm.domain(), algorithm)
        }
    }

    fn run<J: Job>(self, domain: &Domain, job: J) -> Result<J::Output> {
        match self {
            Self::Amns => amns::run(domain, job),
            #[cfg(feature = "gmp")]
            Self::Gmp => job.run(Gmp::new(&domain.parameters().modulus)?, domain),
            _ => Err(Error::Unsupported("GMP, in a build without the gmp feature")),
        }
    }
}
