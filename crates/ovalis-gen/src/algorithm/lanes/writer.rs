//! The steps that all of the lanes' kernels are made of.

use super::{Constant, Format};
use crate::ir::{Code, LaneOp, Link, Op, Value, ZERO};
use crate::processor::LaneMultiplier::*;

/// A kernel under construction.
pub struct Writer<'a> {
    pub format: &'a Format,
    pub code: Code,
    /// Those that the field's kernels have asked for so far, in their order in memory.
    constants: &'a mut Vec<Constant>,
    /// The vectors of constants that have been brought into registers, by their places in memory.
    loaded: Vec<(Value, Value)>,
    /// The limbs of each input of the operation that is being written.
    pub inputs: Vec<Vec<Value>>,
}

impl<'a> Writer<'a> {
    pub fn new(format: &'a Format, constants: &'a mut Vec<Constant>) -> Self {
        let code = Code::new(format.unit.processor.features, 6);
        let inputs = (2..6).map(|argument| code.pointee(argument).words(format.limbs)).collect();
        Self { format, code, constants, loaded: Vec::new(), inputs }
    }

    /// The limbs of an input.
    pub fn input(&self, index: usize) -> Vec<Value> {
        self.inputs[index].clone()
    }

    pub fn output(&mut self, limbs: &[Value]) {
        self.code.store(self.code.pointee(0), limbs);
    }

    /// The vectors of a constant.
    pub fn constant(&mut self, constant: Constant) -> Vec<Value> {
        if !self.constants.contains(&constant) {
            self.constants.push(constant);
        }
        let before = self.constants.iter().take_while(|other| **other != constant);
        let start = before.map(|other| other.len(self.format)).sum();
        self.code.pointee(1).skip(start).words(constant.len(self.format))
    }

    pub fn literal(&mut self, value: u64) -> Value {
        self.constant(Constant::Literal(value))[0]
    }

    pub fn lane(&mut self, op: LaneOp, inputs: &[Value]) -> Value {
        self.code.word(Op::Lane(op), inputs)
    }

    pub fn add(&mut self, a: Value, b: Value) -> Value {
        match (a, b) {
            (ZERO, other) | (other, ZERO) => other,
            // Only the second input can be read from memory.
            (Value::Memory(_), _) => self.code.word(Op::Add(Link::NONE), &[b, a]),
            _ => self.code.word(Op::Add(Link::NONE), &[a, b]),
        }
    }

    pub fn sub(&mut self, a: Value, b: Value) -> Value {
        if b == ZERO { a } else { self.code.word(Op::Sub(Link::NONE), &[a, b]) }
    }

    pub fn shift_left(&mut self, a: Value, bits: usize) -> Value {
        if bits == 0 { a } else { self.code.word(Op::ShiftLeft(bits as u32), &[a]) }
    }

    pub fn shift_right(&mut self, a: Value, bits: usize) -> Value {
        if bits == 0 { a } else { self.code.word(Op::ShiftRight(bits as u32), &[a]) }
    }

    /// a modulo 2^bits.
    pub fn low_bits(&mut self, a: Value, bits: usize) -> Value {
        let mask = self.literal((1 << bits) - 1);
        self.code.word(Op::And, &[a, mask])
    }

    /// a times a small number, by shifts and additions.
    pub fn times(&mut self, a: Value, factor: u64) -> Value {
        let a = if factor > 1 { self.code.load(a) } else { a };
        (0..64).filter(|bit| factor >> bit & 1 == 1).fold(ZERO, |sum, bit| {
            let term = if bit == 1 { self.add(a, a) } else { self.shift_left(a, bit) };
            self.add(sum, term)
        })
    }

    /// The limb in the form that the multiplier takes.
    pub fn factor(&mut self, limb: Value) -> Value {
        match self.format.unit.multiplier {
            AccumulatingHalves => self.lane(LaneOp::Narrow, &[limb]),
            Split | Halves => limb,
        }
    }

    /// [`factor`](Self::factor) for a vector of the constants, which is narrowed only once.
    pub fn constant_factor(&mut self, limb: Value) -> Value {
        self.loaded.iter().find(|known| known.0 == limb).map(|known| known.1).unwrap_or_else(|| {
            let factor = self.factor(limb);
            self.loaded.push((limb, factor));
            factor
        })
    }

    /// sum + ab or sum - ab, for factors of up to 32 bits.
    pub fn add_halves(&mut self, sum: Value, [a, b]: [Value; 2], is_negative: bool) -> Value {
        if self.format.unit.multiplier == AccumulatingHalves && sum != ZERO {
            let op = if is_negative { LaneOp::MulSubHalves } else { LaneOp::MulAddHalves };
            return self.lane(op, &[sum, a, b]);
        }
        let product = self.lane(LaneOp::MulHalves, &[a, b]);
        if is_negative { self.sub(sum, product) } else { self.add(product, sum) }
    }

    /// Passes each limb's excess on to the next. The top limb keeps its own.
    pub fn carry(&mut self, limbs: &mut [Value]) {
        let bits = self.format.limb_bits();
        for index in 1..limbs.len() {
            let below = self.code.load(limbs[index - 1]);
            let excess = self.shift_right(below, bits);
            limbs[index] = self.add(excess, limbs[index]);
            limbs[index - 1] = self.low_bits(below, bits);
        }
    }
}
