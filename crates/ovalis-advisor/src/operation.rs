//! The operations that protocols are made of.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Error, Family, text};

/// One operation. Stored under the name that measurement records give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "&'static str", try_from = "String")]
#[non_exhaustive]
pub enum Operation {
    /// Making a key pair.
    Keygen,
    /// ECDSA or RSA signing.
    Sign,
    /// ECDSA or RSA verification.
    Verify,
    /// ECDH.
    Derive,
    /// ECIES encryption, or RSA's public operation.
    Encrypt,
    /// ECIES decryption, or RSA's private operation.
    Decrypt,
    /// Scalar multiplication that returns the whole point (ecMul).
    Mul,
    /// Point addition (ecAdd).
    Add,
    /// Point negation (ecInv).
    Neg,
    /// A pairing.
    Pairing,
    /// SHA-1.
    Sha1,
    /// SHA-256.
    Sha256,
    /// AES-128 in CBC mode.
    Aes,
    /// AES-128 CBC-MAC.
    AesMac,
    /// Random bytes.
    Random,
}

/// Each operation, in the order above, with its name and its other spellings.
const NAMES: [(Operation, &str, &[&str]); 15] = [
    (Operation::Keygen, "keygen", &["eckpgen", "genkeypair", "keygeneration"]),
    (Operation::Sign, "sign", &["ecdsasign", "rsasign"]),
    (Operation::Verify, "verify", &["ecdsaverify", "rsaverify"]),
    (Operation::Derive, "derive", &["ecdh", "keyagreement"]),
    (Operation::Encrypt, "encrypt", &["eciesencrypt", "rsaencrypt", "rsapublic"]),
    (Operation::Decrypt, "decrypt", &["eciesdecrypt", "rsadecrypt", "rsaprivate"]),
    (Operation::Mul, "mul", &["ecmul", "pointmul"]),
    (Operation::Add, "add", &["ecadd", "pointadd"]),
    (Operation::Neg, "neg", &["ecinv", "pointneg"]),
    (Operation::Pairing, "pairing", &[]),
    (Operation::Sha1, "sha1", &[]),
    (Operation::Sha256, "sha256", &["hash"]),
    (Operation::Aes, "aes", &["aescbc"]),
    (Operation::AesMac, "aes-mac", &["mac"]),
    (Operation::Random, "random", &["rng"]),
];

impl Operation {
    /// Its name in records and protocol files.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// What card programmers call it with keys of this family.
    pub fn title(self, family: Option<Family>) -> &'static str {
        match (self, family == Some(Family::Rsa)) {
            (Self::Sign, _) if family == Some(Family::Edwards) => "EdDSA sign",
            (Self::Verify, _) if family == Some(Family::Edwards) => "EdDSA verify",
            (Self::Keygen, false) => "EC key generation",
            (Self::Keygen, true) => "RSA key generation",
            (Self::Sign, false) => "ECDSA sign",
            (Self::Sign, true) => "RSA sign",
            (Self::Verify, false) => "ECDSA verify",
            (Self::Verify, true) => "RSA verify",
            (Self::Encrypt, false) => "ECIES encrypt",
            (Self::Encrypt, true) => "RSA encrypt",
            (Self::Decrypt, false) => "ECIES decrypt",
            (Self::Decrypt, true) => "RSA decrypt",
            (Self::Derive, _) => "ECDH",
            (Self::Mul, _) => "ecMul",
            (Self::Add, _) => "ecAdd",
            (Self::Neg, _) => "ecInv",
            (Self::Pairing, _) => "pairing",
            (Self::Sha1, _) => "SHA-1",
            (Self::Sha256, _) => "SHA-256",
            (Self::Aes, _) => "AES",
            (Self::AesMac, _) => "AES MAC",
            (Self::Random, _) => "random bytes",
        }
    }

    /// Whether it takes a curve or an RSA key.
    pub(crate) fn is_keyed(self) -> bool {
        self <= Self::Pairing
    }

    pub(crate) fn needs_curve(self) -> bool {
        matches!(self, Self::Derive | Self::Mul | Self::Add | Self::Neg | Self::Pairing)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let exact = NAMES.iter().find(|row| row.1 == name);
        let spelled = || {
            let folded = text::fold(name);
            NAMES.iter().find(|row| text::fold(row.1) == folded || row.2.contains(&&*folded))
        };
        exact.or_else(spelled).map(|row| row.0)
    }
}

impl FromStr for Operation {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name).ok_or_else(|| {
            let names = NAMES.map(|row| row.1).join(", ");
            Error::Name(format!(
                "no operation is called {}; there are: {names}",
                text::quoted(name)
            ))
        })
    }
}

impl TryFrom<String> for Operation {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}

impl From<Operation> for &'static str {
    fn from(operation: Operation) -> Self {
        operation.name()
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
