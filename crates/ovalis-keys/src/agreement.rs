//! Key agreement.

use ovalis::front::Misfit;

use crate::error::refusal;
use crate::{Buffer, Error, PrivateKey, PrivateMaterial, PublicKey, PublicMaterial, Result};

impl PrivateKey {
    /// The shared secret, as long as a field element. Pass it through a KDF before use.
    pub fn derive(&self, peer: &PublicKey) -> Result<Buffer> {
        self.agree(peer, false)
    }

    /// The same, multiplied by the cofactor as in SP 800-56A.
    pub fn derive_cofactor(&self, peer: &PublicKey) -> Result<Buffer> {
        self.agree(peer, true)
    }

    fn agree(&self, peer: &PublicKey, cofactor: bool) -> Result<Buffer> {
        let (ours, theirs) = (self.algorithm(), peer.algorithm());
        if ours != theirs {
            return Err(Error::Unsuitable(format!(
                "the key is for {ours}, and the peer's for {theirs}"
            )));
        }
        let secret = match (&self.material, &peer.material) {
            (PrivateMaterial::Ec(key), PublicMaterial::Ec(other)) => {
                self.front(key).derive(&peer.front(other), cofactor, copy)
            }
            (PrivateMaterial::Xdh(key), PublicMaterial::Xdh(other)) => {
                self.front(key).derive(&peer.front(other), cofactor, copy)
            }
            _ => Err(Misfit::Agreement.into()),
        };
        secret.map_err(|error| refusal(error, self.algorithm()))
    }

    /// ECMQV, with this as the static key. In the one-pass scheme the responder's static key
    /// stands in for its ephemeral one, on both sides.
    pub fn derive_mqv(
        &self,
        ephemeral: &Self,
        peer: &PublicKey,
        peer_ephemeral: &PublicKey,
    ) -> Result<Buffer> {
        use {PrivateMaterial::Ec as Private, PublicMaterial::Ec as Public};

        let keys = (&self.material, &ephemeral.material, &peer.material, &peer_ephemeral.material);
        let secret = match keys {
            (Private(d), Private(r), Public(q), Public(s)) => self.front(d).derive_mqv(
                &ephemeral.front(r),
                &peer.front(q),
                &peer_ephemeral.front(s),
                copy,
            ),
            _ => Err(Misfit::Mqv.into()),
        };
        secret.map_err(|error| refusal(error, self.algorithm()))
    }
}

fn copy(secret: &[u8]) -> Buffer {
    secret.to_vec().into()
}
