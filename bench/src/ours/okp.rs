//! Ed25519, Ed448, X25519 and X448.

use ovalis::Hash;
use ovalis::eddsa::{self, Signature};
use ovalis::xdh;

use crate::compare::Algorithm;
use crate::contender::{Contender, Scheme, Setup};

fn setup(scheme: Scheme, name: &'static str, secret_key: &[u8], public_key: &[u8]) -> Setup {
    let (secret_key, public_key) = (secret_key.to_vec(), public_key.to_vec());
    Setup { scheme, name, hash: Hash::SHA512, secret_key, public_key }
}

pub fn signatures(algorithm: eddsa::Algorithm) -> Algorithm {
    let generate = move || {
        let key = eddsa::SecretKey::generate(algorithm).unwrap();
        setup(Scheme::EdDsa, algorithm.name(), &key.to_bytes(), &key.public_key().to_bytes())
    };
    let ours = move |setup: &Setup| {
        let key = eddsa::SecretKey::from_bytes(algorithm, &setup.secret_key).unwrap();
        Contender::default()
            .signs(move |message| Some(key.sign(message).ok()?.to_bytes()))
            .verifies(move |key, message, signature| {
                let key = eddsa::PublicKey::from_bytes(algorithm, key).ok()?;
                key.verify(message, &Signature::from_bytes(signature).ok()?).ok()
            })
    };
    Algorithm {
        label: algorithm.name().to_owned(),
        generate: Box::new(generate),
        ours: Box::new(ours),
        rival: None,
        limit: Box::new(|_| None),
    }
}

pub fn agreement(algorithm: xdh::Algorithm) -> Algorithm {
    let generate = move || {
        let key = xdh::SecretKey::generate(algorithm).unwrap();
        setup(Scheme::Xdh, algorithm.name(), &key.to_bytes(), &key.public_key().unwrap().to_bytes())
    };
    let ours = move |setup: &Setup| {
        let key = xdh::SecretKey::from_bytes(algorithm, &setup.secret_key).unwrap();
        Contender::default().derives(move |peer| {
            key.derive(&xdh::PublicKey::from_bytes(algorithm, peer).ok()?).ok()
        })
    };
    Algorithm {
        label: algorithm.name().to_owned(),
        generate: Box::new(generate),
        ours: Box::new(ours),
        rival: None,
        limit: Box::new(|_| None),
    }
}
