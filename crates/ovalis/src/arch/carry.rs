//! Addition and subtraction of words, with a carry that may be secret.
//!
//! The standard library's carry is a `bool`, which comes from a comparison. On a core with no
//! conditional move, such as the Cortex-M0, the compiler turns that into a word with a branch. So
//! it is used only on processors whose carry flag the compiler handles well. Elsewhere the carry is
//! worked out from the top bits, and there is no comparison to branch on.

use core::ops::BitXor;

use super::{Word, mask_from_bit};

/// A carry or a borrow: 0 or 1.
#[derive(Clone, Copy)]
pub struct Carry(chosen::Bit);

impl Carry {
    pub const NONE: Self = Self(false as chosen::Bit);

    /// 0 or 1.
    #[inline(always)]
    pub fn word(self) -> Word {
        self.0 as Word
    }

    /// All ones if it is set, else zero.
    #[inline(always)]
    pub fn mask(self) -> Word {
        mask_from_bit(self.word())
    }
}

impl BitXor for Carry {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

/// a + b + carry, and the carry out.
#[inline(always)]
pub fn add_with_carry(a: Word, b: Word, carry: Carry) -> (Word, Carry) {
    let (sum, carry) = chosen::add(a, b, carry.0);
    (sum, Carry(carry))
}

/// a - b - borrow, and the borrow out.
#[inline(always)]
pub fn sub_with_borrow(a: Word, b: Word, borrow: Carry) -> (Word, Carry) {
    let (difference, borrow) = chosen::sub(a, b, borrow.0);
    (difference, Carry(borrow))
}

core::cfg_select! {
    carry_flag => { use by_flag as chosen; }
    _ => { use by_top_bits as chosen; }
}

#[allow(dead_code, reason = "a target uses one of the two")]
#[expect(clippy::disallowed_methods, reason = "these processors have no need to branch")]
mod by_flag {
    use super::Word;

    pub type Bit = bool;

    #[inline(always)]
    pub fn add(a: Word, b: Word, carry: Bit) -> (Word, Bit) {
        a.carrying_add(b, carry)
    }

    #[inline(always)]
    pub fn sub(a: Word, b: Word, borrow: Bit) -> (Word, Bit) {
        a.borrowing_sub(b, borrow)
    }
}

/// Carries without comparisons. If the operands' top bits are equal, that bit is the carry. If they
/// differ, the carry out is the carry into the top place, which is the opposite of the sum's top
/// bit. A borrow is found in the same way.
#[allow(dead_code, reason = "a target uses one of the two")]
mod by_top_bits {
    use crate::arch::{WORD_BITS, Word, opaque};

    pub type Bit = Word;

    #[inline(always)]
    pub fn add(a: Word, b: Word, carry: Bit) -> (Word, Bit) {
        let sum = a.wrapping_add(b).wrapping_add(carry);
        (sum, opaque((a & b | (a ^ b) & !sum) >> (WORD_BITS - 1)))
    }

    #[inline(always)]
    pub fn sub(a: Word, b: Word, borrow: Bit) -> (Word, Bit) {
        let difference = a.wrapping_sub(b).wrapping_sub(borrow);
        (difference, opaque((!a & b | !(a ^ b) & difference) >> (WORD_BITS - 1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arch::word::EXTREMES;

    #[test]
    fn the_top_bits_give_the_standard_librarys_carries() {
        let as_words = |(word, bit): (Word, bool)| (word, Word::from(bit));
        for (a, b) in EXTREMES.into_iter().flat_map(|a| EXTREMES.map(|b| (a, b))) {
            for bit in [false, true] {
                assert_eq!(by_top_bits::add(a, b, bit.into()), as_words(by_flag::add(a, b, bit)));
                assert_eq!(by_top_bits::sub(a, b, bit.into()), as_words(by_flag::sub(a, b, bit)));
            }
        }
    }
}
