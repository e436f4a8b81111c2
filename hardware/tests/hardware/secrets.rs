//! What timing, addresses and leftovers could give away.

use ovalis_hardware::design::Operation;
use ovalis_hardware::simulator::{Pins, Run};
use ovalis_hardware_driver::Curve;
use ovalis_hardware_driver::registers::Command;

use crate::{Device, on_every_curve};

fn assert_same_trace(runs: &[Run], count: usize) {
    assert_eq!(runs.len(), count);
    for run in runs {
        assert_eq!((run.cycles, run.trace), (runs[0].cycles, runs[0].trace));
    }
}

fn traces_are_equal_for_different_secrets(curve: Curve) {
    let mut multiplier = Device::new(curve, Operation::Mul);
    let mut signer = Device::new(curve, Operation::Sign);
    let secrets = [1u8.into(), &signer.oracle.order - 1u8, signer.scalar(), signer.scalar()];
    for (secret, other) in secrets.iter().zip(secrets.iter().rev()) {
        let point = multiplier.point();
        multiplier.mul(secret, &point).unwrap();
        let digest = signer.hash(&signer.oracle.encode(secret));
        signer.sign(other, &digest, secret).unwrap();
    }
    assert_same_trace(&multiplier.runs_of(Command::Multiply), 4);
    assert_same_trace(&signer.runs_of(Command::Sign), 4);
    assert_same_trace(&signer.runs_of(Command::HashFirst), 4);
}

/// Verification branches on its public inputs, so the probe must tell two of them apart.
#[test]
fn the_trace_shows_a_program_that_branches() {
    let mut device = Device::new(Curve::C2tnb191v1, Operation::Verify);
    let key = device.point();
    for digest in [[1; 20], [2; 20]] {
        device.processor.verify(&key, &digest, &[1; 48]).unwrap_err();
    }
    let runs = device.runs_of(Command::Verify);
    assert_ne!(runs[0].trace, runs[1].trace);
}

fn only_the_result_is_left_behind(curve: Curve) {
    let words_in = |bytes: &[u8]| bytes.chunks(2).filter(|word| word != &[0, 0]).count() as u64;
    let residues =
        |device: &mut Device| device.bus().runs.iter().map(|run| run.residue).collect::<Vec<_>>();

    // After each command, the driver's wipe leaves nothing at all.
    let mut device = Device::new(curve, Operation::Mul);
    let (scalar, point) = (device.scalar(), device.point());
    let product = device.mul(&scalar, &point).unwrap();
    device.mul(&scalar, &[vec![4], vec![1; 2 * device.bytes]].concat()).unwrap_err();
    assert_eq!(residues(&mut device), [words_in(&product[1..]), 0, 0, 0]);

    let mut device = Device::new(curve, Operation::Sign);
    let digest = device.hash(b"secret");
    let signature = device.sign(&scalar, &digest, &(&scalar >> 1)).unwrap();
    assert_eq!(residues(&mut device), [2 * words_in(&digest), 0, words_in(&signature), 0]);
}

fn reset_in_mid_operation_wipes_everything(curve: Curve) {
    let mut device = Device::new(curve, Operation::Sign);
    let words = vec![0x1234; 5 * device.bytes / 2];
    for cycles in [1, 200, 5_003, 100_000] {
        let bus = device.bus();
        bus.write_ram(0, &words).unwrap();
        bus.start_command(Command::Sign as u32).unwrap();
        assert!(bus.advance(cycles).busy);
        assert!(bus.residue() >= words.len() as u64 / 2);
        bus.reset();
        assert!(bus.advance(0).busy && bus.read_ram(0, 1).is_err());
        assert_eq!(bus.advance(1_000), Pins { busy: false, done: false, error: false });
        assert_eq!(bus.residue(), 0);
        assert!(bus.write_ram(0, &words).is_err());
        assert!(bus.start_command(Command::Sign as u32).is_err());
        bus.execute(Command::Wipe as u32).unwrap();
    }
    let (key, nonce) = (device.scalar(), device.scalar());
    assert_eq!(device.sign(&key, &[1; 20], &nonce), Ok(device.oracle.sign(&key, &[1; 20], &nonce)));
}

on_every_curve!(
    traces_are_equal_for_different_secrets,
    only_the_result_is_left_behind,
    reset_in_mid_operation_wipes_everything
);
