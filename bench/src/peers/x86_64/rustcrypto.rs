//! The RustCrypto curves.

use crate::contender::{Contender, Setup};

macro_rules! ec {
    ($curve:ident, $setup:expr) => {{
        use $curve::ecdsa::signature::{Signer, Verifier};
        use $curve::ecdsa::{Signature, SigningKey, VerifyingKey};
        let signer = SigningKey::from_slice(&$setup.secret_key).unwrap();
        let scalar = *signer.as_nonzero_scalar();
        Contender::default()
            .signs(move |message| Some(Signer::<Signature>::sign(&signer, message).to_bytes()))
            .verifies(|key, message, signature| {
                let signature = Signature::from_slice(signature).ok()?;
                VerifyingKey::from_sec1_bytes(key).ok()?.verify(message, &signature).ok()
            })
            .derives(move |peer| {
                let peer = $curve::PublicKey::from_sec1_bytes(peer).ok()?;
                Some(*$curve::ecdh::diffie_hellman(scalar, peer.as_affine()).raw_secret_bytes())
            })
    }};
}

pub fn open(setup: &Setup) -> Option<Contender> {
    match setup.name {
        "secp256r1" => Some(ec!(p256, setup)),
        "secp384r1" => Some(ec!(p384, setup)),
        "secp521r1" => Some(ec!(p521, setup)),
        "secp256k1" => Some(ec!(k256, setup)),
        _ => None,
    }
}
