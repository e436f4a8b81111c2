//! Products and Montgomery reduction on slices of thousands of bits. Timing depends only on lengths.
//!
//! In one call `wide` has twice the length of every other slice. R is the word radix to the power
//! of that length.

use crate::arch::{Carry, Word, add_with_carry, mul_add, portable, sub_with_borrow};

/// The fastest kernels need lengths that are multiples of this.
pub const BLOCK: usize = 1;

/// wide = a * b. In this portable version alone the factors may differ in length, and `wide` is as
/// long as both together.
#[inline(never)]
pub fn product(wide: &mut [Word], a: &[Word], b: &[Word]) {
    wide.fill(0);
    for (index, &factor) in b.iter().enumerate() {
        wide[index + a.len()] = portable::add_product(&mut wide[index..], a, factor);
    }
}

/// wide = a^2: the products a\[i\] * a\[j\] with j < i, doubled, plus the squares of the words.
#[inline(never)]
pub fn square(wide: &mut [Word], a: &[Word]) {
    wide.fill(0);
    for (index, &factor) in a.iter().enumerate() {
        wide[2 * index] = portable::add_product(&mut wide[index..], &a[..index], factor);
    }
    let (mut doubling, mut carry) = (Carry::NONE, Carry::NONE);
    for (pair, &word) in wide.as_chunks_mut::<2>().0.iter_mut().zip(a) {
        let (low, high) = mul_add(word, word, 0, 0);
        for (sum, half) in pair.iter_mut().zip([low, high]) {
            (*sum, doubling) = add_with_carry(*sum, *sum, doubling);
            (*sum, carry) = add_with_carry(*sum, half, carry);
        }
    }
}

/// out = wide / R modulo m, where `inverse` = -1/m modulo the word radix. It overwrites `wide`.
///
/// The result is below R, and below wide / R + m.
#[inline(never)]
pub fn reduce(out: &mut [Word], wide: &mut [Word], m: &[Word], inverse: Word) {
    let (len, mut carry) = (m.len(), Carry::NONE);
    for index in 0..len {
        let quotient = wide[index].wrapping_mul(inverse);
        let top = portable::add_product(&mut wide[index..], m, quotient);
        (wide[index + len], carry) = add_with_carry(wide[index + len], top, carry);
    }
    take_high_half(out, wide, m, carry);
}

/// out = the high half of `wide`, minus m if there is a carry. With its carry that half is below
/// R + m.
#[inline(always)]
pub fn take_high_half(out: &mut [Word], wide: &[Word], m: &[Word], carry: Carry) {
    let (mask, mut borrow) = (carry.mask(), Carry::NONE);
    for ((out, word), m) in out.iter_mut().zip(&wide[m.len()..]).zip(m) {
        (*out, borrow) = sub_with_borrow(*word, m & mask, borrow);
    }
}

#[cfg(test)]
mod tests {
    use std::vec;
    use std::vec::Vec;

    use num_bigint::BigUint;
    use ovalis_testkit::SeededRng;

    use super::*;
    use crate::arch::{WORD_BITS, long, negated_inverse};

    fn number(words: &[Word]) -> BigUint {
        BigUint::from_bytes_le(&words.iter().flat_map(|w| w.to_le_bytes()).collect::<Vec<_>>())
    }

    #[test]
    fn both_kernels_agree_with_big_numbers_at_the_carry_extremes() {
        let mut rng = SeededRng(1);
        for len in [1, 3, 8, 16, 24, 32, 128] {
            for round in 0..100 {
                let [a, b, mut m] = [(); 3].map(|()| {
                    let mut words = vec![Word::MAX; len];
                    if round > 0 {
                        let bytes = rng.carry_prone_bytes(len * WORD_BITS / 8);
                        crate::int::read_be_bytes(&mut words, &bytes);
                    }
                    words
                });
                m[0] |= 1;
                let [mut wide, mut twin] = [(); 2].map(|()| vec![Word::MAX; 2 * len]);
                long::square(&mut wide, &a);
                square(&mut twin, &a);
                assert_eq!((number(&wide), &wide), (number(&a).pow(2), &twin));
                long::product(&mut wide, &a, &b);
                product(&mut twin, &a, &b);
                let expected = number(&a) * number(&b);
                assert_eq!((&number(&wide), &wide), (&expected, &twin));

                let [mut out, mut other] = [(); 2].map(|()| vec![Word::MAX; len]);
                long::reduce(&mut out, &mut wide, &m, negated_inverse(m[0]));
                reduce(&mut other, &mut twin, &m, negated_inverse(m[0]));
                assert_eq!(out, other);
                assert_eq!((number(&out) << (len * WORD_BITS)) % number(&m), expected % number(&m));
            }
        }
    }
}
