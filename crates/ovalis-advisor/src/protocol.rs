//! A protocol: the steps that a device must run, and what it must have. See `docs/advisor.md`.

use ovalis_record::lenient::without_content;
use serde::{Deserialize, Serialize};

use crate::{Error, Family, Key, Operation, Quantity, text};

/// The format version that this release reads.
const VERSION: i64 = 1;
const MAX_STEPS: usize = 1000;
const MAX_KEYS: usize = 32;

const BUILT_IN: [(&str, &str); 7] = [
    ("tls-client", include_str!("../data/protocols/tls-client.toml")),
    ("tls-client-auth", include_str!("../data/protocols/tls-client-auth.toml")),
    ("tls-server", include_str!("../data/protocols/tls-server.toml")),
    ("ecies", include_str!("../data/protocols/ecies.toml")),
    ("pace", include_str!("../data/protocols/pace.toml")),
    ("schnorr-proof", include_str!("../data/protocols/schnorr-proof.toml")),
    ("credential", include_str!("../data/protocols/credential.toml")),
];

/// What is asked of a device.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Protocol {
    /// Its name.
    pub name: String,
    /// What it is, and what it leaves out.
    pub description: String,
    /// The curves and RSA sizes to compare. Each gets a ranking of its own.
    pub keys: Vec<Key>,
    /// The time allowed, in milliseconds.
    pub budget_ms: Option<f64>,
    /// The speed of the link to the device, in bits per second.
    pub link_bps: f64,
    /// The RAM needed, in bytes.
    pub ram: Option<u64>,
    /// The EEPROM or flash needed, in bytes.
    pub persistent: Option<u64>,
    /// The Java Card version needed.
    pub java_card: Option<String>,
    /// The steps.
    pub steps: Vec<Step>,
}

/// Who runs a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Side {
    /// The device that is being chosen.
    #[default]
    #[serde(alias = "card", alias = "chip")]
    Device,
    /// The other party.
    #[serde(alias = "terminal", alias = "reader")]
    Host,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Only {
    #[serde(alias = "RSA")]
    Rsa,
    #[serde(alias = "ECC", alias = "ec")]
    Ecc,
}

/// An operation, some bytes on the link, or both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Step {
    /// The operation, unless the step only moves bytes.
    #[serde(alias = "op")]
    pub operation: Option<Operation>,
    /// Who runs it.
    pub side: Side,
    /// How many times.
    pub count: u32,
    /// Its curve or RSA size, if that is not the protocol's.
    #[serde(alias = "curve", deserialize_with = "key")]
    pub key: Option<Key>,
    /// The length of its message, in bytes.
    pub length: u32,
    only: Option<Only>,
    bytes: u32,
    #[serde(alias = "points")]
    public_keys: u16,
    signatures: u16,
    scalars: u16,
}

impl Default for Step {
    fn default() -> Self {
        Self {
            operation: None,
            side: Side::Device,
            count: 1,
            key: None,
            length: 64,
            only: None,
            bytes: 0,
            public_keys: 0,
            signatures: 0,
            scalars: 0,
        }
    }
}

fn key<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Key>, D::Error> {
    String::deserialize(deserializer)?.parse().map(Some).map_err(serde::de::Error::custom)
}

impl Step {
    /// Whether the step is part of the protocol when that runs with this key.
    pub(crate) fn applies_to(&self, key: Option<&Key>) -> bool {
        let is_rsa = key.is_some_and(|key| key.family == Family::Rsa);
        self.only.is_none_or(|only| (only == Only::Rsa) == is_rsa)
    }

    pub(crate) fn needs_key(&self) -> bool {
        self.operation.is_some_and(Operation::is_keyed)
            || self.public_keys > 0
            || self.signatures > 0
            || self.scalars > 0
    }

    /// The bytes that one run of the step moves, in both directions together.
    pub(crate) fn bytes_moved(&self, key: Option<&Key>) -> u64 {
        let sized = |key: &Key| {
            u64::from(self.public_keys) * u64::from(key.public_key_bytes())
                + u64::from(self.signatures) * u64::from(key.signature_bytes())
                + u64::from(self.scalars) * u64::from(key.width())
        };
        u64::from(self.bytes) + key.map_or(0, sized)
    }
}

/// The file as written. Quantities may be numbers or strings with units.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<i64>,
    name: Option<String>,
    #[serde(default)]
    description: String,
    #[serde(alias = "key", alias = "curve", alias = "curves")]
    keys: Option<toml::Value>,
    budget: Option<toml::Value>,
    link: Option<toml::Value>,
    ram: Option<toml::Value>,
    persistent: Option<toml::Value>,
    java_card: Option<toml::Value>,
    #[serde(default, alias = "steps")]
    step: Vec<Step>,
}

impl Protocol {
    /// The largest file that is read.
    pub const MAX_BYTES: usize = 256 << 10;

    /// The speed of a link that the protocol does not state: ISO 14443's basic rate.
    const USUAL_LINK: f64 = 106_000.0;

    /// The names of the built-in protocols.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// The text of a built-in protocol, to start one's own from.
    pub fn built_in_text(name: &str) -> Option<&'static str> {
        BUILT_IN.iter().find(|row| text::fold(row.0) == text::fold(name)).map(|row| row.1)
    }

    /// A built-in protocol.
    pub fn built_in(name: &str) -> Option<Self> {
        Self::parse(Self::built_in_text(name)?.as_bytes()).ok()
    }

    /// Reads a protocol file.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(Error::Input("a protocol file may have 256 KiB".into()));
        }
        let text =
            text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        let table: toml::Table = toml::from_str(&text).map_err(|error| explain(&text, &error))?;
        if let Some(version @ 2..) = table.get("version").and_then(toml::Value::as_integer) {
            return Err(Error::Input(format!(
                "has format version {version}, and this release reads {VERSION}; upgrade Ovalis"
            )));
        }
        let file: File = toml::from_str(&text).map_err(|error| explain(&text, &error))?;

        let keys = match &file.keys {
            Some(toml::Value::Array(names)) => names.iter().map(plain).collect(),
            name => Vec::from_iter(name.as_ref().map(plain)),
        };
        if !(1..=MAX_STEPS).contains(&file.step.len()) || keys.len() > MAX_KEYS {
            return Err(Error::Input(format!(
                "a protocol needs from 1 to {MAX_STEPS} [[step]] tables, and at most {MAX_KEYS} keys"
            )));
        }
        let is_idle =
            |step: &Step| step.operation.is_none() && step.bytes == 0 && !step.needs_key();
        if let Some(at) = file.step.iter().position(is_idle) {
            return Err(Error::Input(format!(
                "step {} has no operation and moves no bytes",
                at + 1
            )));
        }
        let java_card = file.java_card.as_ref().map(plain);
        if java_card.as_ref().is_some_and(|v| v.split('.').any(|part| part.parse::<u8>().is_err()))
        {
            return Err(Error::Input("java_card: expected a version such as \"3.0.4\"".into()));
        }
        let memory =
            |name, value| Ok(quantity(name, value, Quantity::Memory)?.map(|bytes| bytes as u64));
        Ok(Self {
            name: text::label(
                file.name.as_deref().filter(|name| !name.is_empty()).unwrap_or("protocol"),
            ),
            description: text::one_line(&file.description),
            keys: keys.iter().map(|name| name.parse()).collect::<Result<_, _>>()?,
            budget_ms: quantity("budget", file.budget, Quantity::Time)?,
            link_bps: quantity("link", file.link, Quantity::Link)?.unwrap_or(Self::USUAL_LINK),
            ram: memory("ram", file.ram)?,
            persistent: memory("persistent", file.persistent)?,
            java_card,
            steps: file.step,
        })
    }
}

/// A string or a number, as text.
fn plain(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.trim().into(),
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Float(number) => format!("{number:?}"),
        other => other.type_str().into(),
    }
}

fn quantity(name: &str, value: Option<toml::Value>, kind: Quantity) -> Result<Option<f64>, Error> {
    // TOML reads 9.600 as a little under ten.
    if kind != Quantity::Time
        && value
            .as_ref()
            .and_then(toml::Value::as_float)
            .is_some_and(|v| v.fract() != 0.0 || v < 1000.0)
    {
        return Err(Error::Input(format!(
            "{name}: write a whole number without a point, or add a unit"
        )));
    }
    let parsed = value.map(|value| kind.parse(&plain(&value))).transpose();
    parsed.map_err(|cause| Error::Input(format!("{name}: {cause}")))
}

/// TOML's complaint with its line number, and the usual cause if the line shows one. The line itself
/// is not shown, since the file may be a key that was given by mistake.
fn explain(text: &str, error: &toml::de::Error) -> Error {
    let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or("");
    let number = before.matches('\n').count();
    let line = text.lines().nth(number).unwrap_or("").trim();
    let value = line.split_once('=').map(|(_, value)| value.trim());
    let hint = match value {
        _ if line.contains(['“', '”', '‘', '’']) => "; use straight quotes",
        None if !line.starts_with('[') => "; a title or comment must start with #",
        Some(value) if value.ends_with([';', ',']) => "; a line takes no ; or , at its end",
        Some(value) if value.starts_with(['"', '\'', '[']) || value.parse::<f64>().is_ok() => "",
        Some(_) => "; put quotes around anything but a plain number, as in \"1,5 s\" or \"P-256\"",
        None => "",
    };
    let cause = without_content(error.message());
    let has_steps = text.to_lowercase().contains("step");
    let whole =
        if has_steps { "" } else { "; a protocol needs a [[step]], and this file has none" };
    Error::Input(format!("line {}: {cause}{hint}{whole}", number + 1))
}
