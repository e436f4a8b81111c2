//! The APB wrapper's rules, and the driver's own checks.

use ovalis_hardware::design::{Design, Operation};
use ovalis_hardware::simulator::{Fault, Model, Pins, Simulator};
use ovalis_hardware_driver::registers::{self, Command, Slot};
use ovalis_hardware_driver::{Bus, Curve, Error, Processor};

use crate::Device;
use crate::peer::Peer;

const REFUSED: Fault = Fault::Refused(0);
const NONE: [u32; 0] = [];

fn simulator(curve: Curve, operation: Operation) -> Simulator {
    let design = Design::find(curve, operation);
    Simulator::start(design.name, &design.program().unwrap(), Model::Rtl).unwrap()
}

#[test]
fn only_results_can_be_read_and_only_after_success() {
    let mut bus = simulator(Curve::P256, Operation::Sign);
    let readable = |bus: &mut Simulator| {
        let answers = |&word: &u32| bus.read_ram(word, 1) != Err(REFUSED);
        (0..512).filter(answers).collect::<Vec<_>>()
    };
    bus.write_ram(0, &[0x1234; 80]).unwrap();
    assert_eq!(readable(&mut bus), NONE);

    // Hashing succeeds without wiping the key.
    bus.execute(Command::HashFirst as u32).unwrap();
    assert_eq!(readable(&mut bus), Vec::from_iter(0..32));
    bus.start_command(Command::Sign as u32).unwrap();
    assert_eq!(readable(&mut bus), NONE);
    bus.wait().unwrap();
    assert_eq!(readable(&mut bus), Vec::from_iter(0..32));

    bus.write_ram(16 * Slot::Key as u32, &[1]).unwrap();
    assert_eq!(readable(&mut bus), NONE);
    bus.execute(Command::Sign as u32).unwrap();
    assert_eq!(bus.advance(0), Pins { busy: false, done: true, error: true });
    assert_eq!(readable(&mut bus), NONE);
}

#[test]
fn bad_accesses_are_refused_without_effect() {
    let mut bus = simulator(Curve::P256, Operation::Sign);
    let program = Design::find(Curve::P256, Operation::Sign).program().unwrap();
    let ram_end = registers::RAM + 4 * program.ram_words() as u32;
    for offset in
        [registers::IDENTITY, registers::STATUS, 0x00c, registers::RAM + 2, ram_end, 0xffc]
    {
        assert_eq!(bus.write(offset, 1), Err(REFUSED), "{offset:#x}");
    }
    assert_eq!(bus.write(registers::COMMAND, 8), Err(REFUSED));
    assert_eq!(bus.read(registers::COMMAND), Err(REFUSED));
    assert_eq!((bus.read(registers::STATUS), bus.residue()), (Ok(registers::DONE), 0));

    bus.start_command(Command::Wipe as u32).unwrap();
    assert_eq!(bus.read(registers::STATUS), Ok(registers::BUSY));
    assert_eq!(bus.write_ram(0, &[1]), Err(REFUSED));
    assert_eq!(bus.start_command(Command::Sign as u32), Err(REFUSED));
    assert_eq!(bus.advance(1_000), Pins { busy: false, done: true, error: false });
}

#[test]
fn a_command_that_the_design_lacks_wipes_and_fails() {
    let mut bus = simulator(Curve::P192, Operation::Mul);
    assert_eq!(bus.read(registers::IDENTITY), Ok(0x0e01_0103));
    for command in 2..8 {
        bus.write_ram(0, &[1; 36]).unwrap();
        bus.execute(command).unwrap();
        assert_eq!((bus.read(registers::STATUS), bus.residue()), (Ok(0x56), 0));
    }
}

#[test]
fn the_driver_checks_its_arguments() {
    let mut processor = Processor::new(simulator(Curve::P192, Operation::Sign)).unwrap();
    let (one, signature) = ([1; 24], &mut [0; 48]);
    assert_eq!(processor.sign_with_k(&one, &[1; 20], &one, signature), Err(Error::Legacy));
    let mut processor = processor.allow_legacy();
    assert_eq!(processor.sign_with_k(&[1; 32], &[1; 20], &one, signature), Err(Error::Length));
    assert_eq!(processor.sign_with_k(&one, &[], &one, signature), Err(Error::Length));
    assert_eq!(processor.hash(b"", &mut [0; 32]), Err(Error::Length));
    assert_eq!(processor.mul(&one, &[4; 49], &mut [0; 49]), Err(Error::Unsupported));
    assert_eq!(processor.verify(&[4; 49], &[1; 20], signature), Err(Error::Unsupported));

    let mut processor = Processor::new(simulator(Curve::P256, Operation::Sign)).unwrap();
    let (one, signature) = ([1; 32], &mut [0; 64]);
    assert_eq!(processor.sign_with_k(&one, &[1; 20], &one, signature), Err(Error::Legacy));
    assert_eq!(processor.sign_with_k(&one, &[1; 28], &one, signature), Ok(()));
}

/// A bus on which the processor is reset at one access, and which hides PSLVERR.
struct Unlucky {
    simulator: Simulator,
    accesses_left: i32,
}

impl Unlucky {
    fn access(&mut self) -> &mut Simulator {
        self.accesses_left -= 1;
        if self.accesses_left == 0 {
            self.simulator.reset();
        }
        &mut self.simulator
    }
}

impl Bus for Unlucky {
    type Error = Fault;

    fn read(&mut self, offset: u32) -> Result<u32, Fault> {
        self.access().read(offset).or(Ok(0))
    }

    fn write(&mut self, offset: u32, value: u32) -> Result<(), Fault> {
        self.access().write(offset, value).or(Ok(()))
    }

    fn wait(&mut self) -> Result<(), Fault> {
        self.simulator.wait()
    }
}

#[test]
fn a_reset_at_any_access_gives_an_error_or_the_right_result() {
    let bus = Unlucky { simulator: simulator(Curve::P256, Operation::Sign), accesses_left: 0 };
    let mut processor = Processor::new(bus).unwrap();
    let expected = Peer::new(Curve::P256).hash(&[7; 60]);
    let mut failures = 0;
    for at in 1..100 {
        processor.bus_mut().accesses_left = at;
        let mut digest = [0; 32];
        match processor.hash(&[7; 60], &mut digest) {
            Ok(()) => assert_eq!(digest[..], expected, "reset at access {at}"),
            Err(error) => {
                assert_eq!((error, digest), (Error::Interrupted, [0; 32]));
                failures += 1;
            }
        }
    }
    assert!(failures > 80);
}

#[test]
fn the_latch_ram_can_stand_in() {
    let mut device =
        Device::modelled(Design::find(Curve::C2tnb191v1, Operation::Mul), Model::LatchRam);
    let (scalar, point) = (device.scalar(), device.point());
    assert_eq!(device.mul(&scalar, &point), Ok(device.oracle.multiply(&scalar, &point)));
}
