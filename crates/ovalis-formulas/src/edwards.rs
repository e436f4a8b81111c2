//! ax^2 + y^2 = 1 + dx^2y^2, after Hisil, Wong, Carter and Dawson, "Twisted Edwards curves
//! revisited".
//!
//! Each formula there computes four sums, and ends by multiplying them in pairs: X = EF, Y = GH,
//! Z = FG and T = EH. Here a point is kept as the lazy sums (E, G, H, F). The next formula starts
//! with those products, and so computes T only if it needs it.
//!
//! The point that is added is a table's *entry*. A projective entry is (X, Y, dT, Z), or if a = -1,
//! (Y + X, Y - X, 2dT, 2Z). An affine entry is the first three of these, divided by the fourth.

use crate::{Arithmetic, sum_and_difference};

/// Which formulas the coefficient a allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twist {
    /// a = -1.
    MinusOne,
    /// a = 1.
    One,
    /// Any a. Each formula costs 1D more than with a = 1.
    General,
}

/// 2P for every point, in 3M + 4S.
#[inline(always)]
pub fn double<A: Arithmetic>(
    k: &A,
    twist: Twist,
    a: &A::Element,
    [e, g, h, f]: &[A::Element; 4],
) -> [A::Element; 4] {
    double_projective(k, twist, a, [&k.mul(e, f), &k.mul(g, h), &k.mul(f, g)])
}

/// The sums of 2(X, Y, Z), in 4S: E = 2XY, G = Y^2 + aX^2, H = Y^2 - aX^2 and F = 2Z^2 - G.
#[inline]
pub fn double_projective<A: Arithmetic>(
    k: &A,
    twist: Twist,
    a: &A::Element,
    [x, y, z]: [&A::Element; 3],
) -> [A::Element; 4] {
    let both = k.add_lazy(x, y, 2);
    let (xx, yy, zz) = (k.square(x), k.square(y), k.square(z));
    let [g, h] = plus_and_minus_a(k, twist, a, [&yy, &xx]);
    let square = k.square(&both);
    let f = k.sub_lazy(&k.add_lazy(&zz, &zz, 2), &g, 4);
    let general;
    let squares = match twist {
        Twist::MinusOne => &h,
        Twist::One => &g,
        Twist::General => {
            general = k.add_lazy(&xx, &yy, 2);
            &general
        }
    };
    [k.sub_lazy(&square, squares, 3), g, h, f]
}

/// u + av and u - av, lazily. It has several callers, and one copy is enough.
#[inline(never)]
pub fn plus_and_minus_a<A: Arithmetic>(
    k: &A,
    twist: Twist,
    a: &A::Element,
    [u, v]: [&A::Element; 2],
) -> [A::Element; 2] {
    match twist {
        Twist::MinusOne => [k.sub_lazy(u, v, 2), k.add_lazy(u, v, 2)],
        Twist::One => sum_and_difference(k, u, v),
        Twist::General => sum_and_difference(k, u, &k.mul_constant(v, a)),
    }
}

/// P + entry, in 7M if a = -1 and else in 8M. A projective entry has a `z2`, and costs 1M more.
///
/// The addition is unified: it has no exception among points of odd order, and none at all if a is
/// a square and d is not.
#[inline(always)]
pub fn add<A: Arithmetic>(
    k: &A,
    twist: Twist,
    a: &A::Element,
    [e, g, h, f]: &[A::Element; 4],
    [first, second, dt]: &[A::Element; 3],
    z2: Option<&A::Element>,
) -> [A::Element; 4] {
    let (x, y) = (k.mul(e, f), k.mul(g, h));
    let sides = (twist == Twist::MinusOne).then(|| sum_and_difference(k, &y, &x));
    let (t, z) = (k.mul(e, h), k.mul(f, g));
    let c = k.mul(&t, dt);
    let d = z2.map(|z2| k.mul(&z, z2));
    let [g, f] = sum_and_difference(k, d.as_ref().unwrap_or(&z), &c);
    let [u, v] = sides.as_ref().map_or([&x, &y], <[_; 2]>::each_ref);
    let (p, q) = (k.mul(u, first), k.mul(v, second));
    let both = k.add_lazy(&p, &q, 2);
    if twist == Twist::MinusOne {
        return [k.sub_lazy(&p, &q, 2), g, both, f];
    }
    // H = Y y2 - a X x2, and E = X y2 + Y x2 by Karatsuba's method.
    let scaled = (twist == Twist::General).then(|| k.mul_constant(&p, a));
    let h = k.sub_lazy(&q, scaled.as_ref().unwrap_or(&p), 2);
    let all = k.mul(&k.add_lazy(&x, &y, 2), &k.add_lazy(first, second, 2));
    [k.sub_lazy(&all, &both, 3), g, h, f]
}

/// P - entry if `negative`, else P + entry, for a = -1 and an affine entry, in 7M.
///
/// Negating an entry swaps its first two elements and negates the third, which swaps G and F.
pub fn add_signed<A: Arithmetic>(
    k: &A,
    [e, g, h, f]: &[A::Element; 4],
    [first, second, dt]: &[A::Element; 3],
    negative: A::Condition,
) -> [A::Element; 4] {
    // In this order, a product runs while each sum waits for its operands.
    let (y, for_plus) = (k.mul(g, h), k.select(negative, second, first));
    let (t, x) = (k.mul(e, h), k.mul(e, f));
    let for_minus = k.select(negative, first, second);
    let [plus, minus] = sum_and_difference(k, &y, &x);
    let (z, c) = (k.mul(f, g), k.mul(dt, &t));
    let (b, a) = (k.mul(&plus, &for_plus), k.mul(&for_minus, &minus));
    let [sum, difference] = sum_and_difference(k, &z, &c);
    let e = k.sub_lazy(&b, &a, 2);
    let (f, g) = (k.select(negative, &sum, &difference), k.select(negative, &difference, &sum));
    let h = k.add_lazy(&b, &a, 2);
    [e, g, h, f]
}
