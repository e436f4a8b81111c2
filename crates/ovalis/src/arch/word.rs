//! Masks that the optimiser cannot see through, and other work on one word.

use crate::tuning::BRANCH_FREE_CARRY;
pub use crate::tuning::{
    DoubleWord, MAX_FIELD_BITS, SignedDoubleWord, SignedWord, WORD_BITS, Word,
};

/// The width of the largest field, in words.
pub const FIELD_WORDS: usize = MAX_FIELD_BITS / WORD_BITS;

/// Hides a value's range from the optimiser, which could otherwise turn a mask into a branch.
#[inline(always)]
pub fn opaque(value: Word) -> Word {
    core::cfg_select! {
        any(
            target_arch = "x86",
            target_arch = "x86_64",
            target_arch = "arm",
            target_arch = "aarch64",
            target_arch = "riscv32",
            target_arch = "riscv64",
        ) => {
            let mut register = value as usize;
            // SAFETY: the template is a comment, so no instruction runs.
            unsafe {
                core::arch::asm!(
                    "/* {0} */",
                    inout(reg) register,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            register as Word
        }
        _ => { core::hint::black_box(value) }
    }
}

/// All ones if `bit` is 1, and zero if it is 0.
#[inline(always)]
pub fn mask_from_bit(bit: Word) -> Word {
    opaque(bit.wrapping_neg())
}

/// All ones if `value` is zero, else zero. Only zero has the top bit of `!x & (x - 1)` set.
///
/// The compiler recognises that expression as a comparison, and would branch on it on a core with
/// no conditional move. On such a core a second barrier hides that only the top bit is wanted.
#[inline(always)]
pub fn mask_if_zero(value: Word) -> Word {
    let value = opaque(value);
    let below = !value & value.wrapping_sub(1);
    mask_from_bit((if BRANCH_FREE_CARRY { below } else { opaque(below) }) >> (WORD_BITS - 1))
}

/// -1/odd modulo the word radix. An odd number is its own inverse modulo 8, and each Newton step
/// doubles the number of correct bits.
pub const fn negated_inverse(odd: Word) -> Word {
    let (mut inverse, mut correct_bits) = (odd, 3);
    while correct_bits < WORD_BITS {
        inverse = inverse.wrapping_mul((2 as Word).wrapping_sub(odd.wrapping_mul(inverse)));
        correct_bits *= 2;
    }
    inverse.wrapping_neg()
}

/// Words whose halves are each 0, 1, all ones, or either side of the top bit.
#[cfg(test)]
pub(super) const EXTREMES: [Word; 25] = {
    const TOP: Word = 1 << (WORD_BITS / 2 - 1);
    let (halves, mut words, mut index) = ([0, 1, TOP - 1, TOP, 2 * TOP - 1], [0; 25], 0);
    while index < words.len() {
        words[index] = halves[index / 5] << (WORD_BITS / 2) | halves[index % 5];
        index += 1;
    }
    words
};
