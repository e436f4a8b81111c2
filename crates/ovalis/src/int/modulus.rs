//! Arithmetic modulo an odd number whose width is known only at run time.
//!
//! This serves group orders. A signature needs only a handful of such operations, so one copy of
//! the code does for every curve, and an order's width is free to differ from its field's.

use zeroize::Zeroizing;

use super::{Choice, Timing, Uint, divide_modulo_prime, words_for};
use crate::arch::{WORD_BITS, Word, frame, modular, negated_inverse, portable};
use crate::tuning::UNROLLS_256_BIT_ORDERS;

/// An odd m > 1. Operands and results are plain numbers below m, unless stated.
#[derive(Clone)]
pub struct Modulus {
    m: Uint,
    /// R^2 modulo m, where R is the least power of the word radix above m.
    r2: Uint,
    /// -1/m modulo the word radix.
    inverse: Word,
    bits: usize,
}

impl Modulus {
    /// `None` if m is even, is 1, or is wider than any supported order.
    pub fn new(m: &Uint) -> Option<Self> {
        let bits = m.bits_vartime();
        if m.0[0] & 1 == 0 || !(2..=super::MAX_FIELD_BITS + 1).contains(&bits) {
            return None;
        }
        let mut this = Self::from_constants(*m, Uint::ZERO);
        this.r2 = this.power_of_two(2 * WORD_BITS * this.len());
        Some(this)
    }

    pub const fn from_constants(m: Uint, r2: Uint) -> Self {
        Self { m, r2, inverse: negated_inverse(m.0[0]), bits: m.bits_vartime() }
    }

    pub const fn value(&self) -> &Uint {
        &self.m
    }

    pub const fn bits(&self) -> usize {
        self.bits
    }

    /// The number of words in use.
    #[inline(always)]
    pub fn len(&self) -> usize {
        let len = self.bits.wrapping_add(WORD_BITS - 1) / WORD_BITS;
        if len < Uint::WORDS { len } else { Uint::WORDS }
    }

    /// The words of m in use.
    #[inline(always)]
    pub fn words(&self) -> &[Word] {
        self.m.low_words(self.len())
    }

    /// 2^exponent, by doubling.
    pub fn power_of_two(&self, exponent: usize) -> Uint {
        (0..exponent).fold(Uint::ONE, |power, _| self.add(&power, &power))
    }

    called_in_firmware!(
        /// Whether 0 < a < m, for any a.
        pub fn is_nonzero_residue(&self, a: &Uint) -> Choice {
            a.is_below(&self.m) & !a.is_below(&Uint::ONE)
        }
    );

    /// out = a + b. The methods that write in place set only the words in use, so the higher words
    /// of `out` must already be zero.
    #[inline(always)]
    pub fn add_into(&self, out: &mut Uint, a: &Uint, b: &Uint) {
        modular::add(&mut out.0, &a.0, &b.0, self.words());
    }

    pub fn add(&self, a: &Uint, b: &Uint) -> Uint {
        let mut sum = Uint::ZERO;
        self.add_into(&mut sum, a, b);
        sum
    }

    /// out = -a.
    #[inline(always)]
    pub fn negate_into(&self, out: &mut Uint, a: &Uint) {
        modular::sub(&mut out.0, Uint::zero_words(self.len()), &a.0, self.words());
    }

    pub fn sub(&self, a: &Uint, b: &Uint) -> Uint {
        let mut difference = Uint::ZERO;
        modular::sub(&mut difference.0, &a.0, &b.0, self.words());
        difference
    }

    pub fn neg(&self, a: &Uint) -> Uint {
        self.sub(&Uint::ZERO, a)
    }

    /// out = a * b / R. The second factor may be any number below R.
    #[inline(never)]
    pub fn mul_montgomery_into(&self, out: &mut Uint, a: &Uint, b: &Uint) {
        if UNROLLS_256_BIT_ORDERS && self.len() == words_for(256) {
            return modular::mul(&mut out.0, &a.0, &b.0, &self.m.0[..words_for(256)], self.inverse);
        }
        modular::mul(&mut out.0, &a.0, &b.0, self.words(), self.inverse);
    }

    pub fn mul_montgomery(&self, a: &Uint, b: &Uint) -> Uint {
        let mut product = Uint::ZERO;
        self.mul_montgomery_into(&mut product, a, b);
        product
    }

    /// out = a * R, for any a below R.
    #[inline(always)]
    pub fn to_montgomery_into(&self, out: &mut Uint, a: &Uint) {
        self.mul_montgomery_into(out, &self.r2, a);
    }

    pub fn to_montgomery(&self, a: &Uint) -> Uint {
        self.mul_montgomery(&self.r2, a)
    }

    /// a * b. Either may be any number below R.
    pub fn mul(&self, a: &Uint, b: &Uint) -> Uint {
        self.mul_montgomery(&Zeroizing::new(self.to_montgomery(a)), b)
    }

    /// A number of any length, modulo m. Horner's rule in base R, on Montgomery forms.
    pub fn reduce(&self, words: &[Word]) -> Uint {
        if UNROLLS_256_BIT_ORDERS
            && self.len() == words_for(256)
            && let ([low, high], []) = words.as_chunks()
        {
            return self.reduce_512_bits(low, high);
        }
        frame::wiped_on(self, frame::HELPERS, |modulus| {
            let mut sum = Zeroizing::new(Uint::ZERO);
            for (position, digit) in words.chunks(modulus.len().max(1)).rev().enumerate() {
                if position > 0 {
                    *sum = modulus.to_montgomery(&sum);
                }
                *sum = modulus.add(&sum, &modulus.to_montgomery(&Uint::from_words(digit)));
            }
            modulus.mul_montgomery(&sum, &Uint::ONE)
        })
    }

    /// low + high * R, as EdDSA makes of each digest.
    fn reduce_512_bits(&self, low: &[Word; words_for(256)], high: &[Word; words_for(256)]) -> Uint {
        let [digit, first, second] = &mut *Zeroizing::new([Uint::ZERO; 3]);
        portable::copy(&mut digit.0, low);
        self.to_montgomery_into(second, digit);
        self.mul_montgomery_into(first, second, &Uint::ONE);
        portable::copy(&mut digit.0, high);
        self.to_montgomery_into(second, digit);
        let mut sum = Uint::ZERO;
        modular::add(&mut sum.0, &first.0, &second.0, &self.m.0[..low.len()]);
        sum
    }

    /// out = a, for a number below both 2m and R. It is given in at least as many words as m.
    #[inline(always)]
    pub fn reduce_into(&self, out: &mut Uint, a: &[Word]) {
        modular::add(&mut out.0, a, Uint::zero_words(self.len()), self.words());
    }

    called_in_firmware!(
        /// Reduces a number below 2m.
        pub fn reduce_once(&self, a: &mut Uint) {
            let is_large = !a.is_below(&self.m);
            portable::sub_masked(&mut a.0, &self.m.0, is_large.mask());
        }
    );

    /// base^exponent.
    pub fn power_vartime(&self, base: &Uint, exponent: &Uint) -> Uint {
        (0..exponent.bits_vartime()).rev().fold(Uint::ONE, |power, index| {
            let square = self.mul(&power, &power);
            if exponent.bit(index).is_true_vartime() { self.mul(&square, base) } else { square }
        })
    }

    /// a = a / b for a prime m, or 0 if b is 0.
    #[inline(always)]
    pub fn divide(&self, a: &mut Uint, b: &Uint, timing: Timing) {
        let (len, m) = (self.len(), self.words());
        divide_modulo_prime(a.low_words_mut(len), b.low_words(len), m, self.bits, timing);
    }

    /// Replaces each of up to `N` numbers a by R/a, with one division (Montgomery's trick). None of
    /// them is zero, and m is prime.
    pub fn invert_all<const N: usize>(&self, values: &mut [Uint], timing: Timing) {
        let (mut prefixes, mut product) = ([Uint::ZERO; N], Uint::ONE);
        for (prefix, value) in prefixes.iter_mut().zip(&*values) {
            *prefix = product;
            self.mul_montgomery_into(&mut product, prefix, value);
        }
        let mut inverse = self.to_montgomery(&Uint::ONE);
        self.divide(&mut inverse, &product, timing);
        for (prefix, value) in prefixes.iter().zip(values).rev() {
            (*value, inverse) =
                (self.mul_montgomery(&inverse, prefix), self.mul_montgomery(&inverse, value));
        }
    }

    pub fn div(&self, a: &Uint, b: &Uint) -> Uint {
        let mut quotient = *a;
        self.divide(&mut quotient, b, Timing::Constant);
        quotient
    }

    pub fn div_vartime(&self, a: &Uint, b: &Uint) -> Uint {
        let mut quotient = *a;
        self.divide(&mut quotient, b, Timing::Variable);
        quotient
    }
}
