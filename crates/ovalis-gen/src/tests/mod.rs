//! Every kernel of every processor, run by the evaluator and compared with big numbers. Each must
//! also take the same instructions and addresses whatever its operands.

mod binary;
mod composed;
mod evaluate;
mod faults;
mod lanes;
mod loops;
mod prime;

use std::io::Write;

use num_bigint::BigUint;

use self::evaluate::{Argument, Machine};
use crate::algorithm::digits;
use crate::kernels;
use crate::prime::Prime;
use crate::target::Target;

fn target(name: &str) -> Target {
    Target::EXAMPLES.into_iter().find(|(known, _)| *known == name).unwrap().1
}

fn power(bits: usize) -> BigUint {
    BigUint::from(1u8) << bits
}

/// Marsaglia's xorshift.
struct Rng(u64);

impl Rng {
    fn word(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    /// A number below the bound. Round 0 gives the largest, and round 1 a uniform one. The others
    /// have runs of zeros and ones, which make carries travel.
    fn below(&mut self, bound: &BigUint, round: usize) -> BigUint {
        let mut piece = 0;
        let mut next = |_| {
            let choices = [self.word() as u32, 0, 1, u32::MAX, u32::MAX - 1, 1 << 31];
            let choice = if round == 1 { 0 } else { self.word() as usize % (6 + 2 * (round % 8)) };
            piece = *choices.get(choice).unwrap_or(&piece);
            piece
        };
        let value = BigUint::new((0..bound.bits().div_ceil(32)).map(&mut next).collect()) % bound;
        match (round, self.word() % 4) {
            (0, _) => bound - 1u8,
            (_, 0) => bound - 1u8 - value,
            _ => value,
        }
    }
}

impl Machine {
    fn words(&self, value: &BigUint, len: usize) -> Vec<u64> {
        let mut words = digits(value, self.target.word_bits);
        assert!(words.len() <= len);
        words.resize(len, 0);
        words
    }

    fn array(&self, values: &[BigUint], len: usize) -> Vec<u64> {
        values.iter().flat_map(|value| self.words(value, len)).collect()
    }

    fn input(&self, value: &BigUint, len: usize) -> Argument {
        Argument::ReadOnly(self.words(value, len))
    }

    fn number(&self, words: &[u64]) -> BigUint {
        words.iter().rev().fold(BigUint::ZERO, |sum, &word| (sum << self.target.word_bits) + word)
    }

    /// The words of p, and then -1/p modulo the word radix.
    fn prime_words(&self, p: &BigUint, len: usize) -> Vec<u64> {
        let inverse = Prime(p.clone()).negated_inverse(self.target.word_bits);
        [self.words(p, len), self.words(&inverse, 1)].concat()
    }

    fn has(&self, name: &str) -> bool {
        self.module.kernels.contains_key(name)
    }

    /// Runs `check` for each round, and requires the same trace of its last kernel each time.
    fn rounds(&mut self, count: usize, mut check: impl FnMut(&mut Self, usize)) {
        let traces = Vec::from_iter((0..count).map(|round| {
            check(self, round);
            self.trace
        }));
        assert!(
            traces.iter().all(|&trace| trace == traces[0]),
            "a branch or an address depends on an operand"
        );
    }

    fn assert_all_ran(&self) {
        let idle =
            Vec::from_iter(self.module.kernels.keys().filter(|name| !self.visited.contains(*name)));
        assert!(!self.visited.is_empty() && idle.is_empty(), "no test ran {idle:?}");
    }
}

fn prime_kernels(name: &str) {
    let machine = &mut Machine::new(target(name), kernels::prime(&target(name)));
    // Where products are composed, they take ten times the instructions. Nine words are enough to
    // be cut in two.
    let is_brief = machine.module.features().multiplier.is_called()
        && std::env::var_os("OVALIS_TEST_THOROUGH").is_none_or(|value| value.is_empty());
    let rng = &mut Rng(1);
    prime::all_families(machine, rng, if is_brief { 288 } else { 640 });
    prime::quadratic(machine, rng);
    loops::long(machine, rng);
    loops::rolled(machine, rng);
    if machine.has("add_row") {
        composed::all(machine, rng);
    }
    let skipped = "SKIPPED: without --thorough, general moduli of over 288 bits";
    match is_brief {
        true => writeln!(std::io::stderr(), "\n{skipped} on {name}").unwrap(),
        false => machine.assert_all_ran(),
    }
}

#[test]
fn prime_kernels_of_x86_64() {
    prime_kernels("x86_64");
}

#[test]
fn prime_kernels_of_aarch64() {
    prime_kernels("aarch64");
}

#[test]
fn prime_kernels_of_arm() {
    prime_kernels("arm");
}

#[test]
fn prime_kernels_of_cortex_m33() {
    prime_kernels("cortex-m33");
}

#[test]
fn prime_kernels_of_cortex_m3() {
    prime_kernels("cortex-m3");
}

#[test]
fn prime_kernels_of_cortex_m0() {
    prime_kernels("cortex-m0");
}

#[test]
fn prime_kernels_of_riscv32() {
    prime_kernels("riscv32");
}

#[test]
fn prime_kernels_of_the_small_profile() {
    prime_kernels("arm-small");
}
