//! What a heading says about its column.

use super::units::Unit;

const SIZE_WORDS: [&str; 6] = ["size", "sizes", "length", "keysize", "keylength", "modulus"];
const TIME_WORDS: [&str; 6] = ["time", "times", "duration", "latency", "runtime", "elapsed"];
const SPREAD_WORDS: [&str; 8] =
    ["sd", "std", "stdev", "stddev", "deviation", "variance", "spread", "error"];
const COUNT_WORDS: [&str; 8] =
    ["count", "iterations", "operations", "ops", "repetitions", "run", "runs", "samples"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Sizes,
    Times,
    /// A spread, a rate, a count or a row number.
    Neither,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Heading {
    pub(super) role: Option<Role>,
    /// The one unit that it names.
    pub(super) unit: Option<Unit>,
}

impl Heading {
    pub(super) fn read(text: &str) -> Self {
        // Outside brackets, "min" is the minimum.
        let text = text.to_lowercase().replace("(min)", " minutes").replace("[min]", " minutes");
        let text = text.replace('/', " per ");
        let all: Vec<&str> = text
            .split(|c: char| !c.is_alphanumeric() && !"'’".contains(c))
            .filter(|word| !word.is_empty() && *word != "min")
            .collect();
        // In "sign, 256 bytes" the unit belongs to the number, and not to the column.
        let follows_number = |at: usize| at > 0 && all[at - 1].parse::<u64>().is_ok();
        let words: Vec<&str> =
            (0..all.len()).filter(|&at| !follows_number(at)).map(|at| all[at]).collect();

        let says = |list: &[&str]| words.iter().any(|word| list.contains(word));
        let units = || words.iter().map(|word| Unit::named(word));
        let says_time = says(&TIME_WORDS) || matches!(words[..], ["t", ..] | ["y"]);
        let is_rate = words.windows(2).any(|pair| matches!(pair, ["per", "s" | "sec" | "second"]));
        // "times run" is a count, but "run time" is a time.
        let is_measure = says(&["time"]) || units().any(|unit| unit.is_time() || unit.is_size());
        let is_count = says(&COUNT_WORDS) && !is_measure && !says(&SIZE_WORDS);
        let role = if says(&SPREAD_WORDS) || is_count || (is_rate && !says_time) {
            Some(Role::Neither)
        } else if says_time || units().any(Unit::is_time) {
            Some(Role::Times)
        } else {
            let says_size = says(&SIZE_WORDS) || matches!(words[..], ["x" | "n"]);
            (says_size || units().any(Unit::is_size)).then_some(Role::Sizes)
        };

        let mut own = units().filter(|unit| match role {
            Some(Role::Sizes) => unit.is_size(),
            _ => unit.is_time() && (says_time || !is_rate),
        });
        let unit = own.next().filter(|first| own.all(|other| other == *first));
        Self { role, unit }
    }
}
