//! Isomorphisms between a short Weierstrass curve and its other forms, right at every point.
//!
//! Each goes in two steps. The first, (u, v) = (scale_x (x - shift), scale_y y), leads to the form's
//! *cubic* B v^2 = u^3 + c2 u^2 + c1 u + c0, whose coefficients follow from the form's. Five forms
//! are their own cubics. For the others the second step is
//!
//! | Form | Cubic | (X : Y : T : Z) |
//! |---|---|---|
//! | Edwards | the Montgomery curve with A = 2(a + d)/(a - d), B = 4/(a - d) | (u(u + 1) : v(u - 1) : u(u - 1) : v(u + 1)) |
//! | quartic | v^2 = u^3 - 4au^2 + Cu, C = 4(a^2 - e) | (2v : u^2 - C : 4u : u^2 - 4au + C) |
//! | intersection | the Legendre curve with l = 1 - a | (-2v : u^2 - l : u^2 + 2lu + l : u^2 + 2u + l) |
//! | Hessian | v^2 = u^3 - 27(du - 4n)^2, n = d^3 - 1 | (36n - 3du - v : 36n - 3du + v : 0 : 6u) |
//!
//! The last three are invertible linear maps of (1, u, v, u^2), so only the neutral point needs
//! care. The first also vanishes at (0, 0), which goes to the Edwards point (0, -1).

use super::Equation::{self, *};
use super::small::Small;
use crate::field::{Field, Values};
use crate::int::Choice;

pub type Pair<F> = [<F as Field>::Element; 2];

/// (X : Y : T : Z). T is D on an intersection, and zero on a plane cubic.
pub type Homogeneous<F> = [<F as Field>::Element; 4];

pub struct Map<F: Field> {
    pub equation: Equation,
    /// The coefficients as [`Equation::coefficients`] lists them. If it lists only one, the second
    /// is 1.
    pub coefficients: Pair<F>,
    pub shift: F::Element,
    pub scale: Pair<F>,
}

impl<F: Field> Map<F> {
    /// The same map over another field.
    pub fn carried<G: Field>(self, carry: impl Fn(F::Element) -> G::Element) -> Map<G> {
        Map {
            equation: self.equation,
            coefficients: self.coefficients.map(&carry),
            shift: carry(self.shift),
            scale: self.scale.map(&carry),
        }
    }

    /// The image of a Weierstrass point.
    pub fn forward(&self, f: &F, [x, y]: &Pair<F>, is_neutral: Choice) -> Homogeneous<F> {
        let u = f.product(&f.difference(x, &self.shift), &self.scale[0]);
        let v = f.product(y, &self.scale[1]);
        let mut image = self.leave_cubic(f, u, v);
        f.copy_all_if(&mut image, &neutral(f, self.equation), is_neutral);
        image
    }

    /// The Weierstrass point for a point of the form, and whether it is neutral. If so it is (0, 0).
    pub fn back(&self, f: &F, point: &Homogeneous<F>) -> (Pair<F>, Choice) {
        let [u, v, w] = self.enter_cubic(f, point);
        let [for_x, for_y] = &self.scale;
        let denominator = f.product(&w, &f.product(for_x, for_y));
        let inverse = f.inverse(&denominator);
        let x = f.sum(&f.product(&u, for_y), &f.product(&self.shift, &denominator));
        ([f.product(&x, &inverse), f.product(&f.product(&v, for_x), &inverse)], f.is_zero(&w))
    }

    fn leave_cubic(&self, f: &F, u: F::Element, v: F::Element) -> Homogeneous<F> {
        let ([first, second], one) = (&self.coefficients, f.one());
        match self.equation {
            Weierstrass | Montgomery | Legendre | DikDoubling | DikTripling => {
                [u, v, f.zero(), one]
            }
            TwistedEdwards | Edwards => {
                let (plus, minus) = (f.sum(&u, &one), f.difference(&u, &one));
                let mut image = [(&u, &plus), (&v, &minus), (&u, &minus), (&v, &plus)]
                    .map(|(left, right)| f.product(left, right));
                f.copy_all_if(&mut image, &integers(f, [0, -1, 0, 1]), f.is_zero(&u));
                image
            }
            JacobiQuartic | MonicJacobiQuartic => {
                let c = f.times(4, &f.difference(&f.squared(first), second));
                let (uu, t) = (f.squared(&u), f.times(4, &u));
                let z = f.difference(&f.sum(&uu, &c), &f.product(first, &t));
                [f.twice(&v), f.difference(&uu, &c), t, z]
            }
            JacobiIntersection => {
                let (l, uu, u2) = (f.difference(&one, first), f.squared(&u), f.twice(&u));
                let even = f.sum(&uu, &l);
                let d = f.sum(&even, &f.product(&l, &u2));
                [f.times(-2, &v), f.difference(&uu, &l), d, f.sum(&even, &u2)]
            }
            Hessian => {
                let n = f.difference(&f.cubed(first), &one);
                let mean = f.difference(&f.times(36, &n), &f.thrice(&f.product(first, &u)));
                [f.difference(&mean, &v), f.sum(&mean, &v), f.zero(), f.times(6, &u)]
            }
        }
    }

    /// (U, V, W) with u = U/W and v = V/W. W is zero just at the neutral point.
    fn enter_cubic(&self, f: &F, [x, y, t, z]: &Homogeneous<F>) -> [F::Element; 3] {
        let ([first, second], one) = (&self.coefficients, f.one());
        match self.equation {
            Weierstrass | Montgomery | Legendre | DikDoubling | DikTripling => {
                [x, y, z].map(|coordinate| f.copied(coordinate))
            }
            TwistedEdwards | Edwards => {
                let (v, mut w) = (f.sum(z, y), f.difference(x, t));
                let has_order_2 = f.is_zero(&v) & f.is_zero(&w);
                f.copy_if(&mut w, &one, has_order_2);
                [f.sum(x, t), v, w]
            }
            JacobiQuartic | MonicJacobiQuartic => {
                let half_c = f.twice(&f.difference(&f.squared(first), second));
                let w = f.sum(&f.difference(z, y), &f.product(first, t));
                [f.product(&half_c, t), f.product(&half_c, &f.twice(x)), w]
            }
            JacobiIntersection => {
                let (l, gap) = (f.difference(&one, first), f.difference(z, t));
                let w = f.difference(&f.product(first, &f.difference(z, y)), &gap);
                [f.product(&l, &gap), f.negated(&f.product(&f.product(first, &l), x)), w]
            }
            Hessian => {
                let n12 = f.times(12, &f.difference(&f.cubed(first), &one));
                let w = f.sum(&f.sum(x, y), &f.product(first, z));
                [f.product(&n12, z), f.product(&n12, &f.thrice(&f.difference(y, x))), w]
            }
        }
    }
}

/// B and [c0, c1, c2] of the form's cubic. An Edwards curve with a = d gives B = 0.
pub fn cubic<F: Field>(
    f: &F,
    equation: Equation,
    [first, second]: &Pair<F>,
) -> (F::Element, [F::Element; 3]) {
    let (zero, one) = (|| f.zero(), || f.one());
    let edwards = |a, d| {
        let inverse = f.inverse(&f.difference(a, d));
        (f.times(4, &inverse), [zero(), one(), f.twice(&f.product(&f.sum(a, d), &inverse))])
    };
    let legendre = |l: &F::Element| [zero(), f.copied(l), f.sum(l, &one())];
    let terms = match equation {
        Montgomery => return (f.copied(second), [zero(), one(), f.copied(first)]),
        TwistedEdwards => return edwards(first, second),
        Edwards => return edwards(second, first),
        Weierstrass => [f.copied(second), f.copied(first), zero()],
        JacobiQuartic | MonicJacobiQuartic => {
            [zero(), f.times(4, &f.difference(&f.squared(first), second)), f.times(-4, first)]
        }
        JacobiIntersection => legendre(&f.difference(&one(), first)),
        Legendre => legendre(first),
        Hessian => {
            let n = f.difference(&f.cubed(first), &one());
            let c1 = f.times(216, &f.product(first, &n));
            [f.times(-432, &f.squared(&n)), c1, f.times(-27, &f.squared(first))]
        }
        DikDoubling => [zero(), f.times(16, first), f.copied(first)],
        DikTripling => [3, 6, 3].map(|factor| f.times(factor, first)),
    };
    (one(), terms)
}

/// The homogeneous coordinates of the affine point (x, y), which is not on an intersection.
pub fn homogeneous<F: Field>(f: &F, equation: Equation, [x, y]: Pair<F>) -> Homogeneous<F> {
    let t = match equation {
        TwistedEdwards | Edwards => f.product(&x, &y),
        JacobiQuartic | MonicJacobiQuartic => f.squared(&x),
        _ => f.zero(),
    };
    [x, y, t, f.one()]
}

pub fn neutral<F: Field>(f: &F, equation: Equation) -> Homogeneous<F> {
    let point = match equation {
        Weierstrass | Montgomery | Legendre | DikDoubling | DikTripling => [0, 1, 0, 0],
        TwistedEdwards | Edwards | JacobiQuartic | MonicJacobiQuartic => [0, 1, 0, 1],
        JacobiIntersection => [0, 1, 1, 1],
        Hessian => [1, -1, 0, 0],
    };
    integers(f, point)
}

fn integers<F: Field>(f: &F, values: [i32; 4]) -> Homogeneous<F> {
    values.map(|value| f.integer(value))
}

/// The same point scaled so that Z = 1. At infinity, its first non-zero coordinate is made 1.
pub fn normalized<F: Field>(f: &F, point: &Homogeneous<F>) -> Homogeneous<F> {
    let mut divisor = f.copied(&point[3]);
    for coordinate in &point[..3] {
        let is_zero = f.is_zero(&divisor);
        f.copy_if(&mut divisor, coordinate, is_zero);
    }
    let inverse = f.inverse(&divisor);
    point.each_ref().map(|coordinate| f.product(coordinate, &inverse))
}
