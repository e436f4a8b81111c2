//! Ed25519, Ed448, X25519 and X448.

use ovalis::Hash;
use ovalis::eddsa::{self, Signature};
use ovalis::xdh;

use super::{judge, write, write_pairs};
use crate::compare::Subject;
use crate::contender::{Algorithm, Batcher, Contender, Setup};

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
        let pair = |key: eddsa::SecretKey| (key.to_bytes(), key.public_key().to_bytes());
        Contender::default()
            .generates(
                move || eddsa::SecretKey::generate(algorithm).ok().map(pair),
                move |key| Some(pair(eddsa::SecretKey::from_bytes(algorithm, key).ok()?).1),
            )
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
        batches: Some(Box::new(move |setup| signature_batches(algorithm, setup))),
        rival: None,
        limit: Box::new(move |operation| crate::limit::edwards::signatures(algorithm, operation)),
    }
}

fn signature_batches(algorithm: eddsa::Algorithm, setup: &Setup) -> Batcher {
    let key = eddsa::SecretKey::from_bytes(algorithm, &setup.secret_key).unwrap();
    Batcher {
        keygen: Some(Box::new(move |_, out| {
            let keys = eddsa::SecretKey::generate_batch(algorithm, out.len());
            write_pairs(out, keys, |key| (key.to_bytes(), key.public_key().to_bytes()));
        })),
        sign: Some(Box::new(move |messages, out| {
            let items = messages.iter().map(|message| (&key, &message[..]));
            write(out, eddsa::SecretKey::sign_batch(items).map(|result| Ok(result?.to_bytes())));
        })),
        verify: Some(Box::new(move |items, out| {
            let keys =
                eddsa::PublicKey::from_bytes_batch(algorithm, items.iter().map(|[key, ..]| key));
            let keys = Vec::from_iter(keys.map(Result::unwrap));
            let signatures = Vec::from_iter(
                items.iter().map(|[.., bytes]| Signature::from_bytes(bytes).unwrap()),
            );
            let items = (0..items.len()).map(|i| (&keys[i], &items[i][1], &signatures[i]));
            judge(out, eddsa::PublicKey::verify_batch(items));
        })),
        ..Batcher::default()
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
        let pair = |key: xdh::SecretKey| Some((key.to_bytes(), key.public_key().ok()?.to_bytes()));
        Contender::default()
            .generates(
                move || pair(xdh::SecretKey::generate(algorithm).ok()?),
                move |key| Some(pair(xdh::SecretKey::from_bytes(algorithm, key).ok()?)?.1),
            )
            .derives(move |peer| {
                key.derive(&xdh::PublicKey::from_bytes(algorithm, peer).ok()?).ok()
            })
    };
    Subject {
        label: algorithm.name().to_owned(),
        generate: Box::new(generate),
        ours: Box::new(ours),
        batches: Some(Box::new(move |setup| agreement_batches(algorithm, setup))),
        rival: None,
        limit: Box::new(move |operation| crate::limit::edwards::agreement(algorithm, operation)),
    }
}

fn agreement_batches(algorithm: xdh::Algorithm, setup: &Setup) -> Batcher {
    let key = xdh::SecretKey::from_bytes(algorithm, &setup.secret_key).unwrap();
    Batcher {
        keygen: Some(Box::new(move |_, out| {
            let pairs = xdh::SecretKey::generate_batch(algorithm, out.len());
            write_pairs(out, pairs, |(key, public)| (key.to_bytes(), public.to_bytes()));
        })),
        derive: Some(Box::new(move |peers, out| {
            let read = |peer: &Vec<u8>| xdh::PublicKey::from_bytes(algorithm, peer).unwrap();
            let peers = Vec::from_iter(peers.iter().map(read));
            write(out, xdh::SecretKey::derive_batch(peers.iter().map(|peer| (&key, peer))));
        })),
        ..Batcher::default()
    }
}
