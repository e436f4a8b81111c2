//! The committed figures belong to the committed designs.

use ovalis_hardware::design::{DESIGNS, Design, Operation};
use ovalis_hardware::records::fingerprint;
use ovalis_hardware::tools::{in_tree, read};
use ovalis_record::{Record, Unit};

pub fn recorded(design: Design, operation: Operation, unit: Unit) -> Record {
    let records =
        ovalis_record::from_json(&read(&in_tree("generated/records.json")).unwrap()).unwrap();
    let wanted = |record: &Record| {
        record.device.ends_with(design.name)
            && record.operation == operation.name()
            && record.unit == unit
    };
    records.into_iter().find(wanted).unwrap()
}

#[test]
fn the_records_are_not_stale() {
    for design in DESIGNS {
        let fingerprint = fingerprint(design).unwrap();
        for &operation in design.operations {
            for unit in [Unit::Cycles, Unit::GateEquivalents] {
                let record = recorded(design, operation, unit);
                assert_eq!(
                    record.extra["fingerprint"], fingerprint,
                    "run scripts/bench-hardware --write"
                );
            }
        }
    }
}
