//! BIP-340's published vectors, and a plain implementation on big numbers that needs no data.

use std::process::ExitCode;

use num_bigint::BigUint;
use ovalis::{Error, Hash, SignatureFault};
use ovalis_bip340::{SigningKey, verify};
use ovalis_testkit::{Need, SeededRng, bytes, data_text, resized};

fn main() -> ExitCode {
    ovalis_testkit::run(&[
        ("published_vectors", &[Need::Data], published_vectors),
        ("signatures_agree_with_big_numbers", &[], signatures_agree_with_big_numbers),
        ("bad_keys_and_signatures_are_refused", &[], bad_keys_and_signatures_are_refused),
    ])
}

fn array<const N: usize>(bytes: &[u8]) -> [u8; N] {
    resized(bytes, N).unwrap().try_into().unwrap()
}

fn published_vectors() {
    let (mut signed, mut verified) = (0, 0);
    for line in data_text("vectors/schemes/bip340/test-vectors.csv").lines().skip(1) {
        let fields: Vec<_> = line.split(',').collect();
        let [secret, public, auxiliary, message, signature] =
            [1, 2, 3, 4, 5].map(|column| bytes(fields[column]));
        let (public, signature) = (array(&public), array(&signature));
        if !secret.is_empty() {
            let key = SigningKey::from_bytes(&array(&secret)).unwrap();
            assert_eq!(*key.public_key(), public, "{line}");
            assert_eq!(key.sign(&message, &array(&auxiliary)), Ok(signature), "{line}");
            signed += 1;
        }
        assert_eq!(verify(&public, &message, &signature).is_ok(), fields[6] == "TRUE", "{line}");
        verified += 1;
    }
    assert_eq!((signed, verified), (8, 19));
}

/// secp256k1's p, n and generator, from SEC 2.
fn constants() -> [BigUint; 4] {
    [
        "fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f",
        "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141",
        "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798",
        "483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8",
    ]
    .map(|digits| BigUint::from_bytes_be(&bytes(digits)))
}

/// kG by chords and tangents, for k from 1 to n - 1.
fn multiple(k: &BigUint) -> [BigUint; 2] {
    let [p, _, gx, gy] = constants();
    let add = |[x1, y1]: &[BigUint; 2], [x2, y2]: &[BigUint; 2]| {
        let (rise, run) =
            if x1 == x2 { (3u8 * x1 * x1, 2u8 * y1) } else { (y2 + &p - y1, x2 + &p - x1) };
        let slope = rise * run.modinv(&p).unwrap() % &p;
        let x3 = (&slope * &slope + 2u8 * &p - x1 - x2) % &p;
        let y3 = (slope * (x1 + &p - &x3) + &p - y1) % &p;
        [x3, y3]
    };
    let generator = [gx, gy];
    (0..k.bits() - 1).rev().fold(generator.clone(), |sum, index| {
        let double = add(&sum, &sum);
        if k.bit(index) { add(&double, &generator) } else { double }
    })
}

fn tagged(tag: &str, parts: &[&[u8]]) -> BigUint {
    let tag = Hash::SHA256.digest(format!("BIP0340/{tag}").as_bytes());
    BigUint::from_bytes_be(&Hash::SHA256.digest(&[&*tag, &*tag, &parts.concat()].concat()))
}

fn signatures_agree_with_big_numbers() {
    let ([_, n, ..], mut rng) = (constants(), SeededRng(1));
    let encoded = |number: &BigUint| array::<32>(&number.to_bytes_be());
    let mut parities = std::collections::BTreeSet::new();
    for len in 0..16 {
        let given = BigUint::from_bytes_be(&rng.bytes(32)) % &n;
        let (message, auxiliary) = (rng.bytes(9 * len), array(&rng.bytes(32)));

        let [px, py] = multiple(&given);
        let d = if py.bit(0) { &n - &given } else { given.clone() };
        let t = encoded(&(&d ^ tagged("aux", &[&auxiliary])));
        let k = tagged("nonce", &[&t, &encoded(&px), &message]) % &n;
        let [rx, ry] = multiple(&k);
        let k = if ry.bit(0) { &n - k } else { k };
        let e = tagged("challenge", &[&encoded(&rx), &encoded(&px), &message]);
        let expected = [encoded(&rx), encoded(&((k + e * d) % &n))].concat();
        parities.insert((py.bit(0), ry.bit(0)));

        let key = SigningKey::from_bytes(&encoded(&given)).unwrap();
        assert_eq!(*key.public_key(), encoded(&px));
        assert_eq!(key.sign(&message, &auxiliary), Ok(array(&expected)));
    }
    assert_eq!(parities.len(), 4);
}

fn bad_keys_and_signatures_are_refused() {
    let [p, n, ..] = constants().map(|number| array::<32>(&number.to_bytes_be()));
    for secret in [[0; 32], n, [0xff; 32]] {
        assert_eq!(SigningKey::from_bytes(&secret).err(), Some(Error::InvalidSecretKey));
    }
    let key = SigningKey::from_bytes(&[7; 32]).unwrap();
    let (public, signature) = (key.public_key(), key.sign(b"message", &[0; 32]).unwrap());
    assert_eq!(verify(public, b"message", &signature), Ok(()));
    assert_eq!(verify(public, b"massage", &signature), Err(SignatureFault::Mismatch.into()));
    assert!(matches!(verify(&p, b"message", &signature), Err(Error::InvalidPoint(_))));
    let with_n = array(&[&signature[..32], &n].concat());
    assert_eq!(verify(public, b"message", &with_n), Err(SignatureFault::Range.into()));
    for index in 0..64 {
        let mut damaged = signature;
        damaged[index] ^= 1 << (index % 8);
        assert!(verify(public, b"message", &damaged).is_err());
    }
}
