//! Safe calls into the kernels for 32-bit Arm processors with UMAAL.

mod calls;
mod divsteps;
#[cfg(not(small))]
mod fast;
pub mod rolled;
pub mod rows;
#[cfg(small)]
mod small;

core::cfg_select! {
    small => { use small as profile; }
    _ => { use fast as profile; }
}

pub use self::Ready as Adder;
pub use calls::{always_has_kernels, divstep, long, lookup, modular};
pub use divsteps::transform;

pub use super::generic::*;
use super::{Prime, Routine, Word};
use crate::tuning::DEAR_FLASH;

/// (out, prime, a, b, words). A squaring ignores `b`. Only a *rolled* kernel, which loops over any
/// width, reads `words`.
type Code = unsafe extern "C" fn(*mut Word, *const Word, *const Word, *const Word, usize);

pub mod generated {
    use super::{Kernels, Routine, Word};

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

/// The routines for every prime of one width, or for one sparse prime.
pub struct Kernels {
    words: usize,
    /// Multiplication, squaring, addition and subtraction.
    operations: [Code; 4],
    extras: profile::Extras,
}

impl Kernels {
    /// The fastest set for the prime. Where flash is scarce it takes the general set for the width,
    /// since searching the sparse primes would link all of their kernels.
    pub(super) fn find<const N: usize>(p: &[Word; N]) -> Option<&'static Self> {
        let sparse = if DEAR_FLASH { &[] } else { generated::SPARSE };
        let found = sparse.iter().find(|(prime, _)| prime == p);
        found.map(|&(_, kernels)| kernels).or(const { generated::for_width(N) })
    }

    pub(super) const fn words(&self) -> usize {
        self.words
    }
}

/// A prime whose kernels have its width.
#[derive(Clone, Copy)]
pub struct Ready<'a, const N: usize> {
    prime: &'a Prime<N>,
    kernels: &'static Kernels,
}

impl<'a, const N: usize> Ready<'a, N> {
    #[inline(always)]
    pub fn new(prime: &'a Prime<N>) -> Option<Self> {
        Some(Self { prime, kernels: prime.tuned()? })
    }

    #[inline(always)]
    fn prime(self) -> *const Word {
        core::ptr::from_ref(self.prime).cast()
    }

    #[inline(always)]
    fn call<const OPERATION: usize>(self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        let kernel = self.kernels.operations[OPERATION];
        // SAFETY: the kernel touches N words of each operand and N + 1 of the prime.
        unsafe { kernel(out.as_mut_ptr(), self.prime(), a.as_ptr(), b.as_ptr(), N) }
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
}

/// [`lookup`] for entries of at least eight words, or false if they are shorter.
/// The last eight overlap those before them when the length is no multiple of eight.
fn lookup_by_eights(out: &mut [Word], table: &[Word], index: Word) -> bool {
    let words = out.len();
    let (Some(last), Some(room)) = (words.checked_sub(8), table.len().checked_sub(words)) else {
        return false;
    };
    let mut start = 0;
    while start < words {
        let offset = start.min(last);
        let first = table.as_ptr().wrapping_add(offset);
        // SAFETY: offset + 8 <= words, and the scan stops at an entry that starts past `room`.
        unsafe { scan(out.as_mut_ptr().add(offset), first, index, 4 * words, first.add(room)) };
        start += 8;
    }
    true
}

/// Reads eight words at `first` and at each step of `stride` bytes up to `last`, and keeps those of
/// step `index`. Every word is multiplied by 0 or 1, which is one instruction less than masking.
#[unsafe(naked)]
unsafe extern "C" fn scan(
    out: *mut Word,
    first: *const Word,
    index: Word,
    stride: usize,
    last: *const Word,
) {
    core::arch::naked_asm!(
        "push {{r0, r4-r11, lr}}",
        ".irp sum, r4, r5, r6, r7, r8, r9, r10, r11",
        "movs \\sum, #0",
        ".endr",
        "2: clz r0, r2",
        "lsrs r0, #5", // 1 if the countdown is zero, else 0
        "subs r2, #1",
        "ldr r12, [r1]",
        "ldr lr, [r1, #4]",
        "mla r4, r12, r0, r4",
        "mla r5, lr, r0, r5",
        "ldr r12, [r1, #8]",
        "ldr lr, [r1, #12]",
        "mla r6, r12, r0, r6",
        "mla r7, lr, r0, r7",
        "ldr r12, [r1, #16]",
        "ldr lr, [r1, #20]",
        "mla r8, r12, r0, r8",
        "mla r9, lr, r0, r9",
        "ldr r12, [r1, #24]",
        "ldr lr, [r1, #28]",
        "mla r10, r12, r0, r10",
        "ldr r12, [sp, #40]",
        "mla r11, lr, r0, r11",
        "add r1, r3",
        "cmp r1, r12",
        "bls 2b",
        "pop {{r0}}",
        "stm r0, {{r4-r11}}",
        "pop {{r4-r11, pc}}",
    )
}
