//! The batch calls against the calls for one item, which run none of the lanes' code.

use num_bigint::BigUint;
use ovalis::curve::Form;
use ovalis::ecdsa::{Nonce, Signature};
use ovalis::eddsa::Variant;
use ovalis::{Curve, Hash, Policy, PublicKey, SecretKey, catalog, eddsa, xdh};
use ovalis_testkit::{SeededRng, is_brief, thorough};

use super::big;

/// One for each set of kernels, each doubling, and each kind of table and cofactor.
fn curves() -> Vec<Curve> {
    if thorough("batches on every curve") {
        return catalog::all()
            .filter(|curve| curve.parameters().form == Form::Weierstrass)
            .collect();
    }
    let brief = ["P-256", "brainpoolP256r1", "secp256k1", "secp160r1"];
    let more = ["P-224", "P-384", "P-521", "brainpoolP320r1", "brainpoolP384r1", "brainpoolP512r1"];
    let others = ["secp128r2", "bn638"];
    let all = brief.iter().chain(more.iter().chain(&others).filter(|_| !is_brief()));
    all.map(|name| Curve::named(name).unwrap()).collect()
}

/// Random keys, and those near the ends of the range, whose last additions are exceptional.
fn keys(curve: &Curve, rng: &mut SeededRng) -> Vec<SecretKey> {
    let n = big(&curve.parameters().order);
    let near = if is_brief() { vec![1u8, 2] } else { vec![1, 2, 3, 6, 14, 26, 30, 38, 62] };
    let mut scalars = Vec::from_iter(near.into_iter().flat_map(|k| [k.into(), &n - k]));
    scalars.extend((0..3).map(|_| BigUint::from_bytes_be(&rng.bytes(90)) % (&n - 1u8) + 1u8));
    let key = |k: &BigUint| SecretKey::from_bytes(curve.clone(), &k.to_bytes_be()).unwrap();
    scalars.iter().map(|k| key(k).with_policy(Policy::Legacy)).collect()
}

#[test]
fn keys_secrets_and_signatures_are_those_of_single_calls() {
    for curve in curves() {
        let keys = keys(&curve, &mut SeededRng(1));
        let public = Vec::from_iter(keys.iter().map(|key| key.public_key().unwrap()));
        assert!(
            SecretKey::public_key_batch(&keys).map(Result::unwrap).eq(public.clone()),
            "{curve:?}"
        );

        let pairs = || keys.iter().zip(public.iter().rev());
        for (secret, (key, peer)) in SecretKey::derive_batch(pairs()).zip(pairs()) {
            assert_eq!(*secret.unwrap(), *key.derive(peer).unwrap(), "{curve:?}");
        }
        for (secret, (key, peer)) in SecretKey::derive_cofactor_batch(pairs()).zip(pairs().take(4))
        {
            assert_eq!(*secret.unwrap(), *key.derive_cofactor(peer).unwrap(), "{curve:?}");
        }

        // The second digest has the wrong length.
        let items = || (0..).zip(&keys).map(|(at, key)| (key, vec![at; 32 - usize::from(at == 1)]));
        let signing =
            items().map(|(key, digest)| (key, Hash::SHA256, digest, Nonce::deterministic()));
        let alone = |(key, digest): (&SecretKey, Vec<u8>)| {
            key.sign_prehashed(Hash::SHA256, &digest, Nonce::deterministic())
        };
        assert!(SecretKey::sign_prehashed_batch(signing).eq(items().map(alone)), "{curve:?}");
    }
}

#[test]
fn verdicts_are_those_of_single_calls_whatever_the_neighbours() {
    for curve in curves() {
        let (n, len) = (big(&curve.parameters().order), curve.scalar_bytes());
        let digest = |z: &BigUint| {
            let shifted = (z << (8 * len - curve.order_bits())).to_bytes_be();
            ovalis_testkit::resized(&shifted, len).unwrap()
        };
        let mut items = Vec::new();
        for (index, key) in keys(&curve, &mut SeededRng(2)).iter().enumerate().rev().take(9) {
            let signature = key.sign_with(Hash::SHA256, b"m", Nonce::deterministic()).unwrap();
            let r = BigUint::from_bytes_be(&signature.to_raw()[..len]);
            let rd = r * BigUint::from_bytes_be(&key.to_bytes()) % &n;
            // A digest for which the sum is neutral, one for which its terms are equal, and others.
            let wrong = [digest(&(&n - &rd)), digest(&rd), vec![], vec![0; len], vec![7; 20]];
            for digest in [Hash::SHA256.digest(b"m").to_vec(), wrong[index % 5].clone()] {
                items.push((key.public_key().unwrap(), digest, signature.clone()));
            }
        }
        let alone = Vec::from_iter(items.iter().map(|(key, z, s)| key.verify_prehashed(z, s)));
        assert!(alone.iter().step_by(2).all(Result::is_ok));
        let together =
            PublicKey::verify_prehashed_batch(items.iter().map(|(key, z, s)| (key, z, s)));
        assert_eq!(Vec::from_iter(together), alone, "{curve:?}");

        if curve.field_bits() <= 256 && !is_brief() {
            let kept = [0, 2].map(|at| items[at].0.clone().with_table().unwrap());
            let checks = || (0..8).map(|at| (&kept[at / 4], &items[at % 4].1, &items[at % 4].2));
            let alone = checks().map(|(key, z, s)| key.verify_prehashed(z, s));
            assert!(ovalis::PreparedKey::verify_prehashed_batch(checks()).eq(alone), "{curve:?}");
        }
    }
}

#[test]
fn curves_mix_and_the_order_is_kept() {
    let names = ["P-256", "sect233k1", "brainpoolP256r1", "P-256", "secp160r1", "SM2"];
    let rng = &mut SeededRng(3);
    let keys =
        Vec::from_iter(names.iter().cycle().take(if is_brief() { 14 } else { 71 }).map(|name| {
            let key = SecretKey::generate_with(Curve::named(name).unwrap(), rng, Policy::Legacy);
            key.unwrap().with_policy(Policy::Modern)
        }));
    let public = Vec::from_iter(SecretKey::public_key_batch(&keys).map(Result::unwrap));
    let signatures = Vec::from_iter(SecretKey::sign_batch(keys.iter().map(|key| (key, "m"))));
    let mut good = Vec::<(&PublicKey, &Signature)>::new();
    for ((key, public), signature) in keys.iter().zip(&public).zip(&signatures) {
        assert_eq!(*public, key.public_key().unwrap());
        assert_eq!(signature.as_ref().err(), key.sign(b"m").as_ref().err());
        good.extend(signature.iter().map(|signature| (public, signature)));
    }
    let message = |at: usize| if at.is_multiple_of(3) { "n" } else { "m" };
    let items =
        good.iter().enumerate().map(|(at, &(key, signature))| (key, message(at), signature));
    let verdicts = Vec::from_iter(PublicKey::verify_batch(items).map(|verdict| verdict.is_ok()));
    assert_eq!(verdicts, Vec::from_iter((0..good.len()).map(|at| message(at) == "m")));

    let pairs = || keys.iter().zip(public.iter().skip(3));
    let bytes = |secret: ovalis::Result<ovalis::SharedSecret>| secret.map(|secret| secret.to_vec());
    let alone = pairs().map(|(key, peer)| bytes(key.derive(peer)));
    assert!(SecretKey::derive_batch(pairs()).map(bytes).eq(alone));
    for pair in SecretKey::generate_batch(Curve::named("P-256").unwrap(), 9) {
        let (key, public) = pair.unwrap();
        assert_eq!(key.public_key().unwrap(), public);
    }
}

/// The little-endian numbers 0, 1, p - 1, p, p + 1 and all ones, and some at random.
fn odd_encodings(p: &BigUint, len: usize, rng: &mut SeededRng) -> Vec<Vec<u8>> {
    let numbers = [0u8.into(), 1u8.into(), p - 1u8, p.clone(), p + 1u8];
    let mut all = Vec::from_iter(numbers.iter().map(BigUint::to_bytes_le));
    all.iter_mut().for_each(|bytes| bytes.resize(len, 0));
    all.extend([vec![0xff; len], rng.bytes(len), rng.bytes(len), rng.bytes(len)]);
    all
}

#[test]
fn eddsa_gives_what_single_calls_give() {
    let rng = &mut SeededRng(4);
    for &algorithm in eddsa::Algorithm::ALL {
        let len = algorithm.key_len();
        let seeds = Vec::from_iter((0..12).map(|at| rng.bytes(len - usize::from(at == 5))));
        let keys = Vec::from_iter(eddsa::SecretKey::from_bytes_batch(algorithm, &seeds).flatten());
        let alone = seeds.iter().flat_map(|seed| eddsa::SecretKey::from_bytes(algorithm, seed));
        let alone = Vec::from_iter(alone);
        assert_eq!(keys.len(), 11);

        let context = Variant::with_context(b"context").unwrap();
        let variants = [Variant::default(), context, context.prehashed()];
        let variant = |at: usize| variants[at % 3];
        let items = keys.iter().enumerate().map(|(at, key)| (key, variant(at), &[5; 64][..]));
        let signatures =
            Vec::from_iter(eddsa::SecretKey::sign_with_batch(items).map(Result::unwrap));
        for (at, key) in alone.iter().enumerate() {
            assert_eq!(key.sign_with(variant(at), &[5; 64]).unwrap(), signatures[at]);
        }

        let odd = odd_encodings(&big(&algorithm.domain().parameters().modulus), len, rng);
        let mut encoded =
            Vec::from_iter(keys.iter().map(|key| key.public_key().to_bytes().to_vec()));
        encoded.splice(
            3..3,
            odd.iter().cloned().chain([vec![], [&odd[1][..len - 1], &[0x80]].concat()]),
        );
        let decoded = encoded.iter().map(|bytes| eddsa::PublicKey::from_bytes(algorithm, bytes));
        assert!(eddsa::PublicKey::from_bytes_batch(algorithm, &encoded).eq(decoded));

        let mut items = Vec::new();
        for (at, (key, signature)) in keys.iter().zip(&signatures).enumerate() {
            let (good, other) = (signature.to_bytes(), &odd[at % odd.len()][..]);
            for bytes in
                [good.to_vec(), [other, &good[len..]].concat(), [&good[..len], other].concat()]
            {
                items.push((
                    key.public_key(),
                    variant(at),
                    eddsa::Signature::from_bytes(&bytes).unwrap(),
                ));
            }
        }
        let checks =
            || items.iter().map(|(key, variant, signature)| (*key, *variant, [5; 64], signature));
        let alone =
            Vec::from_iter(checks().map(|(key, v, message, s)| key.verify_with(v, &message, s)));
        assert!(alone.iter().step_by(3).all(Result::is_ok));
        assert_eq!(Vec::from_iter(eddsa::PublicKey::verify_with_batch(checks())), alone);
    }
}

#[test]
fn xdh_gives_what_single_calls_give() {
    let rng = &mut SeededRng(5);
    for &algorithm in xdh::Algorithm::ALL {
        let (p, len) = (big(&algorithm.domain().parameters().modulus), algorithm.key_len());
        let strings = [odd_encodings(&p, len, rng), odd_encodings(&p, len, rng)].concat();
        let keys = Vec::from_iter(
            strings.iter().flat_map(|bytes| xdh::SecretKey::from_bytes(algorithm, bytes)),
        );
        assert!(
            xdh::SecretKey::public_key_batch(&keys).eq(keys.iter().map(xdh::SecretKey::public_key))
        );
        let peers = strings.iter().flat_map(|bytes| xdh::PublicKey::from_bytes(algorithm, bytes));
        let peers = Vec::from_iter(peers);
        let pairs = || keys.iter().zip(peers.iter().rev());
        let bytes =
            |secret: ovalis::Result<ovalis::SharedSecret>| secret.map(|secret| secret.to_vec());
        let alone = pairs().map(|(key, peer)| bytes(key.derive(peer)));
        assert!(xdh::SecretKey::derive_batch(pairs()).map(bytes).eq(alone));
    }
}
