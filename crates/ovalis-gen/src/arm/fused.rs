//! A point formula as one routine: a list of calls to the field's kernels, with no registers to
//! save between them and no copies.

use std::collections::HashSet;

use super::Operation;
use crate::formula::{Builder, Routine, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    /// An element of the array whose address is in this word of the saved arguments.
    Argument(usize, usize),
    /// On the stack, from its step to its last use.
    Temporary,
}

#[derive(Clone)]
struct Step {
    operation: Operation,
    result: Value,
    inputs: Vec<Value>,
}

/// The routine (state, prime, operand, times).
#[derive(Default)]
pub struct Calls {
    homes: Vec<Home>,
    steps: Vec<Step>,
    /// How many elements it uses of `state` and of `operand`.
    pub lengths: [usize; 2],
}

impl Calls {
    /// The routine's steps, in an order that needs the fewest temporaries.
    pub fn of(routine: Routine) -> Self {
        let mut calls = Self::default();
        (routine.formula)(&mut calls);
        let order = (1..).find_map(|room| calls.order(0, room, &mut HashSet::new()));
        let order = order.expect("the given order fits some room");
        calls.steps = order.into_iter().rev().map(|index| calls.steps[index].clone()).collect();
        calls
    }

    /// The steps outside the set `done`, last first, if they can run within `room` temporaries.
    fn order(&self, done: u64, room: usize, seen: &mut HashSet<u64>) -> Option<Vec<usize>> {
        let steps = |is_done| {
            (self.steps.iter().enumerate())
                .filter(move |(index, _)| (done >> index & 1 == 1) == is_done)
        };
        let is_read = |value| steps(false).any(|(_, step)| step.inputs.contains(value));
        let live = steps(true).filter(|(_, step)| {
            self.homes[step.result.0] == Home::Temporary && is_read(&step.result)
        });
        if live.count() > room || !seen.insert(done) {
            return None;
        }
        if steps(false).next().is_none() {
            return Some(Vec::new());
        }
        steps(false).find_map(|(index, step)| {
            if steps(false).any(|(earlier, other)| earlier < index && self.must_follow(step, other))
            {
                return None;
            }
            let mut order = self.order(done | 1 << index, room, seen)?;
            order.push(index);
            Some(order)
        })
    }

    /// Whether a step reads an earlier one's result, or overwrites an element that it reads.
    fn must_follow(&self, step: &Step, earlier: &Step) -> bool {
        let home = self.homes[step.result.0];
        step.inputs.contains(&earlier.result)
            || (home != Home::Temporary
                && earlier.inputs.iter().any(|value| self.homes[value.0] == home))
    }

    fn define(&mut self, home: Home) -> Value {
        self.homes.push(home);
        Value(self.homes.len() - 1)
    }

    fn call(&mut self, operation: Operation, inputs: &[Value]) -> Value {
        let result = self.define(Home::Temporary);
        self.steps.push(Step { operation, result, inputs: inputs.to_vec() });
        result
    }

    /// Each temporary's place in the frame. A result may replace an input.
    fn slots(&self) -> Vec<usize> {
        let (mut slots, mut live) = (vec![0; self.homes.len()], Vec::<Value>::new());
        for (index, step) in self.steps.iter().enumerate() {
            live.retain(|value| self.steps[index + 1..].iter().any(|s| s.inputs.contains(value)));
            if self.homes[step.result.0] == Home::Temporary {
                let is_free = |slot: &usize| live.iter().all(|value| slots[value.0] != *slot);
                slots[step.result.0] = (0..).find(is_free).expect("the range is endless");
                live.push(step.result);
            }
        }
        slots
    }

    pub fn temporaries(&self) -> usize {
        self.slots().into_iter().max().map_or(0, |slot| slot + 1)
    }

    /// The instructions of the library's interpreter, which defines them.
    pub fn program(&self) -> Vec<u16> {
        let slots = self.slots();
        let place = |value: &Value| {
            let (array, index) = match self.homes[value.0] {
                Home::Argument(argument, index) => (argument / 2, index),
                Home::Temporary => (2, slots[value.0]),
            };
            assert!(index < 4, "an index has two bits");
            (4 * array + index) as u16
        };
        let instruction = |Step { operation, result, inputs }: &Step| {
            let kernel = match operation {
                Operation::Mul | Operation::Square => 0,
                Operation::Add => 1,
                Operation::Sub => 2,
                Operation::Half => 3,
                Operation::NegateIf => unreachable!("no formula negates"),
            };
            [result, &inputs[0], &inputs[inputs.len() - 1]]
                .into_iter()
                .fold(kernel, |word, value| word << 4 | place(value))
        };
        self.steps.iter().map(instruction).collect()
    }

    /// The frame holds the temporaries, then the arguments. `callee` names an operation's kernel.
    pub fn lines(
        &self,
        words: usize,
        reads_prime: bool,
        callee: impl Fn(Operation) -> String,
    ) -> Vec<String> {
        let (slots, size) = (self.slots(), 4 * words);
        let frame = size * self.temporaries();
        let saved = |argument: usize| format!("[sp, #{}]", frame + 4 * argument);

        let mut lines =
            vec!["push {{r0-r11, lr}}".to_owned(), format!("sub sp, #{frame}"), "2:".to_owned()];
        for Step { operation, result, inputs } in &self.steps {
            let (mut loads, mut sums) = (Vec::new(), Vec::new());
            loads.extend(reads_prime.then(|| format!("ldr r1, {}", saved(1))));
            for (register, value) in [0, 2, 3].into_iter().zip([result].into_iter().chain(inputs)) {
                match self.homes[value.0] {
                    Home::Temporary => {
                        sums.push(format!("add r{register}, sp, #{}", size * slots[value.0]));
                    }
                    Home::Argument(argument, index) => {
                        loads.push(format!("ldr r{register}, {}", saved(argument)));
                        sums.extend(
                            (index > 0).then(|| format!("adds r{register}, #{}", size * index)),
                        );
                    }
                }
            }
            lines.extend(
                loads.into_iter().chain(sums).chain([format!("bl {{{}}}", callee(*operation))]),
            );
        }
        lines.extend([
            format!("ldr r0, {}", saved(3)),
            "subs r0, #1".to_owned(),
            format!("str r0, {}", saved(3)),
            "bne 2b".to_owned(),
            format!("add sp, #{}", frame + 16),
            "pop {{r4-r11, pc}}".to_owned(),
        ]);
        lines
    }
}

impl Builder for Calls {
    fn state_elements(&mut self, count: usize) -> Vec<Value> {
        self.lengths[0] = count;
        (0..count).map(|index| self.define(Home::Argument(0, index))).collect()
    }

    fn operand_elements(&mut self, count: usize) -> Vec<Value> {
        self.lengths[1] = count;
        (0..count).map(|index| self.define(Home::Argument(2, index))).collect()
    }

    fn set(&mut self, target: Value, value: Value) {
        assert!(self.steps.last().is_some_and(|step| step.result == value));
        self.homes[value.0] = self.homes[target.0];
    }

    fn add(&mut self, a: Value, b: Value) -> Value {
        self.call(Operation::Add, &[a, b])
    }

    fn sub(&mut self, a: Value, b: Value) -> Value {
        self.call(Operation::Sub, &[a, b])
    }

    fn half(&mut self, a: Value) -> Value {
        self.call(Operation::Half, &[a])
    }

    fn mul(&mut self, a: Value, b: Value) -> Value {
        self.call(Operation::Mul, &[a, b])
    }

    fn square(&mut self, a: Value) -> Value {
        self.call(Operation::Square, &[a])
    }
}
