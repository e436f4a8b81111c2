//! The generated ladder step takes a small a24 in one word. A larger one must not reach it.

use num_bigint::BigUint;
use ovalis::PublicKey;
use ovalis::catalog::CURVE25519;
use ovalis::curve::{EdwardsCurve, Explicit, Form, SubgroupPoint};
use ovalis::field::PrimeField;

fn hex(digits: &str) -> Vec<u8> {
    BigUint::parse_bytes(digits.as_bytes(), 16).unwrap().to_bytes_be()
}

/// The order, the generator and the product are PARI/GP's.
#[test]
fn a_curve_over_the_25519_field_whose_a24_has_32_bits() {
    let (field, a24) = (CURVE25519.field(), 4_294_967_255u64);
    let generator = hex("04\
        37daaf7d25366d5e7c8ba593d11c23684afe932e7613fc8743da73a5cdab1bef\
        396d640844022daa47f0d4bfebfb8d9383065d6b5901e97ce76d8bc7c91cd24d");
    let explicit = Explicit {
        form: Form::Montgomery,
        modulus: &field.modulus().to_be_bytes(32),
        a: &(4 * a24 - 2).to_be_bytes(),
        b: &[1],
        generator: &generator,
        order: &hex("0cefd9d8a0861e9473d02e710708a84161d488406d43238827e6979d3b67"),
        cofactor: None,
    };
    let curve = &EdwardsCurve::new(field.clone(), &explicit).unwrap();
    let key = ovalis_testkit::watched::key(curve, &[0x55; 25]);
    let shared = key.derive(&PublicKey::from(SubgroupPoint::generator(curve))).unwrap();
    assert_eq!(*shared, hex("28cd51dcb716e8a769841f3ec0ccb62a24ad161c6829ac215d40e1dcc0100a9c"));
}
