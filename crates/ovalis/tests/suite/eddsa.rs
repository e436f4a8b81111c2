//! What EdDSA and X25519 or X448 accept and refuse, beyond the published vectors.

use num_bigint::BigUint;
use ovalis::curve::{Domain, EdwardsCurve, Geometry};
use ovalis::eddsa::{Algorithm, PublicKey, SecretKey, Signature, Variant};
use ovalis::field::Montgomery;
use ovalis::int::{MAX_BYTES, Uint, words_for};
use ovalis::{Curve, Error, Hash, Point, PointFault, SignatureFault, xdh};
use ovalis_testkit::{Replay, SeededRng};

fn big(value: Uint) -> BigUint {
    BigUint::from_bytes_be(&value.to_be_bytes(MAX_BYTES))
}

fn little_endian(value: &BigUint, len: usize) -> Vec<u8> {
    let mut bytes = value.to_bytes_le();
    bytes.resize(len, 0);
    bytes
}

fn encode(algorithm: Algorithm, point: &Point) -> Vec<u8> {
    let bytes = point.to_sec1();
    let (x, y) = bytes[1..].split_at(bytes.len() / 2);
    let y = if point.is_neutral().declassify() { &[1] } else { y };
    let mut bytes = little_endian(&BigUint::from_bytes_be(y), algorithm.key_len());
    *bytes.last_mut().unwrap() |= x.last().map_or(0, |low| low << 7);
    bytes
}

/// Every point whose order divides the cofactor.
fn small_points(curve: &Curve) -> Vec<Point> {
    let (order, cofactor) = (curve.parameters().order, curve.parameters().cofactor.words()[0]);
    let candidates = (2..).filter_map(|x| {
        let x = Uint::from_word(x).to_be_bytes(curve.field_bytes());
        Point::from_sec1(curve.clone(), &[&[2], &*x].concat()).ok()
    });
    let generator = (candidates.map(|point| point.mul(&order.to_be_bytes(MAX_BYTES)).unwrap()))
        .find(|point| !point.mul(&[cofactor as u8 / 2]).unwrap().is_neutral().declassify());
    (0..cofactor as u8).map(|k| generator.as_ref().unwrap().mul(&[k]).unwrap()).collect()
}

#[test]
fn any_changed_bit_fails() {
    for &algorithm in Algorithm::ALL {
        let key = SecretKey::generate_with(algorithm, &mut SeededRng(1)).unwrap();
        let (public, signature) = (key.public_key().to_bytes(), key.sign(b"m").unwrap().to_bytes());
        let verify = |bytes: &[u8]| {
            let (public, signature) = bytes.split_at(algorithm.key_len());
            PublicKey::from_bytes(algorithm, public)?
                .verify(b"m", &Signature::from_bytes(signature)?)
        };
        let good = [&*public, &signature].concat();
        assert_eq!(verify(&good), Ok(()));
        for bit in 0..8 * good.len() {
            let mut bytes = good.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(verify(&bytes).is_err(), "{algorithm} {bit}");
        }

        let (start, s) = good.split_at(2 * algorithm.key_len());
        let unreduced = BigUint::from_bytes_le(s) + big(algorithm.domain().parameters().order);
        let bytes = [start, &little_endian(&unreduced, s.len())].concat();
        assert_eq!(verify(&bytes), Err(SignatureFault::Range.into()));
        assert_eq!(verify(&good[..good.len() - 1]), Err(SignatureFault::Encoding.into()));
    }
}

#[test]
fn many_signatures_verify() {
    let mut rng = SeededRng(2);
    for &algorithm in Algorithm::ALL {
        for len in 0..200 {
            let key = SecretKey::generate_with(algorithm, &mut rng).unwrap();
            let (message, context) = (rng.bytes(len), rng.bytes(len % 3));
            let variant = Variant::with_context(&context).unwrap();
            let signature = key.sign_with(variant, &message).unwrap();
            assert_eq!(key.public_key().verify_with(variant, &message, &signature), Ok(()));
            let digest = key.sign_with(variant.prehashed(), &message);
            assert_eq!(digest.err(), (len != 64).then_some(Error::DigestLength));
        }
    }
    assert!(Variant::with_context(&[0; 256]).is_err());
}

#[test]
fn small_and_unreduced_keys_are_refused() {
    for &algorithm in Algorithm::ALL {
        let curve = Curve::named(algorithm.name()).unwrap();
        let decode = |bytes: &[u8]| PublicKey::from_bytes(algorithm, bytes).err();
        for point in small_points(&curve) {
            assert_eq!(decode(&encode(algorithm, &point)), Some(PointFault::SmallOrder.into()));
        }
        for excess in 0..19u8 {
            let y = little_endian(&(big(curve.parameters().modulus) + excess), algorithm.key_len());
            assert_eq!(decode(&y), Some(PointFault::Range.into()));
        }
        // x = 0 with its sign set.
        let mut bytes = encode(algorithm, &Point::neutral(curve));
        *bytes.last_mut().unwrap() |= 0x80;
        assert_eq!(decode(&bytes), Some(PointFault::NotOnCurve.into()));
    }
}

/// A small point added to R or to A changes nothing once the equation is multiplied by 8.
#[test]
fn the_equation_is_the_cofactored_one() {
    let (algorithm, curve) = (Algorithm::ED25519, Curve::named("Ed25519").unwrap());
    let (small, n) = (small_points(&curve), big(curve.parameters().order));
    let shifted = |k: u8, by: &Point| {
        encode(algorithm, &Point::mul_generator(curve.clone(), &[k]).unwrap().add(by).unwrap())
    };
    for (first, second) in small.iter().flat_map(|p| small.iter().map(move |q| (p, q))) {
        let (r, a) = (shifted(5, first), shifted(7, second));
        let k = BigUint::from_bytes_le(&Hash::SHA512.digest(&[r.as_slice(), &a].concat()));
        let signature = [r, little_endian(&((k * 7u8 + 5u8) % &n), 32)].concat();
        let key = PublicKey::from_bytes(algorithm, &a).unwrap();
        let signature = Signature::from_bytes(&signature).unwrap();
        assert_eq!(key.verify(b"", &signature), Ok(()));
        assert_eq!(PublicKey::verify_batch([(&key, b"", &signature); 3]).flatten().count(), 3);
    }
}

#[test]
fn key_agreement_refuses_small_points_and_reduces_others() {
    for &algorithm in xdh::Algorithm::ALL {
        let (curve, len) = (Curve::named(algorithm.name()).unwrap(), algorithm.key_len());
        let key = xdh::SecretKey::generate_with(algorithm, &mut SeededRng(3)).unwrap();
        let derive = |u: &BigUint| {
            let peer = xdh::PublicKey::from_bytes(algorithm, &little_endian(u, len))?;
            key.derive(&peer).map(|secret| secret.to_vec())
        };
        let p = big(curve.parameters().modulus);
        let points = small_points(&curve).into_iter().map(|point| point.to_sec1());
        let on_curve = points.map(|bytes| BigUint::from_bytes_be(&bytes[1..][..bytes.len() / 2]));
        for u in on_curve.chain([&p - 1u8, p.clone(), &p + 1u8]) {
            assert_eq!(derive(&u), Err(PointFault::SmallOrder.into()), "{algorithm} {u}");
        }
        let u = big(curve.parameters().gx);
        assert_eq!(derive(&(p + &u)).unwrap(), *key.public_key().unwrap().to_bytes());
        assert!(xdh::PublicKey::from_bytes(algorithm, &[9; 33]).is_err());
        assert!(xdh::SecretKey::from_bytes(algorithm, &[9; 57]).is_err());
    }
}

#[test]
fn another_back_end_gives_the_same_bytes() {
    fn general(domain: &Domain) -> EdwardsCurve<Montgomery<{ words_for(448) }>> {
        EdwardsCurve::over(Montgomery::new(&domain.parameters().modulus).unwrap(), domain).unwrap()
    }
    for &algorithm in Algorithm::ALL {
        let plain = general(algorithm.domain());
        let storage = vec![0; Geometry::SMALL.words(&plain)].leak();
        let tabled = general(algorithm.domain()).with_table_in(storage, Geometry::SMALL).unwrap();
        let key = |algorithm| SecretKey::generate_with(algorithm, &mut SeededRng(4)).unwrap();
        let expected = key(algorithm).sign(b"m").unwrap();
        for curve in [plain, tabled] {
            let key = key(algorithm.over(Box::leak(Box::new(curve))).unwrap());
            assert_eq!(key.sign(b"m").unwrap(), expected);
            assert_eq!(key.public_key().verify(b"m", &expected), Ok(()));
            assert!(key.public_key().verify(b"n", &expected).is_err());
        }
    }
    for &algorithm in xdh::Algorithm::ALL {
        let other = algorithm.over(Box::leak(Box::new(general(algorithm.domain())))).unwrap();
        let [ours, theirs] = [algorithm, other].map(|algorithm| {
            let key = xdh::SecretKey::generate_with(algorithm, &mut SeededRng(5)).unwrap();
            key.derive(&key.public_key().unwrap()).unwrap().to_vec()
        });
        assert_eq!(ours, theirs);
    }
    assert_eq!(Algorithm::ED448.over(&ovalis::catalog::ED25519), Err(Error::CurveMismatch));
}

#[test]
fn a_message_that_changes_between_its_readings_is_not_signed() {
    for algorithm in [Algorithm::ED25519, Algorithm::ED448] {
        let key = SecretKey::generate_with(algorithm, &mut SeededRng(9)).unwrap();
        let sign = |readings: [&[u8]; 2]| {
            let count = std::cell::Cell::new(0);
            key.sign_pieces(Variant::default(), &|feed| {
                readings[count.replace(count.get() + 1)].chunks(3).for_each(feed);
            })
        };
        assert_eq!(sign([b"message"; 2]), key.sign(b"message"));
        assert_eq!(sign([b"message", b"massage"]), Err(Error::Fault));
    }
}

/// Montgomery's form has the lanes' own radix, so these tables are read in another way than the
/// catalogue's. A signature that differed from the single call's would give the key away.
#[test]
fn batches_agree_with_single_calls_over_montgomery_fields() {
    fn over<const N: usize>(algorithm: Algorithm) -> Algorithm {
        let field = Montgomery::<N>::new(&algorithm.domain().parameters().modulus).unwrap();
        let curve = EdwardsCurve::over(field, algorithm.domain()).unwrap();
        let storage = vec![0; Geometry::FAST.words(&curve)].leak();
        algorithm
            .over(Box::leak(Box::new(curve.with_table_in(storage, Geometry::FAST).unwrap())))
            .unwrap()
    }
    let rng = &mut SeededRng(9);
    for algorithm in [
        over::<{ words_for(256) }>(Algorithm::ED25519),
        over::<{ words_for(448) }>(Algorithm::ED448),
        over::<{ words_for(512) }>(Algorithm::ED448),
    ] {
        let seeds = Vec::from_iter((0..8).map(|_| rng.bytes(algorithm.key_len())));
        let keys =
            Vec::from_iter(SecretKey::from_bytes_batch(algorithm, &seeds).map(Result::unwrap));
        let signatures = Vec::from_iter(
            SecretKey::sign_batch(keys.iter().map(|key| (key, &b"m"[..]))).flatten(),
        );
        let alone =
            seeds.iter().flat_map(|seed| SecretKey::from_bytes(algorithm, seed)?.sign(b"m"));
        assert_eq!(signatures, Vec::from_iter(alone), "{algorithm}");
        let checks = keys
            .iter()
            .zip(&signatures)
            .map(|(key, signature)| (key.public_key(), b"m", signature));
        assert_eq!(PublicKey::verify_batch(checks).flatten().count(), 8, "{algorithm}");
    }
}

/// The message is read for the nonce, for the challenge, to verify, and for the nonce again.
#[test]
fn the_hardened_setting_verifies_a_signature_and_derives_its_nonce_again() {
    for &algorithm in Algorithm::ALL {
        let seed = vec![7; algorithm.key_len()];
        let key = |algorithm| SecretKey::from_bytes(algorithm, &seed).unwrap();
        let right = key(algorithm).sign(b"message");
        let sign = |hardening, spoiled| {
            let readings = std::cell::Cell::new(0);
            key(algorithm.with_hardening(hardening)).sign_pieces(Variant::default(), &|feed| {
                let is_spoiled = readings.replace(readings.get() + 1) == spoiled;
                feed(if is_spoiled { b"massage" } else { b"message" });
            })
        };
        for spoiled in 0..4 {
            assert_eq!(sign(crate::HARDENING, spoiled), Err(Error::Fault));
        }
        assert_eq!(sign(crate::HARDENING, 4), right);
        assert_eq!(sign(crate::HARDENING.blinding_only(), 2), right);
    }
}

#[test]
fn a_dead_source_makes_no_key() {
    for (byte, last, fault) in [0, 0xff]
        .into_iter()
        .flat_map(|byte| [(byte, byte, Some(Error::Randomness)), (byte, byte ^ 1, None)])
    {
        let source = |len| Replay::new([vec![byte; len - 1], vec![last]].concat());
        for algorithm in [Algorithm::ED25519, Algorithm::ED448] {
            let key = SecretKey::generate_with(algorithm, &mut source(algorithm.key_len()));
            assert_eq!(key.err(), fault);
        }
        for algorithm in [xdh::Algorithm::X25519, xdh::Algorithm::X448] {
            let key = xdh::SecretKey::generate_with(algorithm, &mut source(algorithm.key_len()));
            assert_eq!(key.err(), fault);
        }
    }
}
