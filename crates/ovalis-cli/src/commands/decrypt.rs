use anyhow::Result;
use ovalis_keys::{Bare, Buffer, Error, Inputs, PrivateKey, Scheme, limits};

use crate::context::Context;
use crate::input::Input;
use crate::options::{CurveOption, EncryptionOptions};
use crate::output::{BinaryOutput, Content};
use crate::report::{check_failed, note};

/// The longest message that can be encrypted fits, even as hex.
const LONGEST_FILE: usize = 2 * limits::PLAINTEXT + (1 << 20);
/// It fits as bytes. A pipe shows its length only as it is read, so its limit is one soon reached.
const LONGEST_PIPE: usize = limits::PLAINTEXT + (1 << 20);

const EXAMPLES: &str = "\
--scheme auto tries every scheme. It is a diagnostic, and not for services.

Examples:
  ovalis decrypt --key private.pem message.enc -o message.txt
  ovalis decrypt --key private.pem --scheme auto theirs.enc";

/// Decrypt a message
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The encrypted message, as bytes or text
    file: Input,
    /// The private key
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
    let key = context.private_key(&key, curve.load()?.as_ref())?;
    let algorithm = key.algorithm();
    let scheme =
        (!options.is_auto()).then(|| options.scheme(&algorithm, key.restrictions())).transpose()?;

    let (scheme, plaintext) = options.with_inputs(context, &algorithm, Bare::Public, |inputs| {
        let message = whole_message(&file)?;
        match scheme {
            Some(scheme) => Ok((scheme, decrypt(&key, &scheme, &message, inputs)?)),
            None => detect(&key, &message, inputs),
        }
    })?;
    context.warn_if_legacy(Some(&algorithm), &scheme);
    output.bytes(&plaintext, Content::Secret)
}

fn whole_message(input: &Input) -> Result<Buffer> {
    if input.is_file() {
        return input.read(LONGEST_FILE);
    }
    input.read_or_advise(LONGEST_PIPE, "for a pipe; a named file may be longer")
}

fn decrypt(key: &PrivateKey, scheme: &Scheme, message: &[u8], inputs: &Inputs) -> Result<Buffer> {
    key.decrypt(scheme, message, inputs).map_err(|error| match error {
        Error::Library(ovalis::Error::Decryption(_)) => {
            check_failed(format_args!("{error}; --scheme auto tries the other schemes"))
        }
        other => other.into(),
    })
}

fn detect(key: &PrivateKey, message: &[u8], inputs: &Inputs) -> Result<(Scheme, Buffer)> {
    let found = key.detect_scheme(message, inputs).map_err(|error| match error {
        Error::Library(ovalis::Error::Decryption(_)) => check_failed(
            "cannot decrypt: the tag matches in no scheme; check the key, --info, --label and --iv",
        ),
        other => other.into(),
    })?;
    note(format_args!("scheme: {}", found.names.join(", ")));
    Ok((found.scheme, found.plaintext))
}
