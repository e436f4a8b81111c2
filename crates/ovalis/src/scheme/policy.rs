//! The policy on weak curves and hash functions.

use super::Hash;
use crate::curve::Domain;
use crate::{Error, Result};

/// Whether weak curves and hash functions may make new keys, signatures and secrets. Decrypting is
/// always allowed. So is a key's own `verify`, for which the program names the curve and the hash
/// function. In the [front door](crate::front) a file may name them, so there the policy applies to
/// verification too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
// A whole word, so that a key has no padding, which firmware would copy a byte at a time.
#[repr(u32)]
pub enum Policy {
    /// At least 112 bits of strength.
    #[default]
    Modern,
    /// Anything, for devices that leave no choice.
    Legacy,
}

impl Policy {
    /// Fails if the curve is too weak.
    pub fn check_curve(self, domain: &Domain) -> Result<()> {
        if self != Self::Legacy && domain.is_legacy() { Err(Error::LegacyCurve) } else { Ok(()) }
    }

    /// Fails if the hash function is too weak.
    pub fn check_hash(self, hash: Hash) -> Result<()> {
        if self != Self::Legacy && hash.is_legacy() { Err(Error::LegacyHash) } else { Ok(()) }
    }
}
