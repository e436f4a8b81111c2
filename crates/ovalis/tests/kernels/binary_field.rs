//! Binary fields against multiplication a bit at a time.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use ovalis::catalog;
use ovalis::curve::Form;
use ovalis::field::{BinaryField, Field, PolynomialBasis};
use ovalis::int::{Word, words_for};
use ovalis_testkit::SeededRng;

use super::{big, uint, words};

fn product(a: &BigUint, b: &BigUint, f: &BigUint) -> BigUint {
    let terms = (0..b.bits()).filter(|&bit| b.bit(bit));
    let mut product = terms.fold(BigUint::ZERO, |sum, bit| sum ^ (a << bit));
    while product.bits() >= f.bits() {
        product ^= f << (product.bits() - f.bits());
    }
    product
}

/// The operands fill every word, and so are not reduced. All ones makes the counts in an integer
/// product their largest.
fn check(f: &BigUint) {
    let field = PolynomialBasis::<{ words_for(640) }>::new(&uint(f)).unwrap();
    let (len, mut rng) = (words_for(field.bits()) * size_of::<Word>(), SeededRng(f.bits()));
    let ones = vec![0xff; len];
    let mut pairs = vec![[ones.clone(), ones.clone()], [ones, rng.bytes(len)]];
    pairs.extend((0..6).map(|_| [rng.carry_prone_bytes(len), rng.carry_prone_bytes(len)]));
    pairs.extend((0..4).map(|_| [rng.bytes(len), rng.bytes(len)]));
    for pair in pairs {
        let ([a, b], mut out) = (pair.map(|bytes| BigUint::from_bytes_le(&bytes)), field.zero());
        field.mul(&mut out, &words(&a), &words(&b));
        assert_eq!(big(&field.encode(&out)), product(&a, &b, f), "{a:x} {b:x} modulo {f:x}");
        field.frobenius(&mut out, &words(&b), 2);
        let square = product(&b, &b, f);
        assert_eq!(big(&field.encode(&out)), product(&square, &square, f), "{b:x} modulo {f:x}");
    }
}

#[test]
fn every_polynomial_of_the_catalogue() {
    let curves = catalog::all().filter(|curve| curve.parameters().form == Form::Binary);
    let polynomials: BTreeSet<_> = curves.map(|curve| big(&curve.parameters().modulus)).collect();
    assert!(!polynomials.is_empty());
    polynomials.iter().for_each(check);
}

#[test]
fn a_trinomial_of_every_width() {
    (26..=570).step_by(32).for_each(|degree| check(&((BigUint::from(1u8) << degree) + 3u8)));
}
