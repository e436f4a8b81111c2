//! Points of the twist, in homogeneous coordinates.
//!
//! The twist has n (2p - n) points. That is odd, so the formulas of Renes, Costello and Batina
//! ("Complete addition formulas for prime order elliptic curves") have no exceptions on it.

use super::bn::Bn;
use super::window::Law;
use crate::field::PrimeField;
use crate::field::tower::{Fp2, Quadratic};
use crate::int::{Choice, Uint};

/// (x, y).
pub type Affine<const N: usize> = [Fp2<N>; 2];
/// (X, Y, Z) stands for (X/Z, Y/Z). The neutral point is (0, Y, 0) with Y not zero.
pub type Projective<const N: usize> = [Fp2<N>; 3];

impl<const N: usize> Bn<N> {
    /// From affine coordinates. The neutral point is passed as (0, 0), which is not on the twist.
    /// No other point has y = 0.
    pub fn lift(&self, &[x, y]: &Affine<N>) -> Projective<N> {
        let f = &self.tower.fp2;
        let mut point = [x, y, f.one()];
        let neutral = [Quadratic::ZERO, f.one(), Quadratic::ZERO];
        copy_if(&mut point, &neutral, f.is_zero(&y));
        point
    }

    pub fn normalize(&self, [x, y, z]: &Projective<N>) -> Affine<N> {
        let f = &self.tower.fp2;
        let inverse = f.invert(z);
        [f.mul(x, &inverse), f.mul(y, &inverse)]
    }

    /// x^3 + b.
    pub fn right_side(&self, x: &Fp2<N>) -> Fp2<N> {
        let f = &self.tower.fp2;
        f.add(&f.mul(&f.square(x), x), &self.b)
    }

    #[inline(never)]
    pub fn psi(&self, point: &Affine<N>) -> Affine<N> {
        let f = &self.tower.fp2;
        [0, 1].map(|index| f.mul(&f.conjugate(&point[index]), &self.psi[index]))
    }

    /// With B = Y^2, E = 3bZ^2 and H = 2YZ, the double is (2XY (B - 3E), (B + 3E)^2 - 12E^2, 4BH):
    /// 4M + 5S. H and B - E come back too, for the tangent.
    #[inline(never)]
    pub fn double(&self, [x, y, z]: &Projective<N>) -> (Projective<N>, [Fp2<N>; 2]) {
        let f = &self.tower.fp2;
        let (b, zz) = (&f.square(y), &f.square(z));
        let h = f.sub(&f.square(&f.add(y, z)), &f.add(b, zz));
        let e = &f.mul(&self.b3, zz);
        let e2 = &f.twice(e);
        let (e3, ee4) = (&f.add(e2, e), &f.square(e2));
        let double = [
            f.mul(&f.twice(&f.mul(x, y)), &f.sub(b, e3)),
            f.sub(&f.square(&f.add(b, e3)), &f.add(&f.twice(ee4), ee4)),
            f.mul(&f.twice(&f.twice(b)), &h),
        ];
        (double, [h, f.sub(b, e)])
    }

    /// Algorithm 7 of the paper: 14M.
    #[inline(never)]
    pub fn add(&self, [x1, y1, z1]: &Projective<N>, [x2, y2, z2]: &Projective<N>) -> Projective<N> {
        let f = &self.tower.fp2;
        let (xx, yy, zz) = (&f.mul(x1, x2), &f.mul(y1, y2), &f.mul(z1, z2));
        let xy = &f.cross([x1, x2, xx], [y1, y2, yy]);
        let yz = &f.cross([y1, y2, yy], [z1, z2, zz]);
        let t = &f.mul(&self.b3, &f.cross([x1, x2, xx], [z1, z2, zz]));
        let s = &f.mul(&self.b3, zz);
        let (u, v, w) = (&f.sub(yy, s), &f.add(yy, s), &f.add(&f.twice(xx), xx));
        [
            f.sub(&f.mul(xy, u), &f.mul(yz, t)),
            f.add(&f.mul(u, v), &f.mul(w, t)),
            f.add(&f.mul(yz, v), &f.mul(xy, w)),
        ]
    }

    /// scalar * point, for a secret scalar and any point of the twist.
    #[inline(never)]
    pub fn multiple(&self, point: &Affine<N>, scalar: &[u8]) -> Affine<N> {
        let neutral = self.lift(&[Quadratic::ZERO; 2]);
        let law = Law { neutral, double: &|p| self.double(p).0, add: &|p, q| self.add(p, q) };
        self.normalize(&law.multiple(&self.lift(point), scalar))
    }

    /// Whether Q is in G2. The test is that (u + 1 + uψ + uψ^2 - 2uψ^3) Q is neutral. On G2, ψ
    /// multiplies by p, which makes that factor a multiple of n.
    ///
    /// On the whole twist ψ^2 - (6u^2 + 1) ψ + p = 0. The resultant of the two polynomials in ψ is
    /// coprime to the cofactor 2p - n unless u = 5422 modulo 21961, which `Seed` refuses. So no
    /// point outside G2 passes.
    pub fn is_in_g2(&self, point: &Affine<N>) -> Choice {
        let (f, q) = (&self.tower.fp2, &self.lift(point));
        let negated = |[x, y, z]: &Projective<N>| [*x, f.neg(y), *z];
        let psi = |[x, y, z]: &Projective<N>| {
            let [x, y] = self.psi(&[*x, *y]);
            [x, y, f.conjugate(z)]
        };
        let uq = &self.times_u(q, |p| self.double(p).0, |p, q| self.add(p, q), negated);
        let inner = self.add(uq, &negated(&psi(&self.double(uq).0)));
        let sum = self.add(&self.add(q, uq), &psi(&self.add(uq, &psi(&inner))));
        f.is_zero(&sum[2])
    }

    /// A generator of G2: (2p - n)(x, y) for the least integer x > 0 that gives a point other than
    /// the neutral one, and the y whose real part is even.
    pub fn find_generator_vartime(&self) -> Affine<N> {
        let f = &self.tower.fp2;
        let cofactor = shortest_bytes(&f.base.modulus().wrapping_add(&self.seed.eigenvalue));
        let mut x = Quadratic::ZERO;
        loop {
            x = f.add(&x, &f.one());
            let Some(y) = f.sqrt_vartime(&self.right_side(&x)) else { continue };
            let y = if f.encode(&y)[0].bit(0).is_true_vartime() { f.neg(&y) } else { y };
            let point = self.multiple(&[x, y], &cofactor);
            if !f.is_zero(&point[1]).is_true_vartime() {
                return point;
            }
        }
    }
}

pub fn shortest_bytes(number: &Uint) -> crate::Bytes<{ crate::int::MAX_BYTES }> {
    number.to_be_bytes(number.bits_vartime().div_ceil(8))
}

pub fn copy_if<const N: usize>(out: &mut [Fp2<N>], source: &[Fp2<N>], choice: Choice) {
    choice.copy(out.as_flattened_mut().as_flattened_mut(), source.as_flattened().as_flattened());
}
