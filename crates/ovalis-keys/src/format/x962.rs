//! `ECParameters`: a curve's OID or its numbers (SEC 1, appendix C.2; RFC 3279, section 2.3.5).

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Tag, Tagged};
use ovalis::Curve;
use ovalis::curve::{Explicit, Form, SubgroupPoint};
use ovalis::int::{MAX_BYTES, MAX_FIELD_BITS, Uint};

use crate::asn1::{self, content, encode_number, encode_oid, encode_sequence, fields, number};
use crate::curve_name::with_oid;
use crate::error::{bad_der, invalid};
use crate::{Buffer, Error, Result};

const PRIME_FIELD: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.1");
const BINARY_FIELD: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.2");
const NORMAL_BASIS: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.2.3.1");
const TRINOMIAL: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.2.3.2");
const PENTANOMIAL: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.1.2.3.3");

/// wap-wsg-idm-ecid-wtls7, which is secp160r1 in the WTLS specification and secp160r2 in OpenSSL.
const WTLS7: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.23.43.1.4.7");

/// Whether the element has the shape of parameters, sound or not.
pub fn is_parameters(element: AnyRef) -> bool {
    let tags: Vec<Tag> = fields(element).unwrap_or_default().iter().map(Tagged::tag).collect();
    element.decode_as::<ObjectIdentifier>().is_ok()
        || matches!(tags[..], [Tag::Integer, Tag::Sequence, Tag::Sequence, _, ..])
}

/// Every curve that the parameters can stand for. There are two for one OID.
pub fn candidates(parameters: AnyRef) -> Result<Vec<Curve>> {
    let mut curves = vec![decode(parameters)?];
    if parameters.decode_as() == Ok(WTLS7) {
        curves.push(Curve::named("secp160r2")?);
    }
    Ok(curves)
}

pub fn decode(parameters: AnyRef) -> Result<Curve> {
    if parameters.tag() == Tag::ObjectIdentifier {
        return by_oid(parameters.decode_as().map_err(bad_der)?);
    }
    let parts = fields(parameters)?;
    let [_version, field, equation, generator, order, ref rest @ ..] = parts[..] else {
        return Err(invalid("curve parameters", "a field is missing"));
    };
    // A seed may follow the coefficients. It has no bearing on the group.
    let [a, b, ..] = fields(equation)?[..] else {
        return Err(invalid("curve parameters", "a coefficient is missing"));
    };
    let (form, modulus) = decode_field(field)?;
    let cofactor = rest.first().filter(|element| element.tag() == Tag::Integer);
    Ok(Curve::from_parameters(&Explicit {
        form,
        modulus: &modulus,
        a: content(a, Tag::OctetString)?,
        b: content(b, Tag::OctetString)?,
        generator: content(generator, Tag::OctetString)?,
        order: number(order)?,
        // OpenSSL writes zero for a cofactor that it does not know.
        cofactor: cofactor.map(|&h| number(h)).transpose()?.filter(|h| !h.is_empty()),
    })?)
}

pub fn by_oid(oid: ObjectIdentifier) -> Result<Curve> {
    with_oid(oid).ok_or_else(|| {
        Error::Unsupported(format!(
            "the curve with OID {oid}; a key with explicit parameters can be read"
        ))
    })
}

fn decode_field(field: AnyRef) -> Result<(Form, Vec<u8>)> {
    let [kind, description] = fields(field)?[..] else {
        return Err(invalid("curve parameters", "the field is not a type and its parameters"));
    };
    match kind.decode_as().map_err(bad_der)? {
        PRIME_FIELD => Ok((Form::Weierstrass, number(description)?.to_vec())),
        BINARY_FIELD => Ok((Form::Binary, decode_polynomial(description)?)),
        other => Err(Error::Unsupported(format!("the field type {other}"))),
    }
}

/// `Characteristic-two`: the degree, the kind of basis, and the exponents of the middle terms.
fn decode_polynomial(description: AnyRef) -> Result<Vec<u8>> {
    let malformed = || invalid("curve parameters", "the field's polynomial is malformed");
    let [degree, basis, terms] = fields(description)?[..] else { return Err(malformed()) };
    let middle = match basis.decode_as().map_err(bad_der)? {
        TRINOMIAL => vec![terms],
        PENTANOMIAL => Some(fields(terms)?).filter(|k| k.len() == 3).ok_or_else(malformed)?,
        NORMAL_BASIS => return Err(Error::Unsupported("binary fields in a normal basis".into())),
        other => return Err(Error::Unsupported(format!("the basis {other}"))),
    };
    let exponent = |element| {
        let append = |value: usize, &byte: &u8| value.saturating_mul(256) | usize::from(byte);
        number(element).map(|digits| digits.iter().fold(0, append))
    };
    let degree = exponent(degree)?;
    if degree > MAX_FIELD_BITS {
        return Err(Error::Unsupported(format!("fields of more than {MAX_FIELD_BITS} bits")));
    }
    let mut polynomial = vec![0; degree / 8 + 1];
    for term in [Ok(degree), Ok(0)].into_iter().chain(middle.into_iter().map(exponent)) {
        let term = term?;
        if term > degree || polynomial[term / 8] >> (term % 8) & 1 == 1 {
            return Err(malformed());
        }
        polynomial[term / 8] |= 1 << (term % 8);
    }
    polynomial.reverse();
    Ok(polynomial)
}

/// The curve's OID if it has one, and otherwise its numbers.
pub fn encode(curve: &Curve, explicit: bool, compressed: bool) -> Result<Buffer> {
    let oid = curve.names().and_then(|names| ObjectIdentifier::new(names.oids.first()?).ok());
    match oid {
        Some(oid) if !explicit => encode_oid(oid),
        _ => encode_explicit(curve, compressed),
    }
}

pub fn encode_explicit(curve: &Curve, compressed: bool) -> Result<Buffer> {
    let parameters = curve.parameters();
    let element =
        |value: Uint| asn1::encode(Tag::OctetString, &[&value.to_be_bytes(curve.field_bytes())]);
    let generator = SubgroupPoint::generator(curve);
    let generator = if compressed { generator.to_sec1_compressed()? } else { generator.to_sec1() };
    encode_sequence(&[
        &encode_number(&[1])?,
        &encode_field(curve)?,
        &encode_sequence(&[&element(parameters.a)?, &element(parameters.b)?])?,
        &asn1::encode(Tag::OctetString, &[&generator])?,
        &encode_uint(parameters.order)?,
        &encode_uint(parameters.cofactor)?,
    ])
}

fn encode_field(curve: &Curve) -> Result<Buffer> {
    let modulus = curve.parameters().modulus;
    match curve.parameters().form {
        Form::Weierstrass => encode_sequence(&[&encode_oid(PRIME_FIELD)?, &encode_uint(modulus)?]),
        Form::Binary => {
            encode_sequence(&[&encode_oid(BINARY_FIELD)?, &encode_polynomial(&modulus)?])
        }
        _ => Err(Error::Unsupported(
            "SEC 1 parameters for a curve that is not in Weierstrass form".into(),
        )),
    }
}

fn encode_polynomial(polynomial: &Uint) -> Result<Buffer> {
    let terms = (1..polynomial.bits_vartime()).filter(|&i| polynomial.bit(i).is_true_vartime());
    let terms: Vec<_> = terms.map(|i| encode_number(&i.to_be_bytes())).collect::<Result<_>>()?;
    match &terms[..] {
        [k, m] => encode_sequence(&[m, &encode_oid(TRINOMIAL)?, k]),
        [k1, k2, k3, m] => {
            encode_sequence(&[m, &encode_oid(PENTANOMIAL)?, &encode_sequence(&[k1, k2, k3])?])
        }
        _ => Err(Error::Unsupported(
            "SEC 1 parameters for a field whose polynomial has more than five terms".into(),
        )),
    }
}

fn encode_uint(value: Uint) -> Result<Buffer> {
    encode_number(&value.to_be_bytes(MAX_BYTES))
}
