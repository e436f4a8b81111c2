//! Modular division by divsteps (Bernstein and Yang, "Fast constant-time gcd computation and
//! modular inversion"), starting from delta = 1/2.
//!
//! A divstep maps (delta, f, g), with f odd, to
//!
//! ```text
//! (1 - delta, g, (g - f) / 2)               if delta > 0 and g is odd
//! (1 + delta, f, (g + (g mod 2) f) / 2)     otherwise.
//! ```
//!
//! Started from (f, g) = (m, x), the steps end at (±gcd, 0). The next k steps depend only on the
//! low k bits of f and g. So they are run in one word, and then applied to the long numbers as a
//! 2x2 matrix.

use zeroize::Zeroize;

use super::{MAX_FIELD_BITS, bits_at, words_for};
use crate::arch::{self, SignedWord, WORD_BITS, Word, divsteps, negated_inverse, opaque};
use crate::tuning::{DEAR_FLASH, UNROLLS_256_BIT_ORDERS};

/// The number k of steps that can run in one word. The word holds the low k bits of f or g, with a
/// sign. Above them are two matrix entries of k + 1 bits, and a bit for the carry of g + f.
const PACKED_STEPS: usize = (WORD_BITS - 4) / 3;
/// The steps of one round, which divides by 2^LIMB_BITS and so drops exactly one limb.
const LIMB_BITS: usize = 3 * PACKED_STEPS;
const LIMB_MASK: SignedWord = (1 << LIMB_BITS) - 1;

/// A signed number in limbs of LIMB_BITS. The top limb in use carries the sign, and the others are
/// not negative.
type Limbs = [SignedWord; LIMBS];
const LIMBS: usize = (MAX_FIELD_BITS + 1).div_ceil(LIMB_BITS);

/// After k steps, 2^k (f, g) = matrix * (f0, g0). The absolute values in a row sum to at most 2^k,
/// and no entry is -2^k: that would take two parallel rows in the step before.
type Matrix = [[SignedWord; 2]; 2];

/// Whether the running time may depend on the operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    Constant,
    Variable,
}

/// a = a / x modulo m, or 0 if x is 0.
///
/// m is odd and has `bits` bits. a and x are below m, and x is 0 or coprime to m.
pub fn divide(a: &mut [Word], x: &[Word], m: &[Word], bits: usize, timing: Timing) {
    // A shorter modulus would take fewer limbs and rounds.
    const LEN: usize = words_for(256);
    if UNROLLS_256_BIT_ORDERS && bits > 240 && [a.len(), x.len(), m.len()] == [LEN; 3] {
        return run(&mut a[..LEN], &x[..LEN], &m[..LEN], 256, timing);
    }
    run(a, x, m, bits, timing);
}

/// [`divide`] for RSA. Firmware has a copy of its own for that, so that the compiler can fit the other
/// to the size of its one curve.
#[inline(always)]
pub fn divide_any_size(a: &mut [Word], x: &[Word], m: &[Word], bits: usize) {
    (if DEAR_FLASH { run } else { divide })(a, x, m, bits, Timing::Constant)
}

#[inline(always)]
fn run(a: &mut [Word], x: &[Word], m: &[Word], bits: usize, timing: Timing) {
    // The order is f, g, d, e, m. `transform` takes three numbers in a row: the pair that it
    // updates, and one to add multiples of. For (f, g) those multiples are zero.
    let mut storage: [Limbs; 5] = [[0; _]; _];
    let len = 1 + (bits.saturating_sub(1) / LIMB_BITS).min(LIMBS - 1);
    for (limbs, words) in storage.iter_mut().zip(&[m, x, &[], a, m]) {
        for (index, limb) in limbs.iter_mut().enumerate().take(len) {
            *limb = bits_at(words, index * LIMB_BITS, LIMB_BITS) as SignedWord;
        }
    }
    let inverse = negated_inverse(storage[4][0] as Word) as SignedWord;

    // For 0 <= g <= f <= 2^bits, g is 0 after this many steps. The bound is machine-checked, as
    // DIVSTEP_ENDTOEND_BITS_SIMPLE in HOL Light's Divstep library.
    let steps = (9437 * bits + 1).div_ceil(4096);

    // Throughout, (d, e) * x = (f, g) * a modulo m, and -2m < d, e < m.
    let mut zeta = -1;
    for _ in 0..steps.div_ceil(LIMB_BITS) {
        let matrix = round(&mut zeta, storage[0][0], storage[1][0]);
        let [fgd @ .., _, _] = &mut storage;
        transform(&matrix, [0, 0], fgd, len);

        // Choose the multiples of m that make the division of (d, e) exact. First m is added to a
        // negative d or e, which brings both within ±m. Subtracting up to 2^LIMB_BITS more
        // multiples of m then clears the low limb, and keeps the bound.
        let [_, g, dem @ ..] = &mut storage;
        let [d, e, _] = &*dem;
        let (signs, lows) = ([sign(&d[..len]), sign(&e[..len])], [d[0], e[0]]);
        let multiples = [&matrix[0], &matrix[1]].map(
            #[inline(always)]
            |&[u, v]| {
                let lifted = (u & signs[0]).wrapping_add(v & signs[1]);
                let low = dot([u, v], lows).wrapping_mul(inverse);
                lifted.wrapping_sub(lifted.wrapping_sub(low) & LIMB_MASK)
            },
        );
        transform(&matrix, multiples, dem, len);

        if timing == Timing::Variable && g[..len].iter().all(|&limb| limb == 0) {
            break;
        }
    }

    // Now f = ±1, and the quotient is ±d.
    let [f, _, d, _, m] = &mut storage;
    let d = &mut d[..len];
    for negate in [sign(&f[..len]), 0] {
        add_then_negate(d, m, sign(d), negate);
    }
    from_limbs(a, d);
    storage[..4].iter_mut().for_each(|limbs| limbs[..len].zeroize());
}

#[inline(always)]
fn dot([u, v]: [SignedWord; 2], [a, b]: [SignedWord; 2]) -> SignedWord {
    u.wrapping_mul(a).wrapping_add(v.wrapping_mul(b))
}

/// The matrix of LIMB_BITS steps. zeta = -(delta + 1/2), so it is negative when delta > 0.
#[inline(always)]
fn round(zeta: &mut SignedWord, mut f: SignedWord, mut g: SignedWord) -> Matrix {
    let mut total = [[1, 0], [0, 1]];
    for _ in 0..3 {
        let ([first, second], [[a, b], [c, d]]) = (packed_steps(zeta, f, g), total);
        [f, g] = [dot(first, [f, g]) >> PACKED_STEPS, dot(second, [f, g]) >> PACKED_STEPS];
        total =
            [[dot(first, [a, c]), dot(first, [b, d])], [dot(second, [a, c]), dot(second, [b, d])]];
    }
    total
}

/// The matrix of k = PACKED_STEPS steps.
///
/// Once its branch is chosen, a step is linear in f and g. So each row of the matrix is packed into
/// the upper bits of the word for f or g, and the same instructions update both. A diagonal entry
/// starts as 2^k, and is halved with the rest of the word.
#[inline(always)]
fn packed_steps(zeta: &mut SignedWord, f: SignedWord, g: SignedWord) -> Matrix {
    const K: usize = PACKED_STEPS;
    const FIRST_FIELD: usize = K + 1;
    const SECOND_FIELD: usize = WORD_BITS - 2 - K;
    /// With no bit to spare, what lies below the second field can pass half of its unit by 2^k.
    const EXCESS: SignedWord = if SECOND_FIELD == 2 * FIRST_FIELD { 1 << K } else { 0 };

    let mut f = f & ((1 << K) - 1) | 1 << (FIRST_FIELD + K);
    let mut g = g & ((1 << K) - 1) | 1 << (SECOND_FIELD + K);
    [*zeta, f, g] = divsteps::<K>([*zeta, f, g]);

    // Unpacks a row. The bit fields are signed, so each is rounded to undo any borrow by the one
    // below.
    #[inline(always)]
    fn row(word: SignedWord) -> [SignedWord; 2] {
        let second = word.wrapping_add((1 << (SECOND_FIELD - 1)) - EXCESS) >> SECOND_FIELD;
        let rest = word.wrapping_sub(second << SECOND_FIELD);
        [rest.wrapping_add(1 << (FIRST_FIELD - 1)) >> FIRST_FIELD, second]
    }
    [row(f), row(g)]
}

/// (a, b) = (matrix * (a, b) + (x, y) * m) / 2^LIMB_BITS, which is exact.
#[inline(always)]
fn transform(matrix: &Matrix, [x, y]: [SignedWord; 2], numbers: &mut [Limbs; 3], len: usize) {
    let [[u, v], [q, r]] = *matrix;
    arch::transform::<LIMBS, LIMB_BITS>(numbers, &[u, v, x, q, r, y], len);
}

/// All ones if the number is negative, else zero.
#[inline(always)]
fn sign(limbs: &[SignedWord]) -> SignedWord {
    opaque((limbs.last().unwrap_or(&0) >> (WORD_BITS - 1)) as Word) as SignedWord
}

/// a = ±(a + (m & add)), with the minus where `negate` is all ones.
fn add_then_negate(a: &mut [SignedWord], m: &[SignedWord], add: SignedWord, negate: SignedWord) {
    let (top, mut carry) = (a.len() - 1, 0);
    for (index, (limb, m)) in a.iter_mut().zip(m).enumerate() {
        let sum = (limb.wrapping_add(m & add) ^ negate).wrapping_sub(negate).wrapping_add(carry);
        *limb = if index == top { sum } else { sum & LIMB_MASK };
        carry = sum >> LIMB_BITS;
    }
}

fn from_limbs(words: &mut [Word], limbs: &[SignedWord]) {
    words.fill(0);
    for (position, &limb) in limbs.iter().enumerate() {
        let (index, shift) = (position * LIMB_BITS / WORD_BITS, position * LIMB_BITS % WORD_BITS);
        let halves = [(limb as Word) << shift, limb as Word >> 1 >> (WORD_BITS - 1 - shift)];
        words.iter_mut().skip(index).zip(halves).for_each(|(word, half)| *word |= half);
    }
}
