//! kP for a secret k and a point of order n on a Koblitz curve, with no doublings.
//!
//! With b = 1 and a = 0 or 1, squaring each coordinate is an endomorphism tau. Let t be tau if
//! a = 1, and -tau if a = 0. Then t^2 = t - 2 in either case, and k can be written in base t.
//!
//! An r in Z\[t\] takes P to the neutral point only if n divides the norm |r|^2. So most additions
//! here cannot be exceptional, that is, meet equal, opposite or neutral points.

use super::lambda::Lambda;
use super::tau_adic::{Expansion, MAX_DEGREE, SPACING};
use super::{Coefficient, Model};
use crate::arch::frame;
use crate::curve::mul::{Entry, GroupLaw, Multiplier};
use crate::field::{BinaryField, BinaryValues, Values};
use crate::int::Modulus;

/// Whether [`mul`] serves the curve, and scalars of this length.
pub fn applies<F: BinaryField>(model: &Model<F>, bits: usize) -> bool {
    matches!((&model.a, &model.b), (Coefficient::Zero | Coefficient::One, Coefficient::One))
        && (bits..=MAX_DEGREE).contains(&model.field.bits())
}

/// kP, in about 2M + 3.5S for each bit of the field.
pub fn mul<F: BinaryField>(
    model: &Model<F>,
    order: &Modulus,
    k: &Multiplier,
    point: Lambda<F>,
) -> Lambda<F> {
    frame::wiped_on(model, F::allowance(62), |model| {
        let (f, degree) = (&model.field, model.field.bits());
        let table = &mut f.zero_table();
        digit_multiples(model, table, &point);
        // tau^m is the identity. So t^m is 1, or -1 if t = -tau and m is odd.
        let negative_period = matches!(model.a, Coefficient::Zero) && degree % 2 == 1;
        let digits = Expansion::new(k.words, degree, negative_period);
        let select = |index| {
            let ((number, negative), mut entry) = (digits.digit(index), f.zeros());
            f.lookup(&mut entry, table, number);
            model.negate_if(&mut entry, negative);
            entry
        };

        let last = Expansion::len(degree) - 1;
        let mut sum = model.lift(&select(last));
        if let Some(factor) = k.randomizer {
            model.randomize(&mut sum, factor);
        }
        for index in (0..last).rev() {
            let entry = select(index);
            let [x, l, z] = &sum.0;
            sum =
                Lambda([f.conjugate(x, SPACING), f.conjugate(l, SPACING), f.conjugate(z, SPACING)]);

            // The sum is t^4 sP and the entry dP. None of s, t^4 s + d and t^4 s - d is zero, as
            // they are odd. Each has a size below 4.2 * 2^(m/2 - 2 index) + 9.4, whose square is
            // below 2^length. While that is below n, the addition is not exceptional.
            let length = (degree + 7).saturating_sub(SPACING * index).max(9);
            if length < order.bits() {
                model.add_distinct(&mut sum, &entry);
            } else {
                model.add(&mut sum, &entry);
            }
        }
        sum
    })
}

/// Fills the table with dP for each digit d. No addition here is exceptional: no sum or difference
/// of its operands has a norm above 23, and n exceeds that.
#[inline(never)]
fn digit_multiples<F: BinaryField>(
    model: &Model<F>,
    table: &mut [Entry<Model<F>, 2>; 8],
    p: &Lambda<F>,
) {
    let f = &model.field;
    let t = |point: &Lambda<F>| {
        let image = Lambda(point.0.each_ref().map(|value| f.squared(value)));
        if matches!(model.a, Coefficient::Zero) { image.negated(f) } else { image }
    };
    let (tp, minus_p) = (t(p), p.negated(f));
    let mut twice_tp = tp.copied(f);
    model.double(&mut twice_tp, 1);
    let eleven = model.sum_distinct(&twice_tp, &minus_p);
    let points: &mut [_; 8] = &mut f.zero_table();
    points[0] = p.copied(f).0;
    points[1] = model.sum_distinct(&t(&tp), &minus_p).0; // t^2 - 1 = t - 3
    points[2] = model.sum_distinct(&tp, &minus_p).0; // t - 1
    points[3] = model.sum_distinct(&tp, p).0; // t + 1
    points[4] = model.sum_distinct(&t(&twice_tp), p).0; // 2t^2 + 1 = 2t - 3
    points[6] = model.sum_distinct(&twice_tp, p).0; // 2t + 1
    points[7] = model.sum_distinct(&eleven, &tp).negated(f).0; // 1 - 3t
    points[5] = eleven.0; // 2t - 1
    model.normalize_all(table, points);
}
