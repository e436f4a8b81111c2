//! Keys, and the schemes that use them.

/// Compares and prints a value by its name. It is for types that hold function pointers, whose
/// addresses cannot be compared reliably.
macro_rules! named_algorithm {
    ($type:ty) => {
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                self.name() == other.name()
            }
        }

        impl Eq for $type {}

        impl core::fmt::Display for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }

        impl core::fmt::Debug for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

mod agreement;
pub(crate) mod algorithm;
mod batch;
mod chacha_poly;
mod cipher;
pub mod des;
pub mod drbg;
mod ecdh;
pub mod ecdsa;
pub mod ecies;
pub mod eddsa;
mod hash;
pub mod hpke;
pub mod kdf;
mod key_batch;
mod mqv;
pub mod one_shot;
pub mod pairing;
mod policy;
mod public_key;
pub(crate) mod random;
mod residue;
pub mod rsa;
mod secret_key;
pub mod xdh;

pub use agreement::{DecryptionKey, EncryptionKey};
pub use cipher::Cipher;
pub use ecdh::SharedSecret;
pub use hash::{Hash, Hasher, Pieces, states as hash_states};
pub use policy::Policy;
pub use public_key::{PreparedKey, PublicKey};
pub use secret_key::SecretKey;
