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
            if !self.repeats {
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
