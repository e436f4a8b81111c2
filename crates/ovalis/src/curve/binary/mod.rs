//! Ordinary curves y^2 + xy = x^3 + ax^2 + b over a binary field. The opposite of (x, y) is
//! (x, x + y), and (0, sqrt(b)) is the one point of order 2.
//!
//! | Coordinates | Stand for | Used for |
//! |---|---|---|
//! | `Affine` (x, y) | itself | inputs, outputs, and the addition of any points |
//! | López-Dahab (X, Z) | x = X/Z | the ladder |
//! | (x, l) | l = x + y/x | table entries |
//! | `Lambda` (X, L, Z) | (x, l) = (X/Z, L/Z) | running sums of points of odd order |
//!
//! Z = 0 is the neutral point.

mod affine;
mod engine;
mod koblitz;
mod ladder;
mod lambda;
mod tau_adic;

use super::{Coordinates, Domain, Explicit, Form, Table};
use crate::field::{BinaryField, BinaryValues, Field, Values, monomial};
use crate::int::{Choice, Uint};
use crate::{CurveFault, Error, Result};

type Affine<F> = [<F as Field>::Element; 2];

/// An ordinary curve over the binary field `F`.
pub struct BinaryCurve<F: Field> {
    pub(crate) domain: Domain,
    pub(crate) model: Model<F>,
    pub(crate) table: Option<Table<'static>>,
    pub(crate) use_ladder: bool,
    /// False only while the generator is checked. Until then the cofactor is a mere claim.
    pub(crate) is_validated: bool,
}

/// The equation that the formulas work on.
pub(crate) struct Model<F: Field> {
    pub field: F,
    pub a: Coefficient<F>,
    pub b: Coefficient<F>,
    pub root_b: Coefficient<F>,
}

/// A constant of the curve. Multiplying by 0 or 1 is free.
pub(crate) enum Coefficient<F: Field> {
    Zero,
    One,
    Other(F::Element),
}

impl<F: Field> Coefficient<F> {
    fn new(f: &F, value: &Uint) -> Self {
        match value.bits_vartime() {
            0 => Self::Zero,
            1 => Self::One,
            _ => Self::Other(f.element(value)),
        }
    }

    /// sum + self * factor.
    #[inline]
    fn mul_add(&self, f: &F, factor: &F::Element, sum: &F::Element) -> F::Element {
        match self {
            Self::Zero => f.copied(sum),
            Self::One => f.sum(sum, factor),
            Self::Other(constant) => f.sum(sum, &f.times_constant(factor, constant)),
        }
    }

    /// sum + self.
    fn add(&self, f: &F, sum: &F::Element) -> F::Element {
        match self {
            Self::Other(constant) => f.sum(sum, constant),
            _ => self.mul_add(f, &f.one(), sum),
        }
    }
}

impl<F: BinaryField> BinaryCurve<F> {
    /// Checks the parameters, and names the first condition that fails. `field` has their
    /// polynomial.
    pub fn new(field: F, explicit: &Explicit) -> Result<Self> {
        let polynomial = field.polynomial();
        if Uint::from_be_bytes(explicit.modulus) != Some(polynomial) {
            return Err(Error::CurveMismatch);
        }
        if !field.is_field_vartime() {
            return field.status().and(Err(CurveFault::Polynomial.into()));
        }
        let domain = explicit.domain(&polynomial, &monomial(field.bits()))?;
        // The discriminant is b.
        if domain.parameters.b == Uint::ZERO {
            return Err(CurveFault::Singular.into());
        }
        let mut curve = Self { is_validated: false, ..Self::over(field, &domain)? };
        let generator = explicit.checked_generator(&curve)?;
        curve.domain.set_generator(generator);
        Ok(Self { is_validated: true, ..curve })
    }

    /// A curve that is already known, over another back end for its field. It has no table.
    pub fn over(field: F, domain: &Domain) -> Result<Self> {
        let parameters = domain.parameters();
        if parameters.form != Form::Binary || field.polynomial() != parameters.modulus {
            return Err(Error::CurveMismatch);
        }
        let f = &field;
        let root_b = f.encode(&f.square_root(&f.element(&parameters.b)));
        let [a, b, root_b] =
            [&parameters.a, &parameters.b, &root_b].map(|c| Coefficient::new(f, c));
        f.status()?;

        let (domain, model) = (domain.clone(), Model { field, a, b, root_b });
        Ok(Self { domain, model, table: None, use_ladder: false, is_validated: true })
    }

    /// Multiplies by the López-Dahab ladder wherever there is no table, on a Koblitz curve too.
    /// That keeps no multiples of the point on the stack.
    pub fn with_ladder(self) -> Self {
        Self { use_ladder: true, ..self }
    }

    /// The field's back end.
    pub fn field(&self) -> &F {
        &self.model.field
    }

    fn import(&self, point: &Coordinates) -> Affine<F> {
        [self.field().element(&point.x), self.field().element(&point.y)]
    }

    /// Converts a computed point to integers, and checks the field's status. Every result does
    /// this.
    fn export(&self, [x, y]: &Affine<F>, neutral: Choice) -> Result<Coordinates> {
        let mut point = Coordinates::affine(self.field().encode(x), self.field().encode(y));
        point.copy_if(&Coordinates::NEUTRAL, neutral);
        self.checked(point)
    }

    fn checked<T>(&self, value: T) -> Result<T> {
        self.field().status().map(|()| value)
    }

    fn is_in_field(&self, value: &Uint) -> bool {
        value.bits_vartime() <= self.field().bits()
    }
}
