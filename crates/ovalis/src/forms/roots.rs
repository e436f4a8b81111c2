//! The roots of a public polynomial of degree at most 4, by Cantor and Zassenhaus's method.

use core::cmp::Ordering;
use core::{array, iter};

use super::extension::{Element, Extension};
use super::small::Small;
use crate::field::{Field, PrimeField, Values};
use crate::int::Uint;

const MAX_ROOTS: usize = 4;

/// How many shifts to try. About half of all shifts split a polynomial, so only a modulus that is
/// not prime makes this many fail.
const MAX_SHIFTS: u32 = 256;

/// The coefficients, the constant one first.
pub type Polynomial<F> = [Element<F>; MAX_ROOTS + 1];

/// Distinct roots, in ascending order.
pub type Roots<F> = iter::Flatten<array::IntoIter<Option<Element<F>>, MAX_ROOTS>>;

pub fn roots_vartime<F: PrimeField>(k: &Extension<F>, polynomial: Polynomial<F>) -> Roots<F> {
    let mut roots = [const { None }; MAX_ROOTS];
    let mut rest = linear_factors(k, monic(k, polynomial));
    for root in &mut roots {
        let Some(factor) = linear_factor(k, k.copied_all(&rest)) else { break };
        *root = Some(k.negated(&factor[0]));
        [rest, _] = divide(k, rest, &factor);
    }
    let order = |a: &Option<_>, b: &Option<_>| {
        a.as_ref().zip(b.as_ref()).map_or(Ordering::Equal, |(a, b)| k.compare_vartime(a, b))
    };
    for (i, j) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        if order(&roots[i], &roots[j]).is_gt() {
            roots.swap(i, j);
        }
    }
    roots.into_iter().flatten()
}

/// The roots of x^n = a, for n from 2 to 4.
pub fn radicals_vartime<F: PrimeField>(k: &Extension<F>, n: usize, a: &Element<F>) -> Roots<F> {
    let mut polynomial = k.zeros();
    if n % 2 == 1 || k.is_square_vartime(a) {
        (polynomial[0], polynomial[n]) = (k.negated(a), k.one());
    }
    roots_vartime(k, polynomial)
}

/// gcd(m, x^q - x): the product of the distinct linear factors of a monic m.
fn linear_factors<F: PrimeField>(k: &Extension<F>, m: Polynomial<F>) -> Polynomial<F> {
    if degree(k, &m).unwrap_or(0) < 2 {
        return m;
    }
    let p = k.base.modulus();
    let mut power = (0..k.degree).fold(x_plus(k, k.zero()), |x, _| power(k, &x, &p, &m));
    power[1] = k.difference(&power[1], &k.one());
    gcd(k, m, power)
}

/// One factor of a product of distinct linear factors. For each shift, a gcd with (x + shift)^((q -
/// 1)/2) - 1 keeps only the roots r for which r + shift is a square.
fn linear_factor<F: PrimeField>(k: &Extension<F>, mut m: Polynomial<F>) -> Option<Polynomial<F>> {
    let p = k.base.modulus();
    for index in 1..=MAX_SHIFTS {
        match degree(k, &m)? {
            0 => return None,
            1 => return Some(m),
            _ => {}
        }
        // (q - 1)/2 = (p - 1)/2 (1 + p + ... + p^(k - 1))
        let first = power(k, &x_plus(k, k.nth(index)), &p.shifted_right(1), &m);
        let mut symbol = (1..k.degree)
            .fold(k.copied_all(&first), |rest, _| product(k, &power(k, &rest, &p, &m), &first, &m));
        symbol[0] = k.difference(&symbol[0], &k.one());
        let factor = gcd(k, k.copied_all(&m), symbol);
        if degree(k, &factor) > Some(0) {
            m = factor;
        }
    }
    None
}

fn x_plus<F: PrimeField>(k: &Extension<F>, constant: Element<F>) -> Polynomial<F> {
    [constant, k.one(), k.zero(), k.zero(), k.zero()]
}

fn degree<F: PrimeField>(k: &Extension<F>, a: &Polynomial<F>) -> Option<usize> {
    a.iter().rposition(|term| !k.is_zero_vartime(term))
}

fn monic<F: PrimeField>(k: &Extension<F>, mut a: Polynomial<F>) -> Polynomial<F> {
    let inverse = k.inverse(&a[degree(k, &a).unwrap_or(0)]);
    a.iter_mut().for_each(|term| *term = k.product(term, &inverse));
    a
}

/// The quotient and the remainder, for a monic m.
fn divide<F: PrimeField>(
    k: &Extension<F>,
    mut a: Polynomial<F>,
    m: &Polynomial<F>,
) -> [Polynomial<F>; 2] {
    let (n, mut quotient) = (degree(k, m).unwrap_or(0), k.zeros());
    for shift in (0..=MAX_ROOTS - n).rev() {
        quotient[shift] = k.copied(&a[shift + n]);
        for (a, m) in a[shift..].iter_mut().zip(m) {
            *a = k.difference(a, &k.product(&quotient[shift], m));
        }
    }
    [quotient, a]
}

/// The monic gcd of a monic a and any b.
fn gcd<F: PrimeField>(
    k: &Extension<F>,
    mut a: Polynomial<F>,
    mut b: Polynomial<F>,
) -> Polynomial<F> {
    // The degree of b falls each time.
    for _ in 0..=MAX_ROOTS {
        if degree(k, &b).is_some() {
            let divisor = monic(k, b);
            [_, b] = divide(k, a, &divisor);
            a = divisor;
        }
    }
    a
}

/// ab modulo a monic m of higher degree than either, by Horner's rule.
fn product<F: PrimeField>(
    k: &Extension<F>,
    a: &Polynomial<F>,
    b: &Polynomial<F>,
    m: &Polynomial<F>,
) -> Polynomial<F> {
    let (n, mut sum) = (degree(k, m).unwrap_or(0), k.zeros());
    for a in a[..=degree(k, a).unwrap_or(0)].iter().rev() {
        sum.rotate_right(1);
        let overflow = core::mem::replace(&mut sum[n], k.zero());
        let overflows = !k.is_zero_vartime(&overflow);
        for ((sum, b), m) in sum[..n].iter_mut().zip(b).zip(m) {
            *sum = k.sum(sum, &k.product(a, b));
            if overflows {
                *sum = k.difference(sum, &k.product(&overflow, m));
            }
        }
    }
    sum
}

/// a^exponent modulo m, for an exponent that is not zero.
fn power<F: PrimeField>(
    k: &Extension<F>,
    a: &Polynomial<F>,
    exponent: &Uint,
    m: &Polynomial<F>,
) -> Polynomial<F> {
    (0..exponent.bits_vartime().saturating_sub(1)).rev().fold(k.copied_all(a), |power, index| {
        let square = product(k, &power, &power, m);
        if exponent.bit(index).is_true_vartime() { product(k, a, &square, m) } else { square }
    })
}
