//! The 25519 and 448 fields against `num-bigint`. Any words at all are an element.

use num_bigint::BigUint;
use ovalis::catalog::{ED448, ED25519};
use ovalis::field::{Field, PrimeField, Solinas};
use ovalis::int::Word;
use ovalis_testkit::{SeededRng, is_brief};

use super::{big, words};

fn check<const N: usize>(f: &Solinas<N>) {
    let (p, len, mut rng) = (big(&f.modulus()), size_of::<[Word; N]>(), SeededRng(1));
    let radix = BigUint::from(1u8) << (8 * len);
    // Within 64 of 0, p or R, or else with long runs of ones and zeros.
    let mut extreme = || match rng.below(6) {
        0 => (&radix + rng.below(128) - 64u8) % &radix,
        1 => &p + rng.below(128) - 64u8,
        _ => BigUint::from_bytes_be(&rng.carry_prone_bytes(len)),
    };
    for _ in 0..if is_brief() { 2000 } else { 20_000 } {
        let (a, b, mut results) = (extreme(), extreme(), [f.zero(); 4]);
        let (x, y) = (words(&a), words(&b));
        f.add(&mut results[0], &x, &y);
        f.sub(&mut results[1], &x, &y);
        f.mul(&mut results[2], &x, &y);
        f.square(&mut results[3], &x);
        let expected = [&a + &b, &a + &p * 3u8 - &b, &a * &b, &a * &a].map(|value| value % &p);
        assert_eq!(results.map(|value| big(&f.encode(&value))), expected, "{a:x} {b:x}");
    }
}

#[test]
fn both_fields() {
    check(ED25519.field());
    check(ED448.field());
}
