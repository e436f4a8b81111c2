//! What a key's file said of it, which binds every use. Bare metal reads no files.

#[cfg(target_os = "none")]
pub use self::bare_metal::Terms;
#[cfg(not(target_os = "none"))]
pub use self::host::Terms;

/// A use of a key other than for a signature.
#[derive(Clone, Copy)]
pub enum Use {
    Encrypt,
    Decrypt,
    Derive,
    DeriveAsPeer,
    Mqv,
    MqvAsPeer,
}

/// How a signature is made.
#[derive(Clone, Copy)]
#[cfg_attr(target_os = "none", allow(dead_code, reason = "only a host's keys have terms"))]
pub enum Signed<'a> {
    Ecdsa(ovalis::Hash),
    /// ECDSA on a digest whose hash function is not named.
    Digest(&'a [u8]),
    EdDsa {
        is_prehashed: bool,
    },
}

#[cfg(target_os = "none")]
mod bare_metal {
    use super::{Signed, Use};
    use crate::status::Result;

    #[derive(Clone, Copy)]
    pub struct Terms;

    impl Terms {
        pub fn none() -> Self {
            Self
        }

        pub fn hash(self) -> Option<ovalis::Hash> {
            None
        }

        pub fn allow(self, _: Use) -> Result {
            Ok(())
        }

        pub fn allow_signing(self, _: Signed) -> Result {
            Ok(())
        }

        pub fn judge(
            self,
            _: &crate::curve::Curve,
            _: crate::flags::Flags,
            _: Signed,
            verdict: Result,
        ) -> Result {
            verdict
        }

        pub fn of_public_half(self) -> Self {
            self
        }
    }
}

#[cfg(not(target_os = "none"))]
mod host {
    use ovalis::{Hash, Policy};
    use ovalis_keys::{Error, Method, Operation, Restrictions};

    use super::{Signed, Use};
    use crate::curve::Curve;
    use crate::flags::{Flags, OVALIS_ECDSA, OVALIS_LEGACY};
    use crate::status::{Result, Status};

    #[derive(Clone, Copy)]
    pub struct Terms {
        packed: [u8; 3],
        /// Whether a weak signature needs `OVALIS_LEGACY`, as it does where a file chose the key.
        is_strict: bool,
    }

    impl Terms {
        pub fn none() -> Self {
            Self::new(Restrictions::NONE, false)
        }

        pub fn new(restrictions: Restrictions, is_strict: bool) -> Self {
            Self { packed: restrictions.pack(), is_strict }
        }

        pub fn restrictions(self) -> Restrictions {
            Restrictions::unpack(self.packed)
        }

        pub fn hash(self) -> Option<Hash> {
            self.restrictions().hash()
        }

        pub fn allow(self, wanted: Use) -> Result {
            let (operation, method) = match wanted {
                Use::Encrypt => (Operation::Encrypt, Method::Ecdh),
                Use::Decrypt => (Operation::Decrypt, Method::Ecdh),
                Use::Derive => (Operation::Derive, Method::Ecdh),
                Use::DeriveAsPeer => (Operation::DeriveAsPeer, Method::Ecdh),
                Use::Mqv => (Operation::Derive, Method::Mqv),
                Use::MqvAsPeer => (Operation::DeriveAsPeer, Method::Mqv),
            };
            Ok(self.restrictions().check(operation, method)?)
        }

        pub fn allow_signing(self, signed: Signed) -> Result {
            Ok(self.restrictions().check(Operation::Sign, self.method(signed))?)
        }

        /// The verdict on a signature, given that of the arithmetic.
        pub fn judge(self, curve: &Curve, flags: Flags, signed: Signed, verdict: Result) -> Result {
            let method = self.method(signed);
            self.restrictions().check(Operation::Verify, method)?;
            if verdict == Err(Status::InvalidSignature) && !flags.has(OVALIS_ECDSA) {
                // It may be a sound signature of the curve's own scheme.
                ovalis::ecdsa::check_is_default(curve.domain())?;
            }
            verdict?;
            if self.is_strict && !flags.has(OVALIS_LEGACY) {
                let hash = if let Method::Ecdsa(hash) = method { Some(hash) } else { None };
                let of_hash = hash.map_or(Ok(()), |hash| Policy::Modern.check_hash(hash));
                Policy::Modern
                    .check_curve(curve.domain())
                    .and(of_hash)
                    .map_err(Error::LegacySignature)?;
            }
            Ok(())
        }

        pub fn of_public_half(self) -> Self {
            Self::new(self.restrictions().of_public_half(), self.is_strict)
        }

        fn method(self, signed: Signed) -> Method {
            match signed {
                Signed::Ecdsa(hash) => Method::Ecdsa(hash),
                Signed::Digest(digest) if Hash::is_padded_sha1(digest) => Method::Ecdsa(Hash::SHA1),
                // The key's own function if the digest fits it, and otherwise the shortest that does.
                Signed::Digest(digest) => {
                    let zeros = digest.iter().take_while(|&&byte| byte == 0).count();
                    let lengths = digest.len() - zeros..=digest.len();
                    let fits = |hash: &Hash| lengths.contains(&hash.output_len());
                    let holding = Hash::ALL
                        .iter()
                        .copied()
                        .filter(|hash| hash.output_len() >= *lengths.start());
                    let hash =
                        self.hash().filter(fits).or(holding.min_by_key(|hash| hash.output_len()));
                    hash.map_or(Method::Other, Method::Ecdsa)
                }
                Signed::EdDsa { is_prehashed: false } => Method::EdDsa,
                Signed::EdDsa { is_prehashed: true } => Method::Other,
            }
        }
    }
}
