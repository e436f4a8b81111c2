//! Primality tests for secret candidates. A composite is thrown away, so its test may stop early.
//! The work done on a prime depends only on its length.

use super::{Natural, Ring};
use crate::Result;
use crate::arch::{Word, mul_add, negated_inverse};
use crate::int::Choice;

/// The odd primes up to 3673.
static SMALL_PRIMES: [u16; 512] = {
    let (mut primes, mut count, mut candidate) = ([3; 512], 1, 5);
    while count < primes.len() {
        let mut index = 0;
        while candidate % primes[index] != 0 && primes[index] * primes[index] < candidate {
            index += 1;
        }
        if candidate % primes[index] != 0 {
            primes[count] = candidate;
            count += 1;
        }
        candidate += 2;
    }
    primes
};

/// Whether a public odd number divides x. There is no division: each step adds the multiple of the
/// divisor that clears the low word, and what is left at the end is at most the divisor.
pub fn is_divisible(x: &[Word], divisor: Word) -> Choice {
    let inverse = negated_inverse(divisor);
    let rest = x.iter().fold(0, |carry: Word, &word| {
        let quotient = word.wrapping_add(carry).wrapping_mul(inverse);
        mul_add(quotient, divisor, word, carry).1
    });
    Choice::all_zero(&[rest]) | Choice::all_zero(&[rest ^ divisor])
}

pub fn has_small_factor(candidate: &[Word]) -> bool {
    // Public: only a composite gives true.
    SMALL_PRIMES.iter().any(|&prime| is_divisible(candidate, prime.into()).declassify())
}

/// Miller and Rabin's test for a *random* candidate that is 3 modulo 4, where it comes down to
/// base^((m - 1) / 2) = ±1. `random` gives the bases.
///
/// FIPS 186-5, table B.1, asks for at most 5 rounds from 1024 bits on. Below that, 64 rounds bound
/// the error by 2^-128 for any candidate.
pub fn is_probable_prime(ring: &Ring, random: &mut dyn FnMut() -> Result<Natural>) -> Result<bool> {
    let minus_one = ring.modulus().even_below();
    let mut exponent = minus_one.clone();
    exponent.halve_if(Choice::YES);
    for _ in 0..if ring.bits() >= 1024 { 8 } else { 64 } {
        let power = ring.power(&random()?, &exponent);
        // Public: only a composite fails.
        if !(power.equals(&[1]) | power.equals(&minus_one)).declassify() {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use ovalis_testkit::SeededRng;

    use super::*;

    #[test]
    fn divisibility_agrees_with_the_remainder() {
        assert_eq!((&SMALL_PRIMES[..5], SMALL_PRIMES[511]), (&[3, 5, 7, 11, 13][..], 3673));
        for divisor in [3u32, 3673, 65537] {
            for base in [0, 1 << 64, u128::MAX - 2 * u128::from(divisor)] {
                for x in base..=base + 2 * u128::from(divisor) {
                    let words = Natural::from_be_bytes(&x.to_be_bytes(), 4).unwrap();
                    let verdict = is_divisible(&words, Word::from(divisor)).declassify();
                    assert_eq!(verdict, x % u128::from(divisor) == 0);
                }
            }
        }
    }

    #[test]
    fn a_strong_pseudoprime_to_the_first_nine_bases_is_refused() {
        let mut rng = SeededRng(1);
        for (m, is_prime) in [((1 << 127) - 1, true), (3_825_123_056_546_413_051u128, false)] {
            let m = Natural::from_be_bytes(&m.to_be_bytes(), 8).unwrap();
            let ring = Ring::new(m.clone(), m.public_bits());
            let mut random = || Ok(Natural::from_be_bytes(&rng.bytes(32), 8).unwrap());
            assert_eq!(is_probable_prime(&ring, &mut random), Ok(is_prime));
        }
    }
}
