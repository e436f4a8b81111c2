//! The built-in binary field.

use super::{BinaryField, BinaryValues, Field, monomial};
use crate::arch::binary::{MAX_DEGREE, Polynomial, Tuned};
use crate::arch::{self, WORD_BITS};
use crate::int::{Choice, MAX_FIELD_BITS, Uint, Word};
use crate::{CurveFault, Error, Result};

/// GF(2^m) modulo any trinomial or pentanomial whose degree is at most 571 and fits in `N` words.
///
/// An element is a polynomial in as many words as m bits need. It need not be fully reduced: its
/// degree may reach the top of the last word. Timing depends on the reduction polynomial and on
/// nothing else. The vector kernels need `N` words to be a multiple of 128 bits.
#[derive(Clone)]
pub struct PolynomialBasis<const N: usize> {
    polynomial: Polynomial,
    /// Bit i is the trace of x^i.
    traces: [Word; N],
}

impl<const N: usize> PolynomialBasis<N> {
    /// The field modulo the polynomial that has the coefficient of x^i at bit i. It does not check
    /// that the polynomial is irreducible: the curve does.
    pub fn new(polynomial: &Uint) -> Result<Self> {
        const { assert!(N > 0) };
        if N * WORD_BITS > MAX_FIELD_BITS {
            return Err(Error::Unsupported("a field of this size"));
        }
        let bits = polynomial.bits_vartime();
        if bits > MAX_DEGREE + 1 {
            return Err(Error::Unsupported("a binary field of more than 571 bits"));
        }
        if bits > N * WORD_BITS + 1 {
            return Err(Error::Unsupported("a polynomial wider than the field's elements"));
        }
        let terms = || (0..bits).rev().filter(|&bit| polynomial.bit(bit).is_true_vartime());
        let count = terms().count();
        // A polynomial with an even number of terms is divisible by x + 1, and one with no constant
        // term by x.
        if count % 2 == 0 || !polynomial.bit(0).is_true_vartime() {
            return Err(CurveFault::Polynomial.into());
        }
        if count != 3 && count != 5 {
            return Err(Error::Unsupported("a polynomial that is no trinomial or pentanomial"));
        }
        let mut exponents = [0; 5];
        exponents.iter_mut().zip(terms()).for_each(|(out, exponent)| *out = exponent);
        Ok(Self::modulo(Polynomial::new(&exponents[..count])))
    }

    pub(crate) const fn from_constants(exponents: &[usize], tuned: Tuned) -> Self {
        Self::modulo(Polynomial::with_kernels(exponents, tuned))
    }

    /// Builds the field, with its table of traces. The trace of x^k is the sum s(k) of the k-th
    /// powers of the polynomial's roots. Newton's identities give it: each term x^(m-j) adds s(k -
    /// j) if j < k, and k if j = k.
    const fn modulo(polynomial: Polynomial) -> Self {
        let (exponents, degree) = (polynomial.exponents(), polynomial.degree());
        let (mut traces, mut k) = ([0; N], 1);
        traces[0] = degree as Word & 1;
        while k < polynomial.words() * WORD_BITS {
            let (mut sum, mut term) = (0, 1);
            while term < exponents.len() && degree - exponents[term] <= k {
                sum ^= match k - (degree - exponents[term]) {
                    0 => k as Word,
                    earlier => traces[earlier / WORD_BITS] >> (earlier % WORD_BITS),
                };
                term += 1;
            }
            traces[k / WORD_BITS] |= (sum & 1) << (k % WORD_BITS);
            k += 1;
        }
        Self { polynomial, traces }
    }

    fn least(&self, a: &[Word; N]) -> [Word; N] {
        let mut least = *a;
        self.polynomial.reduce(&mut least);
        least
    }
}

impl<const N: usize> Field for PolynomialBasis<N> {
    type Element = [Word; N];

    /// Room for the temporaries at every level of Karatsuba's multiplication.
    const STACK_BYTES: usize = 20 * size_of::<[Word; N]>();

    fn bits(&self) -> usize {
        self.polynomial.degree()
    }

    #[inline(always)]
    fn zero(&self) -> [Word; N] {
        [0; N]
    }

    #[inline(always)]
    fn zero_table<const K: usize, const ROWS: usize>(&self) -> [[[Word; N]; K]; ROWS] {
        const { [[[0; N]; K]; ROWS] }
    }

    #[inline]
    fn one(&self) -> [Word; N] {
        let mut one = [0; N];
        one[0] = 1;
        one
    }

    fn decode(&self, out: &mut [Word; N], value: &Uint) {
        self.load(out, value.words());
    }

    fn encode(&self, a: &[Word; N]) -> Uint {
        Uint::from_words(&self.least(a))
    }

    #[inline(always)]
    fn copy(&self, out: &mut [Word; N], a: &[Word; N]) {
        *out = *a;
    }

    #[inline]
    fn copy_if(&self, out: &mut [Word; N], a: &[Word; N], choice: Choice) {
        choice.copy(out, a);
    }

    #[inline]
    fn add(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        for index in 0..N {
            out[index] = a[index] ^ b[index];
        }
    }

    #[inline]
    fn sub(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        self.add(out, a, b);
    }

    #[inline]
    fn mul(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        self.polynomial.mul(out, a, b);
    }

    #[inline]
    fn square(&self, out: &mut [Word; N], a: &[Word; N]) {
        self.polynomial.square(out, a, 1);
    }

    #[inline(never)]
    fn invert(&self, out: &mut [Word; N], a: &[Word; N]) {
        *out = self.itoh_tsujii(a);
    }

    fn is_zero(&self, a: &[Word; N]) -> Choice {
        Choice::all_zero(&self.least(a))
    }

    fn stored_words(&self) -> usize {
        N
    }

    fn store(&self, out: &mut [Word], a: &[Word; N]) {
        out.iter_mut().zip(a).for_each(|(out, word)| *out = *word);
    }

    #[inline]
    fn load(&self, out: &mut [Word; N], words: &[Word]) {
        *out = words.first_chunk().copied().unwrap_or([0; N]);
    }

    fn lookup<const K: usize>(
        &self,
        out: &mut [[Word; N]; K],
        table: &[[[Word; N]; K]],
        index: Word,
    ) {
        arch::lookup(out.as_flattened_mut(), table.as_flattened().as_flattened(), index);
    }
}

impl<const N: usize> BinaryField for PolynomialBasis<N> {
    fn polynomial(&self) -> Uint {
        let terms = self.polynomial.exponents().iter().map(|&exponent| monomial(exponent));
        terms.fold(Uint::ZERO, |sum, term| sum.wrapping_add(&term))
    }

    #[inline]
    fn frobenius(&self, out: &mut [Word; N], a: &[Word; N], times: usize) {
        self.polynomial.square(out, a, times);
    }

    fn trace(&self, a: &[Word; N]) -> Choice {
        let sum = a.iter().zip(&self.traces).fold(0, |sum, (word, traces)| sum ^ (word & traces));
        let halves = (0..WORD_BITS.ilog2()).map(|step| 1 << step);
        Choice::from_low_bit(halves.fold(sum, |sum, shift: u32| sum ^ sum >> shift))
    }
}
