//! Operations in affine coordinates. They are right for points of any order.

use super::{Affine, Model};
use crate::field::{BinaryField, BinaryValues, Values};
use crate::int::Choice;

impl<F: BinaryField> Model<F> {
    /// Whether (x + y) y = (x + a) x^2 + b.
    pub(super) fn contains(&self, [x, y]: &Affine<F>) -> Choice {
        let f = &self.field;
        let right = self.b.add(f, &f.product(&self.a.add(f, x), &f.squared(x)));
        f.equals(&f.product(&f.sum(x, y), y), &right)
    }

    /// The y of the point with this x whose y/x has this low bit (SEC 1, section 2.3.4).
    pub(super) fn decompress_vartime(&self, x: &F::Element, bit: bool) -> Option<F::Element> {
        let f = &self.field;
        if f.is_zero(x).is_true_vartime() {
            // The point of order 2 is always written with a zero bit.
            return (!bit).then(|| self.root_b.add(f, x));
        }
        // z = y/x has z^2 + z = x + a + b/x^2.
        let c = self.b.mul_add(f, &f.squared(&f.inverse_vartime(x)), &self.a.add(f, x));
        if f.trace(&c).is_true_vartime() {
            return None;
        }
        let z = f.solve_quadratic(&c);
        let y = f.product(x, &z);
        Some(if f.encode(&z).bit(0).is_true_vartime() == bit { y } else { f.sum(&y, x) })
    }

    /// P + Q for points that are not neutral, and whether the sum is neutral.
    pub(super) fn add_affine(&self, p: &Affine<F>, q: &Affine<F>) -> (Affine<F>, Choice) {
        let (f, [x1, y1], [x2, y2]) = (&self.field, p, q);
        let (dx, dy) = (f.sum(x1, x2), f.sum(y1, y2));
        let same_x = f.is_zero(&dx);
        let opposite = same_x & f.equals(&dy, x1);

        // The slope of the chord, or that of the tangent, (x^2 + y) / x.
        let mut fraction = [dy, f.copied(&dx)];
        f.copy_all_if(&mut fraction, &[f.sum(&f.squared(x1), y1), f.copied(x1)], same_x);
        let slope = f.product(&fraction[0], &f.inverse(&fraction[1]));
        let x3 = self.a.add(f, &f.sum(&f.sum(&f.squared(&slope), &slope), &dx));
        let y3 = f.sum(&f.product(&slope, &f.sum(x1, &x3)), &f.sum(&x3, y1));
        ([x3, y3], opposite)
    }

    /// Whether P = 2Q for some Q, which holds just if x + a has trace 0 (Knudsen, "Elliptic scalar
    /// multiplication using point halving").
    pub(super) fn is_double(&self, x: &F::Element) -> Choice {
        !self.field.trace(&self.a.add(&self.field, x))
    }

    /// Whether P = 4Q for some Q, on a curve whose number of points is a multiple of 4.
    ///
    /// If P is a double and l^2 + l = x + a, one half of P has an x whose square is y + lx. A
    /// square has the same trace as its root, so `is_double` can test that half from y + lx. The
    /// other half gives the same answer: it differs by the point of order 2, which is a double.
    pub(super) fn is_quadruple(&self, [x, y]: &Affine<F>) -> Choice {
        let f = &self.field;
        let l = f.solve_quadratic(&self.a.add(f, x));
        self.is_double(x) & self.is_double(&f.sum(y, &f.product(&l, x)))
    }
}
