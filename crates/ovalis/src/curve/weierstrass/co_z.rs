//! Addition of Jacobian points that share a Z (Meloni, "New point addition formulae for ECC
//! applications"; Goundar, Joye, Miyaji, Rivain and Venelli, "Scalar multiplication on Weierstrass
//! elliptic curves from co-Z arithmetic").
//!
//! The points must have different X. Each result is for a Z that is `ratio` times the old one.

use super::jacobian::{Jacobian, rescale};
use super::{Affine, Model};
use crate::arch::Routine;
use crate::curve::mul::GroupLaw;
use crate::field::{Field, Values};
use crate::tuning::FUSES_TABLES;

/// (X, Y), with Z kept elsewhere.
pub type CoZ<F> = [<F as Field>::Element; 2];

/// What P + Q and P - Q have in common, for 3M + 1S. It sets `ratio` to X2 - X1 and `x_sum` to
/// (X1 + X2) ratio^2, and moves P to the new Z.
pub fn chord<F: Field>(
    f: &F,
    [ratio, x_sum]: [&mut F::Element; 2],
    [x1, y1]: &mut CoZ<F>,
    [x2, _]: &CoZ<F>,
) {
    let [factor, w2] = &mut f.zeros();
    f.sub(ratio, x2, x1);
    f.square(factor, ratio);
    f.mul(w2, x2, factor);
    f.scale(x1, factor);
    f.add(x_sum, x1, w2);
    f.sub_lazy(factor, w2, x1, 2);
    f.scale(y1, factor);
}

/// Finishes what [`chord`] began, in 1M + 1S: P + Q for rise = Y2 - Y1, and P - Q for rise = -Y2 -
/// Y1. Y1 and Y2 are taken before P moves to the new Z.
pub fn third_point<F: Field>(
    f: &F,
    [x, y]: &mut CoZ<F>,
    [x1, y1]: &CoZ<F>,
    x_sum: &F::Element,
    rise: &F::Element,
) {
    let mut term = f.zero();
    f.square(&mut term, rise);
    f.sub(x, &term, x_sum);
    f.sub_lazy(y, x1, x, 2);
    f.mul(&mut term, rise, y);
    f.sub(y, &term, y1);
}

called_in_firmware! {
    /// out = P + Q, and P moves to the same Z.
    pub fn add<F: Field>(
        f: &F,
        out: &mut CoZ<F>,
        ratio: &mut F::Element,
        p: &mut CoZ<F>,
        q: &CoZ<F>,
    ) {
        if FUSES_TABLES {
            let state = &mut f.zeros::<5>();
            f.copy_all(&mut state[..2], p);
            if f.fused(Routine::JacobianAddCoZ, state, q, 1) {
                f.copy_all(p, &state[..2]);
                f.copy_all(out, &state[2..4]);
                return f.copy(ratio, &state[4]);
            }
        }
        let [x_sum, rise] = &mut f.zeros();
        f.sub_lazy(rise, &q[1], &p[1], 2);
        chord(f, [ratio, x_sum], p, q);
        third_point(f, out, p, x_sum, rise);
    }
}

/// Makes the co-Z pair P and 2P. Both arguments start as P, which must not have order 2. `point` is
/// doubled, and the affine copy is rescaled to its Z.
pub fn first_pair<F: Field>(model: &Model<F>, affine: &mut Affine<F>, point: &mut Jacobian<F>) {
    model.double(point, 1);
    rescale(&model.field, affine, &point.0[2]);
}

/// Fills the table with P, 3P, 5P, ... in affine coordinates, for 8M + 3S each and one inversion.
///
/// P's order is an odd prime above every multiplier, so no (2i + 1)P is ±2P.
pub fn odd_multiples<F: Field>(
    model: &Model<F>,
    base: &Affine<F>,
    table: &mut [Affine<F>],
    ratios: &mut [F::Element],
) {
    let f = &model.field;
    let (Some((first, rest)), Some((inverse, ratios))) =
        (table.split_first_mut(), ratios.split_first_mut())
    else {
        return;
    };
    f.copy_all(first, base);
    let mut double = model.neutral();
    model.assign(&mut double, base);
    first_pair(model, first, &mut double);

    let Jacobian([step @ .., z]) = &mut double;
    let mut previous = &*first;
    for (entry, ratio) in rest.iter_mut().zip(&mut *ratios) {
        add(f, entry, ratio, step, previous);
        f.scale(z, ratio);
        previous = entry;
    }
    f.copy_all(first, base);

    // Each entry's Z is the one before it times its ratio, so one inverse unwinds them all.
    f.invert(inverse, z);
    for (entry, ratio) in rest.iter_mut().zip(ratios).rev() {
        rescale(f, entry, inverse);
        f.scale(inverse, ratio);
    }
}
