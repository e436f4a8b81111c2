use anyhow::Result;
use ovalis_keys::{Algorithm, Bare, Buffer, Container, Message, SignatureFormat, limits};

use crate::context::Context;
use crate::input::Input;
use crate::options::{CurveOption, SignatureOptions, one_of};
use crate::output::{BinaryOutput, Content};
use crate::report::warn;

/// Sign a message
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ovalis sign --key private.pem message.txt -o message.sig")]
pub struct Arguments {
    /// The message
    file: Input,
    /// The private key
    #[arg(long)]
    key: Input,
    #[command(flatten)]
    curve: CurveOption,
    /// FILE is the digest of the message: bytes, hex, or a line of sha256sum or openssl dgst
    #[arg(long)]
    prehashed: bool,
    /// Use no randomness (RFC 6979)
    #[arg(long)]
    deterministic: bool,
    /// The encoding of an ECDSA signature, where raw is r||s
    #[arg(long, default_value = "der", value_parser = one_of(SignatureFormat::ALL))]
    format: SignatureFormat,
    #[command(flatten)]
    options: SignatureOptions,
    #[command(flatten)]
    output: BinaryOutput,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    let found = context.key(&arguments.key, arguments.curve.load()?.as_ref(), Bare::Private)?;
    let is_bare = found.container == Container::Bare;
    let key = context.require_private(&arguments.key, found)?;

    let mut options = arguments.options.signing();
    (options.deterministic, options.format) = (arguments.deterministic, arguments.format);
    let algorithm = key.algorithm();
    let signature = if arguments.prehashed {
        let digest;
        (digest, options.hash) = arguments.file.digest(options.hash, &algorithm)?;
        key.sign(Message::Digest(&digest), &options)?
    } else if matches!(algorithm, Algorithm::EdDsa(_)) && !options.ph {
        key.sign(Message::Bytes(&whole_message(&arguments.file)?), &options)?
    } else {
        arguments.file.with_message(|message| key.sign(message, &options))?
    };
    if is_bare && arguments.deterministic && matches!(algorithm, Algorithm::Ec(_)) {
        warn(
            "RFC 6979 does not bind the curve: signing with this scalar on a second curve can give it away",
        );
    }
    arguments.output.bytes(&signature, Content::Ordinary)
}

/// Plain EdDSA reads the message twice. A pipe shows its length only as it is read, so its limit is
/// one that is soon reached.
fn whole_message(input: &Input) -> Result<Buffer> {
    let limit = if input.is_file() { limits::EDDSA_MESSAGE } else { limits::PLAINTEXT };
    input.read_or_advise(limit, "for plain EdDSA; --ph has no limit")
}
