//! The kernels for 2^255 - 19 in firmware. They are a constant and not a table in flash, so a call
//! goes straight to its kernel, and an image links only those that it calls.

use core::ptr::null;

use super::{Routine, Word};

/// (out, prime, a, b, words). A squaring ignores `b`, and all ignore the prime and `words`.
type Code = unsafe extern "C" fn(*mut Word, *const Word, *const Word, *const Word, usize);
/// (state, prime, operand, times)
type Fused = unsafe extern "C" fn(*mut Word, *const Word, *const Word, usize);

pub struct Direct {
    words: usize,
    /// Multiplication, squaring, addition and subtraction.
    operations: [Code; 4],
    /// Each routine, with the number of elements in its state and in its operand.
    fused: [Option<(Fused, [u8; 2])>; Routine::COUNT],
}

#[allow(dead_code, reason = "only firmware has such kernels")]
impl Direct {
    pub(super) const fn new(words: usize, operations: [Code; 4]) -> Self {
        Self { words, operations, fused: [None; _] }
    }

    pub(super) const fn with(mut self, routine: Routine, code: Fused, lengths: [u8; 2]) -> Self {
        self.fused[routine as usize] = Some((code, lengths));
        self
    }
}

/// Kernels for elements of `N` words.
#[derive(Clone, Copy)]
pub struct Calls<const N: usize>(&'static Direct);

impl<const N: usize> Calls<N> {
    pub const fn new(kernels: &'static Option<Direct>) -> Option<Self> {
        match kernels {
            Some(kernels) if kernels.words == N => Some(Self(kernels)),
            _ => None,
        }
    }

    #[inline(always)]
    fn call<const OPERATION: usize>(self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        // SAFETY: the kernel touches N words of each operand.
        unsafe { self.0.operations[OPERATION](out.as_mut_ptr(), null(), a.as_ptr(), b.as_ptr(), N) }
    }

    #[inline(always)]
    pub fn mul(self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        self.call::<0>(out, a, b);
    }

    #[inline(always)]
    pub fn square(self, out: &mut [Word; N], a: &[Word; N]) {
        self.call::<1>(out, a, a);
    }

    #[inline(always)]
    pub fn add(self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        self.call::<2>(out, a, b);
    }

    #[inline(always)]
    pub fn sub(self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        self.call::<3>(out, a, b);
    }

    #[inline(always)]
    pub fn fused(
        self,
        routine: Routine,
        state: &mut [[Word; N]],
        operand: &[[Word; N]],
        times: usize,
    ) -> bool {
        let Some(&Some((code, lengths))) = self.0.fused.get(routine as usize) else { return false };
        if state.len() < lengths[0].into() || operand.len() < lengths[1].into() {
            return false;
        }
        if times > 0 {
            // SAFETY: as in `call`; the numbers of elements and the loop count were just checked.
            unsafe { code(state.as_mut_ptr().cast(), null(), operand.as_ptr().cast(), times) };
        }
        true
    }
}
