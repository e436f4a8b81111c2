use anyhow::{Result, ensure};
use ovalis_keys::{Bare, Key};

use crate::context::Context;
use crate::input::Input;
use crate::options::{CurveOption, EncodingOptions, ProtectionOptions, one_of};
use crate::output::BinaryOutput;
use crate::password::PasswordFile;
use crate::report::note;

/// Convert a key, or take its public half
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ovalis key private.pem --public --format jwk
  ovalis key card-reply.hex -o public.pem
  ovalis key private.pem --encrypt -o locked.pem
  ovalis key locked.pem --no-password -o open.pem")]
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
    protection: ProtectionOptions,
    #[command(flatten)]
    output: BinaryOutput,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    let curve = arguments.curve.load()?;
    arguments.output.plain.check_for_key()?;
    let mut found =
        context.key(&arguments.key, curve.as_ref(), arguments.bare.unwrap_or_default())?;
    if arguments.public {
        found.key = Key::Public(found.key.public_key()?);
    }
    let (is_private, no_password) =
        (matches!(found.key, Key::Private(_)), arguments.protection.no_password);
    let encrypts = arguments.encoding.encrypt || arguments.new_password_file.is_some();
    ensure!(is_private || !encrypts, "a public key cannot have a password");
    ensure!(
        !no_password || !encrypts,
        "--no-password contradicts --encrypt and --new-password-file"
    );
    // A password that opened nothing can only be meant for what is written.
    let unused = context.password_file().filter(|_| is_private && !found.encrypted && !no_password);
    let new_password = arguments.new_password_file.as_ref().or(unused);

    let mut encoding = arguments.encoding.resolve(new_password, context)?;
    let key = arguments.protection.apply(found, &mut encoding, context);
    arguments.output.key(&key, &encoding)?;
    if key.loses_restrictions(encoding.format) {
        note(format_args!("this format does not say that the key is for {}", key.restrictions()));
    }
    Ok(())
}
