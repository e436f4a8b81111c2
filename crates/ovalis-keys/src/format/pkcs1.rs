//! `RSAPublicKey` and `RSAPrivateKey` (RFC 8017, appendix A.1).

use der::asn1::AnyRef;
use ovalis::rsa;

use crate::asn1::{encode_number, encode_sequence, fields, number};
use crate::error::invalid;
use crate::{Buffer, Error, Key, PrivateKey, PublicKey, Result};

/// Whether a SEQUENCE of two INTEGERs is a key. In an ECDSA signature they are of like length.
pub fn is_public_key(sequence: AnyRef) -> bool {
    let parts = fields(sequence).unwrap_or_default();
    matches!(parts[..], [n, e] if n.value().len() >= 48.max(3 * e.value().len() / 2))
}

/// A key of either kind.
pub fn decode(key: AnyRef) -> Result<Key> {
    if is_public_key(key) {
        decode_public(key).map(Key::Public)
    } else {
        decode_private(key).map(Key::Private)
    }
}

pub fn decode_public(key: AnyRef) -> Result<PublicKey> {
    let [n, e] = fields(key)?[..] else {
        return Err(invalid("RSA public key", "it must have two numbers"));
    };
    Ok(rsa::PublicKey::new(number(n)?, number(e)?)?.into())
}

/// The last three numbers follow from the others, and are computed afresh.
pub fn decode_private(key: AnyRef) -> Result<PrivateKey> {
    let [_version, n, e, d, p, q, _, _, _, ref more_primes @ ..] = fields(key)?[..] else {
        return Err(invalid("RSA private key", "it must have nine numbers"));
    };
    if !more_primes.is_empty() {
        return Err(Error::Unsupported("RSA keys with more than two primes".into()));
    }
    let public = rsa::PublicKey::new(number(n)?, number(e)?)?;
    let [d, p, q] = [number(d)?, number(p)?, number(q)?];
    crate::moving_rsa_key(|| Ok(rsa::SecretKey::new(public, d, p, q)?.into()))
}

pub fn encode_public(key: &rsa::PublicKey) -> Result<Buffer> {
    encode_numbers(&[&key.modulus(), &key.exponent()])
}

pub fn encode_private(key: &rsa::SecretKey) -> Result<Buffer> {
    let (n, e) = (key.public_key().modulus(), key.public_key().exponent());
    let rsa::Components { d, p, q, dp, dq, q_inverse, .. } = key.components();
    encode_numbers(&[&[0], &n, &e, &d, &p, &q, &dp, &dq, &q_inverse])
}

fn encode_numbers(numbers: &[&[u8]]) -> Result<Buffer> {
    let encoded = numbers.iter().map(|n| encode_number(n)).collect::<Result<Vec<_>>>()?;
    encode_sequence(&encoded.iter().map(|field| field.as_slice()).collect::<Vec<_>>())
}
