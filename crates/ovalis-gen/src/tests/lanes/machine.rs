//! Runs a vector unit's kernels on any host, after they have their registers.
//!
//! It panics on reading a register or a word that holds nothing, on touching memory outside the
//! arguments, on writing to an input, and on operands that the back end does not allow. Where a
//! processor would drop a factor's high bits, so does this, and the result is then wrong.

use std::array::from_fn;
use std::collections::BTreeSet;

use num_bigint::BigUint;

use crate::algorithm::lanes::{Constant, ELEMENT_WORDS};
use crate::ir::{Address, Base, Instruction, LaneOp, Op, Value};
use crate::kernels::lanes::{Family, Program};
use crate::prime::Prime;
use crate::processor::LaneMultiplier;
use crate::tests::power;

/// Each buffer starts at its own multiple of this address.
const SPACING: u64 = 1 << 20;

/// Words of 64 bits. `None` holds nothing.
pub type Buffer = Vec<Option<u64>>;

#[derive(Clone, Copy)]
enum Register {
    Vector([u64; 8]),
    /// The result of [`LaneOp::Narrow`], which is fit only for a product.
    Narrow([u64; 8]),
    Pointer(u64),
}

pub struct Machine<'a> {
    pub family: &'a Family,
    pub p: BigUint,
    /// M.
    pub multiple: BigUint,
    /// The frame, the constants, and then the arguments. Each says whether it may be written.
    memory: Vec<(Buffer, bool)>,
    pub visited: BTreeSet<usize>,
}

impl<'a> Machine<'a> {
    pub fn new(family: &'a Family, p: &BigUint) -> Self {
        let multiple = p << (family.format.multiple_bits() - p.bits() as usize);
        let (memory, visited) = Default::default();
        let mut machine = Self { family, p: p.clone(), multiple, memory, visited };
        let words = family.constants.iter().flat_map(|&constant| machine.constant(constant));
        let vectors = words.flat_map(|word| vec![Some(word); family.format.unit.lanes]).collect();
        machine.memory = vec![(Vec::new(), true), (vectors, false)];
        machine
    }

    pub fn limbs(&self, value: &BigUint) -> Vec<u64> {
        let (limbs, bits) = (self.family.format.limbs, self.family.format.limb_bits());
        assert!(value.bits() as usize <= limbs * bits);
        (0..limbs)
            .map(|limb| u64::try_from((value >> (limb * bits)) % power(bits)).unwrap())
            .collect()
    }

    fn constant(&self, constant: Constant) -> Vec<u64> {
        let (limbs, bits) = (self.family.format.limbs, self.family.format.limb_bits());
        let word = |value: BigUint| vec![u64::try_from(value).unwrap()];
        match constant {
            Constant::Literal(literal) => vec![literal],
            Constant::Inverse => word(Prime(self.p.clone()).negated_inverse(bits)),
            Constant::Reciprocal(k) => {
                word(power(bits) * k / (self.limbs(&self.multiple)[limbs - 1] + 1))
            }
            Constant::Prime => self.limbs(&self.p),
            Constant::Friendly => {
                self.limbs(&((Prime(self.p.clone()).negated_inverse(bits) * &self.p + 1u8) >> bits))
            }
            Constant::Complement => self.limbs(&(power(limbs * bits) - &self.multiple)),
            Constant::Multiple(k, loan) => {
                let lent = |limb| if limb > 0 { u64::from(loan) } else { 0 };
                let borrowed = |limb| if limb + 1 < limbs { u64::from(loan) << bits } else { 0 };
                let all = self.limbs(&(&self.multiple * k)).into_iter().enumerate();
                all.map(|(limb, word)| word + borrowed(limb) - lent(limb)).collect()
            }
        }
    }

    /// Runs a kernel with this output and these inputs, and returns the output. An input that is
    /// `None` is the output itself.
    pub fn call(&mut self, name: &str, out: Buffer, inputs: &[Option<Buffer>]) -> Buffer {
        self.memory.truncate(2);
        self.memory.push((out, true));
        let mut arguments = vec![2 * SPACING, SPACING];
        for input in inputs {
            arguments.push(match input {
                None => 2 * SPACING,
                Some(_) => self.memory.len() as u64 * SPACING,
            });
            self.memory.extend(input.clone().map(|input| (input, false)));
        }
        self.run(
            self.family.kernels.iter().position(|kernel| kernel.0 == name).unwrap(),
            &arguments,
        );
        self.memory[2].0.clone()
    }

    /// Makes a formula's calls, and returns the state.
    pub fn interpret(&mut self, program: &Program, state: Buffer, operand: Buffer) -> Buffer {
        assert_eq!([state.len(), operand.len()], program.lengths.map(|len| len * ELEMENT_WORDS));
        self.memory.truncate(2);
        self.memory.extend([
            (state, true),
            (operand, false),
            (vec![None; 8 * ELEMENT_WORDS], true),
        ]);
        let starts = [2, 1, 3, 4].map(|buffer| buffer * SPACING);
        let address = |&(argument, bytes): &(usize, usize)| starts[argument] + bytes as u64;
        for (kernel, places) in &program.calls {
            self.run(*kernel, &Vec::from_iter(places.iter().map(address)));
        }
        self.memory[2].0.clone()
    }

    fn cell(&mut self, address: u64, is_write: bool) -> &mut Option<u64> {
        let (words, is_writable) = &mut self.memory[(address / SPACING) as usize];
        assert!(*is_writable || !is_write, "a write to an input");
        words.get_mut((address % SPACING / 8) as usize).expect("an access outside a buffer")
    }

    fn value(&mut self, registers: &[Option<Register>], value: Value) -> Register {
        let lanes = self.family.format.unit.lanes;
        let address = |Address(base, vectors)| {
            let start = match base {
                Base::Frame => 0,
                Base::Pointer(register) => {
                    pointer(registers[register.0].expect("it is an argument"))
                }
                _ => panic!("no vector unit uses {base:?}"),
            };
            start + (vectors as usize * lanes * 8) as u64
        };
        match value {
            Value::Var(register) => registers[register.0].expect("an empty register is read"),
            Value::Constant(word) => Register::Vector([word; 8]),
            Value::Address(place) => Register::Pointer(address(place)),
            Value::Memory(place) => {
                let (start, mut words) = (address(place), [0; 8]);
                for (lane, word) in (0..).zip(&mut words[..lanes]) {
                    *word = self.cell(start + 8 * lane, false).expect("a word is read unwritten");
                }
                // A factor that waited in the frame has a mark above its 32 bits.
                let is_narrow = words[0] >> 32 == NARROW_MARK && place.0 == Base::Frame;
                if is_narrow {
                    Register::Narrow(words.map(|w| w & LOW_32))
                } else {
                    Register::Vector(words)
                }
            }
            Value::Ignored => panic!("no vector unit has calls"),
        }
    }

    fn run(&mut self, index: usize, arguments: &[u64]) {
        let (unit, kernel) = (self.family.format.unit, &self.family.kernels[index].1);
        let cpu = &unit.processor;
        self.visited.insert(index);
        self.memory[0].0 = vec![None; kernel.frame_words * unit.lanes];
        let mut registers = vec![None; cpu.registers.names.len()];
        for (&register, &argument) in cpu.registers.arguments.iter().zip(arguments) {
            registers[register] = Some(Register::Pointer(argument));
        }
        for Instruction { op, outputs, inputs } in &kernel.instructions {
            for (index, &input) in inputs.iter().enumerate().filter(|_| *op != Op::Copy) {
                if index < (cpu.overwrites)(*op) {
                    assert_eq!(input, Value::Var(outputs[index]), "{op:?} overwrites this input");
                } else if matches!(input, Value::Constant(_) | Value::Memory(_)) {
                    assert!((cpu.accepts)(*op, index, input), "{op:?} does not take {input:?}");
                }
            }
            let mut values = [Register::Pointer(0); 3];
            values
                .iter_mut()
                .zip(inputs)
                .for_each(|(value, &input)| *value = self.value(&registers, input));
            let [a, b, _] = values;
            let result = match *op {
                Op::Store => {
                    let words = match a {
                        Register::Narrow(words) => words.map(|word| word | NARROW_MARK << 32),
                        _ => vector(a),
                    };
                    for (lane, &word) in (0..).zip(&words[..unit.lanes]) {
                        *self.cell(pointer(b) + 8 * lane, true) = Some(word);
                    }
                    continue;
                }
                Op::Lane(LaneOp::Splat(word)) => {
                    let word = self.cell(pointer(a) + 8 * word as u64, false);
                    Register::Vector([word.expect("a word is read unwritten"); 8])
                }
                Op::Lane(LaneOp::Narrow) => Register::Narrow(vector(a).map(|word| word & LOW_32)),
                Op::Copy => a,
                op => Register::Vector(arithmetic(op, &values[..inputs.len()], unit.multiplier)),
            };
            assert!(outputs[0].0 < cpu.features.registers, "data enters a pointer's register");
            registers[outputs[0].0] = Some(result);
        }
    }
}

const LOW_32: u64 = u32::MAX as u64;
const LOW_52: u64 = (1 << 52) - 1;
const NARROW_MARK: u64 = 0xfac7_02ed;

fn pointer(register: Register) -> u64 {
    let Register::Pointer(address) = register else { panic!("data is used as an address") };
    address
}

fn vector(register: Register) -> [u64; 8] {
    let Register::Vector(words) = register else { panic!("this is not a whole vector") };
    words
}

fn arithmetic(op: Op, inputs: &[Register], multiplier: LaneMultiplier) -> [u64; 8] {
    use LaneOp::*;
    let is_factor = |index: usize| {
        matches!(op, Op::Lane(MulHalves | MulAddHalves | MulSubHalves)) && index + 2 >= inputs.len()
    };
    let mut all = [[0; 8]; 3];
    for (index, &input) in inputs.iter().enumerate() {
        all[index] = match input {
            Register::Narrow(words) if is_factor(index) => words,
            _ if is_factor(index) => {
                assert_eq!(multiplier, LaneMultiplier::Halves, "a factor was not narrowed");
                vector(input).map(|word| word & LOW_32)
            }
            _ => vector(input),
        };
    }
    from_fn(|lane| {
        let (a, b, c) = (all[0][lane], all[1][lane], all[2][lane]);
        let wide = || u128::from(b & LOW_52) * u128::from(c & LOW_52);
        match op {
            Op::Lane(PermuteInto(mask, _) | AddInto(mask) | SubFrom(mask))
                if mask >> lane & 1 == 0 =>
            {
                a
            }
            Op::Add(_) | Op::Lane(AddInto(_)) => a.wrapping_add(b),
            Op::Sub(_) | Op::Lane(SubFrom(_)) => a.wrapping_sub(b),
            Op::And => a & b,
            Op::Or => a | b,
            Op::ShiftLeft(bits) => a << bits,
            Op::ShiftRight(bits) => a >> bits,
            Op::Lane(MulAddLow52) => a.wrapping_add(wide() as u64 & LOW_52),
            Op::Lane(MulAddHigh52) => a.wrapping_add((wide() >> 52) as u64),
            Op::Lane(MulHalves) => a * b,
            Op::Lane(MulAddHalves) => a.wrapping_add(b * c),
            Op::Lane(MulSubHalves) => a.wrapping_sub(b * c),
            Op::Lane(Equal) => u64::from(a == b).wrapping_neg(),
            Op::Lane(Blend) => {
                assert!(b == 0 || b == u64::MAX, "a mask is neither set nor clear");
                if b == 0 { a } else { c }
            }
            Op::Lane(Permute(lanes) | PermuteInto(_, lanes)) => {
                all[inputs.len() - 1][usize::from(lanes[lane % 4])]
            }
            _ => panic!("no vector unit has {op:?}"),
        }
    })
}
