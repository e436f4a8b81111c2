//! Edwards curves in projective coordinates (Bernstein, Birkner, Joye, Lange and Peters, "Twisted
//! Edwards curves"). The constants are a and d.

use super::{Law, Operand, System, Tuple};
use crate::field::{Field, Values};
use crate::forms::small::Small;

impl<F: Field> Law<F> {
    fn twisted(&self, value: &F::Element) -> F::Element {
        match self.system {
            System::Edwards => self.field.copied(value),
            _ => self.field.times_constant(value, &self.a),
        }
    }

    /// add-2008-bbjlp: 10M + 1S + 1D, or 9M + 1S + 1D. The twist costs 1D.
    pub(super) fn add_edwards(
        &self,
        [x1, y1, z1, ..]: &Tuple<F>,
        [x2, y2, z2, ..]: &Tuple<F>,
        operand: Operand,
    ) -> Tuple<F> {
        let f = &self.field;
        let (xx, yy, zz) = (f.product(x1, x2), f.product(y1, y2), self.times_z(z1, z2, operand));
        let (base, m) = (f.squared(&zz), f.times_constant(&f.product(&xx, &yy), &self.b));
        let (below_x, below_y) = (f.sum(&base, &m), f.difference(&base, &m));
        self.point([
            f.product(&f.product(&zz, &below_y), &f.cross_sum([x1, x2, &xx], [y1, y2, &yy])),
            f.product(&f.product(&zz, &below_x), &f.difference(&yy, &self.twisted(&xx))),
            f.product(&below_x, &below_y),
        ])
    }

    /// dbl-2008-bbjlp: 3M + 4S. The twist costs 1D.
    pub(super) fn double_edwards(&self, [x, y, z, ..]: &Tuple<F>) -> Tuple<F> {
        let f = &self.field;
        let (xx, yy) = (f.squared(x), f.squared(y));
        let axx = self.twisted(&xx);
        let below_x = f.sum(&yy, &axx);
        let below_y = f.difference(&f.twice(&f.squared(z)), &below_x);
        self.point([
            f.product(&f.twice_product([x, &xx], [y, &yy]), &below_y),
            f.product(&f.difference(&yy, &axx), &below_x),
            f.product(&below_x, &below_y),
        ])
    }
}
