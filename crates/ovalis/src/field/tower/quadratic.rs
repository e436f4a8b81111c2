//! GF(p^2).

use super::{Fp, Fp2};
use crate::arch::quadratic::{Kernels, Operation};
use crate::field::{Field, Montgomery, PrimeField, Values};
use crate::int::{Choice, Uint};

/// GF(p^2), and its element ξ = c + i.
#[derive(Clone)]
pub struct Quadratic<const N: usize> {
    pub base: Montgomery<N>,
    c: u8,
    kernels: Option<Kernels<N>>,
}

/// Defines an operation that runs a kernel if there is one, and else the formula.
macro_rules! operation {
    ($name:ident($($operand:ident),+) = $kernel:ident($a:ident, $b:ident), |$f:ident| $formula:expr) => {
        #[inline(always)]
        pub fn $name(&self, $($operand: &Fp2<N>),+) -> Fp2<N> {
            #[inline(never)]
            fn formula<const N: usize>($f: &Montgomery<N>, $($operand: &Fp2<N>),+) -> Fp2<N> {
                $formula
            }
            if let Some(kernels) = &self.kernels {
                return kernels.run(Operation::$kernel, $a, $b);
            }
            formula(&self.base, $($operand),+)
        }
    };
}

impl<const N: usize> Quadratic<N> {
    pub const ZERO: Fp2<N> = [[0; N]; 2];

    /// The extension of `base`, with ξ = c + i for a c that is not zero.
    pub fn new(base: Montgomery<N>, c: u8) -> Self {
        Self {
            kernels: base.modulus().words().first_chunk().and_then(|&p| Kernels::new(p, c)),
            base,
            c,
        }
    }

    operation!(add(a, b) = Add(a, b), |f| [f.sum(&a[0], &b[0]), f.sum(&a[1], &b[1])]);
    operation!(sub(a, b) = Sub(a, b), |f| [f.difference(&a[0], &b[0]), f.difference(&a[1], &b[1])]);
    operation!(add_times_i(a, b) = AddTimesI(a, b), |f| [
        f.difference(&a[0], &b[1]),
        f.sum(&a[1], &b[0])
    ]);
    operation!(mul(a, b) = Mul(a, b), |f| {
        let [real, imaginary] = [f.product(&a[0], &b[0]), f.product(&a[1], &b[1])];
        let all = f.product(&f.sum(&a[0], &a[1]), &f.sum(&b[0], &b[1]));
        [f.difference(&real, &imaginary), f.difference(&all, &f.sum(&real, &imaginary))]
    });
    operation!(square(a) = Square(a, a), |f| {
        let real = f.product(&f.sum(&a[0], &a[1]), &f.difference(&a[0], &a[1]));
        [real, f.product(&f.twice(&a[0]), &a[1])]
    });

    pub fn one(&self) -> Fp2<N> {
        [self.base.one(), [0; N]]
    }

    /// Each part is below p.
    #[inline(never)]
    pub fn element(&self, [real, imaginary]: &[Uint; 2]) -> Fp2<N> {
        [self.base.element(real), self.base.element(imaginary)]
    }

    #[inline(never)]
    pub fn encode(&self, [real, imaginary]: &Fp2<N>) -> [Uint; 2] {
        [self.base.encode(real), self.base.encode(imaginary)]
    }

    pub fn is_zero(&self, a: &Fp2<N>) -> Choice {
        Choice::all_zero(a.as_flattened())
    }

    pub fn equals(&self, a: &Fp2<N>, b: &Fp2<N>) -> Choice {
        self.is_zero(&self.sub(a, b))
    }

    #[inline(always)]
    pub fn twice(&self, a: &Fp2<N>) -> Fp2<N> {
        self.add(a, a)
    }

    #[inline(always)]
    pub fn neg(&self, a: &Fp2<N>) -> Fp2<N> {
        self.sub(&Self::ZERO, a)
    }

    /// a^p.
    pub fn conjugate(&self, a: &Fp2<N>) -> Fp2<N> {
        [a[0], self.neg(a)[1]]
    }

    #[inline(never)]
    pub fn scale(&self, [real, imaginary]: &Fp2<N>, factor: &Fp<N>) -> Fp2<N> {
        [self.base.product(real, factor), self.base.product(imaginary, factor)]
    }

    pub fn times_xi(&self, a: &Fp2<N>) -> Fp2<N> {
        self.add_times_xi(&Self::ZERO, a)
    }

    /// a + ξb.
    #[inline(always)]
    pub fn add_times_xi(&self, a: &Fp2<N>, b: &Fp2<N>) -> Fp2<N> {
        if let Some(kernels) = &self.kernels
            && kernels.offers(Operation::AddTimesXi)
        {
            return kernels.run(Operation::AddTimesXi, a, b);
        }
        self.add_times_xi_by_doubling(a, b)
    }

    /// a + ξb as a + ib + cb, with cb by double-and-add.
    #[inline(never)]
    fn add_times_xi_by_doubling(&self, a: &Fp2<N>, b: &Fp2<N>) -> Fp2<N> {
        let sum = &self.add_times_i(a, b);
        if self.c == 1 {
            return self.add(sum, b);
        }
        let multiple = (0..self.c.checked_ilog2().unwrap_or(0)).rev().fold(*b, |multiple, bit| {
            let twice = self.twice(&multiple);
            if self.c >> bit & 1 == 1 { self.add(&twice, b) } else { twice }
        });
        self.add(sum, &multiple)
    }

    /// a0 b1 + a1 b0 = (a0 + a1)(b0 + b1) - a0 b0 - a1 b1, given the last two products: 1M.
    #[inline(never)]
    pub fn cross(&self, [a0, b0, first]: [&Fp2<N>; 3], [a1, b1, second]: [&Fp2<N>; 3]) -> Fp2<N> {
        let both = self.add(first, second);
        self.sub(&self.mul(&self.add(a0, a1), &self.add(b0, b1)), &both)
    }

    /// 1/a, as the conjugate over the norm, or 0 if a is 0.
    #[inline(never)]
    pub fn invert(&self, a: &Fp2<N>) -> Fp2<N> {
        let conjugate = self.conjugate(a);
        self.scale(&conjugate, &self.base.inverse(&self.mul(a, &conjugate)[0]))
    }

    /// a^exponent, for a public exponent.
    #[inline(never)]
    pub fn power(&self, a: &Fp2<N>, exponent: &Uint) -> Fp2<N> {
        (0..exponent.bits_vartime()).rev().fold(self.one(), |power, index| {
            let square = self.square(&power);
            if exponent.bit(index).is_true_vartime() { self.mul(&square, a) } else { square }
        })
    }

    /// Algorithm 9 of Adj and Rodríguez-Henríquez, "Square root computation over even extension
    /// fields".
    pub fn sqrt_vartime(&self, a: &Fp2<N>) -> Option<Fp2<N>> {
        let p = self.base.modulus();
        let power = self.power(a, &p.shifted_right(2));
        let guess = self.mul(&power, a);
        let shifted = self.add(&self.mul(&power, &guess), &self.one());
        let root = if self.is_zero(&shifted).is_true_vartime() {
            self.add_times_i(&Self::ZERO, &guess)
        } else {
            self.mul(&self.power(&shifted, &p.shifted_right(1)), &guess)
        };
        self.equals(&self.square(&root), a).is_true_vartime().then_some(root)
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use ovalis_testkit::SeededRng;

    use super::*;

    /// Both the kernels, where the processor has them, and the formulas, against big numbers.
    fn compare<const N: usize>() {
        let (rng, len) = (&mut SeededRng(1), size_of::<Fp<N>>());
        let uint = |value: &BigUint| Uint::from_be_bytes(&value.to_bytes_be()).unwrap();
        let pair =
            |parts: [&BigUint; 2]| parts.map(|part| *uint(part).words().first_chunk().unwrap());
        for round in 0..if ovalis_testkit::is_brief() { 40 } else { 400 } {
            let bytes = if round < 15 { [0xff; 80].to_vec() } else { rng.carry_prone_bytes(80) };
            let p = BigUint::from_bytes_be(&bytes[..len]) >> [0, 1, 2, 39, 45][round % 5]
                | BigUint::from(3u8);
            let c = [9, 255, 2][round % 3];
            let tuned = Quadratic::<N>::new(Montgomery::new(&uint(&p)).unwrap(), c);
            let plain = Quadratic { kernels: None, ..tuned.clone() };
            // The operands are Montgomery forms, so a product is divided by R.
            let over_r = (BigUint::from(1u8) << (8 * len)).modinv(&p).unwrap();
            let product = |a0: &BigUint, a1: &BigUint, b0: &BigUint, b1: &BigUint| {
                [(a0 * b0 + a1 * (&p - b1)) * &over_r, (a0 * b1 + a1 * b0) * &over_r]
            };
            for extremes in 0..32 {
                let [a0, a1, b0, b1] = &[0, 1, 2, 3].map(|part| match extremes >> part & 1 {
                    0 => BigUint::from_bytes_be(&rng.carry_prone_bytes(len)) % &p,
                    _ => &p - 1u8,
                });
                let expected = [
                    [a0 + b0, a1 + b1],
                    [a0 + &p - b0, a1 + &p - b1],
                    [a0 + c * b0 + &p - b1, a1 + c * b1 + b0],
                    product(a0, a1, b0, b1),
                    product(a0, a1, a0, a1),
                ]
                .map(|[real, imaginary]| pair([&(real % &p), &(imaginary % &p)]));
                let (a, b) = (&pair([a0, a1]), &pair([b0, b1]));
                for f in [&tuned, &plain] {
                    let found =
                        [f.add(a, b), f.sub(a, b), f.add_times_xi(a, b), f.mul(a, b), f.square(a)];
                    assert_eq!(found, expected, "{p:x}");
                }
            }
        }
    }

    #[test]
    fn the_arithmetic_agrees_with_big_numbers_at_the_carry_extremes() {
        compare::<{ crate::int::words_for(256) }>();
        compare::<{ crate::int::words_for(384) }>();
    }
}
