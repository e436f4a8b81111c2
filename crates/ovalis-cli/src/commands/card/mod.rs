use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, bail};
use ovalis_card::{Channel, EciesCard, Error, Generation, Pcsc, Simulator, Suite};

use crate::context::{Context, data_folder};
use crate::password;
use crate::report::{check_failed, note};

mod bench;
mod decrypt;
mod encrypt;
mod key;
mod keygen;
mod probe;
mod readers;

/// Use, probe and time a smart card
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ovalis card probe --reader simulator --curve P-256")]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

subcommands! {
    Readers => readers,
    Keygen => keygen,
    Key => key,
    Encrypt => encrypt,
    Decrypt => decrypt,
    Probe => probe,
    Bench => bench,
}

/// The library's errors are taken out of the card's, so that they get their status and way out.
pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    arguments.command.run(context).map_err(|error| match error.downcast() {
        Ok(Error::Library(cause @ ovalis::Error::Decryption(_))) => check_failed(cause),
        Ok(Error::Library(cause)) => cause.into(),
        Ok(error @ Error::HasKey) => anyhow!("{error}; add --force to destroy it"),
        Ok(error @ Error::Wear(_)) => {
            anyhow!("{error}; time less with --curve, --operation or --repeats, or add --force")
        }
        Ok(other) => other.into(),
        Err(other) => other,
    })
}

/// Which card, and how to talk to it.
#[derive(clap::Args)]
#[group(skip)]
struct Connection {
    /// A reader's name or a part of it, or simulator [default: the only one with a card]
    #[arg(long, value_name = "NAME")]
    reader: Option<String>,
    /// Print each APDU to standard error, with the PIN and secrets hidden
    #[arg(long)]
    trace: bool,
    /// Send long commands as extended APDUs, and not in chains
    #[arg(long)]
    extended: bool,
}

impl Connection {
    fn open(&self) -> Result<Channel> {
        let name = self.reader.as_deref();
        let mut channel = if name.is_some_and(|name| name.eq_ignore_ascii_case(Simulator::NAME)) {
            if Simulator::needs_building() {
                note("building the applets for the simulator, which can take a minute");
            }
            Channel::new(Simulator::start(&card_file("simulator.txt")?, Generation::Modern)?)
        } else {
            Channel::new(Pcsc::load()?.connect(name)?)
        };
        if self.extended {
            channel = channel.with_extended_apdus();
        }
        if self.trace {
            // There is nowhere to report a failure to.
            channel = channel.with_trace(|line| drop(writeln!(std::io::stderr(), "{line}")));
        }
        Ok(channel)
    }
}

fn card_file(name: &str) -> Result<PathBuf> {
    let folder = data_folder()?.join("cards");
    // Java cannot give the simulator's file a protected access list, so it inherits a private one.
    #[cfg(windows)]
    std::fs::create_dir_all(&folder)
        .and_then(|()| crate::output::AccessList::private_folder()?.give_to_folder(&folder))
        .with_context(|| format!("cannot make {} private", folder.display()))?;
    Ok(folder.join(name))
}

fn unlock(card: &mut EciesCard, context: &Context) -> Result<()> {
    let prompt = format!("PIN (tries left: {})", card.state().tries_left);
    let pin = password::ask(context.password_file(), &prompt)?;
    Ok(card.unlock(&pin.context("give the card's PIN with --password-file")?)?)
}

/// `--scheme`.
#[derive(clap::Args)]
#[group(skip)]
struct SuiteOption {
    /// modern, or java-card for the paper's suite
    #[arg(long, value_name = "S", default_value = "modern")]
    scheme: String,
}

impl SuiteOption {
    fn load(&self) -> Result<Suite> {
        let is_named = |suite: &Suite| ovalis_names::same(suite.name(), &self.scheme);
        match [Suite::Modern, Suite::JavaCard].into_iter().find(is_named) {
            Some(suite) => Ok(suite),
            None => bail!("a card's schemes are modern and java-card"),
        }
    }
}
