//! Lets the shared point formulas run over any [`Field`].

use ovalis_formulas::Arithmetic;

use crate::field::{Field, Values};
use crate::int::Choice;

/// A field, as the formulas see it.
pub struct Over<'a, F>(pub &'a F);

impl<F: Field> Arithmetic for Over<'_, F> {
    type Element = F::Element;
    type Condition = Choice;

    #[inline(always)]
    fn add(&self, a: &F::Element, b: &F::Element) -> F::Element {
        self.0.sum(a, b)
    }

    #[inline(always)]
    fn sub(&self, a: &F::Element, b: &F::Element) -> F::Element {
        self.0.difference(a, b)
    }

    #[inline(always)]
    fn add_lazy(&self, a: &F::Element, b: &F::Element, terms: u32) -> F::Element {
        self.0.lazy_sum(a, b, terms)
    }

    #[inline(always)]
    fn sub_lazy(&self, a: &F::Element, b: &F::Element, terms: u32) -> F::Element {
        self.0.lazy_difference(a, b, terms)
    }

    #[inline(always)]
    fn mul(&self, a: &F::Element, b: &F::Element) -> F::Element {
        self.0.product(a, b)
    }

    #[inline(always)]
    fn square(&self, a: &F::Element) -> F::Element {
        self.0.squared(a)
    }

    #[inline(always)]
    fn mul_constant(&self, a: &F::Element, constant: &F::Element) -> F::Element {
        self.0.times_constant(a, constant)
    }

    inlined_on_hosts! {
        fn select(&self, when: Choice, a: &F::Element, b: &F::Element) -> F::Element {
            let mut chosen = self.0.copied(b);
            self.0.copy_if(&mut chosen, a, when);
            chosen
        }
    }
}
