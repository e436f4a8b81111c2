//! The measurement record: one figure, with the device, the method and the source behind it.
//!
//! Host, card, microcontroller and hardware benchmarks all write a JSON list of these.
//! `docs/records.md` describes the format.

pub mod lenient;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The format version that this release writes, and the newest that it reads.
pub const VERSION: u32 = 1;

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
    pub method: MeasuringMethod,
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
pub enum MeasuringMethod {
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
        method: MeasuringMethod,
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
    lenient::records(text, &[])
}
