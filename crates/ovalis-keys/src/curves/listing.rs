//! Writing a curve in JSON or TOML.

use ovalis::curve::{Form, SubgroupPoint};
use ovalis::field::PrimeField;
use ovalis::forms::{Conversion, FormPoint, Number};
use ovalis::int::Uint;
use ovalis::{Curve, Point};
use serde_json::Value;

use super::file::VERSION;
use crate::Result;
use crate::armor::to_hex;
use crate::curve_form::{equation_of, form_name};

/// The entries of a curve file, in order. Every number has its full width.
#[derive(Clone, Debug)]
pub struct Listing(Vec<(String, Value)>);

fn hex(value: &Uint, len: usize) -> Value {
    format!("0x{}", to_hex(&value.to_be_bytes(len))).into()
}

fn shortest(value: &Uint) -> Value {
    hex(value, value.bits_vartime().div_ceil(8))
}

/// A field element: one number, or in an extension field the list of its coefficients of 1, t and t^2.
fn element(number: &Number, degree: usize, len: usize) -> Value {
    match &number[..degree] {
        [value] => hex(value, len),
        all => all.iter().map(|value| hex(value, len)).collect(),
    }
}

impl Listing {
    fn new(curve: &Curve, name: Option<&str>, form: &str, equation: String) -> Self {
        let mut listing = Self(vec![("version".into(), VERSION.into())]);
        name.inspect(|&name| listing.push("name", name));
        listing.push("form", form);
        listing.push("equation", equation);
        let parameters = curve.parameters();
        let field = if parameters.form == Form::Binary { "polynomial" } else { "p" };
        listing.push(field, shortest(&parameters.modulus));
        listing
    }

    fn push(&mut self, name: &str, value: impl Into<Value>) {
        self.0.push((name.into(), value.into()));
    }

    fn with_order(mut self, curve: &Curve) -> Self {
        self.push("order", shortest(&curve.parameters().order));
        self.push("cofactor", shortest(&curve.parameters().cofactor));
        self
    }

    /// The curve in its own form.
    pub fn of(curve: &Curve) -> Self {
        let (numbers, equation) = (curve.parameters(), equation_of(curve));
        let text = equation.map_or("y^2 + x y = x^3 + a x^2 + b".into(), |form| form.to_string());
        let mut listing = Self::new(curve, curve.name(), form_name(curve), text);
        let names = equation
            .map_or(&["a", "b"][..], |form| form.coefficients())
            .iter()
            .chain(&["gx", "gy"]);
        for (name, value) in names.zip([numbers.a, numbers.b, numbers.gx, numbers.gy]) {
            listing.push(name, hex(&value, curve.field_bytes()));
        }
        listing.with_order(curve)
    }

    /// The curve in the form that `conversion` leads to. If a point is given, its coordinates in
    /// that form are listed too.
    pub fn converted<F: PrimeField>(
        curve: &Curve,
        conversion: &Conversion<F>,
        point: Option<&Point>,
    ) -> Result<Self> {
        let (equation, degree, len) =
            (conversion.equation(), conversion.degree(), curve.field_bytes());
        let mut listing = Self::new(curve, None, equation.name(), equation.to_string());
        if let Some(c) = conversion.extension_constant() {
            listing.push("extension", format!("t^{degree} = t + {}", c.words()[0]));
        }
        for (name, value) in equation.coefficients().iter().zip(conversion.coefficients()) {
            listing.push(name, element(&value, degree, len));
        }
        let coordinates = |image: &FormPoint| -> Vec<(&str, Value)> {
            let (names, numbers): (_, Vec<_>) = match image.affine() {
                Some(affine) => (equation.affine_coordinates(), affine.iter().collect()),
                None => (equation.homogeneous_coordinates(), image.homogeneous().collect()),
            };
            names.iter().zip(numbers).map(|(&name, n)| (name, element(n, degree, len))).collect()
        };
        for (name, value) in coordinates(&conversion.forward(&SubgroupPoint::generator(curve))?) {
            listing.push(&format!("g{name}"), value);
        }
        let mut listing = listing.with_order(curve);
        if let Some(point) = point {
            listing.push("point", Value::from_iter(coordinates(&conversion.forward(point)?)));
        }
        Ok(listing)
    }

    /// One entry on each line.
    pub fn to_json(&self) -> String {
        let lines: Vec<_> =
            self.0.iter().map(|(name, value)| format!("  \"{name}\": {value}")).collect();
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    }

    /// One entry on each line.
    pub fn to_toml(&self) -> String {
        // The values are printed as JSON, which for these strings and lists is also TOML.
        let entry = |(name, value): &(String, Value)| match value {
            Value::Object(table) => {
                table.iter().map(|(inner, value)| format!("{name}.{inner} = {value}\n")).collect()
            }
            _ => format!("{name} = {value}\n"),
        };
        self.0.iter().map(entry).collect()
    }
}
