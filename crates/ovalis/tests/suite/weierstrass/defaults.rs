//! What ECDSA does when it is not told otherwise.

use num_bigint::BigUint;
use ovalis::ecdsa::Nonce;
use ovalis::ecdsa::hazmat::sign_with_k;
use ovalis::{Curve, Error, Hash, Policy, SecretKey, catalog};
use ovalis_testkit::SeededRng;

fn key(curve: Curve) -> SecretKey {
    SecretKey::from_bytes(curve, &[0x12, 0x34]).unwrap().with_policy(Policy::Legacy)
}

/// The verifier is given the message too, which it hashes and does not pad.
#[test]
fn a_padded_digest_that_signs_also_verifies() {
    let mut padded_cases = 0;
    for name in ["P-256", "P-384", "P-521", "secp224k1", "sect233r1", "K-283", "B-409", "B-571"] {
        let key = key(Curve::named(name).unwrap());
        let (public, len) = (key.public_key().unwrap(), key.curve().scalar_bytes());
        for &hash in Hash::ALL.iter().filter(|hash| hash.output_len() < len) {
            let digest = hash.digest(b"message");
            let padded = [&vec![0; len - digest.len()], &digest[..]].concat();
            let signature = key.sign_prehashed(hash, &padded, Nonce::deterministic()).unwrap();
            assert_eq!(
                Ok(&signature),
                key.sign_with(hash, b"message", Nonce::deterministic()).as_ref()
            );
            public.verify_prehashed(&padded, &signature).unwrap();
            public.verify_prehashed(&digest, &signature).unwrap();
            padded_cases += 1;
        }
    }
    assert!(padded_cases > 40);
}

/// SEC 1 keeps a digest's leftmost bits, so cutting it to whole bytes first changes nothing.
#[test]
fn a_cut_digest_that_starts_with_zero_is_not_padded() {
    for name in ["secp160r1", "sect163k1", "secp224k1"] {
        let key = key(Curve::named(name).unwrap());
        let mut whole = [0xa5; 64];
        whole[0] = 0;
        let cut = &whole[..key.curve().scalar_bytes()];
        let signature = sign_with_k(&key, &whole, &[7]).unwrap();
        assert_eq!(sign_with_k(&key, cut, &[7]).as_ref(), Ok(&signature));
        key.public_key().unwrap().verify_prehashed(cut, &signature).unwrap();
    }
}

#[test]
fn a_key_on_sm2_signs_only_when_ecdsa_is_named() {
    let key = key(Curve::from_static(&catalog::SM2));
    assert_eq!(key.sign(b"message"), Err(Error::Sm2Key));
    assert!(signature::Signer::try_sign(&key, b"message").is_err());
    let signature = key.sign_with(Hash::SHA256, b"message", Nonce::deterministic()).unwrap();
    key.public_key().unwrap().verify(b"message", &signature).unwrap();
}

/// k = (z + r d) / s modulo n. Plain RFC 6979 gives one k on two curves, and so two equations in k
/// and d; a hedged nonce does not, even if its source repeats.
#[test]
fn only_the_hedged_nonce_depends_on_the_curve() {
    let nonces = |nonce: fn() -> Nonce| {
        ["P-256", "secp256k1"].map(|name| {
            let key = key(Curve::named(name).unwrap());
            let raw = key.sign_with(Hash::SHA256, b"message", nonce()).unwrap().to_raw();
            let order = key.curve().parameters().order.to_be_bytes(32);
            let [z, r, s, d, n] =
                [&Hash::SHA256.digest(b"message"), &raw[..32], &raw[32..], &key.to_bytes(), &order]
                    .map(BigUint::from_bytes_be);
            (z + r * d) * s.modinv(&n).unwrap() % n
        })
    };
    let [first, second] = nonces(Nonce::deterministic);
    assert_eq!(first, second);
    let [first, second] = nonces(|| Nonce::hedged_with(&mut SeededRng(1)).unwrap());
    assert_ne!(first, second);
}
