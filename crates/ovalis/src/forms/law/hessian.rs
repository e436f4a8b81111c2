//! Hessian curves. The formulas need no constant.

use super::{Law, Operand, Tuple};
use crate::field::{Field, Values};

impl<F: Field> Law<F> {
    /// Sylvester's formulas, add-2001-jq: 12M, or 10M.
    pub(super) fn add_hessian(
        &self,
        [x1, y1, z1, ..]: &Tuple<F>,
        [x2, y2, z2, ..]: &Tuple<F>,
        operand: Operand,
    ) -> Tuple<F> {
        let f = &self.field;
        let [xz, yz] = [x1, y1].map(|value| self.times_z(value, z2, operand));
        let [xy, yx, zx, zy] =
            [(x1, y2), (y1, x2), (z1, x2), (z1, y2)].map(|(a, b)| f.product(a, b));
        let minor = |a, b, c, d| f.difference(&f.product(a, b), &f.product(c, d));
        self.point([
            minor(&yx, &yz, &xy, &zy),
            minor(&xy, &xz, &yx, &zx),
            minor(&zx, &zy, &xz, &yz),
        ])
    }

    /// dbl-2007-hcd: 3M + 6S, which costs about as much as the other known formula's 7M + 1S.
    pub(super) fn double_hessian(&self, [x, y, z, ..]: &Tuple<F>) -> Tuple<F> {
        self.point(self.tangent(&self.veronese([x, y, z].map(|value| self.field.copied(value)))))
    }

    /// (X^2, Y^2, Z^2, 2XZ, 2YZ, 2XY), in 6S.
    pub(super) fn veronese(&self, [x, y, z]: [F::Element; 3]) -> Tuple<F> {
        let f = &self.field;
        let (xx, yy, zz) = (f.squared(&x), f.squared(&y), f.squared(&z));
        let xz = f.twice_product([&x, &xx], [&z, &zz]);
        let yz = f.twice_product([&y, &yy], [&z, &zz]);
        let xy = f.twice_product([&x, &xx], [&y, &yy]);
        [xx, yy, zz, xz, yz, xy]
    }

    /// The double (Y(Z^3 - X^3) : X(Y^3 - Z^3) : Z(X^3 - Y^3)) in 3M, as
    /// X^3 - Y^3 = (X - Y)(X^2 + XY + Y^2).
    fn tangent(&self, [xx, yy, zz, xz, yz, xy]: &Tuple<F>) -> [F::Element; 3] {
        let f = &self.field;
        [(yz, xy, xz, xx, zz), (xy, xz, yz, yy, zz), (xz, yz, xy, xx, yy)].map(
            |(a, b, uv, uu, vv)| {
                f.product(&f.difference(a, b), &f.sum(uv, &f.twice(&f.sum(uu, vv))))
            },
        )
    }

    /// add-2008-hwcd: 6M + 6S, or 5M + 6S.
    pub(super) fn add_extended_hessian(
        &self,
        [xx1, yy1, zz1, xz1, yz1, xy1]: &Tuple<F>,
        [xx2, yy2, zz2, xz2, yz2, xy2]: &Tuple<F>,
        operand: Operand,
    ) -> Tuple<F> {
        let f = &self.field;
        self.veronese([
            f.difference(&f.product(yy1, xz2), &f.product(xz1, yy2)),
            f.difference(&f.product(xx1, yz2), &f.product(yz1, xx2)),
            f.difference(&f.product(zz1, xy2), &self.times_z(xy1, zz2, operand)),
        ])
    }

    /// dbl-2007-hcd: 3M + 6S.
    pub(super) fn double_extended_hessian(&self, point: &Tuple<F>) -> Tuple<F> {
        self.veronese(self.tangent(point))
    }
}
