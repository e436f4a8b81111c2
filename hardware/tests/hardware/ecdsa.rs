//! Hashing, signing and verifying.

use num_bigint::BigUint;
use ovalis_hardware::design::Operation;
use ovalis_hardware::oracle::Oracle;
use ovalis_hardware_driver::{Curve, Error};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use crate::peer::{Peer, hmac_sha256};
use crate::{Device, on_every_curve};

impl Device {
    /// Checks the processor's verdict, and that both oracles share it.
    fn expect_verdict(&mut self, valid: bool, public_key: &[u8], digest: &[u8], signature: &[u8]) {
        let verdict = self.processor.verify(public_key, digest, signature);
        assert_eq!(
            verdict,
            if valid { Ok(()) } else { Err(Error::BadSignature) },
            "{signature:x?}"
        );
        assert_eq!(self.oracle.verify(public_key, digest, signature), valid);
        assert_eq!(Peer::new(self.processor.curve()).verify(public_key, digest, signature), valid);
    }

    /// Verifies a signature made so that the processor must compute u1·G + u2·Q, and get `sum`.
    fn expect_sum(&mut self, public_key: &[u8], u1: &BigUint, u2: &BigUint, sum: &[u8]) {
        let (digest, signature) = self.oracle.signature_for(u1, u2, sum);
        self.expect_verdict(true, public_key, &digest, &signature);
    }
}

fn hashes_at_every_padding_boundary(curve: Curve) {
    for operation in [Operation::Sign, Operation::Verify] {
        let mut device = Device::new(curve, operation);
        for length in [0, 3, 55, 56, 63, 64, 119, 120, 200] {
            let mut message = vec![0xff; length];
            device.rng.fill_bytes(&mut message[length / 2..]);
            assert_eq!(device.hash(&message), Peer::new(curve).hash(&message), "{length} bytes");
        }
    }
}

fn signs_as_the_library_does(curve: Curve) {
    let mut device = Device::new(curve, Operation::Sign);
    let edges = device.edge_scalars();
    let mut cases: Vec<_> = edges.iter().cloned().zip(edges.iter().rev().cloned()).collect();
    cases.extend([(); 2].map(|()| (device.scalar(), device.scalar())));
    let digests = [device.hash(b"sample"), vec![0; 20], vec![0xff; 32], (1..=64).collect()];
    for ((key, nonce), digest) in cases.iter().zip(digests.iter().cycle()) {
        let signature = device.sign(key, digest, nonce).unwrap();
        assert_eq!(signature, device.oracle.sign(key, digest, nonce), "{key:x}, {nonce:x}");
        let public_key = device.oracle.public_key(key);
        assert!(device.oracle.verify(&public_key, digest, &signature));
        assert!(Peer::new(curve).verify(&public_key, digest, &signature));
    }
}

fn refuses_bad_keys_and_nonces(curve: Curve) {
    let mut device = Device::new(curve, Operation::Sign);
    let (key, nonce) = (device.scalar(), device.scalar());
    for bad in device.bad_scalars() {
        assert_eq!(device.sign(&bad, &[1; 20], &nonce), Err(Error::BadScalar));
        assert_eq!(device.sign(&key, &[1; 20], &bad), Err(Error::BadNonce));
    }
    // e = -rd makes s zero.
    let n = &device.oracle.order;
    let r = BigUint::from_bytes_be(&device.oracle.sign(&key, &[1; 20], &nonce)[..device.bytes]);
    let digest = device.oracle.digest_for(&(n - r * &key % n));
    assert_eq!(device.sign(&key, &digest, &nonce), Err(Error::BadNonce));
}

/// RFC 6979, section 3.2, for an order of at most 256 bits.
fn rfc6979_nonce(oracle: &Oracle, key: &BigUint, digest: &[u8], extra: &[u8]) -> BigUint {
    let reduced = oracle.digest_number(digest) % &oracle.order;
    let seed = [&oracle.encode(key), &oracle.encode(&reduced), extra].concat();
    let (mut k, mut v) = (vec![0; 32], vec![1; 32]);
    for separator in [0, 1] {
        k = hmac_sha256(&k, &[&v[..], &[separator], &seed].concat());
        v = hmac_sha256(&k, &v);
    }
    loop {
        v = hmac_sha256(&k, &v);
        let candidate = oracle.digest_number(&v);
        if candidate != BigUint::ZERO && candidate < oracle.order {
            return candidate;
        }
        k = hmac_sha256(&k, &[&v[..], &[0]].concat());
        v = hmac_sha256(&k, &v);
    }
}

fn nonces_are_rfc6979_with_randomness_and_the_order(curve: Curve) {
    let mut device = Device::new(curve, Operation::Sign);
    for (seed, digest) in [(1, vec![1; 20]), (2, vec![0xff; 32]), (3, vec![3; 64])] {
        let (key, mut signature) = (device.scalar(), vec![0; 2 * device.bytes]);
        let (oracle, mut rng) = (&device.oracle, ChaCha8Rng::seed_from_u64(seed));
        device.processor.sign(&oracle.encode(&key), &digest, &mut rng, &mut signature).unwrap();

        let mut extra = [0; 64];
        ChaCha8Rng::seed_from_u64(seed).fill_bytes(&mut extra[..32]);
        extra[64 - device.bytes..].copy_from_slice(&oracle.encode(&oracle.order));
        let nonce = rfc6979_nonce(oracle, &key, &digest, &extra);
        assert_eq!(signature, oracle.sign(&key, &digest, &nonce));
    }
}

fn verifies_as_the_library_does(curve: Curve) {
    let mut device = Device::new(curve, Operation::Verify);
    for digest in [device.hash(b"sample"), vec![0; 20], vec![0xff; 32]] {
        let (key, nonce) = (device.scalar(), device.scalar());
        let signature = device.oracle.sign(&key, &digest, &nonce);
        device.expect_verdict(true, &device.oracle.public_key(&key), &digest, &signature);
    }

    let (key, nonce, other_key) = (device.scalar(), device.scalar(), device.point());
    let (public_key, good) =
        (device.oracle.public_key(&key), device.oracle.sign(&key, &[1; 20], &nonce));
    device.expect_verdict(false, &other_key, &[1; 20], &good);
    device.expect_verdict(false, &public_key, &[2; 20], &good);
    let (r, s) = good.split_at(device.bytes);
    device.expect_verdict(false, &public_key, &[1; 20], &[s, r].concat());
    for bad in device.bad_scalars().map(|bad| device.oracle.encode(&bad)) {
        device.expect_verdict(false, &public_key, &[1; 20], &[&bad, s].concat());
        device.expect_verdict(false, &public_key, &[1; 20], &[r, &bad].concat());
    }
}

/// s = 1 leaves room for s + n, which is the same residue and must still fail.
fn refuses_s_plus_n(curve: Curve) {
    let mut device = Device::new(curve, Operation::Verify);
    let (key, nonce, n) = (device.scalar(), device.scalar(), device.oracle.order.clone());
    let r = &device.oracle.sign(&key, &[1; 20], &nonce)[..device.bytes];
    let digest =
        device.oracle.digest_for(&((nonce + &n - BigUint::from_bytes_be(r) * &key % &n) % &n));
    for (valid, s) in [(true, 1u8.into()), (false, n + 1u8)] {
        let signature = [r, &device.oracle.encode(&s)].concat();
        device.expect_verdict(valid, &device.oracle.public_key(&key), &digest, &signature);
    }
}

/// On the prime curves, x lies between n and p too rarely for a random test to find it.
fn verifies_when_x_exceeds_the_order(curve: Curve) {
    let mut device = Device::new(curve, Operation::Verify);
    let (peer, n) = (Peer::new(curve), device.oracle.order.clone());
    let candidates = (1u8..).filter_map(|step| peer.point_with_x(&(&n + step).to_bytes_be()));
    let point = candidates.into_iter().find(|point| peer.multiply(&n, point) == [0]).unwrap();
    device.expect_sum(&point, &BigUint::ZERO, &1u8.into(), &point);
}

fn verifies_through_equal_and_opposite_points(curve: Curve) {
    let mut device = Device::new(curve, Operation::Verify);
    let (n, random) = (device.oracle.order.clone(), [device.scalar(), device.scalar()]);
    let small = |u1: u8, u2: u8| [u1, u2].map(BigUint::from);
    let cases = [
        (1u8.into(), random.clone()), // G + Q is a doubling
        (&n - 1u8, random),           // G + Q is neutral
        (2u8.into(), small(4, 2)),    // the running sum 2G meets Q
        (&n - 2u8, small(5, 2)),      // it meets -Q, and goes on from the neutral point
    ];
    for (key, [u1, u2]) in cases {
        let sum = device.oracle.public_key(&((&u1 + &u2 * &key) % &n));
        device.expect_sum(&device.oracle.public_key(&key), &u1, &u2, &sum);
    }

    // e = -rd makes the whole sum neutral.
    let (key, r, s) = (device.scalar(), device.scalar(), device.scalar());
    let digest = device.oracle.digest_for(&(&n - &r * &key % &n));
    let signature = [device.oracle.encode(&r), device.oracle.encode(&s)].concat();
    device.expect_verdict(false, &device.oracle.public_key(&key), &digest, &signature);
}

on_every_curve!(
    hashes_at_every_padding_boundary,
    signs_as_the_library_does,
    refuses_bad_keys_and_nonces,
    nonces_are_rfc6979_with_randomness_and_the_order,
    verifies_as_the_library_does,
    refuses_s_plus_n,
    verifies_when_x_exceeds_the_order,
    verifies_through_equal_and_opposite_points
);
