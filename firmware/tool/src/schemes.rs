//! The calls for the images of ECIES, HPKE, MQV, group arithmetic, RSA and the DRBGs. These are
//! traced, but not measured.

use anyhow::Result;
use ovalis::catalog::P256;
use ovalis::drbg::{BlockCipher, CtrDrbg, HashDrbg, HmacDrbg, Mechanism, MinEntropy, Setup};
use ovalis::ecies::{Dialect, Ecies};
use ovalis::forms::{AnyPrime, Equation, System, curve_from_form};
use ovalis::hpke::Hpke;
use ovalis::int::Uint;
use ovalis::pairing::{G2, Pairing};
use ovalis::{Cipher, Curve, Hash, Point, Policy, Scalar, SecretKey, rsa};
use ovalis_testkit::{Replay, SeededRng};

use crate::workload::{Call, Expected};

/// The nonce is the ephemeral key, and the plaintext is made of both secrets.
pub fn ecies(secret: &[u8], nonce: &[u8], rng: &mut SeededRng) -> Result<Vec<Call>> {
    let own = SecretKey::from_bytes(&P256, secret)?.public_key()?;
    let peer = SecretKey::generate_with(&P256, rng, Policy::Modern)?.public_key()?;
    let (text, mut calls) = ([&secret[20..], &nonce[20..]].concat(), Vec::new());
    let theirs = rng.bytes(32);
    for (dialect, [encrypt, decrypt]) in [
        (Dialect::MODERN, ["encrypt_cbc", "decrypt_cbc"]),
        (Dialect::APPLE, ["encrypt_gcm", "decrypt_gcm"]),
    ] {
        let encrypted = |key, random: &[u8]| -> Result<Vec<u8>> {
            let (mut out, rng) = ([0; 160], &mut Replay::new(random.into()));
            Ok(Ecies::new(&dialect).encrypt_into(key, &text, &mut out, rng)?.to_vec())
        };
        let (sent, mut received) = (encrypted(&peer, nonce)?, encrypted(&own, &theirs)?);
        calls.push(Call::giving(encrypt, &[&peer.to_sec1(), &text, nonce], &sent));
        calls.push(Call::giving(decrypt, &[secret, &received], &text));
        if decrypt == "decrypt_cbc" {
            // A refusal must not show whether the padding was wrong too: byte 15 is its length.
            received[65 + 15 * usize::from(secret[31] & 1)] ^= 0x40;
            calls.push(Call::new(decrypt, &[secret, &received], Expected::Refusal));
        }
    }
    Ok(calls)
}

/// The nonce seeds the ephemeral key. One message is sent, and one arrives whole and then damaged.
pub fn hpke(secret: &[u8], nonce: &[u8], rng: &mut SeededRng) -> Result<Vec<Call>> {
    let own = SecretKey::from_bytes(&P256, secret)?;
    let other = SecretKey::generate_with(&P256, rng, Policy::Modern)?;
    let sealed = |from: &SecretKey<_>, to: &SecretKey<_>, psk| -> Result<Vec<u8>> {
        let hpke = Hpke::new(Hash::SHA256, Cipher::CHACHA20_POLY1305).with_psk(psk, b"id");
        let (mut text, rng) = (nonce.to_vec(), &mut Replay::new(nonce.into()));
        let (enc, mut sender) = hpke.sender(&to.public_key()?, Some(from), rng)?;
        let tag = sender.seal_in_place(&[], &mut text)?;
        Ok([&*enc, &text, &tag].concat())
    };
    let (peer, received) = (other.public_key()?.to_sec1(), sealed(&other, &own, secret)?);
    let mut damaged = received.clone();
    damaged[97 + 15 * usize::from(secret[31] & 1)] ^= 1;
    Ok(vec![
        Call::giving("hpke_seal", &[secret, &peer, nonce], &sealed(&own, &other, nonce)?),
        Call::giving("hpke_open", &[secret, &peer, &received], nonce),
        Call::new("hpke_open", &[secret, &peer, &damaged], Expected::Refusal),
    ])
}

/// The initiator of the one-pass scheme, whose result must be the responder's.
pub fn mqv(secret: &[u8], nonce: &[u8], rng: &mut SeededRng) -> Result<Vec<Call>> {
    let [own, ephemeral] = [secret, nonce].map(|d| SecretKey::from_bytes(&P256, d)?.public_key());
    let peer = SecretKey::generate_with(&P256, rng, Policy::Modern)?;
    let shared = peer.derive_mqv(&peer, &own?, &ephemeral?)?;
    Ok(vec![Call::giving("mqv", &[secret, nonce, &peer.public_key()?.to_sec1()], &shared)])
}

/// The scalars include zero, so the points include the neutral one.
pub fn groups(a: &[u8], b: &[u8]) -> Result<Vec<Call>> {
    let combine = |operation, curve, factor: &[u8]| -> Result<Call> {
        let curve = Curve::named(curve)?;
        let p = Point::mul_generator(&curve, a)?;
        let sum = p.mul(factor)?.add(&p.neg()?)?.add(&Point::mul_generator(&curve, &[1])?)?;
        Ok(Call::giving(operation, &[a, b], &sum.to_sec1_compressed()?))
    };

    let [x, y] = [a, b].map(|bytes| Scalar::reduce(&P256, bytes));
    let z = ((&x + &y)? * (&x - &y)?.invert())?.neg_if(x.is_zero());
    let z = z.or_if(&Scalar::one(&P256), x.equals(&y))?;
    let [next, _] = Point::mul_generator(&P256, &(&z + Scalar::one(&P256))?)?.coordinates()?;

    let curve = Curve::named("alt_bn128")?;
    let (pairing, short) = (Pairing::new(&curve)?, &b[..8]);
    let value =
        pairing.pair(&Point::mul_generator(&curve, a)?, &G2::generator(&pairing).mul(short))?;
    Ok(vec![
        combine("points", "P-256", b)?,
        Call::giving("scalars", &[a, b], &[&*z.to_bytes(), &next].concat()),
        combine("cofactor_points", "secp112r2", &b[..2])?,
        combine("binary_points", "sect113r1", &b[..2])?,
        combine("edwards_points", "Ed25519", &b[..2])?,
        Call::giving("pair", &[a, b], &value.pow(short).to_bytes()),
    ])
}

/// A Hessian curve that has every other form too. Each must give what the Weierstrass form does.
pub fn forms(a: &[u8], b: &[u8]) -> Result<Vec<Call>> {
    let [p, d, x, y, n] =
        [0xfffffffffffffeff, 0x37, 0xec0416d722e784e0, 0xb2aafafb8ace2759, 0x202c3cd3d5b97]
            .map(Uint::from_word);
    let curve = curve_from_form(&AnyPrime::new(&p)?, Equation::Hessian, &[d], &[x, y], &n, None)?;
    let multiple = |k| Point::mul_generator(&curve, k);
    let sums = multiple(a)?.add(&multiple(b)?)?.to_sec1().repeat(System::ALL.len());
    Ok(vec![Call::giving("forms", &[a, b], &sums)])
}

/// p and q for a random key of 1024 bits. The code is the same for every length.
pub fn primes(rng: &mut SeededRng) -> Result<Vec<u8>> {
    let numbers =
        rsa::SecretKey::generate_with(1024, rng, Policy::Legacy, &mut |_| ())?.components();
    Ok([&*numbers.p, &*numbers.q].concat())
}

/// Pairs of primes with extreme bit patterns. One is nearly all ones: 2^512 - 569. The other is
/// nearly all zeros: 3 * 2^510 + 761, in either order, or 3 * 2^510 + 3739, which is 3 modulo 4
/// like the candidates of the prime search.
pub fn extreme_primes() -> Vec<Vec<u8>> {
    let ones = [&[0xff; 62][..], &569u16.wrapping_neg().to_be_bytes()].concat();
    let [zeros, candidate] =
        [761u16, 3739].map(|low| [&[0xc0][..], &[0; 61], &low.to_be_bytes()].concat());
    [[&ones[..], &zeros], [&zeros, &ones], [&candidate, &ones]].map(|pair| pair.concat()).into()
}

/// The nonce gives the primality test's bases, the salt, the blinding factor and the plaintext.
pub fn rsa(secret: &[u8], nonce: &[u8], rng: &mut SeededRng) -> Result<Vec<Call>> {
    let (p, q) = secret.split_at(64);
    let key = rsa::SecretKey::from_primes(p, q, &[1, 0, 1])?.with_policy(Policy::Legacy);
    let (digest, text) = (rng.bytes(32), &nonce[..32]);
    let (random, oaep) = ([text, nonce].concat(), rsa::Oaep::new(Hash::SHA256));
    let padding = rsa::Padding::pss(Hash::SHA256);
    let signature = key.sign_prehashed(padding, &digest, &mut Replay::new(random.clone()))?;
    let message = key.public_key().encrypt(oaep, text, rng, Policy::Legacy)?;

    // A refusal must not show whether the block's first byte was zero, or what else was wrong.
    let mut block = key.raw(&message, rng)?.to_vec();
    block[100 * usize::from(nonce[0] >> 5 & 1)] ^= 1;
    let candidate = if p[63] % 4 == 3 { p } else { q };
    // The bases of the primality test are the nonce reversed. The nonce may contain the candidate
    // itself, which is not a valid base.
    let bases: Vec<u8> = nonce.iter().rev().copied().collect();
    Ok(vec![
        Call::giving("rsa_from_primes", &[p, q], &key.components().d),
        Call::giving("rsa_search", &[&[candidate, &bases].concat()], &[]),
        Call::giving("rsa_sign", &[&digest, &random], &signature),
        Call::giving("rsa_decrypt", &[&message, &random], text),
        Call::new("rsa_decrypt", &[&key.public_key().raw(&block)?, &random], Expected::Refusal),
    ])
}

/// The noise has runs of the secret's bytes, as long as the health tests allow.
pub fn drbg(secret: &[u8]) -> Result<Vec<Call>> {
    let seed = secret.iter().fold(0u64, |seed, &byte| seed.rotate_left(7) ^ u64::from(byte));
    let mut noise = SeededRng(seed.wrapping_add(secret[0].into())).bytes(1344);
    noise.chunks_mut(64).for_each(|part| part[..16].copy_from_slice(&secret[..16]));

    fn draw(operation: &'static str, mechanism: impl Mechanism, noise: &[u8]) -> Result<Call> {
        let (setup, mut out) = (Setup::new(mechanism).with_prediction_resistance(), [0; 80]);
        let entropy = MinEntropy::from_eighths(16)?;
        setup.seed_from(Replay::new(noise.into()), entropy)?.generate(&mut out, &[])?;
        Ok(Call::giving(operation, &[noise], &out))
    }
    Ok(vec![
        draw("hmac_drbg", HmacDrbg::new(Hash::SHA256), &noise)?,
        draw("sha3_drbg", HmacDrbg::new(Hash::SHA3_256), &noise)?,
        draw("hash_drbg", HashDrbg::new(Hash::SHA256), &noise)?,
        draw("ctr_drbg", CtrDrbg::new(BlockCipher::AES_256), &noise)?,
    ])
}
