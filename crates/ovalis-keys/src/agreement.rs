//! Key agreement.

use ovalis::front::Misfit;
use ovalis::{SecretKey, SharedSecret, xdh};

use crate::error::refusal;
use crate::lanes::{Results, moving_secrets};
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

    /// [`derive`](Self::derive) for each key and peer.
    pub fn derive_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, &'a PublicKey)>,
    ) -> Vec<Result<Buffer>> {
        moving_secrets(|| Self::agree_batch(Vec::from_iter(items), false))
    }

    /// [`derive_cofactor`](Self::derive_cofactor) for each key and peer.
    pub fn derive_cofactor_batch<'a>(
        items: impl IntoIterator<Item = (&'a Self, &'a PublicKey)>,
    ) -> Vec<Result<Buffer>> {
        moving_secrets(|| Self::agree_batch(Vec::from_iter(items), true))
    }

    fn agree_batch(items: Vec<(&Self, &PublicKey)>, cofactor: bool) -> Vec<Result<Buffer>> {
        let mut results = Results::new(&items, |(key, _)| key.domain());
        let finish = |_, secret: ovalis::Result<SharedSecret>| Ok(copy(&secret?));

        let ecdh = results.stage(|place| {
            let (key, peer) = items[place];
            match (&key.material, &peer.material) {
                (PrivateMaterial::Ec(ours), PublicMaterial::Ec(theirs))
                    if ours.curve() == theirs.curve() =>
                {
                    key.front(ours).allowed_to_derive(&peer.front(theirs)).ok()
                }
                _ => None,
            }
        });
        let pairs = ecdh.jobs.iter().copied();
        if cofactor {
            results.fill(&ecdh.places, SecretKey::derive_cofactor_batch(pairs), finish);
        } else {
            results.fill(&ecdh.places, SecretKey::derive_batch(pairs), finish);
        }

        let xdh = results.stage(|place| {
            let (key, peer) = items[place];
            match (&key.material, &peer.material) {
                (PrivateMaterial::Xdh(ours), PublicMaterial::Xdh(theirs))
                    if ours.algorithm() == theirs.algorithm() =>
                {
                    key.front(ours).allowed_to_derive(&peer.front(theirs)).ok()
                }
                _ => None,
            }
        });
        results.fill(&xdh.places, xdh::SecretKey::derive_batch(xdh.jobs), finish);

        results.complete(items, |(key, peer)| key.agree(peer, cofactor))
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
