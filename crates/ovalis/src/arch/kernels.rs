//! Safe calls into one set of generated Montgomery kernels, on x86-64 or 64-bit Arm.

use super::cpu::Capability::Integers;
use super::processor::{Fused, Mul, Square};
use super::{Prime, Routine, Word};

/// Defines the types of the kernels, under the processor's calling convention.
macro_rules! signatures {
    ($abi:literal) => {
        /// (out, prime, a, b)
        pub type Mul = unsafe extern $abi fn(*mut Word, *const Word, *const Word, *const Word);
        /// (out, prime, a)
        pub type Square = unsafe extern $abi fn(*mut Word, *const Word, *const Word);
        /// (state, prime, operand, times)
        pub type Fused = unsafe extern $abi fn(*mut Word, *const Word, *const Word, usize);
    };
}
pub(super) use signatures;

/// The routines for every prime of one width, or for one sparse prime.
pub struct Kernels {
    words: usize,
    only_prime: Option<&'static [Word]>,
    mul: Mul,
    square: Square,
    /// Each with the number of elements in its state and in its operand.
    fused: [Option<(Fused, [usize; 2])>; Routine::COUNT],
}

impl Kernels {
    pub(super) const fn new(
        words: usize,
        only_prime: Option<&'static [Word]>,
        mul: Mul,
        square: Square,
    ) -> Self {
        Self { words, only_prime, mul, square, fused: [None; Routine::COUNT] }
    }

    pub(super) const fn with(mut self, routine: Routine, code: Fused, lengths: [usize; 2]) -> Self {
        self.fused[routine as usize] = Some((code, lengths));
        self
    }

    /// The fastest set for the prime.
    pub(super) fn find(p: &[Word]) -> Option<&'static Self> {
        let serves = |set: &&Self| set.words == p.len() && set.only_prime.is_none_or(|q| q == p);
        super::generated::ALL.iter().copied().find(serves)
    }

    pub(super) const fn words(&self) -> usize {
        self.words
    }
}

/// A prime whose kernels have its width, on a processor that can run them.
#[derive(Clone, Copy)]
pub struct Ready<'a, const N: usize> {
    prime: &'a Prime<N>,
    kernels: &'static Kernels,
}

impl<'a, const N: usize> Ready<'a, N> {
    #[inline(always)]
    pub fn new(prime: &'a Prime<N>) -> Option<Self> {
        let kernels = prime.tuned()?;
        Integers.is_in_use().then_some(Self { prime, kernels })
    }

    fn prime(self) -> *const Word {
        core::ptr::from_ref(self.prime).cast()
    }

    #[inline(always)]
    pub fn mul(self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        // SAFETY: the kernel touches N words of each operand and N + 1 of the prime, and uses
        // only instructions that `new` found.
        unsafe { (self.kernels.mul)(out.as_mut_ptr(), self.prime(), a.as_ptr(), b.as_ptr()) }
    }

    #[inline(always)]
    pub fn square(self, out: &mut [Word; N], a: &[Word; N]) {
        // SAFETY: as in `mul`.
        unsafe { (self.kernels.square)(out.as_mut_ptr(), self.prime(), a.as_ptr()) }
    }

    #[inline(always)]
    pub fn fused(
        self,
        routine: Routine,
        state: &mut [[Word; N]],
        operand: &[[Word; N]],
        times: usize,
    ) -> bool {
        let Some((code, [state_len, operand_len])) = self.kernels.fused[routine as usize] else {
            return false;
        };
        if state.len() < state_len || operand.len() < operand_len || times == 0 {
            return false;
        }
        // SAFETY: as in `mul`; the numbers of elements and the loop count were just checked.
        unsafe { code(state.as_mut_ptr().cast(), self.prime(), operand.as_ptr().cast(), times) };
        true
    }
}
