//! Addition of any points, on any twisted Edwards curve.

use super::Model;
use crate::curve::mul::{GroupLaw, Multiplier};
use crate::field::{Field, Values};
use crate::int::{Choice, Uint};

/// (X, Y, Z, T), which stands for (X/Z, Y/Z), with XY = ZT.
pub struct Extended<F: Field>(pub [F::Element; 4]);

impl<F: Field> Extended<F> {
    /// Converts the completed coordinates (E, G, H, F), in 4M.
    #[inline]
    pub fn from_completed(k: &F, [e, g, h, f]: &[F::Element; 4]) -> Self {
        Self([k.product(e, f), k.product(g, h), k.product(f, g), k.product(e, h)])
    }

    fn neutral(f: &F) -> Self {
        Self([f.zero(), f.one(), f.one(), f.zero()])
    }

    /// Whether the point is (0, 1). Testing x is not enough, as (0, -1) is on the curve too.
    pub fn is_neutral(&self, f: &F) -> Choice {
        let [x, y, z, _] = &self.0;
        f.is_zero(x) & f.equals(y, z)
    }
}

impl<F: Field> Model<F> {
    /// P + Q. The unified law and its dual each give either the sum or all zeros, and at least one
    /// gives the sum (Bernstein and Lange, "A complete set of addition laws for incomplete Edwards
    /// curves").
    pub(super) fn add_complete(
        &self,
        Extended([x1, y1, z1, t1]): &Extended<F>,
        Extended([x2, y2, z2, t2]): &Extended<F>,
    ) -> Extended<F> {
        let f = &self.field;
        let both = |u, v| [f.lazy_sum(&u, &v, 2), f.lazy_difference(&u, &v, 2)];
        let [e, dual_f] = both(f.product(x1, y2), f.product(y1, x2));
        let [dual_g, h] = self.plus_and_minus_a(&f.product(y1, y2), &f.product(x1, x2));
        let [g, below] = both(f.product(z1, z2), f.times_constant(&f.product(t1, t2), &self.d));
        let [dual_e, dual_h] = both(f.product(t1, z2), f.product(z1, t2));

        let mut sum = Extended::from_completed(f, &[e, g, h, below]);
        let dual = Extended::from_completed(f, &[dual_e, dual_g, dual_h, dual_f]);
        let failed = sum.0.iter().fold(Choice::YES, |all, value| all & f.is_zero(value));
        f.copy_all_if(&mut sum.0, &dual.0, failed);
        sum
    }

    fn double_extended(&self, Extended([x, y, z, _]): &Extended<F>) -> Extended<F> {
        Extended::from_completed(self.field(), &self.double_projective([x, y, z]).0)
    }

    /// kP for a point of any order: for each bit, a doubling and an addition that may be dropped.
    pub(super) fn mul_complete(&self, k: &Multiplier, point: &Extended<F>) -> Extended<F> {
        let f = &self.field;
        let scale = k.randomizer.map_or_else(|| f.one(), |factor| f.element(factor));
        let scaled = |point: &Extended<F>| {
            Extended(point.0.each_ref().map(|value| f.product(value, &scale)))
        };
        let point = scaled(point);
        (0..k.bits).rev().fold(scaled(&Extended::neutral(f)), |sum, index| {
            let mut sum = self.double_extended(&sum);
            let next = self.add_complete(&sum, &point);
            f.copy_all_if(&mut sum.0, &next.0, k.bit(index));
            sum
        })
    }

    pub(super) fn mul_complete_vartime(&self, k: &Uint, point: &Extended<F>) -> Extended<F> {
        (0..k.bits_vartime()).rev().fold(Extended::neutral(&self.field), |sum, index| {
            let sum = self.double_extended(&sum);
            if k.bit(index).is_true_vartime() { self.add_complete(&sum, point) } else { sum }
        })
    }
}
