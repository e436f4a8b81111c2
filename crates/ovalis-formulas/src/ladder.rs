//! Montgomery's ladder on by^2 = x^3 + Ax^2 + x, where a point is known by x = X/Z alone.

use crate::Arithmetic;

/// One bit, in 5M + 4S + 1D + 8A: (P, Q) becomes (2P, P + Q), or (2Q, P + Q) if `swap`.
///
/// Each point is kept as the lazy sums (X + Z, X - Z). `u` is the x of P - Q. `a24` is (A + 2)/4.
#[inline(always)]
pub fn step<A: Arithmetic>(
    f: &A,
    [a, b, c, d]: &[A::Element; 4],
    [u, a24]: [&A::Element; 2],
    swap: A::Condition,
) -> [A::Element; 4] {
    // The blocks end the temporaries' lives, so that portable code can use their stack again.
    let (aa, bb, x2, z2, x3, z3);
    {
        let (plus, minus) = (f.select(swap, c, a), f.select(swap, d, b));
        aa = f.square(&plus);
        bb = f.square(&minus);
    }
    {
        let da = f.mul(d, a);
        let e = f.sub_lazy(&aa, &bb, 2);
        let cb = f.mul(c, b);
        let factor = f.scale_add([&e, a24], &bb);
        let (sum, difference) = (f.add_lazy(&da, &cb, 2), f.sub_lazy(&da, &cb, 2));
        x2 = f.mul(&aa, &bb);
        let square = f.square(&difference);
        z2 = f.mul(&e, &factor);
        x3 = f.square(&sum);
        z3 = f.mul(&square, u);
    }
    [
        f.add_lazy(&x2, &z2, 2),
        f.sub_lazy(&x2, &z2, 2),
        f.add_lazy(&x3, &z3, 2),
        f.sub_lazy(&x3, &z3, 2),
    ]
}
