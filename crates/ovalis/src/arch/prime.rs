//! An odd modulus of `N` words with its kernels: one interface on every processor.

use super::processor::{self, Adder, Kernels, Ready};
use super::{Word, negated_inverse, portable};
use crate::tuning::{FUSES_TABLES, SMALLEST_CODE};

/// A point formula that a back end may run as one routine, on a state that it updates and an
/// operand that it reads. Each gives the same point as the formula that it stands in for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// Doubles (E, G, H, F) on an Edwards curve with a = -1.
    EdwardsDoubleMinusOne,
    /// The same with a = 1.
    EdwardsDoubleOne,
    /// Adds an affine entry to (E, G, H, F), with a = -1.
    EdwardsAddMinusOne,
    /// The same with a = 1.
    EdwardsAddOne,
    /// Adds a projective entry to (E, G, H, F), with a = -1.
    EdwardsAddProjectiveMinusOne,
    /// The same with a = 1.
    EdwardsAddProjectiveOne,
    /// With a = -1. The state is (E, G, H, F), an affine entry, an index, and 0 to add the entry or 1
    /// to subtract it. The entry is then replaced by the one at that index among the operand's 32.
    EdwardsAddAndLookUp,
    /// Steps of Montgomery's ladder. The operand is u, and a24 below 2^26. A fifth element of the
    /// state is a word, whose top bit says whether to swap and is shifted out.
    LadderSteps,
    /// Squares one element.
    SquareInPlace,
    /// Multiplies (x, y) by (u^2, u^3). The operand is u.
    Rescale,
    /// Replaces the x of (x, y) by y^2 - x^3 - ax. The operand is a.
    ConstantTerm,
    /// Starts Hamburg's ladder. Its five elements are followed by (x, y), and the operand is a.
    SlopeLadderStart,
    /// One step of that ladder.
    SlopeLadderStep,
    /// Turns the first three elements into a Jacobian point.
    SlopeLadderFinish,
    /// Doubles (X, Y, Z) on a curve with a = 0.
    JacobianDoubleZero,
    /// Doubles (X, Y, Z) on a curve with a = -3.
    JacobianDoubleMinusThree,
    /// Doubles (X, Y, Z). The operand is a.
    JacobianDouble,
    /// Adds the operand (x, y) to (X, Y, Z).
    JacobianAdd,
    /// Adds the operand to (X, Y), with which it shares a Z. The state becomes (X, Y) and the sum
    /// for a new Z, and then the ratio of that to the old. Ask only if the target `FUSES_TABLES`.
    JacobianAddCoZ,
}

impl Routine {
    /// Whether a field that is [`ALWAYS_TUNED`](Prime::ALWAYS_TUNED) can be relied on for it. A
    /// doubling must first be asked for with [`Prime::provide`].
    #[inline(always)]
    pub fn is_promised(self) -> bool {
        use Routine::*;
        match self {
            JacobianDoubleZero | JacobianDoubleMinusThree | JacobianDouble | JacobianAdd => true,
            Rescale | ConstantTerm => SMALLEST_CODE,
            SlopeLadderStart | SlopeLadderStep | SlopeLadderFinish => SMALLEST_CODE,
            _ => false,
        }
    }

    #[allow(dead_code, reason = "some targets have no table of routines")]
    pub(super) const COUNT: usize = Self::JacobianAddCoZ as usize + FUSES_TABLES as usize;
}

/// The generated kernels for a prime, if there are any.
pub type Tuned = Option<&'static Kernels>;

/// The modulus and its kernels. The assembly reads the first two fields.
#[derive(Clone)]
#[repr(C)]
pub struct Prime<const N: usize> {
    pub p: [Word; N],
    /// -1/p modulo the word radix.
    pub inverse: Word,
    /// The kernels, which are always for `N` words.
    tuned: Tuned,
}

impl<const N: usize> Prime<N> {
    /// Whether every Montgomery field of this width has kernels and the Jacobian routines. As a
    /// constant, it lets the compiler leave the portable versions out of a firmware image.
    pub const ALWAYS_TUNED: bool = processor::always_has_kernels(N);

    pub fn new(p: [Word; N]) -> Self {
        Self::with_kernels(p, Kernels::find(&p))
    }

    pub const fn with_kernels(p: [Word; N], tuned: Tuned) -> Self {
        if let Some(kernels) = tuned {
            assert!(kernels.words() == N);
        }
        Self { p, inverse: negated_inverse(p[0]), tuned }
    }

    #[allow(dead_code, reason = "some targets have no kernels")]
    pub(super) fn tuned(&self) -> Tuned {
        self.tuned
    }

    /// Changes to kernels that have the routine. In firmware, those of a catalogue curve have only
    /// that curve's doubling.
    pub fn provide(&mut self, routine: Routine) {
        if Self::ALWAYS_TUNED && !self.fused(routine, &mut [[0; N]; 3], &[[0; N]; 2], 0) {
            self.tuned = Kernels::find(&self.p);
        }
    }

    /// out = a * b / R modulo p.
    #[inline]
    pub fn mul(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        if let Some(kernels) = Ready::new(self) {
            return kernels.mul(out, a, b);
        }
        if !Self::ALWAYS_TUNED {
            self.mul_portable(out, a, b);
        }
    }

    /// out = a^2 / R modulo p.
    #[inline]
    pub fn square(&self, out: &mut [Word; N], a: &[Word; N]) {
        if let Some(kernels) = Ready::new(self) {
            return kernels.square(out, a);
        }
        if !Self::ALWAYS_TUNED {
            self.mul_portable(out, a, a);
        }
    }

    #[inline(never)]
    pub(super) fn mul_portable(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        portable::montgomery_mul(out, a, b, &self.p, self.inverse);
    }

    /// out = a + b modulo p.
    #[inline(always)]
    pub fn add(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        if let Some(kernels) = Adder::new(self) {
            return kernels.add(out, a, b);
        }
        if !Self::ALWAYS_TUNED {
            *out = *a;
            portable::add_modular(out, b, &self.p);
        }
    }

    /// out = a - b modulo p.
    #[inline(always)]
    pub fn sub(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        if let Some(kernels) = Adder::new(self) {
            return kernels.sub(out, a, b);
        }
        if !Self::ALWAYS_TUNED {
            *out = *a;
            portable::sub_modular(out, b, &self.p);
        }
    }

    /// a = -a modulo p if the mask is all ones. If there is no kernel for that, it returns false and
    /// does nothing.
    #[inline(always)]
    pub fn negate_if(&self, a: &mut [Word; N], mask: Word) -> bool {
        let has_kernel = Self::ALWAYS_TUNED && !SMALLEST_CODE;
        if has_kernel && let Some(kernels) = Adder::new(self) {
            kernels.negate_if(a, mask);
        }
        has_kernel
    }

    /// Runs the routine `times` times, or returns false and does nothing.
    #[inline(always)]
    pub fn fused(
        &self,
        routine: Routine,
        state: &mut [[Word; N]],
        operand: &[[Word; N]],
        times: usize,
    ) -> bool {
        if let Some(kernels) = Ready::new(self) {
            return kernels.fused(routine, state, operand, times);
        }
        false
    }
}
