//! `AlgorithmIdentifier`, and the parameters of PSS and OAEP in one (RFC 4055, sections 3.1, 4.1).

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Tag, Tagged};
use ovalis::Hash;

use crate::asn1::{self, encode_oid, encode_sequence, explicit};
use crate::error::{bad_der, invalid};
use crate::{Buffer, Error, Pss, Result};

const MGF1: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.8");
const DEFAULT_SALT_LENGTH: u16 = 20;

/// The OID and the parameters. Parameters that are NULL count as absent.
pub fn decode(identifier: AnyRef<'_>) -> Result<(ObjectIdentifier, Option<AnyRef<'_>>)> {
    match asn1::fields(identifier)?[..] {
        [oid] => Ok((oid.decode_as().map_err(bad_der)?, None)),
        [oid, rest] => {
            Ok((oid.decode_as().map_err(bad_der)?, Some(rest).filter(|rest| !rest.is_null())))
        }
        _ => Err(invalid("algorithm", "it is not an OID and its parameters")),
    }
}

/// The optional fields `[0]` to `[N - 1]`, which must be all that there is.
fn numbered_fields<const N: usize>(parameters: AnyRef<'_>) -> Result<[Option<AnyRef<'_>>; N]> {
    let (mut given, mut fields) = (asn1::fields(parameters)?.into_iter().peekable(), [None; N]);
    for (number, place) in (0..).zip(&mut fields) {
        let field = given.next_if(|field| field.tag() == explicit(number));
        *place = field.map(|field| AnyRef::from_der(field.value())).transpose().map_err(bad_der)?;
    }
    given.next().map_or(Ok(fields), |_| Err(invalid("algorithm", "it has an unknown parameter")))
}

/// `RSASSA-PSS-params`.
pub fn decode_pss(parameters: AnyRef) -> Result<Pss> {
    let [hash, mask, salt_length, trailer] = numbered_fields(parameters)?;
    if trailer.is_some_and(|trailer| trailer.decode_as() != Ok(1u8)) {
        return Err(invalid("algorithm", "its PSS trailer is not 1"));
    }
    let salt_length =
        salt_length.map_or(Ok(DEFAULT_SALT_LENGTH), AnyRef::decode_as).map_err(bad_der)?;
    Ok(Pss { hash: decode_hash(hash)?, mask_hash: decode_mask(mask)?, salt_length })
}

/// The two hash functions of `RSAES-OAEP-params`.
pub fn decode_oaep(parameters: AnyRef) -> Result<[Hash; 2]> {
    let [hash, mask, label] = numbered_fields(parameters)?;
    if label.map(decode).transpose()?.and_then(|(_, l)| l).is_some_and(|l| !l.value().is_empty()) {
        return Err(Error::Unsupported("keys that fix OAEP's label".into()));
    }
    Ok([decode_hash(hash)?, decode_mask(mask)?])
}

fn decode_mask(identifier: Option<AnyRef>) -> Result<Hash> {
    match identifier.map(decode).transpose()? {
        Some((MGF1, hash @ Some(_))) => decode_hash(hash),
        Some((oid, _)) => Err(Error::Unsupported(format!("the mask function {oid}"))),
        None => decode_hash(None),
    }
}

/// The default is SHA-1.
fn decode_hash(identifier: Option<AnyRef>) -> Result<Hash> {
    let Some(identifier) = identifier else { return Ok(Hash::SHA1) };
    let (oid, parameters) = decode(identifier)?;
    let known = Hash::ALL.iter().copied().find(|hash| *hash.oid() == *oid.as_bytes());
    let known = known.filter(|_| parameters.is_none());
    known.ok_or_else(|| Error::Unsupported(format!("the hash function {oid}")))
}

/// The parameters of OAEP, or with a salt's length those of PSS. DER leaves defaults out.
pub fn encode_parameters([hash, mask_hash]: [Hash; 2], salt_length: Option<u16>) -> Result<Buffer> {
    let of_hash = |hash: Hash| {
        let oid = asn1::encode(Tag::ObjectIdentifier, &[&hash.oid()])?;
        encode_sequence(&[&oid, &asn1::encode(Tag::Null, &[])?])
    };
    let mut fields = Vec::new();
    let mut add = |number, field: Buffer| {
        asn1::encode(explicit(number), &[&field]).map(|field| fields.extend_from_slice(&field))
    };
    if hash != Hash::SHA1 {
        add(0, of_hash(hash)?)?;
    }
    if mask_hash != Hash::SHA1 {
        add(1, encode_sequence(&[&encode_oid(MGF1)?, &of_hash(mask_hash)?])?)?;
    }
    if let Some(len) = salt_length.filter(|&len| len != DEFAULT_SALT_LENGTH) {
        add(2, asn1::encode_number(&len.to_be_bytes())?)?;
    }
    encode_sequence(&[&fields])
}
