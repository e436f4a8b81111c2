//! Key agreement.

use crate::{
    Buffer, Error, Method, Operation, PrivateKey, PrivateMaterial, PublicKey, PublicMaterial,
    Result,
};

impl PrivateKey {
    /// The shared secret, as long as a field element. Pass it through a KDF before use.
    pub fn derive(&self, peer: &PublicKey) -> Result<Buffer> {
        self.agree(peer, |key, peer| Ok(key.derive(peer)?.to_vec()))
    }

    /// The same, multiplied by the cofactor as in SP 800-56A.
    pub fn derive_cofactor(&self, peer: &PublicKey) -> Result<Buffer> {
        self.agree(peer, |key, peer| Ok(key.derive_cofactor(peer)?.to_vec()))
    }

    fn agree(
        &self,
        peer: &PublicKey,
        ecdh: fn(&ovalis::SecretKey, &ovalis::PublicKey) -> Result<Vec<u8>>,
    ) -> Result<Buffer> {
        let (ours, theirs) = (self.algorithm(), peer.algorithm());
        if ours != theirs {
            return Err(Error::Unsuitable(format!(
                "the key is for {ours}, and the peer's for {theirs}"
            )));
        }
        self.restrictions.check(Operation::Derive, Method::Ecdh)?;
        peer.restrictions.check(Operation::DeriveAsPeer, Method::Ecdh)?;
        let both = (&self.material, &peer.material);
        // Its scalar is a multiple of the cofactor already.
        if let (PrivateMaterial::Xdh(key), PublicMaterial::Xdh(peer)) = both {
            return Ok(key.derive(peer)?.to_vec().into());
        }
        let (PrivateMaterial::Ec(key), PublicMaterial::Ec(peer)) = both else {
            return Err(Error::Unsuitable(format!("a key for {ours} cannot agree on a secret")));
        };
        ecdh(key, peer).map(Buffer::new)
    }

    /// ECMQV, with this as the static key. In the one-pass scheme the responder's static key
    /// stands in for its ephemeral one, on both sides.
    pub fn derive_mqv(
        &self,
        ephemeral: &Self,
        peer: &PublicKey,
        peer_ephemeral: &PublicKey,
    ) -> Result<Buffer> {
        for (ours, theirs) in [(self, peer), (ephemeral, peer_ephemeral)] {
            ours.restrictions.check(Operation::Derive, Method::Mqv)?;
            theirs.restrictions.check(Operation::DeriveAsPeer, Method::Mqv)?;
        }
        let (
            PrivateMaterial::Ec(key),
            PrivateMaterial::Ec(ephemeral),
            PublicMaterial::Ec(peer),
            PublicMaterial::Ec(theirs),
        ) = (&self.material, &ephemeral.material, &peer.material, &peer_ephemeral.material)
        else {
            return Err(Error::Unsuitable(
                "MQV needs keys on a Weierstrass or binary curve".into(),
            ));
        };
        Ok(key.derive_mqv(ephemeral, peer, theirs)?.to_vec().into())
    }
}
