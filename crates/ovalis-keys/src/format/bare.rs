//! Keys in no container: a scalar, or a point as SEC 1, PKCS#11 or a card writes it.

use der::asn1::AnyRef;
use der::{Decode, Tag};
use ovalis::{Curve, Point, PointFault};

use super::rfc8410;
use crate::asn1::{content, without_leading_zeros};
use crate::curve_name::label;
use crate::error::invalid;
use crate::{PrivateKey, PublicKey, Result};

/// Whether the bytes have the length and the first byte of a SEC 1 point.
pub fn is_sec1_point(curve: &Curve, bytes: &[u8]) -> bool {
    match bytes {
        [2 | 3, x @ ..] => x.len() == curve.field_bytes(),
        [4 | 6 | 7, xy @ ..] => xy.len() == 2 * curve.field_bytes(),
        _ => false,
    }
}

/// The SEC 1 points that the bytes may stand for, each with what was done to get it.
fn readings(curve: &Curve, bytes: &[u8]) -> Vec<(Vec<u8>, Option<&'static str>)> {
    let wrapped = AnyRef::from_der(bytes).ok().and_then(|any| content(any, Tag::OctetString).ok());
    let forms = [
        (Some(bytes.to_vec()), None),
        (rfc8410::to_sec1(curve, bytes), None),
        (
            wrapped.map(<[u8]>::to_vec),
            Some("the point was in an OCTET STRING, as PKCS#11 gives it"),
        ),
        (Some([&[4], bytes].concat()), Some("the point was X||Y, without the leading 04")),
        (bytes.strip_prefix(&[0]).map(<[u8]>::to_vec), Some("the point had a zero byte in front")),
        (
            bytes.strip_suffix(&[0x90, 0]).map(|xy| [&[4], xy].concat()),
            Some("the point was X||Y, and the status word 9000 followed"),
        ),
        (bytes.strip_suffix(&[0x90, 0]).map(<[u8]>::to_vec), Some("the status word 9000 followed")),
    ];
    let forms = forms.into_iter().filter_map(|(point, repair)| Some((point?, repair)));
    forms.filter(|(point, _)| is_sec1_point(curve, point)).collect()
}

/// Whether the bytes have the shape of a point in any of its forms, and are too long for a scalar.
pub fn is_point(curve: &Curve, bytes: &[u8]) -> bool {
    if rfc8410::key_len(curve).is_some() {
        return false;
    }
    let is_long = without_leading_zeros(bytes).len() > curve.scalar_bytes();
    is_sec1_point(curve, bytes) || (is_long && !readings(curve, bytes).is_empty())
}

/// Any point of the curve, with what was done to read it.
pub fn point(curve: &Curve, bytes: &[u8]) -> Result<(Point, Option<&'static str>)> {
    point_on(curve, bytes).map_err(|fault| match names_through(bytes) {
        Some(names) => {
            invalid("point", format_args!("it is not on {}, but lies on {names}", label(curve)))
        }
        None => fault,
    })
}

/// The named curves that the bytes are a point of, in any of its forms.
pub fn curves_through(bytes: &[u8]) -> Vec<Curve> {
    let is_candidate = (2..=2 * ovalis::int::MAX_BYTES + 4).contains(&bytes.len());
    // Half of all strings of their length are keys on the curves of RFC 8410.
    let curves = ovalis::catalog::all().filter(|curve| rfc8410::key_len(curve).is_none());
    curves.filter(|curve| is_candidate && point_on(curve, bytes).is_ok()).collect()
}

/// The same in words, if there are any.
pub fn names_through(bytes: &[u8]) -> Option<String> {
    let names: Vec<_> = curves_through(bytes).iter().map(label).collect();
    (!names.is_empty()).then(|| names.join(" or "))
}

/// The curves on which bytes that would pass for a scalar of `curve` are a point instead.
///
/// Decoding a point takes variable time, so bytes of a scalar's usual length are tried only if they
/// start as an uncompressed point does, and are not known to be private.
pub fn foreign_point(curve: &Curve, bytes: &[u8], is_private: bool) -> Option<String> {
    let (len, wanted) = (bytes.len(), curve.scalar_bytes());
    let is_short = (2..wanted.saturating_sub(1)).contains(&len);
    let is_suspect = is_short || ((len != wanted || !is_private) && bytes.starts_with(&[4]));
    is_suspect.then(|| names_through(bytes))?
}

fn point_on(curve: &Curve, bytes: &[u8]) -> Result<(Point, Option<&'static str>)> {
    if bytes == [0] {
        return Ok((Point::neutral(curve.clone()), None));
    }
    let mut first_fault = None;
    for (encoded, repair) in readings(curve, bytes) {
        match Point::from_sec1(curve.clone(), &encoded) {
            Ok(point) => return Ok((point, repair)),
            Err(fault) => first_fault = first_fault.or(Some(fault)),
        }
    }
    let (name, len) = (label(curve), curve.field_bytes());
    Err(match first_fault {
        Some(ovalis::Error::InvalidPoint(PointFault::NotOnCurve)) => {
            invalid("point", format_args!("it is not on {name}; check the curve and the bytes"))
        }
        Some(fault) => fault.into(),
        None => invalid(
            "point",
            format_args!(
                "it has {} bytes, and one on {name} is 02 or 03 and {len} more, or 04 and {} more",
                bytes.len(),
                2 * len
            ),
        ),
    })
}

/// A public key, with what was done to read it.
pub fn repaired_public_key(
    curve: &Curve,
    bytes: &[u8],
) -> Result<(PublicKey, Option<&'static str>)> {
    if rfc8410::key_len(curve).is_some() {
        return rfc8410::public_key(curve, bytes);
    }
    let (point, repair) = point(curve, bytes)?;
    Ok((ovalis::PublicKey::from(point.into_subgroup_vartime()?).into(), repair))
}

pub fn public_key(curve: &Curve, bytes: &[u8]) -> Result<PublicKey> {
    Ok(repaired_public_key(curve, bytes)?.0)
}

pub fn private_key(curve: &Curve, bytes: &[u8]) -> Result<PrivateKey> {
    if rfc8410::key_len(curve).is_some() {
        return rfc8410::private_key(curve, bytes);
    }
    let key = ovalis::SecretKey::from_bytes(curve.clone(), bytes).map_err(|_| {
        let (name, len) = (label(curve), bytes.len());
        let cause = if len > curve.scalar_bytes() {
            format!("its {len} bytes are too many for {name}, and are in no known format")
        } else {
            format!("its {len} bytes are zero or not below the order of {name}")
        };
        invalid("private key", cause)
    })?;
    Ok(key.into())
}
