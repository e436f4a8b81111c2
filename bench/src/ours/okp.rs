//! Ed25519, Ed448, X25519 and X448.

use ovalis::Hash;
use ovalis::eddsa::{self, Signature};
use ovalis::xdh;

use crate::compare::Subject;
use crate::contender::{Algorithm, Contender, Setup};

fn setup(algorithm: Algorithm, name: &'static str, secret_key: &[u8], public_key: &[u8]) -> Setup {
    let (secret_key, public_key) = (secret_key.to_vec(), public_key.to_vec());
    Setup { algorithm, name, hash: Hash::SHA512, secret_key, public_key }
}

pub fn signatures(algorithm: eddsa::Algorithm) -> Subject {
    let generate = move || {
        let key = eddsa::SecretKey::generate(algorithm).unwrap();
        setup(Algorithm::EdDsa, algorithm.name(), &key.to_bytes(), &key.public_key().to_bytes())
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
    Subject {
        label: algorithm.name().to_owned(),
        generate: Box::new(generate),
        ours: Box::new(ours),
        rival: None,
        limit: Box::new(|_| None),
    }
}

pub fn agreement(algorithm: xdh::Algorithm) -> Subject {
    let generate = move || {
        let key = xdh::SecretKey::generate(algorithm).unwrap();
        setup(
            Algorithm::Xdh,
            algorithm.name(),
            &key.to_bytes(),
            &key.public_key().unwrap().to_bytes(),
        )
    };
    let ours = move |setup: &Setup| {
        let key = xdh::SecretKey::from_bytes(algorithm, &setup.secret_key).unwrap();
        Contender::default().derives(move |peer| {
            key.derive(&xdh::PublicKey::from_bytes(algorithm, peer).ok()?).ok()
        })
    };
    Subject {
        label: algorithm.name().to_owned(),
        generate: Box::new(generate),
        ours: Box::new(ours),
        rival: None,
        limit: Box::new(|_| None),
    }
}
