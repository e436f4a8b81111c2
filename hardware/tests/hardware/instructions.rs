//! Every instruction, against its description in docs/hardware-isa.md.

use ovalis_hardware::design::assemble;
use ovalis_hardware::simulator::{Model, Simulator};
use ovalis_hardware_driver::{Bus, Curve, registers};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

fn simulator() -> Simulator {
    let program = assemble("test/instructions.s", Curve::P192, &[]).unwrap();
    Simulator::start("instructions", &program, Model::Rtl).unwrap()
}

/// What programs/test/instructions.s should list, in its order.
fn expected([a, b, c, d]: [i64; 4]) -> Vec<u16> {
    let carryless =
        |x: i64, y: i64| (0..16).fold(0, |sum, bit| sum ^ ((x << bit) * (y >> bit & 1)));
    let sum = |value: i64| [value, value >> 16];
    let polynomial = |word: i64, product: i64| [word ^ product >> 16, product];
    let (bc, guarded) = (carryless(b, c), a - c - d);
    let flag = a & c != 0;
    let unless = |condition: bool| i64::from(!condition);

    let mut list: Vec<i64> = (0..16).map(|register| a + register).collect();
    list.extend(
        [a + c, a - c, a + d, a + b * c + d, a + b * c - d + ((a - c) >> 16)]
            .into_iter()
            .flat_map(sum),
    );
    list.extend(polynomial(a, bc));
    list.extend(polynomial(a ^ bc, carryless(b, d) ^ carryless(d, 0x402)));
    list.extend([a ^ carryless(c & 0xff, c & 0xff), bc, carryless(c >> 8, c >> 8), bc, a & c, bc]);
    list.push(guarded >> 16);
    list.extend(
        [guarded + c, a - (guarded >> 16), (guarded >> 16 << 16) + d].into_iter().flat_map(sum),
    );
    list.extend([unless(flag), if flag { d } else { a }, unless(flag || b != 0), unless(a == c)]);
    list.extend([unless(a == 0), unless(a != 0)]);
    list.extend([3 * (a + c), a + d + b]);
    list.extend([0x1234, c - b, 2 * (a + d) + a]);
    list.push(a + b + c + 3 * (d + 17));
    list.into_iter().map(|word| word as u16).collect()
}

#[test]
fn every_instruction_does_what_the_manual_says() {
    let mut simulator = simulator();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let edges =
        (0..256).map(|case| [0, 2, 4, 6].map(|shift| [0, 1, 0x8000, 0xffff][case >> shift & 3]));
    let random = (0..64).map(|_| [(); 4].map(|()| rng.next_u32() as u16));
    for inputs in edges.chain(random) {
        let expected = expected(inputs.map(i64::from));
        simulator.write_ram(0, &inputs).unwrap();
        simulator.execute(1).unwrap();
        assert_eq!(simulator.read_ram(4, expected.len()).unwrap(), expected, "for {inputs:x?}");
    }
}

#[test]
fn each_command_starts_at_its_entry_and_halts_with_y_as_its_status() {
    let mut simulator = simulator();
    for command in 2..8 {
        simulator.execute(command).unwrap();
        let status = simulator.read(registers::STATUS).unwrap();
        assert_eq!(status, command << 4 | registers::ERROR | registers::DONE);
        assert_eq!(simulator.runs.last().unwrap().cycles, 2);
    }
}
