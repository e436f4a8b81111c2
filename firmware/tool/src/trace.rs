//! Checks that an image runs the same instructions and touches the same addresses, whatever its
//! secrets.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ovalis_testkit::SeededRng;

use crate::image::Image;
use crate::measure::names;
use crate::model::Machine;
use crate::model::decode::{Class, Instruction, decode_all};
use crate::model::unicorn::{Core, LR, Observer};
use crate::workload::Workload;

const RANDOM_SECRETS: usize = 3;

/// Every address in order, each with the instruction that it belongs to.
struct Trace {
    /// Unicorn reports these only when they are not skipped, but they take a cycle either way.
    predicated: Range<u32>,
    base: u32,
    code: Vec<Instruction>,
    instruction: u32,
    events: Vec<[u32; 2]>,
    /// The entries of a function on public data. Nothing is recorded from there until it returns.
    excepted: Vec<u32>,
    resume_at: Option<u32>,
}

impl Trace {
    fn new(image: &Image, excepted: Vec<u32>) -> Self {
        let (base, bytes) = image.flash();
        Self {
            predicated: 0..0,
            base,
            code: decode_all(&bytes),
            instruction: 0,
            events: Vec::new(),
            excepted,
            // No code is at address 0, so nothing is recorded before the first `take`.
            resume_at: Some(0),
        }
    }

    fn at(&self, address: u32) -> Instruction {
        self.code[((address - self.base) / 2) as usize]
    }

    fn take(&mut self) -> Vec<[u32; 2]> {
        (self.instruction, self.resume_at) = (0, None);
        std::mem::take(&mut self.events)
    }
}

impl Observer for Trace {
    const SEES_MEMORY: bool = true;

    fn instruction(&mut self, core: &Core, address: u32) {
        if self.resume_at.is_some_and(|end| end != address) {
            return;
        }
        self.resume_at = self.excepted.contains(&address).then(|| core.get(LR) & !1);
        let class = self.at(address).class;
        if self.predicated.contains(&address) && class == Class::Fixed(1) {
            return;
        }
        if let Class::IfThen(length) = class {
            let after = |at: u32, _| at + u32::from(self.at(at).bytes);
            self.predicated = address + 2..(0..=length).fold(address, after);
        }
        self.events.push([self.instruction, address]);
        self.instruction = address;
    }

    fn access(&mut self, _: &Core, address: u32, _: Option<u32>) {
        if self.resume_at.is_none() {
            self.events.push([self.instruction, address]);
        }
    }
}

/// The entry of every function with this name. One that was inlined cannot be left out.
fn entries(image: &Image, name: &str) -> Result<Vec<u32>> {
    let named = image.symbols.iter().filter(|symbol| symbol.name.rsplit("::").next() == Some(name));
    let entries: Vec<u32> = named.map(|symbol| symbol.address).collect();
    (!entries.is_empty()).then_some(entries).with_context(|| format!("the image has no {name}"))
}

/// Compares whole traces of each secret operation, with the public inputs fixed. Returns a summary.
pub fn check(path: &Path, except: Option<&str>) -> Result<String> {
    let (image, workload) = (Image::read(path)?, Workload::named(names(path)?[1])?);
    let (mut secrets, mut rng) = (workload.extreme_secrets()?, SeededRng(2));
    for _ in 0..RANDOM_SECRETS {
        secrets.push(workload.secret(&mut rng)?);
    }

    let excepted = except.map_or(Ok(Vec::new()), |name| entries(&image, name))?;
    let mut machine = Machine::new(&image, Trace::new(&image, excepted))?;
    // An image may keep a key between calls, so its very first call has none to drop.
    let call = workload.calls(&secrets[0], &secrets[0], &mut rng)?.remove(0);
    machine.call(call.operation, &call.inputs(), call.output_len())?;

    let mut first_traces = Vec::new();
    for (secret, nonce) in secrets.iter().zip(secrets.iter().cycle().skip(1)) {
        let calls = workload.calls(secret, nonce, &mut SeededRng(3))?;
        for (index, call) in calls.iter().filter(|call| call.operation != "verify").enumerate() {
            machine.observer().take();
            call.check(machine.call(call.operation, &call.inputs(), call.output_len())?)?;
            ensure!(machine.observer().resume_at.is_none(), "the trace was never resumed");
            let events = machine.observer().take();
            let Some(first): Option<&Vec<_>> = first_traces.get(index) else {
                first_traces.push(events);
                continue;
            };
            // Both end on the same return, so neither is a prefix of the other.
            if let Some(([address, _], _)) = events.iter().zip(first).find(|(a, b)| a != b) {
                let (operation, function) = (call.operation, image.name_at(*address));
                bail!(
                    "the trace of {operation} depends on a secret at {address:#x}, in {function}"
                );
            }
        }
    }
    ensure!(!first_traces.is_empty(), "it has no secret operation");
    let addresses: usize = first_traces.iter().map(Vec::len).sum();
    Ok(format!("{addresses} addresses are the same for {} secrets", secrets.len()))
}
