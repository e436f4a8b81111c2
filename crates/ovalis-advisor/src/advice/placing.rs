//! One device's result for a protocol and a key.

use std::{collections::HashSet, fmt};

use serde::Serialize;

use super::assess::{Assessments, Subject, assess_side};
use super::{needs, timing::Timed};
use crate::{
    Key, Kind, Operation, Protocol, Side, Status, Step, duration,
    fit::{Basis, Estimate},
};

/// The bit times that one byte takes on the link: likeliest, least and most. They are 11 with T=1
/// (ISO 7816-3), 9 on a contactless link, and 12 with T=0.
const BIT_TIMES: (f64, f64, f64) = (11.0, 9.0, 12.0);
/// Each command carries up to 255 bytes, with a header of 5, a status of 2 and two frames of 4.
const COMMAND_DATA: u64 = 255;
const COMMAND_OVERHEAD: u64 = 15;

/// Where a device stands, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It runs every step, and the whole range is within the budget.
    Fits,
    /// It runs every step, and the budget lies inside the range.
    Borderline,
    /// Its time is known, but some support or memory is not.
    Unconfirmed,
    /// Nothing rules it out, but some step has no time.
    Unknown,
    /// It lacks something, or the whole range is over the budget.
    Out,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Fits => "fits",
            Self::Borderline => "borderline",
            Self::Unconfirmed => "unconfirmed",
            Self::Unknown => "unknown",
            Self::Out => "out",
        })
    }
}

/// One device's result. Times are in milliseconds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Placing {
    /// Its place among the devices that fit or are borderline, from 1.
    pub rank: Option<usize>,
    /// The device's name.
    pub device: String,
    /// What sort of thing it is.
    pub kind: Kind,
    /// Where it stands.
    pub verdict: Verdict,
    /// The weakest evidence for any step.
    pub support: Status,
    /// The total, if every step has a time. If only the key's size rules the device out, this is
    /// what it would take.
    pub total_ms: Option<Estimate>,
    /// If there is no total: a lower bound, from those steps that have a time.
    pub at_least_ms: Option<f64>,
    /// The steps. Empty for a device that lacks an operation.
    pub breakdown: Vec<Part>,
    /// The bytes sent over the link, with the commands' overhead. Those of a step whose measured
    /// time already includes transmission are left out.
    pub link_bytes: u64,
    /// Their time, by a model of the link.
    pub link_ms: f64,
    /// Why it is out, or what is unknown.
    pub reasons: Vec<String>,
    /// The workarounds that its time relies on or, if it is out, that might be tried.
    pub workarounds: Vec<String>,
}

/// One step of a breakdown.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Part {
    /// The step in words, such as "3 × ECDSA verify".
    pub step: String,
    /// Its operation.
    pub operation: Operation,
    /// Who runs it.
    pub side: Side,
    /// How many times.
    pub count: u32,
    /// The evidence that it runs.
    pub support: Status,
    /// The time of all its runs; absent if unknown.
    pub time_ms: Option<Estimate>,
    /// How the time was obtained, and any doubt about it.
    pub notes: Vec<String>,
}

/// A step in words. `key` is the one being ranked for.
pub(super) fn title(step: &Step, operation: Operation, key: Option<&Key>) -> String {
    let count = if step.count == 1 { String::new() } else { format!("{} × ", step.count) };
    let title = operation.title(step.key.as_ref().or(key).map(|key| key.family));
    let own_key = step.key.as_ref().map_or(String::new(), |key| format!(" on {}", key.name));
    format!("{count}{title}{own_key}")
}

/// Each text once, in the order that they are met.
fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.filter(|text| !seen.contains(text) && seen.insert(text.clone())).collect()
}

/// Runs the steps on a device and, if there is one, a host.
pub(super) fn place(
    protocol: &Protocol,
    steps: &[&Step],
    key: Option<&Key>,
    timed: &Timed,
    host: Option<&Assessments>,
) -> Placing {
    let mut problems = needs::unmet(protocol, timed.device);
    let (mut breakdown, mut link_bytes, mut lacks_operation) = (vec![], 0, false);
    let mut workarounds = vec![];
    let own = assess_side(steps, key, Side::Device, timed);
    for step in steps {
        let mut bytes = step.bytes_moved(step.key.as_ref().or(key));
        let runner = if step.side == Side::Host { host } else { Some(&own) };
        if let Some((subject, runner)) = Subject::of(step, key).zip(runner) {
            let (operation, found) = (subject.operation, &runner[&subject]);
            let whose = if step.side == Side::Host { "host: " } else { "" };
            problems.extend(
                found.obstacles.iter().map(|obstacle| (found.status, format!("{whose}{obstacle}"))),
            );
            workarounds.extend(found.workarounds.iter().map(|way| (found.status, way.clone())));
            lacks_operation |= found.status == Status::No && !found.too_large;

            let mut notes = vec![];
            if let Some(figure) = &found.figure {
                notes = distinct(figure.notes.iter().cloned());
                if figure.includes_transmission {
                    notes.push("the time includes its transmission".into());
                    bytes = 0;
                }
            }
            breakdown.push(Part {
                step: format!("{whose}{}", title(step, operation, key)),
                operation,
                side: step.side,
                count: step.count,
                support: found.status,
                time_ms: found
                    .figure
                    .as_ref()
                    .map(|figure| figure.estimate.times(step.count.into())),
                notes,
            });
        }
        let framed = bytes + bytes.div_ceil(COMMAND_DATA) * COMMAND_OVERHEAD;
        link_bytes = framed.saturating_mul(step.count.into()).saturating_add(link_bytes);
    }

    let [value, low, high] = [BIT_TIMES.0, BIT_TIMES.1, BIT_TIMES.2]
        .map(|bits| link_bytes as f64 * bits / protocol.link_bps * 1e3);
    let link = Estimate { value, low, high, basis: Basis::Measured };
    let statuses = breakdown.iter().map(|part| part.support).chain(problems.iter().map(|p| p.0));
    let support = statuses.max().unwrap_or(Status::Works);
    if lacks_operation {
        breakdown = vec![];
    }
    let times = || breakdown.iter().filter_map(|part| part.time_ms);
    let known = times().fold(link, Estimate::plus);
    let complete = !lacks_operation && times().count() == breakdown.len();

    let budget = protocol.budget_ms.unwrap_or(f64::INFINITY);
    if known.low > budget && !lacks_operation {
        let (least, budget) = (duration(known.low), duration(budget));
        problems.push((Status::No, format!("over budget: at least {least} of {budget}")));
    }
    let gaps: [(_, fn(&Part) -> _); 2] = [
        ("support unknown for", |part| part.support == Status::Unknown),
        ("no time for", |part| part.support.is_available() && part.time_ms.is_none()),
    ];
    for (gap, has_gap) in gaps {
        let parts = breakdown.iter().filter(|part| has_gap(part));
        let titles =
            distinct(parts.map(|part| part.step.replace(&format!("{} × ", part.count), "")));
        if !titles.is_empty() {
            problems.insert(0, (Status::Unknown, format!("{gap} {}", titles.join(", "))));
        }
    }
    let verdict = match support {
        _ if problems.iter().any(|problem| problem.0 == Status::No) => Verdict::Out,
        _ if !complete => Verdict::Unknown,
        Status::Unknown => Verdict::Unconfirmed,
        _ if known.high > budget => Verdict::Borderline,
        _ => Verdict::Fits,
    };

    // For a device that is out, report only what rules it out, and the workarounds for that.
    let relevant = |list: Vec<(Status, String)>| {
        let kept = list.into_iter().filter(|item| verdict != Verdict::Out || item.0 == Status::No);
        distinct(kept.map(|item| item.1))
    };
    Placing {
        rank: None,
        device: timed.device.name.clone(),
        kind: timed.device.kind,
        verdict,
        support,
        total_ms: complete.then_some(known),
        at_least_ms: (!complete && times().count() > 0).then_some(known.low),
        link_bytes,
        link_ms: link.value,
        reasons: relevant(problems),
        workarounds: relevant(workarounds),
        breakdown,
    }
}
