//! The bounds on input. `docs/formats.md` lists them all. A later release may raise them.

use crate::{Error, Result};

/// The size of a key, certificate, curve or signature file.
pub const KEY_FILE: usize = 1 << 20;
/// The size of a message to encrypt.
pub const PLAINTEXT: usize = 256 << 20;
/// The size of a message that plain EdDSA signs. It reads the message twice, and so must hold it.
pub const EDDSA_MESSAGE: usize = 1 << 30;

/// The size of a `COSE_Key`.
pub(crate) const COSE_KEY: usize = 1 << 16;
/// The size of one line of a batch.
pub(crate) const BATCH_LINE: usize = 1 << 20;
/// How far the end of a longer line is looked for, since a stream may have none.
pub(crate) const BATCH_SKIP: usize = 256 << 20;
/// The PEM blocks or OpenSSH keys in one file.
pub(crate) const BLOCKS: u64 = 1000;
/// The depth of nested CBOR.
pub(crate) const NESTING: usize = 32;
/// The iterations of PBKDF2.
pub(crate) const PBKDF2_ITERATIONS: u64 = 10_000_000;
/// The memory that scrypt needs, which is 128 r (N + p) bytes.
pub(crate) const SCRYPT_MEMORY: u64 = 300 << 20;
/// The product N r p of scrypt.
pub(crate) const SCRYPT_STEPS: u64 = 1 << 24;
/// The rounds of bcrypt in an OpenSSH key.
pub(crate) const BCRYPT_ROUNDS: u64 = 2048;

pub(crate) fn check(what: &str, count: u64, limit: u64) -> Result<()> {
    if count > limit {
        return Err(Error::Unsuitable(format!(
            "its {count} {what} are above the limit of {limit}"
        )));
    }
    Ok(())
}

/// A size in the largest unit that divides it.
pub(crate) fn size(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        30.. => format!("{} GiB", bytes >> 30),
        20.. => format!("{} MiB", bytes >> 20),
        10.. => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}
