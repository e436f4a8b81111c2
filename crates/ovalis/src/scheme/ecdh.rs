//! Diffie-Hellman (SEC 1, section 3.3).

use zeroize::Zeroizing;

use super::{PublicKey, SecretKey};
use crate::arch::scrubbed;
use crate::curve::mul::Multiplier;
use crate::curve::{Coordinates, Engine};
use crate::int::{MAX_BYTES, Uint};
use crate::{CurveRef, Error, PointFault, Result, SecretBytes};

/// The x of the shared point, as long as a field element. Pass it through a KDF before use.
pub type SharedSecret = SecretBytes<MAX_BYTES>;

impl<C: CurveRef> SecretKey<C> {
    /// The x of dQ.
    pub fn derive(&self, peer: &PublicKey<impl CurveRef>) -> Result<SharedSecret> {
        self.policy().check_curve(self.curve().domain())?;
        scrubbed(|| self.shared_x(&self.scalar, peer))
    }

    /// The x of hdQ: the cofactor primitive, which is SP 800-56A's.
    pub fn derive_cofactor(&self, peer: &PublicKey<impl CurveRef>) -> Result<SharedSecret> {
        self.policy().check_curve(self.curve().domain())?;
        // Q has order n, so the cofactor, which is below n, can be folded into the scalar.
        scrubbed(|| {
            let domain = self.curve().domain();
            let scalar =
                Zeroizing::new(domain.order().mul(&self.scalar, &domain.parameters().cofactor));
            self.shared_x(&scalar, peer)
        })
    }

    pub(super) fn shared_x(
        &self,
        scalar: &Uint,
        peer: &PublicKey<impl CurveRef>,
    ) -> Result<SharedSecret> {
        let domain = self.curve().domain();
        if domain != peer.curve().domain() {
            return Err(Error::CurveMismatch);
        }
        let k = Multiplier::residue(scalar, domain.order());
        let (group, peer) = (self.curve().group(), &peer.point().coordinates);
        let point = &mut { Coordinates::BLANK };
        match self.curve().hardening() {
            None => group.mul_x_only(point, &k, peer)?,
            Some(hardening) => *point = hardening.mul(group, &k, peer)?,
        }
        // Public: with valid keys only a fault makes it neutral.
        if point.neutral.declassify() {
            return Err(PointFault::Neutral.into());
        }
        let mut secret = SecretBytes::zeroed(domain.field_bytes());
        point.x.write_be_bytes(&mut secret.0);
        Ok(secret)
    }
}
