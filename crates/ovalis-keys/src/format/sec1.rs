//! `ECPrivateKey` (SEC 1, appendix C.4; RFC 5915).

use der::asn1::AnyRef;
use der::{Decode, Tag, Tagged};
use ovalis::Curve;

use super::{bare, on_curve, x962};
use crate::asn1::{self, content, explicit, fields};
use crate::error::{bad_der, invalid};
use crate::{Buffer, Encoding, PrivateKey, Result};

/// `outer` holds the parameters of the PKCS#8 structure around it, if there is one.
pub fn decode(key: AnyRef, outer: Option<AnyRef>, given: Option<&Curve>) -> Result<PrivateKey> {
    let parts = fields(key)?;
    let [_version, scalar, ref optional @ ..] = parts[..] else {
        return Err(invalid("SEC 1 key", "the scalar is missing"));
    };
    let tagged = |number| {
        let field = optional.iter().find(|field| field.tag() == explicit(number));
        field.map(|field| AnyRef::from_der(field.value())).transpose()
    };
    let (inner, stored) =
        (tagged(0).map_err(bad_der)?, tagged(1).map_err(bad_der)?.map(asn1::bits).transpose()?);
    let outer = outer.filter(|outer| !outer.is_null());
    if let (Some(inner), Some(outer)) = (inner, outer)
        && x962::decode(inner)? != x962::decode(outer)?
    {
        return Err(invalid("PKCS#8 key", "it names two different curves"));
    }
    on_curve(outer.or(inner), given, |curve| {
        let key = bare::private_key(curve, content(scalar, Tag::OctetString)?)?;
        match stored {
            Some(point) => key.matching(&bare::public_key(curve, point)?),
            None => Ok(key),
        }
    })
}

/// Inside PKCS#8 the parameters are left out, since they stand beside it.
pub fn encode(key: &PrivateKey, parameters: Option<&[u8]>, encoding: &Encoding) -> Result<Buffer> {
    let parameters = parameters.map(|der| asn1::encode(explicit(0), &[der])).transpose()?;
    let point = key.public_key()?.to_bytes(encoding.compressed)?;
    asn1::encode_sequence(&[
        &asn1::encode_number(&[1])?,
        &asn1::encode(Tag::OctetString, &[&key.to_bytes()?])?,
        &parameters.unwrap_or_default(),
        &asn1::encode(explicit(1), &[&asn1::encode_bits(&point)?])?,
    ])
}
