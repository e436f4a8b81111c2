//! MQV, the KDFs, encryption, the generators, RSA and pairings.

use num_bigint::BigUint;
use ovalis::drbg::{BlockCipher, CtrDrbg, HashDrbg, HmacDrbg, Mechanism, MinEntropy, Setup};
use ovalis::ecies::{Ecies, Iv, PRESETS};
use ovalis::hpke::Hpke;
use ovalis::kdf::{Derivation, Kdf};
use ovalis::pairing::{G2, Gt, Pairing};
use ovalis::rsa::{self, Oaep, Padding};
use ovalis::{Curve, DecryptionKey, EncryptionKey, Hash, Point, Policy, valgrind, xdh};
use ovalis_testkit::constant_time::{Secrets, assert_secret};

fn curve(name: &str) -> Curve {
    Curve::named(name).unwrap()
}

pub fn mqv_and_kdfs(secrets: &mut Secrets) {
    for curve in ["P-256", "secp128r2", "sect233k1"].map(curve) {
        let [key, ephemeral] = [(); 2].map(|()| secrets.key(curve.clone()));
        let [peer, theirs] = [&key, &ephemeral].map(|key| key.public_key().unwrap());
        let secret = key.derive_mqv(&ephemeral, &peer, &theirs).unwrap();
        for &kdf in Kdf::ALL {
            let mut material = [0; 70];
            Derivation::new(kdf, Hash::SHA256).derive(&secret, &mut material).unwrap();
            assert_secret(&material);
        }
    }
}

/// Every preset. Each also meets a bad tag.
fn ecies_with(key: &dyn DecryptionKey, public: &dyn EncryptionKey, secrets: &mut Secrets) {
    for preset in PRESETS {
        let iv = if preset.dialect.iv == Iv::Given { &[0; 16][..] } else { &[] };
        let ecies = Ecies::new(&preset.dialect).with_iv(iv).with_policy(Policy::Legacy);
        let (plaintext, out) = (secrets.bytes(16), &mut [0; 256]);
        let message = ecies.encrypt_into(public, &plaintext, out, secrets).unwrap();
        let opened = ecies.decrypt(key, message).unwrap();
        if preset.dialect.mac.is_some() {
            assert_secret(&opened);
        }
        message[message.len() - 1] ^= 1;
        assert!(ecies.decrypt(key, message).is_err());
    }
}

fn hpke_with(key: &dyn DecryptionKey, public: &dyn EncryptionKey, secrets: &mut Secrets) {
    let psk = secrets.bytes(32);
    for (hash, cipher) in Hpke::HASHES.into_iter().zip(Hpke::CIPHERS) {
        let hpke = Hpke::new(hash, cipher).with_psk(&psk, b"id");
        let (enc, mut sender) = hpke.sender(public, Some(key), secrets).unwrap();
        let mut message = secrets.bytes(40);
        let tag = sender.seal_in_place(b"", &mut message).unwrap();
        message.extend(tag);
        let mut receiver = hpke.receiver(key, Some(public), &enc).unwrap();
        receiver.open_in_place(b"", &mut message).unwrap();
        receiver.export(b"", &mut message).unwrap();
        assert_secret(&message);
    }
}

pub fn encryption(secrets: &mut Secrets) {
    let key = secrets.key(curve("P-256"));
    ecies_with(&key, &key.public_key().unwrap(), secrets);
    hpke_with(&key, &key.public_key().unwrap(), secrets);
    let key = xdh::SecretKey::generate_with(xdh::Algorithm::X25519, secrets).unwrap();
    ecies_with(&key, &key.public_key().unwrap(), secrets);
    hpke_with(&key, &key.public_key().unwrap(), secrets);
    let key = secrets.key(curve("sect163k1"));
    ecies_with(&key, &key.public_key().unwrap(), secrets);
}

pub fn generators(secrets: &mut Secrets) {
    fn run(mechanism: impl Mechanism, secrets: &mut Secrets) {
        let (additional, mut out) = (secrets.bytes(20), [0; 70]);
        let setup = Setup::new(mechanism).with_policy(Policy::Legacy);
        let mut drbg = setup.seed_from(secrets, MinEntropy::FULL).unwrap();
        drbg.reseed(&additional).unwrap();
        drbg.generate(&mut out, &additional).unwrap();
        assert_secret(&out);
    }
    run(HmacDrbg::new(Hash::SHA256), secrets);
    run(HashDrbg::new(Hash::SHA512), secrets);
    run(CtrDrbg::new(BlockCipher::AES_256), secrets);
    run(CtrDrbg::new(BlockCipher::DES_EDE3), secrets);
    run(CtrDrbg::without_derivation(BlockCipher::AES_128), secrets);
}

fn rsa_with(key: &rsa::SecretKey, secrets: &mut Secrets) {
    let (public, oaep) = (key.public_key(), Oaep::new(Hash::SHA256));
    key.sign(Padding::pkcs1(Hash::SHA256), b"message", secrets).unwrap();
    let mut message = public.encrypt(oaep, &secrets.bytes(20), secrets, Policy::Legacy).unwrap();
    assert_secret(&key.decrypt(oaep, &message, secrets).unwrap());
    message[9] ^= 1;
    assert!(key.decrypt(oaep, &message, secrets).is_err());
}

pub fn rsa(secrets: &mut Secrets) {
    let key = rsa::SecretKey::generate_with(777, secrets, Policy::Legacy, &mut |_| ()).unwrap();
    let rsa::Components { d, p, q, .. } = key.components();
    assert_secret(&d);
    let key = rsa::SecretKey::new(key.public_key().clone(), &d, &p, &q).unwrap();
    rsa_with(&key.with_policy(Policy::Legacy), secrets);

    // Larger keys take too long to find under Memcheck, so these have the last primes below 2^1536.
    let [p, q] = [3453u16, 4977].map(|offset| {
        let mut prime = ((BigUint::from(1u8) << 1536u16) - offset).to_bytes_be();
        valgrind::mark_secret(prime.as_mut_slice());
        prime
    });
    rsa_with(&rsa::SecretKey::from_primes(&p, &q, &[1, 0, 1]).unwrap(), secrets);
}

/// A curve for each set of kernels, and one with none.
pub fn pairings(secrets: &mut Secrets) {
    for curve in ["alt_bn128", "Fp256BN", "bn382", "bn414"].map(curve) {
        let pairing = Pairing::new(&curve).unwrap();
        let p = Point::mul_generator(&curve, &secrets.bytes(8)).unwrap();
        let q = G2::generator(&pairing).mul(&secrets.bytes(8));
        let q = G2::from_bytes(&pairing, &q.add(&q).unwrap().neg().to_bytes()).unwrap();
        let value = pairing.product([(&p, &q), (&p, &q)]).unwrap().pow(&secrets.bytes(8));
        let value = Gt::from_bytes(&pairing, &value.invert().to_bytes()).unwrap();
        assert_secret(&value.mul(&value).unwrap().to_bytes());
    }
}
