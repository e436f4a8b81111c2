use anyhow::Result;
use ovalis_card::EciesCard;
use ovalis_keys::{Algorithm, Scheme, armor, limits};

use super::{Connection, SuiteOption, unlock};
use crate::context::Context;
use crate::input::Input;
use crate::output::{BinaryOutput, Content};

/// Decrypt a message with the card's key
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ovalis card decrypt message.enc")]
pub struct Arguments {
    /// The encrypted message, as bytes or text
    file: Input,
    #[command(flatten)]
    suite: SuiteOption,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    output: BinaryOutput,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    let suite = arguments.suite.load()?;
    let mut message = arguments.file.read(limits::KEY_FILE)?;
    // A message starts with an uncompressed point, and text never does.
    if message.first() != Some(&4) {
        message = armor::remove(&message).unwrap_or(message);
    }

    let mut channel = arguments.connection.open()?;
    let mut card = EciesCard::select(&mut channel)?;
    card.check_message(suite, &message)?;
    unlock(&mut card, context)?;
    let plaintext = card.decrypt(suite, &message)?;

    let algorithm = card.state().curve.clone().map(Algorithm::on);
    context.warn_if_legacy(algorithm.as_ref(), &Scheme::Ecies(*suite.dialect()));
    arguments.output.bytes(&plaintext, Content::Secret)
}
