//! A secret scalar as a tau-adic expansion whose digits are all odd, in constant time (Solinas,
//! "Efficient arithmetic on Koblitz curves"; the regular form is that of Oliveira, Aranha, López and
//! Rodríguez-Henríquez, "Fast point multiplication algorithms for binary elliptic curves with and
//! without precomputation").
//!
//! Here t is the complex number with t^2 = t - 2, and m is the field's degree. The size of r = r0 +
//! r1 t is given by |r|^2 = r0^2 + r0 r1 + 2 r1^2. We call r *odd* if it is not a multiple of t,
//! which is so when r0 is odd.

use core::ops::{Add, Mul, Neg, Sub};

use zeroize::Zeroizing;

use crate::arch::{SignedWord, WORD_BITS, binary, portable};
use crate::int::{Choice, MAX_FIELD_BITS, Word, bits_at, words_for};

/// Each digit is worth t^SPACING times the one below.
pub const SPACING: usize = 4;

/// The digits as (r0, r1), apart from their signs. Digit number i is 2i + 1 modulo t^5. (Modulo
/// t^5, the ring is the integers modulo 32, with t = 6.) None has a size above 4.
const DIGITS: [[i8; 2]; 8] = [[1, 0], [-3, 1], [-1, 1], [1, 1], [-3, 2], [-1, 2], [1, 2], [1, -3]];

/// The largest degree that this build has room for.
pub const MAX_DEGREE: usize =
    if MAX_FIELD_BITS < binary::MAX_DEGREE { MAX_FIELD_BITS } else { binary::MAX_DEGREE };

const WORDS: usize = words_for(MAX_DEGREE / 2 + 16);

/// The digits, least significant first, each as 2 * (its number in [`DIGITS`]) + (1 if negative).
pub struct Expansion(Zeroizing<[u8; Self::len(MAX_DEGREE)]>);

impl Expansion {
    /// The number of digits. What is left of the scalar after j digits has a size below 4.2 *
    /// 2^(m/2 - 2j) + 4/3. From j = m/4 + 3 that is below sqrt(2), so the rest is 1 or -1, and is
    /// the last digit.
    pub const fn len(degree: usize) -> usize {
        degree.div_ceil(SPACING) + 4
    }

    /// Expands a k below 2^m, modulo t^m - 1, or modulo t^m + 1 if `negative_period`.
    #[inline(never)]
    pub fn new(k: &[Word], degree: usize, negative_period: bool) -> Self {
        let Element(mut r0, mut r1) = reduce(k, degree, negative_period);
        let mut digits = Zeroizing::new([0; _]);
        let Some([lower @ .., last]) = digits.get_mut(..Self::len(degree)) else {
            return Self(digits);
        };
        for digit in lower {
            // The digit is the one congruent to (r mod t^5) - 16. Subtracting it leaves an odd
            // multiple of t^4.
            let residue = r0.0[0].wrapping_add(r1.0[0].wrapping_mul(6));
            let negative = !Choice::from_low_bit(residue >> 4).mask();
            let number = (residue ^ negative) >> 1 & 7;
            *digit = (number << 1 | negative & 1) as u8;
            let [d0, d1] = [const { packed(0) }, const { packed(1) }].map(|all| {
                let value = (all << (28 - (number << 2))) as i32 >> 28;
                Integer::from((value as Word ^ negative).wrapping_sub(negative) as SignedWord)
            });

            // r = (r - digit) / t^4, where 1/t^4 = (3t - 1) / 16.
            let (a, b) = (r0 - d0, (r1 - d1).twice());
            (r0, r1) = ((-(a + b + b.twice())).sixteenth(), (a + a.twice() + b).sixteenth());
        }
        *last = (r0.0[0] >> 1 & 1) as u8;
        Self(digits)
    }

    /// The digit's number, and whether it is negative.
    pub fn digit(&self, index: usize) -> (Word, Choice) {
        let digit = Word::from(self.0.get(index).copied().unwrap_or(0));
        (digit >> 1, Choice::from_low_bit(digit))
    }
}

/// One coordinate of every digit, in four bits each, so that a shift replaces a look-up.
const fn packed(coordinate: usize) -> u32 {
    let (mut all, mut number) = (0, 0);
    while number < DIGITS.len() {
        all |= (DIGITS[number][coordinate] as u32 & 15) << (4 * number);
        number += 1;
    }
    all
}

/// Reduces k to an odd r = k - q (t^m -+ 1) with |r| < 4.2 * 2^(m/2).
///
/// q is k / t^m = k conj(t^m) / 2^m, with an error e below 2 in one coordinate and below 1 in the
/// other, so |e| < 2.83. Then r = e t^m +- q, and |q| < 2^(m/2) + |e|, with m >= 6.
fn reduce(k: &[Word], degree: usize, negative_period: bool) -> Element {
    let [zero, one] = [0, 1].map(Integer::from);
    let Element(u, v) = (0..=(degree | 1).ilog2()).rev().fold(Element(one, zero), |power, bit| {
        let Element(a, b) = power * power;
        if (degree >> bit) % 2 == 1 { Element(-b.twice(), a + b) } else { Element(a, b) }
    });
    let k = &k[..k.len().min(words_for(degree))];
    let mut q = Element((u + v).scaled(k, degree), (-v).scaled(k, degree));
    let k = Integer(core::array::from_fn(|index| k.get(index).copied().unwrap_or(0)));
    // The modulus is odd, so r is odd if just one of k and q is.
    q.0.0[0] = q.0.0[0] & !1 | !k.0[0] & 1;
    let Element(a, b) = q * Element(if negative_period { u + one } else { u - one }, v);
    Element(k - a, -b)
}

/// r0 + r1 t.
#[derive(Clone, Copy)]
struct Element(Integer, Integer);

impl Mul for Element {
    type Output = Self;

    #[inline(never)]
    fn mul(self, Self(c, d): Self) -> Self {
        let Self(a, b) = self;
        let ac = a * c;
        Self(ac - (b * d).twice(), (a + b) * (c + d) - ac)
    }
}

/// A signed integer in two's complement. Products wrap, but every final value fits.
#[derive(Clone, Copy)]
struct Integer([Word; WORDS]);

impl Integer {
    #[inline]
    fn twice(self) -> Self {
        self + self
    }

    #[inline]
    fn sign(self) -> Word {
        (self.0[WORDS - 1] as SignedWord >> (WORD_BITS - 1)) as Word
    }

    #[inline]
    fn sixteenth(mut self) -> Self {
        let mut above = self.sign();
        for word in self.0.iter_mut().rev() {
            (*word, above) = (*word >> 4 | above << (WORD_BITS - 4), *word);
        }
        self
    }

    /// self * k / 2^shift, rounded towards zero. Only k is secret.
    fn scaled(self, k: &[Word], shift: usize) -> Self {
        if self.sign() != 0 {
            return -(-self).scaled(k, shift);
        }
        let mut wide = [0; WORDS + words_for(MAX_DEGREE)];
        for (index, &factor) in k.iter().enumerate().take(words_for(MAX_DEGREE)) {
            wide[index + WORDS] = portable::add_product(&mut wide[index..], &self.0, factor);
        }
        Self(core::array::from_fn(|index| bits_at(&wide, shift + index * WORD_BITS, WORD_BITS)))
    }
}

impl From<SignedWord> for Integer {
    #[inline]
    fn from(value: SignedWord) -> Self {
        let mut words = [(value >> (WORD_BITS - 1)) as Word; WORDS];
        words[0] = value as Word;
        Self(words)
    }
}

impl Add for Integer {
    type Output = Self;

    #[inline]
    fn add(mut self, other: Self) -> Self {
        portable::add(&mut self.0, &other.0);
        self
    }
}

impl Sub for Integer {
    type Output = Self;

    #[inline]
    fn sub(mut self, other: Self) -> Self {
        portable::sub(&mut self.0, &other.0);
        self
    }
}

impl Neg for Integer {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self([0; WORDS]) - self
    }
}

impl Mul for Integer {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let mut product = [0; WORDS];
        for (index, factor) in other.0.into_iter().enumerate() {
            portable::add_product(&mut product[index..], &self.0, factor);
        }
        Self(product)
    }
}
