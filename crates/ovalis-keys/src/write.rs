//! Writing keys.

use crate::armor::{pem, to_hex};
use crate::format::encoding::{Encoding, Format};
use crate::format::parts::Parts;
use crate::format::{cose, encrypted, jwk, pkcs1, pkix, sec1, source, ssh, x962};
use crate::text::Text;
use crate::{
    Algorithm, Buffer, Error, Key, Method, Operation, PrivateKey, PrivateMaterial, PublicKey,
    PublicMaterial, Restrictions, Result,
};

impl Key {
    /// Whether the key has restrictions that this format cannot record.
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
        check_has_files(&self.algorithm())?;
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
        check_has_files(&self.algorithm())?;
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
    if is_kept { Ok(()) } else { Err(Error::LosesRestrictions(restrictions)) }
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

/// Fails for a key in the coordinates of an Edwards or Montgomery curve, which only
/// `SecretKey::from_scalar` makes. A file of it would be read as another key, or not at all.
fn check_has_files(algorithm: &Algorithm) -> Result<()> {
    use ovalis::curve::Form::{Binary, Weierstrass};
    match algorithm {
        Algorithm::Ec(curve) if !matches!(curve.parameters().form, Weierstrass | Binary) => {
            Err(ovalis::Error::NotWeierstrass.into())
        }
        _ => Ok(()),
    }
}
