//! The group law in Jacobian coordinates. Formulas carry their names in Bernstein and Lange's
//! Explicit-Formulas Database.

use super::{Affine, Model, Shape, co_z};
use crate::arch::Routine;
use crate::curve::mul::{GroupLaw, Lattice};
use crate::field::{Field, Values};
use crate::int::{Choice, Uint};

/// (X, Y, Z) stands for (X/Z^2, Y/Z^3), or for the neutral point if Z = 0.
pub struct Jacobian<F: Field>(pub [F::Element; 3]);

impl<F: Field> Model<F> {
    /// dbl-2009-l for a = 0 (2M + 5S), dbl-2001-b for a = -3 (3M + 5S), else dbl-2007-bl
    /// (1M + 8S + 1D). With M = 3X^2 + aZ^4 and S = 4XY^2, each gives
    /// (M^2 - 2S : M(S - X') - 8Y^4 : 2YZ). That is right for every point: Z' is zero just when
    /// the point is neutral or has order 2.
    pub(super) fn double_formula(&self, Jacobian([x, y, z]): &Jacobian<F>) -> Jacobian<F> {
        let f = &self.field;
        let yy = f.squared(y);
        let yyyy = f.squared(&yy);
        let (m, half_s, z3) = match self.shape {
            Shape::Zero => {
                let xx = f.squared(x);
                let half_s = f.twice_product([x, &xx], [&yy, &yyyy]);
                (f.thrice(&xx), half_s, f.product(&f.lazy_sum(y, y, 2), z))
            }
            Shape::MinusThree => {
                let zz = f.squared(z);
                let third = f.product(&f.lazy_difference(x, &zz, 2), &f.lazy_sum(x, &zz, 2));
                let half_s = f.product(&f.lazy_sum(x, x, 2), &yy);
                (f.thrice(&third), half_s, f.twice_product([y, &yy], [z, &zz]))
            }
            Shape::General => {
                let (xx, zz) = (f.squared(x), f.squared(z));
                let m = f.sum(&f.thrice(&xx), &f.times_constant(&f.squared(&zz), &self.a));
                (m, f.twice_product([x, &xx], [&yy, &yyyy]), f.twice_product([y, &yy], [z, &zz]))
            }
        };
        let s = f.twice(&half_s);
        let x3 = f.difference(&f.squared(&m), &f.twice(&s));
        let rise = f.product(&m, &f.lazy_difference(&s, &x3, 2));
        let y3 = f.difference(&rise, &f.twice(&f.twice(&f.twice(&yyyy))));
        Jacobian([x3, y3, z3])
    }

    /// madd-2007-bl, 7M + 4S. Opposite points give Z' = 0 and X' = r^2, which is the neutral point.
    /// Equal points give (0, 0, 0), and a neutral P gives Z' = 0: both are wrong.
    pub(super) fn add_formula(
        &self,
        Jacobian([x1, y1, z1]): &Jacobian<F>,
        [x2, y2]: &Affine<F>,
    ) -> Jacobian<F> {
        let f = &self.field;
        let zz = f.squared(z1);
        let h = f.difference(&f.product(x2, &zz), x1);
        let r = f.twice(&f.difference(&f.product(&f.product(y2, z1), &zz), y1));
        let hh = f.squared(&h);
        let i = f.twice(&f.twice(&hh));
        let (j, v) = (f.product(&h, &i), f.product(x1, &i));
        let x3 = f.difference(&f.difference(&f.squared(&r), &j), &f.twice(&v));
        let rise = f.product(&r, &f.lazy_difference(&v, &x3, 2));
        let y3 = f.difference(&rise, &f.product(&f.lazy_sum(y1, y1, 2), &j));
        Jacobian([x3, y3, f.twice_product([z1, &zz], [&h, &hh])])
    }

    pub(super) fn is_neutral(&self, Jacobian([_, _, z]): &Jacobian<F>) -> Choice {
        self.field.is_zero(z)
    }

    /// Whether `add_distinct`, given a P that is not neutral, met equal points.
    fn met_equal_points(&self, Jacobian([x, _, z]): &Jacobian<F>) -> Choice {
        self.field.is_zero(x) & self.field.is_zero(z)
    }
}

/// (x, y) = (x u^2, y u^3): the same point, for a Z that is u times as large.
pub(super) fn rescale<F: Field>(f: &F, x: &mut F::Element, y: &mut F::Element, u: &F::Element) {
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

    #[cfg_attr(target_os = "none", inline(never))]
    fn assign(&self, Jacobian([x, y, z]): &mut Jacobian<F>, entry: &Affine<F>) {
        self.field.copy(x, &entry[0]);
        self.field.copy(y, &entry[1]);
        *z = self.field.one();
    }

    /// The neutral point gives (0, 0).
    fn normalize(&self, Jacobian([x, y, z]): &Jacobian<F>) -> Affine<F> {
        let f = &self.field;
        let [mut x, mut y] = [f.copied(x), f.copied(y)];
        rescale(f, &mut x, &mut y, &f.inverse(z));
        [x, y]
    }

    fn randomize(&self, Jacobian([x, y, z]): &mut Jacobian<F>, factor: &Uint) {
        let (f, scale) = (&self.field, self.field.element(factor));
        rescale(f, x, y, &scale);
        f.scale(z, &scale);
        for (coordinate, &random) in [x, y, z].into_iter().zip(factor.words()) {
            f.disguise(coordinate, random);
        }
    }

    #[cfg_attr(small, inline(always))]
    #[cfg_attr(not(small), inline)]
    fn double(&self, point: &mut Jacobian<F>, times: usize) {
        let routine = match self.shape {
            Shape::Zero => Routine::JacobianDoubleZero,
            Shape::MinusThree => Routine::JacobianDoubleMinusThree,
            Shape::General => Routine::JacobianDouble,
        };
        if !self.field.fused(routine, &mut point.0, core::slice::from_ref(&self.a), times) {
            (0..times).for_each(|_| *point = self.double_formula(point));
        }
    }

    #[inline]
    fn add_distinct(&self, point: &mut Jacobian<F>, entry: &Affine<F>) {
        if !self.field.fused(Routine::JacobianAdd, &mut point.0, entry, 1) {
            *point = self.add_formula(point, entry);
        }
    }

    /// Computes the sum and the double, and selects.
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
        self.add_distinct(point, entry);
        if was_neutral || self.met_equal_points(point).is_true_vartime() {
            self.assign(point, entry);
            self.double(point, usize::from(!was_neutral));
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

    #[cfg_attr(target_os = "none", inline(never))]
    fn fill_odd_multiples<const N: usize>(
        &self,
        table: &mut [Affine<F>; N],
        base: &Affine<F>,
        count: usize,
    ) {
        co_z::odd_multiples(self, base, &mut table[..count.min(N)], &mut self.field.zeros::<N>());
    }
}
