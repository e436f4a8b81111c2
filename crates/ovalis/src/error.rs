//! Everything that can go wrong. No error holds a secret.

use core::fmt;

/// A result with the library's error.
pub type Result<T> = core::result::Result<T, Error>;

/// Why an operation gave no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
// Whole words, here and in the faults, or firmware would move each result in pieces.
#[repr(u32)]
pub enum Error {
    /// The signature is not valid.
    InvalidSignature(SignatureFault),
    /// The point or public key is not valid.
    InvalidPoint(PointFault),
    /// The curve's parameters are not valid.
    InvalidCurve(CurveFault),
    /// The message cannot be decrypted.
    Decryption(DecryptionFault),
    /// The private key is zero, or not below the order.
    InvalidSecretKey,
    /// The numbers are not an RSA key. The text says why.
    InvalidRsaKey(&'static str),
    /// The input may well be valid, but is beyond this library. The text says what it is.
    Unsupported(&'static str),
    /// No curve has this name or OID.
    UnknownCurve,
    /// The curve cannot be written in that form over that field. The text says why.
    NoSuchForm(&'static str),
    /// No hash function has this name.
    UnknownHash,
    /// Two keys or points are on different curves.
    CurveMismatch,
    /// The digest's length does not fit the hash function.
    DigestLength,
    /// The curve has less than 112 bits of strength, and the policy is not `Legacy`.
    LegacyCurve,
    /// The hash function has less than 112 bits of strength, and the policy is not `Legacy`.
    LegacyHash,
    /// The cipher is triple DES, and the policy is not `Legacy`.
    LegacyCipher,
    /// The ECIES dialect is forgeable unless its messages have one length, and the policy is not
    /// `Legacy`.
    LegacyDialect,
    /// An option or a length does not fit the scheme. The text says which.
    InvalidParameter(&'static str),
    /// The RSA modulus is below 2048 bits, and the policy is not `Legacy`.
    LegacyRsa,
    /// A result failed its own check and was withheld: the key or the machine is faulty.
    Fault,
    /// The caller's storage is too small.
    BufferTooSmall,
    /// The source of randomness failed.
    Randomness,
    /// The noise source failed a health test of SP 800-90B.
    UnhealthySource,
    /// The arithmetic back end reported a failure.
    Backend,
    /// The key is on the curve SM2, and ECDSA was not asked for by name.
    Sm2Key,
    /// A key for ECDSA and ECDH was asked for on an Edwards or Montgomery curve. The curves of RFC
    /// 8410 have keys of their own, and any other has them on its short Weierstrass form.
    NotWeierstrass,
}

/// What is wrong with a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)]
pub enum SignatureFault {
    /// The bytes are not in the expected form.
    Encoding,
    /// A number in it is zero, or not below the order.
    Range,
    /// It is well formed, but was not made by this key for this message.
    Mismatch,
}

/// What is wrong with an encrypted message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)]
pub enum DecryptionFault {
    /// No message of the scheme has this length for this key.
    Length,
    /// It does not start with a valid public key on this curve.
    EphemeralKey,
    /// It names another key.
    KeyId,
    /// The tag or the padding is wrong. Nothing shows which.
    Mismatch,
}

/// What is wrong with a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)]
pub enum PointFault {
    /// The length or the first byte is wrong.
    Encoding,
    /// A coordinate is not an element of the field.
    Range,
    /// It does not satisfy the curve's equation.
    NotOnCurve,
    /// It is the neutral point.
    Neutral,
    /// It is on the curve, but not a multiple of the generator.
    Subgroup,
    /// Its order divides the cofactor, so it is no key.
    SmallOrder,
    /// It is one of the points of order 2 or 4 that lie at infinity on an incomplete Edwards curve.
    AtInfinity,
}

/// What is wrong with a curve's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)]
pub enum CurveFault {
    /// p is not a prime above 3.
    Modulus,
    /// The polynomial of a binary field is reducible.
    Polynomial,
    /// A coefficient is not an element of the field.
    Coefficient,
    /// The discriminant is zero.
    Singular,
    /// n is not an odd prime.
    CompositeOrder,
    /// n is not above 4 sqrt(q), so it does not determine the cofactor.
    SmallOrder,
    /// No multiple of n is within 2 sqrt(q) of q + 1.
    Hasse,
    /// The cofactor given is not the curve's.
    Cofactor,
    /// The generator is not a valid point.
    Generator(PointFault),
    /// n times the generator is not the neutral point.
    GeneratorOrder,
}

impl Error {
    /// What a failed verification means when the signature was just made here.
    pub(crate) fn of_own_signature(self) -> Self {
        if let Self::InvalidSignature(_) = self { Self::Fault } else { self }
    }
}

impl From<SignatureFault> for Error {
    fn from(fault: SignatureFault) -> Self {
        Self::InvalidSignature(fault)
    }
}

impl From<DecryptionFault> for Error {
    fn from(fault: DecryptionFault) -> Self {
        Self::Decryption(fault)
    }
}

impl From<PointFault> for Error {
    fn from(fault: PointFault) -> Self {
        Self::InvalidPoint(fault)
    }
}

impl From<CurveFault> for Error {
    fn from(fault: CurveFault) -> Self {
        Self::InvalidCurve(fault)
    }
}

impl core::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::InvalidSignature(fault) => return write!(f, "invalid signature: {fault}"),
            Self::InvalidPoint(fault) => return write!(f, "invalid point: {fault}"),
            Self::InvalidCurve(fault) => return write!(f, "invalid curve: {fault}"),
            Self::Decryption(fault) => return write!(f, "cannot decrypt: {fault}"),
            Self::Unsupported(what) => return write!(f, "unsupported: {what}"),
            Self::NoSuchForm(reason) => return write!(f, "the curve has no such form: {reason}"),
            Self::InvalidSecretKey => "invalid private key: it is zero or not below the order",
            Self::InvalidRsaKey(fault) => return write!(f, "invalid RSA key: {fault}"),
            Self::UnknownCurve => "unknown curve",
            Self::UnknownHash => "unknown hash function",
            Self::CurveMismatch => "the two are on different curves",
            Self::DigestLength => "the digest's length does not fit the hash function",
            Self::LegacyCurve => "the curve has less than 112 bits of strength",
            Self::LegacyHash => "the hash function has less than 112 bits of strength",
            Self::LegacyCipher => "triple DES is too weak for new data",
            Self::LegacyDialect => "this dialect is forgeable unless all messages have one length",
            Self::InvalidParameter(what) => what,
            Self::LegacyRsa => "RSA below 2048 bits has less than 112 bits of strength",
            Self::Fault => "the result failed its own check: the key or the machine is faulty",
            Self::BufferTooSmall => "the storage given is too small",
            Self::Randomness => "the source of randomness failed",
            Self::UnhealthySource => "the source of randomness failed a health test",
            Self::Backend => "the arithmetic back end failed",
            Self::NotWeierstrass => "ECDSA and ECDH need a Weierstrass or binary curve; 25519 and 448 have eddsa and xdh keys, and other curves have keys on their Weierstrass form",
            Self::Sm2Key => "unsupported: SM2 signatures; keys on that curve do not normally use ECDSA, and no SM2 verifier accepts it",
        })
    }
}

impl fmt::Display for SignatureFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Encoding => "its length or encoding is wrong",
            Self::Range => "r or s is zero or not below the order",
            Self::Mismatch => "it does not match the message and the key",
        })
    }
}

impl fmt::Display for DecryptionFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Length => "the message's length does not fit the scheme and the key",
            Self::EphemeralKey => "the message does not start with a public key on this curve",
            Self::KeyId => "the message does not start with this key id",
            Self::Mismatch => {
                "the tag or padding does not match the key, the scheme and the message"
            }
        })
    }
}

impl fmt::Display for PointFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Encoding => "its length or first byte is wrong for the curve",
            Self::Range => "a coordinate is outside the field",
            Self::NotOnCurve => "it is not on the curve",
            Self::Neutral => "it is the neutral point",
            Self::Subgroup => "it is outside the generator's subgroup",
            Self::SmallOrder => "it has small order",
            Self::AtInfinity => "it lies at infinity, and has no coordinates on an Edwards curve",
        })
    }
}

impl fmt::Display for CurveFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Modulus => "p is not a prime above 3",
            Self::Polynomial => "the field's polynomial is not irreducible",
            Self::Coefficient => "a coefficient is outside the field",
            Self::Singular => "the discriminant is zero",
            Self::CompositeOrder => "the order is not an odd prime",
            Self::SmallOrder => "the order is not above 4 sqrt(q)",
            Self::Hasse => "no multiple of the order is within Hasse's bound",
            Self::Cofactor => "the cofactor does not fit the field and the order",
            Self::Generator(fault) => return write!(f, "the generator is invalid: {fault}"),
            Self::GeneratorOrder => "the generator does not have the order given",
        })
    }
}
