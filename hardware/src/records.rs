//! The figures as measurement records.

use anyhow::Result;
use ovalis_record::{MeasuringMethod, Record, Unit};
use sha2::{Digest, Sha256};

use crate::design::{Design, curve_name, rtl};
use crate::measure::Figures;
use crate::tools::sources_in;

/// A hash of every source that a design's synthesis reads. A test compares it with the one in the
/// committed records, to find those that are out of date.
pub fn fingerprint(design: Design) -> Result<String> {
    let sources = [rtl(&design.program()?)?, sources_in("synth")?].concat();
    let hash = sources.iter().fold(Sha256::new(), |hash, source| hash.chain_update(&source.1));
    Ok(hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect())
}

/// Two records for each of `figures`: its cycles, and its area with the RAM priced by the model.
pub fn records(figures: &[Figures]) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for figures in figures {
        let (design, time, fingerprint) =
            (figures.design, figures.time, fingerprint(figures.design)?);
        let record = |value, unit, method| {
            let (device, operation) = (format!("ovalis-{}", design.name), figures.operation.name());
            let mut record =
                Record::new(device, operation, value, unit, method, "scripts/bench-hardware");
            record.implementation = Some("ovalis".into());
            record.curve = Some(curve_name(design.curve).into());
            record.extra.insert("fingerprint".into(), fingerprint.as_str().into());
            record
        };
        let mut cycles = record(time.cycles, Unit::Cycles, MeasuringMethod::RtlSimulation);
        if time.samples > 1 {
            (cycles.spread, cycles.samples) = (Some(time.spread), Some(time.samples));
        }
        let mut area = record(figures.area(), Unit::GateEquivalents, MeasuringMethod::Synthesis);
        area.extra.insert("modelled_ram".into(), figures.ram.into());
        records.extend([cycles, area]);
    }
    Ok(records)
}
