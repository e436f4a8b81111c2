//! Devices from a list of measurement records.

use std::collections::{BTreeMap, BTreeSet};

use ovalis_record::{Method, Record, Unit};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::{Device, Error, Family, Kind, Operation, Status, Support, device::Timing, text};

const MAX_RECORDS: usize = 100_000;
const MAX_DEVICES: usize = 1000;

pub(crate) fn is_possible(record: &Record) -> bool {
    (1e-6..1e15).contains(&record.value)
}

/// One device for each pair of device and implementation, and how many records were dropped.
pub(super) fn parse(json: &str) -> Result<(Vec<Device>, usize), Error> {
    check_counts(json)?;
    let records = read(json).map_err(|cause| Error::Input(cause.to_string()))?;
    let (possible, dropped): (Vec<_>, Vec<_>) = records.into_iter().partition(is_possible);
    if possible.is_empty() {
        return Err(Error::Input("the list has no record with a positive value".into()));
    }
    let mut groups: BTreeMap<_, Vec<Record>> = BTreeMap::new();
    for record in possible {
        let run = (record.device.clone(), record.implementation.clone(), record.simulated);
        groups.entry(run).or_default().push(record);
    }
    Ok((groups.into_values().map(device).collect(), dropped.len()))
}

/// Counts before any record is held. What is malformed is left for [`read`] to name.
fn check_counts(json: &str) -> Result<(), Error> {
    #[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
    struct Run {
        device: String,
        implementation: Option<String>,
    }
    let too_many =
        |limit, what| Err(Error::Input(format!("a list may have {limit} {what}; split it")));
    if serde_json::from_str::<Vec<IgnoredAny>>(json).is_ok_and(|list| list.len() > MAX_RECORDS) {
        return too_many(MAX_RECORDS, "records");
    }
    if serde_json::from_str::<BTreeSet<Run>>(json).is_ok_and(|runs| runs.len() > MAX_DEVICES) {
        return too_many(MAX_DEVICES, "devices");
    }
    Ok(())
}

/// Records that someone typed may leave out their version, method and source.
fn read(json: &str) -> Result<Vec<Record>, ovalis_record::Error> {
    ovalis_record::from_json(json).or_else(|error| {
        let ovalis_record::Error::Malformed(..) = error else { return Err(error) };
        let mut list: Vec<Value> = serde_json::from_str(json).map_err(|_| error)?;
        for record in list.iter_mut().filter_map(Value::as_object_mut) {
            record.entry("version").or_insert(json!(1));
            record.entry("method").or_insert(json!(Method::Published));
            record.entry("source").or_insert(json!("a list of records that names no source"));
        }
        ovalis_record::from_json(&Value::Array(list).to_string())
    })
}

/// `records` is not empty.
fn device(records: Vec<Record>) -> Device {
    let uses = |methods: &[Method]| records.iter().any(|record| methods.contains(&record.method));
    let has = |unit| records.iter().any(|record| record.unit == unit);
    let kind = if uses(&[Method::RtlSimulation]) || has(Unit::GateEquivalents) {
        Kind::Core
    } else if uses(&[Method::CpuTime]) {
        Kind::Host
    } else if uses(&[Method::CycleModel]) || has(Unit::Cycles) {
        Kind::Microcontroller
    } else {
        Kind::Card
    };
    let first = &records[0];
    let name = match &first.implementation {
        Some(implementation) if !first.device.starts_with(implementation) => {
            format!("{} ({implementation})", first.device)
        }
        _ if text::label(&first.device).is_empty() => "unnamed".into(),
        _ => first.device.clone(),
    };
    let sources: BTreeSet<&str> = records.iter().map(|record| &*record.source).collect();
    let mut device = Device::new(&name, kind, &Vec::from_iter(sources).join("; "));
    device.simulated = first.simulated;
    if uses(&[Method::CycleModel]) {
        device.notes.push("Cycles come from a model of the processor, not from a chip.".into());
    }
    if uses(&[Method::RtlSimulation]) {
        device.notes.push("Cycles come from simulating the design, not from a chip.".into());
    }
    if kind != Kind::Card {
        device.java_card = Some("none".into());
    }

    // These benchmarks time the operation itself, so each time is also a sighting.
    let seen: BTreeSet<_> = records
        .iter()
        .filter_map(Timing::of)
        .map(|t| (t.operation, t.family, t.bits, t.curve))
        .collect();
    let mut keys = BTreeSet::new();
    for (operation, family, bits, curve) in seen {
        let mut support = Support::new(operation, family, Status::Works);
        support.sizes.extend(family.map(|_| bits));
        support.curves.extend(curve.clone());
        device.support.push(support);
        keys.extend(family.map(|family| (family, bits, curve)));
    }
    let is_ours = first.implementation.as_ref().is_some_and(|name| name.starts_with("ovalis"));
    if is_ours && matches!(kind, Kind::Host | Kind::Microcontroller) {
        device.support.extend(keys.into_iter().map(untimed_in_our_library));
    } else if is_ours && kind == Kind::Core {
        complete_our_core(&mut device.support);
    }
    device.records = records;
    device.rename(device.name.clone());
    device
}

/// What Ovalis's library offers on a key that it was timed with, beyond what its benchmarks time.
fn untimed_in_our_library((family, bits, curve): (Family, u32, Option<String>)) -> Support {
    use Operation::{Add, Decrypt, Encrypt, Mul, Neg};
    Support {
        operations: if family == Family::Rsa {
            vec![Encrypt, Decrypt]
        } else {
            vec![Mul, Add, Neg]
        },
        sizes: vec![bits],
        curves: Vec::from_iter(curve),
        ..Support::new(Mul, Some(family), Status::Specified)
    }
}

/// Each of Ovalis's processors was timed on all that its program holds. Its ecMul is also ECDH.
fn complete_our_core(support: &mut Vec<Support>) {
    use Operation::{Add, Decrypt, Derive, Encrypt, Keygen, Mul, Neg, Pairing, Sign, Verify};
    let mul = support.iter().find(|seen| seen.operations == [Mul]).cloned();
    support.extend(mul.map(|mul| Support {
        operations: vec![Derive],
        status: Status::Specified,
        ..mul
    }));
    support.push(Support {
        operations: vec![Keygen, Sign, Verify, Derive, Encrypt, Decrypt, Mul, Add, Neg, Pairing],
        note: Some("its program is fixed".into()),
        ..Support::new(Mul, None, Status::No)
    });
}
