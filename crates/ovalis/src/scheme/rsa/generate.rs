//! Key generation from random probable primes (FIPS 186-5, A.1.3).

use rand_core::TryCryptoRng;

use super::public_key::BAD_SIZE;
use super::{MAX_BITS, MIN_BITS, Random, SecretKey, Source, random_number, wiped};
use crate::arch::{WORD_BITS, Word, portable};
use crate::int::long::{Natural, Ring, has_small_factor, is_divisible, is_probable_prime};
use crate::int::words_for;
use crate::{Error, Policy, Result};

/// The public exponent e. As e is prime, it is coprime to p - 1 unless it divides p - 1.
const EXPONENT: Word = 65537;

/// When to give up on the source of randomness. Of the odd numbers of k bits, one in 0.35 k is
/// prime, so a working source gives 64 k composites in a row with a chance below 2^-256.
const MAX_CANDIDATES_PER_BIT: usize = 64;

/// Trial division leaves 13.7% of the candidates, so a prime of k bits takes about k / 21 primality
/// tests.
const BITS_PER_EXPECTED_TEST: usize = 21;

/// How far key generation has come. Each candidate is a fresh draw, so the work left does not fall
/// until a prime is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The primes found: 0, 1 or 2.
    pub primes: usize,
    /// The candidates that have had a primality test.
    pub tested: usize,
    /// The mean of `tested` for a whole key of this size.
    pub expected: usize,
}

impl SecretKey {
    /// A new key of at least 2048 bits, from the operating system's randomness.
    #[cfg(feature = "std")]
    pub fn generate(bits: usize) -> Result<Self> {
        Self::generate_with(bits, &mut crate::OsRng, Policy::Modern, &mut |_| ())
    }

    /// A new key of exactly this size, with e = 65537. It keeps the policy. `report` is called
    /// after each primality test.
    pub fn generate_with<R: TryCryptoRng + ?Sized>(
        bits: usize,
        rng: &mut R,
        policy: Policy,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Self> {
        if !(MIN_BITS..=MAX_BITS).contains(&bits) {
            return Err(BAD_SIZE);
        }
        policy.check_rsa(bits)?;
        Self::built(|key| {
            key.set_policy(policy);
            wiped(|| find_primes(key.primes(), bits, &mut Source(rng), report))?;
            key.set_exponent(&EXPONENT.to_be_bytes())?;
            key.finish()?;
            require_long(&key.d, bits.div_ceil(2))
        })
    }
}

fn find_primes(
    [p, q]: [&mut Ring; 2],
    bits: usize,
    random: Random,
    report: &mut dyn FnMut(Progress),
) -> Result<()> {
    let mut progress = Progress { primes: 0, tested: 0, expected: bits / BITS_PER_EXPECTED_TEST };
    let mut count = |is_prime: bool| {
        progress.tested += 1;
        progress.primes += usize::from(is_prime);
        report(progress);
    };
    let half = bits.div_ceil(2);
    *p = random_prime(half, Ring::words_for(half), random, &mut count)?;
    *q = random_prime(bits - half, p.len(), random, &mut count)?;

    let [mut forward, mut backward] = [&p, &q].map(|ring| ring.modulus().clone());
    portable::sub(&mut forward, q.modulus());
    portable::sub(&mut backward, p.modulus());
    require_long(&forward, half - 100).and(require_long(&backward, half - 100))
}

/// x > 2^bits. The standard wants |p - q| > 2^(half - 100) and d > 2^half. Either fails by chance with
/// negligible probability. So a failure means a bad source, which trying again would hide.
fn require_long(x: &Natural, bits: usize) -> Result<()> {
    let mut bound = Natural::zero(x.len());
    set_bit(&mut bound, bits);
    // Public: such a key is thrown away.
    bound.is_below(x).declassify().then_some(()).ok_or(Error::Randomness)
}

/// A random prime p of `bits` bits. Its top two bits are set, so that the size of a product is the
/// sum of the sizes. Its low two are set, so that 2 divides p - 1 exactly once, and the primality
/// test takes the same steps for every prime.
fn random_prime(
    bits: usize,
    len: usize,
    random: Random,
    count: &mut dyn FnMut(bool),
) -> Result<Ring> {
    let mut previous = Natural::zero(len);
    for _ in 0..MAX_CANDIDATES_PER_BIT * bits {
        let mut candidate = random_number(bits, len, random)?;
        [0, 1, bits - 2, bits - 1].into_iter().for_each(|index| set_bit(&mut candidate, index));
        // Public: only a source that is stuck repeats itself.
        if candidate.equals(&previous).declassify() {
            break;
        }
        previous.copy_from_slice(&candidate);
        // Public: a refused candidate is thrown away, and says nothing of the next.
        if has_small_factor(&candidate[..words_for(bits)])
            || is_divisible(&candidate.even_below(), EXPONENT).declassify()
        {
            continue;
        }
        let ring = Ring::new(candidate, bits);
        let is_prime = is_probable_prime(&ring, &mut || random_number(bits, len, random))?;
        count(is_prime);
        if is_prime {
            return Ok(ring);
        }
    }
    Err(Error::Randomness)
}

fn set_bit(x: &mut Natural, index: usize) {
    x[index / WORD_BITS] |= 1 << (index % WORD_BITS);
}
