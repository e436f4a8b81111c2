//! The rankings as CSV.

use std::collections::HashMap;

use super::wording::part_time;
use crate::advice::{Advice, Placing};
use crate::text::one_line;

const HEADINGS: [&str; 15] = [
    "key",
    "rank",
    "device",
    "kind",
    "verdict",
    "support",
    "total_ms",
    "low_ms",
    "high_ms",
    "basis",
    "link_ms",
    "breakdown",
    "reasons",
    "workarounds",
    "source",
];

/// One row for each key and device. An unknown time is an empty cell.
pub fn advice_csv(advice: &Advice) -> Vec<u8> {
    // The byte-order mark tells Excel that this is UTF-8.
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer("\u{feff}".as_bytes().to_vec());
    let mut write = |cells: [String; 15]| {
        writer.write_record(cells.map(as_text)).expect("writing to memory cannot fail");
    };
    write(HEADINGS.map(String::from));
    let sources: HashMap<_, _> =
        advice.devices.iter().map(|profile| (&profile.name, &*profile.source)).collect();
    for ranking in &advice.rankings {
        let key = ranking.key.as_ref().map_or("", |key| &key.name);
        for placing in &ranking.devices {
            write(row(key, placing, sources.get(&placing.device).unwrap_or(&"")));
        }
    }
    writer.into_inner().expect("writing to memory cannot fail")
}

fn row(key: &str, placing: &Placing, source: &str) -> [String; 15] {
    let number = |value: Option<f64>| value.map_or(String::new(), |value| format!("{value:.3}"));
    let total = placing.total_ms;
    let parts = placing.breakdown.iter().map(|part| format!("{}: {}", part.step, part_time(part)));
    [
        key.into(),
        placing.rank.map_or(String::new(), |rank| rank.to_string()),
        placing.device.clone(),
        placing.kind.to_string(),
        placing.verdict.to_string(),
        placing.support.to_string(),
        number(total.map(|total| total.value)),
        number(total.map(|total| total.low).or(placing.at_least_ms)),
        number(total.map(|total| total.high)),
        total.map_or(String::new(), |total| total.basis.to_string()),
        number(Some(placing.link_ms)),
        parts.collect::<Vec<_>>().join(" | "),
        placing.reasons.join(" | "),
        placing.workarounds.join(" | "),
        source.into(),
    ]
}

/// Puts an apostrophe before a cell that a spreadsheet would otherwise run as a formula.
fn as_text(cell: String) -> String {
    let cell = one_line(&cell);
    if cell.starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}
