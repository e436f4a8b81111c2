//! Twisted Edwards curves ax^2 + y^2 = 1 + dx^2y^2, and Montgomery curves Bv^2 = u^3 + Au^2 + u.
//!
//! The second is the first in other coordinates, with a = (A + 2)/B, d = (A - 2)/B and
//! (x, y) = (u/v, (u - 1)/(u + 1)), so one type serves both.
//!
//! | Coordinates | Stand for | Used for |
//! |---|---|---|
//! | `Completed` (E, G, H, F) | (E/G, H/F) | running sums |
//! | `Extended` (X, Y, Z, T) | (X/Z, Y/Z), with XY = ZT | inputs, outputs, and the addition of any points |
//! | entries | see `law` | tables |
//! | (X + Z, X - Z) | u = X/Z | the ladder |
//!
//! Unless a is a square and d is not, there are Edwards points with Z = 0. They have order 2 or 4.

mod base;
#[allow(dead_code, reason = "only firmware has combs")]
mod comb;
mod complete;
mod engine;
mod hardened;
mod ladder;
#[cfg_attr(not(lanes), allow(dead_code, reason = "this target has no such kernels"))]
mod ladder_lanes;
#[cfg_attr(not(lanes), allow(dead_code, reason = "this target has no such kernels"))]
mod lanes;
mod law;
mod packed_ladder;
mod sqrt_ratio;
mod standard;
#[cfg(test)]
mod tests;
mod verify;

pub(crate) use ovalis_formulas::edwards::Twist;

pub(crate) use base::{EdwardsBase, MontgomeryBase, NoGenerator};
pub(crate) use comb::Comb;
pub(crate) use complete::Extended;
pub(crate) use ladder::{Ladder, Rfc7748};
pub(crate) use ladder_lanes::LadderLanes;
pub(crate) use lanes::{Check, EdwardsLanes};
pub(crate) use verify::Rfc8032;

use super::{Coordinates, Domain, Explicit, Form, Geometry, Table, fill_table};
use crate::field::{Field, PrimeField, Values};
use crate::int::Word;
use crate::{CurveFault, Error, PointFault, Result};

/// A twisted Edwards or Montgomery curve over the prime field `F`.
pub struct EdwardsCurve<F: Field> {
    pub(crate) domain: Domain,
    pub(crate) model: Model<F>,
    /// Present exactly when the curve is in Montgomery form.
    pub(crate) ladder: Option<Ladder<F>>,
    pub(crate) table: Option<Table<'static>>,
}

/// The equation that the formulas work on.
pub(crate) struct Model<F: Field> {
    pub field: F,
    pub twist: Twist,
    pub a: F::Element,
    pub d: F::Element,
}

impl<F: Field> Model<F> {
    pub fn new(field: F, a: F::Element, d: F::Element) -> Self {
        let twist = if field.is_zero(&field.sum(&a, &field.one())).is_true_vartime() {
            Twist::MinusOne
        } else if field.equals(&a, &field.one()).is_true_vartime() {
            Twist::One
        } else {
            Twist::General
        };
        Self { field, twist, a, d }
    }
}

impl<F: PrimeField> EdwardsCurve<F> {
    /// Checks the parameters, and names the first condition that fails. `field` is GF(p).
    pub fn new(field: F, explicit: &Explicit) -> Result<Self> {
        let p = explicit.prime()?;
        let mut curve = Self::over(field, &explicit.domain(&p, &p)?)?;
        let Model { field: f, a, d, .. } = &curve.model;
        let discriminant = f.product(&f.product(a, d), &f.difference(a, d));
        if curve.checked(f.is_zero(&discriminant))?.is_true_vartime() {
            return Err(CurveFault::Singular.into());
        }
        let generator = explicit.checked_generator(&curve)?;
        curve.domain.set_generator(generator);
        Ok(curve)
    }

    /// A curve that is already known, over another back end for its field. It has no table.
    pub fn over(field: F, domain: &Domain) -> Result<Self> {
        let (parameters, f) = (domain.parameters(), &field);
        let is_montgomery = parameters.form == Form::Montgomery;
        if !(is_montgomery || parameters.form == Form::TwistedEdwards)
            || f.modulus() != parameters.modulus
        {
            return Err(Error::CurveMismatch);
        }
        let (mut a, mut d) = (f.element(&parameters.a), f.element(&parameters.b));
        let ladder = is_montgomery.then(|| Ladder::new(f, &a));
        if is_montgomery {
            let (two, inverse) = (f.twice(&f.one()), f.inverse_vartime(&d));
            [a, d] = [f.sum(&a, &two), f.difference(&a, &two)].map(|top| f.product(&top, &inverse));
        }
        let curve =
            Self { domain: domain.clone(), model: Model::new(field, a, d), ladder, table: None };
        curve.checked(())?;
        Ok(curve)
    }

    /// The same curve with multiples of its generator in `storage`, of at least
    /// [`Geometry::words`]. EdDSA uses only a table that the curve itself holds.
    pub fn with_table_in(self, storage: &'static mut [Word], geometry: Geometry) -> Result<Self> {
        let geometry = fill_table(&self, self.domain.generator(), geometry, storage)?;
        Ok(Self { table: Some(Table { words: storage, geometry }), ..self })
    }

    /// The field's back end.
    pub fn field(&self) -> &F {
        &self.model.field
    }

    /// The square of the second coordinate, as a fraction.
    fn ordinate_squared(&self, x: &F::Element) -> [F::Element; 2] {
        let (f, parameters) = (self.field(), &self.domain.parameters);
        let [a, b] = [&parameters.a, &parameters.b].map(|value| f.element(value));
        let (xx, one) = (f.squared(x), f.one());
        match self.ladder {
            Some(_) => [f.sum(&f.product(&f.sum(x, &a), &xx), x), b],
            None => [a, b].map(|coefficient| f.difference(&one, &f.product(&coefficient, &xx))),
        }
    }

    fn import(&self, point: &Coordinates) -> Extended<F> {
        let f = self.field();
        let (x, y, one) = (f.element(&point.x), f.element(&point.y), f.one());
        let mut fractions = if self.ladder.is_some() {
            // u = 0 is the point of order 2, which is (0, -1).
            let mut v = y;
            f.copy_if(&mut v, &one, f.is_zero(&x));
            let (below, above) = (f.difference(&x, &one), f.sum(&x, &one));
            [x, v, below, above]
        } else {
            [x, f.one(), y, one]
        };
        f.copy_all_if(&mut fractions, &[f.zero(), f.one(), f.one(), f.one()], point.neutral);
        Extended::from_completed(f, &fractions)
    }

    /// Converts a computed point to integers, and checks the field's status. Every result does
    /// this.
    fn export(&self, point: &Extended<F>) -> Result<Coordinates> {
        let (f, Extended([x, y, z, t])) = (self.field(), point);
        let [first, second, divisor] = match self.ladder {
            // All three are zero at the point of order 2, which therefore comes out as (0, 0).
            Some(_) => [f.sum(x, t), f.sum(z, y), f.difference(x, t)],
            // Public: a point at infinity is refused, and is never a multiple of the generator.
            None if self.checked(f.is_zero(z))?.declassify() => {
                return Err(PointFault::AtInfinity.into());
            }
            None => [x, y, z].map(|coordinate| f.copied(coordinate)),
        };
        let inverse = f.inverse(&divisor);
        let [x, y] = [first, second].map(|value| f.encode(&f.product(&value, &inverse)));
        let mut affine = Coordinates::affine(x, y);
        affine.copy_if(&Coordinates::NEUTRAL, point.is_neutral(f));
        self.checked(affine)
    }

    fn checked<T>(&self, value: T) -> Result<T> {
        self.field().status().map(|()| value)
    }
}
