//! Ranks devices for a protocol.

mod assess;
mod needs;
mod placing;
mod scaling;
mod substitute;
mod timing;
mod workload;

use std::collections::HashSet;

use serde::Serialize;

use crate::{Capability, Device, Error, Family, Inventory, Key, Kind, Protocol, Side, Step};
pub use placing::{Part, Placing, Verdict};
pub use scaling::{Scaling, Series};
use timing::Timed;

/// Which devices take part.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Only devices whose names contain one of these; all if empty.
    pub devices: Vec<String>,
    /// The device that runs the host's steps. Without one they are not counted.
    pub host: Option<String>,
    /// Whether simulators are ranked too.
    pub simulators: bool,
    /// The clock of devices that were timed in cycles, in hertz.
    pub clock_hz: Option<f64>,
}

/// The complete result of [`advise`]. The terminal, JSON and HTML reports all show this.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The version of the JSON form.
    pub version: u32,
    /// The protocol that the devices were ranked for.
    pub protocol: Protocol,
    /// One ranking for each key.
    pub rankings: Vec<Ranking>,
    /// Time against key size.
    pub scaling: Vec<Scaling>,
    /// The devices considered, with their support and sources.
    pub devices: Vec<Profile>,
    /// How many simulators were left out.
    pub simulators_left_out: usize,
}

/// The ranking of every device for one curve or RSA size.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// The key; absent if every step has its own or needs none.
    pub key: Option<Key>,
    /// The host's steps, which the totals leave out if no host was named.
    pub not_counted: Vec<String>,
    /// The devices: those that can run the protocol first, by time.
    pub devices: Vec<Placing>,
}

/// A device's row of the support matrix, and its sources.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// Its name.
    pub name: String,
    /// What sort of thing it is.
    pub kind: Kind,
    /// Set for a simulator.
    pub simulated: bool,
    /// How many measurement records it has.
    pub records: usize,
    /// What it can do.
    pub support: Vec<Capability>,
    /// Where its figures come from.
    pub source: String,
    /// Doubts about them.
    pub notes: Vec<String>,
}

impl From<&Device> for Profile {
    fn from(device: &Device) -> Self {
        Self {
            name: device.name.clone(),
            kind: device.kind,
            simulated: device.simulated,
            records: device.records.len(),
            support: device.capabilities(),
            source: device.source.clone(),
            notes: device.notes.clone(),
        }
    }
}

/// Ranks the inventory's devices for each of the protocol's keys. Too many steps, keys or devices
/// are refused before any work is done; `docs/advisor.md` has the limits.
pub fn advise(
    protocol: &Protocol,
    inventory: &Inventory,
    options: &Options,
) -> Result<Advice, Error> {
    let named = options.devices.iter().map(|part| inventory.matching(part));
    let named = named.collect::<Result<Vec<_>, _>>()?.concat();
    let named: HashSet<_> = named.iter().map(|device| &device.name).collect();
    let chosen = |device: &&Device| named.is_empty() || named.contains(&device.name);
    let (simulators, devices): (Vec<_>, Vec<_>) =
        inventory.devices().iter().filter(chosen).partition(|d| d.simulated && !options.simulators);
    let host = options.host.as_ref().map(|name| inventory.find(name)).transpose()?;

    let is_first = |&(at, key): &(usize, &Key)| !protocol.keys[..at].contains(key);
    let distinct = protocol.keys.iter().enumerate().filter(is_first);
    let mut keys: Vec<_> = distinct.map(|(_, key)| Some(key)).collect();
    if keys.is_empty() {
        keys.push(None);
    }
    let runs = keys.into_iter().map(|key| Ok((key, steps_for(protocol, key)?)));
    let runs = runs.collect::<Result<Vec<_>, Error>>()?;
    workload::check(&runs, &devices, host)?;

    let timed: Vec<_> = devices.iter().map(|device| Timed::new(device, options.clock_hz)).collect();
    let host = host.map(|device| Timed::new(device, options.clock_hz));
    let rankings =
        runs.iter().map(|(key, steps)| rank(protocol, steps, *key, &timed, host.as_ref()));
    let rankings: Vec<_> = rankings.collect();
    Ok(Advice {
        version: 1,
        protocol: protocol.clone(),
        scaling: scaling::scalings(protocol, &rankings, &timed),
        rankings,
        devices: devices.into_iter().map(Profile::from).collect(),
        simulators_left_out: simulators.len(),
    })
}

impl Protocol {
    /// Whether the protocol can run with this curve or RSA size. For example, a step that adds
    /// points cannot run with RSA.
    pub fn suits(&self, key: &Key) -> bool {
        steps_for(self, Some(key)).is_ok()
    }
}

/// The steps that run with a key.
fn steps_for<'a>(protocol: &'a Protocol, key: Option<&Key>) -> Result<Vec<&'a Step>, Error> {
    let mut steps = vec![];
    for (number, step) in (1..).zip(&protocol.steps) {
        if step.count == 0 || !step.applies_to(key) {
            continue;
        }
        match (step.key.as_ref().or(key), step.operation) {
            (None, _) if step.needs_key() => {
                return Err(Error::Input(format!(
                    "step {number} needs a curve or RSA size: add keys = [\"P-256\"] above the steps"
                )));
            }
            (Some(key), Some(operation))
                if key.family == Family::Rsa && operation.needs_curve() =>
            {
                return Err(Error::Input(format!(
                    "step {number}, {operation}, needs a curve, not {}",
                    key.name
                )));
            }
            _ => steps.push(step),
        }
    }
    if !steps.iter().any(|step| step.side == Side::Device && step.operation.is_some()) {
        let with = key.map_or(String::new(), |key| format!(" with {}", key.name));
        return Err(Error::Input(format!("the device runs no operation{with}")));
    }
    Ok(steps)
}

fn rank(
    protocol: &Protocol,
    steps: &[&Step],
    key: Option<&Key>,
    devices: &[Timed],
    host: Option<&Timed>,
) -> Ranking {
    let host = host.map(|timed| assess::assess_side(steps, key, Side::Host, timed));
    let mut devices: Vec<_> = devices
        .iter()
        .map(|timed| placing::place(protocol, steps, key, timed, host.as_ref()))
        .collect();
    let group = |placing: &Placing| placing.verdict.max(Verdict::Borderline);
    let time = |placing: &Placing| placing.total_ms.map_or(f64::INFINITY, |total| total.value);
    devices.sort_by(|a, b| group(a).cmp(&group(b)).then(time(a).total_cmp(&time(b))));
    for (rank, placing) in (1..).zip(&mut devices) {
        placing.rank = (placing.verdict <= Verdict::Borderline).then_some(rank);
    }
    let uncounted = steps.iter().filter(|step| step.side == Side::Host && host.is_none());
    let not_counted = uncounted.filter_map(|step| Some(placing::title(step, step.operation?, key)));
    Ranking { key: key.cloned(), not_counted: not_counted.collect(), devices }
}
