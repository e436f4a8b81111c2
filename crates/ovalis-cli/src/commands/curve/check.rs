use anyhow::Result;
use ovalis::Curve;
use ovalis_keys::Error::Library;
use ovalis_keys::curves::{self, Invariants};
use serde_json::json;

use crate::context::Context;
use crate::options::CurveName;
use crate::output::{Output, table};
use crate::report::check_failed;

/// Validate a curve, and report how strong it is
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ovalis curve check parameters.pem")]
pub struct Arguments {
    /// A name, an OID, or a parameter, key or certificate file
    #[arg(value_name = "C")]
    curve: CurveName,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: Arguments, _: &Context) -> Result<()> {
    let curve = match arguments.curve.load() {
        Ok(curve) => curve,
        Err(error) => {
            let Some(Library(ovalis::Error::InvalidCurve(fault))) = error.downcast_ref() else {
                return Err(error);
            };
            if arguments.json {
                arguments.output.json(&json!({ "valid": false, "error": fault.to_string() }))?;
            }
            return Err(check_failed(error));
        }
    };
    let facts = Invariants::of(&curve)?;
    if !arguments.json {
        return arguments.output.text(&summary(&curve, &facts));
    }
    arguments.output.json(&json!({
        "valid": true,
        "name": curve.name(),
        "resembles": facts.resembles.map(|(name, with)| json!({ "name": name, "with": with })),
        "form": curves::form_name(&curve),
        "bits": curve.field_bits(),
        "order_bits": curve.order_bits(),
        "cofactor": format!("{:?}", curve.parameters().cofactor),
        "trace": facts.trace,
        "j_invariant": format!("{:?}", facts.j_invariant),
        "embedding_degree": curve.embedding_degree(),
        "anomalous": curve.is_anomalous(),
        "supersingular": facts.is_supersingular,
        "composite_degree": curve.has_composite_degree(),
        "strength": curve.strength(),
        "legacy": curve.is_legacy(),
    }))
}

fn summary(curve: &Curve, facts: &Invariants) -> String {
    let name = match (curve.name(), facts.resembles) {
        (Some(name), _) => name.to_owned(),
        (_, Some((name, with))) => format!("none; it is not {name}, but that curve with {with}"),
        _ => "none; it is no standard curve".to_owned(),
    };
    let field = match (curves::equation_of(curve), curve.field_bits()) {
        (Some(_), bits) => format!("GF(p), {bits} bits"),
        (None, bits) => format!("GF(2^{bits})"),
    };
    let weaknesses = [
        (curve.is_anomalous(), "anomalous: logarithms take linear time"),
        (facts.is_supersingular, "supersingular"),
        (curve.embedding_degree().is_some(), "a pairing moves logarithms into a finite field"),
        (curve.has_composite_degree(), "composite degree: Weil descent may apply"),
    ];
    let weaknesses: Vec<_> =
        weaknesses.iter().filter_map(|&(has, text)| has.then_some(text)).collect();
    let legacy = if curve.is_legacy() { " (legacy)" } else { "" };
    let rows = [
        ("name", name),
        ("form", curves::form_name(curve).to_owned()),
        ("field", field),
        ("order", format!("a prime of {} bits", curve.order_bits())),
        ("cofactor", format!("{:?}", curve.parameters().cofactor)),
        ("trace", facts.trace.clone()),
        ("j-invariant", format!("{:?}", facts.j_invariant)),
        (
            "embedding degree",
            curve.embedding_degree().map_or("above 100".into(), |k| k.to_string()),
        ),
        (
            "weaknesses",
            if weaknesses.is_empty() { "none found".into() } else { weaknesses.join("; ") },
        ),
        ("strength", format!("{} bits{legacy}", curve.strength())),
    ];
    format!("valid\n{}", table(&rows.map(|(name, value)| vec![name.to_owned(), value])))
}
