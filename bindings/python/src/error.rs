//! The exceptions, and which error becomes which.

use ovalis_keys::text::printable;
use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, create_exception};

create_exception!(ovalis, Error, PyValueError, "The base of this package's exceptions.");
create_exception!(ovalis, InvalidSignature, Error, "The signature is not valid.");
create_exception!(ovalis, DecryptionFailed, Error, "The ciphertext or its tag is not valid.");
create_exception!(ovalis, InvalidInput, Error, "A key, curve, point or option cannot be used.");
create_exception!(ovalis, Unsupported, Error, "The input may be sound, but is beyond Ovalis.");
create_exception!(ovalis, PasswordError, Error, "The key's password is missing or wrong.");
create_exception!(ovalis, LegacyRequired, Error, "It is weaker than 112 bits, and needs `legacy`.");
create_exception!(
    ovalis,
    BatchFailed,
    Error,
    "Some items of a batch failed. `errors` has the exception of each, by its index. `results` has \
     an entry for every item, which is None if it failed."
);

pub type Result<T> = std::result::Result<T, Failure>;

/// An exception that `?` can make from the libraries' errors, also without the GIL.
pub struct Failure(PyErr);

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<ovalis::Error> for Failure {
    fn from(error: ovalis::Error) -> Self {
        ovalis_keys::Error::from(error).into()
    }
}

impl From<ovalis_keys::Error> for Failure {
    fn from(error: ovalis_keys::Error) -> Self {
        use ovalis::Error as Core;
        use ovalis_keys::Error as Keys;

        let text = printable(&error.to_string());
        Self(match error {
            Keys::Library(Core::InvalidSignature(_)) => InvalidSignature::new_err(text),
            Keys::Library(Core::Decryption(_)) => DecryptionFailed::new_err(text),
            Keys::Unsupported(_) | Keys::Library(Core::Unsupported(_)) => {
                Unsupported::new_err(text)
            }
            Keys::Library(Core::Sm2Key) => {
                Unsupported::new_err(text + "; pass algorithm=\"ecdsa\" if ECDSA is meant")
            }
            Keys::LosesPassword => {
                PasswordError::new_err(text + "; pass password=, or no_password=True")
            }
            Keys::LosesRestrictions(_) => {
                InvalidInput::new_err(text + "; .unrestricted() drops them")
            }
            Keys::NeedsIv(_) => InvalidInput::new_err(text + "; pass iv="),
            Keys::NeedsPassword | Keys::WrongPassword => PasswordError::new_err(text),
            Keys::NeedsCurve(_) => InvalidInput::new_err(text + "; pass curve="),
            Keys::LegacySignature(_)
            | Keys::Library(
                Core::LegacyCurve
                | Core::LegacyHash
                | Core::LegacyCipher
                | Core::LegacyDialect
                | Core::LegacyRsa,
            ) => LegacyRequired::new_err(text + "; pass legacy=True to use it all the same"),
            Keys::Io(_) | Keys::Library(Core::Randomness | Core::Backend | Core::Fault) => {
                Error::new_err(text)
            }
            _ => InvalidInput::new_err(text),
        })
    }
}

pub fn invalid(cause: impl Into<String>) -> Failure {
    Failure(InvalidInput::new_err(cause.into()))
}
