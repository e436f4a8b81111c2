//! Secrets for the constant-time checks. Under Valgrind they are marked as undefined memory, so
//! that it reports any branch or address that depends on one.

use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ovalis::curve::Form;
use ovalis::ecdsa::Nonce;
use ovalis::rand_core::{TryCryptoRng, TryRng, utils};
use ovalis::{CurveRef, Hardening, Hash, Policy, Scalar, SecretKey, valgrind};

use crate::SeededRng;

/// A generator whose every byte is marked secret. Public inputs must not come from it, nor depend
/// on its seed.
pub struct Secrets(SeededRng);

impl Secrets {
    /// The same seed gives the same secrets.
    pub fn new(seed: u64) -> Self {
        Self(SeededRng(seed))
    }

    /// The next `len` secret bytes.
    pub fn bytes(&mut self, len: usize) -> Vec<u8> {
        let mut bytes = self.0.bytes(len);
        valgrind::mark_secret(bytes.as_mut_slice());
        bytes
    }

    /// A key made from the next secret bytes.
    pub fn key<C: CurveRef>(&mut self, curve: C) -> SecretKey<C> {
        SecretKey::generate_with(curve, self, Policy::Legacy).unwrap()
    }
}

/// The hardened setting, with its random bytes marked secret too.
pub const HARDENING: Hardening = Hardening::new(|out| {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    out.copy_from_slice(&Secrets::new(CALLS.fetch_add(1, Relaxed)).bytes(out.len()));
    Ok(())
});

/// Fails if the marks were lost on the way to a result, which would leave nothing checked.
#[track_caller]
pub fn assert_secret(result: &[u8]) {
    assert!(!valgrind::is_running() || valgrind::is_marked_secret(result));
}

/// Makes a key on the curve, and signs and agrees on secrets with it in each way.
pub fn exercise(curve: impl CurveRef, secrets: &mut Secrets) {
    let hash = Hash::default_for(curve.domain());
    // Through a scalar, a key stays in the coordinates of an Edwards or Montgomery curve.
    let scalar = match curve.domain().parameters().form {
        Form::Weierstrass | Form::Binary => secrets.key(curve).to_scalar(),
        _ => Scalar::random_with(curve, secrets).unwrap(),
    };
    let key = SecretKey::from_scalar(&scalar).unwrap().with_policy(Policy::Legacy);
    let public = key.public_key().unwrap();
    key.sign_with(hash, b"message", Nonce::hedged_with(secrets).unwrap()).unwrap();
    key.sign_with(hash, b"message", Nonce::deterministic()).unwrap();
    assert_secret(&key.derive(&public).unwrap());
    assert_secret(&key.derive_cofactor(&public).unwrap());
}

impl TryRng for Secrets {
    type Error = Infallible;

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        out.copy_from_slice(&self.bytes(out.len()));
        Ok(())
    }

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }
}

impl TryCryptoRng for Secrets {}
