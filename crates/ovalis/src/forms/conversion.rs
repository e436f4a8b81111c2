//! A curve in another form, with the maps both ways.

use super::Equation;
use super::extension::{Extension, MAX_DEGREE};
use super::map::{self, Homogeneous, Map, Pair};
use super::search::Search;
use super::small::Small;
use crate::curve::{Coordinates, Domain, Form, sec1};
use crate::field::{Field, PrimeField, Values};
use crate::int::{Choice, Uint};
use crate::{Curve, CurveRef, Error, Point, PointFault, Result};

/// An element of GF(p^k), as its coefficients of 1, t and t^2.
pub type Number = [Uint; MAX_DEGREE];

/// A point in some form. It may lie at infinity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormPoint {
    equation: Equation,
    /// (X, Y, T, Z). Z is 1 or 0 in a point that was computed.
    coordinates: [Number; 4],
}

const ZERO: Number = [Uint::ZERO; MAX_DEGREE];
const ONE: Number = [Uint::ONE, Uint::ZERO, Uint::ZERO];

impl FormPoint {
    /// The coordinates that [`Equation::homogeneous_coordinates`] names.
    pub fn homogeneous(&self) -> impl Iterator<Item = &Number> {
        let has_t = self.equation.homogeneous_coordinates().len() == 4;
        self.coordinates.iter().enumerate().filter(move |(i, _)| has_t || *i != 2).map(|(_, c)| c)
    }

    /// The coordinates that [`Equation::affine_coordinates`] names, unless the point is at
    /// infinity.
    pub fn affine(&self) -> Option<&[Number]> {
        let len = self.equation.affine_coordinates().len();
        (self.coordinates[3] == ONE).then(|| &self.coordinates[..len])
    }
}

/// An isomorphism from a curve over GF(p) to one of its forms over GF(p^k). It is the same each
/// time. Finding it takes variable time; mapping a point forward takes constant time.
pub struct Conversion<'f, F: PrimeField> {
    k: Extension<'f, F>,
    curve: Curve,
    /// The maps from the curve's short Weierstrass form to its own form, and to the wanted one.
    source: Map<Extension<'f, F>>,
    target: Map<Extension<'f, F>>,
}

/// The curve's short Weierstrass form, and the map from that to its own.
pub(super) fn own_form<'k, 'f, F: PrimeField>(
    prime: &'k Extension<'f, F>,
    domain: &Domain,
) -> Result<(Search<'k, 'f, F>, Map<Extension<'f, F>>)> {
    let parameters = domain.parameters();
    let equation = match parameters.form {
        Form::Weierstrass => Equation::Weierstrass,
        Form::Montgomery => Equation::Montgomery,
        Form::TwistedEdwards => Equation::TwistedEdwards,
        Form::Binary => return Err(Error::NoSuchForm("it is not over a prime field")),
    };
    if prime.base.modulus() != parameters.modulus {
        return Err(Error::CurveMismatch);
    }
    Search::from_form(prime, equation, [&parameters.a, &parameters.b].map(|c| prime.element(c)))
}

/// 1728 * 4a^3 / (4a^3 + 27b^2), for a curve over the prime field.
pub fn j_invariant<F: PrimeField>(field: &F, domain: &Domain) -> Result<Uint> {
    let k = &Extension::prime(field);
    let (curve, _) = own_form(k, domain)?;
    let j = k.quotient(&k.times(4 * 1728, &k.cubed(&curve.a)), &curve.discriminant());
    k.status().map(|()| k.encode(&j))
}

impl<'f, F: PrimeField> Conversion<'f, F> {
    /// The map to a form over the extension of this degree, from 1 to 3. `field` is GF(p).
    ///
    /// If there is none, [`Error::NoSuchForm`] says why.
    pub fn new(field: &'f F, curve: &Curve, equation: Equation, degree: usize) -> Result<Self> {
        let (prime, k) = (Extension::prime(field), Extension::new(field, degree)?);
        let (Search { a, b, .. }, source) = own_form(&prime, curve)?;
        let target = if equation == source.equation {
            own_form(&prime, curve)?.1
        } else {
            Search { k: &k, a, b }.find(equation)?
        };
        k.status()?;
        Ok(Self { k, curve: curve.clone(), source, target })
    }

    /// The form.
    pub fn equation(&self) -> Equation {
        self.target.equation
    }

    /// The extension's degree k.
    pub fn degree(&self) -> usize {
        self.k.degree
    }

    /// The c for which GF(p^k) is GF(p)(t) with t^k = t + c, unless k is 1.
    pub fn extension_constant(&self) -> Option<Uint> {
        (self.k.degree > 1).then(|| self.k.base.encode(&self.k.c))
    }

    /// The coefficients that [`Equation::coefficients`] names.
    pub fn coefficients(&self) -> impl Iterator<Item = Number> {
        let used = self.target.coefficients.iter().take(self.equation().coefficients().len());
        used.map(|coefficient| self.k.coefficients(coefficient))
    }

    /// The image of any point of the curve.
    pub fn forward(&self, point: &Point<impl CurveRef>) -> Result<FormPoint> {
        if *point.curve().domain() != *self.curve {
            return Err(Error::CurveMismatch);
        }
        let (k, equation) = (&self.k, self.equation());
        let (affine, neutral) = self.source.back(k, &self.source.import(k, &point.coordinates));
        let image = map::normalized(k, &self.target.forward(k, &affine, neutral));
        k.status()?;
        Ok(FormPoint { equation, coordinates: image.each_ref().map(|c| k.coefficients(c)) })
    }

    /// A public point of the form, from its affine or its homogeneous coordinates. Only
    /// [`back`](Self::back) checks that it is on the curve.
    pub fn point(&self, coordinates: &[Number]) -> Result<FormPoint> {
        let point = read_point(&self.k, self.equation(), coordinates)?;
        let coordinates = map::normalized(&self.k, &point).map(|c| self.k.coefficients(&c));
        Ok(FormPoint { equation: self.equation(), coordinates })
    }

    /// The point of the curve that has this public image.
    pub fn back(&self, image: &FormPoint) -> Result<Point> {
        let (k, numbers) = (&self.k, &image.coordinates);
        if image.equation != self.equation() {
            return Err(Error::CurveMismatch);
        }
        let point = read_all(k, numbers)?;
        let (affine, neutral) = self.target.back(k, &point);
        let [x, y, _, z] = map::normalized(k, &self.source.forward(k, &affine, neutral));
        let [x, y, z] = [x, y, z].map(|value| k.coefficients(&value));
        let point = if neutral.is_true_vartime() {
            Point::neutral(self.curve.clone())
        } else if x[1..] != ZERO[1..] || y[1..] != ZERO[1..] {
            return Err(Error::Unsupported("a point that is the image of none over GF(p)"));
        } else if z == ZERO {
            return Err(PointFault::AtInfinity.into());
        } else {
            let bytes =
                sec1::encode(&Coordinates::affine(x[0], y[0]), self.curve.field_bytes(), None);
            Point::from_sec1(self.curve.clone(), &bytes)?
        };
        (self.forward(&point)? == *image).then_some(point).ok_or(PointFault::NotOnCurve.into())
    }

    /// The image as a curve of its own, for the Weierstrass, Montgomery and Edwards forms over
    /// GF(p). Its generator is the image of this one's.
    #[cfg(feature = "alloc")]
    pub fn to_curve(&self) -> Result<Curve> {
        let [first, second] = self.target.coefficients.each_ref().map(|c| self.k.encode(c));
        let (form, coefficients) = match (self.equation(), self.k.degree) {
            (Equation::Weierstrass, 1) => (Form::Weierstrass, [first, second]),
            (Equation::Montgomery, 1) => (Form::Montgomery, [first, second]),
            (Equation::TwistedEdwards, 1) => (Form::TwistedEdwards, [first, second]),
            (Equation::Edwards, 1) => (Form::TwistedEdwards, [second, first]),
            _ => return Err(Error::Unsupported("keys and points in this form")),
        };
        let generator = crate::curve::SubgroupPoint::generator(&self.curve);
        let [x, y, ..] = self.forward(&generator)?.coordinates;
        let known = self.curve.parameters();
        checked_curve(form, &known.modulus, coefficients, [x[0], y[0]], &known.order, None)
    }
}

pub(super) fn read_all<'f, F: PrimeField, const N: usize>(
    k: &Extension<'f, F>,
    numbers: &[Number; N],
) -> Result<[<Extension<'f, F> as Field>::Element; N]> {
    let mut elements = k.zeros();
    for (element, number) in elements.iter_mut().zip(numbers) {
        *element = k.checked_vartime(number).ok_or(PointFault::Range)?;
    }
    Ok(elements)
}

pub(super) fn read_point<'f, F: PrimeField>(
    k: &Extension<'f, F>,
    equation: Equation,
    coordinates: &[Number],
) -> Result<Homogeneous<Extension<'f, F>>> {
    let counts = (equation.affine_coordinates().len(), equation.homogeneous_coordinates().len());
    match (coordinates, counts) {
        (&[x, y], (2, _)) => Ok(map::homogeneous(k, equation, read_all(k, &[x, y])?)),
        (&[s, c, d], (3, _)) => read_all(k, &[s, c, d, ONE]),
        (&[x, y, z], (_, 3)) => read_all(k, &[x, y, ZERO, z]),
        (&[x, y, t, z], (_, 4)) => read_all(k, &[x, y, t, z]),
        _ => Err(PointFault::Encoding.into()),
    }
}

impl<F: Field> Map<F> {
    /// A point that is given in this form's own affine coordinates.
    pub(super) fn import(&self, f: &F, point: &Coordinates) -> Homogeneous<F> {
        let affine: Pair<F> = [f.element(&point.x), f.element(&point.y)];
        let mut image = map::homogeneous(f, self.equation, affine);
        f.copy_all_if(&mut image, &map::neutral(f, self.equation), point.neutral);
        image
    }

    /// The short Weierstrass point for a point of this form, over the prime field.
    pub(super) fn export(&self, f: &F, point: &Homogeneous<F>) -> Result<Coordinates> {
        let ([x, y], neutral): (_, Choice) = self.back(f, point);
        let point = Coordinates { x: f.encode(&x), y: f.encode(&y), neutral };
        f.status().map(|()| point)
    }
}

#[cfg(feature = "alloc")]
pub(super) fn checked_curve(
    form: Form,
    modulus: &Uint,
    [a, b]: [Uint; 2],
    [x, y]: [Uint; 2],
    order: &Uint,
    cofactor: Option<&Uint>,
) -> Result<Curve> {
    let bytes = |number: &Uint| number.to_be_bytes(crate::int::MAX_BYTES);
    Curve::from_parameters(&crate::curve::Explicit {
        form,
        modulus: &bytes(modulus),
        a: &bytes(&a),
        b: &bytes(&b),
        generator: &sec1::encode(
            &Coordinates::affine(x, y),
            modulus.bits_vartime().div_ceil(8),
            None,
        ),
        order: &bytes(order),
        cofactor: cofactor.map(bytes).as_deref(),
    })
}

#[cfg(feature = "alloc")]
impl Curve {
    /// The curve as SEC 1 and Java Card can describe it: an Edwards or Montgomery curve in short
    /// Weierstrass form, and any other as it is. The hardened setting carries over.
    pub fn to_weierstrass(&self) -> Result<Self> {
        if let Form::Weierstrass | Form::Binary = self.parameters().form {
            return Ok(self.clone());
        }
        let field = super::AnyPrime::new(&self.parameters().modulus)?;
        let image = Conversion::new(&field, self, Equation::Weierstrass, 1)?.to_curve()?;
        Ok(self.hardening().into_iter().fold(image, Self::with_hardening))
    }
}
