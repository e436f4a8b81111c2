//! Conversion between residues modulo p and the polynomials that stand for them, in constant time.

use zeroize::Zeroizing;

use super::ring::{Coefficients, PolynomialRing};
use crate::arch::{SignedDoubleWord, WORD_BITS, negated_inverse, portable};
use crate::int::{Modulus, Uint, Word};

#[derive(Clone)]
pub struct Conversion<const N: usize> {
    pub modulus: Modulus,
    /// gamma^i * phi. The modulus has at most N words.
    powers: [[Word; N]; N],
    /// Minus phi/2 times the sum of `powers`.
    offset: Uint,
    /// phi^(2 len + 1), where the modulus has len words.
    scale: Uint,
}

impl<const N: usize> Conversion<N> {
    pub fn new(modulus: Modulus, gamma: &Uint) -> Self {
        let (mut power, mut total) = (modulus.power_of_two(WORD_BITS), Uint::ZERO);
        let powers = core::array::from_fn(|_| {
            let words =
                core::array::from_fn(|index| power.words().get(index).copied().unwrap_or(0));
            total = modulus.add(&total, &power);
            power = modulus.mul(&power, gamma);
            words
        });
        let offset = modulus.neg(&modulus.mul(&total, &modulus.power_of_two(WORD_BITS - 1)));
        let scale = modulus.power_of_two((2 * modulus.len() + 1) * WORD_BITS);
        Self { modulus, powers, offset, scale }
    }

    /// The polynomial for a residue, by Horner's rule in 1/phi, from the low word of value *
    /// phi^(len + 1) up. Each step adds one word to a reduced polynomial, so a coefficient exceeds
    /// half the basis's largest row sum by at most 2.
    #[inline(never)]
    pub fn decode(&self, ring: &PolynomialRing<N>, value: &Uint) -> Coefficients<N> {
        let scaled = Zeroizing::new(self.modulus.mul_montgomery(&self.scale, value));
        let mut polynomial = [0; N];
        for &word in scaled.low_words(self.modulus.len()) {
            let mut wide = polynomial.map(SignedDoubleWord::from);
            wide[0] += SignedDoubleWord::from(word);
            ring.reduce(&mut polynomial, &wide);
        }
        polynomial
    }

    /// The residue that a polynomial A stands for: A(gamma) / phi. Adding phi/2 to each coefficient
    /// makes it unsigned, and `offset` cancels those additions. The sum is below (N phi + 1) p, so
    /// two steps of Montgomery reduction bring it below 2p.
    #[inline(never)]
    pub fn encode(&self, polynomial: &Coefficients<N>) -> Uint {
        let (p, len) = (self.modulus.words(), self.modulus.len().min(N));
        let mut sum = Zeroizing::new([0; Uint::WORDS + 3]);
        sum[..Uint::WORDS].copy_from_slice(self.offset.words());
        let add_product = |sum: &mut [Word], words: &[Word], factor: Word| {
            let carry = portable::add_product(sum, words, factor);
            portable::add(sum.get_mut(len..).unwrap_or_default(), &[carry, 0]);
        };
        for (power, &coefficient) in self.powers.iter().zip(polynomial) {
            add_product(
                &mut *sum,
                &power[..len.min(N)],
                coefficient as Word ^ 1 << (WORD_BITS - 1),
            );
        }
        for place in 0..2 {
            let quotient = sum[place].wrapping_mul(negated_inverse(self.modulus.value().0[0]));
            add_product(&mut sum[place..], p, quotient);
        }
        let mut value = Uint::from_words(&sum[2..]);
        self.modulus.reduce_once(&mut value);
        value
    }
}
