//! Reading JSON that a person typed or a data frame saved.
//!
//! [`from_json`](crate::from_json) is enough for a list of records. This module is for a format that
//! has records inside it, such as the advisor's device files, and should forgive the same slips.

use serde::Deserialize;
use serde::de::Error as _;
use serde_json::{Map, Value, json};

use crate::{Error, MeasuringMethod, Record, Unit, VERSION};

/// The fields of [`Record`], and those in its `extra` that the advisor reads.
const FIELDS: [&str; 18] = [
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

/// Reads a JSON list of records. `defaults` has names and values for fields that a record may
/// leave out.
pub fn records(text: &str, defaults: &[(&str, Value)]) -> Result<Vec<Record>, Error> {
    let values: Vec<Value> = serde_json::from_str(text).map_err(|cause| {
        Error::NotAList(serde_json::Error::custom(without_content(&cause.to_string())))
    })?;
    (1..).zip(values).map(|(position, value)| record(position, value, defaults)).collect()
}

/// Reads one record, with `defaults` as for [`records`]. `position` is its place in its list, from
/// 1, which an error names.
pub fn record(position: usize, value: Value, defaults: &[(&str, Value)]) -> Result<Record, Error> {
    let malformed = |cause: &str| Error::Malformed(position, serde_json::Error::custom(cause));
    let Value::Object(mut fields) = value else { return Err(malformed("expected an object")) };
    untabulate(&mut fields);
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

/// The first field with an invalid value, and what is wrong with it. Serde's error does not name
/// the field, so each is tried alone in a record that is otherwise valid.
fn wrong_field(fields: &Map<String, Value>) -> Option<String> {
    FIELDS.into_iter().find_map(|name| {
        let mut trial = json!(Record::new("", "", 1.0, Unit::Ms, MeasuringMethod::Published, ""));
        trial[name] = fields.get(name)?.clone();
        let cause = Record::deserialize(trial).err()?;
        Some(format!("`{name}`: {}", without_content(&cause.to_string())))
    })
}

/// Moves a field such as `Curve` from [`Record::extra`] to the field that it stands for, if that is
/// empty and the value fits it. This is for a record that was deserialised directly.
pub fn adopt_respelled(record: &mut Record) {
    let others = record.extra.keys().filter(|name| !FIELDS.contains(&name.as_str()));
    let mut names: Map<_, _> = others.map(|name| (name.clone(), Value::Null)).collect();
    respell(&mut names, &FIELDS);
    for name in FIELDS.into_iter().filter(|name| names.contains_key(*name)) {
        let Value::Object(mut fields) = json!(record) else { continue };
        respell(&mut fields, &[name]);
        if let Ok(mended) = Record::deserialize(fields) {
            *record = mended;
        }
    }
}

/// Undoes what a data frame does to records. It writes null for a field that a record lacks, and
/// then writes that column's whole numbers as floats, such as 256.0.
fn untabulate(fields: &mut Map<String, Value>) {
    fields.retain(|_, value| !value.is_null());
    for value in fields.values_mut().filter(|value| value.is_f64()) {
        if let Some(whole) = value.as_f64().filter(|&x| x == f64::from(x as u32)) {
            *value = (whole as u32).into();
        }
    }
}

/// Renames each field whose name differs from one of `names` only in case, spaces or punctuation.
///
/// If two spellings of a name have different values, the second is left as it is, and that name
/// is returned.
pub fn respell(fields: &mut Map<String, Value>, names: &[&'static str]) -> Option<&'static str> {
    let others = fields.keys().filter(|given| !names.contains(&given.as_str()));
    let meant = |given: &String| {
        let name = names.iter().find(|name| ovalis_names::same(name, given))?;
        Some((given.clone(), *name))
    };
    let mut conflict = None;
    for (given, name) in others.filter_map(meant).collect::<Vec<_>>() {
        if fields.get(name).is_some_and(|value| *value != fields[&given]) {
            conflict = Some(name);
        } else if let Some(value) = fields.remove(&given) {
            fields.insert(name.into(), value);
        }
    }
    conflict
}

/// The messages in which serde shows the name or value that it met, before what it expected.
const QUOTING: [&str; 4] = ["invalid type", "invalid value", "unknown field", "unknown variant"];

/// An error message of serde's, without the name or value that it quotes from the input. The input
/// may be a private key that was given by mistake.
pub fn without_content(message: &str) -> String {
    let Some(kind) = QUOTING.into_iter().find(|kind| message.starts_with(kind)) else {
        return message.into();
    };
    // The content may hold these words too, so only their last occurrence is serde's.
    match message.rsplit_once(", expected ") {
        Some((_, expected)) => format!("{kind}, expected {expected}"),
        None => kind.into(),
    }
}
