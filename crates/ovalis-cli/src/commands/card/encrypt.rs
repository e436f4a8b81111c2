use anyhow::{Result, bail};
use ovalis_card::EciesCard;
use ovalis_keys::{Method, Operation, PublicMaterial, limits};

use super::{Connection, SuiteOption, unlock};
use crate::context::Context;
use crate::input::Input;
use crate::options::CurveOption;
use crate::output::{BinaryOutput, Content};

/// Encrypt a short message on the card
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ovalis card encrypt --key public.pem message.txt -o message.enc"
)]
pub struct Arguments {
    /// The plaintext: up to 1,024 bytes, or 512 on an old card
    file: Input,
    /// The recipient's public key, on the curve of the card's own key
    #[arg(long)]
    key: Input,
    #[command(flatten)]
    curve: CurveOption,
    #[command(flatten)]
    suite: SuiteOption,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    output: BinaryOutput,
}

pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    let (suite, policy) = (arguments.suite.load()?, context.policy());
    let key = context.public_key(&arguments.key, arguments.curve.load()?.as_ref())?;
    let PublicMaterial::Ec(recipient) = key.material() else {
        bail!("the card cannot encrypt to a key of {}", key.algorithm())
    };
    key.restrictions().check(Operation::Encrypt, Method::Ecdh).map_err(ovalis_keys::Error::from)?;
    suite.dialect().check_policy(policy)?;
    EciesCard::check_curve(recipient.curve(), policy)?;
    let plaintext = arguments.file.read(limits::KEY_FILE)?;

    let mut channel = arguments.connection.open()?;
    let mut card = EciesCard::select(&mut channel)?;
    // A card without a key has nothing to lose by taking the recipient's curve.
    if !card.state().has_key && card.state().curve.as_ref() != Some(recipient.curve()) {
        unlock(&mut card, context)?;
        card.load_curve(recipient.curve(), policy)?;
    }
    let message = card.encrypt(suite, recipient, &plaintext, policy)?;
    arguments.output.bytes(&message, Content::Ordinary)
}
