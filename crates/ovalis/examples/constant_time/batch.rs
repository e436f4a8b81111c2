//! The batch calls. Five items fill one vector and leave one to go alone.

use ovalis::ecdsa::Nonce;
use ovalis::{Curve, Hash, SecretKey, eddsa, xdh};
use ovalis_testkit::constant_time::{Secrets, assert_secret};

const ITEMS: usize = 5;

/// Each doubling, with a table and without, with each way to read one, and with a cofactor.
pub fn weierstrass(secrets: &mut Secrets) {
    let with_table = Curve::named("secp128r2").unwrap().with_table().unwrap();
    let named =
        ["P-256", "secp256k1", "brainpoolP224r1", "P-521"].map(|name| Curve::named(name).unwrap());
    for curve in named.iter().chain([&with_table]) {
        let keys = Vec::from_iter((0..ITEMS).map(|_| secrets.key(curve)));
        let public = Vec::from_iter(SecretKey::public_key_batch(&keys).map(Result::unwrap));
        let pairs = || keys.iter().zip(&public);
        let shared =
            SecretKey::derive_batch(pairs()).chain(SecretKey::derive_cofactor_batch(pairs()));
        shared.for_each(|secret| assert_secret(&secret.unwrap()));
        let nonces = keys
            .iter()
            .map(|key| (key, Hash::SHA256, [1; 32], Nonce::hedged_with(secrets).unwrap()));
        assert_eq!(SecretKey::sign_prehashed_batch(nonces).flatten().count(), ITEMS);
    }
}

pub fn edwards(secrets: &mut Secrets) {
    for &algorithm in eddsa::Algorithm::ALL {
        let seeds = Vec::from_iter((0..ITEMS).map(|_| secrets.bytes(algorithm.key_len())));
        let keys = Vec::from_iter(eddsa::SecretKey::from_bytes_batch(algorithm, &seeds).flatten());
        assert_secret(&keys[0].to_bytes());
        let signatures =
            eddsa::SecretKey::sign_batch(keys.iter().map(|key| (key, &b"message"[..])));
        assert_eq!(signatures.flatten().count(), ITEMS);
    }
    for &algorithm in xdh::Algorithm::ALL {
        let keys = Vec::from_iter(
            (0..ITEMS).flat_map(|_| xdh::SecretKey::generate_with(algorithm, secrets)),
        );
        let public = Vec::from_iter(xdh::SecretKey::public_key_batch(&keys).map(Result::unwrap));
        let shared = xdh::SecretKey::derive_batch(keys.iter().zip(&public));
        shared.for_each(|secret| assert_secret(&secret.unwrap()));
    }
}
