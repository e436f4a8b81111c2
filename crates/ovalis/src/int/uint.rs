//! The fixed-width integer in which fields, curves and schemes pass numbers to each other.

use core::fmt;

use zeroize::Zeroize;

use super::{Choice, words_for};
use crate::Bytes;
use crate::arch::{MAX_FIELD_BITS, SignedDoubleWord, WORD_BITS, Word, portable, valgrind};
use crate::tuning::DEAR_FLASH;

/// The length of the longest coordinate or scalar. An order can be one bit wider than its field.
pub const MAX_BYTES: usize = (MAX_FIELD_BITS + 1).div_ceil(8);

const WORD_BYTES: usize = WORD_BITS / 8;

/// An unsigned integer wide enough for any coordinate or order.
///
/// `==` and formatting take time that depends on the value, and are for public numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Uint(pub(crate) [Word; Uint::WORDS]);

impl Uint {
    pub(crate) const WORDS: usize = words_for(MAX_FIELD_BITS + 1);
    pub(crate) const BITS: usize = Self::WORDS * WORD_BITS;

    /// 0.
    pub const ZERO: Self = Self::from_word(0);
    /// 1.
    pub const ONE: Self = Self::from_word(1);

    /// A small number.
    pub const fn from_word(word: Word) -> Self {
        Self::from_words(&[word])
    }

    /// From words, least significant first. Those beyond the capacity are dropped.
    pub const fn from_words(words: &[Word]) -> Self {
        let (mut all, mut index) = ([0; Self::WORDS], 0);
        while index < words.len() && index < Self::WORDS {
            all[index] = words[index];
            index += 1;
        }
        Self(all)
    }

    /// The words, least significant first.
    pub const fn words(&self) -> &[Word] {
        &self.0
    }

    /// At least `len` zeros, where `len` is at most [`WORDS`](Self::WORDS). If they can be the high
    /// words of 1, firmware stores no zero beside it.
    #[inline(always)]
    pub(crate) fn zero_words(len: usize) -> &'static [Word] {
        let [_, high @ ..] = &Self::ONE.0;
        if len <= high.len() { high } else { &Self::ZERO.0 }
    }

    /// The first `len` words, or all of them.
    #[inline(always)]
    pub(crate) fn low_words(&self, len: usize) -> &[Word] {
        self.0.split_at_checked(len).map_or(&self.0, |(low, _)| low)
    }

    #[inline(always)]
    pub(crate) fn low_words_mut(&mut self, len: usize) -> &mut [Word] {
        let len = if len < Self::WORDS { len } else { Self::WORDS };
        self.0.split_at_mut_checked(len).unwrap_or_default().0
    }

    /// From big-endian bytes with any number of leading zeros, unless it is too large.
    pub fn from_be_bytes(bytes: &[u8]) -> Option<Self> {
        let mut value = Self::ZERO;
        read_be_bytes(&mut value.0, bytes).then_some(value)
    }

    called_in_firmware!(
        /// Fills `out` with the low bytes, big-endian.
        pub fn write_be_bytes(&self, out: &mut [u8]) {
            write_be_bytes(out, &self.0);
        }
    );

    /// The low `len` bytes, big-endian, and at most [`MAX_BYTES`].
    pub fn to_be_bytes(&self, len: usize) -> Bytes<MAX_BYTES> {
        let mut bytes = Bytes::zeroed(len.min(MAX_BYTES));
        self.write_be_bytes(&mut bytes);
        bytes
    }

    /// From little-endian bytes. Those beyond the capacity are dropped.
    pub(crate) fn from_le_bytes(bytes: &[u8]) -> Self {
        let mut value = Self::ZERO;
        read_le_bytes(&mut value.0, bytes);
        value
    }

    /// Fills `out` with the low bytes, little-endian.
    pub(crate) fn write_le_bytes(&self, out: &mut [u8]) {
        if DEAR_FLASH {
            for (index, byte) in out.iter_mut().enumerate() {
                let word = self.0.get(index / WORD_BYTES).unwrap_or(&0);
                *byte = (word >> (8 * (index % WORD_BYTES))) as u8;
            }
            return;
        }
        let bytes = |index: usize| self.0.get(index).unwrap_or(&0).to_le_bytes();
        let (whole, tail) = out.as_chunks_mut();
        whole.iter_mut().enumerate().for_each(|(index, chunk)| *chunk = bytes(index));
        tail.iter_mut().zip(bytes(whole.len())).for_each(|(out, byte)| *out = byte);
    }

    /// The number modulo 2^count.
    pub(crate) fn low_bits(mut self, count: usize) -> Self {
        let mut above = self.0.iter_mut().skip(count / WORD_BITS);
        above.next().into_iter().for_each(|word| *word &= (1 << (count % WORD_BITS)) - 1);
        above.for_each(|word| *word = 0);
        self
    }

    /// The position of the highest set bit, counting from 1.
    pub const fn bits_vartime(&self) -> usize {
        let mut len = Self::WORDS;
        while len > 1 && self.0[len - 1] == 0 {
            len -= 1;
        }
        len * WORD_BITS - self.0[len - 1].leading_zeros() as usize
    }

    /// Bit `index`, which is public, counting from 0.
    pub fn bit(&self, index: usize) -> Choice {
        Choice::from_low_bit(bit_at(&self.0, index))
    }

    /// Whether it is zero.
    pub fn is_zero(&self) -> Choice {
        Choice::all_zero(&self.0)
    }

    called_in_firmware!(
        /// Whether it is less than the other.
        pub fn is_below(&self, other: &Self) -> Choice {
            if !DEAR_FLASH {
                return Choice::from_carry(portable::borrow(&self.0, &other.0));
            }
            // In a loop, this takes half the code of a borrow that is a `bool`.
            let borrow = self.0.iter().zip(&other.0).fold(0, |borrow, (&a, &b)| {
                (borrow + SignedDoubleWord::from(a) - SignedDoubleWord::from(b)) >> WORD_BITS
            });
            Choice::from_low_bit(borrow as Word)
        }
    );

    pub(crate) fn equals(&self, other: &Self) -> Choice {
        Choice::all_zero(&[self.0.iter().zip(&other.0).fold(0, |any, (a, b)| any | (a ^ b))])
    }

    /// `==` for constants.
    pub(crate) const fn equals_vartime(&self, other: &Self) -> bool {
        let mut index = 0;
        while index < Self::WORDS && self.0[index] == other.0[index] {
            index += 1;
        }
        index == Self::WORDS
    }

    pub(crate) fn copy_if(&mut self, source: &Self, choice: Choice) {
        choice.copy(&mut self.0, &source.0);
    }

    /// Adds other * factor, wrapping.
    pub(crate) fn add_product(&mut self, other: &Self, factor: Word) {
        portable::add_product(&mut self.0, &other.0, factor);
    }

    pub(crate) fn wrapping_add(mut self, other: &Self) -> Self {
        portable::add(&mut self.0, &other.0);
        self
    }

    pub(crate) fn wrapping_sub(mut self, other: &Self) -> Self {
        portable::sub(&mut self.0, &other.0);
        self
    }

    /// Divides by 2^shift, which is public.
    pub(crate) fn shifted_right(&self, shift: usize) -> Self {
        Self(core::array::from_fn(|index| bits_at(&self.0, shift + index * WORD_BITS, WORD_BITS)))
    }

    /// Multiplies by 2^shift, which is public, wrapping.
    pub(crate) fn shifted_left(&self, shift: usize) -> Self {
        Self(core::array::from_fn(|index| match (index * WORD_BITS).checked_sub(shift) {
            Some(start) => bits_at(&self.0, start, WORD_BITS),
            None => self.0[0].unbounded_shl((shift - index * WORD_BITS) as u32),
        }))
    }

    pub(crate) fn trailing_zeros_vartime(&self) -> usize {
        (0..Self::BITS).take_while(|&index| !self.bit(index).is_true_vartime()).count()
    }

    pub(crate) fn checked_mul_vartime(&self, other: &Self) -> Option<Self> {
        let mut wide = [0; 2 * Self::WORDS];
        for (index, &factor) in other.0.iter().enumerate() {
            wide[index + Self::WORDS] = portable::add_product(&mut wide[index..], &self.0, factor);
        }
        Choice::all_zero(&wide[Self::WORDS..]).is_true_vartime().then(|| Self::from_words(&wide))
    }

    /// (quotient, remainder), a bit at a time. The divisor is not zero, and leaves the top bit free.
    pub(crate) fn div_rem_vartime(&self, divisor: &Self) -> (Self, Self) {
        let (mut quotient, mut remainder) = (Self::ZERO, Self::ZERO);
        for index in (0..self.bits_vartime().min(Self::BITS)).rev() {
            remainder = remainder.wrapping_add(&remainder);
            remainder.0[0] |= bits_at(&self.0, index, 1);
            if !remainder.is_below(divisor).is_true_vartime() {
                remainder = remainder.wrapping_sub(divisor);
                quotient.0[index / WORD_BITS] |= 1 << (index % WORD_BITS);
            }
        }
        (quotient, remainder)
    }
}

/// Bit `index`, which is public. Bits beyond the slice are zero.
#[inline(always)]
pub(crate) fn bit_at(words: &[Word], index: usize) -> Word {
    words.get(index / WORD_BITS).map_or(0, |word| word >> (index % WORD_BITS) & 1)
}

/// The `count` bits from position `start` on, for 1 <= count <= WORD_BITS. Both are public, and
/// bits beyond the slice are zero.
#[inline]
pub(crate) fn bits_at(words: &[Word], start: usize, count: usize) -> Word {
    let (index, shift) = (start / WORD_BITS, start % WORD_BITS);
    let word = |index| words.get(index).copied().unwrap_or(0);
    let joined: Word = word(index) >> shift | word(index + 1) << 1 << (WORD_BITS - 1 - shift);
    joined & Word::MAX >> (WORD_BITS - count)
}

/// How many words of a big-endian string to copy a word at a time. Where flash is scarce it is
/// none, so that only the loop over bytes is compiled.
#[inline(always)]
fn whole_words(words: usize, bytes: usize) -> usize {
    if DEAR_FLASH { 0 } else { words.min(bytes / WORD_BYTES) }
}

/// Fills zeroed words from big-endian bytes. Returns whether the number fits.
pub(crate) fn read_be_bytes(words: &mut [Word], bytes: &[u8]) -> bool {
    let (low, words) = words.split_at_mut(whole_words(words.len(), bytes.len()));
    let (bytes, tail) = bytes.split_at(bytes.len().saturating_sub(low.len() * WORD_BYTES));
    for (word, &chunk) in low.iter_mut().zip(tail.as_chunks().0.iter().rev()) {
        *word = Word::from_be_bytes(chunk);
    }
    let mut excess = 0;
    for (index, &byte) in bytes.iter().rev().enumerate() {
        let word = words.get_mut(index / WORD_BYTES).unwrap_or(&mut excess);
        *word |= Word::from(byte) << (8 * (index % WORD_BYTES));
    }
    // Public: a number that does not fit is refused, and one that does has zeros here.
    valgrind::mark_public(&mut excess);
    excess == 0
}

/// Fills `out` with the low bytes of the words, big-endian.
pub(super) fn write_be_bytes(out: &mut [u8], words: &[Word]) {
    let (low, words) = words.split_at(whole_words(words.len(), out.len()));
    let (out, tail) = out.split_at_mut(out.len().saturating_sub(low.len() * WORD_BYTES));
    for (word, chunk) in low.iter().zip(tail.as_chunks_mut().0.iter_mut().rev()) {
        *chunk = word.to_be_bytes();
    }
    for (index, byte) in out.iter_mut().rev().enumerate() {
        let word = words.get(index / WORD_BYTES).copied().unwrap_or(0);
        *byte = (word >> (8 * (index % WORD_BYTES))) as u8;
    }
}

/// Fills zeroed words from little-endian bytes, as far as they go.
pub(crate) fn read_le_bytes(words: &mut [Word], bytes: &[u8]) {
    let (whole, tail) = bytes.as_chunks::<WORD_BYTES>();
    let top = tail.iter().rev().fold(0, |word, &byte| word << 8 | Word::from(byte));
    let values = whole.iter().map(|&chunk| Word::from_le_bytes(chunk)).chain([top]);
    words.iter_mut().zip(values).for_each(|(word, value)| *word = value);
}

impl Zeroize for Uint {
    fn zeroize(&mut self) {
        self.0.zeroize();
    }
}

impl fmt::LowerHex for Uint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.bits_vartime().div_ceil(4).max(1);
        (0..digits).rev().try_for_each(|digit| write!(f, "{:x}", bits_at(&self.0, 4 * digit, 4)))
    }
}

impl fmt::Debug for Uint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{self:x}")
    }
}
