//! The fields of the 25519 and 448 curves.

use super::{Field, PrimeField};
use crate::arch::{Routine, SolinasPrime, Tuned};
use crate::int::{Choice, Timing, Uint, Word, divide};

/// GF(2^255 - 19) if `N` words are 256 bits, and GF(2^448 - 2^224 - 1) if they are 448.
///
/// An element is any number of `N` words, and stands for its residue modulo p. This type has no
/// public constructor: the catalogue's curves over these primes each hold one.
#[derive(Clone)]
pub struct Solinas<const N: usize>(SolinasPrime<N>);

impl<const N: usize> Solinas<N> {
    pub(crate) const fn with_kernels(tuned: Tuned) -> Self {
        Self(SolinasPrime::with_kernels(tuned))
    }

    called_in_firmware!(
        fn reciprocal(&self, out: &mut [Word; N], a: &[Word; N], timing: Timing) {
            let a = SolinasPrime::least(a);
            *out = self.one();
            divide(out, &a, &SolinasPrime::<N>::P, self.bits(), timing);
        }
    );
}

impl<const N: usize> Field for Solinas<N> {
    type Element = [Word; N];

    /// Assembly stays within the margin that every stack wipe covers. The portable multiplication
    /// folds a whole double-length product.
    const STACK_BYTES: usize =
        if SolinasPrime::<N>::IS_DIRECT { 0 } else { 10 * size_of::<[Word; N]>() };

    #[inline(always)]
    fn bits(&self) -> usize {
        if SolinasPrime::<N>::IS_25519 { 255 } else { 448 }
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
        SolinasPrime::small(1)
    }

    fn decode(&self, out: &mut [Word; N], value: &Uint) {
        self.load(out, value.words());
    }

    fn encode(&self, a: &[Word; N]) -> Uint {
        Uint::from_words(&SolinasPrime::least(a))
    }

    #[inline(always)]
    fn encode_into(&self, out: &mut Uint, a: &[Word; N]) {
        if let Some(out) = out.0.first_chunk_mut() {
            *out = SolinasPrime::least(a);
        }
    }

    #[inline(always)]
    fn copy(&self, out: &mut [Word; N], a: &[Word; N]) {
        *out = *a;
    }

    #[inline]
    fn copy_if(&self, out: &mut [Word; N], a: &[Word; N], choice: Choice) {
        choice.copy(out, a);
    }

    inlined_on_hosts!(
        fn add(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
            self.0.sum(out, a, b);
        }

        fn sub(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
            self.0.difference(out, a, b);
        }
    );

    #[inline]
    fn mul(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        self.0.mul(out, a, b);
    }

    #[inline]
    fn square(&self, out: &mut [Word; N], a: &[Word; N]) {
        self.0.square(out, a);
    }

    #[inline]
    fn negate_if(&self, a: &mut [Word; N], choice: Choice) {
        let mut negated = *a;
        self.0.difference(&mut negated, &SolinasPrime::<N>::P, a);
        choice.copy(a, &negated);
    }

    fn invert(&self, out: &mut [Word; N], a: &[Word; N]) {
        self.reciprocal(out, a, Timing::Constant);
    }

    fn invert_vartime(&self, out: &mut [Word; N], a: &[Word; N]) {
        self.reciprocal(out, a, Timing::Variable);
    }

    fn is_zero(&self, a: &[Word; N]) -> Choice {
        Choice::all_zero(&SolinasPrime::least(a))
    }

    stored_as_words!(N);

    #[inline(always)]
    fn fused(
        &self,
        routine: Routine,
        state: &mut [[Word; N]],
        operand: &[[Word; N]],
        times: usize,
    ) -> bool {
        self.0.fused(routine, state, operand, times)
    }

    #[inline(always)]
    fn fused_on_table(&self, routine: Routine, state: &mut [[Word; N]], operand: &[Word]) -> bool {
        self.0.fused(routine, state, operand.as_chunks().0, 1)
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
        self.0.fused_vartime(routine, state, operand, times)
    }
}

impl<const N: usize> PrimeField for Solinas<N> {
    const IS_BUILT_IN: bool = true;

    fn modulus(&self) -> Uint {
        Uint::from_words(&SolinasPrime::<N>::P)
    }
}
