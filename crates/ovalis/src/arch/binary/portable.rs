//! Polynomials over GF(2) in plain Rust, least significant word first.
//!
//! There are no tables. Timing depends only on lengths and exponents.

use crate::arch::{DoubleWord, WORD_BITS, Word, wide_product as times};

/// Every fourth bit.
const COMB: DoubleWord = DoubleWord::MAX / 15;

/// The carry-less product, from integer products of operands that keep only every fourth bit.
///
/// A column of such a product sums at most 15 ones, so its carries stay in the three bits above
/// it, which are masked off. A 64-bit word would give 16, so its top four bits are multiplied
/// separately: they are adjacent, and their product with every fourth bit has no carries at all.
#[inline(always)]
fn comb_product(a: Word, b: Word) -> DoubleWord {
    const TOP: Word = if WORD_BITS == 64 { !(Word::MAX >> 4) } else { 0 };
    let comb = COMB as Word;
    let split = |word: Word| [word & comb, word & comb << 1, word & comb << 2, word & comb << 3];
    let ([a0, a1, a2, a3], [b0, b1, b2, b3], top) = (split(a & !TOP), split(b), a & TOP);
    let column = |w, x, y, z| times(w, b0) ^ times(x, b1) ^ times(y, b2) ^ times(z, b3);
    (column(a0, a3, a2, a1) & COMB)
        ^ (column(a1, a0, a3, a2) & COMB << 1)
        ^ (column(a2, a1, a0, a3) & COMB << 2)
        ^ (column(a3, a2, a1, a0) & COMB << 3)
        ^ column(top, top, top, top)
}

/// The carry-less product of two words. The generated 32-bit kernels use it in many places, so with
/// 32-bit words it is not inlined.
#[inline(always)]
pub fn word_product(a: Word, b: Word) -> DoubleWord {
    #[inline(never)]
    fn called(a: Word, b: Word) -> DoubleWord {
        comb_product(a, b)
    }
    if WORD_BITS == 64 { comb_product(a, b) } else { called(a, b) }
}

/// out += a * b, for operands of one length. Each pair of words costs one product, as
/// a(i) b(j) + a(j) b(i) = (a(i) + a(j))(b(i) + b(j)) + a(i) b(i) + a(j) b(j).
pub fn product(out: &mut [Word], a: &[Word], b: &[Word]) {
    for (i, (&ai, &bi)) in a.iter().zip(b).enumerate() {
        let diagonal = word_product(ai, bi);
        let Some([first, rest @ ..]) = out.get_mut(i..) else { return };
        let mut low = first;
        for (j, ((&aj, &bj), high)) in a.iter().zip(b).zip(rest).enumerate() {
            let sum = diagonal ^ if j < i { word_product(ai ^ aj, bi ^ bj) } else { 0 };
            *low ^= sum as Word;
            *high ^= (sum >> WORD_BITS) as Word;
            low = high;
        }
    }
}

const HALF: usize = WORD_BITS / 2;

/// The square of a polynomial of half a word: the same bits, with a zero between each two.
#[inline(always)]
pub fn spread(half: Word) -> Word {
    let step = |word: Word, gap: usize| (word | word << gap) & (Word::MAX / (1 << gap | 1));
    let word = if HALF > 16 { step(half, 16) } else { half };
    step(step(step(step(word, 8), 4), 2), 1)
}

/// out = a^2.
pub fn square(out: &mut [Word], a: &[Word]) {
    for (out, word) in out.as_chunks_mut().0.iter_mut().zip(a) {
        *out = [spread(word & Word::MAX >> HALF), spread(word >> HALF)];
    }
}

/// Reduces the low `bits` bits of `a` modulo the polynomial with these falling exponents.
///
/// Each step takes away the multiple of the polynomial that clears the top word of what is left.
/// With the polynomial as x^m (1 + u), the quotient is that word over 1 + u, which is the word
/// times (1 + u)(1 + u^2)(1 + u^4)... Those powers of u are as sparse as u. The product ends once a
/// power shifts the whole word out, which for every standard polynomial is at once.
pub fn reduce(a: &mut [Word], mut bits: usize, exponents: &[usize]) {
    let &[degree, second, ..] = exponents else { return };
    while bits > degree {
        bits = degree.max((bits - 1) / WORD_BITS * WORD_BITS);
        let Some(top) = a.get(bits / WORD_BITS) else { return };
        let (mut quotient, mut power) = (top >> (bits % WORD_BITS), 1);
        while (degree - second) * power < WORD_BITS {
            let term = |exponent| quotient.unbounded_shr(((degree - exponent) * power) as u32);
            quotient = exponents.iter().fold(0, |sum, exponent| sum ^ term(exponent));
            power *= 2;
        }
        for exponent in exponents {
            let position = bits - degree + exponent;
            let (index, shift) = (position / WORD_BITS, position % WORD_BITS);
            if let Some(word) = a.get_mut(index) {
                *word ^= quotient << shift;
            }
            if let Some(next) = a.get_mut(index + 1) {
                *next ^= quotient >> 1 >> (WORD_BITS - 1 - shift);
            }
        }
    }
}
