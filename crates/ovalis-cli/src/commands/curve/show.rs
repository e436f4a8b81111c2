use anyhow::Result;
use ovalis::Curve;
use ovalis_keys::curves::{self, Listing};
use ovalis_keys::{Encoding, Format as KeyFormat};

use crate::context::Context;
use crate::options::{CurveName, one_of};
use crate::output::{BinaryOutput, Content};
use crate::report::note;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Toml,
    Json,
    Other(KeyFormat),
}

const FORMATS: &[(&str, Format)] = &[
    ("toml", Format::Toml),
    ("json", Format::Json),
    ("pem", Format::Other(KeyFormat::Pem)),
    ("der", Format::Other(KeyFormat::Der)),
    ("c", Format::Other(KeyFormat::C)),
    ("rust", Format::Other(KeyFormat::Rust)),
    ("javacard", Format::Other(KeyFormat::JavaCard)),
    ("raw", Format::Other(KeyFormat::Raw)),
    ("hex", Format::Other(KeyFormat::Hex)),
];

/// Write a curve's parameters
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ovalis curve show brainpoolP256r1 --format javacard --name Brainpool"
)]
pub struct Arguments {
    /// A name, an OID or a parameter file
    #[arg(value_name = "C")]
    curve: CurveName,
    #[command(flatten)]
    output: ParameterOutput,
}

/// How and where parameters are written.
#[derive(clap::Args)]
pub struct ParameterOutput {
    /// The format to write; raw and hex are only for a key
    #[arg(long, default_value = "toml", value_parser = one_of(FORMATS))]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The prefix of the constants in source code, or the name of the Java class
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    pub binary: BinaryOutput,
}

impl ParameterOutput {
    /// The format, unless it is one of the two that list any form.
    pub fn encoding(&self) -> Option<Encoding> {
        let Format::Other(format) = self.format else { return None };
        let mut encoding = Encoding::new(format);
        encoding.name.clone_from(&self.name);
        Some(encoding)
    }

    pub fn listing(&self, listing: &Listing) -> Result<()> {
        let is_json = self.json || self.format == Format::Json;
        self.binary.plain.text(&if is_json { listing.to_json() } else { listing.to_toml() })
    }

    pub fn curve(&self, curve: &Curve) -> Result<()> {
        let Some(encoding) = self.encoding() else { return self.listing(&Listing::of(curve)) };
        let written = match encoding.format {
            KeyFormat::C | KeyFormat::Rust => curve.clone(),
            _ => curve.to_weierstrass()?,
        };
        let bytes = curves::encode(&written, &encoding)?;
        if written != *curve {
            note("this format has only the short Weierstrass form, so that is what is written");
        }
        match encoding.format {
            KeyFormat::Der => self.binary.bytes(&bytes, Content::Ordinary),
            _ => self.binary.plain.write(&bytes, Content::Ordinary),
        }
    }
}

pub fn run(arguments: Arguments, _: &Context) -> Result<()> {
    arguments.output.curve(&arguments.curve.load()?)
}
