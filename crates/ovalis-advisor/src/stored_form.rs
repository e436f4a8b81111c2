//! A device as JSON: as the store writes it, and as people do.

use ovalis_record::Record;
use ovalis_record::lenient::{self, respell, without_content};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{Device, Error, Key, text};

/// The format version that this release writes, and the newest that it reads.
const VERSION: u64 = 1;

const DEVICE_FIELDS: [&str; 12] = [
    "name",
    "kind",
    "source",
    "notes",
    "simulated",
    "model",
    "atr",
    "java_card",
    "ram",
    "persistent",
    "support",
    "records",
];
const SUPPORT_FIELDS: [&str; 9] =
    ["operations", "family", "sizes", "from", "up_to", "curves", "status", "workaround", "note"];

#[derive(Serialize, Deserialize)]
struct Stored<D> {
    version: u64,
    device: D,
}

impl Device {
    /// The device together with the format's version. As JSON, this is a file that
    /// [`Import`](crate::import::Import) reads and a [`Store`](crate::Store) keeps.
    pub fn stored_form(&self) -> impl Serialize {
        Stored { version: VERSION, device: self }
    }
}

/// Sixteen hex digits that depend on a device's contents, not on the file that they came from.
pub(crate) fn fingerprint(device: &Device) -> String {
    let json = serde_json::to_vec(device).expect("a device has only string keys");
    Sha256::digest(json)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Reads a file of the store.
pub(crate) fn parse(json: &str) -> Result<Device, Error> {
    check_version(json)?;
    let stored: Stored<Device> = serde_json::from_str(json).map_err(malformed)?;
    Ok(settled(stored.device))
}

/// Reads a device that someone may have typed. A field's name may differ in case and punctuation.
/// An unknown field is refused: a statement that lost its `up_to` would hold for every size.
pub(crate) fn parse_typed(json: &str) -> Result<Device, Error> {
    check_version(json)?;
    let mut file: Value = serde_json::from_str(json).map_err(malformed)?;
    if let Some(fields) = file.as_object_mut() {
        respell(fields, &["version", "device"]);
    }
    let mut records = vec![];
    if let Some(device) = file.get_mut("device") {
        check_fields(device, &DEVICE_FIELDS)?;
        for (name, value) in device.as_object_mut().into_iter().flatten() {
            match (name.as_str(), value) {
                ("ram" | "persistent", memory) => check_fields(memory, &["bytes", "at_least"])?,
                ("support", Value::Array(list)) => {
                    list.iter_mut()
                        .try_for_each(|support| check_fields(support, &SUPPORT_FIELDS))?;
                }
                ("records", Value::Array(list)) => records = std::mem::take(list),
                _ => {}
            }
        }
    }
    // An error from a parsed value has no line number. So parse the text directly too, and use that
    // error if it is the same one.
    let placed = |cause: serde_json::Error| {
        let in_text = serde_json::from_str::<Stored<Device>>(json).err();
        malformed(
            in_text.filter(|own| own.to_string().starts_with(&cause.to_string())).unwrap_or(cause),
        )
    };
    let mut device = Stored::<Device>::deserialize(file).map_err(placed)?.device;
    for (position, value) in (1..).zip(records) {
        let record = Record::deserialize(&value)
            .or_else(|_| lenient::record(position, value, &[]))
            .map_err(|cause| Error::Input(cause.to_string()))?;
        device.records.push(record);
    }
    Ok(settled(device))
}

fn malformed(cause: serde_json::Error) -> Error {
    Error::Input(format!("not a stored device: {}", without_content(&cause.to_string())))
}

fn check_version(json: &str) -> Result<(), Error> {
    #[derive(Deserialize)]
    struct Version {
        #[serde(alias = "Version", alias = "VERSION")]
        version: u16,
    }
    match serde_json::from_str::<Version>(json).map_err(malformed)?.version {
        version if u64::from(version) > VERSION => Err(Error::Input(format!(
            "has format version {version}, newer than this release reads; upgrade Ovalis"
        ))),
        _ => Ok(()),
    }
}

fn check_fields(object: &mut Value, names: &[&'static str]) -> Result<(), Error> {
    let Some(fields) = object.as_object_mut() else { return Ok(()) };
    if let Some(name) = respell(fields, names) {
        return Err(Error::Input(format!("`{name}` is given twice, with different values")));
    }
    fields.keys().find(|name| !names.contains(&name.as_str())).map_or(Ok(()), |name| {
        let (name, names) = (text::quoted(name), names.join(", "));
        Err(Error::Input(format!("no field is called {name}; there are: {names}")))
    })
}

fn settled(mut device: Device) -> Device {
    device.rename(text::label(&device.name));
    device.records.iter_mut().for_each(lenient::adopt_respelled);
    for curve in device.support.iter_mut().flat_map(|support| &mut support.curves) {
        if let Some(key) = Key::named(curve) {
            *curve = key.name;
        }
    }
    device
}
