//! Why bytes could not be used. No error holds a secret.

use ovalis::front;

/// A result with this crate's error.
pub type Result<T> = std::result::Result<T, Error>;

/// Why bytes could not be used. The text is one line, and may quote the input: pass it through
/// [`text::printable`](crate::text::printable) before it reaches a terminal.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input breaks the rules of its format.
    #[error("invalid {0}")]
    Invalid(String),
    /// The input may well be valid, but is beyond this crate.
    #[error("unsupported: {0}")]
    Unsupported(String),
    /// The input can be read in more than one way.
    #[error("ambiguous: {0}")]
    Ambiguous(String),
    /// The input is sound, but is not what the operation needs.
    #[error("{0}")]
    Unsuitable(String),
    /// The input does not say which curve it is on.
    #[error("{0}")]
    NeedsCurve(String),
    /// The key is encrypted, and no password was given.
    #[error("it is encrypted, and needs its password")]
    NeedsPassword,
    /// The key is encrypted, and the password does not open it.
    #[error("the password is wrong, or the key is damaged")]
    WrongPassword,
    /// The key came from under a password, and would be written without one.
    #[error("the key came with a password, and would be written without one")]
    LosesPassword,
    /// The key's own restrictions forbid this use.
    #[error("{0}")]
    Restricted(String),
    /// The format has no place for these restrictions of the key.
    #[error("the key is restricted to {0}, which this format cannot say")]
    LosesRestrictions(front::Restrictions),
    /// The signature matches, but its key or hash function is too weak for the policy.
    #[error("the signature matches, but is legacy: {0}")]
    LegacySignature(ovalis::Error),
    /// A digest is given where anyone could have chosen it, and was not allowed.
    #[error(
        "it has a digest in place of a message, and anyone can make a signature for some digest"
    )]
    NeedsPrehashed,
    /// The tag of this scheme does not cover the IV, and none was given.
    #[error("{0} needs the IV that both sides agreed on, since no tag shows a wrong one")]
    NeedsIv(String),
    /// A certificate's signature is right, but its dates, its names or its issuer's rights are not.
    #[error("invalid certificate: {0}")]
    InvalidCertificate(String),
    /// A certificate is needed.
    #[error("it is not a certificate")]
    NoCertificate,
    /// The file has this beside its certificate, and no signature covers it.
    #[error("it has {0} its certificate, which no signature covers")]
    NotOnlyCertificate(&'static str),
    /// No curve has this name.
    #[error("unknown curve \"{name}\"{}", did_you_mean(suggestions))]
    #[non_exhaustive]
    UnknownCurve {
        /// The name asked for.
        name: String,
        /// The nearest names that exist.
        suggestions: Vec<&'static str>,
    },
    /// No encryption scheme has this name.
    #[error("unknown scheme \"{name}\"{}", did_you_mean(suggestions))]
    #[non_exhaustive]
    UnknownScheme {
        /// The name asked for.
        name: String,
        /// The nearest names that exist.
        suggestions: Vec<String>,
    },
    /// The input is longer than one of the [`limits`](crate::limits).
    #[error("it is larger than the limit of {}", crate::limits::size(*.0))]
    TooLarge(usize),
    /// The library refused a curve, key, point or signature.
    #[error(transparent)]
    Library(#[from] ovalis::Error),
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    /// Whether a signature or a certificate was checked, and is not valid.
    pub fn is_invalid_signature(&self) -> bool {
        matches!(
            self,
            Self::Library(ovalis::Error::InvalidSignature(_)) | Self::InvalidCertificate(_)
        )
    }
}

/// An error of the `der` crate, in this crate's terms. A `From` would make `der` a part of
/// the public interface.
pub(crate) fn bad_der(cause: der::Error) -> Error {
    match cause.kind() {
        der::ErrorKind::Incomplete { .. } => invalid("DER", "it is cut short"),
        other => invalid("DER", other),
    }
}

impl From<front::Error> for Error {
    fn from(error: front::Error) -> Self {
        use front::Error::*;
        match error {
            Library(error) => Self::Library(error),
            LegacySignature(cause) => Self::LegacySignature(cause),
            RestrictedOperation(..) | RestrictedMethod(..) => Self::Restricted(error.to_string()),
            DigestIsText => Self::Ambiguous(error.to_string()),
            _ => Self::Unsuitable(error.to_string()),
        }
    }
}

/// A refusal of the front door. One that is due to the kind of key names that kind.
pub(crate) fn refusal(error: front::Error, algorithm: front::Algorithm) -> Error {
    match error {
        front::Error::Unsuitable(misfit) => {
            Error::Unsuitable(format!("{misfit}; the key is for {algorithm}"))
        }
        other => other.into(),
    }
}

pub(crate) fn invalid(what: &str, cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("{what}: {cause}"))
}

fn did_you_mean(names: &[impl std::borrow::Borrow<str>]) -> String {
    if names.is_empty() { String::new() } else { format!(" (did you mean {}?)", names.join(", ")) }
}
