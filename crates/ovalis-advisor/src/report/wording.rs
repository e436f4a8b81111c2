//! The words that the page, the terminal and the spreadsheet share.

use std::collections::HashMap;

use crate::{
    Capability, Family, Key, Protocol, Status,
    advice::{Advice, Part, Placing, Ranking, Scaling, Verdict},
    duration,
    fit::Estimate,
    significant,
};

pub(super) const LABELS: &str = "A time is measured, interpolated between sizes, extrapolated beyond \
    them, or a bound from another operation; a total has the loosest label of its steps. Support was \
    seen to work, only allocated by a test, or only specified.";

pub(super) const BANDS: &str = "Ranges are meant to hold the truth nine times in ten. They do not \
    say that a device takes keys of that size.";

pub(super) const SUPPORT_KEY: &str = "● seen to work, ◐ allocated, ○ specified, each with its largest \
    size in bits; * only through a workaround; ✕ no; ? unknown. Curves are prime, but for the one \
    column of ECDSA on binary curves.";

/// A cell of the support matrix.
pub(super) fn support_cell(capability: &Capability) -> String {
    let sign = match capability.status {
        Status::Works => "●",
        Status::Allocated => "◐",
        Status::Specified => "○",
        Status::Unknown => "?",
        Status::No => "✕",
    };
    let size = capability.up_to.map_or(String::new(), |bits| format!(" {bits}"));
    let is_indirect = capability.status.is_available() && capability.workaround.is_some();
    format!("{sign}{size}{}", if is_indirect { "*" } else { "" })
}

pub(super) fn conditions(protocol: &Protocol) -> String {
    let conditions = [
        Some(
            protocol.budget_ms.map_or("No budget".into(), |ms| format!("Budget {}", duration(ms))),
        ),
        Some(format!("link {} kbit/s", significant(protocol.link_bps / 1e3, 4))),
        protocol.ram.map(|bytes| format!("{bytes} bytes of RAM")),
        protocol.persistent.map(|bytes| format!("{bytes} bytes of persistent memory")),
        protocol.java_card.as_ref().map(|version| format!("Java Card {version}")),
    ];
    conditions.into_iter().flatten().collect::<Vec<_>>().join(", ") + "."
}

pub(super) fn ranking_title(ranking: &Ranking) -> String {
    let title = |key: &Key| match key.strength {
        Some(strength) => format!("{} ({strength}-bit strength)", key.name),
        None => format!("{} (under 80-bit strength)", key.name),
    };
    ranking.key.as_ref().map_or("All steps".into(), title)
}

pub(super) fn scaling_title(scaling: &Scaling) -> String {
    let title = scaling.operation.title(Some(scaling.family));
    if scaling.family == Family::Rsa {
        title.into()
    } else {
        format!("{title}, {}", scaling.family)
    }
}

/// How many devices have each verdict.
pub(super) fn tally(ranking: &Ranking) -> String {
    use Verdict::*;
    let counts =
        [Fits, Borderline, Unconfirmed, Unknown, Out].into_iter().filter_map(
            |verdict| match ranking
                .devices
                .iter()
                .filter(|placing| placing.verdict == verdict)
                .count()
            {
                0 => None,
                count @ 2.. if verdict == Fits => Some(format!("{count} fit")),
                count => Some(format!("{count} {verdict}")),
            },
        );
    counts.collect::<Vec<_>>().join(", ")
}

pub(super) fn not_counted(ranking: &Ranking) -> Option<String> {
    let steps = ranking.not_counted.join(", ");
    (!steps.is_empty()).then(|| format!("The host's steps are not counted: {steps}."))
}

/// The devices that have a total to show against the budget.
pub(super) fn contenders(ranking: &Ranking) -> impl Iterator<Item = (&Placing, Estimate)> {
    let placings = ranking.devices.iter().filter(|placing| placing.verdict <= Verdict::Unconfirmed);
    placings.filter_map(|placing| Some((placing, placing.total_ms?)))
}

/// The fastest device that runs the protocol.
pub(super) fn winner(ranking: &Ranking) -> Option<(&Placing, Estimate)> {
    contenders(ranking).next().filter(|(placing, _)| placing.rank.is_some())
}

pub(super) fn range(time: Estimate) -> String {
    format!("{} to {}", duration(time.low), duration(time.high))
}

pub(super) fn part_time(part: &Part) -> String {
    part.time_ms.map_or("unknown".into(), |time| format!("{} {}", duration(time.value), time.basis))
}

/// The steps to show: none if no step has a time.
pub(super) fn breakdown(placing: &Placing) -> &[Part] {
    let has_time = placing.breakdown.iter().any(|part| part.time_ms.is_some());
    if has_time { &placing.breakdown } else { &[] }
}

/// Why a device is out or unknown, and whatever is known of its time.
pub(super) fn why(placing: &Placing) -> String {
    let time = match (placing.total_ms, placing.at_least_ms) {
        (Some(total), _) => {
            format!("; it would take {} ({}, {})", duration(total.value), range(total), total.basis)
        }
        (None, Some(least)) => format!("; the rest takes at least {}", duration(least)),
        (None, None) => String::new(),
    };
    placing.reasons.join("; ") + &time
}

/// The devices that have this verdict, in groups. Devices without times are grouped if they have
/// the same reasons.
pub(super) fn grouped(ranking: &Ranking, verdict: Verdict) -> Vec<(&Placing, Vec<&str>)> {
    let mut groups: Vec<(&Placing, Vec<&str>)> = vec![];
    let mut shared = HashMap::new();
    for placing in ranking.devices.iter().filter(|placing| placing.verdict == verdict) {
        let mut at = groups.len();
        if breakdown(placing).is_empty() {
            at = *shared.entry((&placing.reasons, &placing.workarounds)).or_insert(at);
        }
        match groups.get_mut(at) {
            Some(group) => group.1.push(&placing.device),
            None => groups.push((placing, vec![&placing.device])),
        }
    }
    groups
}

/// The notes on steps and the workarounds, each once, in the order that they are met.
#[derive(Default)]
pub(super) struct Footnotes<'a> {
    pub(super) notes: Vec<&'a str>,
    numbers: HashMap<&'a str, usize>,
}

impl<'a> Footnotes<'a> {
    pub(super) fn of(advice: &'a Advice) -> Self {
        let Self { mut notes, mut numbers } = Self::default();
        for placing in advice.rankings.iter().flat_map(|ranking| &ranking.devices) {
            for note in
                breakdown(placing).iter().flat_map(|part| &part.notes).chain(&placing.workarounds)
            {
                numbers.entry(note).or_insert_with(|| {
                    notes.push(note);
                    notes.len()
                });
            }
        }
        Self { notes, numbers }
    }

    /// The notes' numbers, from 1.
    pub(super) fn numbers(&self, notes: &[String]) -> Vec<usize> {
        notes.iter().filter_map(|note| self.numbers.get(note.as_str()).copied()).collect()
    }
}
