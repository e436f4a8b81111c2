//! ECIES, HPKE, MQV, new keys, RSA's private operations and the generators, for the trace check. What would
//! be random is an argument, so that it can be varied like any other secret.

#![no_std]
#![no_main]

use ovalis::catalog::fixed::P256;
use ovalis::drbg::{BlockCipher, CtrDrbg, HashDrbg, HmacDrbg, Mechanism, MinEntropy, Setup};
use ovalis::ecies::{Dialect, Ecies};
use ovalis::hpke::Hpke;
use ovalis::rand_core::{TryCryptoRng, TryRng, utils};
use ovalis::{Cipher, Error, Hash, Policy, PublicKey, SecretKey, rsa, xdh};
use ovalis_measured::{Kept, operation, put};

/// Gives its bytes in order, and then fails.
struct Given<'a>(&'a [u8]);

impl TryRng for Given<'_> {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Error> {
        self.0.split_off(..out.len()).and_then(|bytes| put(out, bytes)).ok_or(Error::Randomness)
    }
}

impl TryCryptoRng for Given<'_> {}

fn encrypt(dialect: &Dialect, out: &mut [u8], [public, text, random]: [&[u8]; 3]) -> Option<()> {
    let key = PublicKey::from_sec1_uncompressed(P256, public).ok()?;
    Ecies::new(dialect).encrypt_into(&key, text, out, &mut Given(random)).ok().map(drop)
}

fn decrypt(dialect: &Dialect, out: &mut [u8], secret: &[u8], message: &mut [u8]) -> Option<()> {
    let key = SecretKey::from_bytes(P256, secret).ok()?;
    put(out, Ecies::new(dialect).decrypt_in_place(&key, message).ok()?)
}

operation!(encrypt_cbc(out: 129, public: 65, text: 24, random: 32) {
    encrypt(&Dialect::MODERN, out, [public, text, random])
});

operation!(decrypt_cbc(out: 24, secret: 32, message: 129) {
    decrypt(&Dialect::MODERN, out, secret, &mut { *message })
});

operation!(encrypt_gcm(out: 105, public: 65, text: 24, random: 32) {
    encrypt(&Dialect::APPLE, out, [public, text, random])
});

operation!(decrypt_gcm(out: 24, secret: 32, message: 105) {
    decrypt(&Dialect::APPLE, out, secret, &mut { *message })
});

/// The AuthPSK mode, with the one AEAD that ECIES does not bring in.
fn hpke(psk: &[u8]) -> Hpke<'_> {
    Hpke::new(Hash::SHA256, Cipher::CHACHA20_POLY1305).with_psk(psk, b"id")
}

// The random bytes are also the pre-shared key and the plaintext.
operation!(hpke_seal(out: 113, secret: 32, peer: 65, random: 32) {
    let key = SecretKey::from_bytes(P256, secret).ok()?;
    let peer = PublicKey::from_sec1_uncompressed(P256, peer).ok()?;
    let (enc, mut sender) = hpke(random).sender(&peer, Some(&key), &mut Given(random)).ok()?;
    let mut text = *random;
    let tag = sender.seal_in_place(&[], &mut text).ok()?;
    put(&mut out[..65], &enc)?;
    put(&mut out[65..97], &text)?;
    put(&mut out[97..], &tag)
});

// The private key is also the pre-shared key.
operation!(hpke_open(out: 32, secret: 32, peer: 65, message: 113) {
    let key = SecretKey::from_bytes(P256, secret).ok()?;
    let peer = PublicKey::from_sec1_uncompressed(P256, peer).ok()?;
    put(out, hpke(secret).decrypt_in_place(&key, Some(&peer), &[], &mut { *message }).ok()?)
});

operation!(mqv(out: 32, secret: 32, ephemeral: 32, peer: 65) {
    let [key, ephemeral] = [secret, ephemeral].map(|bytes| SecretKey::from_bytes(P256, bytes).ok());
    let peer = PublicKey::from_sec1_uncompressed(P256, peer).ok()?;
    put(out, &key?.derive_mqv(&ephemeral?, &peer, &peer).ok()?)
});

operation!(generate(out: 32, random: 32) {
    put(out, &SecretKey::generate_with(P256, &mut Given(random), Policy::Modern).ok()?.to_bytes())
});

operation!(generate_xdh(out: 32, random: 32) {
    let key = xdh::SecretKey::generate_with(xdh::Algorithm::X25519, &mut Given(random));
    put(out, &key.as_ref().ok()?.to_bytes())
});

// A prime and two bases: the source runs dry in the third of the primality test's equal rounds.
operation!(rsa_search(_out: 0, random: 192) {
    let (mut source, mut test_ended) = (Given(random), false);
    let report = &mut |_| test_ended = true;
    let key = rsa::SecretKey::generate_with(1024, &mut source, Policy::Legacy, report);
    (key.is_err() && source.0.is_empty() && !test_ended).then_some(())
});

static KEY: Kept<rsa::SecretKey> = Kept::new();

operation!(rsa_from_primes(out: 128, p: 64, q: 64) {
    let key = rsa::SecretKey::from_primes(p, q, &[1, 0, 1]).ok()?;
    put(out, &key.components().d)?;
    KEY.set(key.with_policy(Policy::Legacy))
});

operation!(rsa_sign(out: 128, digest: 32, random: 160) {
    let padding = rsa::Padding::pss(Hash::SHA256);
    KEY.with(|key| put(out, &key.sign_prehashed(padding, digest, &mut Given(random)).ok()?))
});

operation!(rsa_decrypt(out: 32, message: 128, random: 160) {
    let oaep = rsa::Oaep::new(Hash::SHA256);
    KEY.with(|key| put(out, &key.decrypt(oaep, message, &mut Given(random)).ok()?))
});

/// Tests the source, seeds, reseeds and generates.
fn draw(mechanism: impl Mechanism, out: &mut [u8], noise: &[u8]) -> Option<()> {
    let setup = Setup::new(mechanism).with_prediction_resistance();
    let entropy = MinEntropy::from_eighths(16).ok()?;
    setup.seed_from(Given(noise), entropy).ok()?.generate(out, &[]).ok()
}

operation!(hmac_drbg(out: 80, noise: 1344) { draw(HmacDrbg::new(Hash::SHA256), out, noise) });
operation!(sha3_drbg(out: 80, noise: 1344) { draw(HmacDrbg::new(Hash::SHA3_256), out, noise) });
operation!(hash_drbg(out: 80, noise: 1344) { draw(HashDrbg::new(Hash::SHA256), out, noise) });
operation!(ctr_drbg(out: 80, noise: 1344) { draw(CtrDrbg::new(BlockCipher::AES_256), out, noise) });
