//! One design after synthesis, clock gates included.

use ovalis_hardware::cells::Cells;
use ovalis_hardware::design::{Design, Operation};
use ovalis_hardware::measure::{driver, exercise};
use ovalis_hardware::power::Meter;
use ovalis_hardware::simulator::{Model, Simulator};
use ovalis_hardware::synthesis::{Block, Netlist};
use ovalis_hardware_driver::Curve;
use ovalis_record::Unit;
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use crate::generated::recorded;

/// It has both multipliers, and runs every kind of instruction.
fn design() -> Design {
    Design::find(Curve::C2tnb191v1, Operation::Sign)
}

fn synthesise(cells: &Cells) -> Netlist {
    Netlist::synthesise(design().name, &design().program().unwrap(), Block::Processor, cells)
        .unwrap()
}

#[test]
fn signs_under_verilator_in_the_recorded_cycles() {
    let verilog = synthesise(&Cells::load().unwrap()).verilog().unwrap();
    let simulator =
        Simulator::start(design().name, &design().program().unwrap(), Model::Netlist(&verilog));
    let mut processor = driver(simulator.unwrap()).unwrap();
    exercise(&mut processor, Operation::Sign, &mut ChaCha8Rng::seed_from_u64(1)).unwrap();
    let cycles: u64 =
        processor.bus_mut().runs.iter().filter(|run| run.command != 0).map(|run| run.cycles).sum();
    assert_eq!(cycles as f64, recorded(design(), Operation::Sign, Unit::Cycles).value);
}

#[test]
fn hashes_on_the_power_meter_with_glitches_on_top() {
    let cells = Cells::load().unwrap();
    let meter = Meter::new(&synthesise(&cells), &design().program().unwrap(), &cells).unwrap();
    let (mut processor, mut digest) = (driver(meter).unwrap(), [0; 20]);
    processor.hash(b"abc", &mut digest).unwrap();
    assert_eq!(digest[..], crate::peer::Peer::new(design().curve).hash(b"abc"));

    let mut reference = crate::Device::new(design().curve, Operation::Sign);
    reference.hash(b"abc");
    assert_eq!(processor.bus_mut().cycles, reference.bus().runs[0].cycles);
    let power = processor.bus_mut().power();
    assert!(
        power.parts.iter().sum::<f64>() > power.without_glitches && power.without_glitches > 0.0
    );
}

/// The values are read off the inverter's entries in the LEF and Liberty files.
#[test]
fn the_cell_library_is_read_in_the_right_units() {
    let cells = Cells::load().unwrap();
    let close = |value: f64, expected: f64| (value - expected).abs() < 1e-6;
    assert!(close(cells.gate_equivalents("LATCH").unwrap(), 56.0 / 24.0));
    assert!(close(cells.delay("INVX1", "Y", 0.025), (0.091076 + 0.112622) / 2.0));
    assert!(close(
        cells.energy("INVX1", "Y", 0.025),
        (0.006332 + 0.02752) / 2.0 + 0.025 * 1.8 * 1.8 / 2.0
    ));
}
