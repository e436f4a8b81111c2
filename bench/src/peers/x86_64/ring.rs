//! ring. Its key agreement takes only keys that it made itself, so it is left out.

use ring::rand::SystemRandom;
use ring::signature::{
    self, EcdsaKeyPair, Ed25519KeyPair, UnparsedPublicKey, VerificationAlgorithm,
};

use crate::contender::{Algorithm, Contender, Setup};

pub fn open(setup: &Setup) -> Option<Contender> {
    let rng = SystemRandom::new();
    let ecdsa = |algorithm| {
        let (key, rng) = (
            EcdsaKeyPair::from_pkcs8(algorithm, &super::pkcs8(setup).unwrap(), &rng).unwrap(),
            rng.clone(),
        );
        Contender::default().signs(move |message| key.sign(&rng, message).ok())
    };
    let (signer, algorithm): (Contender, &dyn VerificationAlgorithm) = match setup.name {
        "secp256r1" => (
            ecdsa(&signature::ECDSA_P256_SHA256_FIXED_SIGNING),
            &signature::ECDSA_P256_SHA256_FIXED,
        ),
        "secp384r1" => (
            ecdsa(&signature::ECDSA_P384_SHA384_FIXED_SIGNING),
            &signature::ECDSA_P384_SHA384_FIXED,
        ),
        "Ed25519" => {
            let key = Ed25519KeyPair::from_seed_unchecked(&setup.secret_key).unwrap();
            (
                Contender::default().signs(move |message| Some(key.sign(message))),
                &signature::ED25519,
            )
        }
        _ if setup.algorithm == Algorithm::Rsa => {
            let key = ring::rsa::KeyPair::from_der(&setup.secret_key).unwrap();
            let signer = Contender::default().signs(move |message| {
                let mut out = vec![0; key.public().modulus_len()];
                key.sign(&signature::RSA_PKCS1_SHA256, &rng, message, &mut out).ok().map(|()| out)
            });
            (signer, &signature::RSA_PKCS1_2048_8192_SHA256)
        }
        _ => return None,
    };
    Some(signer.verifies(move |key, message, signature| {
        UnparsedPublicKey::new(algorithm, key).verify(message, signature).ok()
    }))
}
