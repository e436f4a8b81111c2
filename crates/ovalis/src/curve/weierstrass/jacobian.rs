//! The group law in Jacobian coordinates: the shared formulas, and the cases that they leave out.

use ovalis_formulas::jacobian;

use super::{Affine, Model, Shape, co_z};
use crate::arch::Routine;
use crate::curve::formulas::Over;
use crate::curve::mul::{GroupLaw, Lattice};
use crate::field::{Field, Values};
use crate::int::{Choice, Uint};
use crate::tuning::{FUSES_TABLES, HAS_VARTIME_KERNELS, SMALLEST_CODE};

/// (X, Y, Z) stands for (X/Z^2, Y/Z^3), or for the neutral point if Z = 0.
pub struct Jacobian<F: Field>(pub [F::Element; 3]);

impl<F: Field> Model<F> {
    /// The doubling as separate field operations, for a field that has no fused routine.
    pub(super) fn double_formula(&self, point: &Jacobian<F>) -> Jacobian<F> {
        Jacobian(jacobian::double(&Over(&self.field), self.shape, &self.a, &point.0))
    }

    /// The addition as separate field operations. It is wrong for equal points, and for a neutral
    /// `point`.
    pub(super) fn add_formula(&self, point: &Jacobian<F>, entry: &Affine<F>) -> Jacobian<F> {
        Jacobian(jacobian::add(&Over(&self.field), &point.0, entry))
    }

    /// Runs a routine for public data, on a target that has those.
    #[inline(always)]
    fn runs_vartime(
        &self,
        routine: Routine,
        point: &mut Jacobian<F>,
        operand: &[F::Element],
        times: usize,
    ) -> bool {
        HAS_VARTIME_KERNELS && self.field.fused_vartime(routine, &mut point.0, operand, times)
    }

    pub(super) fn is_neutral(&self, Jacobian([_, _, z]): &Jacobian<F>) -> Choice {
        self.field.is_zero(z)
    }

    /// Whether `add_distinct`, given a P that is not neutral, met equal points.
    fn met_equal_points(&self, Jacobian([x, _, z]): &Jacobian<F>) -> Choice {
        self.field.is_zero(x) & self.field.is_zero(z)
    }
}

/// The fused doubling for a shape of curve.
#[inline(always)]
pub(crate) const fn doubling(shape: Shape) -> Routine {
    match shape {
        Shape::Zero => Routine::JacobianDoubleZero,
        Shape::MinusThree => Routine::JacobianDoubleMinusThree,
        Shape::General => Routine::JacobianDouble,
    }
}

/// (x, y) = (x u^2, y u^3): the same point, for a Z that is u times as large.
pub(super) fn rescale<F: Field>(f: &F, point: &mut Affine<F>, u: &F::Element) {
    if (SMALLEST_CODE || FUSES_TABLES)
        && f.fused(Routine::Rescale, point, core::slice::from_ref(u), 1)
    {
        return;
    }
    // In place, which takes less stack than the formula.
    let [x, y] = point;
    let mut uu = f.zero();
    f.square(&mut uu, u);
    f.scale(y, u);
    f.scale(x, &uu);
    f.scale(y, &uu);
}

impl<F: Field> GroupLaw<2> for Model<F> {
    type Field = F;
    type Point = Jacobian<F>;

    fn field(&self) -> &F {
        &self.field
    }

    /// Any X and Y will do: no formula reads them when Z is zero, and doubling keeps it so.
    #[inline(always)]
    fn neutral(&self) -> Jacobian<F> {
        Jacobian(self.field.zeros())
    }

    fn lift(&self, entry: &Affine<F>) -> Jacobian<F> {
        self.computed(|point| self.assign(point, entry))
    }

    called_in_firmware! {
        fn assign(&self, Jacobian([x, y, z]): &mut Jacobian<F>, entry: &Affine<F>) {
            self.field.copy(x, &entry[0]);
            self.field.copy(y, &entry[1]);
            match SMALLEST_CODE {
                true => self.field.decode(z, &Uint::ONE),
                false => *z = self.field.one(),
            }
        }
    }

    /// The neutral point gives (0, 0).
    fn normalize(&self, Jacobian([x, y, z]): &Jacobian<F>) -> Affine<F> {
        let f = &self.field;
        let mut affine = [f.copied(x), f.copied(y)];
        rescale(f, &mut affine, &f.inverse(z));
        affine
    }

    fn randomize(&self, Jacobian([xy @ .., z]): &mut Jacobian<F>, factor: &Uint) {
        let (f, scale) = (&self.field, self.field.element(factor));
        rescale(f, xy, &scale);
        f.scale(z, &scale);
        for (coordinate, &random) in xy.iter_mut().chain([z]).zip(factor.words()) {
            f.disguise(coordinate, random);
        }
    }

    always_inlined_when_small! {
        fn double(&self, point: &mut Jacobian<F>, times: usize) {
            let routine = doubling(self.shape);
            if !self.field.fused(routine, &mut point.0, core::slice::from_ref(&self.a), times) {
                (0..times).for_each(|_| *point = self.double_formula(point));
            }
        }
    }

    #[inline(always)]
    fn double_vartime(&self, point: &mut Jacobian<F>, times: usize) {
        if !self.runs_vartime(doubling(self.shape), point, core::slice::from_ref(&self.a), times) {
            self.double(point, times);
        }
    }

    #[inline]
    fn add_distinct(&self, point: &mut Jacobian<F>, entry: &Affine<F>) {
        if !self.field.fused(Routine::JacobianAdd, &mut point.0, entry, 1) {
            *point = self.add_formula(point, entry);
        }
    }

    /// Right for any two points: it computes the sum, the entry and its double, and selects one.
    fn add(&self, point: &mut Jacobian<F>, entry: &Affine<F>) {
        let was_neutral = self.is_neutral(point);
        self.add_distinct(point, entry);
        let were_equal = self.met_equal_points(point) & !was_neutral;

        let mut other = self.neutral();
        self.assign(&mut other, entry);
        self.field.copy_all_if(&mut point.0, &other.0, was_neutral);
        self.double(&mut other, 1);
        self.field.copy_all_if(&mut point.0, &other.0, were_equal);
    }

    fn add_vartime(&self, point: &mut Jacobian<F>, entry: &Affine<F>) {
        let was_neutral = self.is_neutral(point).is_true_vartime();
        if !was_neutral {
            if !self.runs_vartime(Routine::JacobianAdd, point, entry, 1) {
                self.add_distinct(point, entry);
            }
            // Equal points give (0, 0, 0).
            if !self.is_neutral(point).is_true_vartime()
                || !self.field.is_zero(&point.0[0]).is_true_vartime()
            {
                return;
            }
        }
        self.assign(point, entry);
        if !was_neutral {
            self.double(point, 1);
        }
    }

    fn negate_if(&self, [_, y]: &mut Affine<F>, choice: Choice) {
        self.field.negate_if(y, choice);
    }

    fn lattice(&self) -> Option<&Lattice> {
        self.endomorphism.get().map(|endomorphism| &endomorphism.lattice)
    }

    fn endomorphism(&self, [x, _]: &mut Affine<F>) {
        if let Some(endomorphism) = self.endomorphism.get() {
            *x = self.field.times_constant(x, &endomorphism.beta);
        }
    }

    fn odd_multiples<const N: usize>(&self, base: &Affine<F>, count: usize) -> [Affine<F>; N] {
        let mut table = self.field.zero_table();
        self.fill_odd_multiples(&mut table, base, count);
        table
    }

    called_in_firmware! {
        fn fill_odd_multiples<const N: usize>(
            &self,
            table: &mut [Affine<F>; N],
            base: &Affine<F>,
            count: usize,
        ) {
            co_z::odd_multiples(self, base, &mut table[..count.min(N)], &mut self.field.zeros::<N>());
        }
    }
}
