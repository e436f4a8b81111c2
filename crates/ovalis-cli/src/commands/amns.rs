use anyhow::{Context as _, Result, bail};
use ovalis::curve::Form;
use ovalis::int::MAX_BYTES;
use ovalis_amns::{Bound, Request, System};
use ovalis_keys::armor;

use crate::context::Context;
use crate::options::{CurveName, one_of};
use crate::output::Output;

const EXAMPLES: &str = "\
Examples:
  ovalis amns brainpoolP256r1
  ovalis amns P-256 --word 32 --head-room 1 --format rust -o system.rs";

type Writer = fn(&System) -> String;

const WORDS: &[(&str, u32)] = &[("32", 32), ("64", 64)];
const BOUNDS: &[(&str, Bound)] =
    &[("signed", Bound::Signed), ("mphell", Bound::Mphell), ("ddv", Bound::Ddv)];
const FORMATS: &[(&str, Writer)] =
    &[("json", System::to_json), ("rust", System::to_rust), ("c", System::to_c)];

/// Find an adapted modular number system for a curve's prime
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A name, an OID or a parameter file; or the prime itself, as 0x and its hex digits
    #[arg(value_name = "C")]
    curve: std::ffi::OsString,
    /// The bits of a word
    #[arg(long, default_value = "64", value_parser = one_of(WORDS))]
    word: u32,
    /// The bound on the coefficients; signed gives the fewest
    #[arg(long, default_value = "signed", value_parser = one_of(BOUNDS))]
    bound: Bound,
    /// How many additions each factor of a multiplication may have been through
    #[arg(long, value_name = "N", default_value_t = 0)]
    head_room: u32,
    /// The format to write
    #[arg(long, default_value = "json", value_parser = one_of(FORMATS))]
    format: Writer,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: Arguments, _: &Context) -> Result<()> {
    let prime = if arguments.curve.as_encoded_bytes().starts_with(b"0x") {
        armor::number_from_hex(&arguments.curve.to_string_lossy()).context("the prime")?.to_vec()
    } else {
        let curve = CurveName::from(arguments.curve).load()?;
        if curve.parameters().form == Form::Binary {
            bail!("unsupported: an AMNS is for a prime field, and this curve's field is binary");
        }
        curve.parameters().modulus.to_be_bytes(MAX_BYTES).to_vec()
    };
    let mut request = Request::default();
    (request.word_bits, request.bound, request.head_room) =
        (arguments.word, arguments.bound, arguments.head_room);
    arguments.output.text(&(arguments.format)(&ovalis_amns::find(&prime, &request)?))
}
