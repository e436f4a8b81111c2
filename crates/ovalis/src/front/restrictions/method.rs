//! The methods that a key can be restricted to.

use core::fmt;

use crate::Hash;
use crate::rsa::Padding;

/// One way to use a key: a scheme, with the hash functions and lengths that go with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// ECDSA with this hash function.
    Ecdsa(Hash),
    /// EdDSA, with no context and no prehashing.
    EdDsa,
    /// RSASSA-PKCS1-v1_5 with this hash function.
    Pkcs1(Hash),
    /// RSASSA-PSS, with these parameters or with any.
    Pss(Option<Pss>),
    /// RSAES-OAEP, with these hash functions for the label and for MGF1, or with any.
    Oaep(Option<[Hash; 2]>),
    /// Diffie-Hellman, alone or within ECIES or HPKE.
    Ecdh,
    /// ECMQV.
    Mqv,
    /// Anything else. A key that is bound to it does nothing here.
    Other,
}

/// The parameters of RSASSA-PSS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pss {
    /// Hashes the message.
    pub hash: Hash,
    /// The hash function in MGF1.
    pub mask_hash: Hash,
    /// The length of the salt. In a key it is the least allowed (RFC 4055, section 3.3).
    pub salt_length: u16,
}

impl Method {
    /// Whether a key that is bound to this method may run the `wanted` one.
    pub(super) fn covers(self, wanted: Self) -> bool {
        match (self, wanted) {
            (Self::Other, _) => false,
            (Self::Pss(None), Self::Pss(_)) | (Self::Oaep(None), Self::Oaep(_)) => true,
            (Self::Pss(Some(bound)), Self::Pss(Some(wanted))) => {
                Pss { salt_length: bound.salt_length.max(wanted.salt_length), ..bound } == wanted
            }
            _ => self == wanted,
        }
    }
}

impl From<Padding> for Method {
    fn from(padding: Padding) -> Self {
        match padding {
            Padding::Pkcs1 { hash } => Self::Pkcs1(hash),
            Padding::Pss { hash, mask_hash, salt_length } => {
                let salt_length = salt_length.try_into().unwrap_or(u16::MAX);
                Self::Pss(Some(Pss { hash, mask_hash, salt_length }))
            }
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ecdsa(hash) => write!(f, "ECDSA with {hash}"),
            Self::EdDsa => f.write_str("plain EdDSA"),
            Self::Pkcs1(hash) => write!(f, "PKCS #1 v1.5 signatures with {hash}"),
            Self::Pss(None) => f.write_str("RSASSA-PSS"),
            Self::Pss(Some(Pss { hash, mask_hash, salt_length })) => write!(
                f,
                "RSASSA-PSS with {hash}, {mask_hash} in MGF1 and a salt of {salt_length} bytes"
            ),
            Self::Oaep(None) => f.write_str("RSAES-OAEP"),
            Self::Oaep(Some([hash, mask_hash])) => {
                write!(f, "RSAES-OAEP with {hash} and {mask_hash} in MGF1")
            }
            Self::Ecdh => f.write_str("Diffie-Hellman"),
            Self::Mqv => f.write_str("ECMQV"),
            Self::Other => f.write_str("another algorithm"),
        }
    }
}
