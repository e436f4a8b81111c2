//! A device: a card, chip, core or host as one benchmark run found it, or a platform as its
//! documents specify it.

use std::fmt;

use ovalis_record::{MeasuringMethod, Record, Unit};
use serde::{Deserialize, Serialize};

use crate::{Family, Key, Operation, Support, text};

/// What sort of thing a device is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// A smart card.
    Card,
    /// A card operating system as its documents describe it. It has no times.
    Platform,
    /// A microcontroller running a library.
    Microcontroller,
    /// A hardware design.
    Core,
    /// A computer.
    Host,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Card => "card",
            Self::Platform => "platform",
            Self::Microcontroller => "microcontroller",
            Self::Core => "core",
            Self::Host => "host",
        })
    }
}

/// An amount of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Memory {
    /// The bytes.
    pub bytes: u64,
    /// Set when there may be more: older Java Cards report no more than 32,767.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub at_least: bool,
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} bytes", if self.at_least { "at least " } else { "" }, self.bytes)
    }
}

/// Everything known about one device. This is also the stored form: see `docs/advisor-data.md`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Device {
    /// Its name, unique within an [`Inventory`](crate::Inventory).
    pub name: String,
    /// What sort of thing it is.
    pub kind: Kind,
    /// Where the figures come from.
    pub source: String,
    /// Doubts about them, and how they were obtained.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Set for a simulator.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub simulated: bool,
    /// The card's name as its tester gave it, without the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The card's answer to reset.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub atr: Option<String>,
    /// The Java Card version, as exactly as it is known, or `none`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub java_card: Option<String>,
    /// Its RAM.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ram: Option<Memory>,
    /// Its EEPROM or flash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub persistent: Option<Memory>,
    /// What it can do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub support: Vec<Support>,
    /// Its figures.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub records: Vec<Record>,
}

impl Device {
    /// The records that time an operation with a key: not areas, memory, hashes or ciphers.
    pub fn public_key_times(&self) -> Vec<&Record> {
        let timings = self.records.iter().filter_map(Timing::of);
        timings.filter(|timing| timing.operation.is_keyed()).map(|timing| timing.record).collect()
    }

    pub(crate) fn new(name: &str, kind: Kind, source: &str) -> Self {
        Self {
            name: text::label(name),
            kind,
            source: text::label(source),
            notes: vec![],
            simulated: false,
            model: None,
            atr: None,
            java_card: None,
            ram: None,
            persistent: None,
            support: vec![],
            records: vec![],
        }
    }

    pub(crate) fn rename(&mut self, name: String) {
        self.records.iter_mut().for_each(|record| record.device.clone_from(&name));
        self.name = name;
    }
}

/// A record that names no curve and has a larger size than this is taken for RSA. The largest curve
/// has 638 bits.
pub(crate) const LARGEST_CURVE: u32 = 640;

pub(crate) fn is_time(unit: Unit) -> bool {
    matches!(unit, Unit::Ns | Unit::Us | Unit::Ms | Unit::Cycles)
}

/// A record that holds a time, with its optional fields interpreted.
#[derive(Clone, Debug)]
pub(crate) struct Timing<'a> {
    pub(crate) record: &'a Record,
    pub(crate) operation: Operation,
    pub(crate) family: Option<Family>,
    pub(crate) bits: u32,
    /// The catalogue's name for the curve, or the record's if the catalogue has none.
    pub(crate) curve: Option<String>,
    /// The length of the message, for an operation whose time depends on it.
    pub(crate) length: Option<u64>,
    /// Which of several ways of doing the operation was timed.
    pub(crate) variant: Option<&'a str>,
}

impl<'a> Timing<'a> {
    pub(crate) fn of(record: &'a Record) -> Option<Self> {
        let operation = Operation::named(&record.operation).filter(|_| is_time(record.unit))?;
        let key = record.curve.as_ref().and_then(|name| Key::named(name));
        let bits = key.as_ref().map(|key| key.bits).or(record.bits).unwrap_or(0);
        let stated = record.extra.get("family").and_then(Family::stated);
        let by_size = match bits {
            _ if record.curve.is_some() => None,
            0 => None,
            1..=LARGEST_CURVE => Some(Family::Prime),
            _ => Some(Family::Rsa),
        };
        let family = key.as_ref().map(|key| key.family).or(stated).or(by_size);
        let curve = key.map(|key| key.name).or(record.curve.clone());
        (operation.is_keyed() == (family.is_some() && bits > 0)).then(|| Self {
            record,
            operation,
            family,
            bits,
            curve: curve.filter(|_| family != Some(Family::Rsa)),
            length: record.extra.get("length").and_then(|length| length.as_u64()),
            variant: record.extra.get("variant").and_then(|variant| variant.as_str()),
        })
    }

    pub(crate) fn includes_transmission(&self) -> bool {
        self.record.method == MeasuringMethod::RoundTrip
    }
}
