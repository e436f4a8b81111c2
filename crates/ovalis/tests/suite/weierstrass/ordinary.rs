//! Small ordinary inputs that libraries have got wrong. The key is d = 1 unless stated.

use ovalis::ecdsa::{Nonce, Signature};
use ovalis::{Curve, Hash, PublicKey};
use ovalis_testkit::bytes;

use super::{Numbers, key};

fn signed(curve: &str, hash: Hash, message: &str) -> (Curve, Signature) {
    let curve = Curve::named(curve).unwrap();
    let secret = key(&curve, &1u8.into());
    let signature = secret.sign_with(hash, message.as_bytes(), Nonce::deterministic()).unwrap();
    for encoded in [signature.to_raw(), signature.to_der()] {
        let digest = hash.digest(message.as_bytes());
        assert_eq!(
            secret.public_key().unwrap().verify_prehashed_encoded(&digest, &encoded),
            Ok(())
        );
    }
    (curve, signature)
}

#[test]
fn short_and_long_numbers_are_encoded_exactly() {
    let on_p256 = |message| signed("P-256", Hash::SHA256, message).1;
    assert_eq!([on_p256("1010").to_raw().len(), on_p256("167").to_raw().len()], [64, 64]);
    assert!(on_p256("1010").to_der().starts_with(&bytes("3043021f3f")));
    assert_eq!(on_p256("1").to_der().len(), 72);
    assert!(signed("P-521", Hash::SHA512, "0").1.to_der().starts_with(&bytes("308188")));
}

#[test]
fn der_is_strict() {
    let curve = Curve::named("P-256").unwrap();
    assert!(Signature::from_der(&curve, &bytes("3006020101020102")).is_ok());
    let loose =
        ["300602010102010200", "300702020001020102", "308106020101020102", "3006020181020102"];
    for der in loose {
        assert!(Signature::from_der(&curve, &bytes(der)).is_err(), "{der}");
    }
}

#[test]
fn a_shared_secret_keeps_its_leading_zero() {
    let curve = Curve::named("P-256").unwrap();
    let generator = key(&curve, &1u8.into()).public_key().unwrap();
    let shared = key(&curve, &379u32.into()).derive(&generator).unwrap();
    assert_eq!((shared.len(), &shared[..4]), (32, &bytes("00554389")[..]));
}

#[test]
fn a_long_digest_is_cut_to_the_bits_of_the_order() {
    // The order has 161 bits.
    let (curve, signature) = signed("secp160r1", Hash::SHA256, "message");
    let public = key(&curve, &1u8.into()).public_key().unwrap();
    for (flipped, is_valid) in [(0x80, false), (0x7f, true)] {
        let mut digest = Hash::SHA256.digest(b"message");
        digest[20] ^= flipped;
        assert_eq!(public.verify_prehashed(&digest, &signature).is_ok(), is_valid);
    }
}

#[test]
fn a_digest_padded_for_a_card_signs_alike() {
    // The orders of the last two are not whole bytes.
    for (name, hash) in
        [("P-384", Hash::SHA256), ("P-521", Hash::SHA512), ("secp224k1", Hash::SHA224)]
    {
        let (curve, expected) = signed(name, hash, "message");
        let padded =
            ovalis_testkit::resized(&hash.digest(b"message"), curve.scalar_bytes()).unwrap();
        let secret = key(&curve, &1u8.into());
        assert_eq!(secret.sign_prehashed(hash, &padded, Nonce::deterministic()), Ok(expected));
    }
}

#[test]
fn a_high_s_is_valid_and_is_lowered_on_request() {
    let (curve, high) = signed("secp256k1", Hash::SHA256, "0");
    let low = high.clone().with_low_s(&curve);
    assert!(!high.has_low_s(&curve) && low.has_low_s(&curve));
    assert_eq!(key(&curve, &1u8.into()).public_key().unwrap().verify(b"0", &low), Ok(()));
}

#[test]
fn a_point_decompresses_where_p_is_1_modulo_4() {
    let curve = Curve::named("P-224").unwrap();
    let compressed = bytes("02b70e0cbd6bb4bf7f321390b94a03c1d356c21122343280d6115c1d21");
    let point = PublicKey::from_sec1(&curve, &compressed).unwrap();
    assert_eq!(*point.to_sec1(), Numbers::of(&curve).generator);
}
