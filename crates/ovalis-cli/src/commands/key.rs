use anyhow::{Result, ensure};
use ovalis_keys::{Bare, Key};

use crate::context::Context;
use crate::input::Input;
use crate::options::{CurveOption, EncodingOptions, one_of};
use crate::output::{BinaryOutput, Content};
use crate::password::PasswordFile;
use crate::report::warn;

/// Convert a key, or take its public half
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ovalis key private.pem --public --format jwk
  ovalis key card-reply.hex -o public.pem
  ovalis key private.pem --encrypt -o locked.pem")]
pub struct Arguments {
    /// The key, in any format
    key: Input,
    /// Write the public key
    #[arg(long)]
    public: bool,
    #[command(flatten)]
    curve: CurveOption,
    /// What bare bytes are
    #[arg(long, value_name = "KIND", value_parser = one_of(&[("public", Bare::Public), ("private", Bare::Private)]))]
    bare: Option<Bare>,
    /// Encrypt with the password in this file, and not with that of --password-file
    #[arg(long, value_name = "FILE")]
    new_password_file: Option<PasswordFile>,
    #[command(flatten)]
    encoding: EncodingOptions,
    #[command(flatten)]
    output: BinaryOutput,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    let curve = arguments.curve.load()?;
    arguments.output.plain.check(Content::PublicKey)?;
    let found = context.key(&arguments.key, curve.as_ref(), arguments.bare.unwrap_or_default())?;
    let key = if arguments.public { Key::Public(found.key.public_key()?) } else { found.key };
    let (new_password, is_private) =
        (arguments.new_password_file.as_ref(), matches!(key, Key::Private(_)));
    let encrypts = arguments.encoding.encrypt || new_password.is_some();
    ensure!(is_private || !encrypts, "a public key cannot have a password");
    if is_private && !encrypts && !found.encrypted && context.password_file().is_some() {
        warn("the key is written without a password; add --encrypt to use the one given");
    }
    arguments.output.key(&key, &arguments.encoding.resolve(new_password, context)?)
}
