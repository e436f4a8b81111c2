//! The Jacobian group law with the running sum in vector lanes, for one operation at a time.
//!
//! The multipliers are the usual ones, and their tables stay in the scalar field. Each function here
//! says whether it did the work. It does not where the scalar kernels are quicker, or for a
//! multiplier with countermeasures.

use core::array::from_fn;

use super::jacobian::Jacobian;
use super::lanes::doubling;
use super::{Affine, Model, Shape, Weierstrass};
use crate::arch::scrubbed;
use crate::curve::mul::{self, GroupLaw, Lattice, Multiplier, fixed_base, window};
use crate::curve::{Table, Term};
use crate::field::lanes::{Arrangement, Element, Formula, LaneField};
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
            scrubbed(|| law.compute(sum, |sum| window::mul(law, sum, order, k, point)))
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
            scrubbed(|| law.compute(sum, |sum| fixed_base::mul(law, sum, order, k, table)))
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

/// Which of these a sum is depends only on the steps so far.
#[expect(clippy::large_enum_variant, reason = "there is one, and it stays in place")]
enum Sum<F: PrimeField> {
    Neutral,
    /// (X, Y, Z, Z^2), and room for the words of an entry.
    Packed([Element; 1], [Element; 1]),
    /// Only the last additions can be exceptional. The scalar field takes over from the first such.
    Scalar(Jacobian<F>),
}

impl<F: PrimeField> Packed<'_, F> {
    fn compute(&self, out: &mut Jacobian<F>, multiplier: impl FnOnce(&mut Sum<F>)) {
        let sum = &mut Sum::Neutral;
        multiplier(sum);
        *out = self.scalar(sum);
    }

    fn scalar(&self, sum: &Sum<F>) -> Jacobian<F> {
        let f = &self.model.field;
        match sum {
            Sum::Neutral => self.model.neutral(),
            Sum::Packed([state], _) => {
                let values = self.lanes.encode(&self.lanes.sum(state, &Element::ZERO));
                Jacobian(from_fn(|lane| f.element(&values[lane])))
            }
            Sum::Scalar(point) => Jacobian(f.copied_all(&point.0)),
        }
    }
}

impl<F: PrimeField> GroupLaw<2> for Packed<'_, F> {
    type Field = F;
    type Point = Sum<F>;

    fn field(&self) -> &F {
        &self.model.field
    }

    fn neutral(&self) -> Sum<F> {
        Sum::Neutral
    }

    fn lift(&self, entry: &Affine<F>) -> Sum<F> {
        let values = entry.each_ref().map(|value| self.field().encode(value));
        Sum::Packed(
            [self.lanes.element(|lane| values.get(lane).unwrap_or(&Uint::ONE))],
            [Element::ZERO],
        )
    }

    fn normalize(&self, sum: &Sum<F>) -> Affine<F> {
        self.model.normalize(&self.scalar(sum))
    }

    fn randomize(&self, sum: &mut Sum<F>, factor: &Uint) {
        let mut point = self.scalar(sum);
        self.model.randomize(&mut point, factor);
        *sum = Sum::Scalar(point);
    }

    fn double(&self, sum: &mut Sum<F>, times: usize) {
        match sum {
            Sum::Neutral => {}
            Sum::Packed(state, _) => self.lanes.run(self.doubling, state, &self.a, times),
            Sum::Scalar(point) => self.model.double(point, times),
        }
    }

    fn add_distinct(&self, sum: &mut Sum<F>, entry: &Affine<F>) {
        let (f, words) = (self.field(), self.lanes.kernels.words());
        match sum {
            Sum::Neutral => *sum = self.lift(entry),
            Sum::Packed(state, operand) => {
                for (out, value) in operand[0].0.chunks_exact_mut(words.max(1)).zip(entry) {
                    match &self.entry_factor {
                        Some(factor) => f.store(out, &f.product(value, factor)),
                        None => f.store(out, value),
                    }
                }
                self.lanes.run(Formula::JacobianAdd, state, operand, 1);
            }
            Sum::Scalar(point) => self.model.add_distinct(point, entry),
        }
    }

    fn add(&self, sum: &mut Sum<F>, entry: &Affine<F>) {
        let mut point = self.scalar(sum);
        self.model.add(&mut point, entry);
        *sum = Sum::Scalar(point);
    }

    /// See [`sum_vartime`].
    fn add_vartime(&self, sum: &mut Sum<F>, entry: &Affine<F>) {
        self.add_distinct(sum, entry);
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
