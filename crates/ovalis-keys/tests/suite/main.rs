//! The readers and writers against each other, on seeded keys.

mod batches;
mod damage;
mod lines;
mod pasted;
mod round_trip;

use ovalis::{Policy, rsa};
use ovalis_keys::{Bare, Encoding, Format, Key, Reader, curves};
use ovalis_testkit::SeededRng;

/// A key on the curve. Half of them have leading zeros.
fn private_key(curve: &ovalis::Curve, rng: &mut SeededRng) -> Key {
    let reader = Reader::new().with_curve(curve.clone());
    let mut draw = || {
        let mut bytes = rng.bytes(curve.field_bytes() + 1);
        bytes[..rng.below(2) * 2].fill(0);
        let len = bytes.len() - rng.below(5);
        reader.key(ovalis_keys::armor::to_hex(&bytes[..len]).as_bytes(), Bare::Private).ok()
    };
    let mut keys = (0..100_000).filter_map(|_| draw()).map(|found| found.key);
    keys.find(|key| matches!(key, Key::Private(_))).unwrap()
}

/// A private and a public key of each kind.
fn samples(rng: &mut SeededRng) -> Vec<Key> {
    let rsa = rsa::SecretKey::generate_with(768, rng, Policy::Legacy, &mut |_| ()).unwrap();
    let names = ["P-256", "P-521", "sect163k1", "Ed25519", "X448"];
    let private = names.map(|name| private_key(&curves::named(name).unwrap(), rng));
    let private = private.into_iter().chain([Key::Private(rsa.into())]);
    private.flat_map(|key| [Key::Public(key.public_key().unwrap()), key]).collect()
}

/// What two equal keys have in common.
fn pem(key: &Key) -> String {
    String::from_utf8(key.encode(&Encoding::new(Format::Pem)).unwrap().to_vec()).unwrap()
}

fn kind(key: &Key) -> Bare {
    if matches!(key, Key::Private(_)) { Bare::Private } else { Bare::Public }
}

/// Reads the bytes as the same kind of key, on the same curve.
fn read_like(key: &Key, bytes: &[u8]) -> ovalis_keys::Result<String> {
    let reader = Reader::new().with_curve(key.algorithm().curve().cloned());
    reader.key(bytes, kind(key)).map(|found| pem(&found.key))
}
