use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ovalis::Hash;
use ovalis_card::Error;
use ovalis_card::probe::{self, Finding, Plan, Progress, Report};
use ovalis_keys::armor::to_hex;
use serde_json::json;

use super::{Connection, card_file};
use crate::context::Context;
use crate::options::CurveName;
use crate::output::Output;
use crate::report::note;

const WIDTH: usize = 100;

/// Find out what the card really does: each answer is confirmed on the host
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ovalis card probe --curve P-256,brainpoolP256r1 --rsa 2048")]
pub struct Arguments {
    #[command(flatten)]
    scope: Scope,
    /// Also send the card points that are not valid, to test its own check. Some cards lock up
    #[arg(long)]
    test_point_check: bool,
}

/// What `probe` and `bench` share.
#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Scope {
    /// Only these curves [default: every curve, size of RSA, hash and cipher]
    #[arg(long, value_name = "C", value_delimiter = ',')]
    curve: Vec<CurveName>,
    /// Only these sizes of RSA
    #[arg(long, value_name = "BITS", value_delimiter = ',')]
    rsa: Vec<u16>,
    /// Only these operations, such as keygen, derive or sha256
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    operation: Vec<String>,
    /// Go on from where the last run in this reader stopped
    #[arg(long)]
    resume: bool,
    /// What to call the card [default: its ATR]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    connection: Connection,
    /// Report as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub output: Output,
}

/// A finished run, and the card that it was on.
pub(super) struct Run {
    pub report: Report,
    pub device: String,
    pub is_simulated: bool,
    atr: String,
}

pub fn run(Arguments { scope, test_point_check }: Arguments, _: &Context) -> Result<()> {
    let mut plan = Plan::default();
    plan.sends_bad_points = test_point_check;
    let run = scope.run("probe", plan)?;
    if !scope.json {
        return scope.output.text(&(run.heading() + &outcomes(run.report.findings.iter())));
    }
    scope.output.json(&json!({
        "version": 1,
        "device": run.device,
        "atr": run.atr,
        "simulated": run.is_simulated,
        "card": run.report.description,
        "findings": run.report.findings,
    }))
}

impl Scope {
    pub fn run(&self, command: &str, mut plan: Plan) -> Result<Run> {
        if !self.curve.is_empty() || !self.rsa.is_empty() {
            plan.curves = self.curve.iter().map(CurveName::load).collect::<Result<_>>()?;
            (plan.rsa_sizes, plan.symmetric) = (self.rsa.clone(), false);
        }
        plan.operations = self.operation.iter().map(|name| name.to_lowercase()).collect();
        plan.check()?;

        let mut channel = self.connection.open()?;
        let reader = to_hex(&Hash::SHA256.digest(channel.reader().name().as_bytes())[..4]);
        plan.journal = Some(card_file(&format!("{command}-{reader}.jsonl"))?);
        plan.resumes = self.resume;
        let bar = if self.connection.trace { ProgressBar::hidden() } else { ProgressBar::new(0) };
        let bar = bar
            .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?)
            .with_finish(ProgressFinish::AndClear);
        let report = probe::run(&mut channel, &plan, &mut |progress| match progress {
            Progress::Trying { subject, done, total, .. } => {
                bar.set_length(total as u64);
                bar.set_position(done as u64);
                bar.set_message(format!("{} {subject}", subject.key().unwrap_or_default()));
            }
            _ => bar.suspend(|| note("the card was reset or pulled; waiting for it")),
        });
        let report = report.map_err(|error| match error {
            Error::NoCard | Error::Interrupted => anyhow!("{error}; --resume goes on from here"),
            Error::Journal(_) if self.resume => {
                anyhow!("{error}; leave out --resume to start again")
            }
            other => other.into(),
        })?;

        let (atr, is_simulated) = (to_hex(channel.reader().atr()), channel.is_simulated());
        let default = || if is_simulated { "simulated card".into() } else { format!("card {atr}") };
        Ok(Run { report, device: self.name.clone().unwrap_or_else(default), is_simulated, atr })
    }
}

impl Run {
    pub fn heading(&self) -> String {
        let card = &self.report.description;
        let amount =
            |bytes| format!("{}{bytes} bytes", if bytes == 32767 { "at least " } else { "" });
        let mut text = format!(
            "{}: ATR {}, Java Card {}\nFree: {} of storage, {} of RAM\n",
            self.device,
            self.atr,
            card.java_card,
            amount(card.free_persistent),
            amount(card.free_ram),
        );
        if self.is_simulated {
            text += "This is a simulator: nothing below holds for a real card.\n";
        }
        text
    }
}

/// For each key, its operations gathered by how they ended.
pub(super) fn outcomes<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let findings: Vec<_> = findings.collect();
    let verdict = |finding: &Finding| match &finding.reason {
        Some(reason) => format!("{}: {reason}", finding.outcome),
        None => finding.outcome.to_string(),
    };
    let mut text = String::new();
    for on_key in findings.chunk_by(|a, b| a.subject.key() == b.subject.key()) {
        text += &format!("\n{}\n", on_key[0].subject.key().unwrap_or("without a key".into()));
        let mut groups: Vec<(String, Vec<String>)> = Vec::new();
        for finding in on_key {
            let (verdict, name) = (verdict(finding), finding.subject.to_string());
            match groups.iter_mut().find(|group| group.0 == verdict) {
                Some(group) => group.1.push(name),
                None => groups.push((verdict, vec![name])),
            }
        }
        for (verdict, names) in groups {
            text += &format!("  {verdict}\n{}\n", wrapped(&names));
        }
    }
    text
}

fn wrapped(names: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() + 3 <= WIDTH => *line += &format!(", {name}"),
            _ => lines.push(format!("    {name}")),
        }
    }
    lines.join(",\n")
}
