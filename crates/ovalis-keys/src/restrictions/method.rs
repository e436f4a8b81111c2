//! The methods that a key can be bound to, and their names in JOSE and COSE.

use std::fmt;

use ovalis::rsa::Padding;
use ovalis::{Curve, Hash};

/// An algorithm with its choices.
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
#[non_exhaustive]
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
            _ => Self::Other,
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

/// A value of `alg` in a JWK or a `COSE_Key`.
#[derive(Debug, PartialEq, Eq)]
pub struct Name {
    pub jose: Option<&'static str>,
    pub cose: Option<i64>,
    /// The curve that the name is meant for, where others have the same method.
    curve: Option<&'static str>,
    pub method: Method,
}

impl Name {
    const fn new(jose: Option<&'static str>, cose: Option<i64>, method: Method) -> Self {
        Self { jose, cose, curve: None, method }
    }

    const fn both(jose: &'static str, cose: i64, method: Method) -> Self {
        Self::new(Some(jose), Some(cose), method)
    }

    const fn cose(cose: i64, method: Method) -> Self {
        Self::new(None, Some(cose), method)
    }

    const fn on(self, curve: &'static str) -> Self {
        Self { curve: Some(curve), ..self }
    }

    pub fn suits(&self, curve: Option<&Curve>) -> bool {
        self.curve.is_none_or(|name| Curve::named(name).ok().as_ref() == curve)
    }
}

const fn pss(hash: Hash) -> Method {
    Method::Pss(Some(Pss { hash, mask_hash: hash, salt_length: hash.output_len() as u16 }))
}

const fn oaep(hash: Hash) -> Method {
    Method::Oaep(Some([hash; 2]))
}

/// IANA's registries of JOSE and COSE algorithms, and the names that German health cards use for
/// Brainpool. Of two rows with one method, the first that suits the curve is written.
pub static NAMES: &[Name] = {
    use Method::{Ecdh, Ecdsa, EdDsa, Other, Pkcs1};
    &[
        Name::both("ES256K", -47, Ecdsa(Hash::SHA256)).on("secp256k1"),
        Name::new(Some("BP256R1"), Some(-265), Ecdsa(Hash::SHA256)).on("brainpoolP256r1"),
        Name::cose(-266, Ecdsa(Hash::SHA384)).on("brainpoolP320r1"),
        Name::new(Some("BP384R1"), Some(-267), Ecdsa(Hash::SHA384)).on("brainpoolP384r1"),
        Name::new(Some("BP512R1"), Some(-268), Ecdsa(Hash::SHA512)).on("brainpoolP512r1"),
        Name::both("ES256", -7, Ecdsa(Hash::SHA256)),
        Name::both("ES384", -35, Ecdsa(Hash::SHA384)),
        Name::both("ES512", -36, Ecdsa(Hash::SHA512)),
        Name::cose(-9, Ecdsa(Hash::SHA256)),
        Name::cose(-51, Ecdsa(Hash::SHA384)),
        Name::cose(-52, Ecdsa(Hash::SHA512)),
        Name::both("EdDSA", -8, EdDsa),
        Name::both("Ed25519", -19, EdDsa),
        Name::both("Ed448", -53, EdDsa),
        Name::both("PS256", -37, pss(Hash::SHA256)),
        Name::both("PS384", -38, pss(Hash::SHA384)),
        Name::both("PS512", -39, pss(Hash::SHA512)),
        Name::both("RS256", -257, Pkcs1(Hash::SHA256)),
        Name::both("RS384", -258, Pkcs1(Hash::SHA384)),
        Name::both("RS512", -259, Pkcs1(Hash::SHA512)),
        Name::both("RS1", -65535, Pkcs1(Hash::SHA1)),
        Name::both("RSA-OAEP", -40, oaep(Hash::SHA1)),
        Name::both("RSA-OAEP-256", -41, oaep(Hash::SHA256)),
        Name::new(Some("RSA-OAEP-384"), None, oaep(Hash::SHA384)),
        Name::both("RSA-OAEP-512", -42, oaep(Hash::SHA512)),
        Name::new(Some("RSA1_5"), None, Other),
        Name::both("ECDH-ES", -25, Ecdh),
        Name::both("ECDH-ES+A128KW", -29, Ecdh),
        Name::both("ECDH-ES+A192KW", -30, Ecdh),
        Name::both("ECDH-ES+A256KW", -31, Ecdh),
        Name::cose(-26, Ecdh),
        Name::cose(-27, Ecdh),
        Name::cose(-28, Ecdh),
        Name::cose(-32, Ecdh),
        Name::cose(-33, Ecdh),
        Name::cose(-34, Ecdh),
    ]
};
