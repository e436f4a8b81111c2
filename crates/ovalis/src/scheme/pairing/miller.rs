//! The Miller loop of the optimal ate pairing (Vercauteren, "Optimal pairings"), with the steps of
//! Aranha, Karabina, Longa, Gebotys and López, "Faster explicit formulas for computing pairings
//! over ordinary curves".
//!
//! The loop's value is Miller's function f(6u + 2, Q) times two lines, all evaluated at P. The
//! first line goes through (6u + 2) Q and ψ(Q), and the second through their sum and -ψ^2(Q).
//! Factors in proper subfields are dropped, since the final power removes them.

use super::bn::{Bn, Twist};
use super::twist::{Affine, Projective, copy_if};
use crate::field::tower::{Fp, Fp2, Fp12, Quadratic};
use crate::field::{Field, Values};
use crate::int::Choice;

/// One pair's part in the loop.
#[derive(Clone, Copy)]
pub struct Pair<const N: usize> {
    /// -x, -3x and y of P.
    p: [Fp<N>; 3],
    q: Affine<N>,
    /// The multiple of Q so far.
    t: Projective<N>,
    /// Whether P or Q is neutral. The steps then run on meaningless values, and each line is 1.
    is_trivial: Choice,
}

impl<const N: usize> Pair<N> {
    pub const UNUSED: Self = Self {
        p: [[0; N]; 3],
        q: [Quadratic::ZERO; 2],
        t: [Quadratic::ZERO; 3],
        is_trivial: Choice::YES,
    };
}

impl<const N: usize> Bn<N> {
    /// The loop's state for P and Q. A neutral point is passed as (0, 0). No other point has y = 0,
    /// since the curve and its twist both have odd order.
    pub fn pair(&self, [x, y]: &[Fp<N>; 2], q: &Affine<N>) -> Pair<N> {
        let (f, base) = (&self.tower.fp2, &self.tower.fp2.base);
        let minus_x = base.negated(x);
        let is_trivial = base.is_zero(y) | f.is_zero(&q[1]);
        Pair { p: [minus_x, base.thrice(&minus_x), *y], q: *q, t: self.lift(q), is_trivial }
    }

    /// The product of the pairs' values. They share the squarings.
    pub fn miller(&self, pairs: &mut [Pair<N>]) -> Fp12<N> {
        let (tower, f) = (&self.tower, &self.tower.fp2);
        let mut value = tower.one();
        for (step, digit) in self.miller_digits.rest().enumerate() {
            if step > 0 {
                value = tower.square(&value);
            }
            for pair in &mut *pairs {
                value = self.tangent(&value, pair);
                if digit != 0 {
                    let [x, y] = pair.q;
                    value = self.chord(&value, pair, &[x, if digit < 0 { f.neg(&y) } else { y }]);
                }
            }
        }
        if self.seed.is_negative {
            value = tower.conjugate(&value);
        }
        for pair in pairs {
            if self.seed.is_negative {
                pair.t[1] = f.neg(&pair.t[1]);
            }
            let image = self.psi(&pair.q);
            let [x, y] = self.psi(&image);
            value = self.chord(&value, pair, &image);
            value = self.chord(&value, pair, &[x, f.neg(&y)]);
        }
        value
    }

    /// Doubles T, and multiplies the value by the tangent at T, 2YZ y - 3X^2 x + (Y^2 - 3bZ^2).
    #[inline(never)]
    fn tangent(&self, value: &Fp12<N>, pair: &mut Pair<N>) -> Fp12<N> {
        let (f, [_, minus_3x, y]) = (&self.tower.fp2, &pair.p);
        let x_term = f.scale(&f.square(&pair.t[0]), minus_3x);
        let (double, [y_factor, constant]) = self.double(&pair.t);
        pair.t = double;
        self.times_line(value, [f.scale(&y_factor, y), x_term, constant], pair.is_trivial)
    }

    /// Adds (x2, y2) to T, and multiplies the value by the chord through them. With θ = Y - y2 Z
    /// and μ = X - x2 Z, the chord is μy - θx + (θ x2 - μ y2).
    ///
    /// The points are never equal or opposite. In the loop T = kQ with 1 < k < n - 1. After it,
    /// (6u + 2) + p - p^2 + p^3 = 0 modulo n, and no two of those terms cancel or coincide.
    #[inline(never)]
    fn chord(&self, value: &Fp12<N>, pair: &mut Pair<N>, [x2, y2]: &Affine<N>) -> Fp12<N> {
        let (f, [minus_x, _, py], [x, y, z]) = (&self.tower.fp2, &pair.p, &pair.t);
        let (theta, mu) = (&f.sub(y, &f.mul(y2, z)), &f.sub(x, &f.mul(x2, z)));
        let mu2 = &f.square(mu);
        let (mu3, g) = (&f.mul(mu, mu2), &f.mul(x, mu2));
        let h = &f.sub(&f.add(mu3, &f.mul(z, &f.square(theta))), &f.twice(g));
        pair.t = [f.mul(mu, h), f.sub(&f.mul(theta, &f.sub(g, h)), &f.mul(mu3, y)), f.mul(z, mu3)];
        let constant = f.sub(&f.mul(theta, x2), &f.mul(mu, y2));
        self.times_line(
            value,
            [f.scale(mu, py), f.scale(theta, minus_x), constant],
            pair.is_trivial,
        )
    }

    /// Multiplies by a line of the twist, given as its terms in y and x and its constant.
    #[inline(never)]
    fn times_line(&self, value: &Fp12<N>, mut line: [Fp2<N>; 3], is_trivial: Choice) -> Fp12<N> {
        if self.twist == Twist::Multiplied {
            line.swap(0, 2);
        }
        copy_if(&mut line, &self.tower.one()[0], is_trivial);
        match self.twist {
            Twist::Divided => self.tower.mul_013(value, line.each_ref()),
            Twist::Multiplied => self.tower.mul_023(value, line.each_ref()),
        }
    }
}
