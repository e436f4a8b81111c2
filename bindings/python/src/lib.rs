//! The module `ovalis._ovalis`. Doc comments here are Python's docstrings, and
//! `python/ovalis/_ovalis.pyi` has the types. Work that takes longer than a call releases the GIL.

// Each module depends only on those above it.
mod error;

mod convert;
mod count;

mod curve;
mod scalar;

mod point;

mod pairing;

mod key;

// These two know each other: a private key makes its public key, and sends under HPKE's Auth modes.
mod private_key;
mod public_key;

mod batch;

#[pyo3::pymodule]
mod _ovalis {
    #[pymodule_export]
    use crate::batch::{derive_batch, generate_private_key_batch, sign_batch, verify_batch};
    #[pymodule_export]
    use crate::count::Count;
    #[pymodule_export]
    use crate::curve::{Curve, curves};
    #[pymodule_export]
    use crate::error::{
        BatchFailed, DecryptionFailed, Error, InvalidInput, InvalidSignature, LegacyRequired,
        PasswordError, Unsupported,
    };
    #[pymodule_export]
    use crate::pairing::{G2, Gt, pair};
    #[pymodule_export]
    use crate::point::Point;
    #[pymodule_export]
    use crate::private_key::{PrivateKey, generate_private_key, load_private_key};
    #[pymodule_export]
    use crate::public_key::{PublicKey, load_public_key, schemes};
    #[pymodule_export]
    use crate::scalar::Scalar;

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
