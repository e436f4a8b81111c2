//! Every kernel and formula of every vector unit, against big numbers. The inputs go up to the largest
//! size that a kernel allows, and its output must keep to that size.

mod machine;

use num_bigint::BigUint;
use ovalis_formulas::Arithmetic;

use self::machine::{Buffer, Machine};
use super::prime::Reference;
use super::{Rng, power, target};
use crate::algorithm::formula::Routine;
use crate::algorithm::lanes::ELEMENT_WORDS;
use crate::algorithm::lanes::movement::{LOOKUP_ENTRIES, SCAN_ENTRIES};
use crate::algorithm::lanes::packed::STATE_SLACK;
use crate::kernels::lanes::{Program, families};

/// A number for each lane.
type Numbers = Vec<BigUint>;

impl Machine<'_> {
    fn lanes(&self) -> usize {
        self.family.format.unit.lanes
    }

    fn reference(&self) -> Reference {
        Reference::with_radix(&self.p, self.family.format.radix_bits())
    }

    /// Every element between two kernels is below this.
    fn bound(&self) -> BigUint {
        &self.multiple * self.family.size + 1u8
    }

    /// In the first round, each lane has the largest number, or the largest whose low limbs are full.
    fn numbers(&self, rng: &mut Rng, bound: &BigUint, round: usize) -> Numbers {
        let low = (self.family.format.limbs - 1) * self.family.format.limb_bits();
        let number = |lane: usize| match (round, rng.word() % 4) {
            (0, 0 | 1) if bound.bits() as usize > low + 1 => (bound >> low << low) - 1u8,
            (0, _) => bound - 1u8,
            (1, 0) => BigUint::ZERO,
            (1, 1) => bound - 1u8,
            _ => rng.below(bound, round + lane),
        };
        (0..self.lanes()).map(number).collect()
    }

    /// An element with these words in each lane, and nothing after them.
    fn transposed(&self, lanes: &[Vec<u64>]) -> Buffer {
        let word = |place: usize| lanes[place % self.lanes()].get(place / self.lanes()).copied();
        (0..ELEMENT_WORDS).map(word).collect()
    }

    fn element(&self, numbers: &[BigUint]) -> Buffer {
        self.transposed(&Vec::from_iter(numbers.iter().map(|number| self.limbs(number))))
    }

    fn vector(&self, word: impl FnMut(usize) -> u64) -> Buffer {
        self.transposed(&Vec::from_iter((0..self.lanes()).map(word).map(|word| vec![word])))
    }

    /// The numbers, each of which must keep to the bound, with limbs below `slack` times B.
    fn read(&self, element: &[Option<u64>], slack: u64) -> Numbers {
        let (limbs, bits) = (self.family.format.limbs, self.family.format.limb_bits());
        let number = |lane: usize| {
            let number = (0..limbs).rev().fold(BigUint::ZERO, |sum, limb| {
                let limb = element[limb * self.lanes() + lane].expect("a limb is not written");
                assert!(limb < slack << bits, "{} leaves the limb {limb:#x}", self.family.name);
                (sum << bits) + limb
            });
            assert!(number < self.bound(), "{} leaves {number:#x}", self.family.name);
            number
        };
        (0..self.lanes()).map(number).collect()
    }

    fn assert_same(&self, found: &BigUint, expected: &BigUint, name: &str) {
        let p = &self.p;
        assert_eq!(found % p, expected % p, "{} {name} modulo {p:#x}", self.family.name);
    }

    fn has(&self, name: &str) -> bool {
        self.family.kernels.iter().any(|kernel| kernel.0 == name)
    }
}

/// Each runs in place, which is the harder case.
fn operations(machine: &mut Machine, rng: &mut Rng, round: usize) {
    let (f, is_packed) = (machine.reference(), !machine.has("sub"));
    // A packed set adds only zero to a state, and multiplies only what that gives.
    let bound = if is_packed { &machine.multiple * 2u8 } else { machine.bound() };
    for name in ["mul", "square", "add", "sub", "select", "negate_if"] {
        let [a, b] = [(); 2].map(|()| machine.numbers(rng, &bound, round));
        let flags = Vec::from_iter((0..machine.lanes()).map(|_| rng.word() % 2));
        let (mask, other) =
            (Some(machine.vector(|lane| flags[lane].wrapping_neg())), Some(machine.element(&b)));
        let inputs = match name {
            _ if !machine.has(name) => continue,
            "select" => vec![mask, other, None],
            "negate_if" => vec![None, mask],
            _ => vec![None, other],
        };
        let out = machine.call(name, machine.element(&a), &inputs);
        for (lane, found) in machine.read(&out, 1).iter().enumerate() {
            let (a, b, flag) = (&a[lane], &b[lane], flags[lane] == 1);
            let expected = match name {
                "mul" => f.mul(a, b),
                "square" => f.square(a),
                "add" => f.add(a, b),
                "sub" => f.sub(a, b),
                "select" => f.select(flag, b, a),
                _ => f.select(flag, &f.sub(&BigUint::ZERO, a), a),
            };
            machine.assert_same(found, &expected, name);
        }
    }
}

fn movements(machine: &mut Machine, rng: &mut Rng) {
    let (format, lanes) = (&machine.family.format, machine.lanes());
    let entry_words = machine.family.entry_elements * ELEMENT_WORDS;
    let len = machine.family.entry_elements.min(3) * format.words();
    let mut random = |len: usize| Buffer::from_iter((0..len).map(|_| Some(rng.word())));
    let (before, table, row) =
        (random(entry_words), random(LOOKUP_ENTRIES * entry_words), random(SCAN_ENTRIES * len));
    // The last index names no entry.
    for first in (0..=LOOKUP_ENTRIES).step_by(lanes) {
        let index = machine.vector(|lane| (first + lane) as u64);
        let out = machine.call("lookup", before.clone(), &[Some(index), Some(table.clone())]);
        for (place, word) in out.iter().enumerate() {
            let chosen = table.get((first + place % lanes) * entry_words + place);
            let is_used = place % ELEMENT_WORDS < format.limbs * lanes;
            assert_eq!(word, chosen.filter(|_| is_used).unwrap_or(&before[place]));
        }
    }
    let columns = [31, 0, 17, 1, 30, 8, 8, 23];
    let inputs = [machine.vector(|lane| columns[lane] as u64), row.clone()];
    let out = machine.call("scan", vec![None; len * lanes], &inputs.map(Some));
    assert!(
        (0..out.len()).all(|place| out[place] == row[columns[place % lanes] * len + place / lanes])
    );

    let numbers = machine.numbers(rng, &power(format.bits), 1);
    let words = Vec::from_iter(numbers.iter().map(|number| words(number, format.words())));
    let out =
        machine.call("unpack", vec![None; ELEMENT_WORDS], &[Some(machine.transposed(&words))]);
    let shifted = Vec::from_iter(numbers.iter().map(|number| number << format.unpacking_shift()));
    assert_eq!(out, machine.element(&shifted));
}

fn words(number: &BigUint, len: usize) -> Vec<u64> {
    number.iter_u64_digits().chain([0; 10]).take(len).collect()
}

/// The ladder's constant, as an element.
fn a24(machine: &Machine) -> BigUint {
    let plain = if machine.p.bits() == 255 { 121_666u32 } else { 39_082 };
    power(machine.family.format.radix_bits()) * plain % &machine.p
}

/// The formulas are polynomial identities, so any coordinates do.
fn batch_formula(machine: &mut Machine, rng: &mut Rng, program: &Program, round: usize) {
    let (format, routine) = (&machine.family.format, program.routine);
    let widest = power(format.limbs * format.limb_bits());
    let bounds =
        [machine.bound(), if routine == Routine::JacobianAdd { widest } else { machine.bound() }];
    let [state, mut operand] = [0, 1].map(|side| {
        Vec::from_iter(
            (0..program.lengths[side]).map(|_| machine.numbers(rng, &bounds[side], round)),
        )
    });
    let flatten =
        |elements: &[Numbers]| Buffer::from_iter(elements.iter().flat_map(|e| machine.element(e)));
    let mut given = flatten(&operand);
    if routine == Routine::LadderStep {
        given.truncate(ELEMENT_WORDS);
        given.extend(
            [vec![None; ELEMENT_WORDS], machine.vector(|lane| (lane as u64 % 2).wrapping_neg())]
                .concat(),
        );
        operand[1].fill(a24(machine));
    }
    let out = machine.interpret(program, flatten(&state), given);
    let out = Vec::from_iter(out.chunks(ELEMENT_WORDS).map(|element| machine.read(element, 1)));
    for lane in 0..machine.lanes() {
        let [state, operand] =
            [&state, &operand].map(|all| Vec::from_iter(all.iter().map(|e| e[lane].clone())));
        let expected = machine.reference().formula(routine, &state, &operand, lane % 2 == 1);
        out.iter()
            .zip(&expected)
            .for_each(|(found, e)| machine.assert_same(&found[lane], e, &program.name));
    }
}

fn packed_formula(machine: &mut Machine, rng: &mut Rng, program: &Program, round: usize) {
    let (format, routine, f) = (&machine.family.format, program.routine, machine.reference());
    let (mut state, is_ladder) =
        (machine.numbers(rng, &machine.bound(), round), routine == Routine::LadderStep);
    if !is_ladder {
        let square = f.square(&state[2]);
        state[3] = &square + (machine.bound() - 1u8 - &square) / &machine.p * &machine.p;
    }
    // Each limb borrows as much from the one above as the state's slack allows.
    let loose = Vec::from_iter(state.iter().map(|number| {
        let mut limbs = machine.limbs(number);
        for above in (1..limbs.len()).rev() {
            let loan = limbs[above].min(STATE_SLACK - 1);
            limbs[above] -= loan;
            limbs[above - 1] += loan << format.limb_bits();
        }
        limbs
    }));
    let mut operand = machine.numbers(rng, &(&machine.multiple * 2u8), round);
    let given = match routine {
        Routine::JacobianAdd => {
            operand = machine.numbers(rng, &power(format.bits), round);
            let entry = operand[..2].iter().flat_map(|number| words(number, format.words()));
            let entry =
                Buffer::from_iter(entry.map(Some).chain([None; ELEMENT_WORDS]).take(ELEMENT_WORDS));
            operand.iter_mut().for_each(|number| *number <<= format.unpacking_shift());
            entry
        }
        Routine::LadderStep => {
            [machine.element(&operand), machine.vector(|_| (round as u64 % 2).wrapping_neg())]
                .concat()
        }
        _ => machine.element(&operand),
    };
    let out = machine.interpret(program, machine.transposed(&loose), given);
    let found = machine.read(&out, STATE_SLACK);
    let zero = machine.element(&[BigUint::ZERO; 4]);
    let tidy = machine.call("add", out, &[None, Some(zero)]);

    let mut expected = f.formula(routine, &state, &operand, round % 2 == 1);
    if !is_ladder {
        // Without halving, a doubling gives the same point for twice the Z.
        if routine != Routine::JacobianAdd {
            expected
                .iter_mut()
                .zip([2, 3, 1])
                .for_each(|(coordinate, shift)| *coordinate <<= shift);
        }
        expected.push(f.square(&expected[2]));
    }
    for ((found, tidy), expected) in found.iter().zip(machine.read(&tidy, 1)).zip(&expected) {
        machine.assert_same(found, expected, &program.name);
        machine.assert_same(&tidy, expected, "add");
        assert!(tidy <= &machine.multiple * 3u8);
    }
}

fn all_kernels(name: &str) {
    let is_thorough =
        std::env::var_os("OVALIS_TEST_THOROUGH").is_some_and(|value| !value.is_empty());
    let rng = &mut Rng(1);
    for family in &families(&target(name)) {
        // M is nearly as large as it can be, as small as it can be, and far larger than p.
        let full = power(family.format.bits);
        let any = || vec![&full - 1u8, (&full >> 1) + 1u8, rng.below(&(&full >> 70), 1) | power(0)];
        let primes = family.format.prime.clone().map_or_else(any, |p| vec![p]);
        let rounds = if is_thorough { 60 } else { 2 };
        for p in primes {
            let machine = &mut Machine::new(family, &p);
            let formula = if machine.has("sub") { batch_formula } else { packed_formula };
            for round in 0..rounds {
                operations(machine, rng, round);
                family.programs.iter().for_each(|program| formula(machine, rng, program, round));
            }
            if machine.has("lookup") {
                movements(machine, rng);
            }
            assert_eq!(machine.visited.len(), family.kernels.len(), "a kernel never ran");
        }
    }
}

#[test]
fn lanes_of_x86_64() {
    all_kernels("x86_64");
}

#[test]
fn lanes_of_aarch64() {
    all_kernels("aarch64");
}
