//! Writing keys.

use crate::armor::{pem, to_hex};
use crate::curves::x962;
use crate::format::parts::Parts;
use crate::format::{cose, encrypted, jwk, pkcs1, pkix, sec1, source, ssh};
use crate::text::Text;
use crate::{
    Algorithm, Buffer, Error, Key, Method, Operation, PrivateKey, PrivateMaterial, PublicKey,
    PublicMaterial, Restrictions, Result,
};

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

    /// Whether a private key can be encrypted in it.
    #[doc(hidden)]
    pub fn takes_password(self) -> bool {
        matches!(self, Self::Pem | Self::Der | Self::Ssh)
    }

    /// Whether it gives bytes, and not text, for this key.
    #[doc(hidden)]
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
    /// Whether a curve that has an OID is written as its numbers all the same.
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

impl Key {
    /// Whether the format has no place for the key's restrictions.
    #[doc(hidden)]
    pub fn loses_restrictions(&self, format: Format) -> bool {
        let operations = if matches!(self, Self::Private(_)) { OF_PRIVATE } else { OF_PUBLIC };
        check_kept(&self.algorithm(), self.restrictions(), format, operations).is_err()
    }

    /// The key as the content of a file.
    pub fn encode(&self, encoding: &Encoding) -> Result<Buffer> {
        match self {
            Self::Private(key) => key.encode(encoding),
            Self::Public(key) => key.encode(encoding),
        }
    }
}

impl PrivateKey {
    /// The key as the content of a file.
    pub fn encode(&self, encoding: &Encoding) -> Result<Buffer> {
        crate::scrubbed(|| self.file(encoding))
    }

    fn file(&self, encoding: &Encoding) -> Result<Buffer> {
        let sec1 = || {
            let PrivateMaterial::Ec(key) = &self.material else {
                return Err(has_no("SEC 1", self.algorithm()));
            };
            let parameters = x962::encode(key.curve(), encoding.explicit, encoding.compressed)?;
            sec1::encode(self, Some(&parameters), encoding)
        };
        let pkcs1 = || match &self.material {
            PrivateMaterial::Rsa(key) => pkcs1::encode_private(key),
            _ => Err(has_no("PKCS#1", self.algorithm())),
        };
        if encoding.password.is_some() && !encoding.format.takes_password() {
            return Err(Error::Unsuitable("only pem, der and ssh can have a password".into()));
        }
        if encoding.password.as_ref().is_some_and(|password| password.is_empty()) {
            return Err(Error::Unsuitable("the password is empty".into()));
        }
        if self.was_locked && encoding.password.is_none() && !encoding.no_password {
            return Err(Error::LosesPassword);
        }
        check_kept(&self.algorithm(), self.restrictions, encoding.format, OF_PRIVATE)?;
        let pkcs8 = || {
            let info = pkix::encode_private(self, encoding)?;
            match &encoding.password {
                Some(password) => encrypted::encrypt_pkcs8(&info, password),
                None => Ok(info),
            }
        };
        let label =
            if encoding.password.is_some() { "ENCRYPTED PRIVATE KEY" } else { "PRIVATE KEY" };
        Ok(match encoding.format {
            Format::Pem => pem::encode(label, &pkcs8()?),
            Format::Der => pkcs8()?,
            Format::Sec1 => pem::encode("EC PRIVATE KEY", &sec1()?),
            Format::Sec1Der => sec1()?,
            Format::Pkcs1 => pem::encode("RSA PRIVATE KEY", &pkcs1()?),
            Format::Pkcs1Der => pkcs1()?,
            Format::Hex => hex_line(&self.to_bytes()?),
            Format::Raw => self.to_bytes()?,
            _ => from_parts(&Key::Private(self.clone()), encoding)?,
        })
    }
}

impl PublicKey {
    /// The key as the content of a file.
    pub fn encode(&self, encoding: &Encoding) -> Result<Buffer> {
        let pkcs1 = || match &self.material {
            PublicMaterial::Rsa(key) => pkcs1::encode_public(key),
            _ => Err(has_no("PKCS#1", self.algorithm())),
        };
        if !self.only_marks_signatures() {
            check_kept(&self.algorithm(), self.restrictions, encoding.format, OF_PUBLIC)?;
        }
        Ok(match encoding.format {
            Format::Pem => pem::encode("PUBLIC KEY", &pkix::encode_public(self, encoding)?),
            Format::Der => pkix::encode_public(self, encoding)?,
            Format::Pkcs1 => pem::encode("RSA PUBLIC KEY", &pkcs1()?),
            Format::Pkcs1Der => pkcs1()?,
            Format::Sec1 | Format::Sec1Der if matches!(self.material, PublicMaterial::Rsa(_)) => {
                return Err(has_no("SEC 1", self.algorithm()));
            }
            Format::Sec1 | Format::Sec1Der | Format::Raw => {
                self.to_bytes(encoding.compressed)?.into()
            }
            Format::Hex => hex_line(&self.to_bytes(encoding.compressed)?),
            _ => from_parts(&Key::Public(self.clone()), encoding)?,
        })
    }

    /// Whether the restrictions say no more than that the key checks signatures in the usual way,
    /// as those of every WebAuthn and OpenID key do. Such a key may go into any format.
    fn only_marks_signatures(&self) -> bool {
        let usual = match (&self.material, self.algorithm().default_hash()) {
            (PublicMaterial::Ec(_), Some(hash)) => Method::Ecdsa(hash),
            (PublicMaterial::Rsa(_), Some(hash)) => Method::Pkcs1(hash),
            (PublicMaterial::EdDsa(_), _) => Method::EdDsa,
            _ => return false,
        };
        self.restrictions.check(Operation::Verify, usual).is_ok()
    }
}

const OF_PRIVATE: [Operation; 2] = [Operation::Sign, Operation::Decrypt];
const OF_PUBLIC: [Operation; 2] = [Operation::Verify, Operation::Encrypt];

/// Fails if a key in this format could do more than the restrictions let it. `operations` are what
/// a key of its kind does with signatures and with ciphertexts.
fn check_kept(
    algorithm: &Algorithm,
    restrictions: Restrictions,
    format: Format,
    [with_signatures, with_ciphertexts]: [Operation; 2],
) -> Result<()> {
    let written = match format {
        // Their writers fail on what they cannot name.
        Format::Jwk | Format::Cose => return Ok(()),
        Format::Pem | Format::Der => pkix::method_for(algorithm, restrictions),
        _ => None,
    };
    // Keys of RFC 8410 have one method whatever their file says.
    let method = written.or(match algorithm {
        Algorithm::EdDsa(_) => Some(Method::EdDsa),
        Algorithm::Xdh(_) => Some(Method::Ecdh),
        _ => None,
    });
    let is_kept = restrictions.is_empty()
        || method.is_some_and(|method| {
            let signs = matches!(method, Method::EdDsa | Method::Pss(_));
            let operation = if signs { with_signatures } else { with_ciphertexts };
            restrictions.check(operation, method).is_ok()
        });
    if is_kept { Ok(()) } else { Err(restrictions.lost()) }
}

fn has_no(format: &str, algorithm: Algorithm) -> Error {
    Error::Unsuitable(format!("a key for {algorithm} has no {format} form"))
}

/// The formats that treat private and public keys alike.
fn from_parts(key: &Key, encoding: &Encoding) -> Result<Buffer> {
    match encoding.format {
        Format::Jwk => jwk::encode(&Parts::of(key)?.shortest()),
        Format::Ssh => ssh::encode(key, encoding.password.as_deref().map(Vec::as_slice)),
        Format::Cose => {
            let parts = Parts::of(key)?.shortest();
            let is_compressed = encoding.compressed && parts.get("y").is_some();
            let point = is_compressed.then(|| key.public_key()?.to_bytes(true)).transpose()?;
            cose::encode(&parts, point.map(|point| point[0] == 3))
        }
        _ => source::encode(key, encoding),
    }
}

fn hex_line(bytes: &[u8]) -> Buffer {
    [Text::new(to_hex(bytes)).as_bytes(), b"\n"].concat().into()
}
