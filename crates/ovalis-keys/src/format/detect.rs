//! Telling the containers apart by their shape.

use std::fmt;

use der::asn1::AnyRef;
use der::{Decode, Tag, Tagged};

use super::{card, cose, jwk, pkcs1, ssh, tlv, x962};
use crate::error::{bad_der, invalid};
use crate::{Error, asn1};

/// The structure that held a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Container {
    /// None: a scalar or a point alone.
    Bare,
    /// `ECPrivateKey`.
    Sec1,
    /// `RSAPrivateKey` or `RSAPublicKey`.
    Pkcs1,
    /// `PrivateKeyInfo`.
    Pkcs8,
    /// `EncryptedPrivateKeyInfo`.
    EncryptedPkcs8,
    /// `SubjectPublicKeyInfo`.
    Spki,
    /// An X.509 certificate or request.
    X509,
    /// OpenSSH's public key or certificate.
    SshPublic,
    /// OpenSSH's private key.
    SshPrivate,
    /// A JSON Web Key.
    Jwk,
    /// `COSE_Key`.
    Cose,
    /// The template 7F49 that a card returns.
    CardTemplate,
    /// A card-verifiable certificate or request.
    CardCertificate,
}

impl fmt::Display for Container {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bare => "bare",
            Self::Sec1 => "SEC 1",
            Self::Pkcs1 => "PKCS#1",
            Self::Pkcs8 => "PKCS#8",
            Self::EncryptedPkcs8 => "encrypted PKCS#8",
            Self::Spki => "SPKI",
            Self::X509 => "X.509",
            Self::SshPublic | Self::SshPrivate => "OpenSSH",
            Self::Jwk => "JWK",
            Self::Cose => "COSE_Key",
            Self::CardTemplate => "7F49 card template",
            Self::CardCertificate => "card-verifiable (CVC)",
        })
    }
}

impl Container {
    /// The container that the bytes start with. A bare key has no real chance of passing for one.
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        use Tag::{BitString, Integer, OctetString, Sequence};

        Some(match tags(bytes)[..] {
            [Integer, OctetString, ..] => Self::Sec1,
            [Integer, Sequence, OctetString, ..] => Self::Pkcs8,
            [Integer, Integer] if is_rsa_public_key(bytes) => Self::Pkcs1,
            [Integer, Integer, Integer, Integer, Integer, Integer, Integer, ..] => Self::Pkcs1,
            [Sequence, OctetString] if !is_digest_info(bytes) => Self::EncryptedPkcs8,
            [Sequence, BitString] => Self::Spki,
            [Sequence, Sequence, BitString] => Self::X509,
            _ if ssh::is_public(bytes) => Self::SshPublic,
            _ if ssh::is_private(bytes) => Self::SshPrivate,
            _ if jwk::is_key(bytes) => Self::Jwk,
            _ if cose::is_key(bytes) => Self::Cose,
            _ if card::is_template(bytes) => Self::CardTemplate,
            _ if card::is_certificate(bytes) => Self::CardCertificate,
            _ => return None,
        })
    }
}

fn is_rsa_public_key(bytes: &[u8]) -> bool {
    AnyRef::from_der_partial(bytes).is_ok_and(|(sequence, _)| pkcs1::is_public_key(sequence))
}

/// The tags in the SEQUENCE that the bytes start with.
pub fn tags(bytes: &[u8]) -> Vec<Tag> {
    let fields = AnyRef::from_der_partial(bytes).ok().and_then(|(any, _)| asn1::fields(any).ok());
    fields.unwrap_or_default().iter().map(Tagged::tag).collect()
}

/// `DigestInfo` has the shape of an encrypted key, but an algorithm without parameters.
pub fn is_digest_info(bytes: &[u8]) -> bool {
    let algorithm = AnyRef::from_der_partial(bytes).map(|(info, _)| tags(info.value()));
    tags(bytes) == [Tag::Sequence, Tag::OctetString]
        && matches!(
            algorithm.as_deref(),
            Ok([Tag::ObjectIdentifier] | [Tag::ObjectIdentifier, Tag::Null])
        )
}

/// Why bytes that are in no container are no bare key either, if they open as something else does.
pub fn fault(bytes: &[u8]) -> Option<Error> {
    if ssh::is_signature(bytes) {
        Some(Error::Unsuitable("it is an OpenSSH signature, not a key".into()))
    } else if card::starts_like_template(bytes) {
        tlv::first(bytes).and_then(|(template, _)| tlv::find(template.value, 0)).err()
    } else if cose::starts_like_key(bytes) {
        Some(invalid("COSE key", "it is damaged or cut short"))
    } else {
        starts_like_der(bytes).then(|| unusable_der(bytes))
    }
}

/// Whether the bytes open as every DER key does: a SEQUENCE, and in it a version or a SEQUENCE.
fn starts_like_der(bytes: &[u8]) -> bool {
    let ([0x30, 0..=0x80, content @ ..]
    | [0x30, 0x81, _, content @ ..]
    | [0x30, 0x82, _, _, content @ ..]) = bytes
    else {
        return false;
    };
    matches!(
        content,
        [0x02, 0x01 | 0x81 | 0x82, ..] | [0x30, _, 0x06, ..] | [0x30, 0x81 | 0x82, ..]
    ) || tags(bytes) == [Tag::Integer; 2]
}

pub fn unusable_der(bytes: &[u8]) -> Error {
    let element = match AnyRef::from_der_partial(bytes) {
        Ok((element, _)) => element,
        Err(fault) => return bad_der(fault),
    };
    match tags(bytes)[..] {
        [Tag::Integer, Tag::Sequence] | [Tag::Integer, Tag::Sequence, Tag::Sequence] => {
            Error::Unsupported("PKCS#12 files; `openssl pkcs12` takes the key out".into())
        }
        [Tag::Integer, Tag::Integer, _, _, _, Tag::Integer] => {
            Error::Unsupported("DSA keys".into())
        }
        [Tag::Integer, Tag::Integer] => Error::Unsuitable("it is a signature, not a key".into()),
        _ if x962::is_parameters(element) => {
            Error::Unsuitable("it holds curve parameters, and no key".into())
        }
        _ => asn1::fields(element).err().unwrap_or_else(|| {
            Error::Unsupported("this DER structure, which is in none of the key formats".into())
        }),
    }
}
