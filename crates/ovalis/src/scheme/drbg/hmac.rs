//! HMAC_DRBG (SP 800-90A, 10.1.2).

use super::sealed::{Algorithms, Limits};
use super::{Mechanism, copy};
use crate::scheme::hash::{Mac, Pieces, SecretDigest};
use crate::tuning::KEEPS_HMAC_KEYS;
use crate::{Hash, Policy, Result};

/// HMAC_DRBG.
pub struct HmacDrbg {
    hash: Hash,
    k: SecretDigest,
    v: SecretDigest,
}

impl HmacDrbg {
    /// Not yet seeded.
    pub fn new(hash: Hash) -> Self {
        let [k, mut v] = [(); 2].map(|()| SecretDigest::zeroed(hash.output_len()));
        v.0.fill(1);
        Self { hash, k, v }
    }

    /// HMAC_DRBG_Update.
    pub(in crate::scheme) fn update(&mut self, input: Option<Pieces>) {
        for separator in 0..=u8::from(input.is_some()) {
            self.k = self.hash.hmac(&self.k, &|feed| {
                feed(&self.v);
                feed(&[separator]);
                if let Some(input) = input {
                    input(feed);
                }
            });
            self.advance();
        }
    }

    /// The output of a request. An update must come before the next.
    pub(in crate::scheme) fn fill(&mut self, out: &mut [u8]) {
        for block in out.chunks_mut(self.hash.output_len().max(1)) {
            self.advance();
            copy(block, &self.v);
        }
    }

    /// [`update`](Self::update) with an input. A target that `KEEPS_HMAC_KEYS` also computes the first
    /// block of output, so that each new key serves two MACs at once. It must then go on with
    /// [`fill_after_seed`](Self::fill_after_seed).
    #[inline(always)]
    pub(in crate::scheme) fn seed(&mut self, input: Pieces) {
        if KEEPS_HMAC_KEYS { self.update_and_advance(input) } else { self.update(Some(input)) }
    }

    fn update_and_advance(&mut self, input: Pieces) {
        let Self { hash, k, v } = self;
        let [mut middle, mut other] = [(); 2].map(|()| SecretDigest::zeroed(hash.output_len()));
        let next_key = |mac: Mac, v: &[u8], separator: u8, out: &mut [u8]| {
            let message: Pieces = &|feed| {
                feed(v);
                feed(&[separator]);
                input(feed);
            };
            mac(message, out);
        };
        hash.with_hmac_key(k, &mut |mac| next_key(mac, v, 0, &mut middle.0));
        hash.with_hmac_key(&middle, &mut |mac| {
            mac(&|feed| feed(v), &mut other.0);
            next_key(mac, &other, 1, &mut k.0);
        });
        hash.with_hmac_key(k, &mut |mac| {
            mac(&|feed| feed(&other), &mut middle.0);
            mac(&|feed| feed(&middle), &mut v.0);
        });
    }

    /// [`fill`](Self::fill), where V already is the first block.
    pub(in crate::scheme) fn fill_after_seed(&mut self, out: &mut [u8]) {
        let (first, rest) = out.split_at_mut(self.v.len().min(out.len()));
        copy(first, &self.v);
        self.fill(rest);
    }

    fn advance(&mut self) {
        self.v = self.hash.hmac(&self.k, &|feed| feed(&self.v));
    }
}

impl Mechanism for HmacDrbg {}

impl Algorithms for HmacDrbg {
    fn limits(&self) -> Limits {
        Limits::of_hash(self.hash)
    }

    fn check(&self, policy: Policy) -> Result<()> {
        policy.check_hash(self.hash)
    }

    fn instantiate(&mut self, seed: &[u8], personalization: &[u8]) {
        self.reseed(seed, personalization);
    }

    fn reseed(&mut self, entropy: &[u8], additional: &[u8]) {
        self.update(Some(&|feed| [entropy, additional].into_iter().for_each(feed)));
    }

    fn generate(&mut self, out: &mut [u8], additional: &[u8], _: u32) {
        let input: Pieces = &|feed| feed(additional);
        let input = (!additional.is_empty()).then_some(input);
        if input.is_some() {
            self.update(input);
        }
        self.fill(out);
        self.update(input);
    }
}
