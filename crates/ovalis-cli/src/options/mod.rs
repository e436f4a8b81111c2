//! Options that several commands have, so that each is spelt and checked in one place.

mod curve;
mod encoding;
mod encryption;
mod protection;
mod signature;
mod values;

pub use curve::{CurveName, CurveOption};
pub use encoding::EncodingOptions;
pub use encryption::{EncryptionOptions, load_scheme};
pub use protection::ProtectionOptions;
pub use signature::SignatureOptions;
pub use values::{hash, one_of};
