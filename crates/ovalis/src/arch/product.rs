//! The double-length product of two words that may be secret.
//!
//! The Cortex-M3 ends a long multiplication early on small operands. The Cortex-M0 and M23 have no
//! long multiplication, and would call a routine of the compiler's. All three take a fixed time for
//! the low word of a product, so on them the long product is built from four products of half
//! words.

use super::{DoubleWord, SignedDoubleWord, SignedWord, WORD_BITS, Word, opaque};
use crate::tuning::CONSTANT_TIME_MULTIPLIER;

/// a * b + c + d, which always fits, as (low, high).
#[inline(always)]
#[expect(clippy::disallowed_methods, reason = "this multiplier takes a fixed time")]
pub fn mul_add(a: Word, b: Word, c: Word, d: Word) -> (Word, Word) {
    if CONSTANT_TIME_MULTIPLIER {
        a.carrying_mul_add(b, c, d)
    } else {
        mul_add_by_halves(a, b, c, d)
    }
}

/// a * b.
#[inline(always)]
pub fn wide_product(a: Word, b: Word) -> DoubleWord {
    if CONSTANT_TIME_MULTIPLIER {
        return DoubleWord::from(a).wrapping_mul(b.into());
    }
    let (low, high) = mul_add_by_halves(a, b, 0, 0);
    DoubleWord::from(high) << WORD_BITS | DoubleWord::from(low)
}

/// a * b.
#[inline(always)]
pub fn signed_product(a: SignedWord, b: SignedWord) -> SignedDoubleWord {
    if !CONSTANT_TIME_MULTIPLIER {
        return signed_product_by_halves(a, b);
    }
    SignedDoubleWord::from(a).wrapping_mul(b.into())
}

const HALF: usize = WORD_BITS / 2;

/// The low half of a word. `opaque` keeps the compiler from merging the four short products back
/// into a long one.
#[inline(always)]
fn low_half(word: Word) -> Word {
    opaque(word & Word::MAX >> HALF)
}

/// Each step is a product of two half words plus two more, so it fits a word and has no carry.
#[inline(always)]
fn mul_add_by_halves(a: Word, b: Word, c: Word, d: Word) -> (Word, Word) {
    let step =
        |x: Word, y: Word, u: Word, v: Word| x.wrapping_mul(y).wrapping_add(u).wrapping_add(v);
    let low = |word: Word| word & Word::MAX >> HALF;
    let ([a0, a1], [b0, b1]) = ([low_half(a), a >> HALF], [low_half(b), b >> HALF]);
    let bottom = step(a0, b0, low(c), low(d));
    let left = step(a1, b0, bottom >> HALF, c >> HALF);
    let right = step(a0, b1, low(left), d >> HALF);
    (right << HALF | low(bottom), step(a1, b1, left >> HALF, right >> HALF))
}

/// The upper halves are signed and the lower are not. With H = 2^HALF, a middle step lies between
/// -(H/2)(H - 1) and (H/2 - 1)(H - 1) + H - 1, so it fits a signed word.
#[inline(always)]
fn signed_product_by_halves(a: SignedWord, b: SignedWord) -> SignedDoubleWord {
    let step = |x: SignedWord, y: SignedWord, u: SignedWord| x.wrapping_mul(y).wrapping_add(u);
    let (a0, b0) = (low_half(a as Word), low_half(b as Word));
    let (a1, b1, bottom) = (a >> HALF, b >> HALF, a0.wrapping_mul(b0));
    let left = step(a1, b0 as SignedWord, (bottom >> HALF) as SignedWord);
    let right = step(a0 as SignedWord, b1, left & ((1 << HALF) - 1));
    let high = step(a1, b1, left >> HALF).wrapping_add(right >> HALF);
    let low = (right as Word) << HALF | bottom & Word::MAX >> HALF;
    SignedDoubleWord::from(high) << WORD_BITS | SignedDoubleWord::from(low)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arch::word::EXTREMES;

    #[test]
    fn products_of_halves_are_the_long_ones() {
        let pairs = || EXTREMES.into_iter().flat_map(|a| EXTREMES.map(|b| (a, b)));
        for (a, b) in pairs() {
            let [x, y] = [a, b].map(|word| word as SignedWord);
            let expected = SignedDoubleWord::from(x) * SignedDoubleWord::from(y);
            assert_eq!(signed_product_by_halves(x, y), expected);
            for (c, d) in pairs() {
                let [w, x, y, z] = [a, b, c, d].map(DoubleWord::from);
                let expected = w * x + y + z;
                let expected = (expected as Word, (expected >> WORD_BITS) as Word);
                assert_eq!(mul_add_by_halves(a, b, c, d), expected);
            }
        }
    }
}
