//! The inner loops of the modular inversion in `int::divsteps`, which explains them.

use core::num::Wrapping;

use crate::arch::{SignedDoubleWord, SignedWord, WORD_BITS, Word, mask_from_bit, opaque};
use crate::tuning::CONSTANT_TIME_MULTIPLIER;

/// `K` steps on (zeta, f, g), by the processor's [`divstep`].
#[inline(always)]
pub fn divsteps<const K: usize>(mut state: [SignedWord; 3]) -> [SignedWord; 3] {
    use crate::arch::processor::divstep;
    // Three at a time, for builds that unroll nothing.
    for _ in 0..K / 3 {
        state = divstep(divstep(divstep(state)));
    }
    for _ in 0..K % 3 {
        state = divstep(state);
    }
    state
}

/// One step on (zeta, f, g). It swaps f and g if zeta is negative and g is odd. In that case `sum`
/// is g - f, so adding `sum` to f gives the old g.
#[inline(always)]
pub fn divstep([zeta, f, g]: [SignedWord; 3]) -> [SignedWord; 3] {
    let odd = mask_from_bit(g as Word & 1) as SignedWord;
    let swap = opaque((zeta >> (WORD_BITS - 1)) as Word) as SignedWord & odd;
    let sum = g.wrapping_sub(swap).wrapping_add((f & odd) ^ swap);
    [(zeta ^ swap).wrapping_sub(1), f.wrapping_add(sum & swap), sum >> 1]
}

/// Replaces a and b by the 2x3 matrix `factors` times (a, b, m), divided by 2^BITS, which is exact.
/// Each number has `len` limbs of `BITS` bits.
#[inline(always)]
pub fn transform<const LIMBS: usize, const BITS: usize>(
    [a, b, m]: &mut [[SignedWord; LIMBS]; 3],
    factors: &[SignedWord; 6],
    len: usize,
) {
    let mut carries = [0, 0];
    // The lowest limbs of the sums are zero, and go nowhere.
    let mut dropped = [0, 0];
    let mut below = dropped.each_mut();
    let add = if CONSTANT_TIME_MULTIPLIER { add_products::<BITS> } else { add_by_halves::<BITS> };
    let [first, second] = [&factors.as_chunks().0[0], &factors.as_chunks().0[1]];
    for ((a, b), &m) in a[..len].iter_mut().zip(b).zip(&*m) {
        (*below[0], carries[0]) = add(carries[0], first, &[*a, *b, m]);
        (*below[1], carries[1]) = add(carries[1], second, &[*a, *b, m]);
        below = [a, b];
    }
    [*below[0], *below[1]] = carries;
}

type Three = [SignedWord; 3];

/// carry + factors . limbs, as its low `BITS` bits and the rest. Each operand is below 2^(BITS + 1)
/// in size, and the carry below 2^(BITS + 3).
#[inline(always)]
fn add_products<const BITS: usize>(
    carry: SignedWord,
    &[u, v, w]: &Three,
    &[a, b, m]: &Three,
) -> (SignedWord, SignedWord) {
    let product = |x, y| SignedDoubleWord::from(x).wrapping_mul(SignedDoubleWord::from(y));
    let sum = product(u, a)
        .wrapping_add(product(v, b))
        .wrapping_add(product(w, m))
        .wrapping_add(carry.into());
    (sum as SignedWord & ((1 << BITS) - 1), (sum >> BITS) as SignedWord)
}

/// The same without a long product, by Karatsuba's method on halves of k = (BITS + 1) / 2 bits.
/// Each of the three sums has at most six products below 2^(BITS + 1), so it fits a word.
#[inline(always)]
fn add_by_halves<const BITS: usize>(
    carry: SignedWord,
    &[u, v, w]: &Three,
    &[a, b, m]: &Three,
) -> (SignedWord, SignedWord) {
    let k = BITS.div_ceil(2);
    let dot = |part: fn(SignedWord, usize) -> SignedWord| {
        let product = |x, y| Wrapping(part(x, k)) * Wrapping(part(y, k));
        product(u, a) + product(v, b) + product(w, m)
    };
    let (low, high) = (dot(|x, k| x & ((1 << k) - 1)), dot(|x, k| x >> k));
    let middle = dot(|x, k| (x & ((1 << k) - 1)).wrapping_add(x >> k)) - low - high;
    let low = low + Wrapping(carry);
    let rest = (((low >> k) + middle) >> (BITS - k)) + (high << (2 * k - BITS));
    ((low + (middle << k)).0 & ((1 << BITS) - 1), rest.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_by_halves_are_the_long_ones_at_the_extremes() {
        const BITS: usize = (WORD_BITS - 5) / 3 * 3;
        let (top, half) = ((2 << BITS) - 1, 1 << BITS.div_ceil(2));
        let extremes = [0, 1, -1, half - 1, -half, top, -top];
        let pairs = || extremes.into_iter().flat_map(|x| extremes.map(|y| (x, y)));
        for (((u, a), (v, b)), (w, m)) in pairs()
            .flat_map(|p| pairs().map(move |q| (p, q)))
            .flat_map(|pq| pairs().map(move |r| (pq, r)))
        {
            for carry in [0, 4 * top, -4 * top] {
                let (factors, limbs) = (&[u, v, w], &[a, b, m]);
                assert_eq!(
                    add_by_halves::<BITS>(carry, factors, limbs),
                    add_products::<BITS>(carry, factors, limbs)
                );
            }
        }
    }
}
