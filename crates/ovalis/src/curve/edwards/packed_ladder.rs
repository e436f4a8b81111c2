//! The ladder of X25519 and X448 with its four coordinates in vector lanes, for one operation at a time.

use core::array::from_fn;

use super::ladder::quotient_of_sums;
use crate::arch::scrubbed_to;
use crate::curve::mul::Multiplier;
use crate::field::lanes::{Arrangement, Element, Formula, LaneField, PACKED_STACK_BYTES};
use crate::field::{PrimeField, Values};
use crate::int::{Choice, Uint};
use crate::tuning::HAS_PACKED_FORMULAS;

/// Replaces the u of P, which is below p, by that of kP, and says whether it did. It does not where
/// the scalar kernels are quicker, or for a multiplier with countermeasures.
#[inline(always)]
pub fn mul<F: PrimeField>(f: &F, a24: &F::Element, u: &mut Uint, k: &Multiplier) -> bool {
    HAS_PACKED_FORMULAS
        && k.randomizer.is_none()
        && LaneField::with(f, (Formula::LadderStep, Arrangement::Packed), &mut |lanes| {
            scrubbed_to::<PACKED_STACK_BYTES, _>(|| climb(f, lanes, a24, u, k))
        })
}

fn climb<F: PrimeField>(f: &F, lanes: &LaneField, a24: &F::Element, u: &mut Uint, k: &Multiplier) {
    let (x, one, a24) = (f.element(u), f.one(), f.encode(a24));
    let start =
        [Uint::ONE, Uint::ONE, f.encode(&f.sum(&x, &one)), f.encode(&f.difference(&x, &one))];
    let state = &mut [lanes.element(|lane| &start[lane % 4])];
    let operand = &mut [lanes.element(|lane| if lane == 0 { u } else { &a24 }), Element::ZERO];
    // Each step swaps where a bit differs from the one above it.
    let mut above = Choice::NO;
    for bit in (0..k.bits).rev().map(|index| k.bit(index)) {
        operand[1].0[0] = (bit ^ core::mem::replace(&mut above, bit)).mask();
        lanes.run(Formula::LadderStep, state, operand, 1);
    }
    let values = lanes.encode(&lanes.sum(&state[0], &Element::ZERO));
    let mut points: [_; 4] = from_fn(|lane| f.element(&values[lane]));
    let (first, second) = points.split_at_mut(2);
    f.copy_all_if(first, second, above);
    quotient_of_sums(f, u, &first[0], &first[1]);
}
