use anyhow::Result;
use ovalis_card::probe::{Finding, Outcome, Plan, Summary};

use super::probe::{Scope, outcomes};
use crate::context::Context;
use crate::output::table;
use crate::report::note;

const TIMES: &str = "key|operation|median|95% interval|mean|deviation|loop|round trip";
const DISTRIBUTION: &str = "key|least|lower quartile|median|upper quartile|greatest";
const METHOD: &str = "\
Times are in ms. The round trip is the median of whole commands; all else is the full loop minus the
empty loop.";

/// Time everything that the card does correctly
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ovalis card bench --curve P-256 --json | ovalis device import -"
)]
pub struct Arguments {
    #[command(flatten)]
    scope: Scope,
    /// How many times to time each operation
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeats: u16,
}

pub fn run(Arguments { scope, repeats }: Arguments, _: &Context) -> Result<()> {
    let mut plan = Plan::default();
    plan.repeats = repeats.into();
    plan.allows_wear = scope.output.is_forced();
    let run = scope.run("bench", plan)?;
    let findings = &run.report.findings;
    let failed = || findings.iter().filter(|finding| finding.outcome != Outcome::Supported);
    if scope.json {
        if let count @ 1.. = failed().count() {
            note(format_args!(
                "not supported, so not timed: {count}; `ovalis card probe` says why"
            ));
        }
        let records =
            findings.iter().flat_map(|found| found.records(&run.device, run.is_simulated));
        return scope.output.json(&records.collect::<Vec<_>>());
    }
    let keygens = findings.iter().filter(|finding| finding.subject.operation == "keygen");
    let text = [
        run.heading(),
        section(METHOD, TIMES, findings.iter().filter_map(times_row)),
        section("Key generation varies:", DISTRIBUTION, keygens.filter_map(distribution_row)),
        outcomes(failed()),
    ];
    scope.output.text(&text.concat())
}

fn section(title: &str, headings: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> =
        [headings.split('|').map(Into::into).collect()].into_iter().chain(rows).collect();
    if rows.len() == 1 { String::new() } else { format!("\n{title}\n\n{}", table(&rows)) }
}

fn times_row(finding: &Finding) -> Option<Vec<String>> {
    let times = finding.times.as_ref()?;
    let summary = Summary::of(&times.loop_difference)?;
    Some(vec![
        finding.subject.key().unwrap_or_default(),
        finding.subject.to_string(),
        if summary.median > 0.0 { figure(summary.median) } else { "too short".into() },
        summary.interval.map_or("-".into(), |ends| ends.map(figure).join(" to ")),
        figure(summary.mean),
        summary.deviation.map_or("-".into(), figure),
        times.loop_count.to_string(),
        figure(Summary::of(&times.round_trip)?.median),
    ])
}

fn distribution_row(finding: &Finding) -> Option<Vec<String>> {
    let summary = Summary::of(&finding.times.as_ref()?.loop_difference)?;
    Some(finding.subject.key().into_iter().chain(summary.quartiles.map(figure)).collect())
}

/// Three digits or more.
fn figure(value: f64) -> String {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 5.0) as usize;
    format!("{value:.decimals$}")
}
