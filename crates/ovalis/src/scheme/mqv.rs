//! Menezes-Qu-Vanstone key agreement (SP 800-56A, 5.7.2.3; SEC 1, section 3.4).

use zeroize::Zeroizing;

use super::{PublicKey, SecretKey, SharedSecret};
use crate::arch::{WORD_BITS, scrubbed};
use crate::curve::mul::Multiplier;
use crate::curve::{Coordinates, Engine, Order, SubgroupPoint};
use crate::int::{Choice, Uint, Word};
use crate::{CurveRef, Error, Hardening, PointFault, Result};

impl<C: CurveRef> SecretKey<C> {
    /// ECMQV, with this as the static key: the x of hs(R + avf(R)Q), where s = r + avf(rG)d.
    ///
    /// In the one-pass scheme the responder's static key stands in for its ephemeral one: the
    /// initiator gives `peer` twice, and the responder gives `self` as `ephemeral`.
    pub fn derive_mqv(
        &self,
        ephemeral: &SecretKey<impl CurveRef>,
        peer: &PublicKey<impl CurveRef>,
        peer_ephemeral: &PublicKey<impl CurveRef>,
    ) -> Result<SharedSecret> {
        let agree = || self.agree_by_mqv(ephemeral, peer, peer_ephemeral);
        if !self.curve().hardening().is_some_and(Hardening::repeats) {
            return agree();
        }
        // The last multiplication checks itself, but the weights, the sum and s do not.
        scrubbed(|| {
            let (secret, again) = (agree()?, agree()?);
            // Public: only a fault makes them differ.
            Choice::start_alike(&secret, &again).declassify().then_some(secret).ok_or(Error::Fault)
        })
    }

    fn agree_by_mqv(
        &self,
        ephemeral: &SecretKey<impl CurveRef>,
        peer: &PublicKey<impl CurveRef>,
        peer_ephemeral: &PublicKey<impl CurveRef>,
    ) -> Result<SharedSecret> {
        let (group, domain) = (self.curve().group(), self.curve().domain());
        self.policy().check_curve(domain)?;
        if [ephemeral.curve().domain(), peer.curve().domain(), peer_ephemeral.curve().domain()]
            != [domain; 3]
        {
            return Err(Error::CurveMismatch);
        }

        // Half the bits of the order, not of the field.
        let half = domain.order_bits().div_ceil(2);
        let own_weight = associate_value(&ephemeral.public_key()?.point().coordinates.x, half);
        let peer_weight = associate_value(&peer_ephemeral.point().coordinates.x, half);

        let k = Multiplier { words: peer_weight.words(), bits: half + 1, randomizer: None };
        let weighted = Coordinates::computed(|out| group.mul(out, &k, &peer.point().coordinates))?;
        let sum = group.add(&weighted, &peer_ephemeral.point().coordinates)?;
        if sum.neutral.is_true_vartime() {
            return Err(PointFault::Neutral.into());
        }
        let sum = SubgroupPoint::trusted(self.curve().clone(), sum).into();

        scrubbed(|| {
            let domain = self.curve().domain();
            let order = Order::of(self.curve());
            let weight = domain.order().reduce(own_weight.words());
            let mut s = Zeroizing::new(match self.curve().hardening() {
                None => order.mul(&self.scalar, &weight)?,
                // An attacker knows the weight, so it multiplies two random shares of d, and not d.
                Some(hardening) => {
                    let [first, second] = &hardening.shares(domain.order(), &self.scalar)?;
                    order.add(&order.mul(first, &weight)?, &order.mul(second, &weight)?)
                }
            });
            *s = order.add(&s, &ephemeral.scalar);
            // The sum has order n, so the cofactor can be folded into the scalar.
            *s = order.mul(&s, &domain.parameters().cofactor)?;
            self.shared_x(&s, &sum)
        })
    }
}

/// avf: 2^bits + (x modulo 2^bits).
fn associate_value(x: &Uint, bits: usize) -> Uint {
    let (whole, top): (usize, Word) = (bits / WORD_BITS, 1 << (bits % WORD_BITS));
    let mut value = Uint::from_words(&x.words()[..=whole]);
    value.0[whole] = top | (value.0[whole] & (top - 1));
    value
}
