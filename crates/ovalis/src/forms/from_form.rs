//! A curve that is given in another form, checked and brought to the short Weierstrass one.

use super::Equation;
use super::conversion::{checked_curve, read_all, read_point};
use super::extension::Extension;
use super::map;
use super::search::Search;
use crate::curve::Form;
use crate::field::{Field, PrimeField};
use crate::int::{Modulus, Uint, is_prime_vartime};
use crate::{Curve, CurveFault, Error, PointFault, Result};

/// The short Weierstrass curve for one that is given in any form, once all of it is checked.
/// `field` is GF(p), and the generator is affine.
pub fn curve_from_form<F: PrimeField>(
    field: &F,
    equation: Equation,
    coefficients: &[Uint],
    generator: &[Uint],
    order: &Uint,
    cofactor: Option<&Uint>,
) -> Result<Curve> {
    let (k, p) = (&Extension::prime(field), field.modulus());
    if p.bits_vartime() <= 2 || !Modulus::new(&p).is_some_and(|p| is_prime_vartime(&p)) {
        return Err(CurveFault::Modulus.into());
    }
    if coefficients.len() != equation.coefficients().len()
        || generator.len() != equation.affine_coordinates().len()
    {
        return Err(Error::InvalidParameter("the form has another number of parameters"));
    }
    let number =
        |all: &[Uint], index| [*all.get(index).unwrap_or(&Uint::ONE), Uint::ZERO, Uint::ZERO];
    let coefficients = read_all(k, &[0, 1].map(|index| number(coefficients, index)));
    let (curve, map) =
        Search::from_form(k, equation, coefficients.map_err(|_| CurveFault::Coefficient)?)?;

    let numbers = [0, 1, 2].map(|index| number(generator, index));
    let given = read_point(k, equation, &numbers[..generator.len()]);
    let given = given.map_err(|_| CurveFault::Generator(PointFault::Range))?;
    let (point, neutral) = map.back(k, &given);
    let image = map::normalized(k, &map.forward(k, &point, neutral));
    if !image.iter().zip(&given).all(|(ours, theirs)| k.equals(ours, theirs).is_true_vartime()) {
        return Err(CurveFault::Generator(PointFault::NotOnCurve).into());
    }
    if neutral.is_true_vartime() {
        return Err(CurveFault::Generator(PointFault::Neutral).into());
    }
    let [coefficients, point] = [[curve.a, curve.b], point].map(|pair| pair.map(|c| k.encode(&c)));
    k.status()?;
    checked_curve(Form::Weierstrass, &p, coefficients, point, order, cofactor)
}
