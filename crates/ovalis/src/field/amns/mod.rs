//! A prime field in an adapted modular number system (Bajard, Imbert and Plantard, "Modular number
//! systems: beyond the Mersenne family"), with Negre and Plantard's Montgomery-like reduction.
//!
//! An element a is a polynomial A with `N` signed one-word coefficients and A(gamma) = a * phi
//! modulo p, where phi is the word radix and gamma^N = lambda. Nothing carries from one coefficient
//! to the next.
//!
//! Every addition is lazy. An element carries a bound on its coefficients, and is reduced just
//! before it would overflow. The bound follows from the operations done and not from the values,
//! so branching on it tells nothing.

mod conversion;
mod ring;
mod system;

pub use system::AmnsSystem;

use self::conversion::Conversion;
use self::ring::{Coefficients, PolynomialRing};
use super::{Field, PrimeField, Values};
use crate::arch::{SignedWord, WORD_BITS, mul_add, opaque};
use crate::int::{Choice, Uint, Word, words_for};

/// GF(p) as polynomials of `N` coefficients. `ovalis amns` finds the system for a prime.
#[derive(Clone)]
pub struct Amns<const N: usize> {
    ring: PolynomialRing<N>,
    conversion: Conversion<N>,
    one: AmnsElement<N>,
    /// w = 1 + (N - 1) |lambda|. A product's coefficients are at most w times the product of its
    /// factors' bounds.
    weight: Word,
    /// Half the basis's largest row sum, plus 3. It bounds what a reduction adds, and `one`.
    /// The system has 4 * weight * base < phi.
    base: Word,
    /// The largest bound that an element may have: (phi - 1) / weight.
    cap: Word,
}

/// An element of [`Amns`].
#[derive(Clone, Copy)]
pub struct AmnsElement<const N: usize> {
    coefficients: Coefficients<N>,
    /// A public bound on the size of every coefficient.
    bound: Word,
}

impl<const N: usize> AmnsElement<N> {
    /// The coefficients of the polynomial that stands for the element, from the constant one up.
    pub fn coefficients(&self) -> [i64; N] {
        self.coefficients.map(|coefficient| coefficient as _)
    }

    /// Test builds check that no coefficient exceeds the bound.
    #[inline(always)]
    fn new(coefficients: Coefficients<N>, bound: Word) -> Self {
        debug_assert!(coefficients.iter().all(|value| value.unsigned_abs() <= bound));
        Self { coefficients, bound }
    }
}

impl<const N: usize> Amns<N> {
    /// A table entry has room for this many coefficients. Longer elements are stored encoded.
    const STORES_COEFFICIENTS: bool = N <= words_for(12 * 64);

    /// The bound on a reduced element.
    fn rho(&self) -> Word {
        2 * self.base
    }

    /// The bound on a reduced product. If it is at most rho, nothing on the way overflowed.
    #[inline(always)]
    fn product_bound(&self, a: &AmnsElement<N>, b: &AmnsElement<N>) -> Word {
        self.base + mul_add(self.weight * a.bound, b.bound, 0, 0).1
    }

    /// The same element with a bound of at most rho. It multiplies by one, which `cap` keeps from
    /// overflowing.
    #[inline(never)]
    fn reduced(&self, a: &AmnsElement<N>) -> AmnsElement<N> {
        if a.bound <= self.rho() {
            return *a;
        }
        let mut coefficients = [0; N];
        self.ring.mul(&mut coefficients, &a.coefficients, &self.one.coefficients);
        AmnsElement::new(coefficients, self.product_bound(a, &self.one))
    }

    /// out = a + b, or a - b.
    #[inline(always)]
    fn combine<const SUBTRACT: bool>(
        &self,
        out: &mut AmnsElement<N>,
        a: &AmnsElement<N>,
        b: &AmnsElement<N>,
    ) {
        if a.bound + b.bound > self.cap {
            return self.combine_reduced::<SUBTRACT>(out, a, b);
        }
        // `opaque` keeps the compiler from using vector loads, which stall on words just stored.
        let both = |index: usize| {
            let (a, b) =
                (opaque(a.coefficients[index] as Word) as SignedWord, b.coefficients[index]);
            if SUBTRACT { a - b } else { a + b }
        };
        *out = AmnsElement::new(core::array::from_fn(both), a.bound + b.bound);
    }

    #[cold]
    #[inline(never)]
    fn combine_reduced<const SUBTRACT: bool>(
        &self,
        out: &mut AmnsElement<N>,
        a: &AmnsElement<N>,
        b: &AmnsElement<N>,
    ) {
        self.combine::<SUBTRACT>(out, &self.reduced(a), &self.reduced(b));
    }
}

impl<const N: usize> Field for Amns<N> {
    type Element = AmnsElement<N>;

    /// The unrolled products spill about N^2 words.
    const STACK_BYTES: usize = (N + 24) * size_of::<AmnsElement<N>>();

    fn bits(&self) -> usize {
        self.conversion.modulus.bits()
    }

    #[inline(always)]
    fn zero(&self) -> Self::Element {
        AmnsElement { coefficients: [0; N], bound: 0 }
    }

    fn one(&self) -> Self::Element {
        self.one
    }

    fn decode(&self, out: &mut Self::Element, value: &Uint) {
        *out = AmnsElement::new(self.conversion.decode(&self.ring, value), self.base);
    }

    fn encode(&self, a: &Self::Element) -> Uint {
        self.conversion.encode(&a.coefficients)
    }

    #[inline(always)]
    fn copy(&self, out: &mut Self::Element, a: &Self::Element) {
        *out = *a;
    }

    #[inline]
    fn copy_if(&self, out: &mut Self::Element, a: &Self::Element, choice: Choice) {
        for (out, a) in out.coefficients.iter_mut().zip(a.coefficients) {
            *out ^= (*out ^ a) & choice.mask() as SignedWord;
        }
        out.bound = out.bound.max(a.bound);
    }

    always_inlined_on_hosts!(
        fn add(&self, out: &mut Self::Element, a: &Self::Element, b: &Self::Element) {
            self.combine::<false>(out, a, b);
        }

        fn sub(&self, out: &mut Self::Element, a: &Self::Element, b: &Self::Element) {
            self.combine::<true>(out, a, b);
        }
    );

    #[inline(never)]
    fn mul(&self, out: &mut Self::Element, a: &Self::Element, b: &Self::Element) {
        let bound = self.product_bound(a, b);
        if bound > self.rho() {
            let (small, large) = if a.bound < b.bound { (a, b) } else { (b, a) };
            return self.mul(out, small, &self.reduced(large));
        }
        self.ring.mul(&mut out.coefficients, &a.coefficients, &b.coefficients);
        *out = AmnsElement::new(out.coefficients, bound);
    }

    #[inline(never)]
    fn square(&self, out: &mut Self::Element, a: &Self::Element) {
        let bound = self.product_bound(a, a);
        if bound > self.rho() {
            return self.square(out, &self.reduced(a));
        }
        self.ring.square(&mut out.coefficients, &a.coefficients);
        *out = AmnsElement::new(out.coefficients, bound);
    }

    fn invert(&self, out: &mut Self::Element, a: &Self::Element) {
        let plain = zeroize::Zeroizing::new(self.encode(a));
        self.decode(out, &zeroize::Zeroizing::new(self.conversion.modulus.div(&Uint::ONE, &plain)));
    }

    fn invert_vartime(&self, out: &mut Self::Element, a: &Self::Element) {
        self.decode(out, &self.conversion.modulus.div_vartime(&Uint::ONE, &self.encode(a)));
    }

    /// Zero has many representations, so the polynomial is evaluated.
    fn is_zero(&self, a: &Self::Element) -> Choice {
        self.encode(a).is_zero()
    }

    /// Randomises the polynomial by adding the basis vectors that the random bits choose. Each of
    /// them stands for zero (Didier, Dosso, El Mrabet, Marrez and Véron, "Randomization of
    /// arithmetic over polynomial modular number system").
    fn disguise(&self, a: &mut Self::Element, random: Word) {
        let chosen =
            core::array::from_fn(|index| (random >> (index % WORD_BITS) & 1) as SignedWord);
        *a = self.sum(a, &AmnsElement::new(self.ring.lattice_vector(&chosen), self.rho()));
    }

    fn stored_words(&self) -> usize {
        if Self::STORES_COEFFICIENTS { N } else { words_for(self.bits()) }
    }

    fn store(&self, out: &mut [Word], a: &Self::Element) {
        if Self::STORES_COEFFICIENTS {
            // Decoding gives the tightest bound, which `load` may then assume.
            let fresh = self.element(&self.encode(a)).coefficients;
            out.iter_mut().zip(fresh).for_each(|(out, value)| *out = value as Word);
        } else {
            out.iter_mut().zip(self.encode(a).words()).for_each(|(out, word)| *out = *word);
        }
    }

    #[inline]
    fn load(&self, out: &mut Self::Element, words: &[Word]) {
        match words.first_chunk::<N>().filter(|_| Self::STORES_COEFFICIENTS) {
            Some(words) => *out = AmnsElement::new(words.map(Word::cast_signed), self.base),
            None => self.decode(out, &zeroize::Zeroizing::new(Uint::from_words(words))),
        }
    }
}

impl<const N: usize> PrimeField for Amns<N> {
    fn modulus(&self) -> Uint {
        *self.conversion.modulus.value()
    }
}
