//! The signature algorithms for keys on a Weierstrass or binary curve.

use rand_core::TryCryptoRng;

use super::{KeyRef, Message, Result, Signing, Verified, Verifying};
use crate::curve::{Domain, Form};
use crate::ecdsa::MAX_SIGNATURE_BYTES;
use crate::{Bytes, CurveRef, Error, PublicKey, SecretKey};

/// Defines the enum from a table. A line has the variant, its name in every interface, and the
/// module that has its `sign` and `verify`.
macro_rules! signature_algorithms {
    ($($(#[$summary:meta])* $variant:ident $name:literal $module:ident,)*) => {
        /// How a key of [`Algorithm::Ec`](super::Algorithm::Ec) signs. One key can do so in any of
        /// these ways.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum SignatureAlgorithm {
            $($(#[$summary])* $variant,)*
        }

        impl SignatureAlgorithm {
            /// Each, with its name in the command, Python and C.
            pub const ALL: &[(&str, Self)] = &[$(($name, Self::$variant)),*];

            #[inline(always)]
            pub(super) fn sign<C: CurveRef, R: TryCryptoRng + ?Sized>(
                self,
                key: &KeyRef<SecretKey<C>>,
                message: Message,
                options: &Signing,
                rng: &mut R,
            ) -> Result<Bytes<MAX_SIGNATURE_BYTES>> {
                match self {
                    $(Self::$variant => super::$module::sign(key, message, options, rng),)*
                }
            }

            #[inline(always)]
            pub(super) fn verify<'s, C: CurveRef>(
                self,
                key: &KeyRef<PublicKey<C>>,
                message: Message,
                readings: impl Iterator<Item = &'s [u8]>,
                options: &Verifying,
            ) -> Result<Verified> {
                match self {
                    $(Self::$variant => super::$module::verify(key, message, readings, options),)*
                }
            }
        }
    };
}

// C numbers its flags in this order, so a new line goes last.
signature_algorithms! {
    /// ECDSA.
    Ecdsa "ecdsa" ecdsa,
}

impl SignatureAlgorithm {
    /// The one that a key on this curve uses unless another is named. The curve SM2 has none: its
    /// verifiers expect the signatures of its own standard, which Ovalis does not have.
    #[inline(always)]
    pub fn default_for(domain: &Domain) -> crate::Result<Self> {
        match (domain.parameters().form, domain.name()) {
            (_, Some("SM2")) => Err(Error::Sm2Key),
            (Form::Weierstrass | Form::Binary, _) => Ok(Self::Ecdsa),
            _ => Err(Error::NotWeierstrass),
        }
    }
}
