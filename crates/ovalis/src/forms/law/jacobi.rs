//! Jacobi quartics and intersections (Hisil, Wong, Carter and Dawson, "Faster group operations on
//! elliptic curves" and "Jacobi quartic curves revisited"). The additions are unified.
//!
//! The constants `a` and `b` hold the equation's a and e, or a and a - 1 on the quartic with e = 1.

use super::{Law, Operand, Tuple};
use crate::field::{Field, Values};
use crate::forms::small::Small;

impl<F: Field> Law<F> {
    /// 8M + 3S + 3D, or 7M + 3S + 3D.
    pub(super) fn add_quartic(
        &self,
        [x1, y1, t1, z1, ..]: &Tuple<F>,
        [x2, y2, t2, z2, ..]: &Tuple<F>,
        operand: Operand,
    ) -> Tuple<F> {
        let f = &self.field;
        let (xx, yy, tt) = (f.product(x1, x2), f.product(y1, y2), f.product(t1, t2));
        let (zz, ett) = (self.times_z(z1, z2, operand), f.times_constant(&tt, &self.b));
        let (xy, tz) =
            (f.cross_sum([x1, x2, &xx], [y1, y2, &yy]), f.cross_sum([t1, t2, &tt], [z1, z2, &zz]));
        let (below, xx2) = (f.difference(&zz, &ett), f.twice(&xx));
        let first = f.product(&f.sum(&yy, &f.times_constant(&xx2, &self.a)), &f.sum(&zz, &ett));
        let y3 = f.sum(&first, &f.product(&f.times_constant(&xx2, &self.b), &tz));
        self.quartic_point([&xy, &below], |_, _| y3)
    }

    /// The point with x = U/W and y = Y/W^2, as (2UW, 2Y, 2U^2, 2W^2), in 3S. The closure computes
    /// Y, and is given U^2 and W^2.
    fn quartic_point(
        &self,
        [u, w]: [&F::Element; 2],
        y: impl FnOnce(&F::Element, &F::Element) -> F::Element,
    ) -> Tuple<F> {
        let f = &self.field;
        let (uu, ww) = (f.squared(u), f.squared(w));
        let x = f.twice_product([u, &uu], [w, &ww]);
        let y = f.twice(&y(&uu, &ww));
        match self.system {
            super::System::JacobiQuartic => self.point([x, y, f.twice(&uu), f.twice(&ww)]),
            _ => self.point([f.twice(&x), y, f.twice(&uu), f.twice(&ww)]),
        }
    }

    /// The double whose x is U/W has y = (2Y^4 - aU^2 - W^2)/W^2. 4S + 1D.
    fn quartic_double(&self, uw: [&F::Element; 2], yy: &F::Element) -> Tuple<F> {
        let f = &self.field;
        self.quartic_point(uw, |uu, ww| {
            f.difference(&f.twice(&f.squared(yy)), &f.sum(&f.times_constant(uu, &self.a), ww))
        })
    }

    /// U = 2XY and W = 2Z^2 + 2aX^2 - Y^2: 8S + 2D.
    pub(super) fn double_quartic(&self, [x, y, _, z, ..]: &Tuple<F>) -> Tuple<F> {
        let f = &self.field;
        let (xx, yy) = (f.squared(x), f.squared(y));
        let w = f.difference(&f.twice(&f.sum(&f.squared(z), &f.times_constant(&xx, &self.a))), &yy);
        self.quartic_double([&f.twice_product([x, &xx], [y, &yy]), &w], &yy)
    }

    /// add-2008-hwcd, on (2XZ, Y, X^2, Z^2): 7M + 3S + 1D, or 6M + 3S + 1D.
    pub(super) fn add_monic_quartic(
        &self,
        [r1, y1, xx1, zz1, ..]: &Tuple<F>,
        [r2, y2, xx2, zz2, ..]: &Tuple<F>,
        operand: Operand,
    ) -> Tuple<F> {
        let f = &self.field;
        let (a, b) = (f.twice(&f.product(xx1, xx2)), f.twice(&self.times_z(zz1, zz2, operand)));
        let (c, d) = (f.product(r1, r2), f.product(y1, y2));
        let norms = f.product(&f.sum(xx1, zz1), &f.sum(xx2, zz2));
        let g = f.sum(&f.twice(&f.sum(&norms, &d)), &f.times_constant(&c, &self.b));
        let fg = f.product(&f.sum(&f.sum(&a, &b), &c), &g);
        let uw = [&f.cross_sum([r1, r2, &c], [y1, y2, &d]), &f.difference(&b, &a)];
        self.quartic_point(uw, |uu, ww| f.difference(&fg, &f.sum(uu, ww)))
    }

    /// U = 2XZY and W = Z^4 - X^4: 2M + 5S + 1D.
    pub(super) fn double_monic_quartic(&self, [r, y, xx, zz, ..]: &Tuple<F>) -> Tuple<F> {
        let f = &self.field;
        let w = f.product(&f.difference(zz, xx), &f.sum(zz, xx));
        self.quartic_double([&f.product(r, y), &w], &f.squared(y))
    }

    /// (S, C, D, Z, SC, DZ), in 2M.
    pub(super) fn with_products(&self, [s, c, d, z]: [F::Element; 4]) -> Tuple<F> {
        let (sc, dz) = (self.field.product(&s, &c), self.field.product(&d, &z));
        [s, c, d, z, sc, dz]
    }

    /// add-2008-hwcd: 11M + 1S + 2D, or 10M + 1S + 2D.
    pub(super) fn add_intersection(
        &self,
        [s1, c1, d1, z1, sc1, dz1]: &Tuple<F>,
        [s2, c2, d2, z2, sc2, dz2]: &Tuple<F>,
        operand: Operand,
    ) -> Tuple<F> {
        let k = &self.field;
        let f = self.times_z(c1, z2, operand);
        let [e, g, h, fe, hg] =
            [(s1, d2), (d1, s2), (z1, c2), (sc1, dz2), (dz1, sc2)].map(|(a, b)| k.product(a, b));
        let first = k.difference(dz1, &k.times_constant(sc1, &self.a));
        let correction = k.difference(&k.times_constant(&fe, &self.a), &hg);
        self.with_products([
            k.difference(&k.product(&k.sum(&h, &f), &k.sum(&e, &g)), &k.sum(&fe, &hg)),
            k.sum(&k.product(&k.sum(&h, &e), &k.difference(&f, &g)), &k.difference(&hg, &fe)),
            k.sum(&k.product(&first, &k.sum(sc2, dz2)), &correction),
            k.difference(&k.squared(&k.sum(&h, &g)), &k.twice(&hg)),
        ])
    }

    /// Z' and D' are (DZ)^2 + a(SC)^2 and (DZ)^2 - a(SC)^2, and C' + Z' = 2C^2 (S^2 + C^2).
    /// 2M + 5S + 1D.
    pub(super) fn double_intersection(&self, [_, c, _, _, sc, dz]: &Tuple<F>) -> Tuple<F> {
        let f = &self.field;
        let (scsc, dzdz) = (f.squared(sc), f.squared(dz));
        let twisted = f.times_constant(&scsc, &self.a);
        let z3 = f.sum(&dzdz, &twisted);
        let c3 = f.difference(&f.twice(&f.sum(&scsc, &f.squared_times(c, 2))), &z3);
        let s3 = f.twice_product([sc, &scsc], [dz, &dzdz]);
        self.with_products([s3, c3, f.difference(&dzdz, &twisted), z3])
    }
}
