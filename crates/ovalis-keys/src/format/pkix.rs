//! The two containers that name their algorithm: PKCS#8 (RFC 5958) and SPKI (RFC 5280, 5480).

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Tag, Tagged};
use ovalis::Curve;
use ovalis::curve::Form;
use pkcs8::spki::AlgorithmIdentifierRef;
use pkcs8::{PrivateKeyInfoRef, SubjectPublicKeyInfoRef};

use super::{bare, identifier, on_curve, pkcs1, rfc8410, sec1, x962};
use crate::asn1::{self, encode_oid, encode_sequence};
use crate::error::bad_der;
use crate::{
    Algorithm, Buffer, Encoding, Error, Method, PrivateKey, PrivateMaterial, PublicKey,
    PublicMaterial, Restrictions, Result,
};

const EC: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.2.1");
const EC_DH: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.132.1.12");
const EC_MQV: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.132.1.13");
const RSA: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.1");
const RSA_OAEP: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.7");
const RSA_PSS: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.10");

pub fn decode_public(spki: AnyRef, given: Option<&Curve>) -> Result<PublicKey> {
    let info: SubjectPublicKeyInfoRef = spki.decode_as().map_err(bad_der)?;
    let bytes = info.subject_public_key.raw_bytes();
    let key = match info.algorithm.oid {
        EC | EC_DH | EC_MQV => {
            on_curve(info.algorithm.parameters, given, |curve| bare::public_key(curve, bytes))
        }
        RSA | RSA_OAEP | RSA_PSS => pkcs1::decode_public(AnyRef::from_der(bytes).map_err(bad_der)?),
        oid if let Some(curve) = rfc8410::curve(oid) => bare::public_key(&curve, bytes),
        other => Err(unsupported(other)),
    };
    Ok(key?.with_restrictions(restrictions(info.algorithm)?))
}

/// The one curve that the identifier names, if it says nothing else.
pub fn named_curve(algorithm: AlgorithmIdentifierRef) -> Option<Curve> {
    match (algorithm.oid, algorithm.parameters) {
        (EC, Some(oid)) if oid.tag() == Tag::ObjectIdentifier => {
            let [curve] = x962::candidates(oid).ok()?.try_into().ok()?;
            matches!(curve.parameters().form, Form::Weierstrass | Form::Binary).then_some(curve)
        }
        (oid, None) => rfc8410::curve(oid),
        _ => None,
    }
}

pub fn decode_private(pkcs8: AnyRef, given: Option<&Curve>) -> Result<PrivateKey> {
    let info: PrivateKeyInfoRef = pkcs8.decode_as().map_err(bad_der)?;
    let inner = || AnyRef::from_der(info.private_key.as_bytes());
    let key = match info.algorithm.oid {
        EC | EC_DH | EC_MQV => {
            sec1::decode(inner().map_err(bad_der)?, info.algorithm.parameters, given)?
        }
        RSA | RSA_OAEP | RSA_PSS => pkcs1::decode_private(inner().map_err(bad_der)?)?,
        oid if let Some(curve) = rfc8410::curve(oid) => {
            bare::private_key(&curve, asn1::content(inner().map_err(bad_der)?, Tag::OctetString)?)?
        }
        other => return Err(unsupported(other)),
    };
    let key = key.with_restrictions(restrictions(info.algorithm)?);
    let Some(stored) = info.public_key.map(|bits| bits.raw_bytes()) else { return Ok(key) };
    match key.algorithm().curve() {
        Some(curve) => key.matching(&bare::public_key(curve, stored)?),
        None => key.matching(&pkcs1::decode_public(AnyRef::from_der(stored).map_err(bad_der)?)?),
    }
}

/// RFC 4055, section 1.2, and RFC 5480, section 2.1.2.
fn restrictions(algorithm: AlgorithmIdentifierRef) -> Result<Restrictions> {
    let parameters = algorithm.parameters.filter(|parameters| !parameters.is_null());
    Ok(Restrictions::to(match algorithm.oid {
        EC_DH => Method::Ecdh,
        EC_MQV => Method::Mqv,
        RSA_OAEP => Method::Oaep(parameters.map(identifier::decode_oaep).transpose()?),
        RSA_PSS => Method::Pss(parameters.map(identifier::decode_pss).transpose()?),
        _ => return Ok(Restrictions::default()),
    }))
}

/// The method to name in place of the key's plain algorithm, if that says all of the restrictions.
///
/// Few tools read the OIDs for OAEP, ECDH and MQV, so they are written only where they were read.
pub fn method_for(algorithm: &Algorithm, restrictions: Restrictions) -> Option<Method> {
    let method = restrictions.method?;
    let is_named = match (algorithm, method) {
        (Algorithm::Rsa(_), Method::Pss(_)) => true,
        (Algorithm::Rsa(_), Method::Oaep(_)) | (Algorithm::Ec(_), Method::Ecdh | Method::Mqv) => {
            restrictions.alg.is_none()
        }
        _ => false,
    };
    is_named.then_some(method)
}

fn unsupported(algorithm: ObjectIdentifier) -> Error {
    let name = match algorithm.to_string().as_str() {
        "1.2.840.10040.4.1" => "DSA keys".to_owned(),
        "1.2.840.113549.1.3.1" | "1.2.840.10046.2.1" => {
            "finite-field Diffie-Hellman keys".to_owned()
        }
        other => format!("keys of the algorithm {other}"),
    };
    Error::Unsupported(name)
}

fn encode_algorithm(
    algorithm: &Algorithm,
    restrictions: Restrictions,
    encoding: &Encoding,
) -> Result<Buffer> {
    let method = method_for(algorithm, restrictions);
    match algorithm {
        Algorithm::Ec(curve) => encode_sequence(&[
            &encode_oid(match method {
                Some(Method::Ecdh) => EC_DH,
                Some(Method::Mqv) => EC_MQV,
                _ => EC,
            })?,
            &x962::encode(curve, encoding.explicit, encoding.compressed)?,
        ]),
        Algorithm::EdDsa(_) | Algorithm::Xdh(_) => match rfc8410::oid(algorithm) {
            Some(oid) if !encoding.explicit => encode_sequence(&[&encode_oid(oid)?]),
            _ => Err(Error::Unsuitable(format!("a key for {algorithm} has no explicit form"))),
        },
        Algorithm::Rsa(_) => {
            let encode = identifier::encode_parameters;
            let (oid, parameters) = match method {
                Some(Method::Pss(pss)) => {
                    (RSA_PSS, pss.map(|p| encode([p.hash, p.mask_hash], Some(p.salt_length))))
                }
                Some(Method::Oaep(hashes)) => (RSA_OAEP, hashes.map(|both| encode(both, None))),
                _ => (RSA, Some(asn1::encode(Tag::Null, &[]))),
            };
            encode_sequence(&[&encode_oid(oid)?, &parameters.transpose()?.unwrap_or_default()])
        }
    }
}

pub fn encode_public(key: &PublicKey, encoding: &Encoding) -> Result<Buffer> {
    let bytes = match &key.material {
        PublicMaterial::Rsa(key) => pkcs1::encode_public(key)?,
        _ => key.to_bytes(encoding.compressed)?.into(),
    };
    let algorithm = encode_algorithm(&key.algorithm(), key.restrictions, encoding)?;
    encode_sequence(&[&algorithm, &asn1::encode_bits(&bytes)?])
}

pub fn encode_private(key: &PrivateKey, encoding: &Encoding) -> Result<Buffer> {
    let inner = match &key.material {
        PrivateMaterial::Ec(_) => sec1::encode(key, None, encoding)?,
        PrivateMaterial::EdDsa(_) | PrivateMaterial::Xdh(_) => {
            asn1::encode(Tag::OctetString, &[&key.to_bytes()?])?
        }
        PrivateMaterial::Rsa(key) => pkcs1::encode_private(key)?,
    };
    encode_sequence(&[
        &asn1::encode_number(&[0])?,
        &encode_algorithm(&key.algorithm(), key.restrictions, encoding)?,
        &asn1::encode(Tag::OctetString, &[&inner])?,
    ])
}
