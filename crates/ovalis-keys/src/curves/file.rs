//! Curves in JSON and TOML. `docs/curves.md` describes the entries.

use num_bigint::BigInt;
use ovalis::curve::{Explicit, Form};
use ovalis::forms::{AnyPrime, Equation, curve_from_form};
use ovalis::int::{MAX_BYTES, MAX_FIELD_BITS, Uint};
use ovalis::{Curve, CurveFault, PointFault};
use serde_json::Value;

use super::document::{Document, malformed, number, too_large, unsigned};
use crate::curve_form::equation_named;
use crate::text::spelling;
use crate::{Error, Result, armor};

/// The version of the format that is written.
pub const VERSION: u32 = 1;

const PRIME: &[&str] = &["p", "prime", "modulus"];
const POLYNOMIAL: &[&str] = &["polynomial", "poly", "f"];
const GENERATOR: &[&str] = &["generator", "g", "base"];

pub fn decode(document: &Document) -> Result<Curve> {
    if let Some(version) =
        document.text(&["version"])?.filter(|&v| v.parse() != Ok(f64::from(VERSION)))
    {
        let version = crate::text::excerpt(version);
        return Err(Error::Unsupported(format!("version {version} of the curve file")));
    }
    if document.get(&["extension"])?.is_some() {
        return Err(Error::Unsupported("a curve over an extension of GF(p)".into()));
    }
    // Quoted digits with no 0x may be decimal or hex, so both are tried. At most one reading gives
    // a valid curve. If neither does, report the error of the reading in which the field was valid,
    // since that is probably what the author meant.
    let is_early = |error: &Error| {
        use ovalis::Error::InvalidCurve;
        !matches!(error, Error::Library(InvalidCurve(fault)) if !matches!(fault, CurveFault::Modulus | CurveFault::Polynomial))
    };
    Reading { document, radix: 10 }.curve().or_else(|as_decimal| {
        let as_hex = Reading { document, radix: 16 }.curve();
        as_hex.map_err(|error| {
            let is_decimal = !matches!(as_decimal, Error::Invalid(_));
            if is_decimal && is_early(&error) { as_decimal } else { error }
        })
    })
}

#[derive(Clone, Copy)]
struct Reading<'a> {
    document: &'a Document,
    radix: u32,
}

impl Reading<'_> {
    fn number(self, names: &[&str], p: Option<&BigInt>) -> Result<Uint> {
        unsigned(names[0], number(names[0], self.document.need(names)?, self.radix)?, p)
    }

    /// The curve's equation, or `None` for a binary curve.
    fn equation(self) -> Result<Option<Equation>> {
        let Some(name) = self.document.text(&["form"])? else {
            let kind = self.document.text(&["type"])?.map(spelling);
            let is_binary =
                self.document.get(POLYNOMIAL)?.is_some() || kind.as_deref() == Some("binary");
            let is_edwards =
                self.document.get(&["d"])?.is_some() && self.document.get(&["b"])?.is_none();
            let equation =
                if is_edwards { Equation::TwistedEdwards } else { Equation::Weierstrass };
            return Ok((!is_binary).then_some(equation));
        };
        if spelling(name).starts_with("binary") || self.document.get(POLYNOMIAL)?.is_some() {
            return Ok(None);
        }
        equation_named(name).map(Some)
    }

    /// The field's polynomial, which is written as a number or as a list of its exponents.
    fn polynomial(self) -> Result<BigInt> {
        let value = self.document.get(PRIME)?.map_or_else(|| self.document.need(POLYNOMIAL), Ok)?;
        let Value::Array(terms) = value else { return number("polynomial", value, self.radix) };
        terms.iter().try_fold(BigInt::ZERO, |sum, term| {
            let exponent = number("exponent", term.get("power").unwrap_or(term), 10)?;
            let exponent = usize::try_from(exponent).ok().filter(|&e| e <= MAX_FIELD_BITS);
            Ok(sum | BigInt::from(1) << exponent.ok_or_else(|| too_large("polynomial"))?)
        })
    }

    /// The affine coordinates, or the bytes of a SEC 1 point.
    fn generator(
        self,
        names: &[&str],
        p: Option<&BigInt>,
    ) -> Result<std::result::Result<Vec<Uint>, Vec<u8>>> {
        let coordinate = |(index, name): (usize, &&str)| {
            let label = format!("g{name}");
            let Some(point) = self.document.get(GENERATOR)? else {
                return self.number(&[&label], p);
            };
            let value = point.get(name).or(point.get(name.to_uppercase())).or(point.get(index));
            let value =
                value.ok_or_else(|| malformed(format_args!("its generator has no {name}")))?;
            unsigned(&label, number(&label, value, self.radix)?, p)
        };
        Ok(match self.document.text(GENERATOR)? {
            Some(hex) => Err(armor::from_hex(hex)?.to_vec()),
            None => Ok(names.iter().enumerate().map(coordinate).collect::<Result<_>>()?),
        })
    }

    fn curve(self) -> Result<Curve> {
        let equation = self.equation()?;
        let modulus = match equation {
            Some(_) => number("p", self.document.need(PRIME)?, self.radix)?,
            None => self.polynomial()?,
        };
        let p = equation.map(|_| &modulus);
        let modulus = unsigned("field", modulus.clone(), None)?;
        let names = equation.unwrap_or(Equation::Weierstrass);
        let coefficients = names.coefficients().iter().map(|&name| self.number(&[name], p));
        let mut coefficients: Vec<_> = coefficients.collect::<Result<_>>()?;
        let generator = self.generator(names.affine_coordinates(), p)?;
        let order = self.number(&["order", "n", "r"], None)?;
        let cofactor = self.document.get(&["cofactor", "h"])?;
        let cofactor = cofactor.map(|_| self.number(&["cofactor", "h"], None)).transpose()?;

        let form = match equation {
            None => Form::Binary,
            Some(Equation::Weierstrass) => Form::Weierstrass,
            Some(Equation::Montgomery) => Form::Montgomery,
            Some(Equation::TwistedEdwards) => Form::TwistedEdwards,
            Some(Equation::Edwards) => {
                if self.document.get(&["c"])?.is_some() && self.number(&["c"], p)? != Uint::ONE {
                    return Err(Error::Unsupported("an Edwards curve whose c is not 1".into()));
                }
                coefficients.insert(0, Uint::ONE);
                Form::TwistedEdwards
            }
            Some(other) => {
                let generator =
                    generator.map_err(|_| malformed("this form has no SEC 1 points"))?;
                let field = AnyPrime::new(&modulus)?;
                let cofactor = cofactor.as_ref();
                return Ok(curve_from_form(
                    &field,
                    other,
                    &coefficients,
                    &generator,
                    &order,
                    cofactor,
                )?);
            }
        };
        let bits = modulus.bits_vartime().saturating_sub((form == Form::Binary).into());
        let generator = match generator {
            Ok(point)
                if point.iter().any(|value| value.bits_vartime() > bits.next_multiple_of(8)) =>
            {
                return Err(ovalis::Error::from(CurveFault::Generator(PointFault::Range)).into());
            }
            Ok(point) => point.iter().fold(vec![4], |bytes, value| {
                [&bytes, &*value.to_be_bytes(bits.div_ceil(8))].concat()
            }),
            Err(bytes) => bytes,
        };
        let bytes = |value: Uint| value.to_be_bytes(MAX_BYTES);
        Ok(Curve::from_parameters(&Explicit {
            form,
            modulus: &bytes(modulus),
            a: &bytes(coefficients[0]),
            b: &bytes(coefficients[1]),
            generator: &generator,
            order: &bytes(order),
            cofactor: cofactor.map(bytes).as_deref(),
        })?)
    }
}
