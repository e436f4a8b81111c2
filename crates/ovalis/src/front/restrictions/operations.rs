//! What a key may be used for: JWK's `use` and `key_ops`, and COSE's `key_ops`.

use super::Method;

/// What is done with a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// Making a signature.
    Sign,
    /// Checking one.
    Verify,
    /// Encrypting to the key.
    Encrypt,
    /// Decrypting.
    Decrypt,
    /// Key agreement, as one's own key.
    Derive,
    /// Key agreement, as the other party's key.
    DeriveAsPeer,
}

impl Operation {
    pub(in crate::front) fn words(self) -> &'static str {
        match self {
            Self::Sign => "signing",
            Self::Verify => "verifying",
            Self::Encrypt => "encrypting",
            Self::Decrypt => "decrypting",
            Self::Derive | Self::DeriveAsPeer => "key agreement",
        }
    }
}

/// The values of `key_ops` (RFC 7517, section 4.3). COSE numbers them from 1 in this order (RFC
/// 9052, table 5), and an [`Operations`] has bit i for the one at index i.
const NAMES: [&str; 8] =
    ["sign", "verify", "encrypt", "decrypt", "wrapKey", "unwrapKey", "deriveKey", "deriveBits"];

const SIGN: u8 = 1;
const VERIFY: u8 = 1 << 1;
const ENCRYPT: u8 = 1 << 2;
const DECRYPT: u8 = 1 << 3;
const WRAP: u8 = 1 << 4;
const UNWRAP: u8 = 1 << 5;
const DERIVE: u8 = 3 << 6;

/// A set of the eight operations that JWK's and COSE's `key_ops` can list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operations(u8);

/// The values of `use` (RFC 7517, section 4.2), and what each allows.
const USES: [(&str, Operations); 2] =
    [("sig", Operations(SIGN | VERIFY)), ("enc", Operations(!(SIGN | VERIFY)))];

impl Operations {
    const NONE: Self = Self(0);

    /// What a value of JWK's `use` allows. An unknown value allows nothing.
    pub fn of_use(value: &str) -> Self {
        USES.iter().find(|(name, _)| *name == value).map_or(Self::NONE, |&(_, allowed)| allowed)
    }

    /// The value of `use` that allows exactly these, if there is one.
    pub fn as_use(self) -> Option<&'static str> {
        USES.iter().find(|&&(_, allowed)| allowed == self).map(|&(name, _)| name)
    }

    /// Those for whose COSE number and JOSE name `is_listed` holds.
    pub fn listed(is_listed: impl Fn(i64, &str) -> bool) -> Self {
        let members = Self(!0).members().filter(|&(number, name)| is_listed(number, name));
        Self(members.map(|(number, _)| 1 << (number - 1)).sum())
    }

    /// The COSE number and the JOSE name of each.
    pub fn members(self) -> impl Iterator<Item = (i64, &'static str)> {
        (1..).zip(NAMES).filter(move |&(number, _)| self.0 >> (number - 1) & 1 == 1)
    }

    /// Those that are in both sets.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// What the public key may do, given what its private key may.
    #[must_use]
    pub fn of_public_half(self) -> Self {
        let pairs = [(SIGN, VERIFY), (DECRYPT, ENCRYPT), (UNWRAP, WRAP)];
        Self(pairs.into_iter().fold(self.0, |set, (private, public)| {
            if set & private == 0 { set } else { set & !private | public }
        }))
    }

    pub(super) fn allow(self, operation: Operation, method: Method) -> bool {
        // On a curve, encryption is key agreement, and producers list either.
        let agreement = if method == Method::Ecdh { DERIVE } else { 0 };
        // The Web Cryptography API gives every public key for ECDH an empty list.
        let is_peer = matches!(operation, Operation::Encrypt | Operation::DeriveAsPeer);
        let any_of = match operation {
            _ if is_peer && method == Method::Ecdh && self == Self::NONE => return true,
            Operation::Sign => SIGN,
            Operation::Verify => VERIFY,
            Operation::Encrypt => ENCRYPT | WRAP | agreement,
            Operation::Decrypt => DECRYPT | UNWRAP | agreement,
            Operation::Derive => DERIVE | UNWRAP,
            Operation::DeriveAsPeer => DERIVE | WRAP,
        };
        self.0 & any_of != 0
    }
}
