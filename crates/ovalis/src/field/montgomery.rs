//! The built-in prime field.

use super::{Field, PrimeField, Values};
use crate::arch::{Prime, Routine, Tuned, WORD_BITS, portable};
use crate::int::{Choice, MAX_FIELD_BITS, Modulus, Timing, Uint, Word, divide_modulo_prime};
use crate::tuning::{SHALLOW_ARITHMETIC, SMALLEST_CODE};
use crate::{CurveFault, Error, Result};

/// GF(p) for any odd prime of at most `N` words.
///
/// An element a is held as a * R modulo p, fully reduced, where R is the word radix to the power
/// `N`. Timing depends on the length of p and on nothing else. The kernels are chosen for the
/// prime and the processor, and all share this representation.
#[derive(Clone)]
pub struct Montgomery<const N: usize> {
    prime: Prime<N>,
    /// R modulo p. The small profile computes it instead.
    one: [[Word; N]; !SMALLEST_CODE as usize],
    /// R^2 modulo p.
    r2: [Word; N],
    bits: usize,
}

impl<const N: usize> Montgomery<N> {
    /// The field modulo p. It does not check that p is prime: the curve does.
    pub fn new(p: &Uint) -> Result<Self> {
        const { assert!(N > 0) };
        if N * WORD_BITS > MAX_FIELD_BITS {
            return Err(Error::Unsupported("a field of this size"));
        }
        let bits = p.bits_vartime();
        if bits > N * WORD_BITS {
            return Err(Error::Unsupported("a prime wider than the field's elements"));
        }
        let modulus = Modulus::new(p).ok_or(CurveFault::Modulus)?;
        let one = modulus.power_of_two(N * WORD_BITS);
        let r2 = modulus.mul(&one, &one);
        let [p, one, r2] = [p, &one, &r2].map(|value| *low_words(value));
        Ok(Self { prime: Prime::new(p), one: [one; _], r2, bits })
    }

    pub(crate) const fn from_constants(
        p: [Word; N],
        one: [Word; N],
        r2: [Word; N],
        tuned: Tuned,
    ) -> Self {
        let bits = Uint::from_words(&p).bits_vartime();
        Self { prime: Prime::with_kernels(p, tuned), one: [one; _], r2, bits }
    }
}

/// The first `N` words. The fall-back is never reached, since `new` refuses a wider field.
#[inline(always)]
fn low_words<const N: usize>(value: &Uint) -> &[Word; N] {
    value.0.first_chunk().unwrap_or(const { &[0; N] })
}

impl<const N: usize> Field for Montgomery<N> {
    type Element = [Word; N];

    /// With UMAAL, assembly stays within the margin that every stack wipe covers. Other assembly
    /// keeps about six elements more, and the portable formulas also spill registers.
    const STACK_BYTES: usize = match (Prime::<N>::ALWAYS_TUNED, SHALLOW_ARITHMETIC) {
        (true, true) => 0,
        (true, false) => 6 * size_of::<[Word; N]>(),
        (false, _) => 256 + 6 * size_of::<[Word; N]>(),
    };

    fn bits(&self) -> usize {
        self.bits
    }

    #[inline(always)]
    fn zero(&self) -> [Word; N] {
        [0; N]
    }

    #[inline(always)]
    fn zeros<const K: usize>(&self) -> [[Word; N]; K] {
        const { [[0; N]; K] }
    }

    #[inline(always)]
    fn zero_table<const K: usize, const ROWS: usize>(&self) -> [[[Word; N]; K]; ROWS] {
        const { [[[0; N]; K]; ROWS] }
    }

    #[inline(always)]
    fn one(&self) -> [Word; N] {
        self.one.first().map_or_else(|| self.element(&Uint::ONE), |one| *one)
    }

    #[inline(always)]
    fn decode(&self, out: &mut [Word; N], value: &Uint) {
        self.mul(out, &self.r2, low_words(value));
    }

    fn encode(&self, a: &[Word; N]) -> Uint {
        let mut plain = Uint::ZERO;
        self.encode_into(&mut plain, a);
        plain
    }

    #[inline(always)]
    fn encode_into(&self, out: &mut Uint, a: &[Word; N]) {
        if let Some(out) = out.0.first_chunk_mut() {
            self.mul(out, a, low_words(&Uint::ONE));
        }
    }

    /// At `opt-level = "z"` an assignment would call `memcpy`, which is far larger than the loop.
    #[inline(always)]
    fn copy(&self, out: &mut [Word; N], a: &[Word; N]) {
        if SMALLEST_CODE { self.copy_if(out, a, Choice::YES) } else { *out = *a }
    }

    #[inline]
    fn copy_if(&self, out: &mut [Word; N], a: &[Word; N], choice: Choice) {
        portable::copy_masked(out, a, choice.mask());
    }

    #[inline(always)]
    fn swap_if(&self, a: &mut [Word; N], b: &mut [Word; N], choice: Choice) {
        for (a, b) in a.iter_mut().zip(b) {
            let change = (*a ^ *b) & choice.mask();
            (*a, *b) = (*a ^ change, *b ^ change);
        }
    }

    inlined_on_hosts!(
        fn add(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
            self.prime.add(out, a, b);
        }

        fn sub(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
            self.prime.sub(out, a, b);
        }

        fn mul(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
            self.prime.mul(out, a, b);
        }

        fn square(&self, out: &mut [Word; N], a: &[Word; N]) {
            if SMALLEST_CODE { self.mul(out, a, a) } else { self.prime.square(out, a) }
        }
    );

    #[inline]
    fn negate_if(&self, a: &mut [Word; N], choice: Choice) {
        if !self.prime.negate_if(a, choice.mask()) {
            let [zero, negated] = &mut self.zeros();
            self.prime.sub(negated, zero, a);
            self.copy_if(a, negated, choice);
        }
    }

    /// The operand is aR, and the result must be (1/a) R, which is R^2 / (aR).
    #[inline(always)]
    fn invert(&self, out: &mut [Word; N], a: &[Word; N]) {
        self.copy(out, &self.r2);
        divide_modulo_prime(out, a, &self.prime.p, self.bits, Timing::Constant);
    }

    fn invert_vartime(&self, out: &mut [Word; N], a: &[Word; N]) {
        self.copy(out, &self.r2);
        divide_modulo_prime(out, a, &self.prime.p, self.bits, Timing::Variable);
    }

    inlined_on_hosts!(
        fn is_zero(&self, a: &[Word; N]) -> Choice {
            match Uint::zero_words(N).first_chunk() {
                Some(zero) if SMALLEST_CODE => self.equals(a, zero),
                _ => Choice::all_zero(a),
            }
        }

        /// Elements are fully reduced, so equal ones have equal words.
        fn equals(&self, a: &[Word; N], b: &[Word; N]) -> Choice {
            Choice::all_zero(&[a.iter().zip(b).fold(0, |any, (a, b)| any | (a ^ b))])
        }
    );

    stored_as_words!(N);

    #[inline(always)]
    fn fused(
        &self,
        routine: Routine,
        state: &mut [[Word; N]],
        operand: &[[Word; N]],
        times: usize,
    ) -> bool {
        self.prime.fused(routine, state, operand, times)
            || (Prime::<N>::ALWAYS_TUNED && routine.is_promised())
    }

    #[cfg(vartime_kernels)]
    #[inline(always)]
    fn fused_vartime(
        &self,
        routine: Routine,
        state: &mut [[Word; N]],
        operand: &[[Word; N]],
        times: usize,
    ) -> bool {
        self.prime.fused_vartime(routine, state, operand, times)
            || self.fused(routine, state, operand, times)
    }

    fn provide(&mut self, routine: Routine) {
        self.prime.provide(routine);
    }
}

impl<const N: usize> PrimeField for Montgomery<N> {
    const IS_BUILT_IN: bool = true;

    fn modulus(&self) -> Uint {
        Uint::from_words(&self.prime.p)
    }
}
