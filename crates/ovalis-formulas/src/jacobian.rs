//! y^2 = x^3 + ax + b in Jacobian coordinates, where (X, Y, Z) stands for (X/Z^2, Y/Z^3).
//!
//! These are the formulas of Cohen, Miyaji and Ono, which have the fewest additions. Later ones
//! trade a multiplication for a squaring and several additions, which is no gain at these sizes.

use crate::Arithmetic;

/// Which doubling the coefficient a allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// a = 0: 3M + 4S.
    Zero,
    /// a = -3: 4M + 4S.
    MinusThree,
    /// Any a: 3M + 6S + 1D.
    General,
}

/// 2P, for every point: the new Z is zero just when P is neutral or has order 2.
///
/// With L = (3X^2 + aZ^4) / 2 and T = XY^2, it is (L^2 - 2T, L(T - X') - Y^4, YZ). A field that
/// cannot halve gets the same point with twice that Z, by the same multiplications.
#[inline(always)]
pub fn double<A: Arithmetic>(
    f: &A,
    shape: Shape,
    a: &A::Element,
    [x, y, z]: &[A::Element; 3],
) -> [A::Element; 3] {
    // 2L = u + 2v, where u is v unless it is given.
    let (yy, v, u) = match shape {
        Shape::Zero => {
            let xx = f.square(x);
            (f.square(y), xx, None)
        }
        // 3X^2 - 3Z^4 = 3(X - Z^2)(X + Z^2).
        Shape::MinusThree => {
            let zz = f.square(z);
            let (below, above) = (f.sub_lazy(x, &zz, 2), f.add_lazy(&zz, x, 2));
            (f.square(y), f.mul(&below, &above), None)
        }
        Shape::General => {
            let (zz, xx) = (f.square(z), f.square(x));
            let (zzzz, yy) = (f.square(&zz), f.square(y));
            let u = f.add(&f.mul_constant(&zzzz, a), &xx);
            (yy, xx, Some(u))
        }
    };
    let u = u.as_ref().unwrap_or(&v);
    let half = f.half(u);
    let halves = half.is_some();
    let scaled = |value| if halves { value } else { f.add(&value, &value) };

    let l = f.add_lazy(&half.unwrap_or_else(|| f.add(u, &v)), &v, 2);
    let yy = scaled(yy);
    let t = scaled(f.mul(x, &yy));
    let x3 = f.sub(&f.sub(&f.square(&l), &t), &t);
    let run = f.sub_lazy(&t, &x3, 2);
    let z3 = scaled(f.mul(y, z));
    let y3 = match halves {
        true => f.mul_sub_square([&l, &run], &yy),
        false => f.sub(&f.mul(&l, &run), &scaled(f.square(&yy))),
    };
    [x3, y3, z3]
}

/// P + (x2, y2), in 8M + 3S.
///
/// With H = x2 Z^2 - X, R = y2 Z^3 - Y and V = XH^2, it is (R^2 - H^3 - 2V, R(V - X') - YH^3, ZH).
/// Opposite points give Z' = 0 and X' = R^2, which is the neutral point. The caller must mend two
/// cases: equal points give (0, 0, 0), and a neutral P gives Z' = 0.
#[inline(always)]
pub fn add<A: Arithmetic>(
    f: &A,
    [x, y, z]: &[A::Element; 3],
    [x2, y2]: &[A::Element; 2],
) -> [A::Element; 3] {
    let (zz, y2z) = (f.square(z), f.mul(y2, z));
    let h = f.sub_lazy(&f.mul(x2, &zz), x, 2);
    let r = f.sub_lazy(&f.mul(&y2z, &zz), y, 2);
    let (hh, rr) = (f.square(&h), f.square(&r));
    let hhh = f.mul(&h, &hh);
    let x3 = f.sub(&rr, &hhh);
    let v = f.mul(x, &hh);
    let x3 = f.sub(&f.sub(&x3, &v), &v);
    let run = f.sub_lazy(&v, &x3, 2);
    let z3 = f.mul(z, &h);
    [x3, f.mul_sub([&r, &run], [y, &hhh]), z3]
}

/// P + Q for two points that share a Z and differ in X, in 4M + 2S (Meloni, "New point addition
/// formulae for ECC applications").
///
/// It gives P and then the sum, both for a Z that is H times as large, and last H = X2 - X1.
#[inline(always)]
pub fn add_co_z<A: Arithmetic>(
    f: &A,
    [x1, y1]: &[A::Element; 2],
    [x2, y2]: &[A::Element; 2],
) -> [A::Element; 5] {
    let (h, r) = (f.sub(x2, x1), f.sub_lazy(y2, y1, 2));
    let (hh, rr) = (f.square(&h), f.square(&r));
    let (w1, w2) = (f.mul(x1, &hh), f.mul(x2, &hh));
    let x3 = f.sub(&f.sub(&rr, &w1), &w2);
    let (hhh, run) = (f.sub_lazy(&w2, &w1, 2), f.sub_lazy(&w1, &x3, 2));
    let (a1, rise) = (f.mul(y1, &hhh), f.mul(&r, &run));
    let y3 = f.sub(&rise, &a1);
    [w1, a1, x3, y3, h]
}

/// (x u^2, y u^3): the same point, for a Z that is u times as large.
#[inline(always)]
pub fn rescale<A: Arithmetic>(f: &A, [x, y]: &[A::Element; 2], u: &A::Element) -> [A::Element; 2] {
    let (uu, yu) = (f.square(u), f.mul(y, u));
    [f.mul(x, &uu), f.mul(&yu, &uu)]
}

/// y^2 - x^3 - ax: the b of the curve on which the affine point lies.
#[inline(always)]
pub fn constant_term<A: Arithmetic>(f: &A, a: &A::Element, [x, y]: &[A::Element; 2]) -> A::Element {
    f.sub(&f.square(y), &f.mul(&f.add_lazy(&f.square(x), a, 2), x))
}
