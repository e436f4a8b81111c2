//! ECIES: the standards' examples, and what every dialect must refuse.

use ovalis::ecies::{Binding, Dialect, Ecies, Iv, Mac, PRESETS, PointForm, Shared};
use ovalis::{Cipher, Curve, DecryptionFault, Error, Hash, Policy, SecretKey, xdh};
use ovalis_testkit::{Replay, SeededRng, bytes, damaged};

const MISMATCH: Option<Error> = Some(Error::Decryption(DecryptionFault::Mismatch));

fn key(curve: &str) -> SecretKey {
    let curve = Curve::named(curve).unwrap();
    SecretKey::generate_with(curve, &mut SeededRng(1), Policy::Legacy).unwrap()
}

fn p256_key(scalar: &str) -> SecretKey {
    SecretKey::from_bytes(Curve::named("P-256").unwrap(), &bytes(scalar)).unwrap()
}

/// With an IV if it needs one, and under the legacy policy.
fn ecies(dialect: &Dialect) -> Ecies<'_> {
    let iv = if dialect.iv == Iv::Given { &[7; 16][..] } else { &[] };
    Ecies::new(dialect).with_iv(iv).with_policy(Policy::Legacy)
}

fn encrypt(ecies: Ecies, key: &SecretKey, plaintext: &[u8]) -> Vec<u8> {
    ecies.encrypt(&key.public_key().unwrap(), plaintext).unwrap()
}

#[test]
fn the_example_of_ieee_1609_2_is_reproduced() {
    let key = p256_key("060e41440a4e35154ca0efcb52412145836ad032833e6bc781e533bf14851085");
    let ephemeral = bytes("1384c31d6982d52bca3bed8a7e60f52fecdab44e5c0ea166815a8159e09ffb42");
    let p1 = bytes("a6b7b52554b4203f7e3acfdb3a3ed8674ee086ce5906a7cac2f8a398306d3be9");
    let wrapped = bytes("9169155b08b07674cbadf75fb46a7b0d");
    let expected = bytes(
        "03f45a99137b1bb2c150d6d8cf7292ca07da68c003daa766a9af7f67f5ee916828\
         a6342013d623ad6c5f6882469673ae3380e1d85d30f1bae4ecf1a534a89a0786",
    );
    let (ecies, out) = (Ecies::new(&Dialect::IEEE_1609_2).with_info(&p1), &mut [0; 65]);
    let public = key.public_key().unwrap();
    ecies.encrypt_into(&public, &wrapped, out, &mut Replay::new(ephemeral)).unwrap();
    assert_eq!(*out, *expected);
    assert_eq!(*ecies.decrypt(&key, out).unwrap(), wrapped);
}

/// 3GPP TS 33.501, annex C.4.
#[test]
fn the_suci_examples_open() {
    let key = p256_key("f1ab1074477ebcc7f554ea1c5fc368b1616730155e0041ac447d6301975fecda");
    let message = bytes(
        "039aab8376597021e855679a9778ea0b67396e68c66df32c0f41e9acca2da9b9d1\
         46a33fc2716ac7dae96aa30a4d",
    );
    assert_eq!(*Ecies::new(&Dialect::SUCI_B).decrypt(&key, &message).unwrap(), bytes("00012080f6"));

    let scalar = bytes("c53c22208b61860b06c62e5406a7b330c2b577aa5558981510d128247d38bd1d");
    let key = xdh::SecretKey::from_bytes(xdh::Algorithm::X25519, &scalar).unwrap();
    let message = bytes(
        "b2e92f836055a255837debf850b528997ce0201cb82adfe4be1f587d07d8457d\
         cb02352410cddd9e730ef3fa87",
    );
    assert_eq!(*Ecies::new(&Dialect::SUCI_A).decrypt(&key, &message).unwrap(), bytes("00012080f6"));
}

#[test]
fn every_preset_works_on_x25519_and_x448_and_refuses_a_point_of_small_order() {
    for &algorithm in xdh::Algorithm::ALL {
        let key = xdh::SecretKey::generate(algorithm).unwrap();
        for ecies in PRESETS.iter().map(|preset| ecies(&preset.dialect)) {
            let mut message = ecies.encrypt(&key.public_key().unwrap(), &[3; 16]).unwrap();
            assert_eq!(*ecies.decrypt(&key, &message).unwrap(), [3; 16]);
            message[..algorithm.key_len()].fill(0);
            assert_eq!(ecies.decrypt(&key, &message), Err(DecryptionFault::EphemeralKey.into()));
        }
    }
}

#[test]
fn every_preset_works_on_prime_binary_and_cofactor_curves() {
    for key in ["P-256", "P-521", "secp128r2", "sect163k1", "sect283r1"].map(key) {
        for preset in PRESETS {
            let dialect = &preset.dialect;
            let lengths: &[usize] = match dialect {
                Dialect { fixed_len: Some(_), .. } => &[16],
                Dialect { padding: false, .. } => &[0, 8, 160],
                _ => &[0, 1, 15, 16, 17, 300],
            };
            for plaintext in lengths.iter().map(|&len| SeededRng(2).bytes(len)) {
                let ecies = ecies(dialect).with_info(b"info").with_label(b"label");
                let message = encrypt(ecies, &key, &plaintext);
                assert_eq!(*ecies.decrypt(&key, &message).unwrap(), plaintext, "{}", preset.name);
                assert_eq!(ecies.with_info(b"").decrypt(&key, &message).err(), MISMATCH);
                assert_eq!(ecies.with_label(b"").decrypt(&key, &message).err(), MISMATCH);
            }
        }
    }
}

#[test]
fn every_cipher_point_form_and_source_of_iv_works() {
    let key = key("sect233k1");
    let forms = [PointForm::Uncompressed, PointForm::Compressed, PointForm::Hybrid];
    for (&cipher, &form) in Cipher::ALL.iter().zip(forms.iter().cycle()) {
        for iv in [Iv::Zero, Iv::Derived, Iv::Random] {
            let mut dialect = Dialect::MODERN;
            (dialect.cipher, dialect.point, dialect.shared) = (cipher, form, Shared::Point(form));
            dialect.iv = if cipher == Cipher::XOR { Iv::Zero } else { iv };
            dialect.mac = dialect.mac.filter(|_| !cipher.is_aead());
            dialect.cofactor = true;
            let message = encrypt(ecies(&dialect), &key, &[9; 33]);
            assert_eq!(*ecies(&dialect).decrypt(&key, &message).unwrap(), [9; 33]);
            dialect.cofactor = false;
            assert_eq!(ecies(&dialect).decrypt(&key, &message).err(), MISMATCH);
        }
    }
}

#[test]
fn a_changed_or_cut_message_is_refused_and_left_as_it_was() {
    let key = key("P-256");
    for preset in PRESETS {
        let (dialect, mut ecies) = (&preset.dialect, ecies(&preset.dialect));
        if dialect.key_id {
            ecies = ecies.with_key_id(0x0102_0304);
        }
        let message = encrypt(ecies, &key, &[5; 16]);
        let is_accepted = |bad: &Vec<u8>| {
            let mut copy = bad.clone();
            let error = ecies.decrypt_in_place(&key, &mut copy).err();
            assert!(
                error.is_none_or(|error| matches!(error, Error::Decryption(_)) && copy == *bad)
            );
            error.is_none()
        };
        let accepted: Vec<_> = damaged(&message).into_iter().filter(is_accepted).collect();
        // The lowest bit of the first byte is the sign of a compressed V, or Tink's version.
        let has_twin = dialect.key_id
            || (dialect.binding == Binding::None && dialect.point == PointForm::Compressed);
        let twin = has_twin.then(|| [&[message[0] ^ 1], &message[1..]].concat());
        assert_eq!(accepted, Vec::from_iter(twin), "{}", preset.name);
    }
}

#[test]
fn bad_padding_under_a_good_tag_looks_like_a_bad_tag() {
    let (key, mut unpadded) = (key("P-256"), Dialect::MODERN);
    unpadded.padding = false;
    for (tail, len) in [([9, 1], Some(31)), ([2, 2], Some(30)), ([16, 16], Some(16))]
        .into_iter()
        .chain([[9, 0], [1, 2], [17, 17], [15, 16]].map(|tail| (tail, None)))
    {
        let padded = [&[tail[1]; 30][..], &tail].concat();
        let result =
            ecies(&Dialect::MODERN).decrypt(&key, &encrypt(ecies(&unpadded), &key, &padded));
        assert_eq!(result.map(|plaintext| plaintext.len()).map_err(Some), len.ok_or(MISMATCH));
    }
}

#[test]
fn an_ephemeral_key_outside_the_subgroup_is_refused() {
    // (0, 1) has order 2 on a Koblitz curve.
    let message = [&[4][..], &[0; 41], &[1], &[0; 48]].concat();
    let error = ecies(&Dialect::MODERN).decrypt(&key("sect163k1"), &message).err();
    assert_eq!(error, Some(DecryptionFault::EphemeralKey.into()));
}

#[test]
fn a_sec_1_key_on_the_curve_of_x25519_is_refused() {
    let modern = Ecies::new(&Dialect::MODERN);
    let key = ovalis_testkit::watched::key(&ovalis::catalog::CURVE25519, &[7]);
    let result =
        modern.decrypt(&key, &[&key.public_key().unwrap().to_sec1(), &[0; 48][..]].concat());
    assert!(matches!(result, Err(Error::Unsupported(_))));
}

#[test]
fn tinks_prefix_is_skipped_unless_a_key_id_is_required() {
    let (key, tink) = (key("P-256"), Ecies::new(&Dialect::TINK));
    let message = encrypt(tink.with_key_id(0x0102_0304), &key, b"text");
    assert_eq!(message[..6], [1, 1, 2, 3, 4, 4]);
    assert_eq!(*tink.decrypt(&key, &message).unwrap(), b"text");
    let error = tink.with_key_id(7).decrypt(&key, &message).err();
    assert_eq!(error, Some(DecryptionFault::KeyId.into()));
}

#[test]
fn weak_curves_and_dialects_make_nothing_new_unless_allowed() {
    let mut triple_des = Dialect::MODERN;
    triple_des.cipher = Cipher::DES_EDE3_CBC;
    for (dialect, curve, error) in [
        (Dialect::MODERN, "secp160r1", Error::LegacyCurve),
        (Dialect::BC, "P-256", Error::LegacyHash),
        (triple_des, "P-256", Error::LegacyCipher),
        (Dialect::X963, "P-256", Error::LegacyDialect),
    ] {
        let (key, strict) = (key(curve).with_policy(Policy::Modern), Ecies::new(&dialect));
        assert_eq!(strict.encrypt(&key.public_key().unwrap(), b""), Err(error));
        assert!(strict.decrypt(&key, &encrypt(ecies(&dialect), &key, b"")).is_ok());
    }
}

#[test]
fn contradictory_dialects_and_unused_inputs_are_refused() {
    let changed = |change: fn(&mut Dialect)| {
        let mut dialect = Dialect::MODERN;
        change(&mut dialect);
        dialect
    };
    let dialects = [
        changed(|dialect| dialect.mac = None),
        changed(|dialect| dialect.cipher = Cipher::AES_128_GCM),
        changed(|dialect| dialect.large_curve_cipher = Some(Cipher::AES_256_GCM)),
        changed(|dialect| dialect.mac.insert(Mac::new(Hash::SHA256)).tag_len = 33),
        changed(|dialect| dialect.mac.insert(Mac::new(Hash::SHA256)).tag_len = 7),
        changed(|dialect| dialect.mac.insert(Mac::new(Hash::SHA256)).key_len = 129),
        changed(|dialect| dialect.iv = Iv::Given),
    ];
    let (key, modern) = (key("P-256"), Ecies::new(&Dialect::MODERN));
    let inputs = [modern.with_iv(&[0; 16]), modern.with_salt(b"salt"), modern.with_key_id(1)];
    let is_refused = |error| matches!(error, Some(Error::InvalidParameter(_)));
    for ecies in dialects.iter().map(Ecies::new).chain(inputs) {
        assert!(is_refused(ecies.encrypt(&key.public_key().unwrap(), b"").err()));
        assert!(is_refused(ecies.decrypt(&key, &[4; 200]).err()));
    }
    for dialect in [Dialect::JAVA_CARD, Dialect::IEEE_1609_2] {
        assert!(is_refused(ecies(&dialect).encrypt(&key.public_key().unwrap(), &[0; 9]).err()));
    }
}

#[test]
fn a_failure_leaves_nothing_in_the_output() {
    let (public, geth) = (key("secp256k1").public_key().unwrap(), Ecies::new(&Dialect::GETH));
    // There is enough for the ephemeral key, and none for the IV.
    let (rng, out) = (&mut Replay::new(vec![1; 32]), &mut [0; 200]);
    assert_eq!(geth.encrypt_into(&public, b"text", out, rng), Err(Error::Randomness));
    assert_eq!(*out, [0; 200]);
    assert_eq!(geth.encrypt_into(&public, &[0; 88], out, rng), Err(Error::BufferTooSmall));
}
