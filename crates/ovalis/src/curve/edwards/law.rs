//! The group law for running sums (Hisil, Wong, Carter and Dawson, "Twisted Edwards curves
//! revisited").
//!
//! Each formula there ends by multiplying E, F, G and H in pairs. Here the next one starts with
//! that, and so computes T only if it needs it. The addition is the unified one: it has no exception
//! among points of odd order, and none at all if a is a square and d is not.
//!
//! A projective entry is (X, Y, dT, Z), or if a = -1 (Y + X, Y - X, 2dT, 2Z). An affine entry is
//! the first three of these, divided by the fourth.

use core::slice::from_mut;

use super::{Extended, Model, Twist};
use crate::arch::Routine;
use crate::curve::mul::GroupLaw;
use crate::field::{Field, Values};
use crate::int::{Choice, Uint};

/// (E, G, H, F), all lazy.
pub struct Completed<F: Field>(pub [F::Element; 4]);

type Entry<F> = [<F as Field>::Element; 3];
pub type ProjectiveEntry<F> = [<F as Field>::Element; 4];

impl<F: Field> Model<F> {
    /// dbl-2008-bbjlp without its last 3M: 4S, and 1D unless a is 1 or -1. It has no exception.
    pub(crate) fn double_projective(&self, [x, y, z]: [&F::Element; 3]) -> Completed<F> {
        let f = &self.field;
        let (xx, yy, zz) = (f.squared(x), f.squared(y), f.squared(z));
        let [g, h] = self.plus_and_minus_a(&yy, &xx);
        let square = f.squared(&f.lazy_sum(x, y, 2));
        let e = match self.twist {
            Twist::MinusOne => f.lazy_difference(&square, &h, 3),
            Twist::One => f.lazy_difference(&square, &g, 3),
            Twist::General => f.lazy_difference(&square, &f.lazy_sum(&xx, &yy, 2), 3),
        };
        let below = f.lazy_difference(&f.lazy_sum(&zz, &zz, 2), &g, 4);
        Completed([e, g, h, below])
    }

    /// With its first 4M: add-2008-hwcd-3 if a = -1, 7M; else add-2008-hwcd, 8M and 1D unless
    /// a = 1. A projective entry costs 1M more.
    fn add_formula(&self, point: &Completed<F>, entry: &[F::Element]) -> Completed<F> {
        let (f, Extended([x, y, z, t])) = (&self.field, self.extended(point));
        let [first, second, dt, ..] = entry else { return self.neutral() };
        let (e, h) = if self.twist == Twist::MinusOne {
            let b = f.product(&f.lazy_sum(&y, &x, 2), first);
            let a = f.product(&f.lazy_difference(&y, &x, 2), second);
            (f.lazy_difference(&b, &a, 2), f.lazy_sum(&b, &a, 2))
        } else {
            let (xx, yy) = (f.product(&x, first), f.product(&y, second));
            let all = f.product(&f.lazy_sum(&x, &y, 2), &f.lazy_sum(first, second, 2));
            let e = f.lazy_difference(&all, &f.lazy_sum(&xx, &yy, 2), 3);
            let axx = if self.twist == Twist::One { xx } else { f.times_constant(&xx, &self.a) };
            (e, f.lazy_difference(&yy, &axx, 2))
        };
        let c = f.product(&t, dt);
        let d = match entry.get(3) {
            Some(z2) => f.product(&z, z2),
            None => z,
        };
        Completed([e, f.lazy_sum(&d, &c, 2), h, f.lazy_difference(&d, &c, 2)])
    }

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
            *point = self.add_formula(point, entry);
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
    pub(super) fn odd_projective_multiples(
        &self,
        mut point: Completed<F>,
        out: &mut [ProjectiveEntry<F>],
    ) {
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

    /// The opposite of an entry of either kind.
    #[inline]
    pub(super) fn negate_entry(&self, entry: &mut [F::Element]) {
        match self.twist {
            Twist::MinusOne => entry.swap(0, 1),
            _ => entry[0] = self.field.negated(&entry[0]),
        }
        entry[2] = self.field.negated(&entry[2]);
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
            let (k, [e, g, h, f]) = (&self.field, &point.0);
            *point = self.double_projective([&k.product(e, f), &k.product(g, h), &k.product(f, g)]);
        }
    }

    #[inline]
    fn add_distinct(&self, point: &mut Completed<F>, entry: &Entry<F>) {
        self.add(point, entry);
    }

    #[inline]
    fn add(&self, point: &mut Completed<F>, entry: &Entry<F>) {
        if !self.run([Routine::EdwardsAddMinusOne, Routine::EdwardsAddOne], point, entry, 1) {
            *point = self.add_formula(point, entry);
        }
    }

    #[inline(always)]
    fn add_signed(
        &self,
        point: &mut Completed<F>,
        entry: &mut Entry<F>,
        negative: Choice,
        _: bool,
    ) {
        let f = &self.field;
        // Only x86-64 has this routine, and elsewhere its operand is not worth making.
        if cfg!(x86_64_kernels) && self.twist == Twist::MinusOne {
            let [x, y, t] = f.copied_all(entry);
            let operand = [x, y, t, f.make(|flag| f.copy_if(flag, &f.one(), negative))];
            if f.fused(Routine::EdwardsAddSignedMinusOne, &mut point.0, &operand, 1) {
                return;
            }
        }
        self.negate_if(entry, negative);
        self.add(point, entry);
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
