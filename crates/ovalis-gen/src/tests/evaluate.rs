//! The evaluator: runs a kernel of any processor on any host, after it has its registers.
//!
//! It is stricter than a processor. It panics on reading a register, a flag or a word that holds
//! nothing, on touching memory outside the arguments and the kernel's own frame, and on operands
//! that the back end does not allow. It does not read the printed text: the library's tests run
//! that.

use std::collections::{BTreeMap, BTreeSet};

use crate::ir::{Address, Base, Compiled, Flag, Instruction, Op, Scan, Value, VectorOp};
use crate::kernels::Module;
use crate::processor::Processor;
use crate::target::Target;

const FLAGS: [Flag; 4] = [Flag::Carry, Flag::Borrow, Flag::SecondCarry, Flag::Nonzero];
/// Each buffer starts at its own multiple of this address. Buffer 0 is the stack.
pub const SPACING: u64 = 1 << 20;
const STACK_WORDS: usize = 1024;

/// An argument of a kernel.
#[derive(Clone)]
pub enum Argument {
    Word(u64),
    ReadOnly(Vec<u64>),
    Writable(Vec<u64>),
    /// So many words that hold nothing yet.
    Blank(usize),
    /// A pointer so many words into the buffer of an earlier argument.
    Into(usize, usize),
}

pub struct Machine {
    pub target: Target,
    pub module: Module,
    /// The kernels that have run.
    pub visited: BTreeSet<String>,
    /// A hash of the last run's addresses and instructions.
    pub trace: u64,
    /// What the last run returned.
    pub returned: Option<u64>,
}

impl Machine {
    pub fn new(target: Target, module: Module) -> Self {
        Self { target, module, visited: BTreeSet::new(), trace: 0, returned: None }
    }

    /// Runs a kernel, and returns the buffer of one argument.
    pub fn run(&mut self, name: &str, arguments: &[Argument], result: usize) -> Vec<u64> {
        let bytes = self.target.word_bits as u64 / 8;
        let mut memory = vec![(vec![None; STACK_WORDS], true)];
        let mut words = Vec::new();
        for (index, argument) in (1..).zip(arguments) {
            let filled = |words: &[u64]| words.iter().copied().map(Some).collect();
            let (word, buffer) = match argument {
                Argument::Word(word) => (*word, (Vec::new(), false)),
                Argument::ReadOnly(words) => (index * SPACING, (filled(words), false)),
                Argument::Writable(words) => (index * SPACING, (filled(words), true)),
                Argument::Blank(len) => (index * SPACING, (vec![None; *len], true)),
                Argument::Into(other, offset) => {
                    (words[*other] + bytes * *offset as u64, (Vec::new(), false))
                }
            };
            words.push(word);
            memory.push(buffer);
        }
        // Every 32-bit convention here passes a fifth argument on the stack.
        let on_stack = words.split_off(if bytes == 4 { words.len().min(4) } else { words.len() });
        let floor = STACK_WORDS - on_stack.len();
        memory[0].0.splice(floor.., on_stack.into_iter().map(Some));

        let (target, module, visited) = (&self.target, &self.module, &mut self.visited);
        let mut run = Run { target, module, visited, memory, floor, trace: 0 };
        self.returned = run.call(name, words.into_iter().map(Some).collect());
        self.trace = run.trace;
        run.memory[result + 1]
            .0
            .iter()
            .map(|word| word.expect("a word of the result is not written"))
            .collect()
    }
}

struct Run<'a> {
    target: &'a Target,
    module: &'a Module,
    visited: &'a mut BTreeSet<String>,
    /// Each buffer, and whether it may be written.
    memory: Vec<(Vec<Option<u64>>, bool)>,
    /// The stack pointer, in words.
    floor: usize,
    trace: u64,
}

/// A vector, or a word in lane 0.
type Lanes = [u64; 2];

/// The state of one kernel's call.
struct Frame<'a> {
    kernel: &'a Compiled,
    registers: Vec<Option<Lanes>>,
    flags: [Option<bool>; 4],
    /// In a look-up, how many entries come before the index, and the parts that were kept.
    scan: Option<(i64, BTreeMap<usize, Vec<u64>>)>,
}

fn lanes(words: &[u64]) -> Lanes {
    [words[0], if words.len() > 1 { words[1] } else { 0 }]
}

fn carryless(a: u64, b: u64) -> u128 {
    (0..64).filter(|bit| b >> bit & 1 == 1).fold(0, |sum, bit| sum ^ u128::from(a) << bit)
}

impl Frame<'_> {
    fn flag(&self, flag: Flag) -> bool {
        self.flags[flag as usize].unwrap_or_else(|| panic!("the flag {flag:?} is gone"))
    }

    fn write(&mut self, register: usize, value: Option<Lanes>) {
        self.registers.resize(self.registers.len().max(register + 1), None);
        self.registers[register] = value;
    }
}

impl<'a> Run<'a> {
    fn bytes(&self) -> u64 {
        self.target.word_bits as u64 / 8
    }

    /// Adds an event to the trace, as FNV-1a adds a byte.
    fn note(&mut self, event: u64) {
        self.trace = (self.trace ^ event).wrapping_mul(0x100_0000_01b3);
    }

    fn cell(&mut self, address: u64, is_write: bool) -> &mut Option<u64> {
        self.note(address);
        assert!(address.is_multiple_of(self.bytes()));
        let (buffer, index) =
            ((address / SPACING) as usize, (address % SPACING / self.bytes()) as usize);
        assert!(buffer > 0 || index >= self.floor, "an access below the stack pointer");
        let (words, is_writable) = &mut self.memory[buffer];
        assert!(*is_writable || !is_write, "a write to an input");
        words.get_mut(index).expect("an access outside a buffer")
    }

    fn load(&mut self, address: u64, len: usize) -> Lanes {
        let bytes = self.bytes();
        let mut word = |index| {
            self.cell(address + bytes * index, false).expect("a word is read before it is written")
        };
        [word(0), if len > 1 { word(1) } else { 0 }]
    }

    fn store(&mut self, address: u64, words: &[u64]) {
        for (index, &word) in (0..).zip(words) {
            *self.cell(address + self.bytes() * index, true) = Some(word);
        }
    }

    fn address(&mut self, frame: &Frame, Address(base, offset): Address) -> u64 {
        let start = match base {
            Base::Pointer(register) => self.value(frame, Value::Var(register))[0],
            Base::Frame => self.floor as u64 * self.bytes(),
            Base::Extension | Base::Caller => {
                (self.floor + frame.kernel.frame_words) as u64 * self.bytes()
            }
        };
        start.wrapping_add_signed(offset as i64 * self.bytes() as i64)
    }

    fn value(&mut self, frame: &Frame, value: Value) -> Lanes {
        match value {
            Value::Var(register) => frame
                .registers
                .get(register.0)
                .copied()
                .flatten()
                .expect("an empty register is read"),
            Value::Constant(word) => lanes(&[word]),
            Value::Address(address) => lanes(&[self.address(frame, address)]),
            Value::Memory(address) => {
                let address = self.address(frame, address);
                self.load(address, 1)
            }
            Value::Ignored => [0; 2],
        }
    }

    fn scan(&mut self, frame: &mut Frame, step: Scan, address: u64) {
        match (step, &mut frame.scan) {
            (Scan::Start, scan @ None) => {
                *scan = Some(((self.load(address, 1)[0] as u32).into(), BTreeMap::new()))
            }
            (Scan::Take(part), Some((ahead, kept))) => {
                let words = (0..Scan::PART as u64).map(|word| self.load(address + 8 * word, 1)[0]);
                let words = words.collect();
                kept.extend((*ahead >= 0).then_some((part, words)));
            }
            (Scan::Next, Some((ahead, _))) => *ahead -= 1,
            (Scan::Give(part), Some((_, kept))) => self.store(address, &kept[&part]),
            (Scan::End, scan @ Some(_)) => *scan = None,
            _ => panic!("{step:?} is out of order"),
        }
    }

    /// Moves the stack pointer. The frame that then lies at it holds nothing.
    fn move_stack(&mut self, floor: usize, frame_words: usize) {
        let (low, high) = (floor.min(self.floor), (floor + frame_words).max(self.floor));
        self.memory[0].0[low..high].fill(None);
        self.floor = floor;
    }

    fn call(&mut self, name: &str, arguments: Vec<Option<u64>>) -> Option<u64> {
        let kernel: &'a Compiled =
            self.module.kernels.get(name).unwrap_or_else(|| panic!("no kernel {name}"));
        let processor = self.target.processor().filter(|_| kernel.registers.is_some());
        if let (true, Some(processor)) = (self.visited.insert(name.to_owned()), processor) {
            kernel.instructions.iter().for_each(|line| check_operands(processor, kernel, line));
        }
        let mut frame = Frame { kernel, registers: Vec::new(), flags: [None; 4], scan: None };
        for (index, word) in arguments.into_iter().enumerate() {
            let register =
                processor.map_or(index, |processor| processor.registers.arguments[index]);
            frame.write(register, word.map(|word| lanes(&[word])));
        }
        let entry = self.floor;
        self.move_stack(entry - kernel.frame_words, 0);

        let (code, mut position, mut result) = (&kernel.instructions, 0, None);
        while let Some(Instruction { op, outputs, inputs }) = code.get(position) {
            self.note(position as u64);

            let values: Vec<Lanes> =
                inputs.iter().map(|&input| self.value(&frame, input)).collect();
            let (mut results, mut flags) = (Vec::new(), Vec::new());
            match *op {
                Op::Loop(_) | Op::EndIf(_) => {}
                Op::Repeat(depth) if frame.flag(Flag::Nonzero) => {
                    position = code[..position]
                        .iter()
                        .rposition(|other| other.op == Op::Loop(depth))
                        .unwrap();
                }
                Op::If(depth) if !frame.flag(Flag::Nonzero) => {
                    position += code[position..]
                        .iter()
                        .position(|other| other.op == Op::EndIf(depth))
                        .unwrap();
                }
                Op::Repeat(_) | Op::If(_) => {}
                Op::Call(index) => {
                    let changed =
                        self.module.kernels[&kernel.callees[index]].registers.unwrap_or(0);
                    assert!(
                        kernel.registers.is_none_or(|known| changed & !known == 0),
                        "a register is not saved"
                    );
                    let given = |(input, value): (&Value, &Lanes)| {
                        (*input != Value::Ignored).then_some(value[0])
                    };
                    let returned = self.call(
                        &kernel.callees[index],
                        inputs.iter().zip(&values).map(given).collect(),
                    );
                    results.extend(
                        returned.filter(|_| !outputs.is_empty()).map(|word| lanes(&[word])),
                    );
                    frame.flags = [None; 4];
                    processor.inspect(|_| frame.registers.clear());
                }
                Op::Return => result = Some(values[0][0]),
                Op::Extend => self.move_stack(
                    self.floor - (values[0][0] / self.bytes()) as usize,
                    kernel.frame_words,
                ),
                Op::Retract => self.move_stack(
                    self.floor + (values[0][0] / self.bytes()) as usize,
                    kernel.frame_words,
                ),
                Op::Store => self.store(values[1][0], &values[0][..1]),
                Op::Scan(step) => self.scan(&mut frame, step, values.first().map_or(0, |a| a[0])),
                Op::Copy => results.push(values[0]),
                Op::Vector(VectorOp::Store) => self.store(values[1][0], &values[0][..2]),
                Op::Vector(VectorOp::Load) => results.push(self.load(values[0][0], 2)),
                Op::Vector(op) => results.push(vector(op, &values)),
                op => {
                    let bits = self.target.word_bits;
                    let wide = scalar(op, &values, bits, &frame, &mut flags);
                    for index in 0..outputs.len() {
                        results
                            .push([(wide >> (index * bits)) as u64 & u64::MAX >> (64 - bits), 0]);
                    }
                }
            }
            if let Some(processor) = processor {
                for flag in FLAGS {
                    if frame.flags[flag as usize].is_some() && (processor.spoils)(*op, flag) {
                        frame.flags[flag as usize] = None;
                    }
                }
            }
            flags.into_iter().for_each(|(flag, value)| frame.flags[flag as usize] = Some(value));
            assert_eq!(outputs.len(), results.len());
            outputs
                .iter()
                .zip(results)
                .for_each(|(register, value)| frame.write(register.0, Some(value)));
            position += 1;
        }
        assert_eq!(self.floor + kernel.frame_words, entry, "the stack pointer is not restored");
        self.move_stack(entry, 0);
        result
    }
}

fn check_operands(
    processor: &Processor,
    kernel: &Compiled,
    Instruction { op, outputs, inputs }: &Instruction,
) {
    assert!(outputs.iter().all(|register| kernel.writes(register.0)));
    assert!(!(processor.features.lacks)(*op), "there is no {op:?}");
    let mut named = inputs.iter().filter_map(|input| input.var()).chain(outputs.iter().copied());
    assert!(
        matches!((op, &inputs[..]), (Op::Copy, [Value::Var(_)]))
            || named.all(|register| !processor.registers.spare.contains(&register.0)),
        "{op:?} cannot name a spare register"
    );
    if matches!(op, Op::Copy | Op::Call(_) | Op::Return) {
        return;
    }
    for (index, &input) in inputs.iter().enumerate() {
        if index < (processor.overwrites)(*op) {
            assert_eq!(input, Value::Var(outputs[index]), "{op:?} overwrites this input");
        } else if matches!(input, Value::Constant(_) | Value::Memory(_)) {
            assert!((processor.accepts)(*op, index, input), "{op:?} does not take {input:?}");
        }
    }
}

/// The result of an operation on words, with any second output above the first. It adds the flags
/// that it sets to `flags`.
fn scalar(
    op: Op,
    values: &[Lanes],
    bits: usize,
    frame: &Frame,
    flags: &mut Vec<(Flag, bool)>,
) -> u128 {
    let word = |index: usize| if index < values.len() { u128::from(values[index][0]) } else { 0 };
    let (a, b, c, d) = (word(0), word(1), word(2), word(3));
    let (ones, bit) = ((1u128 << bits) - 1, |flag| u128::from(frame.flag(flag)));
    let mut set = |flag, value: bool| flags.push((flag, value));
    let result = match op {
        Op::Add(link) => a + b + if link.takes { bit(Flag::Carry) } else { 0 },
        Op::Sub(link) => a.wrapping_sub(b + if link.takes { bit(Flag::Borrow) } else { 0 }),
        Op::AddOnChain(flag) => a + b + bit(flag),
        Op::StartChains | Op::Clear(_) => 0,
        Op::Mask(flag) | Op::MaskAndTest(flag) => ones * bit(flag),
        Op::Select(flag) => [a, b][usize::from(frame.flag(flag))],
        Op::Below => u128::from(a < b),
        Op::And | Op::AndAndTest => a & b,
        Op::AndNot => a & !b,
        Op::AndShifted(shift) => a & b << shift,
        Op::Or => a | b,
        Op::OrShifted(shift) => a | b << shift,
        Op::Xor | Op::Compare(_) => a ^ b,
        Op::ShiftLeft(shift) => a << shift,
        Op::ShiftRight(shift) => a >> shift,
        Op::ShiftRightSigned(shift) => ((ones * (a >> (bits - 1))) << bits | a) >> shift,
        Op::LowHalf => a & ones >> (bits / 2),
        Op::Funnel(shift) => (a << bits | b) >> shift,
        Op::RotateThroughCarry => (bit(Flag::Carry) << bits | a) >> 1,
        Op::TakeTopBit => a & ones >> 1,
        Op::LowBitMask => ones * (a & 1),
        Op::MulLow | Op::MulWide => a * b,
        Op::MulHigh => (a * b) >> bits,
        Op::MulLowAdd => a * b + c,
        Op::MulAddWords => a + b + c * d,
        Op::MulAddWide => (b << bits | a).wrapping_add(c * d),
        Op::CarrylessWide => carryless(a as u64, b as u64),
        Op::SpreadBits => carryless(a as u64, a as u64),
        Op::Decrement => a.wrapping_sub(1),
        _ => unreachable!("{op:?} is not arithmetic"),
    };
    match op {
        Op::Add(link) if link.gives => set(Flag::Carry, result > ones),
        Op::Sub(link) if link.gives => set(Flag::Borrow, result > ones),
        Op::AddOnChain(flag) => set(flag, result > ones),
        Op::StartChains => {
            [Flag::Carry, Flag::SecondCarry].into_iter().for_each(|flag| set(flag, false))
        }
        Op::Clear(flag) => set(flag, false),
        Op::AndAndTest => [(Flag::Nonzero, result != 0), (Flag::Carry, false)]
            .into_iter()
            .for_each(|(f, v)| set(f, v)),
        Op::MaskAndTest(_) | Op::Compare(_) | Op::Decrement => set(Flag::Nonzero, result != 0),
        Op::RotateThroughCarry => set(Flag::Carry, a & 1 == 1),
        Op::TakeTopBit => set(Flag::Carry, a > ones >> 1),
        _ => {}
    }
    result
}

fn vector(op: VectorOp, values: &[Lanes]) -> Lanes {
    use VectorOp::*;
    let (a, b) = (values[0], values[values.len() - 1]);
    match op {
        FromWord | LowWord => lanes(&a[..1]),
        Xor => std::array::from_fn(|lane| a[lane] ^ b[lane]),
        Carryless(i, j) => lanes(&[0, 64].map(|shift| (carryless(a[i], b[j]) >> shift) as u64)),
        Zip(index) => lanes(&[a[index], b[index]]),
        Straddle => lanes(&[a[1], b[0]]),
        WordDown => lanes(&[a[1]]),
        WordUp => lanes(&[0, a[0]]),
        ShiftLeft(bits) => a.map(|lane| lane.unbounded_shl(bits)),
        ShiftRight(bits) => a.map(|lane| lane.unbounded_shr(bits)),
        Load | Store => unreachable!("they touch memory"),
    }
}
