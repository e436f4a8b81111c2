//! The tests can fail: a fault planted in a kernel of each processor is caught.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::evaluate::Machine;
use super::prime::{Reference, operations};
use super::{Rng, power, target};
use crate::ir::{Address, Flag, Instruction, Link, ONE, Op, Value};
use crate::kernels::{self, Family};

type Fault = fn(&mut Vec<Instruction>);

fn position(code: &[Instruction], test: impl Fn(&Instruction) -> bool) -> usize {
    code.iter().position(test).expect("the kernel has such an instruction")
}

fn is_subtraction(instruction: &Instruction) -> bool {
    instruction.op == Op::Sub(Link::NEXT)
}

const FAULTS: [(&str, Fault); 6] = [
    ("a dropped borrow", |code| {
        let index = position(code, is_subtraction);
        code[index].op = Op::Sub(Link::FIRST);
    }),
    ("a lost spill", |code| {
        let is_spill = |line: &Instruction| line.op == Op::Store && line.inputs[1].var().is_none();
        code.remove(position(code, is_spill));
    }),
    ("a wrong register", |code| {
        let index = code.iter().rposition(|line| line.op == Op::Store).unwrap();
        code[index].inputs[0] = Value::Var(code[index].inputs[1].var().unwrap());
    }),
    ("a destroyed flag", |code| {
        let index = position(code, is_subtraction);
        code.insert(index, Instruction { op: Op::Add(Link::FIRST), ..code[index].clone() });
    }),
    ("a write past the result", |code| {
        let mut store = code[code.iter().rposition(|line| line.op == Op::Store).unwrap()].clone();
        let Value::Address(Address(_, offset)) = &mut store.inputs[1] else { panic!() };
        *offset += 1;
        code.push(store);
    }),
    // It changes no result.
    ("a branch on a secret", |code| {
        let word = code[code.iter().rposition(|line| line.op == Op::Store).unwrap()].inputs[0];
        let Value::Var(register) = word else { panic!() };
        let line = |op, outputs: &[_], inputs: &[_]| Instruction {
            op,
            outputs: outputs.to_vec(),
            inputs: inputs.to_vec(),
        };
        code.push(line(Op::AndAndTest, &[register], &[word, ONE]));
        code.extend([Op::If(0), Op::Clear(Flag::Carry), Op::EndIf(0)].map(|op| line(op, &[], &[])));
    }),
];

#[test]
fn planted_faults_are_caught() {
    for (name, kernel, words) in [
        ("x86_64", "words_10_mul", 10),
        ("aarch64", "words_10_mul", 10),
        ("arm", "words_8_inner_mul", 8),
    ] {
        let machine = &mut Machine::new(target(name), kernels::prime(&target(name)));
        let modulus = power(words * machine.target.word_bits) - 189u8;
        let field = Reference::new(machine, &Family::general(words), &modulus);
        let sound = machine.module.kernels[kernel].instructions.clone();
        operations(machine, &mut Rng(1), &field);
        for (fault, plant) in FAULTS {
            let code = &mut machine.module.kernels.get_mut(kernel).unwrap().instructions;
            code.clone_from(&sound);
            plant(code);
            let outcome =
                catch_unwind(AssertUnwindSafe(|| operations(machine, &mut Rng(1), &field)));
            assert!(outcome.is_err(), "{fault} on {name} was missed");
        }
    }
}
