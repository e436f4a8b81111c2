//! Montgomery's ladder ("Speeding the Pollard and elliptic curve methods of factorization").
//!
//! The ladder starts from the neutral point (1, 0), so leading zeros of k need no care. It is right
//! for every u of the curve and of its twist, with Z = 0 for a neutral result; u = 0 gives X/Z = 0
//! or Z = 0.

use ovalis_formulas::ladder;

use super::standard::quotient_allowance;
use super::{EdwardsCurve, packed_ladder};
use crate::arch::{Routine, WORD_BITS, frame, portable};
use crate::curve::Domain;
use crate::curve::formulas::Over;
use crate::curve::mul::Multiplier;
use crate::field::{Field, PrimeField, Values};
use crate::int::{Choice, Uint, Word};
use crate::{Error, Result};

/// What X25519 and X448 ask of their curves. It stands in for `Group`, because a `dyn Group` would
/// make a program link every operation of the engine.
pub trait Rfc7748: Sync {
    fn domain(&self) -> &Domain;

    /// Replaces the u of P by that of kP, or by 0 if kP is neutral. It starts below 2p, and P may be
    /// on the twist.
    fn ladder(&self, u: &mut Uint, k: &Multiplier) -> Result<()>;

    only_with_lanes!(
        /// Runs a batch's work on this curve in vector lanes, unless it has none.
        fn in_lanes(&self, run: &mut dyn FnMut(&super::LadderLanes));
    );
}

impl<F: PrimeField> Rfc7748 for EdwardsCurve<F>
where
    Self: Sync,
{
    fn domain(&self) -> &Domain {
        &self.domain
    }

    fn ladder(&self, u: &mut Uint, k: &Multiplier) -> Result<()> {
        frame::wiped(quotient_allowance::<F>(), || {
            let ladder = self.ladder.as_ref().ok_or(Error::CurveMismatch)?;
            let p = &self.domain.parameters.modulus;
            let is_large = !u.is_below(p);
            portable::sub_masked(&mut u.0, &p.0, is_large.mask());
            if !packed_ladder::mul(self.field(), &ladder.a24, u, k) {
                // Both curves have a small a24. Saying so keeps the unfused step out of firmware.
                ladder.climb(self.field(), u, k, true);
            }
            self.checked(())
        })
    }

    only_with_lanes!(
        fn in_lanes(&self, run: &mut dyn FnMut(&super::LadderLanes)) {
            super::LadderLanes::with(self, run);
        }
    );
}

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

    /// Replaces the u of P by that of kP, or by 0 if kP is neutral. Returns whether it is.
    pub fn mul(&self, f: &F, u: &mut Uint, k: &Multiplier) -> Choice {
        self.climb(f, u, k, self.is_small && f.bits() > WORD_BITS)
    }

    #[inline(always)]
    fn climb(&self, f: &F, u: &mut Uint, k: &Multiplier, may_fuse: bool) -> Choice {
        let (state, operand) = (&mut f.zeros::<5>(), &mut f.zeros::<2>());
        let [scale, same, c, d, x] = state;
        f.decode(&mut operand[0], u);
        f.copy(&mut operand[1], &self.a24);
        f.decode(scale, k.randomizer.unwrap_or(&Uint::ONE));
        f.copy(same, scale);
        f.mul(x, &operand[0], scale);
        f.add(c, x, scale);
        f.sub(d, x, scale);

        // The first point is the greater multiple just if the last bit was set, so each step swaps
        // where a bit differs from the one above it.
        let (mut above, mut top): (Word, _) = (0, k.bits);
        while top > 0 {
            let count = (top - 1) % WORD_BITS + 1;
            top -= count;
            let bits = k.words.get(top / WORD_BITS).unwrap_or(&0) << (WORD_BITS - count);
            let swaps = bits ^ bits >> 1 ^ above << (WORD_BITS - 1);
            above = bits >> (WORD_BITS - count) & 1;
            if may_fuse {
                f.decode(&mut state[4], &Uint::from_word(swaps));
                if f.fused(Routine::LadderSteps, state, operand, count) {
                    continue;
                }
            }
            let [points @ .., _] = state;
            for index in 1..=count {
                let swap = Choice::from_low_bit(swaps >> (WORD_BITS - index));
                self.step(f, points, &operand[0], swap);
            }
        }
        let (first, second) = state.split_at_mut(2);
        f.copy_all_if(first, second, Choice::from_low_bit(above));
        quotient_of_sums(f, u, &first[0], &first[1])
    }

    /// One step as separate field operations, for a field that has no fused routine.
    pub fn step(&self, f: &F, state: &mut [F::Element; 4], u: &F::Element, swap: Choice) {
        *state = ladder::step(&Over(f), state, [u, &self.a24], swap);
    }
}

called_in_firmware!(
    /// out = (a + b)/(a - b), for lazy sums of two terms. If a = b it gives 0, and returns true.
    pub fn quotient_of_sums<F: Field>(
        f: &F,
        out: &mut Uint,
        a: &F::Element,
        b: &F::Element,
    ) -> Choice {
        let [u, v, inverse] = &mut f.zeros();
        f.sub_lazy(u, a, b, 4);
        f.mul(v, u, &f.one());
        let is_zero = f.is_zero(v);
        f.invert(inverse, v);
        f.add_lazy(u, a, b, 4);
        f.mul(v, u, inverse);
        f.encode_into(out, v);
        is_zero
    }
);
