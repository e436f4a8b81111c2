//! kP for a secret k by the Montgomery ladder on co-Z points, in 11M + 5S a bit and no table.
//!
//! 2M of that cost keeps Z up to date. Recovering Z at the end instead would divide by the x of P,
//! and P-256 has a point with x = 0.

use super::jacobian::Jacobian;
use super::{Affine, Model, co_z};
use crate::arch::{WORD_BITS, portable};
use crate::curve::mul::{GroupLaw, Multiplier, MultiplierWords};
use crate::field::{Field, Values};
use crate::int::{Choice, Modulus, bits_at};

/// sum = kP, for a point of order n.
pub fn mul<F: Field>(
    model: &Model<F>,
    sum: &mut Jacobian<F>,
    order: &Modulus,
    k: &Multiplier,
    point: &Affine<F>,
) {
    let f = &model.field;

    // The ladder needs a leading 1 at a fixed place, so a multiple of n is added to k. With N the
    // multiple 2^s n that has `top` bits, one of k + N and k + 2N has exactly `top + 1` bits.
    let (mut padded, bits) = k.widened(order);
    let top = bits + 1;
    let multiple = shifted_left(order, top - order.bits());
    portable::add(&mut *padded, &multiple);
    let too_short = !Choice::from_low_bit(bits_at(&*padded, top, 1));
    portable::add_masked(&mut *padded, &multiple, too_short.mask());
    let bit = |index| Choice::from_low_bit(bits_at(&*padded, index, 1));

    let mut start = model.lift(point);
    if let Some(factor) = k.randomizer {
        model.randomize(&mut start, factor);
    }
    let mut low = f.copied_all(point);
    co_z::first_pair(model, &mut low, &mut start);
    let Jacobian([mut high @ .., mut z]) = start;
    let ([mut total, mut difference], [mut ratio, mut x_sum]) = (f.zero_table(), f.zeros());

    // The pair is (mP, (m + 1)P) for the bits m read so far. No addition is exceptional while
    // m + 1 < n, which holds as long as m is shorter than n.
    let tail = top + 2 - order.bits();
    for index in (tail..top).rev() {
        f.swap_all_if(&mut low, &mut high, bit(index));
        let rise = f.lazy_difference(&high[1], &low[1], 2);
        let fall = f.lazy_difference(&f.negated(&high[1]), &low[1], 2);
        co_z::chord(f, [&mut ratio, &mut x_sum], &mut low, &high);
        co_z::third_point(f, &mut total, &low, &x_sum, &rise);
        co_z::third_point(f, &mut difference, &low, &x_sum, &fall);
        f.scale(&mut z, &ratio);

        co_z::add(f, &mut low, &mut ratio, &mut total, &difference);
        f.scale(&mut z, &ratio);
        core::mem::swap(&mut high, &mut total);
        f.swap_all_if(&mut low, &mut high, bit(index));
    }

    // The last bits can meet the neutral point, as k = 0, 1, n - 2 and n - 1 do, so they go
    // through the complete addition.
    let [x, y] = low;
    *sum = Jacobian([x, y, z]);
    for index in (0..tail).rev() {
        model.double(sum, 1);
        let mut next = Jacobian(f.copied_all(&sum.0));
        model.add(&mut next, point);
        f.copy_all_if(&mut sum.0, &next.0, bit(index));
    }
}

/// 2^shift n.
fn shifted_left(order: &Modulus, shift: usize) -> MultiplierWords {
    core::array::from_fn(|index| match (index * WORD_BITS).checked_sub(shift) {
        Some(start) => bits_at(order.words(), start, WORD_BITS),
        None if index == shift / WORD_BITS => {
            bits_at(order.words(), 0, WORD_BITS) << (shift % WORD_BITS)
        }
        None => 0,
    })
}
