//! The measurement record: one figure, with the device, the method and the source behind it.
//!
//! Host, card, microcontroller and hardware benchmarks all write a JSON list of these.
//! `docs/records.md` describes the format.

mod complaint;
mod tolerance;

use serde::de::Error as _;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[doc(hidden)]
pub use {complaint::without_content, tolerance::respell};

/// The format version that this release writes, and the newest that it reads.
pub const VERSION: u32 = 1;

/// The fields of [`Record`], and those in its `extra` that the advisor reads.
#[doc(hidden)]
pub const FIELDS: [&str; 18] = [
    "version",
    "device",
    "implementation",
    "operation",
    "curve",
    "bits",
    "value",
    "unit",
    "spread",
    "samples",
    "method",
    "simulated",
    "source",
    "family",
    "variant",
    "length",
    "clock_hz",
    "doubt",
];

/// One measured figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The format version.
    pub version: u32,
    /// The card, chip, core or host.
    pub device: String,
    /// The software or design that ran, where a device can run several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub implementation: Option<String>,
    /// What was done: `keygen`, `sign`, `verify`, `derive`, `mul` and so on.
    pub operation: String,
    /// The curve's name, if the operation has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub curve: Option<String>,
    /// The size of the field or the RSA modulus.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bits: Option<u32>,
    /// The figure for one operation.
    pub value: f64,
    /// The unit of `value` and `spread`.
    pub unit: Unit,
    /// The standard deviation of the samples, if there were several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spread: Option<f64>,
    /// How many samples `value` stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub samples: Option<u64>,
    /// How the figure was obtained.
    pub method: Method,
    /// Set when a simulator stood in for the device, so that the figure says nothing about it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub simulated: bool,
    /// The program or publication that the figure comes from.
    pub source: String,
    /// Any other fields.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

/// The unit of a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unit {
    /// Nanoseconds.
    Ns,
    /// Microseconds.
    Us,
    /// Milliseconds.
    Ms,
    /// Clock cycles.
    Cycles,
    /// Bytes of stack or flash.
    Bytes,
    /// Gate equivalents: area in two-input NAND gates.
    #[serde(rename = "GE")]
    GateEquivalents,
}

/// How a figure was obtained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// CPU time of one thread.
    CpuTime,
    /// A loop with the operation minus the same loop without it; transmission cancels out.
    LoopDifference,
    /// A whole command and its reply, transmission included.
    RoundTrip,
    /// Instructions traced in an emulator and priced by a cycle model.
    CycleModel,
    /// Cycle-exact simulation of a hardware design.
    RtlSimulation,
    /// Logic synthesis.
    Synthesis,
    /// Taken from a publication that does not state one of the methods above.
    Published,
}

/// Why a list of records could not be read. Positions count from 1, and no message quotes
/// the text.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a JSON list.
    #[error("not a JSON list of measurement records: {0}")]
    NotAList(serde_json::Error),
    /// A record comes from a later release.
    #[error("record {0} has format version {1}, newer than this release reads; upgrade Ovalis")]
    TooNew(usize, u64),
    /// A record lacks a field, or has one twice or of the wrong type.
    #[error("record {0} is malformed: {1}")]
    Malformed(usize, serde_json::Error),
}

impl Record {
    /// A record with only the required fields.
    pub fn new(
        device: impl Into<String>,
        operation: impl Into<String>,
        value: f64,
        unit: Unit,
        method: Method,
        source: impl Into<String>,
    ) -> Self {
        Self {
            version: VERSION,
            device: device.into(),
            implementation: None,
            operation: operation.into(),
            curve: None,
            bits: None,
            value,
            unit,
            spread: None,
            samples: None,
            method,
            simulated: false,
            source: source.into(),
            extra: Map::new(),
        }
    }
}

/// Reads a JSON list of records. A field's name may differ in case, spaces and punctuation.
pub fn from_json(text: &str) -> Result<Vec<Record>, Error> {
    from_json_with(text, &[])
}

/// The same, with values for the fields that a record leaves out.
#[doc(hidden)]
pub fn from_json_with(text: &str, defaults: &[(&str, Value)]) -> Result<Vec<Record>, Error> {
    let values: Vec<Value> = serde_json::from_str(text).map_err(|cause| {
        Error::NotAList(serde_json::Error::custom(without_content(&cause.to_string())))
    })?;
    (1..).zip(values).map(|(position, value)| from_value(position, value, defaults)).collect()
}

/// Reads the record at `position` in a list.
#[doc(hidden)]
pub fn from_value(
    position: usize,
    value: Value,
    defaults: &[(&str, Value)],
) -> Result<Record, Error> {
    let malformed = |cause: &str| Error::Malformed(position, serde_json::Error::custom(cause));
    let Value::Object(mut fields) = value else { return Err(malformed("expected an object")) };
    tolerance::untabulate(&mut fields);
    let conflict = respell(&mut fields, &FIELDS);
    // The version is read first: a later format may differ in any other field.
    let version = fields.get("version").and_then(Value::as_u64);
    if let Some(version) = version.filter(|&version| version > VERSION.into()) {
        return Err(Error::TooNew(position, version));
    }
    if let Some(name) = conflict {
        return Err(malformed(&format!("`{name}` is given twice, with different values")));
    }
    for (name, default) in defaults {
        fields.entry(*name).or_insert_with(|| default.clone());
    }
    Record::deserialize(&fields).map_err(|cause| {
        let cause = wrong_field(&fields).unwrap_or_else(|| without_content(&cause.to_string()));
        malformed(&cause)
    })
}

/// The first field that spoils an otherwise good record, and how. Serde does not say which it is.
fn wrong_field(fields: &Map<String, Value>) -> Option<String> {
    FIELDS.into_iter().find_map(|name| {
        let mut trial =
            serde_json::json!(Record::new("", "", 1.0, Unit::Ms, Method::Published, ""));
        trial[name] = fields.get(name)?.clone();
        let cause = Record::deserialize(trial).err()?;
        Some(format!("`{name}`: {}", without_content(&cause.to_string())))
    })
}
