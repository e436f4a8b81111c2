//! graviola.

use graviola::hashing::{Sha256, Sha384};
use graviola::key_agreement::{p256, p384, x25519};
use graviola::signing::ecdsa::{P256, P384, SigningKey, VerifyingKey};
use graviola::signing::eddsa::{Ed25519SigningKey, Ed25519VerifyingKey};
use graviola::signing::rsa;

use crate::contender::{Algorithm, Contender, Setup};

macro_rules! ec {
    ($curve:ty, $module:ident, $hash:ty, $setup:expr) => {{
        let signer = SigningKey::<$curve>::from_pkcs8_der(&super::pkcs8($setup)?).unwrap();
        let key = $module::StaticPrivateKey::from_bytes(&$setup.secret_key).unwrap();
        let sign = move |message: &[u8], out: &mut [u8]| {
            signer.sign::<$hash>(&[message], out).map_or(0, <[u8]>::len)
        };
        Contender { sign: Some(Box::new(sign)), ..Contender::default() }
            .verifies(|key, message, signature| {
                VerifyingKey::<$curve>::from_x962_uncompressed(key)
                    .ok()?
                    .verify::<$hash>(&[message], signature)
                    .ok()
            })
            .derives(move |peer| {
                Some(
                    key.diffie_hellman(&$module::PublicKey::from_x962_uncompressed(peer).ok()?)
                        .ok()?
                        .0,
                )
            })
    }};
}

pub fn open(setup: &Setup) -> Option<Contender> {
    Some(match setup.name {
        "secp256r1" => ec!(P256, p256, Sha256, setup),
        "secp384r1" => ec!(P384, p384, Sha384, setup),
        "Ed25519" => {
            let key = Ed25519SigningKey::from_bytes(&setup.secret_key).unwrap();
            Contender::default().signs(move |message| Some(key.sign(message))).verifies(
                |key, message, signature| {
                    Ed25519VerifyingKey::from_bytes(key).ok()?.verify(signature, message).ok()
                },
            )
        }
        "X25519" => {
            let key = x25519::StaticPrivateKey::try_from_slice(&setup.secret_key).unwrap();
            Contender::default().derives(move |peer| {
                Some(key.diffie_hellman(&x25519::PublicKey::try_from_slice(peer).ok()?).ok()?.0)
            })
        }
        _ if setup.algorithm == Algorithm::Rsa => {
            let key = rsa::SigningKey::from_pkcs1_der(&setup.secret_key).unwrap();
            let kept = key.public_key();
            let sign = move |message: &[u8], out: &mut [u8]| {
                key.sign_pkcs1_sha256(out, message).map_or(0, <[u8]>::len)
            };
            Contender { sign: Some(Box::new(sign)), ..Contender::default() }
                .verifies(|key, message, signature| {
                    rsa::VerifyingKey::from_pkcs1_der(key)
                        .ok()?
                        .verify_pkcs1_sha256(signature, message)
                        .ok()
                })
                .verifies_kept(move |message, signature| {
                    kept.verify_pkcs1_sha256(signature, message).ok()
                })
        }
        _ => return None,
    })
}
