//! A truth value that may be secret.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use crate::arch::{Carry, Word, mask_from_bit, mask_if_zero, portable, valgrind};

/// A truth value that may be secret, held as a word of all ones or all zeros.
#[derive(Clone, Copy)]
pub struct Choice(Word);

impl Choice {
    /// False.
    pub const NO: Self = Self(0);
    /// True.
    pub const YES: Self = Self(Word::MAX);

    /// Whether the lowest bit is set.
    #[inline]
    pub fn from_low_bit(word: Word) -> Self {
        Self(mask_from_bit(word & 1))
    }

    #[inline(always)]
    pub(crate) fn from_carry(carry: Carry) -> Self {
        Self(carry.mask())
    }

    /// Whether every word is zero.
    #[inline]
    pub fn all_zero(words: &[Word]) -> Self {
        Self(mask_if_zero(words.iter().fold(0, |any, word| any | word)))
    }

    /// Whether two strings agree for the length of the shorter.
    #[inline(always)]
    pub fn start_alike(a: &[u8], b: &[u8]) -> Self {
        let difference = a.iter().zip(b).fold(0, |any, (a, b)| any | (a ^ b));
        Self::all_zero(&[difference.into()])
    }

    /// All ones if true, else zero.
    #[inline]
    pub fn mask(self) -> Word {
        self.0
    }

    /// Overwrites `target` with `source` if true.
    #[inline]
    pub fn copy(self, target: &mut [Word], source: &[Word]) {
        portable::copy_masked(target, source, self.0);
    }

    /// Makes the value public. Each call has its reason beside it.
    #[inline]
    pub fn declassify(mut self) -> bool {
        valgrind::mark_public(&mut self.0);
        self.0 != 0
    }

    /// Reads a value that came from public data. Unlike `declassify` it leaves no mark, so the
    /// constant-time check reports it if the value is secret after all.
    #[inline]
    pub fn is_true_vartime(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Choice {
    #[inline]
    fn from(value: bool) -> Self {
        Self(mask_from_bit(value.into()))
    }
}

impl Not for Choice {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl BitAnd for Choice {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Choice {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitXor for Choice {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}
