//! Safe calls into the generated kernels. Each returns false and does nothing if the kernels are
//! not in use, or if an operand is shorter than the whole vectors that the kernel moves.

use super::Wide;
use crate::arch::processor::runs_binary_kernels;
use crate::arch::{WORD_BITS, Word};

/// (out, a, b)
type Product = unsafe fn(*mut Word, *const Word, *const Word);
/// (out, a, times)
type Square = unsafe fn(*mut Word, *const Word, usize);

/// The words that a kernel moves at once: a vector, or one on a 32-bit processor.
const UNIT: usize = if WORD_BITS == 64 { 2 } else { 1 };

#[allow(unused_imports, reason = "some targets have no such kernels")]
pub mod generated {
    use super::{Kernels, Product, Word};
    use crate::arch::processor::carryless::*;

    include!(concat!(env!("OUT_DIR"), "/carryless.rs"));
}

/// The routines for one polynomial.
pub struct Kernels {
    exponents: &'static [usize],
    mul: Product,
    square: Square,
}

impl Kernels {
    pub(super) fn find(exponents: &[usize]) -> Option<&'static Self> {
        generated::ALL.iter().copied().find(|kernels| kernels.exponents == exponents)
    }

    /// Whether the processor can run them, and `N` words hold the units that they touch.
    #[inline(always)]
    fn are_ready<const N: usize>(&self) -> bool {
        let bits = N / UNIT * UNIT * WORD_BITS;
        self.exponents.first().is_some_and(|&degree| degree <= bits) && runs_binary_kernels()
    }

    #[inline(always)]
    pub(super) fn mul<const N: usize>(
        &self,
        out: &mut [Word; N],
        a: &[Word; N],
        b: &[Word; N],
    ) -> bool {
        if !self.are_ready::<N>() {
            return false;
        }
        // SAFETY: the instructions and the lengths were just checked.
        unsafe { (self.mul)(out.as_mut_ptr(), a.as_ptr(), b.as_ptr()) };
        true
    }

    #[inline(always)]
    pub(super) fn square<const N: usize>(
        &self,
        out: &mut [Word; N],
        a: &[Word; N],
        times: usize,
    ) -> bool {
        if !self.are_ready::<N>() {
            return false;
        }
        // SAFETY: as in `mul`.
        unsafe { (self.square)(out.as_mut_ptr(), a.as_ptr(), times) };
        true
    }
}

/// The unreduced product for one width.
#[derive(Clone, Copy)]
pub(super) struct Unreduced {
    words: usize,
    code: Product,
}

impl Unreduced {
    pub fn find(words: usize) -> Option<Self> {
        Some(Self { words, code: *generated::PRODUCTS.get(words.checked_sub(1)?)? })
    }

    pub fn product(self, out: &mut Wide, a: &[Word], b: &[Word]) -> bool {
        let fits = a.len().min(b.len()) >= self.words.next_multiple_of(UNIT);
        if !fits || out.len() < 2 * self.words || !runs_binary_kernels() {
            return false;
        }
        // SAFETY: the instructions and the lengths were just checked.
        unsafe { (self.code)(out.as_mut_ptr(), a.as_ptr(), b.as_ptr()) };
        true
    }
}
