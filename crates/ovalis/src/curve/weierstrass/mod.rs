//! Short Weierstrass curves y^2 = x^3 + ax + b over a prime field.
//!
//! | Coordinates | Stand for | Used for |
//! |---|---|---|
//! | `Affine` (x, y) | itself | inputs, outputs and table entries |
//! | `Jacobian` (X, Y, Z) | (X/Z^2, Y/Z^3) | running sums |
//! | co-Z | Jacobian points that share a Z | building tables, and the ladder |
//! | `Projective` (X, Y, Z) | (X/Z, Y/Z) | complete addition of any points |
//!
//! Z = 0 is the neutral point. Where -3/a is a fourth power u^4, all work is done on the curve
//! with a = -3 that (x, y) -> (u^2 x, u^3 y) maps to, since doubling is cheapest there.

mod co_z;
mod engine;
mod jacobian;
mod ladder;
#[cfg_attr(not(lanes), allow(dead_code, reason = "this target has no such kernels"))]
mod lanes;
mod packed;
mod projective;
mod slope_ladder;
#[cfg(test)]
mod tests;

pub(crate) use ovalis_formulas::jacobian::Shape;

pub(crate) use jacobian::doubling;
pub(crate) use lanes::WeierstrassLanes;
pub(crate) use projective::Projective;

use super::mul::{GroupLaw, Lattice, double_and_add_vartime};
use super::{Coordinates, Domain, Explicit, Form, Table};
use crate::field::{Field, PrimeField, Values, sqrt};
use crate::int::{Choice, Uint};
use crate::tuning::SMALLEST_CODE;
use crate::{CurveFault, Error, Result};

type Affine<F> = [<F as Field>::Element; 2];

/// A short Weierstrass curve over the prime field `F`.
pub struct Weierstrass<F: Field> {
    pub(crate) domain: Domain,
    pub(crate) model: Model<F>,
    pub(crate) isomorphism: Shortcut<Isomorphism<F>>,
    pub(crate) table: Option<Table<'static>>,
    pub(crate) use_ladder: bool,
}

/// The equation that the formulas work on.
pub(crate) struct Model<F: Field> {
    pub field: F,
    pub shape: Shape,
    pub a: F::Element,
    pub b: F::Element,
    pub endomorphism: Shortcut<Endomorphism<F>>,
}

/// Optional constants that save time on some curves. In the small profile the array is empty, so
/// they take no flash, and the code that would use them is dropped.
pub(crate) struct Shortcut<T>(pub [Option<T>; !SMALLEST_CODE as usize]);

impl<T> Shortcut<T> {
    fn new(mut constants: Option<T>) -> Self {
        Self(core::array::from_fn(|_| constants.take()))
    }

    #[inline(always)]
    fn get(&self) -> Option<&T> {
        self.0.first()?.as_ref()
    }
}

/// The map (x, y) -> (beta x, y) on a curve with a = 0. It multiplies a point of the subgroup by
/// the lattice's lambda.
pub(crate) struct Endomorphism<F: Field> {
    pub beta: F::Element,
    pub lattice: Lattice,
}

/// The factors for x and y that map a point to the model, and back.
pub(crate) struct Isomorphism<F: Field> {
    pub to: Affine<F>,
    pub from: Affine<F>,
}

impl<F: PrimeField> Weierstrass<F> {
    /// Checks the parameters, and names the first condition that fails. `field` is GF(p).
    pub fn new(field: F, explicit: &Explicit) -> Result<Self> {
        let p = explicit.prime()?;
        let mut curve = Self::with_model(field, &explicit.domain(&p, &p)?)?;
        if curve.model.is_singular_vartime()? {
            return Err(CurveFault::Singular.into());
        }
        let generator = explicit.checked_generator(&curve)?;
        curve.domain.set_generator(generator);
        curve.with_endomorphism()
    }

    /// A curve that is already known, over another back end for its field. It has no table.
    pub fn over(field: F, domain: &Domain) -> Result<Self> {
        Self::with_model(field, domain)?.with_endomorphism()
    }

    /// Chooses the equation that the formulas work on. It reads neither the generator nor its
    /// order, which may not be checked yet.
    fn with_model(mut field: F, domain: &Domain) -> Result<Self> {
        let parameters = domain.parameters();
        if parameters.form != Form::Weierstrass || field.modulus() != parameters.modulus {
            return Err(Error::CurveMismatch);
        }
        let f = &field;
        let (mut a, mut b) = (f.element(&parameters.a), f.element(&parameters.b));
        let minus_three = f.negated(&f.thrice(&f.one()));

        let mut isomorphism = None;
        let shape = if f.is_zero(&a).is_true_vartime() {
            Shape::Zero
        } else if f.equals(&a, &minus_three).is_true_vartime() {
            Shape::MinusThree
        } else if !SMALLEST_CODE
            && let Some(u) =
                fourth_root_vartime(f, &f.product(&minus_three, &f.inverse_vartime(&a)))
        {
            let uu = f.squared(&u);
            let to = [f.copied(&uu), f.product(&uu, &u)];
            (a, b) = (minus_three, f.product(&b, &f.squared(&to[1])));
            let from = to.each_ref().map(|factor| f.inverse_vartime(factor));
            isomorphism = Some(Isomorphism { to, from });
            Shape::MinusThree
        } else {
            Shape::General
        };
        f.status()?;

        field.provide(doubling(shape));
        let model = Model { field, shape, a, b, endomorphism: Shortcut::new(None) };
        let isomorphism = Shortcut::new(isomorphism);
        Ok(Self { domain: domain.clone(), model, isomorphism, table: None, use_ladder: false })
    }

    /// Finds the endomorphism of a curve with a = 0, if there is one. If lambda G has the y of G,
    /// its x is that of G times a cube root of unity, which is beta.
    fn with_endomorphism(mut self) -> Result<Self> {
        if !SMALLEST_CODE
            && self.model.shape == Shape::Zero
            && let Some((lattice, lambda)) = Lattice::find_vartime(self.domain.order())
        {
            let (f, generator) = (self.field(), self.import(self.domain.generator()));
            let [x, y] =
                self.model.normalize(&double_and_add_vartime(&self.model, &lambda, &generator));
            let beta = f.product(&x, &f.inverse_vartime(&generator[0]));
            if self.checked(f.equals(&y, &generator[1]))?.is_true_vartime() {
                self.model.endomorphism = Shortcut::new(Some(Endomorphism { beta, lattice }));
            }
        }
        Ok(self)
    }

    /// Multiplies by the co-Z ladder wherever there is no table. That takes about half as long
    /// again as the default window, and keeps no multiples of the point on the stack.
    pub fn with_ladder(self) -> Self {
        Self { use_ladder: true, ..self }
    }

    /// The field's back end.
    pub fn field(&self) -> &F {
        &self.model.field
    }

    /// Brings x (axis 0) or y (axis 1) into the model.
    #[inline]
    fn import_coordinate(&self, out: &mut F::Element, value: &Uint, axis: usize) {
        let f = self.field();
        f.decode(out, value);
        if let Some(Isomorphism { to, .. }) = self.isomorphism.get() {
            *out = f.times_constant(out, &to[axis % 2]);
        }
    }

    fn import_pair(&self, out: &mut Affine<F>, x: &Uint, y: &Uint) {
        self.import_coordinate(&mut out[0], x, 0);
        self.import_coordinate(&mut out[1], y, 1);
    }

    /// Brings a point into the model. The neutral point becomes (0, 0).
    #[inline(always)]
    fn import_into(&self, out: &mut Affine<F>, point: &Coordinates) {
        self.import_pair(out, &point.x, &point.y);
    }

    fn import(&self, point: &Coordinates) -> Affine<F> {
        let mut affine = self.field().zeros();
        self.import_into(&mut affine, point);
        affine
    }

    /// Converts a computed point to integers. The caller passes a neutral point as (0, 0), and then
    /// checks the field's status.
    #[inline(always)]
    fn export(&self, out: &mut Coordinates, [x, y]: &mut Affine<F>, neutral: Choice) {
        let f = self.field();
        if let Some(Isomorphism { from, .. }) = self.isomorphism.get() {
            (*x, *y) = (f.times_constant(x, &from[0]), f.times_constant(y, &from[1]));
        }
        f.encode_into(&mut out.x, x);
        f.encode_into(&mut out.y, y);
        out.neutral = neutral;
    }

    /// The point that `export` writes, unless the field has failed.
    #[inline(always)]
    fn exported(&self, export: impl FnOnce(&mut Coordinates)) -> Result<Coordinates> {
        Coordinates::computed(|out| {
            export(out);
            self.checked(())
        })
    }

    #[inline(always)]
    fn checked<T>(&self, value: T) -> Result<T> {
        self.field().status().map(|()| value)
    }

    #[inline(always)]
    fn is_in_field(&self, value: &Uint) -> bool {
        value.is_below(&self.domain.parameters.modulus).is_true_vartime()
    }
}

impl<F: Field> Model<F> {
    /// out = x^3 + ax + b.
    #[inline(always)]
    fn right_side(&self, out: &mut F::Element, x: &F::Element) {
        let (f, term) = (&self.field, &mut self.field.zero());
        f.square(term, x);
        f.add_lazy(out, term, &self.a, 2);
        f.mul(term, out, x);
        f.add(out, term, &self.b);
    }

    /// Whether 4a^3 + 27b^2 = 4a^3 + 3(3b)^2 is zero.
    fn is_singular_vartime(&self) -> Result<bool> {
        let f = &self.field;
        let first = f.product(&f.squared(&f.lazy_sum(&self.a, &self.a, 2)), &self.a);
        let is_zero = f.is_zero(&f.sum(&first, &f.thrice(&f.squared(&f.thrice(&self.b)))));
        f.status().map(|()| is_zero.is_true_vartime())
    }
}

fn fourth_root_vartime<F: PrimeField>(f: &F, value: &F::Element) -> Option<F::Element> {
    let root = |value: &F::Element| {
        let (root, exists) = sqrt(f, value);
        exists.is_true_vartime().then_some(root)
    };
    let square = root(value)?;
    root(&square).or_else(|| root(&f.negated(&square)))
}
