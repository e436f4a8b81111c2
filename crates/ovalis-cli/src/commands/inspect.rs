use anyhow::Result;
use ovalis_keys::armor::to_hex;
use ovalis_keys::text::printable;
use ovalis_keys::{Item, Key, Reader, curves};
use serde_json::{Map, Value, json};

use crate::context::Context;
use crate::input::Input;
use crate::options::CurveOption;
use crate::output::{Content, Output, table};

/// Say what some bytes are
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ovalis inspect reply.hex")]
pub struct Arguments {
    /// A key, certificate, curve, point or signature, in any format
    file: Input,
    #[command(flatten)]
    curve: CurveOption,
    /// Print the private key too
    #[arg(long)]
    show_secret: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    let curve = arguments.curve.load()?;
    // Only --password-file opens an encrypted key: there is no prompt.
    let items = match context.password_file() {
        Some(_) => context.parse(&arguments.file, curve.as_ref(), Reader::inspect)?,
        None => arguments.file.parse(|bytes| Reader::new().with_curve(curve).inspect(bytes))?,
    };
    let reports: Vec<_> =
        items.iter().map(|item| facts(item, arguments.show_secret)).collect::<Result<_>>()?;
    let content = if arguments.show_secret { Content::Secret } else { Content::Ordinary };
    if !arguments.json {
        let tables: Vec<_> = reports.iter().map(as_table).collect();
        return arguments.output.write(tables.join("\n").as_bytes(), content);
    }
    // The first key stands for the file, so that a script finds it in one place.
    let main = items.iter().position(|item| item.key.is_some()).unwrap_or_default();
    let object = |facts: Facts| facts.into_iter().map(|(name, value)| (name.to_owned(), value));
    let mut others: Vec<Map<_, _>> =
        reports.into_iter().map(|facts| object(facts).collect()).collect();
    let mut report = others.remove(main);
    report.insert("others".into(), json!(others));
    arguments.output.json_as(&report, content)
}

type Facts = Vec<(&'static str, Value)>;

fn facts(item: &Item, show_secret: bool) -> Result<Facts> {
    let algorithm = item.algorithm.as_ref();
    let public = item.key.as_ref().map(|key| key.public_key()?.to_bytes(false)).transpose()?;
    let secret = match &item.key {
        Some(Key::Private(key)) if show_secret => Some(key.to_bytes()?),
        _ => None,
    };
    let restrictions = item.key.as_ref().map(Key::restrictions).filter(|bound| !bound.is_empty());
    let facts = [
        ("kind", json!(item.kind)),
        ("format", json!(item.format)),
        ("armor", json!(item.armor.map(|armor| armor.to_string()))),
        ("bytes", json!(item.len)),
        ("encrypted", json!(item.encrypted)),
        ("subject", json!(item.subject)),
        ("issuer", json!(item.issuer)),
        match algorithm.map(|algorithm| algorithm.curve()) {
            Some(None) => ("algorithm", json!(algorithm.map(ToString::to_string))),
            curve => ("curve", json!(curve.flatten().map(curves::label))),
        },
        ("strength", json!(algorithm.map(|algorithm| algorithm.strength()))),
        ("legacy", json!(algorithm.map(|algorithm| algorithm.is_legacy()))),
        ("restrictions", json!(restrictions.map(|bound| bound.to_string()))),
        ("public", json!(public.map(|bytes| to_hex(&bytes)))),
        ("secret", json!(secret.as_ref().map(|bytes| to_hex(bytes)))),
        ("curves", item.curves.iter().map(curves::label).collect()),
        ("repairs", json!(item.repairs)),
        ("note", json!(item.note)),
    ];
    Ok(facts.into_iter().filter(|(_, value)| !value.is_null()).collect())
}

fn as_table(facts: &Facts) -> String {
    let row = |(name, value): &(&str, Value)| {
        let text = match value {
            Value::Bool(false) => return None,
            Value::Bool(true) => "yes".to_owned(),
            Value::String(text) => text.clone(),
            Value::Array(list) => {
                let separator = if *name == "repairs" { "; " } else { ", " };
                list.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(separator)
            }
            number if *name == "strength" => format!("{number} bits"),
            number => number.to_string(),
        };
        (!text.is_empty()).then(|| vec![(*name).to_owned(), printable(&text)])
    };
    table(&facts.iter().filter_map(row).collect::<Vec<_>>())
}
