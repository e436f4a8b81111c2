use anyhow::{Result, ensure};
use ovalis_keys::{Bare, limits};

use crate::context::Context;
use crate::input::Input;
use crate::options::{CurveOption, EncryptionOptions};
use crate::output::{BinaryOutput, Content};

const EXAMPLES: &str = "\
Examples:
  ovalis encrypt --key public.pem message.txt -o message.enc
  ovalis encrypt --key public.pem --scheme eciespy message.txt --hex";

/// Encrypt a message of up to 256 MiB
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The plaintext
    file: Input,
    /// The recipient's public key
    #[arg(long)]
    key: Input,
    #[command(flatten)]
    curve: CurveOption,
    #[command(flatten)]
    options: EncryptionOptions,
    #[command(flatten)]
    output: BinaryOutput,
}

pub fn run(
    Arguments { file, key, curve, options, output }: Arguments,
    context: &Context,
) -> Result<()> {
    ensure!(!options.is_auto(), "--scheme auto is for decrypt; name a scheme");
    let key = context.public_key(&key, curve.load()?.as_ref())?;
    let algorithm = key.algorithm();
    let scheme = options.scheme(&algorithm, key.restrictions())?;
    scheme.check_policy(context.policy())?;

    let message = options.with_inputs(context, &algorithm, Bare::Private, |inputs| {
        Ok(key.encrypt(&scheme, &file.read(limits::PLAINTEXT)?, inputs, context.policy())?)
    })?;
    output.bytes(&message, Content::Ordinary)
}
