//! Whether a curve has a form, and the map to it. All of this is public, and takes variable time.
//!
//! Moving x = r to the origin turns y^2 = g(x) into y^2 = z^3 + 3r z^2 + g'(r) z + g(r), and scaling
//! (z, y) by (w^2, w^3) multiplies those three coefficients by w^2, w^4 and w^6. Each search is for
//! an r and a w that give the form's cubic. Roots are tried in ascending order, so a curve always
//! gets the same map.

use super::Equation::{self, *};
use super::extension::{Element, Extension};
use super::map::{Map, Pair, cubic};
use super::roots::{Roots, radicals_vartime, roots_vartime};
use super::small::Small;
use crate::field::{Field, PrimeField, Values};
use crate::{CurveFault, Error, Result};

/// y^2 = g(x) = x^3 + ax + b, over a field in which to search.
pub struct Search<'k, 'f, F: PrimeField> {
    pub k: &'k Extension<'f, F>,
    pub a: Element<F>,
    pub b: Element<F>,
}

impl<'k, 'f, F: PrimeField> Search<'k, 'f, F> {
    /// The Weierstrass curve of a curve that is given in some form, and the map to that form.
    pub fn from_form(
        k: &'k Extension<'f, F>,
        equation: Equation,
        coefficients: Pair<Extension<'f, F>>,
    ) -> Result<(Self, Map<Extension<'f, F>>)> {
        // If B is a square, scaling v absorbs it, so Curve25519 and Ed25519 give the same
        // Weierstrass curve.
        let (b, [c0, c1, c2]) = cubic(k, equation, &coefficients);
        let scale = match radicals_vartime(k, 2, &k.inverse(&b)).next() {
            Some(root) => [k.one(), root],
            None => [k.copied(&b), k.copied(&b)],
        };
        let unit = k.inverse(&scale[0]);
        let (c0, c1) = (k.product(&c0, &k.cubed(&unit)), k.product(&c1, &k.squared(&unit)));
        let shift = k.quotient(&k.product(&c2, &unit), &k.integer(3));
        let curve = Self {
            k,
            a: k.difference(&c1, &k.thrice(&k.squared(&shift))),
            b: k.sum(&k.difference(&c0, &k.product(&shift, &c1)), &k.twice(&k.cubed(&shift))),
        };
        if k.is_zero_vartime(&b) || k.is_zero_vartime(&curve.discriminant()) {
            return Err(CurveFault::Singular.into());
        }
        Ok((curve, Map { equation, coefficients, shift, scale }))
    }

    /// 4a^3 + 27b^2.
    pub fn discriminant(&self) -> Element<F> {
        let k = self.k;
        k.sum(&k.times(4, &k.cubed(&self.a)), &k.times(27, &k.squared(&self.b)))
    }

    /// g(x).
    pub fn value(&self, x: &Element<F>) -> Element<F> {
        let k = self.k;
        k.sum(&k.product(&k.sum(&k.squared(x), &self.a), x), &self.b)
    }

    /// g'(x).
    fn slope(&self, x: &Element<F>) -> Element<F> {
        self.k.sum(&self.k.thrice(&self.k.squared(x)), &self.a)
    }

    /// The map to a form, or the reason that there is none over this field.
    pub fn find(&self, equation: Equation) -> Result<Map<Extension<'f, F>>> {
        let k = self.k;
        let (found, reason) = match equation {
            Weierstrass => {
                let coefficients = [k.copied(&self.a), k.copied(&self.b)];
                return Ok(self.scaled(equation, coefficients, k.zero(), &k.one()));
            }
            Montgomery => (self.montgomery()?, NO_SQUARE_SLOPE),
            TwistedEdwards => (self.twisted_edwards()?, NO_SQUARE_SLOPE),
            Edwards => (self.edwards(Edwards, 1)?, "it has no point of order 4"),
            JacobiQuartic | MonicJacobiQuartic => (self.quartic(equation)?, NO_SQUARE_GAP),
            Legendre | JacobiIntersection => (self.legendre(equation)?, NO_SQUARE_GAP),
            DikDoubling => (
                self.order_2()?.find_map(|r| self.dik(equation, r, 48)),
                "3r(3r^2 + a) is not a nonzero square at any point (r, 0) of order 2",
            ),
            DikTripling => (
                self.order_3()?.find_map(|t| self.dik(equation, t, 6)),
                "6t(3t^2 + a) is not a nonzero square at the x = t of any subgroup of order 3",
            ),
            Hessian => (
                self.order_3()?.find_map(|t| self.hessian(t)),
                if k.is_square_vartime(&k.integer(-3)) {
                    "the field has the cube roots of 1, and the curve lacks some of its 8 points of order 3"
                } else {
                    "it has no point of order 3"
                },
            ),
        };
        found.ok_or(Error::NoSuchForm(reason))
    }

    /// The x of each point of order 2.
    fn order_2(&self) -> Result<impl Iterator<Item = Element<F>> + use<F>> {
        let k = self.k;
        let g = [k.copied(&self.b), k.copied(&self.a), k.zero(), k.one(), k.zero()];
        at_least_one::<F>(roots_vartime(k, g), "it has no point of order 2")
    }

    /// The x of each subgroup of order 3: the roots of 3x^4 + 6ax^2 + 12bx - a^2.
    fn order_3(&self) -> Result<impl Iterator<Item = Element<F>> + use<F>> {
        let Self { k, a, b } = self;
        let psi = [k.negated(&k.squared(a)), k.times(12, b), k.times(6, a), k.zero(), k.integer(3)];
        at_least_one::<F>(roots_vartime(k, psi), "it has no subgroup of order 3")
    }

    /// The x of all three points of order 2.
    fn all_of_order_2(&self) -> Result<[Element<F>; 3]> {
        let mut roots = self.order_2()?;
        let mut next = || roots.next().ok_or(Error::NoSuchForm("it has only one point of order 2"));
        Ok([next()?, next()?, next()?])
    }

    fn sqrt(&self, a: &Element<F>) -> Option<Element<F>> {
        radicals_vartime(self.k, 2, a).next().filter(|root| !self.k.is_zero_vartime(root))
    }

    fn scaled(
        &self,
        equation: Equation,
        coefficients: Pair<Extension<'f, F>>,
        shift: Element<F>,
        w: &Element<F>,
    ) -> Map<Extension<'f, F>> {
        Map { equation, coefficients, shift, scale: [self.k.squared(w), self.k.cubed(w)] }
    }

    /// The maps to Montgomery form. For each root r of g and each s with s^2 g'(r) = 1, one has (u,
    /// v) = s(x - r, y), A = 3rs and B = s.
    fn montgomery_maps(&self) -> Result<impl Iterator<Item = Map<Extension<'f, F>>>> {
        let k = self.k;
        Ok(self.order_2()?.flat_map(move |r| {
            radicals_vartime(k, 2, &k.inverse(&self.slope(&r))).map(move |s| Map {
                equation: Montgomery,
                coefficients: [k.thrice(&k.product(&r, &s)), k.copied(&s)],
                shift: k.copied(&r),
                scale: [k.copied(&s), s],
            })
        }))
    }

    /// The Montgomery form with the least A, scaled to B = 1 if B is a square.
    fn montgomery(&self) -> Result<Option<Map<Extension<'f, F>>>> {
        let least = (self.montgomery_maps()?)
            .min_by(|a, b| self.k.compare_vartime(&a.coefficients[0], &b.coefficients[0]));
        Ok(least.map(|mut map| {
            if let Some(root) = self.sqrt(&map.coefficients[1]) {
                map.coefficients[1] = self.k.one();
                map.scale[1] = self.k.product(&map.scale[1], &root);
            }
            map
        }))
    }

    /// The twisted Edwards form of each Montgomery one: a = (A + 2)/B and d = (A - 2)/B.
    fn edwards_maps(&self) -> Result<impl Iterator<Item = Map<Extension<'f, F>>>> {
        let k = self.k;
        Ok(self.montgomery_maps()?.map(move |map| {
            let [a, b] = &map.coefficients;
            let coefficients = [2, -2].map(|term| k.quotient(&k.sum(a, &k.integer(term)), b));
            Map { equation: TwistedEdwards, coefficients, ..map }
        }))
    }

    /// An Edwards curve with the given a. Scaling v by w multiplies a and d by w^2.
    fn edwards(&self, equation: Equation, wanted: i32) -> Result<Option<Map<Extension<'f, F>>>> {
        let k = self.k;
        Ok(self.edwards_maps()?.find_map(|mut map| {
            let ratio = k.quotient(&k.integer(wanted), &map.coefficients[0]);
            map.scale[1] = k.product(&map.scale[1], &self.sqrt(&ratio)?);
            let (a, d) = (k.integer(wanted), k.product(&map.coefficients[1], &ratio));
            let coefficients = if equation == Edwards { [d, a] } else { [a, d] };
            Some(Map { equation, coefficients, ..map })
        }))
    }

    /// A twisted Edwards form. It prefers a square a, which a complete addition law needs, and then
    /// a = -1, which is fastest.
    fn twisted_edwards(&self) -> Result<Option<Map<Extension<'f, F>>>> {
        let square = if self.k.is_square_vartime(&self.k.integer(-1)) { -1 } else { 1 };
        for a in [square, -square] {
            if let Some(map) = self.edwards(TwistedEdwards, a)? {
                return Ok(Some(map));
            }
        }
        Ok(self.edwards_maps()?.next())
    }

    /// A Jacobi quartic, with a = -3r w^2/4 and e = (9r^2 - 4g'(r)) w^4/16.
    fn quartic(&self, equation: Equation) -> Result<Option<Map<Extension<'f, F>>>> {
        let k = self.k;
        let map = |r: Element<F>| {
            let a = k.quotient(&k.thrice(&r), &k.integer(-4));
            let e = k.difference(&k.squared(&a), &k.quotient(&self.slope(&r), &k.integer(4)));
            if equation == JacobiQuartic {
                return Some(self.scaled(equation, [a, e], r, &k.one()));
            }
            let w = radicals_vartime(k, 2, &k.inverse(&e)).find_map(|ww| self.sqrt(&ww))?;
            Some(self.scaled(equation, [k.product(&a, &k.squared(&w)), k.one()], r, &w))
        };
        Ok(match equation {
            JacobiQuartic => self.order_2()?.find_map(map),
            _ => self.all_of_order_2()?.into_iter().find_map(map),
        })
    }

    /// A Legendre form or an intersection. The map takes the roots r1, r2 and r3 of g to 0, -1 and
    /// -l.
    fn legendre(&self, equation: Equation) -> Result<Option<Map<Extension<'f, F>>>> {
        let (k, roots) = (self.k, self.all_of_order_2()?);
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        Ok(orders.into_iter().find_map(|order| {
            let [r1, r2, r3] = order.map(|index| &roots[index]);
            let ww = k.inverse(&k.difference(r1, r2));
            let (w, l) = (self.sqrt(&ww)?, k.product(&k.difference(r1, r3), &ww));
            let first = if equation == Legendre { l } else { k.difference(&k.one(), &l) };
            Some(self.scaled(equation, [first, k.one()], k.copied(r1), &w))
        }))
    }

    /// A form of Doche, Icart and Kohel. The doubling-oriented one needs c1 = 16 c2, so w^2 =
    /// 48r/g'(r). The tripling-oriented one needs c1 = 2 c2, so w^2 = 6r/g'(r).
    fn dik(&self, equation: Equation, r: Element<F>, factor: i32) -> Option<Map<Extension<'f, F>>> {
        let k = self.k;
        let ww = k.quotient(&k.times(factor, &r), &self.slope(&r));
        let (w, third) = (self.sqrt(&ww)?, k.product(&r, &ww));
        let a = if equation == DikDoubling { k.thrice(&third) } else { third };
        Some(self.scaled(equation, [a, k.one()], r, &w))
    }

    /// A Hessian form. The curve shifted by t must be y^2 = z^3 - 27(alpha z - beta)^2. Then d = w
    /// alpha and 4(d^3 - 1) = w^3 beta.
    fn hessian(&self, t: Element<F>) -> Option<Map<Extension<'f, F>>> {
        let k = self.k;
        let beta = self.sqrt(&k.quotient(&self.value(&t), &k.integer(-27)))?;
        let alpha = k.quotient(&self.slope(&t), &k.times(54, &beta));
        let www = k.quotient(&k.integer(4), &k.difference(&k.times(4, &k.cubed(&alpha)), &beta));
        let w = radicals_vartime(k, 3, &www).next()?;
        Some(self.scaled(Hessian, [k.product(&w, &alpha), k.one()], t, &w))
    }
}

const NO_SQUARE_SLOPE: &str = "3r^2 + a is not a square at any point (r, 0) of order 2";
const NO_SQUARE_GAP: &str = "no two points of order 2 differ in x by a square";

fn at_least_one<F: Field>(
    roots: Roots<F>,
    reason: &'static str,
) -> Result<impl Iterator<Item = Element<F>> + use<F>> {
    let mut roots = roots.peekable();
    roots.peek().ok_or(Error::NoSuchForm(reason))?;
    Ok(roots)
}
