//! The units of a table's sizes and times.

use crate::Quantity;

/// Units convert only within one measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Measure {
    /// Bits and bytes.
    Length,
    /// A length with a prefix, which may stand for 1000 or for 1024.
    PrefixedLength,
    Time,
    Cycles,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Unit {
    pub(super) name: &'static str,
    pub(super) measure: Measure,
    /// In bits or milliseconds.
    scale: f64,
}

impl Unit {
    pub(super) const BITS: Self = Self { name: "bits", measure: Measure::Length, scale: 1.0 };
    pub(super) const BYTES: Self = Self { name: "bytes", measure: Measure::Length, scale: 8.0 };

    pub(super) fn named(word: &str) -> Self {
        let word = word.to_lowercase();
        let (name, measure, scale) = match (&*word, Quantity::Time.scale(&word)) {
            (_, Some(ms)) => {
                let is_same = |name: &&str| Quantity::Time.scale(name) == Some(ms);
                let name = ["ns", "µs", "ms", "s"].into_iter().find(is_same);
                (name.unwrap_or("minutes"), Measure::Time, ms)
            }
            ("bit" | "bits", _) => return Self::BITS,
            ("byte" | "bytes", _) => return Self::BYTES,
            ("cycle" | "cycles", _) => ("cycles", Measure::Cycles, 1.0),
            ("kcycles", _) => ("kcycles", Measure::Cycles, 1e3),
            ("mcycles", _) => ("Mcycles", Measure::Cycles, 1e6),
            ("kbit" | "kbits", _) => ("kbit", Measure::PrefixedLength, 1.0),
            ("kb" | "kib" | "kbyte" | "kbytes", _) => ("KB", Measure::PrefixedLength, 1.0),
            ("mb" | "mib", _) => ("MB", Measure::PrefixedLength, 1.0),
            _ => ("an unknown unit", Measure::Unknown, 1.0),
        };
        Self { name, measure, scale }
    }

    pub(super) fn is_size(self) -> bool {
        matches!(self.measure, Measure::Length | Measure::PrefixedLength)
    }

    pub(super) fn is_time(self) -> bool {
        matches!(self.measure, Measure::Time | Measure::Cycles)
    }

    /// Whether a number with this unit may mean two things, as `1k` and `2 KB` do.
    pub(super) fn is_in_doubt(self) -> bool {
        matches!(self.measure, Measure::PrefixedLength | Measure::Unknown)
    }

    /// How many of `other` make one of this unit.
    pub(super) fn in_terms_of(self, other: Unit) -> Option<f64> {
        (self.measure == other.measure).then_some(self.scale / other.scale)
    }
}
