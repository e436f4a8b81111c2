//! Safe calls into the generated routines for GF(p^2), on Montgomery forms below p.

use core::mem::transmute;

use super::generated;
use crate::arch::cpu::Capability::Integers;
pub use crate::arch::generic::quadratic::{Operation, Pair};
use crate::arch::{WORD_BITS, Word, negated_inverse};

/// A routine whose type is erased, so that sets of every width fit one list. It is really a `Unary`
/// or a `Binary` of its set's width.
type Code = unsafe extern "sysv64" fn();
type Unary<const N: usize> = unsafe extern "sysv64" fn(&Kernels<N>, &Pair<N>) -> Out<N>;
type Binary<const N: usize> = unsafe extern "sysv64" fn(&Kernels<N>, &Pair<N>, &Pair<N>) -> Out<N>;

/// A routine's result. Returning it, rather than filling an argument, spares the caller from
/// clearing or copying it.
#[repr(C)]
struct Out<const N: usize>(Pair<N>);

/// The routines for every prime of one width.
pub struct Routines {
    pub(super) words: usize,
    pub(super) needs_spare_bits: bool,
    pub(super) add: Code,
    pub(super) sub: Code,
    pub(super) add_times_i: Code,
    pub(super) add_times_xi: Code,
    pub(super) mul: Code,
    pub(super) square: Code,
}

/// A prime, with routines that suit it and the processor. The assembly reads the numbers.
#[derive(Clone)]
#[repr(C)]
pub struct Kernels<const N: usize> {
    p: [Word; N],
    inverse: Word,
    /// ξ = c + i.
    c: Word,
    /// 2^73 / (p's top word + 1), by which a + ξb estimates its quotient by p. It is 0 if that
    /// word is too small for an estimate.
    reciprocal: Word,
    routines: &'static Routines,
}

impl<const N: usize> Kernels<N> {
    pub fn new(p: [Word; N], c: u8) -> Option<Self> {
        let has_spare_bits = p[N - 1] >> (WORD_BITS - 2) == 0;
        let serves = |set: &&Routines| set.words == N && (has_spare_bits || !set.needs_spare_bits);
        let routines = generated::QUADRATIC.iter().find(serves)?;
        let top = u128::from(p[N - 1]);
        let reciprocal = if top >> 24 == 0 { 0 } else { ((1 << 73) / (top + 1)) as Word };
        let kernels = Self { p, inverse: negated_inverse(p[0]), c: c.into(), reciprocal, routines };
        Integers.is_in_use().then_some(kernels)
    }

    #[inline(always)]
    pub fn offers(&self, operation: Operation) -> bool {
        !matches!(operation, Operation::AddTimesXi) || (self.reciprocal != 0 && self.c > 1)
    }

    #[inline(always)]
    pub fn run(&self, operation: Operation, a: &Pair<N>, b: &Pair<N>) -> Pair<N> {
        let routine = match operation {
            Operation::Add => self.routines.add,
            Operation::Sub => self.routines.sub,
            Operation::AddTimesI => self.routines.add_times_i,
            Operation::AddTimesXi => self.routines.add_times_xi,
            Operation::Mul => self.routines.mul,
            Operation::Square => {
                // SAFETY: as below, for one operand.
                return unsafe { transmute::<Code, Unary<N>>(self.routines.square)(self, a).0 };
            }
        };
        // SAFETY: `new` checked the width and the processor. The routine reads its two operands and
        // the prime, and writes the whole result.
        unsafe { transmute::<Code, Binary<N>>(routine)(self, a, b).0 }
    }
}
