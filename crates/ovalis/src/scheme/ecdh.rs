//! Diffie-Hellman (SEC 1, section 3.3).

use zeroize::Zeroizing;

use super::{PublicKey, SecretKey};
use crate::arch::{Local, scrubbed};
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
        let mut secret = SecretBytes::zeroed(domain.field_bytes());
        write_shared_x(self.curve(), &mut secret.0, scalar, &peer.point().coordinates)?;
        Ok(secret)
    }
}

/// Writes the x of scalar * peer into as many bytes as a field element has. The caller wipes the
/// stack.
#[inline(always)]
pub(super) fn write_shared_x(
    curve: &impl CurveRef,
    out: &mut [u8],
    scalar: &Uint,
    peer: &Coordinates,
) -> Result<()> {
    let k = Multiplier::residue(scalar, curve.domain().order());
    let point = &mut *Local::new(Coordinates::BLANK);
    match curve.countermeasures() {
        None => curve.group().mul_x_only(point, &k, peer),
        Some(hardened) => hardened.agree(point, &k, peer),
    }?;
    // Public: with valid keys only a fault makes it neutral.
    if point.neutral.declassify() {
        return Err(PointFault::Neutral.into());
    }
    point.x.write_be_bytes(out);
    Ok(())
}
