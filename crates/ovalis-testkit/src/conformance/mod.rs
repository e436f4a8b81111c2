//! The published ECDSA and ECDH vectors, for any implementation of the curves that they name.

mod ecdh;
mod ecdsa;
mod keys;

pub use ecdh::{cavp_cofactor_dh, cavp_static_unified, rfc_5903_and_7027};
pub use ecdsa::{cavp_key_pairs, cavp_key_validation, cavp_signing, cavp_verification, rfc_6979};
pub use keys::{hex_field, public_key, secret_key};

/// Gives the curve of a name, on the arithmetic that is under test.
pub type Curves<'a> = &'a dyn Fn(&str) -> ovalis::Curve;
