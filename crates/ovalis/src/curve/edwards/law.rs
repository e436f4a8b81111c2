//! The group law for running sums. `ovalis_formulas::edwards` has the formulas, and says how a
//! point and a table's entries are kept.

use core::slice::from_mut;

use ovalis_formulas::edwards;

use super::{Extended, Model, Twist};
use crate::arch::Routine;
use crate::curve::formulas::Over;
use crate::curve::mul::{Digit, GroupLaw};
use crate::field::{Field, Values};
use crate::int::{Choice, Uint, Word};

/// (E, G, H, F), which stands for x = E/G and y = H/F. Each is a lazy sum: it may be unreduced.
pub struct Completed<F: Field>(pub [F::Element; 4]);

pub type Entry<F> = [<F as Field>::Element; 3];
pub type ProjectiveEntry<F> = [<F as Field>::Element; 4];

impl<F: Field> Model<F> {
    #[inline(always)]
    pub(crate) fn double_projective(&self, point: [&F::Element; 3]) -> Completed<F> {
        Completed(edwards::double_projective(&Over(&self.field), self.twist, &self.a, point))
    }

    /// u + av and u - av. Both are lazy.
    #[inline(always)]
    pub(super) fn plus_and_minus_a(&self, u: &F::Element, v: &F::Element) -> [F::Element; 2] {
        edwards::plus_and_minus_a(&Over(&self.field), self.twist, &self.a, [u, v])
    }

    /// The addition as separate field operations. A projective entry has a fourth element, `z`.
    fn add_formula(
        &self,
        point: &Completed<F>,
        entry: &Entry<F>,
        z: Option<&F::Element>,
    ) -> Completed<F> {
        Completed(edwards::add(&Over(&self.field), self.twist, &self.a, &point.0, entry, z))
    }

    /// Runs the field's fused routine for a = -1 or for a = 1, if it has the one that is needed.
    #[inline]
    fn run(
        &self,
        routines: [Routine; 2],
        state: &mut Completed<F>,
        operand: &[F::Element],
        times: usize,
    ) -> bool {
        let routine = routines.get(self.twist as usize);
        routine.is_some_and(|&routine| self.field.fused(routine, &mut state.0, operand, times))
    }

    #[inline]
    pub(crate) fn add_projective(&self, point: &mut Completed<F>, entry: &ProjectiveEntry<F>) {
        let routines = [Routine::EdwardsAddProjectiveMinusOne, Routine::EdwardsAddProjectiveOne];
        if !self.run(routines, point, entry, 1) {
            let [entry @ .., z] = entry;
            *point = self.add_formula(point, entry, Some(z));
        }
    }

    #[inline]
    pub(crate) fn extended(&self, point: &Completed<F>) -> Extended<F> {
        Extended::from_completed(&self.field, &point.0)
    }

    pub(crate) fn projective_entry(
        &self,
        Extended([x, y, z, t]): Extended<F>,
    ) -> ProjectiveEntry<F> {
        let f = &self.field;
        let dt = f.times_constant(&t, &self.d);
        match self.twist {
            Twist::MinusOne => [f.sum(&y, &x), f.difference(&y, &x), f.twice(&dt), f.twice(&z)],
            _ => [x, y, dt, z],
        }
    }

    pub(super) fn affine_entry(&self, point: Extended<F>) -> Entry<F> {
        let [entry @ .., z] = self.projective_entry(point);
        let inverse = self.field.inverse(&z);
        entry.map(|value| self.field.product(&value, &inverse))
    }

    /// Fills the slice with P, 3P, 5P, ...
    fn odd_projective_multiples(&self, mut point: Completed<F>, out: &mut [ProjectiveEntry<F>]) {
        let mut double = Completed(self.field.copied_all(&point.0));
        self.double(&mut double, 1);
        let step = self.projective_entry(self.extended(&double));
        for (index, entry) in out.iter_mut().enumerate() {
            if index > 0 {
                self.add_projective(&mut point, &step);
            }
            *entry = self.projective_entry(self.extended(&point));
        }
    }
}

impl<F: Field> GroupLaw<3> for Model<F> {
    type Field = F;
    type Point = Completed<F>;

    fn field(&self) -> &F {
        &self.field
    }

    fn neutral(&self) -> Completed<F> {
        let f = &self.field;
        Completed([f.zero(), f.one(), f.one(), f.one()])
    }

    fn lift(&self, [first, second, _]: &Entry<F>) -> Completed<F> {
        let f = &self.field;
        let (x, y) = match self.twist {
            Twist::MinusOne => (f.difference(first, second), f.sum(first, second)),
            _ => (f.copied(first), f.copied(second)),
        };
        Completed([x, f.one(), y, f.one()])
    }

    fn normalize(&self, point: &Completed<F>) -> Entry<F> {
        self.affine_entry(self.extended(point))
    }

    fn randomize(&self, point: &mut Completed<F>, factor: &Uint) {
        let (f, scale) = (&self.field, self.field.element(factor));
        for (value, &random) in point.0.iter_mut().zip(factor.words()) {
            *value = f.product(value, &scale);
            f.disguise(value, random);
        }
    }

    #[inline]
    fn double(&self, point: &mut Completed<F>, times: usize) {
        if self.run([Routine::EdwardsDoubleMinusOne, Routine::EdwardsDoubleOne], point, &[], times)
        {
            return;
        }
        for _ in 0..times {
            point.0 = edwards::double(&Over(&self.field), self.twist, &self.a, &point.0);
        }
    }

    #[inline]
    fn add_distinct(&self, point: &mut Completed<F>, entry: &Entry<F>) {
        self.add(point, entry);
    }

    #[inline]
    fn add(&self, point: &mut Completed<F>, entry: &Entry<F>) {
        if !self.run([Routine::EdwardsAddMinusOne, Routine::EdwardsAddOne], point, entry, 1) {
            *point = self.add_formula(point, entry, None);
        }
    }

    #[inline(always)]
    fn add_rows<'a>(
        &self,
        point: &mut Completed<F>,
        entry: &Entry<F>,
        mut negative: Choice,
        rows: impl Iterator<Item = (&'a [Word], Digit)>,
    ) -> bool {
        let (f, state) = (&self.field, &mut self.field.zeros::<9>());
        f.copy_all(&mut state[..4], &point.0);
        f.copy_all(&mut state[4..7], entry);
        for (row, digit) in rows {
            for (element, word) in state[7..].iter_mut().zip([digit.column, negative.mask() & 1]) {
                let mut value = Uint::ZERO;
                value.0[0] = word;
                f.decode(element, &value);
            }
            if self.twist != Twist::MinusOne
                || !f.fused_on_table(Routine::EdwardsAddAndLookUp, state, row)
            {
                return false;
            }
            negative = digit.negative;
        }
        f.copy_all(&mut point.0, &state[..4]);
        true
    }

    #[inline]
    fn negate_if(&self, [first, second, dt]: &mut Entry<F>, choice: Choice) {
        let f = &self.field;
        match self.twist {
            Twist::MinusOne => f.swap_all_if(from_mut(first), from_mut(second), choice),
            _ => f.negate_if(first, choice),
        }
        f.negate_if(dt, choice);
    }

    fn odd_multiples<const N: usize>(&self, base: &Entry<F>, count: usize) -> [Entry<F>; N] {
        let f = &self.field;
        let mut points: [_; N] = core::array::from_fn(|_| f.zeros());
        let points = &mut points[..count.min(N)];
        self.odd_projective_multiples(self.lift(base), points);
        let mut inverses: [_; N] = f.zeros();
        f.invert_all(&mut inverses, points, |point: &[_; 4]| &point[3]);
        core::array::from_fn(|index| match points.get(index) {
            Some([entry @ .., _]) => entry.each_ref().map(|c| f.product(c, &inverses[index])),
            None => f.zeros(),
        })
    }
}
