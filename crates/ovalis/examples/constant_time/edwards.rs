//! Twisted Edwards and Montgomery curves.

use ovalis::eddsa::{self, Variant};
use ovalis::{Curve, xdh};
use ovalis_testkit::constant_time::{Secrets, assert_secret, exercise};

use crate::weierstrass::exercise_points;

pub fn signatures(secrets: &mut Secrets) {
    for &algorithm in eddsa::Algorithm::ALL {
        let key = eddsa::SecretKey::generate_with(algorithm, secrets).unwrap();
        assert_secret(&key.to_bytes());
        key.sign(b"message").unwrap();
        key.sign_with(Variant::with_context(b"context").unwrap().prehashed(), &[1; 64]).unwrap();
    }
}

pub fn key_agreement(secrets: &mut Secrets) {
    for &algorithm in xdh::Algorithm::ALL {
        let key = xdh::SecretKey::generate_with(algorithm, secrets).unwrap();
        assert_secret(&key.derive(&key.public_key().unwrap()).unwrap());
    }
}

/// Each value of a, each kind of field, and an incomplete law.
pub fn points(secrets: &mut Secrets) {
    let names = ["Ed25519", "Ed448", "Curve25519", "numsp256t1"];
    exercise_points(&names, secrets);
    names.into_iter().for_each(|name| exercise(Curve::named(name).unwrap(), secrets));
}
