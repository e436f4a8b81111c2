//! A curve's parameters as the applets take them. `docs/cards-apdus.md` has the layout.

use ovalis::Curve;
use ovalis::curve::{Explicit, Form};
use ovalis::int::Uint;

use crate::{Error, Result};

const PRIME: u8 = 0;
const BINARY: u8 = 1;
const BITS: std::ops::RangeInclusive<usize> = 112..=576;

/// The length of an uncompressed point.
pub fn point_len(curve: &Curve) -> usize {
    2 * curve.field_bytes() + 1
}

/// The cofactor, if it fits Java Card's `short`.
fn cofactor(curve: &Curve) -> Option<i16> {
    let cofactor = curve.parameters().cofactor;
    let bytes = cofactor.to_be_bytes(2);
    let short = i16::from_be_bytes([bytes[0], bytes[1]]);
    (Uint::from_be_bytes(&bytes) == Some(cofactor) && short > 0).then_some(short)
}

/// Whether the applets' own check of points applies.
pub fn has_point_check(curve: &Curve) -> bool {
    cofactor(curve) == Some(if curve.parameters().form == Form::Binary { 2 } else { 1 })
}

pub fn name(curve: &Curve) -> String {
    curve.name().map_or_else(|| format!("an unnamed {}-bit curve", curve.field_bits()), Into::into)
}

pub fn encode(curve: &Curve) -> Result<Vec<u8>> {
    let unsuitable =
        |why| Error::Unsuitable(format!("Java Card cannot take {}: {why}", name(curve)));
    let (numbers, bits, len) = (curve.parameters(), curve.field_bits(), curve.field_bytes());
    if !BITS.contains(&bits) {
        return Err(unsuitable("its field must have 112 to 576 bits"));
    }
    let (kind, field) = match numbers.form {
        Form::Weierstrass => (PRIME, numbers.modulus.to_be_bytes(len).to_vec()),
        Form::Binary => {
            let exponents = middle_exponents(&numbers.modulus, bits);
            (BINARY, exponents.ok_or_else(|| unsuitable("it needs a trinomial or a pentanomial"))?)
        }
        _ => return Err(unsuitable("it has only curves in Weierstrass form")),
    };
    let cofactor = cofactor(curve).ok_or_else(|| unsuitable("its cofactor is over 32767"))?;
    let element = |number: &Uint| number.to_be_bytes(len);
    Ok([
        &[kind][..],
        &(bits as u16).to_be_bytes(),
        &cofactor.to_be_bytes(),
        &[curve.scalar_bytes() as u8],
        &element(&numbers.a),
        &element(&numbers.b),
        &[4],
        &element(&numbers.gx),
        &element(&numbers.gy),
        &numbers.order.to_be_bytes(curve.scalar_bytes()),
        &field,
    ]
    .concat())
}

/// The exponents of the polynomial's middle terms, from high to low, in two bytes each. A trinomial
/// has only one, so two zeros follow it.
fn middle_exponents(polynomial: &Uint, degree: usize) -> Option<Vec<u8>> {
    let terms = (1..degree).rev().filter(|&i| polynomial.bit(i).declassify());
    let mut bytes: Vec<u8> = terms.flat_map(|i| (i as u16).to_be_bytes()).collect();
    matches!(bytes.len(), 2 | 6).then(|| {
        bytes.resize(6, 0);
        bytes
    })
}

/// Decodes the curve that a card reports, and validates it as any untrusted parameters.
pub fn decode(bytes: &[u8]) -> Result<Curve> {
    parse(bytes).ok_or(Error::BadReply("its curve is malformed or not sound"))
}

fn parse(bytes: &[u8]) -> Option<Curve> {
    let (&[kind, high, low, _, _, order_len], rest) = bytes.split_first_chunk()?;
    let bits = Some(usize::from(u16::from_be_bytes([high, low]))).filter(|b| BITS.contains(b))?;
    let len = bits.div_ceil(8);
    let (a, rest) = rest.split_at_checked(len)?;
    let (b, rest) = rest.split_at_checked(len)?;
    let (generator, rest) = rest.split_at_checked(2 * len + 1)?;
    let (order, field) = rest.split_at_checked(order_len.into())?;
    let (form, modulus) = match (kind, field.len()) {
        (PRIME, _) => (Form::Weierstrass, field.to_vec()),
        (BINARY, 6) => {
            let middle = field.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair).into());
            let mut polynomial = vec![0; len + 1];
            for exponent in middle.chain([bits, 0]) {
                polynomial[len.checked_sub(exponent / 8)?] |= 1 << (exponent % 8);
            }
            (Form::Binary, polynomial)
        }
        _ => return None,
    };
    let explicit = Explicit { form, modulus: &modulus, a, b, generator, order, cofactor: None };
    Curve::from_parameters(&explicit).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_come_back_and_no_part_of_one_does() {
        let encoded: Vec<_> = ovalis::catalog::all()
            .filter_map(|curve| Some((encode(&curve).ok()?, curve)))
            .collect();
        assert!(encoded.len() > 60);
        for (bytes, curve) in encoded {
            assert_eq!(decode(&bytes).unwrap(), curve);
            assert!((0..bytes.len()).step_by(7).all(|len| decode(&bytes[..len]).is_err()));
        }
    }

    #[test]
    fn exponents_descend() {
        // X9.62: x^163 + x^8 + x^2 + x + 1. SEC 2: x^193 + x^15 + 1.
        let field = |name| encode(&Curve::named(name).unwrap()).unwrap();
        assert!(field("c2pnb163v1").ends_with(&[0, 8, 0, 2, 0, 1]));
        assert!(field("sect193r1").ends_with(&[0, 15, 0, 0, 0, 0]));
    }
}
