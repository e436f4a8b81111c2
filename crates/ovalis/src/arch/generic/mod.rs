//! The interface of a processor's module, implemented in plain Rust.
//!
//! Where plain Rust has no counterpart to a set of kernels, the set is an empty type here. Its
//! constructor gives `None`, so the compiler drops the code that would use it.

mod divsteps;
pub mod long;
pub mod modular;

pub use divsteps::{divstep, divsteps, transform};

use super::cpu::Kernel;
pub use super::portable::add_product as add_row;
use super::{Prime, Routine, Word, mask_if_zero};

/// The kernels and the statics that the generator wrote for prime fields.
pub mod generated {}

/// The kernels for 2^255 - 19, where they are called directly.
pub const DIRECT_25519: Option<super::direct::Direct> = None;

/// The items that the generated kernels for binary fields are built from.
pub mod carryless {
    pub use core::mem::MaybeUninit;

    pub use crate::arch::binary::portable::*;
}

/// A table of words, with the alignment that suits [`lookup`].
pub struct Aligned<const N: usize>(pub [Word; N]);

/// The kernels that this processor can run, from the slowest to the fastest.
pub fn detect() -> &'static [Kernel] {
    &[Kernel::Portable]
}

/// Whether the generated kernels for binary fields may run. Here they need no special instruction.
#[inline(always)]
pub fn runs_binary_kernels() -> bool {
    true
}

/// Whether every Montgomery field of so many words has kernels and the Jacobian routines.
pub const fn always_has_kernels(_words: usize) -> bool {
    false
}

/// Copies entry `index` of the table to `out`. Each entry is as long as `out`. It reads every
/// entry, since the index is secret.
pub fn lookup(out: &mut [Word], table: &[Word], index: Word) {
    out.fill(0);
    for (position, entry) in (0..).zip(table.chunks_exact(out.len().max(1))) {
        let mask = mask_if_zero(position ^ index);
        out.iter_mut().zip(entry).for_each(|(out, word)| *out |= word & mask);
    }
}

/// The routines for every prime of one width, or for one sparse prime.
pub enum Kernels {}

impl Kernels {
    /// The fastest set for the prime.
    pub fn find(_p: &[Word]) -> Option<&'static Self> {
        None
    }

    pub const fn words(&self) -> usize {
        match *self {}
    }
}

/// A prime with kernels that multiply, on a processor that can run them.
pub enum Ready {}

/// A prime with kernels that add and subtract. On a host, inlined Rust does that more quickly.
pub type Adder = Ready;

impl Ready {
    #[inline(always)]
    pub fn new<const N: usize>(_: &Prime<N>) -> Option<Self> {
        None
    }

    pub fn mul(self, _out: &mut [Word], _a: &[Word], _b: &[Word]) {}
    pub fn square(self, _out: &mut [Word], _a: &[Word]) {}
    pub fn add(self, _out: &mut [Word], _a: &[Word], _b: &[Word]) {}
    pub fn sub(self, _out: &mut [Word], _a: &[Word], _b: &[Word]) {}
    pub fn negate_if(self, _a: &mut [Word], _mask: Word) {}

    pub fn fused<T>(self, _: Routine, _state: &mut [T], _operand: &[T], _times: usize) -> bool {
        match self {}
    }
}

/// Kernels for GF(p^2).
pub mod quadratic {
    use super::Word;

    pub type Pair<const N: usize> = [[Word; N]; 2];

    /// What to compute from a and b, where ξ = c + i.
    #[derive(Clone, Copy)]
    pub enum Operation {
        Add,
        Sub,
        /// a + ib.
        AddTimesI,
        /// a + ξb.
        AddTimesXi,
        Mul,
        /// a^2.
        Square,
    }

    #[derive(Clone)]
    pub enum Kernels<const N: usize> {}

    impl<const N: usize> Kernels<N> {
        pub fn new(_p: [Word; N], _c: u8) -> Option<Self> {
            None
        }

        /// Whether [`run`](Self::run) is right for this prime, and quicker than the formula.
        pub fn offers(&self, _: Operation) -> bool {
            match *self {}
        }

        pub fn run(&self, _: Operation, _a: &Pair<N>, _b: &Pair<N>) -> Pair<N> {
            match *self {}
        }
    }
}

/// Kernels for RSA that work on vectors of short limbs. `x86_64::ifma` describes them.
pub mod ifma {
    use super::Word;

    pub const EXISTS: bool = false;
    /// 52, with 64-bit words. Every lane holds a number of at most so many bits.
    pub const LIMB_BITS: usize = Word::BITS as usize - 12;
    pub const LANES: usize = 8;

    /// `V` vectors. With `WAYS` numbers in them, limb i of number w is in lane i * WAYS + w.
    #[derive(Clone, Copy)]
    #[repr(C, align(64))]
    pub struct Limbs<const V: usize>(pub [[Word; LANES]; V]);

    impl<const V: usize> Limbs<V> {
        pub const ZERO: Self = Self([[0; LANES]; V]);
    }

    pub enum Moduli<const V: usize, const WAYS: usize> {}

    impl<const V: usize, const WAYS: usize> Moduli<V, WAYS> {
        pub fn new(_m: Limbs<V>, _len: usize) -> Option<Self> {
            None
        }

        pub fn mul(&self, _a: &mut Limbs<V>, _b: Option<&Limbs<V>>) {}
        pub fn lookup(&self, _out: &mut Limbs<V>, _table: &[Limbs<V>], _indices: [Word; WAYS]) {}
    }
}
