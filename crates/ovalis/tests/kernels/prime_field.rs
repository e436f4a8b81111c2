//! The Montgomery field against `num-bigint`, with operands at the carry extremes.

use num_bigint::BigUint;
use ovalis::catalog;
use ovalis::curve::Form;
use ovalis::field::{Field, Montgomery, sqrt};
use ovalis::int::{Word, words_for};
use ovalis_testkit::{SeededRng, is_brief};

use super::{big, uint};

fn check<const N: usize>(p: &BigUint) {
    let f = Montgomery::<N>::new(&uint(p)).unwrap();
    // The extremes are wanted in the words that the kernels see, which hold a * R.
    let radix_inverse = (BigUint::from(1u8) << (N * size_of::<Word>() * 8)).modinv(p);
    let mut rng = SeededRng(p.bits());
    let random = (0..if is_brief() { 12 } else { 40 })
        .map(|_| BigUint::from_bytes_be(&rng.carry_prone_bytes(p.bits().div_ceil(8) as usize)));
    let extremes = [BigUint::ZERO, 1u8.into(), p >> 1, (p >> 1) + 1u8, p - 2u8, p - 1u8];
    let operands: Vec<_> = (extremes.into_iter().chain(random))
        .map(|held| {
            let (value, mut element) = (held * radix_inverse.as_ref().unwrap() % p, f.zero());
            f.decode(&mut element, &uint(&value));
            (value, element)
        })
        .collect();

    let expect = |operation: &dyn Fn(&mut [_; N]), expected: BigUint| {
        let mut out = f.zero();
        operation(&mut out);
        assert_eq!(f.encode(&out), uint(&(&expected % p)), "modulo {p:x}");
        assert_eq!(f.is_zero(&out).is_true_vartime(), expected % p == BigUint::ZERO);
    };
    for (a, x) in &operands {
        expect(&|out| f.square(out, x), a * a);
        expect(&|out| f.invert(out, x), a.modinv(p).unwrap_or_default());
        expect(&|out| f.invert_vartime(out, x), a.modinv(p).unwrap_or_default());
        for (b, y) in &operands {
            expect(&|out| f.add(out, x, y), a + b);
            expect(&|out| f.sub(out, x, y), a + p - b);
            expect(&|out| f.mul(out, x, y), a * b);
        }
    }
    for (a, x) in &operands[..if is_brief() { 3 } else { 12 }] {
        let (root, exists) = sqrt(&f, x);
        assert_eq!(exists.is_true_vartime(), a.modpow(&(p >> 1), p) != p - 1u8);
        if exists.is_true_vartime() {
            expect(&|out| f.square(out, &root), a.clone());
        }
    }
}

fn check_at_its_width(p: &BigUint) {
    macro_rules! by_width {
        ($($bits:literal)*) => {
            $(if p.bits() <= $bits { return check::<{ words_for($bits) }>(p); })*
        };
    }
    by_width!(128 160 192 224 256 288 320 352 384 416 448 480 512 544 576 608 640);
    unreachable!();
}

#[test]
fn every_prime_of_the_catalogue() {
    let curves = catalog::all().filter(|curve| curve.parameters().form != Form::Binary);
    let primes: std::collections::BTreeSet<_> =
        curves.map(|curve| big(&curve.parameters().modulus)).collect();
    primes.iter().for_each(check_at_its_width);
}

/// The general kernels meet their longest carries next to a power of the radix.
#[test]
fn the_primes_next_to_each_width() {
    for bits in (64..=640).step_by(Word::BITS as usize) {
        let is_prime = |n: &BigUint| BigUint::from(3u8).modpow(&(n - 1u8), n) == 1u8.into();
        let (radix, odd) = (BigUint::from(1u8) << bits, (1u32..).step_by(2));
        check_at_its_width(&odd.clone().map(|gap| &radix - gap).find(is_prime).unwrap());
        check_at_its_width(
            &odd.map(|gap| (&radix >> (Word::BITS - 1)) + gap).find(is_prime).unwrap(),
        );
    }
}
