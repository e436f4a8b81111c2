use anyhow::Result;
use ovalis::forms::{AnyPrime, Conversion, Equation, MAX_DEGREE};
use ovalis::{Curve, Error};
use ovalis_keys::curves;
use serde_json::json;

use crate::context::Context;
use crate::options::CurveName;
use crate::output::{Output, table};

/// Say which forms a curve has, and why it lacks the others
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ovalis curve forms Curve25519")]
pub struct Arguments {
    /// A name, an OID or a parameter file
    #[arg(value_name = "C")]
    curve: CurveName,
    /// Also look over GF(p^2) and GF(p^3), which takes some seconds
    #[arg(long)]
    extensions: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

/// Why the curve lacks the form over GF(p^degree), if it does.
pub fn obstacle(curve: &Curve, equation: Equation, degree: usize) -> Result<Option<&'static str>> {
    if curves::equation_of(curve).is_none() {
        return Ok(Some("it is over a binary field, and this form needs a prime above 3"));
    }
    match Conversion::new(&AnyPrime::new(&curve.parameters().modulus)?, curve, equation, degree) {
        Ok(_) => Ok(None),
        Err(Error::NoSuchForm(reason)) => Ok(Some(reason)),
        Err(other) => Err(other.into()),
    }
}

/// The least degree of a proper extension that has the form.
pub fn least_extension(curve: &Curve, equation: Equation) -> Option<usize> {
    (2..=MAX_DEGREE).find(|&degree| matches!(obstacle(curve, equation, degree), Ok(None)))
}

pub fn run(arguments: Arguments, _: &Context) -> Result<()> {
    let curve = arguments.curve.load()?;
    let (mut rows, mut records) = (Vec::new(), Vec::new());
    for &equation in Equation::ALL {
        let reason = obstacle(&curve, equation, 1)?;
        let degree = match reason {
            None => Some(1),
            Some(_) => arguments.extensions.then(|| least_extension(&curve, equation)).flatten(),
        };
        let beyond = degree.map_or(String::new(), |k| format!("; it has the form over GF(p^{k})"));
        let (verdict, detail) = match reason {
            None => ("yes", equation.to_string()),
            Some(reason) => ("no", format!("{reason}{beyond}")),
        };
        rows.push(vec![equation.name().to_owned(), verdict.to_owned(), detail]);
        records.push(json!({
            "form": equation.name(),
            "equation": equation.to_string(),
            "exists": reason.is_none(),
            "reason": reason,
            "degree": degree,
        }));
    }
    if arguments.json {
        arguments.output.json(&records)
    } else {
        arguments.output.text(&table(&rows))
    }
}
