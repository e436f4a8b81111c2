//! The hardened setting for RFC 7748 and RFC 8032. A program links it only if it asks for it.

use zeroize::Zeroizing;

use super::{EdwardsBase, Rfc7748};
use crate::Result;
use crate::arch::frame;
use crate::curve::countermeasures::require;
use crate::curve::mul::Multiplier;
use crate::curve::{Domain, Hardening, Parameters};
use crate::int::{Modulus, Uint, is_square_vartime};

impl Hardening {
    /// [`Rfc7748::ladder`], for a k that is as long as the field. The point may be on the twist and
    /// outside the subgroup, so k is blinded with the number of points of the whole group. The result
    /// has no y to check, so two ladders must agree.
    pub(crate) fn ladder(self, curve: &dyn Rfc7748, u: &mut Uint, k: &Uint) -> Result<()> {
        frame::wiped(frame::SCHEME, || {
            let (count, mut again) = (count_points_vartime(curve.domain(), u), Zeroizing::new(*u));
            let climb = |u: &mut Uint| {
                let (mut words, scale) = (Zeroizing::new([0; _]), self.scale(curve.domain())?);
                let bits = self.blind(&mut words, &count, k)?;
                curve.ladder(u, &Multiplier { words: &*words, bits, randomizer: Some(&scale) })
            };
            climb(u)?;
            if !self.repeats() {
                return Ok(());
            }
            climb(&mut again)?;
            require(u.equals(&again))
        })
    }

    /// kG, for a k below the order.
    pub(crate) fn base(
        self,
        (generator, domain): (&dyn EdwardsBase, &Domain),
        out: &mut [Uint; 2],
        k: &Uint,
    ) -> Result<()> {
        frame::wiped(frame::SCHEME, || {
            let (order, scale) = (domain.order(), self.scale(domain)?);
            if generator.is_tabulated() {
                let ([first, second], other_scale) = (self.shares(order, k)?, self.scale(domain)?);
                let shares = [(&first, &scale), (&second, &other_scale)].map(|(share, scale)| {
                    Multiplier { randomizer: Some(scale), ..Multiplier::residue(share, order) }
                });
                generator.base(out, order, &shares)?;
            } else {
                let mut words = Zeroizing::new([0; _]);
                let bits = self.blind(&mut words, order.value(), k)?;
                let blinded = Multiplier { words: &*words, bits, randomizer: Some(&scale) };
                generator.base(out, order, &[blinded])?;
            }
            // In the subgroup only the neutral point has x = 0.
            require(generator.holds(out)? & !(out[0].is_zero() ^ k.is_zero()))
        })
    }
}

/// The number of points on the curve y^2 = x^3 + Ax^2 + x or on its twist, whichever has one with the
/// public x = u, which is below 2p. The two numbers add up to 2(p + 1).
#[inline(never)]
fn count_points_vartime(domain: &Domain, u: &Uint) -> Uint {
    let Parameters { modulus: p, a, order, cofactor, .. } = domain.parameters();
    let (field, mut u) = (Modulus::from_constants(*p, Uint::ZERO), *u);
    field.reduce_once(&mut u);
    // Each of Montgomery's products divides by R, which is a square.
    let inner = field.mul_montgomery(&u, &field.add(&u, a));
    let inner = field.add(&inner, &field.mul_montgomery(&Uint::ONE, &Uint::ONE));

    let (mut on_curve, mut on_both) = (Uint::ZERO, Uint::from_word(2));
    on_curve.add_product(order, cofactor.0[0]);
    on_both.add_product(p, 2);
    match is_square_vartime(&field.mul_montgomery(&u, &inner), p) {
        true => on_curve,
        false => on_both.wrapping_sub(&on_curve),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;
    use std::vec::Vec;

    use ovalis_testkit::SeededRng;

    use super::*;
    use crate::int::Word;
    use crate::{Error, catalog};

    /// Notes each ladder's scalar, and spoils the result of one.
    struct Watched(&'static dyn Rfc7748, Mutex<Vec<Vec<Word>>>, Option<usize>);

    impl Rfc7748 for Watched {
        fn domain(&self) -> &Domain {
            self.0.domain()
        }

        fn ladder(&self, u: &mut Uint, k: &Multiplier) -> Result<()> {
            let mut scalars = self.1.lock().unwrap();
            self.0.ladder(u, k)?;
            u.0[0] ^= Word::from(self.2 == Some(scalars.len()));
            scalars.push(k.words.to_vec());
            Ok(())
        }

        only_with_lanes!(
            fn in_lanes(&self, _: &mut dyn FnMut(&super::super::LadderLanes)) {}
        );
    }

    #[test]
    fn a_blinded_scalar_gives_the_same_product_on_the_curve_and_on_its_twist() {
        let rng = &mut SeededRng(1);
        for curve in [&catalog::CURVE25519 as &dyn Rfc7748, &catalog::CURVE448] {
            let (domain, mut counts) = (curve.domain(), Vec::new());
            let (bits, p) = (domain.field_bits(), domain.parameters().modulus);
            let mut random = || Uint::from_be_bytes(&rng.bytes(56)).unwrap().low_bits(bits);
            // Points of small order, an unreduced u, and random points. No k is clamped, so a
            // multiple of the order alone would show.
            let edges = [
                Uint::ZERO,
                Uint::ONE,
                p.wrapping_sub(&Uint::ONE),
                p.wrapping_add(&Uint::from_word(2)),
            ];
            let points: Vec<_> = edges.into_iter().chain((0..12).map(|_| random())).collect();
            for u in points {
                let (k, mut plain, mut blinded) = (random(), u, u);
                curve
                    .ladder(&mut plain, &Multiplier { words: k.words(), bits, randomizer: None })
                    .unwrap();
                let watched = Watched(curve, Mutex::default(), None);
                Hardening::OS.ladder(&watched, &mut blinded, &k).unwrap();
                assert_eq!(blinded, plain);
                let scalars = watched.1.into_inner().unwrap();
                assert!(scalars.len() == 2 && scalars[0] != scalars[1]);
                counts.push(count_points_vartime(domain, &u));
            }
            assert!(counts[4..].iter().any(|count| *count != counts[4]));

            for struck in 0..2 {
                let watched = Watched(curve, Mutex::default(), Some(struck));
                assert_eq!(
                    Hardening::OS.ladder(&watched, &mut random(), &random()),
                    Err(Error::Fault)
                );
            }
        }
    }
}
