//! What the probe found, and the same as measurement records.

use std::fmt;

use ovalis_record::{MeasuringMethod, Record, Unit};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::timing::{Summary, Times};

/// One operation on one key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Subject {
    /// The operation, as records name it.
    pub operation: String,
    /// Which of several ways to do it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// The curve's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curve: Option<String>,
    /// The size of the field or the modulus.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<u32>,
    /// `prime`, `binary` or `rsa`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
    /// The message's length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
}

impl Subject {
    /// The curve's name, or a name such as `rsa2048`, if the operation has a key.
    pub fn key(&self) -> Option<String> {
        self.curve.clone().or(self.bits.map(|bits| format!("rsa{bits}")))
    }
}

/// The operation, with its variant and length.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.operation)?;
        self.variant.iter().try_for_each(|variant| write!(f, " {variant}"))?;
        self.length.iter().try_for_each(|length| write!(f, " {length} B"))
    }
}

/// How a trial ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// It ran, and the host confirmed the answer.
    Supported,
    /// It ran, and the answer was not right.
    WrongAnswer,
    /// The card said no.
    Refused,
    /// The card had no room for it.
    OutOfMemory,
    /// The card was reset or fell silent each time.
    NoAnswer,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Supported => "supported",
            Self::WrongAnswer => "wrong answer",
            Self::Refused => "refused",
            Self::OutOfMemory => "out of memory",
            Self::NoAnswer => "no answer",
        })
    }
}

/// The result of one trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// What was tried.
    #[serde(flatten)]
    pub subject: Subject,
    /// How it ended.
    pub outcome: Outcome,
    /// Why it is not supported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Its times, if it is supported and was timed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<Times>,
}

impl Finding {
    /// The times as measurement records, one for each way of timing. A time so short that noise
    /// made it zero or negative gets no record.
    pub fn records(&self, device: &str, is_simulated: bool) -> Vec<Record> {
        let Some(times) = &self.times else { return Vec::new() };
        let subject = &self.subject;
        let record = |(method, samples, loop_count): (MeasuringMethod, &Vec<f64>, u8)| {
            let summary = Summary::of(samples).filter(|summary| summary.median > 0.0)?;
            let (operation, source) = (&subject.operation, "ovalis card bench");
            let mut record =
                Record::new(device, operation, summary.median, Unit::Ms, method, source);
            (record.curve, record.bits) = (subject.curve.clone(), subject.bits);
            (record.spread, record.samples) = (summary.deviation, Some(samples.len() as u64));
            record.simulated = is_simulated;
            let extra = [
                ("family", json!(subject.family)),
                ("variant", json!(subject.variant)),
                ("length", json!(subject.length)),
                ("loop_count", json!(loop_count)),
                ("mean", json!(summary.mean)),
                ("interval", json!(summary.interval)),
                ("distribution", json!((operation == "keygen").then_some(samples))),
            ];
            let given = extra.into_iter().filter(|(_, value)| !value.is_null());
            record.extra.extend(given.map(|(name, value)| (name.into(), value)));
            Some(record)
        };
        let methods = [
            (MeasuringMethod::LoopDifference, &times.loop_difference, times.loop_count),
            (MeasuringMethod::RoundTrip, &times.round_trip, 1),
        ];
        methods.into_iter().filter_map(record).collect()
    }
}
