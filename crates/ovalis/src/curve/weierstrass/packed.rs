//! The Jacobian group law with the running sum in vector lanes, for one operation at a time.
//!
//! The multipliers are the usual ones, and their tables stay in the scalar field. Each function here
//! says whether it did the work. It does not where the scalar kernels are quicker, or for a
//! multiplier with countermeasures.

use core::array::from_fn;

use super::jacobian::Jacobian;
use super::lanes::doubling;
use super::{Affine, Model, Shape, Weierstrass};
use crate::arch::scrubbed_to;
use crate::curve::mul::{self, GroupLaw, Lattice, Multiplier, fixed_base, window};
use crate::curve::{Table, Term};
use crate::field::lanes::{Arrangement, Element, Formula, LaneField, PACKED_STACK_BYTES};
use crate::field::{PrimeField, Values};
use crate::int::{Choice, Modulus, Uint};
use crate::tuning::HAS_PACKED_FORMULAS;

/// As [`window::mul`].
#[inline(always)]
pub fn mul<F: PrimeField>(
    model: &Model<F>,
    sum: &mut Jacobian<F>,
    order: &Modulus,
    k: &Multiplier,
    point: &mut Affine<F>,
) -> bool {
    k.randomizer.is_none()
        && with_law(model, |law| {
            scrubbed_to::<PACKED_STACK_BYTES, _>(|| {
                law.compute(sum, |sum| window::mul(law, sum, order, k, point))
            })
        })
}

/// As [`fixed_base::mul`]. Up to 256 bits, it has too few additions to repay the set-up.
#[inline(always)]
pub fn mul_table<F: PrimeField>(
    model: &Model<F>,
    sum: &mut Jacobian<F>,
    order: &Modulus,
    k: &Multiplier,
    table: Table,
) -> bool {
    (const { size_of::<F::Element>() > 32 })
        && k.randomizer.is_none()
        && with_law(model, |law| {
            scrubbed_to::<PACKED_STACK_BYTES, _>(|| {
                law.compute(sum, |sum| fixed_base::mul(law, sum, order, k, table))
            })
        })
}

/// As [`mul::sum_vartime`]. It does not look for exceptional additions, each of which makes Z zero
/// for good. So it gives up if the sum comes out neutral.
#[inline(always)]
pub fn sum_vartime<F: PrimeField>(
    curve: &Weierstrass<F>,
    sum: &mut Jacobian<F>,
    terms: &[Term; 2],
) -> bool {
    let import = |entry: &mut _, point: &_| curve.import_into(entry, point);
    with_law(&curve.model, |law| {
        law.compute(sum, |sum| mul::sum_vartime(law, sum, curve.domain.order(), terms, import))
    }) && !curve.model.is_neutral(sum).is_true_vartime()
}

#[inline(always)]
fn with_law<F: PrimeField>(model: &Model<F>, mut run: impl FnMut(&Packed<F>)) -> bool {
    // The last test leaves out the code for the widths that have no such kernels.
    if !const { HAS_PACKED_FORMULAS && F::IS_BUILT_IN && matches!(size_of::<F::Element>(), 32..=72) }
    {
        return false;
    }
    let (f, doubling) = (&model.field, doubling(model.shape));
    LaneField::with(f, (doubling, Arrangement::Packed), &mut |lanes| {
        let a = match model.shape {
            Shape::General => lanes.constant(&f.encode(&model.a)),
            _ => Element::ZERO,
        };
        let entry_factor = lanes.entry_factor().map(|factor| f.element(&factor));
        run(&Packed { model, lanes, doubling, a: [a], entry_factor })
    })
}

struct Packed<'a, F: PrimeField> {
    model: &'a Model<F>,
    lanes: &'a LaneField,
    doubling: Formula,
    a: [Element; 1],
    entry_factor: Option<F::Element>,
}

struct Sum {
    /// (X, Y, Z, Z^2).
    state: [Element; 1],
    /// Room for the words of an entry.
    operand: [Element; 1],
    /// Whether it has had an entry yet, which is public. Until then it is neutral.
    is_started: bool,
}

impl<F: PrimeField> Packed<'_, F> {
    fn compute(&self, out: &mut Jacobian<F>, multiplier: impl FnOnce(&mut Sum)) {
        let sum = &mut self.neutral();
        multiplier(sum);
        *out = self.scalar(sum);
    }

    #[inline(never)]
    fn scalar(&self, sum: &Sum) -> Jacobian<F> {
        let values = self.lanes.encode(&self.lanes.sum(&sum.state[0], &Element::ZERO));
        Jacobian(from_fn(|lane| self.field().element(&values[lane])))
    }

    #[inline(never)]
    fn set(&self, sum: &mut Sum, Jacobian([x, y, z]): &Jacobian<F>) {
        let f = self.field();
        let values = [x, y, z, &f.squared(z)].map(|value| f.encode(value));
        (sum.state, sum.is_started) = ([self.lanes.element(|lane| &values[lane % 4])], true);
    }

    /// Takes a rare step in the scalar field.
    fn by_way_of_scalars(&self, sum: &mut Sum, step: impl FnOnce(&mut Jacobian<F>)) {
        let point = &mut self.scalar(sum);
        step(point);
        self.set(sum, point);
    }
}

impl<F: PrimeField> GroupLaw<2> for Packed<'_, F> {
    type Field = F;
    type Point = Sum;

    fn field(&self) -> &F {
        &self.model.field
    }

    fn neutral(&self) -> Sum {
        Sum { state: [Element::ZERO], operand: [Element::ZERO], is_started: false }
    }

    fn lift(&self, entry: &Affine<F>) -> Sum {
        self.computed(|sum| self.assign(sum, entry))
    }

    fn assign(&self, sum: &mut Sum, entry: &Affine<F>) {
        self.set(sum, &self.model.lift(entry));
    }

    fn normalize(&self, sum: &Sum) -> Affine<F> {
        self.model.normalize(&self.scalar(sum))
    }

    fn randomize(&self, sum: &mut Sum, factor: &Uint) {
        self.by_way_of_scalars(sum, |point| self.model.randomize(point, factor));
    }

    fn double(&self, sum: &mut Sum, times: usize) {
        self.lanes.run(self.doubling, &mut sum.state, &self.a, times);
    }

    #[inline(never)]
    fn add_distinct(&self, sum: &mut Sum, entry: &Affine<F>) {
        let (f, words) = (self.field(), self.lanes.kernels.words());
        for (out, value) in sum.operand[0].0.chunks_exact_mut(words.max(1)).zip(entry) {
            match &self.entry_factor {
                Some(factor) => f.store(out, &f.product(value, factor)),
                None => f.store(out, value),
            }
        }
        self.lanes.run(Formula::JacobianAdd, &mut sum.state, &sum.operand, 1);
    }

    fn add(&self, sum: &mut Sum, entry: &Affine<F>) {
        self.by_way_of_scalars(sum, |point| self.model.add(point, entry));
    }

    /// It is wrong for an exceptional addition, which [`sum_vartime`] finds afterwards.
    fn add_vartime(&self, sum: &mut Sum, entry: &Affine<F>) {
        if sum.is_started { self.add_distinct(sum, entry) } else { self.assign(sum, entry) }
    }

    fn negate_if(&self, entry: &mut Affine<F>, choice: Choice) {
        self.model.negate_if(entry, choice);
    }

    fn lattice(&self) -> Option<&Lattice> {
        self.model.lattice()
    }

    fn endomorphism(&self, entry: &mut Affine<F>) {
        self.model.endomorphism(entry);
    }

    fn odd_multiples<const N: usize>(&self, base: &Affine<F>, count: usize) -> [Affine<F>; N] {
        self.model.odd_multiples(base, count)
    }

    fn fill_odd_multiples<const N: usize>(
        &self,
        table: &mut [Affine<F>; N],
        base: &Affine<F>,
        count: usize,
    ) {
        self.model.fill_odd_multiples(table, base, count);
    }
}
