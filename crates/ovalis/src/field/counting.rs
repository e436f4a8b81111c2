//! A field that counts the operations of another.

use core::cell::Cell;

use super::{BinaryField, Field, PrimeField};
use crate::Result;
use crate::int::{Choice, Uint, Word};

/// How many of each operation ran. Copies, comparisons and conversions are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// M.
    pub multiplications: u64,
    /// S.
    pub squarings: u64,
    /// D: multiplications by a constant of the curve.
    pub constant_multiplications: u64,
    /// A: additions and subtractions.
    pub additions: u64,
    /// I.
    pub inversions: u64,
}

/// Computes in `F`, and counts. Fused routines are not used, so the formulas themselves run.
pub struct Counting<F> {
    field: F,
    counts: Cell<Counts>,
}

impl<F> Counting<F> {
    /// Starts with every count at zero.
    pub fn new(field: F) -> Self {
        Self { field, counts: Cell::default() }
    }

    /// The counts since the last call.
    pub fn take(&self) -> Counts {
        self.counts.take()
    }

    fn count(&self, counter: fn(&mut Counts) -> &mut u64) -> &F {
        let mut counts = self.counts.get();
        *counter(&mut counts) += 1;
        self.counts.set(counts);
        &self.field
    }
}

impl<F: Field> Field for Counting<F> {
    type Element = F::Element;

    const STACK_BYTES: usize = F::STACK_BYTES;

    fn bits(&self) -> usize {
        self.field.bits()
    }

    fn zero(&self) -> F::Element {
        self.field.zero()
    }

    fn decode(&self, out: &mut F::Element, value: &Uint) {
        self.field.decode(out, value);
    }

    fn encode(&self, a: &F::Element) -> Uint {
        self.field.encode(a)
    }

    fn copy_if(&self, out: &mut F::Element, a: &F::Element, choice: Choice) {
        self.field.copy_if(out, a, choice);
    }

    fn add(&self, out: &mut F::Element, a: &F::Element, b: &F::Element) {
        self.count(|counts| &mut counts.additions).add(out, a, b);
    }

    fn sub(&self, out: &mut F::Element, a: &F::Element, b: &F::Element) {
        self.count(|counts| &mut counts.additions).sub(out, a, b);
    }

    fn mul(&self, out: &mut F::Element, a: &F::Element, b: &F::Element) {
        self.count(|counts| &mut counts.multiplications).mul(out, a, b);
    }

    fn square(&self, out: &mut F::Element, a: &F::Element) {
        self.count(|counts| &mut counts.squarings).square(out, a);
    }

    fn mul_constant(&self, out: &mut F::Element, a: &F::Element, constant: &F::Element) {
        self.count(|counts| &mut counts.constant_multiplications).mul_constant(out, a, constant);
    }

    fn invert(&self, out: &mut F::Element, a: &F::Element) {
        self.count(|counts| &mut counts.inversions).invert(out, a);
    }

    fn is_zero(&self, a: &F::Element) -> Choice {
        self.field.is_zero(a)
    }

    fn equals(&self, a: &F::Element, b: &F::Element) -> Choice {
        self.field.equals(a, b)
    }

    fn status(&self) -> Result<()> {
        self.field.status()
    }

    fn stored_words(&self) -> usize {
        self.field.stored_words()
    }

    fn store(&self, out: &mut [Word], a: &F::Element) {
        self.field.store(out, a);
    }

    fn load(&self, out: &mut F::Element, words: &[Word]) {
        self.field.load(out, words);
    }
}

impl<F: BinaryField> BinaryField for Counting<F> {
    fn polynomial(&self) -> Uint {
        self.field.polynomial()
    }

    fn trace(&self, a: &F::Element) -> Choice {
        self.field.trace(a)
    }
}

impl<F: PrimeField> PrimeField for Counting<F> {
    fn modulus(&self) -> Uint {
        self.field.modulus()
    }
}
