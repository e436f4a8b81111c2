//! Lambda coordinates (Oliveira, López, Aranha and Rodríguez-Henríquez, "Two is the fastest prime:
//! lambda coordinates for binary elliptic curves").
//!
//! A point (x, y) is held as x and l = x + y/x. That excludes the point with x = 0, which has order
//! 2, so these coordinates serve only the subgroup of order n.

use super::{Affine, Model};
use crate::curve::mul::GroupLaw;
use crate::field::{BinaryField, Field, Values};
use crate::int::{Choice, Uint};

/// (X, L, Z), which stands for x = X/Z and l = L/Z, or for the neutral point if Z = 0.
pub struct Lambda<F: Field>(pub [F::Element; 3]);

/// A table entry: the affine (x, l).
type Entry<F> = [<F as Field>::Element; 2];

impl<F: BinaryField> Lambda<F> {
    /// Converts (x, y) with no inversion, by taking Z = x.
    pub fn from_affine(f: &F, [x, y]: Affine<F>) -> Self {
        let xx = f.squared(&x);
        let l = f.sum(&xx, &y);
        Self([xx, l, x])
    }

    pub fn copied(&self, f: &F) -> Self {
        Self(f.copied_all(&self.0))
    }

    pub fn negated(&self, f: &F) -> Self {
        let [x, l, z] = &self.0;
        Self([f.copied(x), f.sum(l, z), f.copied(z)])
    }

    pub fn is_neutral(&self, f: &F) -> Choice {
        f.is_zero(&self.0[2])
    }
}

impl<F: BinaryField> Model<F> {
    /// Converts back to (x, y), where y = x(x + l).
    pub(super) fn to_affine(&self, point: &Lambda<F>) -> Affine<F> {
        let [x, l] = self.normalize(point);
        let y = self.field.product(&x, &self.field.sum(&x, &l));
        [x, y]
    }

    /// P + Q in 8M + 2S, or in 11M + 2S if Q has a Z. It also returns A = L1 Z2 + L2 Z1, which is
    /// zero exactly when P = Q.
    ///
    /// Z3 is zero if P = -Q, as it should be, but also if P = Q or either is neutral.
    fn chord(
        &self,
        Lambda([x1, l1, z1]): &Lambda<F>,
        [x2, l2]: [&F::Element; 2],
        z2: Option<&F::Element>,
    ) -> (Lambda<F>, F::Element) {
        let f = &self.field;
        let times_z2 = |value| z2.map_or_else(|| f.copied(value), |z2| f.product(value, z2));
        let (u2, l2z1) = (f.product(x2, z1), f.product(l2, z1));
        let u1 = times_z2(x1);
        let a = f.sum(&times_z2(l1), &l2z1);
        let b = f.squared(&f.sum(&u1, &u2));
        let (au1, au2, ab) = (f.product(&a, &u1), f.product(&a, &u2), f.product(&a, &b));
        let x3 = f.product(&au1, &au2);
        let (square, abz) = (f.squared(&f.sum(&au2, &b)), times_z2(&ab));
        let (product, z3) = (f.product(&abz, &f.sum(l1, z1)), f.product(&abz, z1));
        (Lambda([x3, f.sum(&square, &product), z3]), a)
    }

    /// P + Q, where P is not Q and neither is neutral.
    pub(crate) fn sum_distinct(&self, p: &Lambda<F>, Lambda([x, l, z]): &Lambda<F>) -> Lambda<F> {
        self.chord(p, [x, l], Some(z)).0
    }

    /// P + Q, for any points of the subgroup.
    pub(super) fn sum_vartime(&self, mut p: Lambda<F>, q: Lambda<F>) -> Lambda<F> {
        let (f, [x, l, z]) = (&self.field, &q.0);
        if p.is_neutral(f).is_true_vartime() {
            return q;
        }
        if q.is_neutral(f).is_true_vartime() {
            return p;
        }
        let (sum, a) = self.chord(&p, [x, l], Some(z));
        if f.is_zero(&a).is_true_vartime() {
            self.double(&mut p, 1);
            return p;
        }
        sum
    }

    /// Converts points that are not neutral to entries, with one inversion (Montgomery's trick).
    pub(super) fn normalize_all(&self, entries: &mut [Entry<F>], points: &[[F::Element; 3]]) {
        let f = &self.field;
        // Until its turn comes, an entry holds the product of every Z before its own.
        let mut product = f.one();
        for (entry, [.., z]) in entries.iter_mut().zip(points) {
            let next = f.product(&product, z);
            entry[0] = core::mem::replace(&mut product, next);
        }
        let mut inverse = f.inverse(&product);
        for (entry, [x, l, z]) in entries.iter_mut().zip(points).rev() {
            let scale = f.product(&inverse, &entry[0]);
            inverse = f.product(&inverse, z);
            *entry = [f.product(x, &scale), f.product(l, &scale)];
        }
    }
}

impl<F: BinaryField> GroupLaw<2> for Model<F> {
    type Field = F;
    type Point = Lambda<F>;

    fn field(&self) -> &F {
        &self.field
    }

    fn neutral(&self) -> Lambda<F> {
        Lambda([self.field.one(), self.field.one(), self.field.zero()])
    }

    fn lift(&self, [x, l]: &Entry<F>) -> Lambda<F> {
        Lambda([self.field.copied(x), self.field.copied(l), self.field.one()])
    }

    fn normalize(&self, Lambda([x, l, z]): &Lambda<F>) -> Entry<F> {
        let inverse = self.field.inverse(z);
        [self.field.product(x, &inverse), self.field.product(l, &inverse)]
    }

    fn randomize(&self, point: &mut Lambda<F>, factor: &Uint) {
        let factor = self.field.element(factor);
        point.0.iter_mut().for_each(|value| *value = self.field.product(value, &factor));
    }

    /// 4M + 4S, and 1D unless a is 0 or 1. Z stays zero if it is.
    fn double(&self, Lambda([x, l, z]): &mut Lambda<F>, times: usize) {
        let f = &self.field;
        for _ in 0..times {
            let (zz, ll, lz, xz) = (f.squared(z), f.squared(l), f.product(l, z), f.product(x, z));
            let t = self.a.mul_add(f, &zz, &f.sum(&ll, &lz));
            let xzxz = f.squared(&xz);
            f.mul(z, &t, &zz);
            let tlz = f.product(&t, &lz);
            f.square(x, &t);
            f.add(l, &f.sum(&xzxz, z), &f.sum(&tlz, x));
        }
    }

    fn add_distinct(&self, point: &mut Lambda<F>, entry: &Entry<F>) {
        *point = self.chord(point, entry.each_ref(), None).0;
    }

    fn add(&self, point: &mut Lambda<F>, entry: &Entry<F>) {
        let f = &self.field;
        let (mut sum, a) = self.chord(point, entry.each_ref(), None);
        let mut double = self.lift(entry);
        self.double(&mut double, 1);
        f.copy_all_if(&mut sum.0, &double.0, f.is_zero(&a));
        f.copy_all_if(&mut sum.0, &self.lift(entry).0, point.is_neutral(f));
        *point = sum;
    }

    fn add_vartime(&self, point: &mut Lambda<F>, entry: &Entry<F>) {
        let (sum, _) = self.chord(point, entry.each_ref(), None);
        if sum.is_neutral(&self.field).is_true_vartime() {
            return self.add(point, entry);
        }
        *point = sum;
    }

    fn negate_if(&self, [_, l]: &mut Entry<F>, choice: Choice) {
        let opposite = self.field.sum(l, &self.field.one());
        self.field.copy_if(l, &opposite, choice);
    }

    fn odd_multiples<const N: usize>(&self, base: &Entry<F>, count: usize) -> [Entry<F>; N] {
        let mut step = self.lift(base);
        self.double(&mut step, 1);
        // No addition is exceptional, since an odd multiple below the order is never 2P.
        let (mut multiple, mut entries) = (self.lift(base), self.field.zero_table());
        let points: &mut [_; N] = &mut self.field.zero_table();
        let points = &mut points[..count.min(N)];
        for (index, point) in points.iter_mut().enumerate() {
            if index > 0 {
                multiple = self.sum_distinct(&multiple, &step);
            }
            self.field.copy_all(point, &multiple.0);
        }
        self.normalize_all(&mut entries, points);
        entries
    }
}
