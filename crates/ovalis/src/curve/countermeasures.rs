//! The operations on a hardened curve: randomised against power analysis, and checked against faults
//! (Biehl, Meyer and Müller, "Differential fault attacks on elliptic curve cryptosystems").

use zeroize::Zeroizing;

use super::mul::Multiplier;
use super::{Coordinates, CurveRef, Engine, Group, Hardening, Order};
use crate::arch::{frame, valgrind};
use crate::int::{Choice, Uint};
use crate::{Error, Result};

/// It is a trait object so that a curve which is hardened at run time can bring this code along, and
/// a program that hardens no curve does not link it.
pub trait Countermeasures {
    /// out = kP for a point of order n, as (k + rn)P.
    fn mul(&self, out: &mut Coordinates, k: &Multiplier, point: &Coordinates) -> Result<()>;

    /// The same for a shared secret. A fault can leave a point on the curve, as a changed sign or
    /// digit does (Blömer, Otto and Seifert, "Sign change fault attacks on elliptic curve
    /// cryptosystems"). So two products, each blinded afresh, must agree.
    fn agree(&self, out: &mut Coordinates, k: &Multiplier, point: &Coordinates) -> Result<()>;

    /// out = kG, for a k below n.
    fn mul_generator(&self, out: &mut Coordinates, k: &Uint) -> Result<()>;

    /// Sets two zeros to ECDSA's r = x(kG) and s = (z + rd) / k. Either may stay zero. The check reads
    /// z afresh, since a signature of a wrong z has the right one's r.
    fn ecdsa(
        &self,
        signature: [&mut Uint; 2],
        z: &dyn Fn() -> Uint,
        d: &Uint,
        k: &Uint,
    ) -> Result<()>;
}

impl<C: CurveRef> Countermeasures for C {
    fn mul(&self, out: &mut Coordinates, k: &Multiplier, point: &Coordinates) -> Result<()> {
        frame::wiped_on(self, frame::SCHEME, |curve| {
            let (hardening, domain) = (setting(curve)?, curve.domain());
            let k = Zeroizing::new(domain.order().reduce(k.words));
            let mut words = Zeroizing::new([0; _]);
            let bits = hardening.blind(&mut words, domain.order().value(), &k)?;
            let scale = hardening.scale(domain)?;
            let blinded = Multiplier { words: &*words, bits, randomizer: Some(&scale) };
            curve.group().mul(out, &blinded, point)?;
            check(curve.group(), out, k.is_zero())
        })
    }

    fn agree(&self, out: &mut Coordinates, k: &Multiplier, point: &Coordinates) -> Result<()> {
        self.mul(out, k, point)?;
        if !setting(self)?.repeats() {
            return Ok(());
        }
        frame::wiped(frame::COPYING, || {
            let again = &mut { Coordinates::BLANK };
            self.mul(again, k, point)?;
            require(out.x.equals(&again.x) & out.y.equals(&again.y))
        })
    }

    /// A table has no rows for the longer scalar k + rn, so with one this computes rG + (k - r)G for
    /// a random r.
    fn mul_generator(&self, out: &mut Coordinates, k: &Uint) -> Result<()> {
        if self.table().is_none() {
            let domain = self.domain();
            return self.mul(out, &Multiplier::residue(k, domain.order()), domain.generator());
        }
        frame::wiped_on(self, frame::SCHEME, |curve| {
            let (hardening, group, order) =
                (setting(curve)?, curve.group(), curve.domain().order());
            let k = Zeroizing::new(order.reduce(k.low_words(order.len())));
            let [first, second] = &hardening.shares(order, &k)?;
            let share = |scalar: &Uint| {
                let scale = hardening.scale(curve.domain())?;
                let k =
                    Multiplier { randomizer: Some(&scale), ..Multiplier::residue(scalar, order) };
                let table = curve.table().ok_or(Error::Fault)?;
                Coordinates::computed(|out| curve.group().mul_table(out, &k, table))
            };
            out.set(group.add(&share(first)?, &share(second)?))?;
            check(group, out, k.is_zero())
        })
    }

    /// Verification checks that r = x((z/s)G + (r/s)Q). With Q = dG that is r = x(k'G) for
    /// k' = (z + rd) / s, so the signer verifies by running its own two steps the other way round.
    fn ecdsa(
        &self,
        [r, s]: [&mut Uint; 2],
        z: &dyn Fn() -> Uint,
        d: &Uint,
        k: &Uint,
    ) -> Result<()> {
        frame::wiped(frame::COPYING, || {
            commit(self, r, k)?;
            masked_quotient(self, s, [&z(), r, d], k)?;
            // Public: this is the signature. If it is refused, its k is thrown away.
            valgrind::mark_public(r);
            valgrind::mark_public(s);
            if !setting(self)?.repeats() || (r.is_zero() | s.is_zero()).is_true_vartime() {
                return Ok(());
            }
            let [nonce, again] = &mut *Zeroizing::new([Uint::ZERO; 2]);
            masked_quotient(self, nonce, [&z(), r, d], s)?;
            commit(self, again, nonce)?;
            require(again.equals(r))
        })
    }
}

impl Hardening {
    /// kP for any point. Its order is unknown, so the scalar stays as it is.
    pub(super) fn mul_any<G: Group + ?Sized>(
        self,
        group: &G,
        k: &Multiplier,
        point: &Coordinates,
    ) -> Result<Coordinates> {
        frame::wiped_on(group, frame::SCHEME, |group| {
            let scale = self.scale(group.domain())?;
            let product = group.mul_any(&Multiplier { randomizer: Some(&scale), ..*k }, point)?;
            check(group, &product, product.neutral).map(|()| product)
        })
    }
}

/// A curve hands out its countermeasures only if it has the setting.
#[inline(always)]
fn setting(curve: &impl CurveRef) -> Result<Hardening> {
    curve.hardening().ok_or(Error::Fault)
}

/// r = x(kG) modulo n, into a zero.
#[inline(never)]
fn commit(curve: &impl CurveRef, r: &mut Uint, k: &Uint) -> Result<()> {
    frame::wiped_on(curve, frame::HELPERS, |curve| {
        let point = &mut { Coordinates::BLANK };
        curve.mul_generator(point, k)?;
        curve.domain().write_x_modulo_order(r, point);
        Ok(())
    })
}

/// out = (z + rd) / divisor, as (tz + r(td)) / (t divisor) for a random t. So a secret never meets a
/// number that an attacker knows.
#[inline(never)]
fn masked_quotient(
    curve: &impl CurveRef,
    out: &mut Uint,
    [z, r, d]: [&Uint; 3],
    divisor: &Uint,
) -> Result<()> {
    frame::wiped_on(curve, frame::SCHEME, |curve| {
        let (order, t) = (Order::of(curve), setting(curve)?.factor(curve.domain().order_bits())?);
        let [top, bottom, term] = &mut *Zeroizing::new([*d, *divisor, *z]);
        for number in [&mut *top, bottom, term] {
            *number = order.mul(number, &t)?;
        }
        *top = order.mul(top, r)?;
        *top = order.add(top, term);
        *out = order.div(top, bottom)?;
        Ok(())
    })
}

fn check<G: Group + ?Sized>(group: &G, point: &Coordinates, is_neutral: Choice) -> Result<()> {
    require((group.contains(point)? | point.neutral) & !(point.neutral ^ is_neutral))
}

pub(super) fn require(is_sound: Choice) -> Result<()> {
    // Public: only a fault makes it false.
    is_sound.declassify().then_some(()).ok_or(Error::Fault)
}

#[cfg(test)]
mod tests {
    use core::cell::Cell;

    use super::*;
    use crate::catalog;

    #[test]
    fn a_misread_digest_is_not_signed() {
        let curve = catalog::P256.harden(Hardening::new(|out| {
            out.fill(0x5a);
            Ok(())
        }));
        let sign = |first_reading| {
            let reading = Cell::new(first_reading);
            let z = || Uint::from_word(reading.replace(7));
            let [r, s] = &mut [Uint::ZERO; 2];
            curve.ecdsa([r, s], &z, &Uint::from_word(3), &Uint::from_word(5))
        };
        assert_eq!([7, 6].map(sign), [Ok(()), Err(Error::Fault)]);
    }
}
