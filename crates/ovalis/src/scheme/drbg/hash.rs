//! Hash_DRBG (SP 800-90A, 10.1.1).

use super::sealed::{Algorithms, Limits};
use super::{Mechanism, add, copy};
use crate::scheme::hash::SecretDigest;
use crate::{Hash, Policy, Result, SecretBytes};

/// A seed has 440 bits for digests of up to 256 bits, and 888 for longer ones.
type Seed = SecretBytes<111>;

/// Hash_DRBG.
pub struct HashDrbg {
    hash: Hash,
    v: Seed,
    c: Seed,
}

impl HashDrbg {
    /// Not yet seeded.
    pub fn new(hash: Hash) -> Self {
        let len = if hash.output_len() <= 32 { 55 } else { 111 };
        Self { hash, v: Seed::zeroed(len), c: Seed::zeroed(len) }
    }

    fn digest(&self, parts: &[&[u8]]) -> SecretDigest {
        self.hash.digest_secret(&|feed| parts.iter().copied().for_each(feed))
    }

    /// Hash_df (10.3.1).
    fn derive(&self, parts: &[&[u8]]) -> Seed {
        let mut seed = Seed::zeroed(self.v.len());
        let bits = (8 * seed.len() as u32).to_be_bytes();
        for (block, counter) in seed.0.chunks_mut(self.hash.output_len().max(1)).zip(1..) {
            let digest = self.hash.digest_secret(&|feed| {
                [&[counter][..], &bits].iter().chain(parts).copied().for_each(feed);
            });
            copy(block, &digest);
        }
        seed
    }

    fn start_from(&mut self, v: Seed) {
        self.c = self.derive(&[&[0], &v]);
        self.v = v;
    }
}

impl Mechanism for HashDrbg {}

impl Algorithms for HashDrbg {
    fn limits(&self) -> Limits {
        Limits::of_hash(self.hash)
    }

    fn check(&self, policy: Policy) -> Result<()> {
        policy.check_hash(self.hash)
    }

    fn instantiate(&mut self, seed: &[u8], personalization: &[u8]) {
        self.start_from(self.derive(&[seed, personalization]));
    }

    fn reseed(&mut self, entropy: &[u8], additional: &[u8]) {
        self.start_from(self.derive(&[&[1], &self.v, entropy, additional]));
    }

    fn generate(&mut self, out: &mut [u8], additional: &[u8], request: u32) {
        if !additional.is_empty() {
            let w = self.digest(&[&[2], &self.v, additional]);
            add(&mut self.v.0, &w);
        }
        let mut data = self.v.clone();
        for block in out.chunks_mut(self.hash.output_len().max(1)) {
            copy(block, &self.digest(&[&data]));
            add(&mut data.0, &[1]);
        }
        let h = self.digest(&[&[3], &self.v]);
        [&*h, &self.c, &request.to_be_bytes()].iter().for_each(|term| add(&mut self.v.0, term));
    }
}
