//! Runs an image under the cycle model, and checks every result.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use ovalis::Curve;
use ovalis_record::{MeasuringMethod, Record, Unit};
use ovalis_testkit::SeededRng;

use crate::image::Image;
use crate::model::cycles::Meter;
use crate::model::{Machine, Processor};
use crate::workload::{Expected, Workload};

/// Each figure is the mean over this many keys. Only verification varies much.
const SAMPLES: u32 = 4;

pub const OPERATIONS: [&str; 4] = ["keygen", "sign", "verify", "derive"];

/// The implementation and the workload of the image at `.../IMPLEMENTATION/WORKLOAD`.
pub fn names(path: &Path) -> Result<[&str; 2]> {
    let mut parts = path.iter().rev().map(|part| part.to_str());
    let mut next = || parts.next().flatten().context("expected IMPLEMENTATION/WORKLOAD");
    let workload = next()?;
    Ok([next()?, workload])
}

/// With `profile`, it also prints where that operation spends its cycles. An implementation whose
/// name ends in `-verify` only verifies, and with `-der-verify` it takes DER.
pub fn records(processor: Processor, path: &Path, profile: Option<&str>) -> Result<Vec<Record>> {
    let ([implementation, name], image) = (names(path)?, Image::read(path)?);
    let (workload, mut rng) = (Workload::named(name)?, SeededRng(1));
    let mut machine = Machine::new(&image, processor, Meter::new(&image, processor))?;

    let (mut cycles, mut stack) = (BTreeMap::<_, u64>::new(), 0);
    for sample in 0..SAMPLES {
        let [secret, nonce] = [workload.secret(&mut rng)?, workload.secret(&mut rng)?];
        for call in workload.calls(&secret, &nonce, &mut rng)? {
            let is_refused = matches!(call.expected, Expected::Refusal);
            let is_left_out = implementation.ends_with("-verify") && call.operation != "verify";
            if is_left_out || (is_refused && sample > 0) {
                continue;
            }
            machine.observer().reset();
            let call = if implementation.contains("-der-") { workload.in_der(call)? } else { call };
            call.check(machine.call(call.operation, &call.inputs(), call.output_len())?)?;
            let meter = machine.observer();
            let used = Machine::<Meter>::stack_used(meter.lowest_stack);
            stack = stack.max(used);
            if !is_refused {
                *cycles.entry(call.operation).or_default() += meter.cycles;
                if sample == 0 && profile == Some(call.operation) {
                    eprintln!("{used:>9} bytes of stack");
                    print_profile(&image, meter);
                }
            }
        }
    }

    let record = |operation, value: u64, unit| {
        let (method, source) = (MeasuringMethod::CycleModel, "scripts/bench-mcu");
        let mut record =
            Record::new(processor.device(), operation, value as f64, unit, method, source);
        record.implementation = Some(implementation.to_owned());
        match workload {
            Workload::Rsa2048 => record.bits = Some(2048),
            _ => record.curve = Curve::named(name).ok().and_then(|c| c.name()).map(str::to_owned),
        }
        record.samples = (unit == Unit::Cycles).then_some(SAMPLES.into());
        record
    };
    let mean = |name| Some(record(name, cycles.get(name)? / u64::from(SAMPLES), Unit::Cycles));
    let sizes = [("stack", stack.into()), ("flash", image.flash_bytes() as u64)];
    let sizes = sizes.map(|(name, bytes)| record(name, bytes, Unit::Bytes));
    Ok(OPERATIONS.into_iter().filter_map(mean).chain(sizes).collect())
}

pub fn print_profile(image: &Image, meter: &Meter) {
    let mut totals = BTreeMap::<_, u64>::new();
    for (index, &cycles) in meter.profile.iter().enumerate().filter(|(_, cycles)| **cycles > 0) {
        *totals.entry(image.name_at(meter.address(index))).or_default() += cycles;
    }
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|&(_, cycles)| std::cmp::Reverse(cycles));
    totals.iter().take(16).for_each(|(name, cycles)| eprintln!("{cycles:>9} {name}"));
}
