//! The dalek crates.

use ed25519_dalek::{Signature, Signer, SigningKey, Verifier, VerifyingKey};
use x25519_dalek::StaticSecret;

use crate::contender::{Contender, Setup};

pub fn open(setup: &Setup) -> Option<Contender> {
    let secret: [u8; 32] = *setup.secret_key.as_array()?;
    match setup.name {
        "Ed25519" => {
            let key = SigningKey::from_bytes(&secret);
            let signer =
                Contender::default().signs(move |message| Some(key.sign(message).to_bytes()));
            Some(signer.verifies(|key, message, signature| {
                VerifyingKey::try_from(key)
                    .ok()?
                    .verify(message, &Signature::from_slice(signature).ok()?)
                    .ok()
            }))
        }
        "X25519" => {
            let key = StaticSecret::from(secret);
            Some(
                Contender::default()
                    .derives(move |peer| Some(key.diffie_hellman(&(*peer.as_array()?).into()))),
            )
        }
        _ => None,
    }
}
