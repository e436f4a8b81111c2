//! GF(p), GF(p^2) and GF(p^3) as one type, for the maps.

use core::cmp::Ordering;

use super::roots::roots_vartime;
use super::small::Small;
use crate::field::{Field, PrimeField, Values, sqrt};
use crate::int::{Choice, Uint};
use crate::{Error, Result};

/// The largest k for which maps over GF(p^k) are found.
pub const MAX_DEGREE: usize = 3;

/// The coefficients of 1, t and t^2. Those from the degree up are zero.
pub type Element<F> = [<F as Field>::Element; MAX_DEGREE];

/// GF(p^k). For k > 1 it is GF(p)(t) with t^k = t + c, for the least c that makes this a field.
///
/// As a [`Field`] it decodes and encodes only the elements of GF(p).
pub struct Extension<'f, F: Field> {
    pub base: &'f F,
    pub degree: usize,
    pub c: F::Element,
    /// t^p.
    conjugate_of_t: Element<F>,
}

impl<'f, F: PrimeField> Extension<'f, F> {
    pub fn prime(base: &'f F) -> Self {
        Self { base, degree: 1, c: base.zero(), conjugate_of_t: base.zeros() }
    }

    pub fn new(base: &'f F, degree: usize) -> Result<Self> {
        let prime = Self::prime(base);
        match degree {
            1 => return Ok(prime),
            2..=MAX_DEGREE => {}
            _ => return Err(Error::Unsupported("an extension whose degree is not 1, 2 or 3")),
        }
        // Up to degree 3, a polynomial with no root is irreducible. About one c in `degree` gives
        // one.
        let is_irreducible = |&c: &i32| {
            let mut polynomial = prime.zeros();
            [polynomial[0], polynomial[1], polynomial[degree]] =
                [-c, -1, 1].map(|term| prime.integer(term));
            roots_vartime(&prime, polynomial).next().is_none()
        };
        let c = (1..1 << 10).find(is_irreducible).ok_or(crate::CurveFault::Modulus)?;
        let mut field = Self { degree, c: base.integer(c), ..prime };
        field.conjugate_of_t = field.power(&field.nth(2), &base.modulus());
        Ok(field)
    }

    /// The element numbered `index`: bit i of the index goes to the coefficient of t^(i mod k).
    pub fn nth(&self, index: u32) -> Element<F> {
        let mut digits = [0; MAX_DEGREE];
        for bit in 0..30 {
            digits[bit % self.degree] |= (index >> bit & 1) << (bit / self.degree);
        }
        digits.map(|digit| self.base.integer(digit as i32))
    }

    pub fn coefficients(&self, a: &Element<F>) -> [Uint; MAX_DEGREE] {
        a.each_ref().map(|coefficient| self.base.encode(coefficient))
    }

    /// The element with these coefficients, if they are in range.
    pub fn checked_vartime(&self, coefficients: &[Uint; MAX_DEGREE]) -> Option<Element<F>> {
        let (used, unused) = coefficients.split_at(self.degree);
        let p = self.base.modulus();
        let in_range = used.iter().all(|value| value.is_below(&p).is_true_vartime())
            && unused.iter().all(|value| *value == Uint::ZERO);
        in_range.then(|| coefficients.each_ref().map(|value| self.base.element(value)))
    }

    /// Orders elements by their coefficients, the highest first.
    pub fn compare_vartime(&self, a: &Element<F>, b: &Element<F>) -> Ordering {
        let [a, b] = [a, b].map(|element| self.coefficients(element));
        let [a, b] = [&a, &b].map(|all| all.iter().flat_map(Uint::words).rev());
        a.cmp(b)
    }

    /// Whether a is a square, which holds exactly when its norm is a square in GF(p). Zero counts.
    pub fn is_square_vartime(&self, a: &Element<F>) -> bool {
        let [norm, ..] = self.product(a, &self.adjugate(a));
        sqrt(self.base, &norm).1.is_true_vartime()
    }

    /// The product of the other conjugates of a. Multiplying it by a gives the norm, in GF(p).
    fn adjugate(&self, a: &Element<F>) -> Element<F> {
        let (mut conjugate, mut product) = (self.copied(a), self.one());
        for _ in 1..self.degree {
            // The p-th power fixes the coefficients, and moves only t.
            conjugate = conjugate.iter().rev().fold(self.zero(), |sum, coefficient| {
                let mut sum = self.product(&sum, &self.conjugate_of_t);
                sum[0] = self.base.sum(&sum[0], coefficient);
                sum
            });
            product = self.product(&product, &conjugate);
        }
        product
    }
}

impl<F: PrimeField> Field for Extension<'_, F> {
    type Element = Element<F>;

    const STACK_BYTES: usize = F::STACK_BYTES + 6 * size_of::<Element<F>>();

    fn bits(&self) -> usize {
        self.base.bits()
    }

    #[inline(never)]
    fn zero(&self) -> Element<F> {
        self.base.zeros()
    }

    fn decode(&self, out: &mut Element<F>, value: &Uint) {
        *out = self.zero();
        self.base.decode(&mut out[0], value);
    }

    fn encode(&self, [constant, ..]: &Element<F>) -> Uint {
        self.base.encode(constant)
    }

    #[inline(never)]
    fn copy_if(&self, out: &mut Element<F>, a: &Element<F>, choice: Choice) {
        self.base.copy_all_if(&mut out[..self.degree], a, choice);
    }

    #[inline(never)]
    fn add(&self, out: &mut Element<F>, a: &Element<F>, b: &Element<F>) {
        (0..self.degree).for_each(|i| self.base.add(&mut out[i], &a[i], &b[i]));
    }

    #[inline(never)]
    fn sub(&self, out: &mut Element<F>, a: &Element<F>, b: &Element<F>) {
        (0..self.degree).for_each(|i| self.base.sub(&mut out[i], &a[i], &b[i]));
    }

    #[inline(never)]
    fn mul(&self, out: &mut Element<F>, a: &Element<F>, b: &Element<F>) {
        let (f, k) = (self.base, self.degree);
        if k == 1 {
            return f.mul(&mut out[0], &a[0], &b[0]);
        }
        let mut wide: [_; 2 * MAX_DEGREE - 1] = f.zeros();
        for (i, a) in a[..k].iter().enumerate() {
            for (j, b) in b[..k].iter().enumerate() {
                wide[i + j] = f.sum(&wide[i + j], &f.product(a, b));
            }
        }
        // t^(k + i) = t^(i + 1) + c t^i, and i + 1 < k.
        for i in 0..k - 1 {
            wide[i + 1] = f.sum(&wide[i + 1], &wide[k + i]);
            wide[i] = f.sum(&wide[i], &f.times_constant(&wide[k + i], &self.c));
        }
        out.iter_mut().zip(wide).take(k).for_each(|(out, term)| *out = term);
    }

    #[inline(never)]
    fn invert(&self, out: &mut Element<F>, a: &Element<F>) {
        let adjugate = self.adjugate(a);
        let [norm, ..] = self.product(a, &adjugate);
        let inverse = self.base.inverse(&norm);
        *out = adjugate.map(|coefficient| self.base.product(&coefficient, &inverse));
    }

    #[inline(never)]
    fn is_zero(&self, a: &Element<F>) -> Choice {
        a.iter().fold(Choice::YES, |all, coefficient| all & self.base.is_zero(coefficient))
    }

    fn status(&self) -> Result<()> {
        self.base.status()
    }
}
