//! RSA against plain big-number arithmetic, and what it must refuse.

use num_bigint::BigUint;
use ovalis::rsa::{Oaep, Padding, PublicKey, SecretKey};
use ovalis::{DecryptionFault, Error, Hash, Policy};
use ovalis_testkit::{Replay, SeededRng, damaged, resized};

fn key(bits: usize) -> SecretKey {
    SecretKey::generate_with(bits, &mut SeededRng(1), Policy::Legacy, &mut |_| ()).unwrap()
}

fn number(bytes: &[u8]) -> BigUint {
    BigUint::from_bytes_be(bytes)
}

fn gcd(a: BigUint, b: BigUint) -> BigUint {
    if b == BigUint::ZERO { a } else { gcd(b.clone(), a % b) }
}

/// Checks both raw operations, at the ends of their range too.
fn check_raw(key: &SecretKey, rng: &mut SeededRng) {
    let (public, numbers) = (key.public_key(), key.components());
    let (n, len) = (number(&public.modulus()), public.block_len());
    let edges = [0u8.into(), 1u8.into(), &n - 1u8, number(&numbers.p), number(&numbers.q)];
    for x in edges.into_iter().chain([number(&rng.carry_prone_bytes(len)) % &n]) {
        let power = x.modpow(&number(&public.exponent()), &n);
        let [x, power] = [x, power].map(|value| resized(&value.to_bytes_be(), len).unwrap());
        assert_eq!(*public.raw(&x).unwrap(), power);
        assert_eq!(*key.raw(&power, rng).unwrap(), x);
    }
}

#[test]
fn generated_keys_have_the_size_asked_for_and_the_least_exponent() {
    let rng = &mut SeededRng(2);
    for bits in [512, 513, 519, 577, 736, 1024, 1025, 1153, 2048] {
        let mut reports = Vec::new();
        let key = SecretKey::generate_with(bits, rng, Policy::Legacy, &mut |p| reports.push(p));
        let key = key.unwrap();
        assert!(reports.iter().zip(1..).all(|(report, count)| report.tested == count));
        assert_eq!(reports.iter().position(|report| report.primes == 2), Some(reports.len() - 1));

        let numbers = key.components();
        let [p, q, d] = [numbers.p, numbers.q, numbers.d].map(|bytes| number(&bytes));
        assert_eq!((&p * &q).to_bytes_be(), *key.public_key().modulus());
        assert_eq!(((&p * &q).bits() as usize, key.public_key().bits()), (bits, bits));
        let lambda = (&p - 1u8) * (&q - 1u8) / gcd(&p - 1u8, &q - 1u8);
        assert_eq!(Some(d), BigUint::from(65537u32).modinv(&lambda));
        check_raw(&key, rng);
    }
}

/// 2^bits - offset, for the published primes of that form.
fn near_power(bits: usize, offset: u32) -> Vec<u8> {
    ((BigUint::from(1u8) << bits) - offset).to_bytes_be()
}

#[test]
fn extreme_and_unbalanced_primes_work() {
    let wide_exponent = near_power(255, 19);
    for (p, q, e) in [
        (near_power(521, 1), near_power(127, 1), &[1, 0, 1][..]),
        (near_power(127, 1), near_power(1279, 1), &wide_exponent),
        (near_power(512, 569), near_power(64, 59), &[7]),
        (near_power(1024, 105), near_power(1024, 179), &[1, 0, 1]),
        (near_power(1536, 3453), near_power(1536, 4977), &[1, 0, 1]),
        (near_power(2048, 1557), near_power(2048, 2543), &[1, 0, 1]),
        (near_power(4096, 2549), near_power(4096, 8067), &[1, 0, 1]),
    ] {
        let key = SecretKey::from_primes(&p, &q, e).unwrap().with_policy(Policy::Legacy);
        check_raw(&key, &mut SeededRng(3));
    }
}

#[test]
fn the_public_operation_is_right_for_moduli_at_the_carry_extremes() {
    let rng = &mut SeededRng(4);
    for len in (65..200).chain([255, 256, 1023, 1024]) {
        let mut n = rng.carry_prone_bytes(len);
        (n[0], n[len - 1]) = (n[0].max(1), n[len - 1] | 1);
        let x = number(&rng.carry_prone_bytes(len)) % number(&n);
        let cube = PublicKey::new(&n, &[3]).unwrap().raw(&resized(&x.to_bytes_be(), len).unwrap());
        assert_eq!(number(&cube.unwrap()), x.pow(3) % number(&n));
    }
}

#[test]
fn numbers_that_are_no_key_are_refused() {
    let key = key(512);
    let (public, numbers) = (key.public_key(), key.components());
    let (n, [d, p, q]) = (public.modulus(), [&numbers.d[..], &numbers.p, &numbers.q]);
    let invalid = |error| matches!(error, Some(Error::InvalidRsaKey(_)));
    let unsupported = |error| matches!(error, Some(Error::Unsupported(_)));

    for size in [&[][..], &[0; 80], &[0x7f; 64], &[1; 1025]] {
        assert!(unsupported(PublicKey::new(size, &[3]).err()));
    }
    assert!(unsupported(PublicKey::new(&n, &[1; 33]).err()));
    assert!(invalid(PublicKey::new(&[0xfe; 64], &[3]).err()));
    for e in [&[][..], &[1], &[1, 0, 0]] {
        assert!(invalid(PublicKey::new(&n, e).err()));
    }

    let padded = |bytes: &[u8]| [&[0; 2000], bytes].concat();
    assert!(SecretKey::new(public.clone(), &padded(d), &padded(q), &padded(p)).is_ok());
    let other = near_power(255, 19);
    for [d, p, q] in [[p, p, q], [&[], p, q], [&[1; 65], p, q], [d, p, &other], [d, &n, &[1]]] {
        assert!(invalid(SecretKey::new(public.clone(), d, p, q).err()));
    }
    assert!(invalid(SecretKey::new(public.clone(), d, &[], q).err()));
    assert!(unsupported(SecretKey::from_primes(&near_power(521, 1), &[5], &[7]).err()));
    let mersenne = near_power(521, 1);
    for (p, q, e) in [(p, p, 65537u32), (p, &n, 65537), (&n, q, 65537), (&mersenne, q, 3)] {
        assert!(invalid(SecretKey::from_primes(p, q, &e.to_be_bytes()).err()));
    }
}

#[test]
fn any_change_to_a_signature_or_to_its_block_is_refused() {
    let rng = &mut SeededRng(5);
    for key in [768, 769, 770].map(key) {
        let public = key.public_key();
        for padding in [Padding::pkcs1(Hash::SHA256), Padding::pss(Hash::SHA256)] {
            let signature = key.sign(padding, b"message", rng).unwrap();
            public.verify(padding, b"message", &signature).unwrap();
            let blocks = damaged(&public.raw(&signature).unwrap());
            let signed = blocks.iter().filter_map(|block| Some(key.raw(block, rng).ok()?.to_vec()));
            let beyond = (number(&signature) + number(&public.modulus())).to_bytes_be();
            for bad in signed.chain(damaged(&signature)).chain([beyond]) {
                let verdict = public.verify(padding, b"message", &bad);
                assert!(matches!(verdict, Err(Error::InvalidSignature(_))));
                let hash = padding.hash();
                let found = public.verify_prehashed_in_any_padding(
                    hash,
                    hash,
                    &hash.digest(b"message"),
                    &bad,
                );
                assert!(matches!(found, Err(Error::InvalidSignature(_))));
            }
        }
    }
}

#[test]
fn a_signature_verifies_only_under_its_own_padding_which_can_be_found() {
    let (key, rng) = (key(1041), &mut SeededRng(6));
    let public = key.public_key();
    let mut paddings: Vec<_> =
        Hash::ALL.iter().flat_map(|&hash| [Padding::pkcs1(hash), Padding::pss(hash)]).collect();
    paddings.extend([0, 1, 96].map(|len| Padding::pss_with_salt_length(Hash::SHA256, len)));
    for &padding in &paddings {
        let signature = key.sign(padding, b"", rng).unwrap();
        let hash = padding.hash();
        let found =
            public.verify_prehashed_in_any_padding(hash, hash, &hash.digest(b""), &signature);
        assert_eq!(found, Ok(padding));
        for &other in &paddings {
            assert_eq!(public.verify(other, b"", &signature).is_ok(), other == padding);
        }
        assert_eq!(public.verify_prehashed(padding, &[], &signature), Err(Error::DigestLength));
    }
    for len in [97, usize::MAX] {
        let signature = key.sign(Padding::pss_with_salt_length(Hash::SHA256, len), b"", rng);
        assert!(matches!(signature, Err(Error::InvalidParameter(_))));
    }
    for padding in [Padding::pkcs1(Hash::SHA384), Padding::pss_with_salt_length(Hash::SHA512, 0)] {
        assert!(matches!(self::key(512).sign(padding, b"", rng), Err(Error::InvalidParameter(_))));
    }
}

#[test]
fn oaep_takes_every_length_and_all_its_failures_look_alike() {
    let (key, rng, oaep) = (key(769), &mut SeededRng(7), Oaep::new(Hash::SHA256));
    let public = key.public_key();
    assert_eq!(oaep.capacity(public), Some(31));
    assert!(public.encrypt(oaep, &[0; 32], rng, Policy::Legacy).is_err());
    for message in (0..=31).flat_map(|len| [vec![0; len], vec![1; len]]) {
        let ciphertext = public.encrypt(oaep, &message, rng, Policy::Legacy).unwrap();
        assert_eq!(*key.decrypt(oaep, &ciphertext, rng).unwrap(), message);
    }

    let ciphertext = public.encrypt(oaep, b"message", rng, Policy::Legacy).unwrap();
    let blocks = damaged(&key.raw(&ciphertext, rng).unwrap());
    let encrypted = blocks.iter().filter_map(|block| Some(public.raw(block).ok()?.to_vec()));
    for bad in encrypted.chain(damaged(&ciphertext)) {
        assert_eq!(key.decrypt(oaep, &bad, rng).err(), Some(DecryptionFault::Mismatch.into()));
    }
    for other in [oaep.with_label(b"x"), oaep.with_mask_hash(Hash::SHA1), Oaep::new(Hash::SHA512)] {
        assert_eq!(
            key.decrypt(other, &ciphertext, rng).err(),
            Some(DecryptionFault::Mismatch.into())
        );
    }
}

/// With the masks right, only the scan of the padding can refuse these.
#[test]
fn oaep_needs_zeros_and_then_a_one_before_the_message() {
    let (key, rng, hash) = (key(768), &mut SeededRng(8), Hash::SHA256);
    let mask = |seed: &[u8], data: &[u8]| -> Vec<u8> {
        let block = |counter: u32| hash.digest(&[seed, &counter.to_be_bytes()].concat()).to_vec();
        (0..).flat_map(block).zip(data).map(|(a, b)| a ^ b).collect()
    };
    for (tail, expected) in [([0, 1, 9], Some(vec![9])), ([0, 0, 0], None), ([2, 1, 9], None)] {
        let data = mask(&[5; 32], &[&hash.digest(b"")[..], &[0; 28], &tail].concat());
        let block = [vec![0], mask(&data, &[5; 32]), data].concat();
        let message = key.decrypt(Oaep::new(hash), &key.public_key().raw(&block).unwrap(), rng);
        assert_eq!(message.ok().map(|message| message.to_vec()), expected);
    }
}

#[test]
fn small_keys_and_sha_1_make_nothing_new_unless_allowed() {
    let rng = &mut SeededRng(9);
    let generate =
        |bits| SecretKey::generate_with(bits, &mut SeededRng(1), Policy::Modern, &mut |_| ());
    assert_eq!(generate(2047).err(), Some(Error::LegacyRsa));
    for bits in [0, 511, 8193, usize::MAX] {
        assert!(matches!(generate(bits), Err(Error::Unsupported(_))));
    }
    let small = key(1024).with_policy(Policy::Modern);
    assert_eq!(small.raw(&[1; 128], rng).err(), Some(Error::LegacyRsa));
    for (key, hash, error) in [
        (small, Hash::SHA256, Error::LegacyRsa),
        (generate(2048).unwrap(), Hash::SHA1, Error::LegacyHash),
    ] {
        assert_eq!(key.sign(Padding::pss(hash), b"", rng), Err(error));
        assert_eq!(key.public_key().encrypt(Oaep::new(hash), b"", rng, Policy::Modern), Err(error));
        let ciphertext = key.public_key().encrypt(Oaep::new(hash), b"", rng, Policy::Legacy);
        assert!(key.decrypt(Oaep::new(hash), &ciphertext.unwrap(), rng).is_ok());
    }
}

#[test]
fn a_broken_source_gives_no_key_and_no_unblinded_signature() {
    let stuck = |byte, len| Replay::new(vec![byte; len]);
    for mut source in (0..=255).map(|byte| stuck(byte, 1 << 16)).chain([stuck(1, 0)]) {
        let key = SecretKey::generate_with(512, &mut source, Policy::Legacy, &mut |_| ());
        assert_eq!((key.err(), source.used() < 1 << 16), (Some(Error::Randomness), true));
    }
    for mut source in [stuck(0, 64), stuck(1, 0)] {
        let signature = key(512).sign(Padding::pkcs1(Hash::SHA256), b"", &mut source);
        assert_eq!(signature, Err(Error::Randomness));
    }
}
