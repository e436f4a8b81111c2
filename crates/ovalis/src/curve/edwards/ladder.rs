//! Montgomery's ladder ("Speeding the Pollard and elliptic curve methods of factorization").
//!
//! The ladder starts from the neutral point (1, 0), so leading zeros of k need no care. It is right
//! for every u of the curve and of its twist, with Z = 0 for a neutral result; u = 0 gives X/Z = 0
//! or Z = 0.

use ovalis_formulas::ladder;

use crate::arch::{Routine, WORD_BITS};
use crate::curve::formulas::Over;
use crate::curve::mul::Multiplier;
use crate::field::{Field, Values};
use crate::int::{Choice, Uint, Word, bits_at};

pub struct Ladder<F: Field> {
    /// (A + 2)/4.
    pub a24: F::Element,
    /// Whether that is below 2^26, as the fused step needs.
    pub is_small: bool,
}

impl<F: Field> Ladder<F> {
    pub fn new(f: &F, a: &F::Element) -> Self {
        let two = f.twice(&f.one());
        let a24 = f.product(&f.sum(a, &two), &f.inverse_vartime(&f.twice(&two)));
        Self { is_small: f.encode(&a24).bits_vartime() <= 26, a24 }
    }

    /// The u of kP, or 0 if kP is neutral; and whether kP is neutral.
    pub fn mul(&self, f: &F, k: &Multiplier, u: F::Element) -> (F::Element, Choice) {
        let scale = k.randomizer.map_or_else(|| f.one(), |factor| f.element(factor));
        let x = f.product(&u, &scale);
        let (c, d) = (f.sum(&x, &scale), f.difference(&x, &scale));
        let mut state = [f.copied(&scale), scale, c, d, f.zero()];
        let mut operand = [u, f.copied(&self.a24), f.zero()];
        let may_fuse = self.is_small && f.bits() > WORD_BITS;

        // The first point is the greater multiple just if the last bit was set, so each step swaps
        // where a bit differs from the one above it.
        let (mut above, mut top): (Word, _) = (0, k.bits);
        while top > 0 {
            let count = top.min(WORD_BITS);
            top -= count;
            let bits = bits_at(k.words, top, count) << (WORD_BITS - count);
            let swaps = bits ^ bits >> 1 ^ above << (WORD_BITS - 1);
            above = bits >> (WORD_BITS - count) & 1;
            if may_fuse {
                f.decode(&mut state[4], &Uint::from_word(swaps));
                if f.fused(Routine::LadderSteps, &mut state, &operand, count) {
                    continue;
                }
            }
            let [points @ .., _] = &mut state;
            for index in 1..=count {
                let swap = Choice::from_low_bit(swaps >> (WORD_BITS - index));
                operand[2] = f.make(|flag| f.copy_if(flag, &f.one(), swap));
                if !(may_fuse && f.fused(Routine::LadderStep, points, &operand, 1)) {
                    self.step(f, points, &operand[0], swap);
                }
            }
        }
        let (first, second) = state.split_at_mut(2);
        f.copy_all_if(first, second, Choice::from_low_bit(above));
        let z = f.product(&f.lazy_difference(&first[0], &first[1], 4), &f.one());
        (f.product(&f.lazy_sum(&first[0], &first[1], 4), &f.inverse(&z)), f.is_zero(&z))
    }

    /// One step as separate field operations, for a field that has no fused routine.
    pub fn step(&self, f: &F, state: &mut [F::Element; 4], u: &F::Element, swap: Choice) {
        *state = ladder::step(&Over(f), state, [u, &self.a24], swap);
    }
}
