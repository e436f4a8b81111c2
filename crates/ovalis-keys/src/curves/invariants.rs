//! A valid curve's j-invariant and trace, and the standard curve that it resembles.

use num_bigint::{BigInt, Sign};
use ovalis::curve::Form;
use ovalis::field::{Field, PolynomialBasis};
use ovalis::forms::{AnyPrime, j_invariant};
use ovalis::int::{MAX_BYTES, MAX_FIELD_BITS, Uint, words_for};
use ovalis::{Curve, catalog};

use crate::Result;

/// The invariants of a curve.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Invariants {
    /// The j-invariant.
    pub j_invariant: Uint,
    /// The trace of Frobenius in decimal: q + 1 minus the number of points, for a field of q elements.
    pub trace: String,
    /// Whether the field's characteristic divides the trace.
    pub is_supersingular: bool,
    /// For a curve with no name that is isomorphic to a named one: that name, and what differs
    /// ("another generator" or "other coordinates").
    pub resembles: Option<(&'static str, &'static str)>,
}

fn big(value: &Uint) -> BigInt {
    BigInt::from_bytes_be(Sign::Plus, &value.to_be_bytes(MAX_BYTES))
}

/// The j-invariant, which for a binary curve is 1/b.
fn j(curve: &Curve) -> Result<Uint> {
    let numbers = curve.parameters();
    if numbers.form != Form::Binary {
        return Ok(j_invariant(&AnyPrime::new(&numbers.modulus)?, curve)?);
    }
    let field = PolynomialBasis::<{ words_for(MAX_FIELD_BITS) }>::new(&numbers.modulus)?;
    let (mut b, mut inverse) = (field.zero(), field.zero());
    field.decode(&mut b, &numbers.b);
    field.invert(&mut inverse, &b);
    Ok(field.encode(&inverse))
}

impl Invariants {
    /// Computes the invariants of a curve.
    pub fn of(curve: &Curve) -> Result<Self> {
        let (ours, j_invariant) = (curve.parameters(), j(curve)?);
        let size = match ours.form {
            Form::Binary => BigInt::from(1) << curve.field_bits(),
            _ => big(&ours.modulus),
        };
        let trace: BigInt = size + 1 - big(&ours.order) * big(&ours.cofactor);

        let likeness = |known: Curve| {
            let theirs = known.parameters();
            if curve.name().is_some()
                || (ours.modulus, ours.order) != (theirs.modulus, theirs.order)
            {
                return None;
            }
            let is_same_equation = (ours.form, ours.a, ours.b) == (theirs.form, theirs.a, theirs.b);
            let is_isomorphic = is_same_equation || j(&known).is_ok_and(|j| j == j_invariant);
            let difference =
                if is_same_equation { "another generator" } else { "other coordinates" };
            Some((known.name().filter(|_| is_isomorphic)?, difference))
        };
        let resembles =
            catalog::all().filter_map(likeness).min_by_key(|&(_, difference)| difference);
        // For p > 3, the only multiple of p within Hasse's bound is 0. A binary curve of the form
        // y^2 + xy = x^3 + a x^2 + b has an odd trace, and so is never supersingular.
        let is_supersingular = trace == BigInt::ZERO;
        Ok(Self { j_invariant, trace: trace.to_string(), is_supersingular, resembles })
    }
}
