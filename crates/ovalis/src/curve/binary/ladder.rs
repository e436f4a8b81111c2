//! kP for a secret k and any point that is not neutral, by the ladder of López and Dahab ("Fast
//! multiplication on elliptic curves over GF(2^m) without precomputation").
//!
//! The ladder starts from the neutral point (1, 0), so leading zeros of k need no care. No step
//! gives the invalid pair (0, 0): an addition would need two equal points, but they differ by P,
//! and a doubling would need b = 0.

use super::{Affine, Model};
use crate::curve::mul::Multiplier;
use crate::field::{BinaryField, Field, Values};
use crate::int::Choice;

/// (X, Z), which stands for the points with x = X/Z.
pub type XOnly<F> = [<F as Field>::Element; 2];

/// kP and (k + 1)P. A bit costs 5M + 4S, and 1D unless b = 1.
pub fn mul<F: BinaryField>(model: &Model<F>, k: &Multiplier, x: &F::Element) -> [XOnly<F>; 2] {
    let f = &model.field;
    let scale = k.randomizer.map_or_else(|| f.one(), |factor| f.element(factor));
    let mut sum = [f.product(x, &scale), f.copied(&scale)];
    let mut double = [scale, f.zero()];

    // `double` is the greater multiple just if the last bit was set. The sum is symmetric.
    let mut last_bit = Choice::NO;
    for index in (0..k.bits).rev() {
        let bit = k.bit(index);
        let (u, v) = (f.product(&double[0], &sum[1]), f.product(&sum[0], &double[1]));
        f.copy_all_if(&mut double, &sum, bit ^ last_bit);
        last_bit = bit;

        // 2(X, Z) = ((X^2 + sqrt(b) Z^2)^2, X^2 Z^2), and the sum is (x (u + v)^2 + uv, (u + v)^2).
        let (xx, zz) = (f.squared(&double[0]), f.squared(&double[1]));
        let uv = f.product(&u, &v);
        f.square(&mut sum[1], &f.sum(&u, &v));
        let root = model.root_b.mul_add(f, &zz, &xx);
        f.mul(&mut double[1], &xx, &zz);
        let xz = f.product(x, &sum[1]);
        f.square(&mut double[0], &root);
        f.add(&mut sum[0], &xz, &uv);
    }
    f.swap_all_if(&mut double, &mut sum, last_bit);
    [double, sum]
}

/// Both affine coordinates of kP, from the ladder's result and P. kP must not be neutral.
pub fn recover<F: BinaryField>(
    f: &F,
    [[x1, z1], [x2, z2]]: &[XOnly<F>; 2],
    [x, y]: &Affine<F>,
) -> Affine<F> {
    // y1 = (x + x1)((X1 + x Z1)(X2 + x Z2) + (x^2 + y) Z1 Z2) / (x Z1 Z2) + y.
    let (xz1, xz2) = (f.product(x, z1), f.product(x, z2));
    let inverse = f.inverse(&f.product(&xz2, z1));
    let x3 = f.product(&f.product(x1, &xz2), &inverse);
    let first = f.product(&f.sum(x1, &xz1), &f.sum(x2, &xz2));
    let second = f.product(&f.sum(&f.squared(x), y), &f.product(z1, z2));
    let slope = f.product(&f.sum(&first, &second), &inverse);
    let y3 = f.sum(&f.product(&f.sum(x, &x3), &slope), y);

    // If (k + 1)P is neutral, kP is -P. This also covers x = 0: then P has order 2, so either kP or
    // (k + 1)P is neutral.
    let mut point = [x3, y3];
    f.copy_all_if(&mut point, &[f.copied(x), f.sum(x, y)], f.is_zero(z2));
    point
}
