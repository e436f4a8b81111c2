//! The choice of format and options for writing a key or a curve.

use crate::{Buffer, Key};

/// A format to write a key in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// PKCS#8 or SPKI, in PEM.
    #[default]
    Pem,
    /// PKCS#8 or SPKI, in DER.
    Der,
    /// `ECPrivateKey` in PEM, or the bytes of a public key's point.
    Sec1,
    /// `ECPrivateKey` in DER, or the bytes of a public key's point.
    Sec1Der,
    /// `RSAPrivateKey` or `RSAPublicKey`, in PEM.
    Pkcs1,
    /// The same in DER.
    Pkcs1Der,
    /// The bare key, as a line of hex.
    Hex,
    /// The bare key.
    Raw,
    /// A JSON Web Key.
    Jwk,
    /// OpenSSH's private key file, or its line for a public key.
    Ssh,
    /// `COSE_Key`.
    Cose,
    /// Arrays in C.
    C,
    /// Constants in Rust.
    Rust,
    /// A Java Card class with arrays, and a method that loads them into a key object.
    JavaCard,
}

impl Format {
    /// Every format, with its name.
    pub const ALL: &[(&str, Self)] = &[
        ("pem", Self::Pem),
        ("der", Self::Der),
        ("sec1", Self::Sec1),
        ("sec1-der", Self::Sec1Der),
        ("pkcs1", Self::Pkcs1),
        ("pkcs1-der", Self::Pkcs1Der),
        ("hex", Self::Hex),
        ("raw", Self::Raw),
        ("jwk", Self::Jwk),
        ("ssh", Self::Ssh),
        ("cose", Self::Cose),
        ("c", Self::C),
        ("rust", Self::Rust),
        ("javacard", Self::JavaCard),
    ];

    /// Whether this format can hold a private key under a password.
    pub fn takes_password(self) -> bool {
        matches!(self, Self::Pem | Self::Der | Self::Ssh)
    }

    /// Whether this format writes the key as binary data, which is unfit for a terminal.
    pub fn is_binary(self, key: &Key) -> bool {
        match self {
            Self::Der | Self::Sec1Der | Self::Pkcs1Der | Self::Raw | Self::Cose => true,
            Self::Sec1 => matches!(key, Key::Public(_)),
            _ => false,
        }
    }
}

/// How to write a key.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Encoding {
    /// The format.
    pub format: Format,
    /// Whether points are compressed.
    pub compressed: bool,
    /// Whether a curve that has an OID is written as its full parameters instead.
    pub explicit: bool,
    /// The password of a private key, in a format that [has one](Format::takes_password).
    pub password: Option<Buffer>,
    /// Whether a key that was read from under a password may be written without one.
    pub no_password: bool,
    /// The name of the array or class in source code.
    pub name: Option<String>,
}

impl Encoding {
    /// With uncompressed points and named curves.
    pub fn new(format: Format) -> Self {
        Self { format, ..Self::default() }
    }
}
