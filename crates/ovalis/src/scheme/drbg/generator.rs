//! A mechanism joined to its source: seeding, reseeding and requests (SP 800-90A, section 9).

use core::fmt;

use rand_core::{TryCryptoRng, TryRng, utils};

use super::health::HealthTests;
use super::{Mechanism, MinEntropy};
use crate::arch::scrubbed;
use crate::{Error, Policy, Result, SecretBytes};

/// Room for an entropy input of 256 bits and a nonce of 128, from the poorest source allowed.
type Samples = SecretBytes<{ MinEntropy::LEAST.bytes_for(256 + 128) }>;

/// How many samples are tested and thrown away at start-up (SP 800-90B, section 4.3).
const STARTUP_SAMPLES: usize = 1024;

/// The most bytes of personalization or additional input.
const MAX_INPUT: usize = 1 << 20;

/// The choices for a [`Drbg`].
pub struct Setup<'a, M> {
    mechanism: M,
    personalization: &'a [u8],
    interval: u32,
    policy: Policy,
}

impl<'a, M: Mechanism> Setup<'a, M> {
    /// With no personalization, under [`Policy::Modern`], to be reseeded after 65,536 requests.
    pub fn new(mechanism: M) -> Self {
        Self { mechanism, personalization: &[], interval: 1 << 16, policy: Policy::Modern }
    }

    /// Bytes that set this generator apart, such as a serial number. They need not be secret.
    pub fn with_personalization(self, personalization: &'a [u8]) -> Self {
        Self { personalization, ..self }
    }

    /// The number of requests that one seed may serve.
    pub fn with_reseed_interval(self, requests: u32) -> Self {
        Self { interval: requests, ..self }
    }

    /// Reseeds before every request.
    pub fn with_prediction_resistance(self) -> Self {
        self.with_reseed_interval(0)
    }

    /// SHA-1 and triple DES need [`Policy::Legacy`].
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Seeds from the operating system, and reseeds from it before every request, so that no copy
    /// of the process or of its virtual machine repeats the output.
    #[cfg(feature = "std")]
    pub fn seed_from_os(self) -> Result<Drbg<M, crate::OsRng>> {
        self.with_prediction_resistance().seed(crate::OsRng, MinEntropy::FULL, None)
    }

    /// Seeds from a noise source, each byte of which is a sample. Every sample passes the health
    /// tests, whose cutoffs follow from `entropy`.
    pub fn seed_from<S: TryRng>(self, source: S, entropy: MinEntropy) -> Result<Drbg<M, S>> {
        self.seed(source, entropy, Some(HealthTests::new(entropy)))
    }

    fn seed<S: TryRng>(
        self,
        source: S,
        entropy: MinEntropy,
        tests: Option<HealthTests>,
    ) -> Result<Drbg<M, S>> {
        let Self { mechanism, personalization, interval, policy } = self;
        mechanism.check(policy)?;
        if mechanism.limits().raw_seed.is_some() && entropy != MinEntropy::FULL {
            return Err(Error::InvalidParameter(
                "with no derivation function, the source must have full entropy",
            ));
        }
        let mut drbg =
            Drbg { mechanism, source, entropy, tests, interval, requests: 0, process: process() };
        drbg.check_input(personalization)?;
        scrubbed(|| {
            if drbg.tests.is_some() {
                (0..2).try_for_each(|_| drbg.sample(STARTUP_SAMPLES / 2).map(drop))?;
            }
            let strength = drbg.mechanism.limits().strength;
            let seed = drbg.sample(drbg.seed_len(strength + strength / 2))?;
            drbg.mechanism.instantiate(&seed, personalization);
            Ok(())
        })
        .map(|()| drbg)
    }
}

/// A seeded generator. It cannot be cloned, and it gives an error when its source fails.
pub struct Drbg<M, S> {
    mechanism: M,
    source: S,
    entropy: MinEntropy,
    tests: Option<HealthTests>,
    interval: u32,
    /// The requests served since the last seeding.
    requests: u32,
    /// The process that last seeded it.
    process: u32,
}

impl<M: Mechanism, S: TryRng> Drbg<M, S> {
    /// The security strength, in bits.
    pub fn strength(&self) -> usize {
        self.mechanism.limits().strength
    }

    /// Takes fresh entropy now. If that fails, nothing is generated until a reseed succeeds.
    pub fn reseed(&mut self, additional: &[u8]) -> Result<()> {
        self.check_input(additional)?;
        self.requests = u32::MAX;
        scrubbed(|| {
            let entropy = self.sample(self.seed_len(self.strength()))?;
            self.mechanism.reseed(&entropy, additional);
            self.requests = 0;
            Ok(())
        })
    }

    /// Fills `out`, in as many requests as its length needs. On failure it holds zeros.
    pub fn generate(&mut self, out: &mut [u8], additional: &[u8]) -> Result<()> {
        let mut requests = out.chunks_mut(self.mechanism.limits().request.max(1));
        let result = requests.try_for_each(|part| self.request(part, additional));
        result.inspect_err(|_| out.fill(0))
    }

    fn request(&mut self, out: &mut [u8], mut additional: &[u8]) -> Result<()> {
        self.check_input(additional)?;
        if self.process != process() {
            self.part_from_parent()?;
        }
        if self.requests >= self.interval {
            self.reseed(core::mem::take(&mut additional))?;
        }
        self.requests += 1;
        scrubbed(|| self.mechanism.generate(out, additional, self.requests));
        Ok(())
    }

    /// Reseeds after a fork. The fork may have copied the source's buffers too, so the operating
    /// system's randomness goes in as well.
    fn part_from_parent(&mut self) -> Result<()> {
        #[cfg(feature = "std")]
        {
            let mut fresh = SecretBytes::<32>::zeroed(self.strength() / 8);
            crate::OsRng.try_fill_bytes(&mut fresh.0).map_err(|_| Error::Randomness)?;
            self.reseed(&fresh)?;
        }
        self.process = process();
        Ok(())
    }

    fn check_input(&self, input: &[u8]) -> Result<()> {
        if input.len() > self.mechanism.limits().raw_seed.unwrap_or(MAX_INPUT) {
            return Err(Error::InvalidParameter("the input is too long for the generator"));
        }
        Ok(())
    }

    fn seed_len(&self, bits: usize) -> usize {
        self.mechanism.limits().raw_seed.unwrap_or(self.entropy.bytes_for(bits))
    }

    fn sample(&mut self, len: usize) -> Result<Samples> {
        let mut samples = Samples::zeroed(len);
        self.source.try_fill_bytes(&mut samples.0).map_err(|_| Error::Randomness)?;
        if let Some(tests) = &mut self.tests {
            tests.watch(&samples)?;
        }
        Ok(samples)
    }
}

/// The process's number, where processes can fork.
fn process() -> u32 {
    core::cfg_select! {
        all(feature = "std", unix) => { std::process::id() }
        _ => { 0 }
    }
}

impl<M: Mechanism, S: TryRng> TryRng for Drbg<M, S> {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<()> {
        self.generate(out, &[])
    }
}

impl<M: Mechanism, S: TryRng> TryCryptoRng for Drbg<M, S> {}

impl<M: Mechanism, S: TryRng> fmt::Debug for Drbg<M, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Drbg").field("strength", &self.strength()).finish_non_exhaustive()
    }
}
