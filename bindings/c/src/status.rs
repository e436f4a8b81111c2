//! What a call returns. A number never changes its meaning.

use core::ffi::{CStr, c_char};

use ovalis::{Error, front};

pub type Result<T = ()> = core::result::Result<T, Status>;

macro_rules! statuses {
    ($($variant:ident = $number:literal, $text:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(i32)]
        #[cfg_attr(target_os = "none", allow(dead_code, reason = "some are about files"))]
        pub enum Status {
            $($variant = $number,)*
        }

        pub const TEXTS: &[(Status, &CStr)] = &[$((Status::$variant, $text)),*];
    };
}

statuses! {
    Ok = 0, c"no error";
    InvalidSignature = 1, c"the signature or tag is not valid";
    DecryptionFailed = 2, c"the message does not fit the key, the scheme and the inputs";
    NullPointer = 3, c"a pointer is null";
    BufferTooSmall = 4, c"the buffer is too small";
    Empty = 5, c"the key, point or other object has not been set, or has been wiped";
    InvalidParameter = 6, c"a flag, an option or a length does not fit the operation";
    InvalidPrivateKey = 7, c"the private key is out of range, or has the wrong length";
    InvalidPoint = 8, c"the point or public key is not valid on this curve";
    InvalidCurve = 9, c"the curve's parameters are not valid";
    CurveMismatch = 10, c"the two differ in curve or algorithm";
    UnsuitableKey = 11, c"this kind of key cannot do that";
    DigestLength = 12, c"the digest's length does not fit the hash function";
    LegacyRequired = 13, c"the curve, hash function or scheme is weak, and needs OVALIS_LEGACY";
    UnknownName = 14, c"nothing has this name";
    Unsupported = 15, c"the input may be valid, but is beyond this library";
    Randomness = 16, c"the source of randomness failed";
    Backend = 17, c"the coprocessor failed";
    Fault = 18, c"the result failed its own check: the key or the machine is faulty";
    InvalidInput = 19, c"the bytes are not a key or curve of the kind asked for";
    NeedsCurve = 20, c"the key does not name a curve of the catalogue, and none was given";
    Password = 21, c"the password is missing or wrong";
    Internal = 22, c"a bug in the library";
}

impl Status {
    pub fn text(number: i32) -> &'static CStr {
        let found = TEXTS.iter().find(|(status, _)| *status as i32 == number);
        found.map_or(c"unknown status", |(_, text)| text)
    }

    pub fn of(error: Error) -> Self {
        match error {
            Error::InvalidSignature(_) => Self::InvalidSignature,
            Error::Decryption(_) => Self::DecryptionFailed,
            Error::BufferTooSmall => Self::BufferTooSmall,
            Error::InvalidParameter(_) => Self::InvalidParameter,
            Error::InvalidSecretKey => Self::InvalidPrivateKey,
            Error::InvalidRsaKey(_) => Self::InvalidInput,
            Error::InvalidPoint(_) => Self::InvalidPoint,
            Error::InvalidCurve(_) => Self::InvalidCurve,
            Error::CurveMismatch => Self::CurveMismatch,
            Error::DigestLength => Self::DigestLength,
            Error::LegacyCurve
            | Error::LegacyHash
            | Error::LegacyCipher
            | Error::LegacyDialect
            | Error::LegacyRsa => Self::LegacyRequired,
            Error::UnknownCurve | Error::UnknownHash => Self::UnknownName,
            Error::Randomness | Error::UnhealthySource => Self::Randomness,
            Error::Backend => Self::Backend,
            Error::Fault => Self::Fault,
            _ => Self::Unsupported,
        }
    }
}

impl From<front::Error> for Status {
    /// Inlined, so that firmware drops the causes that cannot arise in it.
    #[inline(always)]
    fn from(error: front::Error) -> Self {
        use front::Error::*;
        let status = match error {
            Library(error) => return error.into(),
            LegacySignature(_) => Self::LegacyRequired,
            DigestLength(..) | DigestIsText => Self::DigestLength,
            _ => Self::UnsuitableKey,
        };
        #[cfg(not(target_os = "none"))]
        crate::last_error::note(status, error);
        status
    }
}

#[cfg(target_os = "none")]
impl From<Error> for Status {
    #[inline(never)]
    fn from(error: Error) -> Self {
        Self::of(error)
    }
}

/// Borrows a result's value in place. Moving it out would cost code, and leave a copy of a secret.
pub fn borrowed<T>(result: &mut ovalis::Result<T>) -> Result<&mut T> {
    result.as_mut().map_err(|error| (*error).into())
}

/// A static text for any status, known or not.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_status_text(status: i32) -> *const c_char {
    Status::text(status).as_ptr()
}
