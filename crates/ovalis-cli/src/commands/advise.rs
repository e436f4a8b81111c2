use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use ovalis_advisor::advice::{Options, advise};
use ovalis_advisor::{Key, Protocol, Quantity, report};

use super::device::{Sources, note_simulators};
use crate::context::Context;
use crate::input::Input;
use crate::output::Output;
use crate::report::note;

/// Rank cards, chips and cores for a protocol
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ovalis advise pace --html report.html")]
pub struct Arguments {
    #[arg(help = format!("A TOML file, or one of: {}", built_in_names()))]
    protocol: OsString,
    /// Compare these curves or RSA sizes, such as P-384 or rsa3072; repeats
    #[arg(long, value_name = "C", value_delimiter = ',')]
    curve: Vec<Key>,
    /// Compare curves and RSA of this strength: 80, 112, 128, 192 or 256
    #[arg(long, value_name = "BITS")]
    strength: Option<u32>,
    /// The time allowed, such as 800ms
    #[arg(long, value_name = "TIME", value_parser = |text: &str| Quantity::Time.parse(text))]
    budget: Option<f64>,
    /// The speed of the link, such as 424kbit/s
    #[arg(long, value_name = "SPEED", value_parser = |text: &str| Quantity::Link.parse(text))]
    link: Option<f64>,
    /// The clock of devices that were timed in cycles, such as 64MHz
    #[arg(long, value_name = "FREQUENCY", value_parser = |text: &str| Quantity::Clock.parse(text))]
    clock: Option<f64>,
    #[command(flatten)]
    sources: Sources,
    /// Only devices whose names contain this; repeats
    #[arg(long, value_name = "NAME")]
    device: Vec<String>,
    /// The device that runs the host's steps [default: they are not counted]
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// Rank simulators too
    #[arg(long)]
    simulators: bool,
    /// Also print time against key size, the support matrix and the sources
    #[arg(long)]
    full: bool,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the rankings for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print a built-in protocol's file, to start your own from
    #[arg(long)]
    show: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: Arguments, _: &Context) -> Result<()> {
    let output = &arguments.output;
    if arguments.show {
        let text = Protocol::built_in_text(&arguments.protocol.to_string_lossy());
        return output.text(text.with_context(|| format!("--show takes {}", built_in_names()))?);
    }
    let mut protocol = load(&arguments.protocol)?;
    protocol.budget_ms = arguments.budget.or(protocol.budget_ms);
    protocol.link_bps = arguments.link.unwrap_or(protocol.link_bps);
    let mut keys = arguments.curve;
    for key in arguments.strength.map(Key::of_strength).transpose()?.unwrap_or_default() {
        if protocol.suits(&key) {
            keys.push(key);
        } else {
            note(format_args!("left out {}, which cannot run this protocol", key.name));
        }
    }
    if !keys.is_empty() {
        protocol.keys = keys;
    }

    let mut options = Options::default();
    options.devices = arguments.device;
    options.host = arguments.host;
    options.simulators = arguments.simulators;
    options.clock_hz = arguments.clock;
    let advice = advise(&protocol, &arguments.sources.inventory()?, &options)?;
    note_simulators(advice.simulators_left_out);
    if let Some(path) = &arguments.html {
        output.also(path, report::advice_html(&advice).as_bytes())?;
    }
    if let Some(path) = &arguments.csv {
        output.also(path, &report::advice_csv(&advice))?;
    }
    if arguments.json {
        output.json(&advice)
    } else {
        output.text(&report::advice_text(&advice, arguments.full))
    }
}

fn built_in_names() -> String {
    Protocol::built_in_names().collect::<Vec<_>>().join(", ")
}

/// A built-in name is refused if a file of that name holds another protocol; `./pace` is the file.
fn load(argument: &OsString) -> Result<Protocol> {
    let name = argument.to_string_lossy();
    let input = Input::from(argument.clone());
    let read =
        || Protocol::parse(&input.read(Protocol::MAX_BYTES)?).with_context(|| input.to_string());
    if let Some(protocol) = Protocol::built_in(&name).filter(|_| !name.contains(['/', '\\', '.'])) {
        ensure!(
            !(input.is_file() && read().is_ok_and(|own| own != protocol)),
            "{name} is both a built-in protocol and a file that differs; give ./{name} for the file, \
             or rename it"
        );
        return Ok(protocol);
    }
    ensure!(
        !matches!(&input, Input::File(path) if !path.exists()),
        "{input} is neither a file nor a built-in protocol; those are {}",
        built_in_names()
    );
    read()
}
