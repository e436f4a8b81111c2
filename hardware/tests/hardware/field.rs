//! The field routines, on operands that make every carry and none.

use num_bigint::BigUint;
use ovalis_asm::Program;
use ovalis_hardware::measure::field_probe;
use ovalis_hardware::oracle::Oracle;
use ovalis_hardware::simulator::Simulator;
use ovalis_hardware_driver::Curve;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use crate::{carryless_product, modulus, on_every_curve};

/// programs/test/field.s, running.
struct Field {
    simulator: Simulator,
    program: Program,
    words: usize,
    modulus: BigUint,
    radix: BigUint,
    binary: bool,
}

impl Field {
    fn new(curve: Curve) -> Self {
        let (program, simulator) = field_probe(curve).unwrap();
        let (words, radix) = (curve.bytes() / 2, BigUint::from(1u8) << (8 * curve.bytes()));
        Self {
            simulator,
            program,
            words,
            modulus: modulus(curve),
            radix,
            binary: curve == Curve::C2tnb191v1,
        }
    }

    fn operands(&self, modulus: &BigUint) -> Vec<BigUint> {
        let (m, r) = (modulus, &self.radix);
        let mut bytes = vec![0; 2 * self.words];
        ChaCha8Rng::seed_from_u64(1).fill_bytes(&mut bytes);
        let edges = [
            m - 1u8,
            m.clone(),
            m + 1u8,
            r - m,
            r - m - 1u8,
            r - 1u8,
            r - 2u8,
            r >> 1,
            (r - 1u8) / 0x10001u32,
        ];
        [0u32, 1, 0xffff]
            .map(BigUint::from)
            .into_iter()
            .chain(edges)
            .chain([BigUint::from_bytes_le(&bytes)])
            .collect()
    }

    fn address(&self, slot: &str) -> u32 {
        self.program.symbol(slot).unwrap().into()
    }

    fn run(&mut self, command: u32, x: &BigUint, y: &BigUint) {
        for (slot, number) in [("X1", x), ("Y1", y)] {
            let mut bytes = number.to_bytes_le();
            bytes.resize(2 * self.words, 0);
            let words: Vec<_> =
                bytes.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect();
            self.simulator.write_ram(self.address(slot), &words).unwrap();
        }
        self.simulator.execute(command).unwrap();
    }

    fn read(&mut self, slot: &str) -> BigUint {
        let words = self.simulator.read_ram(self.address(slot), self.words).unwrap();
        words.iter().rev().fold(BigUint::ZERO, |number, &word| (number << 16) + word)
    }

    fn reduce(&self, mut number: BigUint) -> BigUint {
        while self.binary && number.bits() >= self.modulus.bits() {
            number ^= &self.modulus << (number.bits() - self.modulus.bits());
        }
        number % &self.modulus
    }

    fn product(&self, x: &BigUint, y: &BigUint) -> BigUint {
        self.reduce(if self.binary { carryless_product(x, y) } else { x * y })
    }

    /// The element that a number in RAM stands for.
    fn value(&self, number: &BigUint) -> BigUint {
        let scale =
            if self.binary { 1u8.into() } else { self.radix.modinv(&self.modulus).unwrap() };
        self.product(number, &scale)
    }

    fn result(&mut self, command: u32, x: &BigUint, y: &BigUint) -> BigUint {
        self.run(command, x, y);
        let number = self.read("T");
        self.value(&number)
    }
}

fn arithmetic_at_the_carry_extremes(curve: Curve) {
    let mut field = Field::new(curve);
    let (p, operands) = (field.modulus.clone(), field.operands(&field.modulus));
    for x in &operands {
        let a = field.value(x);
        for y in &operands {
            let b = field.value(y);
            let sums = if field.binary {
                [&a ^ &b, &a ^ &b]
            } else {
                [(&a + &b) % &p, (&a + &p - &b) % &p]
            };
            assert_eq!([1, 2].map(|command| field.result(command, x, y)), sums, "{x:x} ± {y:x}");
            assert_eq!(field.result(3, x, y), field.product(&a, &b), "{x:x} · {y:x}");
            field.run(6, x, y);
            assert_eq!(field.read("X2"), a, "{x:x} exported");
            if !field.binary {
                let long_sums = ["T", "U"].map(|slot| field.read(slot) % &p);
                assert_eq!(
                    long_sums,
                    [(x + y * 7u8) % &p, (x + (&p * 2u8 - y) * 8u8) % &p],
                    "{x:x}, {y:x}"
                );
            }
        }
        assert_eq!(field.result(4, x, x), field.product(&a, &a), "{x:x} squared");
        let inverse = field.result(5, x, x);
        if a == BigUint::ZERO {
            assert_eq!(inverse, a);
        } else {
            assert_eq!(field.product(&inverse, &a), 1u8.into(), "{x:x} inverted");
        }
    }
}

fn products_modulo_the_order(curve: Curve) {
    let mut field = Field::new(curve);
    let n = Oracle::new(curve).order;
    let (operands, scale) = (field.operands(&n), field.radix.modinv(&n).unwrap());
    for x in &operands {
        for y in operands.iter().filter(|&y| x.min(y) < &n) {
            field.run(7, x, y);
            assert_eq!(field.read("T"), x * y * &scale % &n, "{x:x} · {y:x}");
        }
    }
}

on_every_curve!(arithmetic_at_the_carry_extremes, products_modulo_the_order);
