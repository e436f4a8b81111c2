//! The names of the forms, and the short Weierstrass form that key files need.

use ovalis::Curve;
use ovalis::curve::Form;
use ovalis::forms::Equation;

use crate::text::{excerpt, spelling};
use crate::{Error, Result};

/// The form with this name. Case and punctuation do not matter.
pub fn equation_named(name: &str) -> Result<Equation> {
    let wanted = match spelling(name).as_str() {
        "shortweierstrass" | "shortw" => "weierstrass".to_owned(),
        "jacobian" => "legendre".to_owned(),
        other => other.replace("docheicartkohel", "dik"),
    };
    Equation::ALL.iter().copied().find(|form| spelling(form.name()) == wanted).ok_or_else(|| {
        let names: Vec<_> = Equation::ALL.iter().map(|form| form.name()).collect();
        Error::Unsupported(format!(
            "the form \"{}\"; there are {}",
            excerpt(name),
            names.join(", ")
        ))
    })
}

/// The equation that the curve is given in, or `None` for a curve over a binary field.
pub fn equation_of(curve: &Curve) -> Option<Equation> {
    match curve.parameters().form {
        Form::Weierstrass => Some(Equation::Weierstrass),
        Form::Montgomery => Some(Equation::Montgomery),
        Form::TwistedEdwards => Some(Equation::TwistedEdwards),
        _ => None,
    }
}

/// The name of the form that the curve is given in, such as `weierstrass` or `binary`.
pub fn form_name(curve: &Curve) -> &'static str {
    equation_of(curve).map_or("binary", Equation::name)
}
