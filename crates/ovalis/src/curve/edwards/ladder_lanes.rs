//! The ladder of X25519 and X448 in vector lanes, with a scalar and a point of its own in each.

use core::array::from_fn;

use super::EdwardsCurve;
use crate::arch::WORD_BITS;
use crate::field::PrimeField;
use crate::field::lanes::{Arrangement, Each, Element, Formula, LaneField};
use crate::int::{Timing, Uint, bits_at};

/// Curve25519 or Curve448 over a [`LaneField`], whose kernels have its coefficient.
pub struct LadderLanes<'a> {
    pub field: &'a LaneField,
}

impl LadderLanes<'_> {
    /// Runs the work on the same curve in lanes, if it can be. It is one of the two.
    pub(super) fn with<F: PrimeField>(curve: &EdwardsCurve<F>, run: &mut dyn FnMut(&LadderLanes)) {
        LaneField::with(curve.field(), (Formula::LadderStep, Arrangement::Batch), &mut |field| {
            run(&LadderLanes { field })
        });
    }

    /// The u of each kP, or 0 if that is neutral. Neither k nor the u of P is longer than p.
    pub fn mul(&self, k: &Each<&Uint>, u: &Each<&Uint>) -> Each<Uint> {
        let f = self.field;
        let u = f.element(|lane| u[lane]);
        let mut state = [f.one, f.one, f.sum(&u, &f.one), f.difference(&u, &f.one)];
        // Each step swaps where a bit differs from the one above it.
        let differences = k.map(|k| {
            Uint(from_fn(|word| k.0[word] ^ bits_at(&k.0, word * WORD_BITS + 1, WORD_BITS)))
        });
        let write_swaps = |[.., swaps]: &mut [Element; 3], index: usize| {
            let lanes = swaps.0.iter_mut().zip(&differences);
            lanes.for_each(|(swap, bits)| *swap = bits.bit(index).mask());
        };
        // They are written a turn early, since a vector that was just written is slow to load.
        let operands = &mut [(); 2].map(|()| [u, Element::ZERO, Element::ZERO]);
        write_swaps(&mut operands[(f.bits() - 1) % 2], f.bits() - 1);
        for index in (0..f.bits()).rev() {
            write_swaps(&mut operands[(index + 1) % 2], index.saturating_sub(1));
            f.run(Formula::LadderStep, &mut state, &operands[index % 2], 1);
        }
        let ([plus, minus, other @ ..], is_odd) =
            (&mut state, f.vector(|lane| k[lane].bit(0).mask()));
        f.copy_if(plus, &other[0], &is_odd);
        f.copy_if(minus, &other[1], &is_odd);
        let inverse = f.inverse(&f.difference(plus, minus), Timing::Constant);
        f.encode(&f.product(&f.sum(plus, minus), &inverse))
    }
}
