//! RSA signatures with PKCS #1 v1.5 and SHA-256.

use std::cell::RefCell;

use der::asn1::UintRef;
use der::{Decode, Encode};
use ovalis::rsa::{Components, Padding, PublicKey, SecretBlock, SecretKey};
use ovalis::{Hash, OsRng};

use crate::compare::Subject;
use crate::contender::{Algorithm, Contender, Setup};

pub fn sized(bits: usize) -> Subject {
    let (primes, keys) = (RefCell::default(), RefCell::new(Vec::new()));
    let generate = move || {
        let mut keys = keys.borrow_mut();
        while keys.is_empty() {
            keys.extend(more_keys(bits, &mut primes.borrow_mut()));
        }
        setup(&keys.pop().unwrap())
    };
    Subject {
        label: format!("RSA-{bits}"),
        generate: Box::new(generate),
        ours: Box::new(contender),
        batches: None,
        rival: None,
        limit: Box::new(move |operation| crate::limit::rsa(bits, operation)),
    }
}

/// Makes many keys from few primes, which are slow to find: each of two new primes is paired with
/// every earlier one.
fn more_keys(bits: usize, primes: &mut Vec<SecretBlock>) -> Vec<SecretKey> {
    let (Components { p, q, .. }, mut keys) =
        (SecretKey::generate(bits).unwrap().components(), Vec::new());
    for new in [p, q] {
        keys.extend(primes.iter().map(|old| {
            // graviola fails on some messages unless p is the larger.
            let (p, q) = if old[..] > new[..] { (old, &new) } else { (&new, old) };
            SecretKey::from_primes(p, q, &[1, 0, 1]).unwrap()
        }));
        primes.push(new);
    }
    keys
}

fn setup(key: &SecretKey) -> Setup {
    let sequence = |numbers: &[&[u8]]| {
        numbers.iter().map(|n| UintRef::new(n).unwrap()).collect::<Vec<_>>().to_der().unwrap()
    };
    let (n, e) = (key.public_key().modulus(), key.public_key().exponent());
    let Components { d, p, q, dp, dq, q_inverse, .. } = key.components();
    Setup {
        algorithm: Algorithm::Rsa,
        name: "RSA",
        hash: Hash::SHA256,
        secret_key: sequence(&[&[0], &n, &e, &d, &p, &q, &dp, &dq, &q_inverse]),
        public_key: sequence(&[&n, &e]),
    }
}

fn numbers(sequence: &[u8]) -> Option<Vec<&[u8]>> {
    Some(Vec::<UintRef>::from_der(sequence).ok()?.iter().map(UintRef::as_bytes).collect())
}

fn contender(setup: &Setup) -> Contender {
    let [_, n, e, d, p, q, ..] = numbers(&setup.secret_key).unwrap()[..] else { unreachable!() };
    let (public, padding) = (PublicKey::new(n, e).unwrap(), Padding::pkcs1(setup.hash));
    let key = SecretKey::new(public.clone(), d, p, q).unwrap();
    Contender::default()
        .signs(move |message| key.sign(padding, message, &mut OsRng).ok())
        .verifies(move |key, message, signature| {
            let [n, e] = numbers(key)?[..] else { return None };
            PublicKey::new(n, e).ok()?.verify(padding, message, signature).ok()
        })
        .verifies_kept(move |message, signature| public.verify(padding, message, signature).ok())
}
