//! The front door in Rust. `bindings/interfaces` holds its answers to those of other libraries.

use ovalis::ecdsa::Signature;
use ovalis::ecies::{Dialect, Ecies};
use ovalis::front::{self, Algorithm, KeyRef, Message, Method, Restrictions, Signing, Verifying};
use ovalis::{Curve, Error, Hash, OsRng, Point, Policy, PublicKey, Scalar, SecretKey, catalog};
use ovalis_testkit::bytes;

#[test]
fn the_curves_of_rfc_8410_have_no_ecdsa_keys() {
    for name in ["Ed25519", "Ed448", "Curve25519", "Curve448"] {
        let curve = Curve::named(name).unwrap();
        let generator = Point::mul_generator(&curve, &[1]).unwrap().to_sec1();
        let refusals = [
            SecretKey::generate(curve.clone()).err(),
            SecretKey::from_bytes(curve.clone(), &[7]).err(),
            PublicKey::from_sec1(curve.clone(), &generator).err(),
            SecretKey::from_scalar(&Scalar::one(&curve)).unwrap().sign(b"m").err(),
        ];
        assert_eq!(refusals, [Some(Error::NotWeierstrass); 4]);
        assert!(!matches!(Algorithm::on(curve), Algorithm::Ec(_)));
    }
}

/// The conversion computes the form, and finds it in the catalogue only if every number agrees.
#[test]
fn keys_for_the_nums_curves_are_on_their_weierstrass_form() {
    for name in ["numsp256t1", "numsp384t1", "numsp512t1"] {
        let key = SecretKey::generate(Curve::named(name).unwrap()).unwrap();
        assert_eq!(key.curve().name(), Some(&*format!("{name}-weierstrass")));
        let public = key.public_key().unwrap();
        assert_eq!(
            PublicKey::from_sec1(Curve::named(name).unwrap(), &public.to_sec1()),
            Ok(public)
        );
    }
    assert_eq!(SecretKey::generate(&catalog::NUMSP256T1).err(), Some(Error::NotWeierstrass));
}

/// A `SecretKey` of 0.1.0 worked in the curve's own coordinates. This is the changelog's step.
#[test]
fn what_was_stored_in_edwards_coordinates_still_opens() {
    let stored = [
        (
            "numsp256t1",
            "040aa9b82f8816a61fa617fdee9aecf1d82127bd3f26061cc4c1ed45a40fe61f5f7aa22831730db43cae\
             6752cc9b5044e45150c8db1e982d5e65a28955185c234b",
            "27cf7e353c743a027c3616fac481ba741ef272836bfc3335f3cc4eeea771d0bd16b7e61b2f80bf4dd08b\
             b3ae2caf27ee35a18fba40494e978a298b50efca8777",
            "04ba29eca0da4b88eb5b031c9cfd2d5f92502e7eaed6b352c3cd200bf5f2cd30371edc76c193c86e3cdd\
             65c7ab3a5edbb1e07601ae1b4089eb22af7db1ae4297214ff801a103117a72a7aa743b2a382249fc2aa8\
             eb49de3dab18a343d545bbd052b844eba06b8bf7340ab93917ecac678b",
        ),
        (
            "Ed25519",
            "045dbe6cc3ccfe19f056f503fd5895e4ca00385a5f109126914b524460173180694237066783c4352092\
             fdf0de4df92cae7343f40939f32b3e195c834e99321ace",
            "06b902d2fb6d8ca2aec7602c8d55480456bb2ce865e616fb21cdd51caf72cfd808f9261f994fb884fef6\
             a26bc1df9c69059475f1f2fd2937c8e8a375d8d4b153",
            "044f31b24072e3333a56a7e8409ba2f1231b28b7d403c8320a2ba090883470abb07283cc6e23da387e38\
             d9b0f4ddf41b579ea8ec5ba9e2b0417576cf61d7b6bd5b1f84f8a04a28192e5568e520125c441640a2bf\
             935e074f454c5b9cd9dd877613335a063773afc48762c1472a8c00b79a",
        ),
    ];
    for (name, public, signature, ciphertext) in stored {
        let curve = &Curve::named(name).unwrap();
        let point = Point::from_sec1(curve, &bytes(public)).unwrap();
        let public = PublicKey::from(point.into_subgroup_vartime().unwrap());
        public.verify(b"message", &Signature::from_raw(curve, &bytes(signature)).unwrap()).unwrap();

        let key = SecretKey::from_scalar(&Scalar::from_bytes(curve, &[42]).unwrap()).unwrap();
        assert_eq!(key.public_key(), Ok(public));
        let plaintext = Ecies::new(&Dialect::MODERN).decrypt(&key, &bytes(ciphertext));
        assert_eq!(*plaintext.unwrap(), b"message");
    }
}

#[test]
fn a_digest_of_an_unknown_function_needs_the_legacy_policy_and_a_free_key() {
    let key = SecretKey::generate(&catalog::P256).unwrap();
    let (public, digest) = (key.public_key().unwrap(), Hash::SHA256.digest(b"m"));
    let signature = KeyRef::new(&key).sign(b"m".into(), &Signing::default(), &mut OsRng).unwrap();
    let verify = |restrictions, policy| {
        let mut options = Verifying::default();
        options.policy = policy;
        let key = KeyRef::new(&public).restricted(&restrictions);
        key.verify(Message::UnknownDigest(&digest), &signature, &options).map(|found| found.hash)
    };
    let bound = Restrictions::to(Method::Ecdsa(Hash::SHA256));
    assert_eq!(verify(Restrictions::NONE, Policy::Legacy), Ok(None));
    assert_eq!(
        verify(Restrictions::NONE, Policy::Modern),
        Err(front::Error::LegacySignature(Error::LegacyHash))
    );
    assert_eq!(
        verify(bound, Policy::Legacy),
        Err(front::Error::RestrictedMethod(bound, Method::Other))
    );
}

#[test]
fn a_refused_key_reads_none_of_its_message() {
    let unread = Message::Pieces(&|_| panic!("the message was read"));
    let sign = |curve: &str, restrictions| {
        let key = SecretKey::from_bytes(Curve::named(curve).unwrap(), &[7]).unwrap();
        KeyRef::new(&key).restricted(&restrictions).sign(unread, &Signing::default(), &mut OsRng)
    };
    assert_eq!(sign("P-192", Restrictions::NONE), Err(Error::LegacyCurve.into()));
    assert_eq!(sign("SM2", Restrictions::NONE), Err(Error::Sm2Key.into()));
    let refusal = sign("P-256", Restrictions::to(Method::Ecdh));
    assert!(matches!(refusal, Err(front::Error::RestrictedMethod(..))));
}
