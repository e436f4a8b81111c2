//! Curves over binary fields.

use ovalis::catalog;
use ovalis::curve::{BinaryCurve, Form, Group};
use ovalis::field::{Field, PolynomialBasis};
use ovalis::int::{Uint, words_for};
use ovalis_testkit::constant_time::{Secrets, assert_secret, exercise};

use crate::weierstrass::exercise_points;

/// One curve for each polynomial of the catalogue, and each Koblitz curve.
pub fn schemes(secrets: &mut Secrets) {
    let mut seen = Vec::new();
    for curve in catalog::all().filter(|curve| curve.parameters().form == Form::Binary) {
        let kind = (curve.parameters().modulus, curve.parameters().b == Uint::ONE);
        if !seen.contains(&kind) {
            seen.push(kind);
            exercise(&curve, secrets);
        }
    }
}

pub fn points(secrets: &mut Secrets) {
    exercise_points(&["B-163", "K-233", "c2pnb176w1"], secrets);
}

/// A polynomial that has no kernels of its own, and the ladder on a Koblitz curve.
pub fn ladder_and_general_reduction(secrets: &mut Secrets) {
    type Basis = PolynomialBasis<{ words_for(256) }>;

    let domain = catalog::K163.domain();
    let field = Basis::new(&domain.parameters().modulus).unwrap();
    exercise(&BinaryCurve::over(field, domain).unwrap().with_ladder(), secrets);

    // x^127 + x^126 + 1
    let polynomial = Uint::from_be_bytes(&(3 << 126 | 1u128).to_be_bytes()).unwrap();
    let field = Basis::new(&polynomial).unwrap();
    let (mut element, mut inverse) = (field.zero(), field.zero());
    field.decode(&mut element, &Uint::from_be_bytes(&secrets.bytes(15)).unwrap());
    field.invert(&mut inverse, &element);
    assert_secret(&field.encode(&inverse).to_be_bytes(16));
}
