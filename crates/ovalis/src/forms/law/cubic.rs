//! The forms y^2 = x^3 + c2 x^2 + c1 x + c0. The constant `a` is the equation's own. Legendre's
//! form is first shifted by x -> x + b to remove its x^2 term, and `a` is the shifted curve's.

use super::{Law, Operand, System, Tuple};
use crate::field::{Field, Values};
use crate::forms::small::Small;

impl<F: Field> Law<F> {
    /// add-1998-cmo-2: 12M + 2S, or 9M + 2S.
    pub(super) fn add_projective(
        &self,
        [x1, y1, z1, ..]: &Tuple<F>,
        [x2, y2, z2, ..]: &Tuple<F>,
        operand: Operand,
    ) -> Tuple<F> {
        let f = &self.field;
        let [x, y, z] = [x1, y1, z1].map(|value| self.times_z(value, z2, operand));
        let [run, rise] =
            [(x2, &x), (y2, &y)].map(|(end, start)| f.difference(&f.product(end, z1), start));
        let square = f.squared(&run);
        let (cube, start) = (f.product(&run, &square), f.product(&square, &x));
        let end = f.difference(&f.product(&f.squared(&rise), &z), &f.sum(&cube, &f.twice(&start)));
        let y3 =
            f.difference(&f.product(&rise, &f.difference(&start, &end)), &f.product(&cube, &y));
        self.point([f.product(&run, &end), y3, f.product(&cube, &z)])
    }

    /// dbl-2007-bl: 5M + 6S + 1D, or 7M + 3S if a = -3.
    pub(super) fn double_projective(&self, [x, y, z, ..]: &Tuple<F>) -> Tuple<F> {
        let f = &self.field;
        let s = f.twice(&f.product(y, z));
        let r = f.product(y, &s);
        let rr = f.squared(&r);
        let (w, b) = if self.is_a_minus_three {
            (f.thrice(&f.product(&f.difference(x, z), &f.sum(x, z))), f.twice(&f.product(x, &r)))
        } else {
            let xx = f.squared(x);
            let w = f.sum(&f.times_constant(&f.squared(z), &self.a), &f.thrice(&xx));
            (w, f.twice_product([x, &xx], [&r, &rr]))
        };
        let h = f.difference(&f.squared(&w), &f.twice(&b));
        let y3 = f.difference(&f.product(&w, &f.difference(&b, &h)), &f.twice(&rr));
        self.point([f.product(&h, &s), y3, f.cubed(&s)])
    }

    /// Z^2, which only the tripling-oriented form keeps.
    fn z_squared(&self, [_, _, z, zz, ..]: &Tuple<F>) -> F::Element {
        if self.system == System::DikTripling {
            self.field.copied(zz)
        } else {
            self.field.squared(z)
        }
    }

    /// Finishes an addition or a doubling along the line of slope m/Z through (x/Z^2, y/Z^3).
    /// `sum`/Z^2 is the sum of the two operands' x.
    fn reflect(
        &self,
        m: &F::Element,
        [x, y]: [&F::Element; 2],
        sum: &F::Element,
        z: F::Element,
    ) -> Tuple<F> {
        let f = &self.field;
        let (mut x3, mut zz) = (f.difference(&f.squared(m), sum), f.zero());
        if self.system == System::DikTripling {
            zz = f.squared(&z);
            x3 = f.difference(&x3, &f.thrice(&f.times_constant(&zz, &self.a)));
        }
        let y3 = f.difference(&f.product(m, &f.difference(x, &x3)), y);
        self.point([x3, y3, z, zz])
    }

    /// add-2007-bl: 11M + 5S, or 7M + 4S. Tripling-oriented: 11M + 4S + 1D, or 7M + 4S + 1D.
    pub(super) fn add_jacobian(&self, p: &Tuple<F>, q: &Tuple<F>, operand: Operand) -> Tuple<F> {
        let (f, [x1, y1, z1, ..], [x2, y2, z2, ..]) = (&self.field, p, q);
        let zz1 = self.z_squared(p);
        let zz2 = if operand == Operand::General { self.z_squared(q) } else { f.one() };
        let u = self.times_z(x1, &zz2, operand);
        let s = self.times_z(&self.times_z(y1, z2, operand), &zz2, operand);
        let h = f.difference(&f.product(x2, &zz1), &u);
        let m = f.twice(&f.difference(&f.product(&f.product(y2, z1), &zz1), &s));
        let hh = f.squared(&h);
        let i = f.times(4, &hh);
        let (j, v) = (f.product(&h, &i), f.product(&u, &i));
        let z3 = match operand {
            Operand::General => f.product(&f.twice_product([z1, &zz1], [z2, &zz2]), &h),
            Operand::Affine => f.twice_product([z1, &zz1], [&h, &hh]),
        };
        self.reflect(&m, [&v, &f.twice(&f.product(&s, &j))], &f.sum(&j, &f.twice(&v)), z3)
    }

    /// dbl-2007-bl: 1M + 8S + 1D. Tripling-oriented: 2M + 7S + 2D.
    pub(super) fn double_jacobian(&self, p: &Tuple<F>) -> Tuple<F> {
        let (f, [x, y, z, ..]) = (&self.field, p);
        let (xx, yy, zz) = (f.squared(x), f.squared(y), self.z_squared(p));
        let factor = match self.system {
            System::DikTripling => f.times(6, &f.product(&zz, &f.sum(x, &zz))),
            _ => f.squared(&zz),
        };
        let m = f.sum(&f.thrice(&xx), &f.times_constant(&factor, &self.a));
        let yyyy = f.squared(&yy);
        let s = f.twice(&f.twice_product([x, &xx], [&yy, &yyyy]));
        self.reflect(
            &m,
            [&s, &f.times(8, &yyyy)],
            &f.twice(&s),
            f.twice_product([y, &yy], [z, &zz]),
        )
    }

    /// 3P on a tripling-oriented curve, as an isogeny of degree 3 and its dual (Doche, Icart and
    /// Kohel, "Efficient scalar multiplication by isogeny decompositions"): 6M + 6S + 2D.
    pub fn triple(&self, [x, y, z, zz, ..]: &Tuple<F>) -> Tuple<F> {
        let f = &self.field;
        let b = f.times_constant(&f.product(zz, &f.squared(&f.sum(x, &f.thrice(zz)))), &self.a);
        let yy = f.squared(y);
        let (xt, zt) = (f.sum(&yy, &b), f.product(x, z));
        let yt = f.product(y, &f.difference(&yy, &f.thrice(&b)));
        let c = f.squared(&zt);
        let ac = f.times_constant(&c, &self.a);
        let d = f.squared(&f.difference(&f.times(4, &ac), &f.sum(&f.times(9, &c), &xt)));
        let e = f.thrice(&f.product(&ac, &d));
        let x3 = f.difference(&f.squared(&yt), &e);
        let (y3, z3) =
            (f.product(&yt, &f.sum(&x3, &f.times(4, &e))), f.thrice(&f.product(&xt, &zt)));
        let zz3 = f.squared(&z3);
        self.point([x3, y3, z3, zz3])
    }

    /// Addition on a doubling-oriented curve, where the slope is A/C: 11M + 5S + 1D, or by
    /// madd-2007-bl 8M + 4S + 1D.
    pub(super) fn add_dik(
        &self,
        [x1, y1, z1, zz1, ..]: &Tuple<F>,
        [x2, y2, z2, zz2, ..]: &Tuple<F>,
        operand: Operand,
    ) -> Tuple<F> {
        let f = &self.field;
        let (u1, u2, s2) = (self.times_z(x1, z2, operand), f.product(x2, z1), f.product(y2, zz1));
        let (a, b) = (f.difference(&s2, &self.times_z(y1, zz2, operand)), f.difference(&u2, &u1));
        let c = f.product(&b, &self.times_z(z1, z2, operand));
        let (aa, cc, g) = (f.squared(&a), f.squared(&c), f.twice(&f.product(&b, &c)));
        let (z3, d) = (f.twice(&cc), f.product(&u2, &g));
        let zz3 = f.squared(&z3);
        let others = f.sum(&f.sum(&f.product(&u1, &g), &d), &f.times_constant(&z3, &self.a));
        let x3 = f.difference(&f.twice(&aa), &others);
        let base = match operand {
            Operand::General => f.product(&s2, &f.squared(&g)),
            Operand::Affine => f.product(y2, &zz3),
        };
        let rise = f.product(&f.twice_product([&a, &aa], [&c, &cc]), &f.difference(&d, &x3));
        self.point([x3, f.difference(&rise, &base), z3, zz3])
    }

    /// dbl-2007-bl: 2M + 5S + 2D.
    pub(super) fn double_dik(&self, [x, y, _, zz, ..]: &Tuple<F>) -> Tuple<F> {
        let f = &self.field;
        let (xx, yy, u) = (f.squared(x), f.squared(y), f.twice(&f.times_constant(zz, &self.a)));
        let (b, c, yy2) = (f.difference(&xx, &f.times(8, &u)), f.product(&xx, &u), f.twice(&yy));
        let (x3, z3) = (f.squared(&b), f.twice(&yy2));
        let rest = f.sum(&f.times(64, &c), &f.times_constant(&f.difference(&yy2, &c), &self.a));
        let y3 = f.product(&f.twice_product([y, &yy], [&b, &x3]), &f.sum(&x3, &rest));
        let zz3 = f.squared(&z3);
        self.point([x3, y3, z3, zz3])
    }
}
