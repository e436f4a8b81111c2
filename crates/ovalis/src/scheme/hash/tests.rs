//! SHA-2 in loops and HMAC, against the standard's examples and other implementations.

use std::format;
use std::string::String;
use std::vec::Vec;

use ::hmac::{KeyInit, Mac, SimpleHmac};
use ovalis_testkit::SeededRng;
use sha2::digest::{Digest, block_api::BlockSizeUser};

use super::{Function, Hash, looped};

fn digest<F: Function>(pieces: &[&[u8]], len: usize) -> Vec<u8> {
    let (mut state, mut out) = (F::new(), [0; Hash::MAX_LEN]);
    pieces.iter().for_each(|piece| state.update(piece));
    state.finish(&mut out);
    let mut at_once = [0; Hash::MAX_LEN];
    F::digest(&|feed| pieces.iter().copied().for_each(feed), &mut at_once);
    assert_eq!(at_once, out);
    assert!(out[len..].iter().all(|&byte| byte == 0));
    out[..len].to_vec()
}

/// `abc` is the digest in NIST's example for FIPS 180-4. The other messages end at every place in
/// a first, second and third block.
fn check_looped<F: Function, D: Digest>(abc: &str) {
    let (len, mut rng) = (abc.len() / 2, SeededRng(1));
    let hex: String = digest::<F>(&[b"abc"], len).iter().map(|b| format!("{b:02x}")).collect();
    assert_eq!(hex, abc);
    for message in (0..=3 * F::BLOCK_LEN).chain([100_000]).map(|len| rng.bytes(len)) {
        let (first, second) = message.split_at(message.len() / 3);
        assert_eq!(digest::<F>(&[first, &[], second], len), *D::digest(&message));
    }
}

#[test]
fn sha2_in_loops_gives_the_standard_digests() {
    check_looped::<looped::Sha224, sha2::Sha224>(
        "23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7",
    );
    check_looped::<looped::Sha256, sha2::Sha256>(
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    );
    check_looped::<looped::Sha384, sha2::Sha384>(
        "cb00753f45a35e8bb5a03d699ac65007272c32ab0eded1631a8b605a43ff5bed\
         8086072ba1e7cc2358baeca134c825a7",
    );
    check_looped::<looped::Sha512, sha2::Sha512>(
        "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a\
         2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f",
    );
    check_looped::<looped::Sha512To224, sha2::Sha512_224>(
        "4634270f707b6a54daae7530460842e20e37ed265ceee9a43e8924aa",
    );
    check_looped::<looped::Sha512To256, sha2::Sha512_256>(
        "53048e2681941ef99b2e29b76b4c7dabe4c2d0c634fc6d46e0e2f13107e7af23",
    );
}

fn check_hmac<D: Digest + BlockSizeUser>(hash: Hash) {
    let (block, mut rng) = (D::block_size(), SeededRng(2));
    for len in [0, 1, block - 1, block, block + 1, 3 * block] {
        let (key, message) = (rng.bytes(len), rng.bytes(len / 2));
        let expected = SimpleHmac::<D>::new_from_slice(&key).unwrap().chain_update(&message);
        assert_eq!(*hash.hmac(&key, &|feed| feed(&message)), **expected.finalize().as_bytes());
    }
}

#[test]
fn hmac_agrees_with_the_hmac_crate() {
    check_hmac::<sha1::Sha1>(Hash::SHA1);
    check_hmac::<sha2::Sha256>(Hash::SHA256);
    check_hmac::<sha2::Sha384>(Hash::SHA384);
    check_hmac::<sha3::Sha3_224>(Hash::SHA3_224);
    check_hmac::<sha3::Sha3_512>(Hash::SHA3_512);
}

/// A wrong nonce still gives a valid signature, so only deriving it again can notice.
#[test]
fn the_hardened_setting_notices_a_fault_in_a_deterministic_nonce() {
    use core::sync::atomic::{AtomicIsize, Ordering::Relaxed};

    use crate::ecdsa::Nonce;
    use crate::{CurveRef, Hardening, SecretKey, catalog};

    /// The number of MACs before the one that is wrong.
    static SOUND: AtomicIsize = AtomicIsize::new(0);
    const FAULTY: Hash = Hash(&super::Descriptor {
        with_hmac_key: [|key, work| {
            Hash::SHA256.with_hmac_key(key, &mut |mac| {
                work(&|message, out| {
                    mac(message, out);
                    out[0] ^= u8::from(SOUND.fetch_sub(1, Relaxed) == 0);
                });
            });
        }],
        ..*Hash::SHA256.0
    });

    let sign = |hardening, sound| {
        let key = SecretKey::from_bytes(catalog::P256.harden(hardening), &[7]).unwrap();
        SOUND.store(sound, Relaxed);
        key.sign_prehashed(FAULTY, &[1; 32], Nonce::deterministic())
    };
    let right = sign(Hardening::OS, -1).unwrap();
    let count = -1 - SOUND.load(Relaxed);
    assert!(count > 0);
    for sound in 0..count {
        assert_eq!(sign(Hardening::OS, sound), Err(crate::Error::Fault));
    }
    assert!(sign(Hardening::OS.blinding_only(), 0).is_ok_and(|wrong| wrong != right));
}
