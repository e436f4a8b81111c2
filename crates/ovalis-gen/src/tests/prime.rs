//! The kernels and fused routines of prime fields.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use ovalis_formulas::edwards::{self, Twist};
use ovalis_formulas::jacobian::{self, Shape};
use ovalis_formulas::{Arithmetic, ladder};

use super::evaluate::{Argument, Machine};
use super::{Rng, power};
use crate::algorithm::field::Field;
use crate::algorithm::formula::COLUMNS;
use crate::algorithm::formula::Routine::{self, *};
use crate::algorithm::solinas::Solinas;
use crate::curves::{number, prime_rows};
use crate::kernels::Family;

/// Plain arithmetic on the numbers as a kernel stores them.
pub struct Reference {
    p: BigUint,
    /// 1/R for Montgomery residues, and else 1.
    scale: BigUint,
    /// Every input and output is below this.
    bound: BigUint,
    prefix: String,
    len: usize,
}

impl Reference {
    pub fn new(machine: &Machine, family: &Family, p: &BigUint) -> Self {
        let (len, prefix) = (family.field.words(), family.name.clone());
        let radix = power(len * machine.target.word_bits);
        let (scale, bound) = match family.field {
            Field::Solinas(_) => (1u8.into(), radix),
            _ => (radix.modinv(p).unwrap(), p.clone()),
        };
        Self { p: p.clone(), scale, bound, prefix, len }
    }

    /// For products that are divided by 2^bits, whatever their kernels are called.
    pub fn with_radix(p: &BigUint, bits: usize) -> Self {
        let (scale, bound) = (power(bits).modinv(p).unwrap(), p.clone());
        Self { p: p.clone(), scale, bound, prefix: String::new(), len: 0 }
    }

    /// The new state after one turn of a formula. The flag is the ladder's, and says to swap.
    pub fn formula(
        &self,
        routine: Routine,
        s: &[BigUint],
        o: &[BigUint],
        flag: bool,
    ) -> Vec<BigUint> {
        fn first<const K: usize>(elements: &[BigUint]) -> &[BigUint; K] {
            elements.first_chunk().unwrap()
        }
        let a = o.first().unwrap_or(&s[0]);
        match routine {
            JacobianDouble(shape) => jacobian::double(self, shape, a, first(s)).into(),
            JacobianAdd => jacobian::add(self, first(s), first(o)).into(),
            JacobianAddCoZ => jacobian::add_co_z(self, first(s), first(o)).into(),
            Rescale => jacobian::rescale(self, first(s), a).into(),
            EdwardsDouble(twist) => edwards::double(self, twist, a, first(s)).into(),
            EdwardsAdd(twist) => edwards::add(self, twist, a, first(s), first(o), None).into(),
            EdwardsAddProjective(twist) => {
                edwards::add(self, twist, a, first(s), first(o), Some(&o[3])).into()
            }
            LadderSteps | LadderStep => ladder::step(self, first(s), [a, &o[1]], flag).into(),
            SquarePair => vec![self.square(&s[0]), self.square(&s[1])],
            SquareInPlace => vec![self.square(&s[0])],
            _ => panic!("{routine:?} is only ever a program"),
        }
    }

    fn assert_same(&self, machine: &Machine, words: &[u64], expected: &[BigUint], name: &str) {
        for (words, expected) in words.chunks(self.len).zip(expected) {
            let found = machine.number(words);
            assert!(found < self.bound, "{name} leaves {found:#x} modulo {:#x}", self.p);
            assert_eq!(found % &self.p, expected % &self.p, "{name} modulo {:#x}", self.p);
        }
    }
}

impl Arithmetic for Reference {
    type Element = BigUint;
    type Condition = bool;

    fn add(&self, a: &BigUint, b: &BigUint) -> BigUint {
        (a + b) % &self.p
    }

    fn sub(&self, a: &BigUint, b: &BigUint) -> BigUint {
        (a + &self.p - b % &self.p) % &self.p
    }

    fn mul(&self, a: &BigUint, b: &BigUint) -> BigUint {
        a * b * &self.scale % &self.p
    }

    fn square(&self, a: &BigUint) -> BigUint {
        self.mul(a, a)
    }

    fn mul_constant(&self, a: &BigUint, constant: &BigUint) -> BigUint {
        self.mul(a, constant)
    }

    fn select(&self, when: bool, a: &BigUint, b: &BigUint) -> BigUint {
        if when { a.clone() } else { b.clone() }
    }

    fn half(&self, a: &BigUint) -> Option<BigUint> {
        Some(if a.bit(0) { a + &self.p } else { a.clone() } >> 1)
    }
}

/// Each sparse prime, both Solinas primes, and for each width up to `max_bits` a full, a short and an arbitrary
/// modulus.
pub fn all_families(machine: &mut Machine, rng: &mut Rng, max_bits: usize) {
    let (target, bits) = (machine.target, machine.target.word_bits);
    let primes = BTreeSet::from_iter(prime_rows().map(|row| number(row.modulus)));
    let sparse = primes.into_iter().map(|p| (Family::montgomery(&target, &p).unwrap(), p));
    let mut cases = Vec::from_iter(sparse.filter(|(family, _)| !family.name.starts_with("words")));
    cases.extend(
        Solinas::primes().into_iter().filter_map(|p| Some((Family::solinas(&target, &p)?, p))),
    );
    for len in 128 / bits..=max_bits / bits {
        let radix = power(len * bits);
        for p in [&radix - 1u8, (&radix >> bits) + 1u8, rng.below(&radix, 1) | BigUint::from(1u8)] {
            cases.push((Family::general(len), p));
        }
    }
    if target.has_vartime_kernels() {
        cases.extend(Vec::from_iter(cases.iter().map(|(family, p)| (family.vartime(), p.clone()))));
    }
    for (family, p) in cases {
        let f = Reference::new(machine, &family, &p);
        operations(machine, rng, &f);
        let twists = [Twist::MinusOne, Twist::One].into_iter();
        let edwards = twists
            .flat_map(|twist| [EdwardsDouble, EdwardsAdd, EdwardsAddProjective].map(|r| r(twist)));
        let doublings = [Shape::Zero, Shape::MinusThree, Shape::General].map(JacobianDouble);
        let others = [JacobianAdd, JacobianAddCoZ, Rescale, LadderSteps, SquareInPlace];
        edwards.chain(doublings).chain(others).for_each(|routine| fused(machine, rng, &f, routine));
        add_and_look_up(machine, rng, &f);
    }
}

pub fn operations(machine: &mut Machine, rng: &mut Rng, f: &Reference) {
    let prime = Argument::ReadOnly(machine.prime_words(&f.p, f.len));
    for operation in ["mul", "square", "add", "sub", "negateif"] {
        let name = format!("{}_{operation}", f.prefix);
        for is_in_place in
            [false, true].into_iter().filter(|_| machine.has(&name)).collect::<Vec<_>>()
        {
            machine.rounds(12, |machine, round| {
                let [a, mut b] = [(); 2].map(|()| rng.below(&f.bound, round));
                let expected = match operation {
                    "mul" => f.mul(&a, &b),
                    "square" => f.square(&a),
                    "add" => f.add(&a, &b),
                    "sub" => f.sub(&a, &b),
                    _ => {
                        b = (power(machine.target.word_bits) - 1u8) * (round % 2);
                        f.select(round % 2 == 1, &f.sub(&BigUint::ZERO, &a), &a)
                    }
                };
                let (out, a) = match is_in_place {
                    true => (Argument::Writable(machine.words(&a, f.len)), Argument::Into(0, 0)),
                    false => (Argument::Blank(f.len), machine.input(&a, f.len)),
                };
                let words =
                    machine.run(&name, &[out, prime.clone(), a, machine.input(&b, f.len)], 0);
                f.assert_same(machine, &words, &[expected], &name);
            });
        }
    }
}

/// The formulas are polynomial identities, so any coordinates do. Each routine takes two turns.
pub fn fused(machine: &mut Machine, rng: &mut Rng, f: &Reference, routine: Routine) {
    let name = format!("{}_{}", f.prefix, routine.record(true).name).to_lowercase();
    if !machine.has(&name) {
        return;
    }
    let (lengths, bits) = (routine.record(true).lengths, machine.target.word_bits);
    let rounds = if f.prefix.starts_with("words") || (f.len > 8 && bits == 32) { 3 } else { 10 };
    machine.rounds(rounds, |machine, round| {
        let mut s: [BigUint; 5] = std::array::from_fn(|_| rng.below(&f.bound, round));
        let mut o: [BigUint; 4] = std::array::from_fn(|_| rng.below(&f.bound, round));
        let swaps = rng.below(&power(bits), round);
        if routine == LadderSteps {
            (o[1], s[4]) = (rng.below(&power(26), round), swaps.clone());
        }
        let arguments = [
            Argument::Writable(machine.array(&s[..lengths[0]], f.len)),
            Argument::ReadOnly(machine.prime_words(&f.p, f.len)),
            Argument::ReadOnly(machine.array(&o[..lengths[1]], f.len)),
            Argument::Word(2),
        ];
        let words = machine.run(&name, &arguments, 0);

        for turn in 1..=2 {
            let swap = routine == LadderSteps && swaps.bit((bits - turn) as u64);
            let next = f.formula(routine, &s, &o, swap);
            s[..next.len()].clone_from_slice(&next);
        }
        if routine == LadderSteps {
            s[4] = (swaps << 2) % power(bits);
        }
        f.assert_same(machine, &words, &s, &name);
    });
}

/// Every index, with either sign. The second turn adds the entry that the first looked up.
fn add_and_look_up(machine: &mut Machine, rng: &mut Rng, f: &Reference) {
    let name = format!("{}_edwardsaddandlookup", f.prefix);
    if !machine.has(&name) {
        return;
    }
    machine.rounds(2 * COLUMNS, |machine, round| {
        let mut elements = |count| Vec::from_iter((0..count).map(|_| rng.below(&f.bound, round)));
        let (point, entry, row) = (elements(4), elements(3), elements(3 * COLUMNS));
        let (column, negative) = (round / 2, round % 2 == 1);
        let digit = [BigUint::from(column), negative.into()];
        let arguments = [
            Argument::Writable(machine.array(&[&point[..], &entry, &digit].concat(), f.len)),
            Argument::ReadOnly(machine.prime_words(&f.p, f.len)),
            Argument::ReadOnly(machine.array(&row, f.len)),
            Argument::Word(2),
        ];
        let words = machine.run(&name, &arguments, 0);

        let next = &row.as_chunks::<3>().0[column];
        let add = |point: &_, entry| edwards::add_signed(f, point, entry, negative);
        let sum = add(&add(point.first_chunk().unwrap(), entry.first_chunk().unwrap()), next);
        f.assert_same(machine, &words, &[&sum[..], next, &digit].concat(), &name);
    });
}

pub fn quadratic(machine: &mut Machine, rng: &mut Rng) {
    for (bits, len) in [(254, 4), (256, 4), (384, 6)] {
        for p in [
            power(bits) - 1u8,
            power(64 * len - 40) + 1u8,
            rng.below(&power(bits), 1) | BigUint::from(1u8),
        ] {
            let f = &Reference::new(machine, &Family::general(len), &p);
            for operation in ["add", "sub", "add_times_i", "add_times_xi", "mul", "square"] {
                let name = format!("quadratic_{bits}_{operation}");
                if machine.has(&name) {
                    machine.rounds(12, |machine, round| {
                        quadratic_round(machine, rng, f, &name, round)
                    });
                }
            }
        }
    }
}

fn quadratic_round(machine: &mut Machine, rng: &mut Rng, f: &Reference, name: &str, round: usize) {
    let [a0, a1, b0, b1] = [(); 4].map(|()| rng.below(&f.p, round));
    let c = rng.below(&power(8), round);
    let product =
        |b0, b1| [f.sub(&f.mul(&a0, b0), &f.mul(&a1, b1)), f.mul(&a0, b1) + f.mul(&a1, b0)];
    let expected = match name.rsplit('_').next().unwrap() {
        "add" => [&a0 + &b0, &a1 + &b1],
        "sub" => [f.sub(&a0, &b0), f.sub(&a1, &b1)],
        "i" => [f.sub(&a0, &b1), &a1 + &b0],
        "xi" => [f.sub(&(&a0 + &c * &b0), &b1), &a1 + &c * &b1 + &b0],
        "mul" => product(&b0, &b1),
        _ => product(&a0, &a1),
    };
    let reciprocal = power(73) / ((&f.p >> (64 * f.len - 64)) + 1u8);
    let prime = [machine.prime_words(&f.p, f.len), machine.array(&[c, reciprocal], 1)].concat();
    let [a, b] = [[a0, a1], [b0, b1]].map(|parts| Argument::ReadOnly(machine.array(&parts, f.len)));
    let words =
        machine.run(name, &[Argument::Blank(2 * f.len), Argument::ReadOnly(prime), a, b], 0);
    f.assert_same(machine, &words, &expected, name);
}
