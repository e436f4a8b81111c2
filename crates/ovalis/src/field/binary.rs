//! The [`BinaryField`] trait, and the algorithms that work in any such field.

use super::{Field, Values};
use crate::arch::WORD_BITS;
use crate::int::{Choice, Uint};

/// GF(2^m), where m is [`bits`](Field::bits). An element is encoded as the polynomial of least
/// degree in its class, with the coefficient of x^i at bit i.
pub trait BinaryField: Field {
    /// The reduction polynomial, in the same encoding.
    fn polynomial(&self) -> Uint;

    /// out = a^(2^times).
    fn frobenius(&self, out: &mut Self::Element, a: &Self::Element, times: usize) {
        self.copy(out, &self.squared_times(a, times));
    }

    /// Whether the trace a + a^2 + a^4 + ... + a^(2^(m-1)) is 1. Otherwise it is 0.
    fn trace(&self, a: &Self::Element) -> Choice {
        let step = |sum, _| self.sum(&self.squared(&sum), a);
        !self.is_zero(&(1..self.bits()).fold(self.copied(a), step))
    }
}

/// Operations derived from [`BinaryField`]. Like those of [`Values`], they return their result.
pub trait BinaryValues: BinaryField {
    /// a^(2^times).
    #[inline]
    fn conjugate(&self, a: &Self::Element, times: usize) -> Self::Element {
        self.make(|out| self.frobenius(out, a, times))
    }

    fn square_root(&self, a: &Self::Element) -> Self::Element {
        self.conjugate(a, self.bits() - 1)
    }

    /// a^(2^m - 2), which is 1/a, or 0 if a is 0 (Itoh and Tsujii).
    ///
    /// With e(k) = a^(2^k - 1), e(j + k) = e(j)^(2^k) e(k), and the result is e(m - 1)^2.
    fn itoh_tsujii(&self, a: &Self::Element) -> Self::Element {
        let target = self.bits() - 1;
        let mut power = self.copied(a);
        for shift in (0..target.checked_ilog2().unwrap_or(0)).rev() {
            power = self.product(&self.conjugate(&power, target >> (shift + 1)), &power);
            if (target >> shift) % 2 == 1 {
                power = self.product(&self.squared(&power), a);
            }
        }
        self.squared(&power)
    }

    /// A z with z^2 + z = c, for a c of trace 0. The other is z + 1.
    fn solve_quadratic(&self, c: &Self::Element) -> Self::Element {
        let degree = self.bits();
        if degree % 2 == 1 {
            // The half-trace c + c^4 + c^16 + ... + c^(2^(m-1)).
            return (0..degree / 2)
                .fold(self.copied(c), |z, _| self.sum(&self.conjugate(&z, 2), c));
        }
        // With any t of trace 1, z is the sum of c^(2^j) t^(2^i) over 0 <= i < j < m (IEEE 1363,
        // A.4.7). The trace is linear and not zero, so some power of x has trace 1. Which one
        // depends only on the field, and so is public.
        let mut powers = (0..degree).map(|exponent| self.element(&monomial(exponent)));
        let t = powers.find(|t| self.trace(t).is_true_vartime()).unwrap_or_else(|| self.zero());
        let (mut z, mut w) = (self.zero(), self.copied(c));
        for _ in 1..degree {
            let ww = self.squared(&w);
            z = self.sum(&self.squared(&z), &self.times_constant(&ww, &t));
            w = self.sum(&ww, c);
        }
        z
    }

    /// Whether the polynomial is irreducible, so that this is a field at all (Rabin).
    ///
    /// If x^(2^m) = x, the polynomial has distinct factors whose degrees divide m. A factor of
    /// degree d < m would also divide x^(2^d) + x, which would then have no inverse.
    fn is_field_vartime(&self) -> bool {
        let (degree, x) = (self.bits(), self.element(&monomial(1)));
        let difference = |d| self.sum(&self.conjugate(&x, d), &x);
        let is_unit = |a| self.equals(&self.product(&a, &self.inverse(&a)), &self.one());
        self.is_zero(&difference(degree)).is_true_vartime()
            && (1..degree)
                .filter(|&d| degree.is_multiple_of(d))
                .all(|d| is_unit(difference(d)).is_true_vartime())
    }
}

impl<F: BinaryField + ?Sized> BinaryValues for F {}

/// x^exponent, or as a number 2^exponent.
pub fn monomial(exponent: usize) -> Uint {
    let mut value = Uint::ZERO;
    if let Some(word) = value.0.get_mut(exponent / WORD_BITS) {
        *word = 1 << (exponent % WORD_BITS);
    }
    value
}
