//! The secret number that multiplies a point, and its recoding into odd digits.

use zeroize::Zeroizing;

use crate::arch::{WORD_BITS, portable};
use crate::int::{Choice, MAX_BYTES, Modulus, Uint, Word, bit_at, bits_at, words_for};

/// Room for any scalar, with spare bits for an added multiple of the order and for the last window.
pub type MultiplierWords = [Word; words_for(Multiplier::MAX_BITS + 8)];

/// The secret k of kP, as the algorithms of this folder take it. It need not be below the order.
pub struct Multiplier<'a> {
    pub words: &'a [Word],
    /// A public bound: the scalar is below 2^bits. It exceeds the order's length when the scalar is
    /// blinded.
    pub bits: usize,
    /// A field element, not zero, by which to rescale the first projective point.
    pub randomizer: Option<&'a Uint>,
}

impl<'a> Multiplier<'a> {
    pub const MAX_BITS: usize = 2 * 8 * MAX_BYTES;

    /// A scalar below the order.
    #[inline(always)]
    pub fn residue(k: &'a Uint, order: &Modulus) -> Self {
        Self { words: k.low_words(order.len()), bits: order.bits(), randomizer: None }
    }

    pub fn bit(&self, index: usize) -> Choice {
        Choice::from_low_bit(bits_at(self.words, index, 1))
    }

    /// The scalar, and a bound on its length that is no less than the order's.
    pub fn widened(&self, order: &Modulus) -> (Zeroizing<MultiplierWords>, usize) {
        let wide = core::array::from_fn(|index| self.words.get(index).copied().unwrap_or(0));
        (Zeroizing::new(wide), self.bits.max(order.bits()))
    }
}

/// A scalar as a sum of d(i) 2^(i * window), with every d(i) odd and |d(i)| < 2^window (Joye and
/// Tunstall, "Exponent recoding and regular exponentiation algorithms").
///
/// An even k is replaced by k - n, which is odd, is no longer than k or n, and gives the same
/// point. An odd k with |k| < 2^L is the sum of (2 b(j) - 1) 2^j, where the b(j) are the bits of
/// (k >> 1) + 2^(L-1). A digit gathers `window` such terms. The digits from bit j up are then
/// worth (k >> j) | 1.
#[derive(Clone, Copy)]
pub struct OddDigits<'a> {
    odd: &'a [Word],
    window: usize,
    /// The odd scalar is below 2^bits in size.
    pub bits: usize,
    pub count: usize,
}

/// A digit d, as the place of |d| among 1, 3, 5, ..., and its sign.
pub struct Digit {
    pub column: Word,
    pub negative: Choice,
}

impl<'a> OddDigits<'a> {
    /// Recodes k. Its odd form goes into `storage`, which starts as zero and which the caller
    /// wipes.
    #[inline(always)]
    pub fn new(
        storage: &'a mut MultiplierWords,
        k: &Multiplier,
        order: &Modulus,
        window: usize,
    ) -> Self {
        portable::copy(storage, k.words);
        let is_even = !Choice::from_low_bit(storage[0]);
        portable::sub_masked(storage, order.words(), is_even.mask());
        Self::signed(storage, k.bits.max(order.bits()), window)
    }

    /// For an odd number in two's complement, below 2^bits in size.
    #[inline(always)]
    pub fn signed(odd: &'a [Word], bits: usize, window: usize) -> Self {
        Self { odd, window, bits, count: bits.div_ceil(window.max(1)) }
    }

    /// The digit at `index`. A window of bits b(j) with the value v is the digit 2v + 1 - 2^window.
    #[inline(always)]
    pub fn digit(&self, index: usize) -> Digit {
        self.digit_of(index, bits_at(self.odd, index * self.window + 1, self.window))
    }

    /// Adding the digit at `index` to the sum of those above it can be exceptional only if the
    /// order n has at most this many bits.
    ///
    /// The sum is mP and the entry dP, with |m| >= 2^window > |d|. The addition is exceptional
    /// only if n divides m, m + d or m - d. None of them is zero. Each is below 2^length in size,
    /// because m + d, which is the scalar's top part, and 2|d| are below 2^(length - 1). For a
    /// split scalar, n would have to divide a norm that is not zero and is below 3 * 4^length.
    #[inline(always)]
    pub fn reach(&self, index: usize, is_split: bool) -> usize {
        let length = (self.bits - index * self.window).max(self.window + 1) + 1;
        if is_split { 2 * length + 2 } else { length }
    }

    /// The same bits, for a comb with `passes` digits to a row.
    #[inline(always)]
    pub fn combed(self, passes: usize) -> Self {
        Self { count: self.count.div_ceil(passes.max(1)) * passes, ..self }
    }

    /// The digit of a comb, whose bits lie `passes` apart.
    #[inline(always)]
    pub fn comb_digit(&self, row: usize, pass: usize, passes: usize) -> Digit {
        let mut value = 0;
        for tooth in (0..self.window).rev() {
            value = value << 1 | bit_at(self.odd, (row * self.window + tooth) * passes + pass + 1);
        }
        self.digit_of(row * passes + pass, value)
    }

    #[inline(always)]
    fn digit_of(&self, index: usize, mut value: Word) -> Digit {
        let top_bit = 1 << (self.window - 1);
        if index + 1 == self.count {
            value ^= top_bit;
        }
        let negative = !Choice::from_low_bit(value >> ((self.window - 1) % WORD_BITS));
        Digit { column: (value ^ negative.mask()) & (top_bit - 1), negative }
    }
}
