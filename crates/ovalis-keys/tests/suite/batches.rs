//! The batch calls against the single calls, with every kind of neighbour.

use std::fmt::Debug;

use ovalis::{Hash, Policy};
use ovalis_keys::armor::to_hex;
use ovalis_keys::{Algorithm, Key, Message, Method, PrivateKey, PublicKey, Restrictions, Result};
use ovalis_keys::{SignatureAlgorithm, SignatureFormat, Signing, Verifier, Verifying, curves};
use ovalis_testkit::SeededRng;

/// Keys of every kind, with some that are weak or restricted.
fn keys(rng: &mut SeededRng) -> Vec<PrivateKey> {
    let names = ["P-256", "P-256", "secp160r1", "SM2", "Ed448", "X25519", "X25519"];
    let more = names.map(|name| crate::private_key(&curves::named(name).unwrap(), rng));
    let all = crate::samples(rng).into_iter().chain(more);
    let mut keys: Vec<_> = all.filter_map(|key| Key::into_private(key).ok()).collect();
    let legacy = keys.iter().filter(|key| key.algorithm().is_legacy());
    let legacy = Vec::from_iter(legacy.map(|key| key.clone().with_policy(Policy::Legacy)));
    let methods = [(0, Method::Ecdsa(Hash::SHA384)), (0, Method::Mqv), (3, Method::EdDsa)];
    let restricted = methods
        .map(|(index, method)| keys[index].clone().with_restrictions(Restrictions::to(method)));
    keys.extend(legacy.into_iter().chain(restricted));
    keys
}

fn pick<'a, T>(choices: &'a [T], rng: &mut SeededRng) -> &'a T {
    &choices[rng.below(choices.len())]
}

/// Mostly the defaults. Signing is deterministic, so that signatures can be compared.
fn options(rng: &mut SeededRng) -> (Signing<'static>, Verifying<'static>) {
    let (mut signing, mut verifying) = (Signing::default(), Verifying::default());
    signing.deterministic = true;
    match rng.below(16) {
        0 => (signing.hash, verifying.hash) = (Some(Hash::SHA1), Some(Hash::SHA1)),
        1 => (signing.hash, verifying.hash) = (Some(Hash::SHA512), Some(Hash::SHA512)),
        2 => (signing.low_s, verifying.low_s) = (true, true),
        3 => verifying.low_s = true,
        4 | 5 => signing.format = SignatureFormat::RAW,
        6 => verifying.formats = Some(&[SignatureFormat::RAW]),
        7 => (signing.context, verifying.context) = (b"context", b"context"),
        8 => (signing.ph, verifying.ph) = (true, true),
        9 => signing.algorithm = Some(SignatureAlgorithm::Ecdsa),
        10 => verifying.policy = Policy::Legacy,
        _ => {}
    }
    (signing, verifying)
}

/// A message that can be given any number of times.
struct Content {
    bytes: Vec<u8>,
    is_digest: bool,
}

impl Content {
    fn new(rng: &mut SeededRng) -> Self {
        let len = *pick(&[0, 20, 32, 32, 64, 66, 300], rng);
        Self { bytes: rng.bytes(len), is_digest: rng.below(4) == 0 }
    }

    fn message(&self) -> Message<'_> {
        if self.is_digest { Message::Digest(&self.bytes) } else { Message::Bytes(&self.bytes) }
    }
}

/// Also checks that there are enough successes, and enough kinds of error, to mean something.
#[track_caller]
fn assert_same<T: Debug>(batch: &[Result<T>], singles: &[Result<T>], kinds_of_error: usize) {
    let texts = |all: &[Result<T>]| Vec::from_iter(all.iter().map(|result| format!("{result:?}")));
    assert_eq!(texts(batch), texts(singles));
    let mut errors =
        Vec::from_iter(batch.iter().filter_map(|r| Some(r.as_ref().err()?.to_string())));
    assert!(batch.len() - errors.len() >= batch.len() / 8);
    errors.sort();
    errors.dedup();
    assert!(errors.len() >= kinds_of_error, "{errors:#?}");
}

#[test]
fn signing() {
    let rng = &mut SeededRng(1);
    let keys = keys(rng);
    let items =
        Vec::from_iter((0..400).map(|_| (pick(&keys, rng), Content::new(rng), options(rng).0)));
    let items = || items.iter().map(|(key, content, options)| (*key, content.message(), options));
    let singles = Vec::from_iter(items().map(|(key, message, options)| key.sign(message, options)));
    assert_same(&PrivateKey::sign_batch(items()), &singles, 12);
}

#[test]
fn hedged_signatures_differ_and_are_valid() {
    let key = &keys(&mut SeededRng(2))[0];
    let (public, options) = (key.public_key().unwrap(), Signing::default());
    let signed = PrivateKey::sign_batch((0..40).map(|_| (key, b"same".into(), &options)));
    let mut signatures = Vec::from_iter(signed.into_iter().map(Result::unwrap));
    signatures.sort();
    signatures.dedup();
    assert_eq!(signatures.len(), 40);
    for signature in signatures {
        public.verify(b"same".into(), &signature, &Verifying::default()).unwrap();
    }
}

#[test]
fn verifying() {
    let rng = &mut SeededRng(3);
    let keys = keys(rng);
    let prepared = keys.iter().map(|key| key.public_key().unwrap().prepare().unwrap());
    let prepared = Vec::from_iter(prepared);
    let mut item = || {
        let (index, mut content, (signing, verifying)) =
            (rng.below(keys.len()), Content::new(rng), options(rng));
        let signer = keys[index].clone().with_policy(Policy::Legacy);
        let signed = signer.with_restrictions(Restrictions::NONE).sign(content.message(), &signing);
        let mut signature = signed.unwrap_or_else(|_| rng.bytes(64));
        let place = rng.below(signature.len());
        match rng.below(12) {
            0 => signature[place] ^= 1,
            1 => signature.truncate(place),
            2 => signature.fill(0),
            3 => signature.fill(0xff),
            4 => content.bytes.reverse(),
            _ => {}
        }
        if rng.below(4) == 0 {
            signature = to_hex(&signature).into();
        }
        let key = &prepared[index];
        let verifier = if rng.below(2) == 0 { Verifier::from(key) } else { key.key().into() };
        (key.key(), verifier, content, signature, verifying)
    };
    let items = Vec::from_iter((0..600).map(|_| item()));
    let singles = (items.iter()).map(|(key, _, content, signature, options)| {
        key.verify(content.message(), signature, options)
    });
    let batch =
        PublicKey::verify_batch(items.iter().map(|(_, key, content, signature, options)| {
            (*key, content.message(), &signature[..], options)
        }));
    assert_same(&batch, &Vec::from_iter(singles), 15);
}

/// These 64 bytes are a signature both in DER and raw, and only the raw one is valid. The key is
/// Q = (sR - zG) / r, for an r that is the x of a point R.
#[test]
fn a_second_format_is_tried_after_the_batch() {
    use ovalis::{Point, Scalar};

    let curve = curves::named("P-256").unwrap();
    let digest = Hash::SHA256.digest(b"message");
    let candidates =
        (1..).map(|byte| [&[0x30, 62, 2, 29][..], &[byte; 29], &[2, 29], &[byte; 29]].concat());
    let with_point = |bytes: Vec<u8>| {
        Some((Point::from_sec1(curve.clone(), &[&[2], &bytes[..32]].concat()).ok()?, bytes))
    };
    let (point, signature) = candidates.filter_map(with_point).next().unwrap();
    let [r, s, z] =
        [&signature[..32], &signature[32..], &digest].map(|n| Scalar::reduce(curve.clone(), n));
    let sum =
        point.mul(&s).unwrap().sub(&Point::mul_generator(curve.clone(), &z).unwrap()).unwrap();
    let key = sum.mul(&r.invert()).unwrap().to_sec1();
    let key = PublicKey::from_bytes(&Algorithm::Ec(curve.clone()), &key).unwrap();

    assert!(SignatureFormat::DER.read(&curve, &signature).is_ok());
    let (options, prepared) = (Verifying::default(), key.prepare().unwrap());
    let keys = [Verifier::from(&key), Verifier::from(&prepared)];
    let items = keys.map(|key| (key, b"message".into(), &signature[..], &options));
    let formats = PublicKey::verify_batch(items).into_iter().map(|verdict| verdict.unwrap().format);
    assert_eq!(Vec::from_iter(formats), [Some(SignatureFormat::RAW); 2]);
}

#[test]
fn a_stream_is_read_once() {
    let keys = keys(&mut SeededRng(4));
    let (signing, verifying) = (Signing::default(), Verifying::default());
    for key in [&keys[0], &keys[3]] {
        let mut stream = &b"message"[..];
        let signed = PrivateKey::sign_batch([(key, Message::Stream(&mut stream), &signing)]);
        let (public, signature) = (key.public_key().unwrap(), &signed[0].as_ref().unwrap()[..]);
        let mut stream = &b"message"[..];
        let messages = [Message::Stream(&mut stream), b"message".into(), b"".into()];
        let verdicts =
            PublicKey::verify_batch(messages.map(|m| (&public, m, signature, &verifying)));
        assert_eq!(Vec::from_iter(verdicts.iter().map(Result::is_ok)), [true, true, false]);
    }
}

#[test]
fn key_agreement() {
    let keys = keys(&mut SeededRng(5));
    let mut peers = Vec::from_iter(keys.iter().map(|key| key.public_key().unwrap()));
    // A point of small order.
    let x25519 = Algorithm::on(curves::named("X25519").unwrap());
    peers.extend(PublicKey::from_bytes(&x25519, &[0; 32]));
    let all = keys.iter().flat_map(|key| peers.iter().map(move |peer| (key, peer)));
    let some = all
        .enumerate()
        .filter(|(index, (key, peer))| index % 5 == 0 || key.algorithm() == peer.algorithm());
    let pairs = Vec::from_iter(some.map(|(_, pair)| pair));
    let bytes = |all: Vec<Result<ovalis_keys::Buffer>>| {
        Vec::from_iter(all.into_iter().map(|secret| secret.map(|secret| secret.to_vec())))
    };
    let singles = pairs.iter().map(|(key, peer)| key.derive(peer)).collect();
    assert_same(&bytes(PrivateKey::derive_batch(pairs.clone())), &bytes(singles), 10);
    let singles = pairs.iter().map(|(key, peer)| key.derive_cofactor(peer)).collect();
    assert_same(&bytes(PrivateKey::derive_cofactor_batch(pairs)), &bytes(singles), 10);
}

#[test]
fn new_keys() {
    let on = |name| Algorithm::on(curves::named(name).unwrap());
    let names = ["P-256", "secp160r1", "sect233k1", "numsp256t1", "Ed25519", "X448"];
    for (algorithm, count) in
        names.map(|name| (on(name), 35)).into_iter().chain([(Algorithm::Rsa(512), 2)])
    {
        let pairs = PrivateKey::generate_batch(&algorithm, Policy::Legacy, count).unwrap();
        for (index, (key, public)) in pairs.iter().enumerate() {
            assert_eq!((key.algorithm(), &key.public_key().unwrap()), (algorithm.clone(), public));
            assert!(pairs[..index].iter().all(|(_, other)| other != public));
        }
        assert_eq!(pairs.len(), count);
    }
    let mut sha1 = Signing::default();
    sha1.hash = Some(Hash::SHA1);
    for policy in [Policy::Modern, Policy::Legacy] {
        let is_legacy = policy == Policy::Legacy;
        assert_eq!(PrivateKey::generate_batch(&on("secp160r1"), policy, 1).is_ok(), is_legacy);
        let (key, _) = &PrivateKey::generate_batch(&on("P-256"), policy, 1).unwrap()[0];
        assert_eq!(key.sign(b"message".into(), &sha1).is_ok(), is_legacy);
    }
    assert!(PrivateKey::generate_batch(&on("P-256"), Policy::Modern, usize::MAX).is_err());
}
