//! The builder with which algorithms write instructions.

use std::collections::HashMap;

use super::prepare::without_unused;
use super::{Address, Base, Class, Instruction, Op, Value, Var, VectorOp};
use crate::processor::Features;

/// How a variable lives.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Life {
    /// It is written once, and may wait on the stack.
    #[default]
    Plain,
    /// It may be assigned to, and keeps one register, also through loops.
    Held,
    /// The same, in one of the last registers.
    HeldAside,
}

/// A variable of [`Class::Vector`].
#[derive(Clone, Copy)]
pub struct Vector(pub Value);

/// A routine under construction. Its first variables are its arguments.
pub struct Code {
    pub features: Features,
    /// How many words of one factor a product by columns keeps in registers.
    pub block: usize,
    pub(super) arguments: usize,
    pub(super) variables: Vec<(Class, Life)>,
    pub(super) instructions: Vec<Instruction>,
    pub(super) reserved_words: usize,
    pub(super) callees: Vec<String>,
    /// The variables that leave their registers as soon as they are made.
    pub(super) parked: Vec<Var>,
    /// On a processor with no flags, the word that stands for the carry or the borrow.
    pub(super) carry: Value,
    known: HashMap<(Op, Vec<Value>), Value>,
    pool: HashMap<u64, Address>,
    depth: usize,
}

impl Code {
    pub fn new(features: Features, arguments: usize) -> Self {
        Self {
            features,
            block: 4,
            arguments,
            variables: vec![(Class::Word, Life::Plain); arguments],
            instructions: Vec::new(),
            reserved_words: 0,
            callees: Vec::new(),
            parked: Vec::new(),
            carry: Value::Ignored,
            known: HashMap::new(),
            pool: HashMap::new(),
            depth: 0,
        }
    }

    /// The code that `write` gives for each value of [`block`](Self::block).
    pub fn candidates(
        features: Features,
        arguments: usize,
        blocks: &[usize],
        mut write: impl FnMut(&mut Self),
    ) -> Vec<Self> {
        let candidate = |&block| {
            let mut code = Self { block, ..Self::new(features, arguments) };
            write(&mut code);
            code
        };
        blocks.iter().map(candidate).collect()
    }

    pub fn argument(&self, index: usize) -> Value {
        assert!(index < self.arguments);
        Value::Var(Var(index))
    }

    /// The first `K` arguments.
    pub fn arguments<const K: usize>(&self) -> [Value; K] {
        std::array::from_fn(|index| self.argument(index))
    }

    /// Where argument `index` points.
    pub fn pointee(&self, index: usize) -> Address {
        self.argument(index).pointee()
    }

    /// Sets aside words of the frame.
    pub fn reserve(&mut self, words: usize) -> Address {
        self.reserved_words += words;
        Address(Base::Frame, 0).skip(self.reserved_words - words)
    }

    /// A constant as a word of the frame, where the routine puts it first of all. It then takes no
    /// register on a processor with memory operands.
    pub fn pooled(&mut self, word: u64) -> Value {
        if !self.pool.contains_key(&word) {
            let place = self.reserve(1);
            let inputs = vec![Value::Constant(word), Value::Address(place)];
            self.instructions.insert(0, Instruction { op: Op::Store, outputs: vec![], inputs });
            self.pool.insert(word, place);
        }
        self.pool[&word].word(0)
    }

    pub fn class(&self, value: Value) -> Class {
        if let Value::Var(var) = value { self.variables[var.0].0 } else { Class::Word }
    }

    /// The sum of a cost over the instructions that are needed.
    pub fn cost(&self, of: impl Fn(Op) -> usize) -> usize {
        without_unused(self).iter().map(|instruction| of(instruction.op)).sum()
    }

    /// Appends an instruction with `K` outputs of one class.
    pub fn emit<const K: usize>(&mut self, class: Class, op: Op, inputs: &[Value]) -> [Value; K] {
        let outputs: [Var; K] = std::array::from_fn(|index| Var(self.variables.len() + index));
        self.variables.resize(self.variables.len() + K, (class, Life::Plain));
        if op.is_barrier() {
            self.known.clear();
        }
        self.instructions.push(Instruction { op, outputs: outputs.into(), inputs: inputs.into() });
        outputs.map(Value::Var)
    }

    /// An instruction with no output.
    pub fn run(&mut self, op: Op, inputs: &[Value]) {
        let [] = self.emit(Class::Word, op, inputs);
    }

    /// An instruction that gives one word, or those that stand in for it if the processor lacks it.
    pub fn word(&mut self, op: Op, inputs: &[Value]) -> Value {
        if (self.features.lacks)(op) {
            return self.lowered(op, inputs);
        }
        self.emit::<1>(Class::Word, op, inputs)[0]
    }

    /// An instruction that gives a low and a high word.
    pub fn wide(&mut self, op: Op, inputs: &[Value]) -> [Value; 2] {
        self.emit(Class::Word, op, inputs)
    }

    /// The output of a pure instruction, which is emitted only the first time that it is asked for.
    pub fn shared(&mut self, class: Class, op: Op, inputs: &[Value]) -> Value {
        let key = (op, inputs.to_vec());
        self.known.get(&key).copied().unwrap_or_else(|| {
            let [value] = self.emit(class, op, inputs);
            self.known.insert(key, value);
            value
        })
    }

    pub fn vector(&mut self, op: VectorOp, inputs: &[Vector]) -> Vector {
        let inputs: Vec<Value> = inputs.iter().map(|vector| vector.0).collect();
        Vector(self.shared(Class::Vector, Op::Vector(op), &inputs))
    }

    /// Reads a word of memory now, for several uses. Any other value is returned as it is.
    pub fn load(&mut self, value: Value) -> Value {
        if let Value::Memory(_) = value { self.word(Op::Copy, &[value]) } else { value }
    }

    /// Moves a variable out of the way at once, if the processor has spare registers. That suits
    /// one which many instructions overwrite: each needs a copy anyway, and takes it from there.
    pub fn park(&mut self, value: Value) {
        self.parked.extend(value.as_var());
    }

    pub fn load_all(&mut self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|&value| self.load(value)).collect()
    }

    pub fn store(&mut self, place: Address, words: &[Value]) {
        for (index, &word) in words.iter().enumerate() {
            self.run(Op::Store, &[word, Value::Address(place.skip(index))]);
        }
    }

    /// Calls a routine, and gives its result if `K` is 1.
    pub fn call<const K: usize>(&mut self, name: &str, arguments: &[Value]) -> [Value; K] {
        let index = self.callees.iter().take_while(|known| *known != name).count();
        self.callees.extend((index == self.callees.len()).then(|| name.to_owned()));
        self.emit(Class::Word, Op::Call(index), arguments)
    }

    /// A variable that starts as `value`, can be assigned to, and stays in a register through
    /// loops. Every other variable waits on the stack whenever a loop starts or turns.
    pub fn hold(&mut self, value: Value) -> Value {
        self.held(Life::Held, value)
    }

    /// [`hold`](Self::hold) that leaves the first registers, whose encodings are short, to others.
    /// The value must not be used again.
    pub fn hold_aside(&mut self, value: Value) -> Value {
        self.held(Life::HeldAside, value)
    }

    fn held(&mut self, life: Life, value: Value) -> Value {
        self.variables.push((self.class(value), life));
        let var = Var(self.variables.len() - 1);
        if life == Life::HeldAside {
            self.assign(Value::Var(var), value);
        } else {
            self.instructions.push(Instruction::copy(var, value));
        }
        Value::Var(var)
    }

    /// Replaces a held variable's value. The new value must not be used again: if it can, the
    /// instruction that made it now writes to the held variable instead.
    pub fn assign(&mut self, held: Value, value: Value) {
        let Value::Var(held) = held else { panic!("{held:?} is not a variable") };
        assert!(self.variables[held.0].1 != Life::Plain);
        self.known.clear();
        if let Value::Var(source) = value
            && self.variables[source.0].1 == Life::Plain
        {
            for Instruction { op, outputs, inputs } in self.instructions.iter_mut().rev() {
                if let Some(output) = outputs.iter_mut().find(|output| **output == source) {
                    return *output = held;
                }
                let is_ours = |value: &Value| [Some(held), Some(source)].contains(&value.var());
                if op.is_boundary() || outputs.contains(&held) || inputs.iter().any(is_ours) {
                    break;
                }
            }
        }
        self.instructions.push(Instruction::copy(held, value));
    }

    /// held = op(held, others...).
    pub fn update(&mut self, held: Value, op: Op, others: &[Value]) {
        let value = self.word(op, &[&[held], others].concat());
        self.assign(held, value);
    }

    /// Moves a held pointer on by some words, and keeps the flags.
    pub fn advance(&mut self, pointer: Value, words: isize) {
        self.assign(pointer, Value::Address(Address(pointer.pointee().0, words)));
    }

    /// Runs the body, and again for as long as it ends with [`Flag::Nonzero`](super::Flag) set.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Self)) {
        self.block_of([Op::Loop, Op::Repeat], body);
    }

    /// Runs the body `count` times, which is at least once. The count is kept in the frame.
    pub fn repeat_times(&mut self, count: Value, body: impl FnOnce(&mut Self)) {
        let counter = self.reserve(1);
        self.store(counter, &[count]);
        self.repeat(|code| {
            body(code);
            let left = code.word(Op::Decrement, &[counter.word(0)]);
            code.store(counter, &[left]);
        });
    }

    /// Runs the body unless two public words are equal.
    pub fn unless_equal(&mut self, a: Value, b: Value, body: impl FnOnce(&mut Self)) {
        self.run(Op::Compare(false), &[a, b]);
        self.block_of([Op::If, Op::EndIf], body);
    }

    fn block_of(&mut self, [start, end]: [fn(usize) -> Op; 2], body: impl FnOnce(&mut Self)) {
        self.run(start(self.depth), &[]);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.run(end(self.depth), &[]);
    }
}
