use std::ffi::OsString;

use anyhow::Result;
use ovalis::Policy;
use ovalis::ecies::PRESETS;
use ovalis_keys::Scheme;
use serde_json::json;

use crate::context::Context;
use crate::options::load_scheme;
use crate::output::{Output, table};

const EXAMPLES: &str = "\
Examples:
  ovalis schemes
  ovalis schemes botan -o mine.toml";

/// List the encryption schemes, or print one as a dialect file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// An ECIES preset or a dialect file
    #[arg(value_name = "S", conflicts_with = "json")]
    scheme: Option<OsString>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: Arguments, _: &Context) -> Result<()> {
    if let Some(scheme) = &arguments.scheme {
        return arguments.output.text(&load_scheme(scheme)?.to_dialect_file()?);
    }
    let rows = Scheme::all().into_iter().map(|(name, scheme)| {
        (summary(&name, &scheme), scheme.check_policy(Policy::Modern).is_err(), name)
    });
    if arguments.json {
        let object =
            |(summary, legacy, name)| json!({ "name": name, "legacy": legacy, "summary": summary });
        return arguments.output.json(&rows.map(object).collect::<Vec<_>>());
    }
    let cells = |(summary, is_legacy, name)| {
        vec![name, if is_legacy { "legacy" } else { "" }.into(), summary]
    };
    arguments.output.text(&table(&rows.map(cells).collect::<Vec<_>>()))
}

fn summary(name: &str, scheme: &Scheme) -> String {
    match scheme {
        Scheme::Hpke(None) => "RFC 9180, with HKDF and AES-GCM as strong as the key".into(),
        Scheme::Hpke(Some(_)) => "RFC 9180".into(),
        Scheme::Oaep { hash, mask_hash } => {
            format!("RSA-OAEP with {hash}, and {mask_hash} in MGF1")
        }
        Scheme::Nopad => "RSA on one raw block, as a card's NOPAD; not safe encryption".into(),
        _ => PRESETS.iter().filter(|preset| preset.name == name).map(|p| p.summary).collect(),
    }
}
