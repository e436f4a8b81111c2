use anyhow::{Context as _, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ovalis::rsa::{self, Progress};
use ovalis::{OsRng, Policy};
use ovalis_keys::{Algorithm, Key, PrivateKey};

use crate::context::Context;
use crate::options::{CurveName, EncodingOptions};
use crate::output::BinaryOutput;

const EXAMPLES: &str = "\
Examples:
  ovalis keygen --curve brainpoolP256r1 -o private.pem
  ovalis keygen --rsa 3072 -o private.pem";

/// Make a private key
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("kind").required(true))]
pub struct Arguments {
    /// The curve: a name, an OID or a parameter file
    #[arg(long, value_name = "C", group = "kind")]
    curve: Option<CurveName>,
    /// The size of an RSA key, from 512 to 8192
    #[arg(long, value_name = "BITS", group = "kind")]
    rsa: Option<usize>,
    #[command(flatten)]
    encoding: EncodingOptions,
    #[command(flatten)]
    output: BinaryOutput,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    let algorithm = match &arguments.curve {
        Some(curve) => Algorithm::on(curve.load()?),
        None => Algorithm::Rsa(arguments.rsa.unwrap_or_default()),
    };
    arguments.output.plain.check_for_key()?;
    let encoding = arguments.encoding.resolve(context.password_file(), context)?;
    let key = match algorithm {
        Algorithm::Rsa(bits) => rsa_with_progress(bits, context.policy()),
        _ => PrivateKey::generate(&algorithm, context.policy()),
    };
    let key = key.with_context(|| algorithm.to_string())?;
    arguments.output.key(&Key::Private(key), &encoding)
}

/// The line shows only on a terminal.
fn rsa_with_progress(bits: usize, policy: Policy) -> ovalis_keys::Result<PrivateKey> {
    let line = ProgressBar::new_spinner()
        .with_style(ProgressStyle::default_spinner())
        .with_finish(ProgressFinish::AndClear);
    let mut report = |Progress { primes, tested, expected, .. }| {
        line.set_message(format!("{primes} of 2 primes, after {tested} tests of about {expected}"));
        line.tick();
    };
    Ok(rsa::SecretKey::generate_with(bits, &mut OsRng, policy, &mut report)?.into())
}
