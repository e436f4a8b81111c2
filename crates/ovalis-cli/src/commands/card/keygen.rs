use anyhow::Result;
use ovalis_card::EciesCard;

use super::key::print_key;
use super::{Connection, unlock};
use crate::context::Context;
use crate::options::CurveName;
use crate::output::Output;

const AFTER_HELP: &str = "\
If the card has a key already, --force destroys it.

Example:
  ovalis card keygen --curve P-256 -o card.pem";

/// Make a key on the card, and print the public key
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// The curve: a name, an OID or a parameter file
    #[arg(long, value_name = "C")]
    curve: CurveName,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    let curve = arguments.curve.load()?;
    EciesCard::check_curve(&curve, context.policy())?;
    arguments.output.check_for_key()?;

    let mut channel = arguments.connection.open()?;
    let mut card = EciesCard::select(&mut channel)?;
    if arguments.output.is_forced() {
        card.allow_key_loss();
    }
    card.check_key_loss()?;
    unlock(&mut card, context)?;
    let key = card.generate_key(&curve, context.policy())?;
    print_key(key, &arguments.output)
}
