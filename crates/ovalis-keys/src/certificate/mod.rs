//! Checking the signature on one certificate. No chain, date, name or extension is validated.

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Tag, Tagged};
use ovalis::ecdsa::Signature;
use ovalis::rsa::Padding;
use ovalis::{Hash, SignatureFault, eddsa};

use crate::error::invalid;
use crate::format::{Container, blob, card, detect, x509};
use crate::{Buffer, Error, Found, PublicKey, Result, SignatureFormat, Verified, asn1, text};

const PKCS1: &str = "1.2.840.113549.1.1";

/// An X.509 or card-verifiable certificate, or a request for one.
#[derive(Clone, Debug)]
pub struct Certificate {
    container: Container,
    bytes: Buffer,
}

/// What a signature algorithm's OID stands for.
#[derive(Clone, Copy)]
enum Scheme {
    Ecdsa(Hash, SignatureFormat),
    EdDsa(eddsa::Algorithm),
    Rsa(Padding),
    /// TR-03110 wants a salt as long as the digest, but OpenPACE makes it as long as it can be.
    PssWithAnySalt(Hash),
}

impl Certificate {
    /// The one certificate in a file, in any armour.
    pub fn read(input: &[u8]) -> Result<Self> {
        let is_pem = text::decode(input).is_some_and(|text| text.contains("-BEGIN "));
        let blobs = blob::split(input)
            .map_err(|fault| if is_pem { fault } else { Error::NoCertificate })?;
        let mut certificates = blobs.iter().filter_map(|blob| Self::of(&blob.bytes));
        match (certificates.next(), certificates.next()) {
            (Some(certificate), None) => Ok(certificate),
            (Some(_), Some(_)) => {
                Err(Error::Ambiguous("it holds several certificates; keep one".into()))
            }
            (None, _) => {
                let fault = blobs.iter().find_map(|blob| detect::fault(&blob.bytes));
                let damage = fault.filter(|fault| matches!(fault, Error::Invalid(_)));
                Err(damage.unwrap_or(Error::NoCertificate))
            }
        }
    }

    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        let container = Container::of(bytes)?;
        matches!(container, Container::X509 | Container::CardCertificate)
            .then(|| Self { container, bytes: bytes.to_vec().into() })
    }

    fn x509(&self) -> Result<x509::Certificate<'_>> {
        x509::Certificate::parse(AnyRef::from_der_partial(&self.bytes)?.0)
    }

    /// The names of the subject and of the issuer. An X.509 request has no issuer.
    pub(crate) fn names(&self) -> Result<[Option<String>; 2]> {
        Ok(match self.container {
            Container::X509 => self.x509()?.names(),
            _ => card::Certificate::parse(&self.bytes)?.names(),
        })
    }

    /// Checks that the issuer's key made the signature, and nothing else.
    ///
    /// A card-verifiable certificate does not say how it was signed. The issuer's certificate
    /// does; for any other issuer it is taken to be signed as its own key signs.
    pub fn verify_signature(&self, issuer: &Found) -> Result<Verified> {
        let key = issuer.key.public_key()?;
        if self.container == Container::CardCertificate {
            let certificate = card::Certificate::parse(&self.bytes)?;
            let oid = issuer.scheme.clone().or(certificate.scheme());
            let oid = oid.ok_or_else(|| invalid("certificate", "it names no signature scheme"))?;
            return scheme(&oid, None)?.verify(
                &key,
                certificate.body.encoded,
                certificate.signature,
            );
        }
        let certificate = self.x509()?;
        let (oid, parameters) = algorithm(certificate.algorithm)?;
        let signed = certificate.signed_algorithm.map(algorithm).transpose()?;
        // The outer algorithm is not signed, so it counts only as a copy of the inner one.
        let is_copy = signed.is_none_or(|signed| signed == (oid, parameters));
        let signature = certificate.signature.as_bytes().filter(|_| is_copy);
        let signature = signature.ok_or(ovalis::Error::from(SignatureFault::Encoding))?;
        scheme(&oid.to_string(), parameters)?.verify(&key, certificate.signed, signature)
    }
}

/// An `AlgorithmIdentifier`. Parameters that are NULL count as absent.
fn algorithm(identifier: AnyRef<'_>) -> Result<(ObjectIdentifier, Option<AnyRef<'_>>)> {
    match asn1::fields(identifier)?[..] {
        [oid] => Ok((oid.decode_as()?, None)),
        [oid, rest] => Ok((oid.decode_as()?, Some(rest).filter(|rest| rest.tag() != Tag::Null))),
        _ => Err(invalid("certificate", "an algorithm is not an OID and its parameters")),
    }
}

/// From RFC 3279, 4055, 5758 and 8410, NIST's register, and BSI TR-03110 and TR-03111.
fn scheme(oid: &str, parameters: Option<AnyRef>) -> Result<Scheme> {
    use SignatureFormat::{Der, Raw};
    const SHA: [Hash; 5] = [Hash::SHA1, Hash::SHA224, Hash::SHA256, Hash::SHA384, Hash::SHA512];
    const SHA3: [Hash; 4] = [Hash::SHA3_224, Hash::SHA3_256, Hash::SHA3_384, Hash::SHA3_512];

    let (arc, last) = last_arc(oid);
    let pkcs1 = |hash| Scheme::Rsa(Padding::pkcs1(hash));
    Ok(match (arc, last, parameters) {
        ("1.2.840.10045.4", 1, _) => Scheme::Ecdsa(Hash::SHA1, Der),
        ("1.2.840.10045.4.3", i @ 1..=4, _) => Scheme::Ecdsa(SHA[i], Der),
        ("2.16.840.1.101.3.4.3", i @ 9..=12, _) => Scheme::Ecdsa(SHA3[i - 9], Der),
        ("0.4.0.127.0.7.1.1.4.1" | "0.4.0.127.0.7.2.2.2.2", i @ 1..=5, _) => {
            Scheme::Ecdsa(SHA[i - 1], Raw)
        }
        ("1.3.101", 112, None) => Scheme::EdDsa(eddsa::Algorithm::ED25519),
        ("1.3.101", 113, None) => Scheme::EdDsa(eddsa::Algorithm::ED448),
        (PKCS1, 5, _) | ("1.3.14.3.2", 29, _) => pkcs1(Hash::SHA1),
        (PKCS1, i @ 11..=13, _) => pkcs1(SHA[i - 9]),
        (PKCS1, i @ 14..=16, _) => {
            pkcs1([Hash::SHA224, Hash::SHA512_224, Hash::SHA512_256][i - 14])
        }
        ("2.16.840.1.101.3.4.3", i @ 13..=16, _) => pkcs1(SHA3[i - 13]),
        (PKCS1, 10, Some(parameters)) => Scheme::Rsa(pss(parameters)?),
        ("0.4.0.127.0.7.2.2.2.1", i @ 1..=6, _) => {
            let hash = [SHA[0], SHA[2], SHA[0], SHA[2], SHA[4], SHA[4]][i - 1];
            if matches!(i, 1 | 2 | 5) { pkcs1(hash) } else { Scheme::PssWithAnySalt(hash) }
        }
        _ => return Err(Error::Unsupported(format!("the signature algorithm {oid}"))),
    })
}

/// `RSASSA-PSS-params` (RFC 4055, section 3.1).
fn pss(parameters: AnyRef) -> Result<Padding> {
    let fields = asn1::fields(parameters)?;
    let field = |number| {
        let field = fields.iter().find(|field| field.tag() == asn1::explicit(number));
        field.map(|field| AnyRef::from_der(field.value())).transpose()
    };
    let mask = match field(1)?.map(algorithm).transpose()? {
        Some((oid, hash @ Some(_))) if oid.to_string() == format!("{PKCS1}.8") => hash,
        Some((oid, _)) => return Err(Error::Unsupported(format!("the mask function {oid}"))),
        None => None,
    };
    if field(3)?.is_some_and(|trailer| trailer.value() != [1]) {
        return Err(invalid("certificate", "its PSS trailer is not 1"));
    }
    let salt_length = field(2)?.map_or(Ok(20), |len| len.decode_as::<u16>())?.into();
    Ok(Padding::Pss { hash: hash(field(0)?)?, mask_hash: hash(mask)?, salt_length })
}

/// The function with this `AlgorithmIdentifier`. The default is SHA-1.
fn hash(identifier: Option<AnyRef>) -> Result<Hash> {
    let Some(identifier) = identifier else { return Ok(Hash::SHA1) };
    let oid = algorithm(identifier)?.0;
    let known = Hash::ALL.iter().copied().find(|hash| *hash.oid() == *oid.as_bytes());
    known.ok_or_else(|| Error::Unsupported(format!("the hash function {oid}")))
}

fn last_arc(oid: &str) -> (&str, usize) {
    let (arc, last) = oid.rsplit_once('.').unwrap_or_default();
    (arc, last.parse().unwrap_or(usize::MAX))
}

impl Scheme {
    /// Nothing is detected here: the certificate has said what its signature is.
    fn verify(self, key: &PublicKey, signed: &[u8], signature: &[u8]) -> Result<Verified> {
        match (self, key) {
            (Self::Ecdsa(hash, format), PublicKey::Ec(key)) => {
                let signature = match format {
                    SignatureFormat::Der => Signature::from_der(key.curve(), signature)?,
                    SignatureFormat::Raw => Signature::from_raw(key.curve(), signature)?,
                };
                key.verify_prehashed(&hash.digest(signed), &signature)?;
                Ok(Verified { hash: Some(hash), format, padding: None })
            }
            (Self::EdDsa(algorithm), PublicKey::EdDsa(key)) if key.algorithm() == algorithm => {
                key.verify(signed, &eddsa::Signature::from_bytes(signature)?)?;
                Ok(Verified { hash: None, format: SignatureFormat::Raw, padding: None })
            }
            (Self::Rsa(padding), PublicKey::Rsa(key)) => {
                key.verify(padding, signed, signature)?;
                let (hash, format) = (Some(padding.hash()), SignatureFormat::Raw);
                Ok(Verified { hash, format, padding: Some(padding) })
            }
            (Self::PssWithAnySalt(hash), PublicKey::Rsa(rsa)) => {
                let padding = match rsa.guess_padding(hash, signature) {
                    Padding::Pss { salt_length, .. } => {
                        Padding::pss_with_salt_length(hash, salt_length)
                    }
                    _ => Padding::pss(hash),
                };
                Self::Rsa(padding).verify(key, signed, signature)
            }
            _ => Err(ovalis::Error::from(SignatureFault::Mismatch).into()),
        }
    }
}
