//! A trinomial or pentanomial over GF(2) with its kernels: one interface on every processor.
//!
//! An operand is any polynomial that fills no more words than the field's elements need, with
//! zero words above. A result is congruent to the true one, but is fully reduced only after
//! `reduce`.

mod kernels;
pub(super) mod portable;

#[allow(unused_imports, reason = "the catalogue names only the kernels that there are")]
pub use kernels::generated;
use kernels::{Kernels, Unreduced};

use super::{WORD_BITS, Word};

/// The degree of the largest binary field.
pub const MAX_DEGREE: usize = 571;

/// Holds the product of two operands.
type Wide = [Word; 2 * MAX_DEGREE.div_ceil(WORD_BITS)];

/// The generated kernels for a polynomial, if there are any.
pub type Tuned = Option<&'static Kernels>;

#[derive(Clone)]
pub struct Polynomial {
    /// The exponents of the terms, from the highest. The first `terms` are in use.
    exponents: [usize; 5],
    terms: usize,
    tuned: Tuned,
    /// The kernel for a product without reduction. Only `new` looks for one, so that a catalogue
    /// curve does not link those of every width.
    unreduced: Option<Unreduced>,
}

impl Polynomial {
    /// From three or five exponents, which fall from at most [`MAX_DEGREE`] to 0.
    pub fn new(exponents: &[usize]) -> Self {
        let this = Self::with_kernels(exponents, Kernels::find(exponents));
        Self { unreduced: Unreduced::find(this.words()), ..this }
    }

    pub const fn with_kernels(exponents: &[usize], tuned: Tuned) -> Self {
        let mut all = [0; 5];
        all.split_at_mut(exponents.len()).0.copy_from_slice(exponents);
        Self { exponents: all, terms: exponents.len(), tuned, unreduced: None }
    }

    pub const fn exponents(&self) -> &[usize] {
        self.exponents.split_at(if self.terms < 5 { 3 } else { 5 }).0
    }

    pub const fn degree(&self) -> usize {
        self.exponents[0]
    }

    /// The number of words that an operand may fill.
    pub const fn words(&self) -> usize {
        self.degree().div_ceil(WORD_BITS)
    }

    /// out = a * b.
    #[inline(always)]
    pub fn mul<const N: usize>(&self, out: &mut [Word; N], a: &[Word; N], b: &[Word; N]) {
        if self.tuned.is_some_and(|kernels| kernels.mul(out, a, b)) {
            return;
        }
        self.mul_in_two_steps(out, a, b);
    }

    /// out = a^(2^times).
    #[inline(always)]
    pub fn square<const N: usize>(&self, out: &mut [Word; N], a: &[Word; N], times: usize) {
        if self.tuned.is_some_and(|kernels| kernels.square(out, a, times)) {
            return;
        }
        self.square_in_two_steps(out, a, times);
    }

    /// Fully reduces an operand, to a degree below the polynomial's.
    #[inline(never)]
    pub fn reduce(&self, a: &mut [Word]) {
        portable::reduce(a, self.words() * WORD_BITS, self.exponents());
    }

    #[inline(never)]
    fn mul_in_two_steps(&self, out: &mut [Word], a: &[Word], b: &[Word]) {
        let (mut wide, len): (Wide, _) = ([0; _], self.words());
        if self.unreduced.is_some_and(|kernel| kernel.product(&mut wide, a, b)) {
            return self.finish(out, &mut wide);
        }
        portable::product(&mut wide, a.get(..len).unwrap_or(a), b);
        self.finish(out, &mut wide);
    }

    #[inline(never)]
    fn square_in_two_steps(&self, out: &mut [Word], a: &[Word], times: usize) {
        let mut wide: Wide = [0; _];
        out.iter_mut().zip(a).for_each(|(out, word)| *out = *word);
        for _ in 0..times {
            portable::square(&mut wide, out.get(..self.words()).unwrap_or(out));
            self.finish(out, &mut wide);
        }
    }

    fn finish(&self, out: &mut [Word], wide: &mut Wide) {
        portable::reduce(wide, 2 * self.words() * WORD_BITS, self.exponents());
        out.iter_mut().zip(wide).for_each(|(out, word)| *out = *word);
    }
}
