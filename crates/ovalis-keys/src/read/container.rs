//! Taking the key out of one container.

use der::Decode;
use der::asn1::AnyRef;
use ovalis::Curve;

use super::{Found, Reader};
use crate::error::bad_der;
use crate::format::blob::Blob;
use crate::format::{
    Container, Repairs, card, cose, detect, encrypted, jwk, pkcs1, pkix, sec1, ssh, tlv, x509,
};
use crate::{Buffer, Error, Key, Result, scrubbed};

impl Reader {
    /// The key in a container, decrypted if need be.
    pub(crate) fn open(&self, blob: &Blob) -> Result<Found> {
        let mut found =
            if is_private(blob) { scrubbed(|| self.take_out(blob)) } else { self.take_out(blob) }?;
        if let Key::Private(key) = &mut found.key {
            key.was_locked = found.encrypted;
        }
        if matches!(found.container, Container::X509 | Container::CardCertificate) {
            found.certificates.push(blob.bytes.to_vec());
        }
        Ok(found)
    }

    fn take_out(&self, blob: &Blob) -> Result<Found> {
        let container = Container::of(&blob.bytes);
        let (plaintext, rest) = match (&blob.encryption, container) {
            (Some(header), _) => {
                (encrypted::decrypt_pem(header, &blob.bytes, || self.ask())?, &[][..])
            }
            (None, Some(Container::EncryptedPkcs8)) => {
                let (element, rest) = AnyRef::from_der_partial(&blob.bytes).map_err(bad_der)?;
                (encrypted::decrypt_pkcs8(element, || self.ask())?, rest)
            }
            (None, Some(container)) => {
                let found = self.decode(container, &blob.bytes)?;
                return Ok(Found { armor: blob.armor, encrypted: is_encrypted(blob), ..found });
            }
            (None, None) => return Err(detect::unusable_der(&blob.bytes)),
        };
        // One wrong password in 256 gives sound padding.
        let inner = Container::of(&plaintext).filter(|&inner| holds_secret(inner, &plaintext));
        let found = self.decode(inner.ok_or(Error::WrongPassword)?, &plaintext)?;
        let container = container.unwrap_or(found.container);
        ended(Found { armor: blob.armor, encrypted: true, ..found }, container, rest)
    }

    fn ask(&self) -> Result<Buffer> {
        self.password.as_ref().map_or(Err(Error::NeedsPassword), |source| source())
    }

    fn decode(&self, container: Container, bytes: &[u8]) -> Result<Found> {
        let (given, mut repairs, mut certificate) = (self.curve.as_ref(), Repairs::new(), None);
        let (parts, rest) = match container {
            Container::SshPublic => (ssh::decode_public(bytes)?, &[][..]),
            Container::SshPrivate => (ssh::decode_private(bytes, || self.ask())?, &[][..]),
            Container::Jwk => {
                let parts;
                (parts, certificate) = jwk::decode(bytes)?;
                (parts, &[][..])
            }
            Container::Cose => cose::decode(bytes)?,
            Container::CardTemplate => {
                let (template, rest) = tlv::first(bytes)?;
                (card::decode(template.value, given, &mut repairs)?, rest)
            }
            Container::CardCertificate => {
                let certificate = card::Certificate::parse(bytes)?;
                (card::decode(certificate.template, given, &mut repairs)?, certificate.rest)
            }
            _ => {
                let (element, rest) = AnyRef::from_der_partial(bytes).map_err(bad_der)?;
                return ended(decode_der(container, element, given)?.into(), container, rest);
            }
        };
        let key = parts.or_on(given).into_key(&mut repairs)?;
        if let Some(certificate) = &certificate {
            let curve = key.algorithm().curve().cloned();
            let stored = decode_der(
                Container::X509,
                AnyRef::from_der(certificate).map_err(bad_der)?,
                curve.as_ref(),
            );
            if stored?.public_key()? != key.public_key()? {
                return Err(Error::Ambiguous("its x5c holds a different key; keep one".into()));
            }
        }
        repairs.dedup();
        let certificates = certificate.iter().map(|bytes| bytes.to_vec()).collect();
        ended(Found { repairs, certificates, ..key.into() }, container, rest)
    }
}

fn decode_der(container: Container, element: AnyRef, given: Option<&Curve>) -> Result<Key> {
    Ok(match container {
        Container::Sec1 => Key::Private(sec1::decode(element, None, given)?),
        Container::Pkcs1 => pkcs1::decode(element)?,
        Container::Pkcs8 => Key::Private(pkix::decode_private(element, given)?),
        Container::X509 => {
            Key::Public(pkix::decode_public(x509::Certificate::parse(element)?.spki, given)?)
        }
        _ => Key::Public(pkix::decode_public(element, given)?),
    })
}

/// Takes account of the bytes after the container's end.
fn ended(mut found: Found, container: Container, rest: &[u8]) -> Result<Found> {
    if has_key(rest) {
        return Err(Error::Ambiguous("it holds several keys; keep one".into()));
    }
    found.repairs.extend(match rest {
        [] => None,
        [0x90, 0] => Some("the status word 9000 followed"),
        _ => Some("bytes after the end were ignored"),
    });
    Ok(Found { container, ..found })
}

/// Whether there is a key, as text or in binary, after padding or a short remark.
fn has_key(bytes: &[u8]) -> bool {
    let is_padding = |byte: &&u8| matches!(byte, 0 | 0xff) || byte.is_ascii_whitespace();
    let padding = bytes.iter().take_while(is_padding).count();
    let content = &bytes[padding..];
    // Each start costs a parse, so the search is bounded.
    let near = &content[..content.len().min(16 << 10)];
    Container::of(bytes).is_some()
        || Reader::recognizes(content)
        || (0..near.len().min(1 << 10)).any(|start| Container::of(&near[start..]).is_some())
}

fn holds_secret(container: Container, bytes: &[u8]) -> bool {
    matches!(container, Container::Sec1 | Container::Pkcs8)
        || (container == Container::Pkcs1 && detect::tags(bytes).len() > 2)
}

pub fn is_private(blob: &Blob) -> bool {
    is_encrypted(blob)
        || match Container::of(&blob.bytes) {
            Some(Container::SshPrivate) => true,
            Some(Container::Jwk) => jwk::is_private(&blob.bytes),
            Some(Container::Cose) => cose::is_private(&blob.bytes),
            Some(container) => holds_secret(container, &blob.bytes),
            None => blob.label.contains("PRIVATE"),
        }
}

pub fn is_encrypted(blob: &Blob) -> bool {
    blob.encryption.is_some()
        || Container::of(&blob.bytes) == Some(Container::EncryptedPkcs8)
        || (ssh::is_private(&blob.bytes) && ssh::is_encrypted(&blob.bytes))
}
