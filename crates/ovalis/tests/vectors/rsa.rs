//! CAVP's RSA signatures, and RSA Laboratories' examples for PKCS #1.

use std::collections::HashMap;

use der::{AnyRef, Decode, SliceReader};
use num_bigint::BigUint;
use ovalis::rsa::{Oaep, Padding, PublicKey, SecretKey};
use ovalis::{DecryptionFault, Hash, Policy};
use ovalis_testkit::cavp::{self, Case};
use ovalis_testkit::{Replay, SeededRng, bytes, data_text, resized};

/// Gives a vector's salt or seed first, and then bytes for blinding.
fn replay(first: &[u8]) -> Replay {
    Replay::new([first, &SeededRng(1).bytes(512)].concat())
}

/// Each signature, followed by the fields of the key that came last before it.
fn cavp_cases(file: &str) -> Vec<Case> {
    let path = format!("vectors/cavp/{file}");
    let text = data_text(&path);
    let lines = text.lines().filter_map(|line| line.split_once(" = "));
    let (mut key, mut keys) = (HashMap::new(), Vec::new());
    for (name, value) in lines {
        match name {
            "n" | "e" | "d" => drop(key.insert(name.to_owned(), value.trim().to_owned())),
            "S" => keys.push(key.clone()),
            _ => {}
        }
    }
    let mut cases = cavp::cases(&path, "S");
    cases.iter_mut().zip(keys).for_each(|(case, key)| case.fields.extend(key));
    cases
}

fn cavp_padding(case: &Case) -> (Padding, Vec<u8>) {
    let hash = case.get("SHAAlg").unwrap().parse().unwrap();
    // NIST writes an empty salt as 00.
    match case.get("SaltVal").map(|salt| if salt == "00" { vec![] } else { bytes(salt) }) {
        Some(salt) => (Padding::pss_with_salt_length(hash, salt.len()), salt),
        None => (Padding::pkcs1(hash), Vec::new()),
    }
}

/// The files give no primes. A square root of 1 other than ±1 shares one with n.
fn key_from_exponents(case: &Case) -> SecretKey {
    let [n, e, d] = ["n", "e", "d"].map(|name| BigUint::from_bytes_be(&case.bytes(name)));
    let one = BigUint::from(1u8);
    let multiple = &e * &d - 1u8;
    let odd = &multiple >> multiple.trailing_zeros().unwrap();
    let root = (2u8..).find_map(|base| {
        let start = BigUint::from(base).modpow(&odd, &n);
        let squares = std::iter::successors(Some(start), |x| Some(x * x % &n));
        squares.take_while(|x| *x != one).last().filter(|x| x + 1u8 != n)
    });
    let (mut p, mut rest) = (n.clone(), root.unwrap() - 1u8);
    while rest != BigUint::ZERO {
        (p, rest) = (rest.clone(), p % rest);
    }
    let public = PublicKey::new(&case.bytes("n"), &case.bytes("e")).unwrap();
    let key = SecretKey::new(public, &case.bytes("d"), &p.to_bytes_be(), &(n / p).to_bytes_be());
    key.unwrap().with_policy(Policy::Legacy)
}

pub fn cavp_signing() {
    for (version, count) in [(2, 250), (3, 150)] {
        for scheme in ["15", "PSS"] {
            let cases = cavp_cases(&format!("rsa-186-{version}/SigGen{scheme}_186-{version}.txt"));
            assert_eq!(cases.len(), count);
            for group in cases.chunk_by(|a, b| a.get("n") == b.get("n")) {
                let key = key_from_exponents(&group[0]);
                for case in group {
                    let ((padding, salt), message) = (cavp_padding(case), case.bytes("Msg"));
                    let signature = key.sign(padding, &message, &mut replay(&salt)).unwrap();
                    assert_eq!(*signature, case.bytes("S"), "{case:?}");
                    key.public_key().verify(padding, &message, &signature).unwrap();
                    let (hash, public) = (padding.hash(), key.public_key());
                    let found = public.verify_prehashed_in_any_padding(
                        hash,
                        hash,
                        &hash.digest(&message),
                        &signature,
                    );
                    assert_eq!(found, Ok(padding));
                }
            }
        }
    }
}

pub fn cavp_verification() {
    for scheme in ["15", "PSS"] {
        let cases = cavp_cases(&format!("rsa-186-3/SigVer{scheme}_186-3.rsp"));
        assert_eq!(cases.len(), 270);
        for case in cases {
            let key = PublicKey::new(&case.bytes("n"), &case.bytes("e")).unwrap();
            // NIST dropped leading zeros.
            let message = resized(&case.bytes("Msg"), 128).unwrap();
            let signature = resized(&case.bytes("S"), key.block_len()).unwrap();
            let verdict = key.verify(cavp_padding(&case).0, &message, &signature);
            assert_eq!(verdict.is_ok(), case.should_pass(), "{case:?}");
        }
    }
}

/// A value under each `# label:`.
type Example = HashMap<String, Vec<u8>>;

/// Runs `check` on each example, which ends with the label `last`, and checks each key's numbers.
fn for_examples(file: &str, last: &str, count: usize, check: impl Fn(&SecretKey, &Example)) {
    let (mut example, mut key, mut seen) = (Example::new(), None, 0);
    for section in data_text(&format!("vectors/pkcs1/{file}.txt")).split("\n# ") {
        let (title, body) = section.split_once('\n').unwrap_or((section, ""));
        let Some(label) = title.trim().strip_suffix(':') else { continue };
        let lines = body.lines().take_while(|line| !line.starts_with('#'));
        example.insert(label.to_owned(), bytes(&lines.collect::<String>().replace(' ', "")));
        if label == "Coefficient" {
            // The first two keys have 1024 and 1025 bits.
            let is_wanted = !ovalis_testkit::is_brief() || seen < count / 5;
            key = is_wanted.then(|| example_key(&example));
        } else if label == last {
            key.iter().for_each(|key| check(key, &example));
            seen += 1;
        }
    }
    assert_eq!(seen, count);
}

fn example_key(example: &Example) -> SecretKey {
    let [n, e, d, p, q] = ["Modulus", "Public exponent", "Exponent", "Prime 1", "Prime 2"]
        .map(|label| &example[label]);
    let key = SecretKey::new(PublicKey::new(n, e).unwrap(), d, p, q).unwrap();
    let from_primes = SecretKey::from_primes(p, q, e).unwrap();
    assert_eq!(from_primes.public_key(), key.public_key());
    for numbers in [key.components(), from_primes.components()] {
        let labels = ["Prime exponent 1", "Prime exponent 2", "Coefficient"];
        for (ours, label) in [numbers.dp, numbers.dq, numbers.q_inverse].iter().zip(labels) {
            assert_eq!(Some(ours.to_vec()), resized(&example[label], ours.len()));
        }
    }
    key.with_policy(Policy::Legacy)
}

pub fn pkcs1_pss() {
    for_examples("pss-vect", "Signature", 60, |key, example| {
        let (padding, message) = (Padding::pss(Hash::SHA1), &example["Message to be signed"]);
        let signature = key.sign(padding, message, &mut replay(&example["Salt"]));
        assert_eq!(*signature.unwrap(), example["Signature"]);
        key.public_key().verify(padding, message, &example["Signature"]).unwrap();
    });
}

pub fn pkcs1_oaep() {
    for_examples("oaep-vect", "Encryption", 60, |key, example| {
        let (oaep, message) = (Oaep::new(Hash::SHA1), &example["Message"]);
        let seed = &mut replay(&example["Seed"]);
        let ciphertext = key.public_key().encrypt(oaep, message, seed, Policy::Legacy).unwrap();
        assert_eq!(*ciphertext, example["Encryption"]);
        assert_eq!(*key.decrypt(oaep, &ciphertext, &mut SeededRng(1)).unwrap(), **message);
    });
    let pairs = [Hash::SHA256, Hash::SHA384, Hash::SHA512].map(|hash| (hash, hash));
    for (mask_hash, hash) in pairs.into_iter().chain([(Hash::SHA1, Hash::SHA256)]) {
        for_examples(&format!("oaep-{mask_hash}-{hash}"), "Encryption", 60, |key, example| {
            let oaep = Oaep::new(hash).with_mask_hash(mask_hash);
            let message = key.decrypt(oaep, &example["Encryption"], &mut SeededRng(1));
            assert_eq!(*message.unwrap(), example["Message"]);
        });
    }
}

/// The contents of the fields of a DER sequence.
fn fields(sequence: &[u8]) -> Vec<&[u8]> {
    let mut reader = SliceReader::new(AnyRef::from_der(sequence).unwrap().value()).unwrap();
    std::iter::from_fn(|| AnyRef::decode(&mut reader).ok().map(AnyRef::value)).collect()
}

pub fn oaep_with_a_label() {
    let [case] = &cavp::cases("vectors/pkcs1/oaep-label.txt", "KEY")[..] else { panic!() };
    let pkcs8 = case.bytes("KEY");
    let numbers = fields(fields(&pkcs8)[2]);
    let [_, n, e, d, p, q, ..] = numbers[..] else { panic!() };
    let key = SecretKey::new(PublicKey::new(n, e).unwrap(), d, p, q).unwrap();

    let (oaep, label) = (Oaep::new(Hash::SHA512), case.bytes("OAEPLabel"));
    let decrypt = |oaep| key.decrypt(oaep, &case.bytes("Input"), &mut SeededRng(1));
    let expected = case.get("Output").unwrap().trim_matches('"');
    assert_eq!(*decrypt(oaep.with_label(&label)).unwrap(), *expected.as_bytes());
    assert_eq!(decrypt(oaep).err(), Some(DecryptionFault::Mismatch.into()));
}

/// The library has no v1.5 encryption, but these blocks exercise both raw operations.
pub fn raw_on_pkcs1_encryptions() {
    for_examples("pkcs1v15crypt-vectors", "Encryption", 300, |key, example| {
        let block = [&[0, 2], &example["Seed"][..], &[0], &example["Message"]].concat();
        assert_eq!(*key.public_key().raw(&block).unwrap(), example["Encryption"]);
        assert_eq!(*key.raw(&example["Encryption"], &mut SeededRng(1)).unwrap(), block);
    });
}
