//! GF(p^12), and its cyclotomic subgroup: the elements whose order divides p^4 - p^2 + 1.

use super::{Fp2, Fp6, Fp12, Quadratic};
use crate::field::PrimeField;
use crate::int::Uint;

/// GF(p^12).
#[derive(Clone)]
pub struct Tower<const N: usize> {
    pub fp2: Quadratic<N>,
    /// Entry k is w^(k (p - 1)), which lies in GF(p^2).
    pub frobenius_factors: [Fp2<N>; 6],
}

impl<const N: usize> Tower<N> {
    /// The tower over GF(p^2), whose ξ must be neither a square nor a cube.
    pub fn new(fp2: Quadratic<N>) -> Self {
        let sixth = fp2.base.modulus().div_rem_vartime(&Uint::from_word(6)).0;
        let factor = fp2.power(&fp2.times_xi(&fp2.one()), &sixth);
        let mut frobenius_factors = [fp2.one(); 6];
        for k in 1..6 {
            frobenius_factors[k] = fp2.mul(&frobenius_factors[k - 1], &factor);
        }
        Self { fp2, frobenius_factors }
    }

    pub fn one(&self) -> Fp12<N> {
        let mut one = [[Quadratic::ZERO; 3]; 2];
        one[0][0] = self.fp2.one();
        one
    }

    /// (a0 + a1 w)(b0 + b1 w) from a0 b0, a1 b1 and (a0 + a1)(b0 + b1).
    #[inline(never)]
    fn karatsuba(&self, low: &Fp6<N>, high: &Fp6<N>, all: &Fp6<N>) -> Fp12<N> {
        let f = &self.fp2;
        [f.add_times_v(low, high), f.sub6(all, &f.add6(low, high))]
    }

    /// ab: 18M.
    #[inline(never)]
    pub fn mul(&self, [a0, a1]: &Fp12<N>, [b0, b1]: &Fp12<N>) -> Fp12<N> {
        let f = &self.fp2;
        self.karatsuba(&f.mul6(a0, b0), &f.mul6(a1, b1), &f.mul6(&f.add6(a0, a1), &f.add6(b0, b1)))
    }

    /// a (b0 + b1 w + b3 w^3): 13M.
    #[inline(never)]
    pub fn mul_013(&self, [a0, a1]: &Fp12<N>, [b0, b1, b3]: [&Fp2<N>; 3]) -> Fp12<N> {
        let f = &self.fp2;
        let all = f.mul6_linear(&f.add6(a0, a1), &f.add(b0, b1), b3);
        self.karatsuba(&f.scale6(a0, b0), &f.mul6_linear(a1, b1, b3), &all)
    }

    /// a (b0 + b2 w^2 + b3 w^3): 13M.
    #[inline(never)]
    pub fn mul_023(&self, [a0, a1]: &Fp12<N>, [b0, b2, b3]: [&Fp2<N>; 3]) -> Fp12<N> {
        let f = &self.fp2;
        let all = f.mul6_linear(&f.add6(a0, a1), b0, &f.add(b2, b3));
        let high = f.scale6(&[f.times_xi(&a1[2]), a1[0], a1[1]], b3);
        self.karatsuba(&f.mul6_linear(a0, b0, b2), &high, &all)
    }

    /// a^2 = (a0 + a1)(a0 + v a1) - (1 + v) a0 a1 + 2 a0 a1 w: 12M.
    #[inline(never)]
    pub fn square(&self, [a0, a1]: &Fp12<N>) -> Fp12<N> {
        let f = &self.fp2;
        let product = &f.mul6(a0, a1);
        let all = f.mul6(&f.add6(a0, a1), &f.add_times_v(a0, a1));
        [f.sub6(&all, &f.add_times_v(product, product)), f.add6(product, product)]
    }

    /// a^(p^6), which is 1/a in the cyclotomic subgroup.
    #[inline(never)]
    pub fn conjugate(&self, [a0, a1]: &Fp12<N>) -> Fp12<N> {
        [*a0, self.fp2.neg6(a1)]
    }

    /// 1/a, or 0 if a is 0.
    pub fn invert(&self, a: &Fp12<N>) -> Fp12<N> {
        let (f, conjugate) = (&self.fp2, self.conjugate(a));
        let inverse_norm = f.invert6(&self.mul(a, &conjugate)[0]);
        conjugate.map(|half| f.mul6(&half, &inverse_norm))
    }

    /// a^(p^times).
    #[inline(never)]
    pub fn frobenius(&self, a: &Fp12<N>, times: usize) -> Fp12<N> {
        let (f, mut power) = (&self.fp2, *a);
        for _ in 0..times {
            for (k, factor) in self.frobenius_factors.iter().enumerate() {
                let coefficient = &mut power[k % 2][k / 2];
                *coefficient = f.mul(&f.conjugate(coefficient), factor);
            }
        }
        power
    }

    /// (x + ys)^2 in GF(p^4), where s = w^3 and s^2 = ξ: 3S.
    #[inline(never)]
    fn square4(&self, x: &Fp2<N>, y: &Fp2<N>) -> [Fp2<N>; 2] {
        let f = &self.fp2;
        let (xx, yy, all) = (&f.square(x), &f.square(y), &f.square(&f.add(x, y)));
        [f.add_times_xi(xx, yy), f.sub(all, &f.add(xx, yy))]
    }

    /// a^2 in the cyclotomic subgroup: 9S (Granger and Scott, "Faster squaring in the cyclotomic
    /// subgroup of sixth degree extensions"). With A, B and C in GF(p^4), and ' for conjugation,
    /// (A + Bw + Cw^2)^2 = (3A^2 - 2A') + (3sC^2 + 2B') w + (3B^2 - 2C') w^2.
    #[inline(never)]
    pub fn square_cyclotomic(&self, [[g0, g2, g4], [g1, g3, g5]]: &Fp12<N>) -> Fp12<N> {
        let f = &self.fp2;
        let (aa, bb, cc) = (&self.square4(g0, g3), &self.square4(g1, g4), &self.square4(g2, g5));
        let minus = |t: &Fp2<N>, g| f.add(t, &f.twice(&f.sub(t, g)));
        let plus = |t: &Fp2<N>, g| f.add(t, &f.twice(&f.add(t, g)));
        [
            [minus(&aa[0], g0), minus(&bb[0], g2), minus(&cc[0], g4)],
            [plus(&f.times_xi(&cc[1]), g1), plus(&aa[1], g3), plus(&bb[1], g5)],
        ]
    }
}
