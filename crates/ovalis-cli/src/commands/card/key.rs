use anyhow::Result;
use ovalis_card::EciesCard;
use ovalis_keys::{Encoding, Format, PublicKey};

use super::Connection;
use crate::context::Context;
use crate::output::{Content, Output};

/// Print the card's public key as PEM
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ovalis card key -o card.pem")]
pub struct Arguments {
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: Arguments, _: &Context) -> Result<()> {
    let key = EciesCard::select(&mut arguments.connection.open()?)?.public_key()?;
    print_key(key, &arguments.output)
}

pub(super) fn print_key(key: ovalis::PublicKey, output: &Output) -> Result<()> {
    output.write(&PublicKey::from(key).encode(&Encoding::new(Format::Pem))?, Content::PublicKey)
}
