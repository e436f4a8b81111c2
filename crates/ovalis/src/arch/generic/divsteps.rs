//! The inner loops of the modular inversion in `int::divsteps`, which explains them.

use crate::arch::signed_product as product;
use crate::arch::{SignedDoubleWord, SignedWord, WORD_BITS, Word, mask_from_bit, opaque};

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
    let mut sums: [SignedDoubleWord; 2] = [0, 0];
    // The lowest limbs of the sums are zero, and go nowhere.
    let mut dropped = [0, 0];
    let mut below = dropped.each_mut();
    for ((a, b), &m) in a[..len].iter_mut().zip(b).zip(&*m) {
        for row in 0..2 {
            let [u, v, w] = factors.as_chunks().0[row];
            let terms = product(u, *a).wrapping_add(product(v, *b));
            let sum = sums[row].wrapping_add(terms).wrapping_add(product(w, m));
            (*below[row], sums[row]) = (sum as SignedWord & ((1 << BITS) - 1), sum >> BITS);
        }
        below = [a, b];
    }
    [*below[0], *below[1]] = sums.map(|sum| sum as SignedWord);
}
