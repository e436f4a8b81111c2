//! The number u that a Barreto-Naehrig curve is made from, and the exponents that follow from it.
//!
//! p = 36u^4 + 36u^3 + 24u^2 + 6u + 1, and n = p - 6u^2.

use crate::curve::{Domain, Form};
use crate::int::{MAX_FIELD_BITS, Uint, Word, bits_at};
use crate::{Error, Result};

/// u is below the fourth root of p.
const MAX_BITS: usize = MAX_FIELD_BITS / 4;
/// With a shorter u, points that the Miller loop takes to be distinct could be equal.
const MIN_BITS: usize = 8;

#[derive(Clone)]
pub struct Seed {
    pub magnitude: Uint,
    pub is_negative: bool,
    /// 6u^2, which is p modulo n.
    pub eigenvalue: Uint,
}

impl Seed {
    pub fn of(domain: &Domain) -> Result<Self> {
        let parameters = domain.parameters();
        let could_be = parameters.form == Form::Weierstrass && parameters.a == Uint::ZERO;
        let seed = Self::solve(&parameters.modulus, &parameters.order).filter(|_| could_be);
        let seed = seed.ok_or(Error::Unsupported("a pairing on a curve that is not a BN curve"))?;
        // p is 3 modulo 4 just when u is odd.
        if !seed.magnitude.bit(0).is_true_vartime() || seed.magnitude.bits_vartime() < MIN_BITS {
            return Err(Error::Unsupported("a BN curve whose u is even or below 128 in size"));
        }
        // For such a u, the test for membership of G2 would pass points of order 21961.
        let residue = seed.magnitude.div_rem_vartime(&Uint::from_word(21961)).1;
        if residue == Uint::from_word(if seed.is_negative { 21961 - 5422 } else { 5422 }) {
            return Err(Error::Unsupported("a BN curve whose u is 5422 modulo 21961"));
        }
        Ok(seed)
    }

    fn solve(p: &Uint, n: &Uint) -> Option<Self> {
        let eigenvalue = p.wrapping_sub(n);
        let (mut magnitude, mut bit) = (Uint::ZERO, Uint::ZERO);
        for index in (0..MAX_BITS.min(p.bits_vartime() / 4)).rev() {
            bit.0.fill(0);
            bit.0[index / Word::BITS as usize] = 1 << (index % Word::BITS as usize);
            let larger = magnitude.wrapping_add(&bit);
            if !eigenvalue.is_below(&polynomial(&[6, 0, 0], &larger)?).is_true_vartime() {
                magnitude = larger;
            }
        }
        let even = polynomial(&[36, 0, 24, 0, 1], &magnitude)?;
        let odd = polynomial(&[36, 0, 6, 0], &magnitude)?;
        let is_negative = even.wrapping_sub(&odd) == *p;
        let fits = (is_negative || even.wrapping_add(&odd) == *p)
            && polynomial(&[6, 0, 0], &magnitude)? == eigenvalue;
        fits.then_some(Self { magnitude, is_negative, eigenvalue })
    }

    /// |6u + 2|.
    pub fn miller_length(&self) -> Uint {
        let (two, six) = (Uint::from_word(2), polynomial(&[6, 0], &self.magnitude));
        let six = six.unwrap_or(Uint::ZERO);
        if self.is_negative { six.wrapping_sub(&two) } else { six.wrapping_add(&two) }
    }
}

/// The value at x of a polynomial whose leading coefficient comes first, unless a product
/// overflows.
fn polynomial(coefficients: &[Word], x: &Uint) -> Option<Uint> {
    coefficients.iter().try_fold(Uint::ZERO, |sum, &coefficient| {
        Some(sum.checked_mul_vartime(x)?.wrapping_add(&Uint::from_word(coefficient)))
    })
}

/// A positive public number in a non-adjacent form: its digits are zero, or odd and below
/// 2^(width - 1) in size.
#[derive(Clone)]
pub struct Digits {
    /// Least significant first.
    digits: [i8; MAX_BITS + 8],
    len: usize,
    width: usize,
}

impl Digits {
    pub const MAX_WIDTH: usize = 4;

    pub fn new(number: &Uint, width: usize) -> Self {
        let (mut digits, mut rest, mut len) = ([0; _], *number, 0);
        while rest != Uint::ZERO {
            let window = bits_at(rest.words(), 0, width);
            if window & 1 == 1 {
                let borrow = window >> (width - 1) << width;
                digits[len] = window as i8 - borrow as i8;
                rest = rest.wrapping_add(&Uint::from_word(borrow));
                rest = rest.wrapping_sub(&Uint::from_word(window));
            }
            (rest, len) = (rest.shifted_right(1), len + 1);
        }
        // Leading digits 1 0 -1 have the same value as 1 1, which saves a doubling.
        if let [.., third @ -1, second @ 0, 1] = &mut digits[..len] {
            (*third, *second, len) = (1, 1, len - 1);
        }
        Self { digits, len, width }
    }

    /// The digits in the width that takes the fewest multiplications, counting those for the table.
    pub fn shortest(number: &Uint) -> Self {
        let cost = |form: &Self| form.multiples() + form.rest().filter(|&d| d != 0).count();
        let wider = (3..=Self::MAX_WIDTH).map(|width| Self::new(number, width));
        wider.fold(Self::new(number, 2), |best, next| core::cmp::min_by_key(best, next, cost))
    }

    /// How many of 1, 3, 5, ... the digits draw on.
    pub fn multiples(&self) -> usize {
        1 << (self.width - 2)
    }

    /// The leading digit, which is positive.
    pub fn first(&self) -> i8 {
        self.digits[self.len - 1]
    }

    /// The other digits, most significant first.
    pub fn rest(&self) -> impl Iterator<Item = i8> {
        self.digits[..self.len - 1].iter().rev().copied()
    }
}
