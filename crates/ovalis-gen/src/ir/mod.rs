//! The intermediate form, in which every algorithm is written for every processor.
//!
//! A routine is a list of [`Instruction`]s on words, flags and vectors, in straight lines and
//! loops. An algorithm builds it as [`Code`], with as many variables as it likes. It then becomes a
//! [`Compiled`] in one of two ways: `allocate` gives the variables a processor's registers, or `rust`
//! prints it as source and leaves that to the compiler. The tests' evaluator runs either.
//!
//! Only pointers, lengths and counts may decide an address or a branch.

mod allocate;
mod code;
mod lower;
mod prepare;
pub mod rust;
mod scan;
mod schedule;
mod spare;
mod stores;

pub use allocate::allocate;
pub use code::{Code, Vector};
pub use scan::Scan;
pub use schedule::schedule;

/// A variable. After allocation, the number is a register's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var(pub usize);

/// The type of a variable, which decides the registers that it may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Class {
    #[default]
    Word,
    /// A word in the register from which the multiplier takes one factor, where that is fixed.
    Factor,
    /// Two 64-bit words.
    Vector,
}

/// A bit of state that one instruction leaves for a later one.
///
/// On a real processor other instructions destroy it. The back end says which, and the evaluator
/// refuses to read a flag that is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flag {
    /// An addition overflowed.
    Carry,
    /// A subtraction went below zero.
    Borrow,
    /// The carry of a second chain of additions, interleaved with the first.
    SecondCarry,
    Nonzero,
}

/// What an address is counted from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Pointer(Var),
    /// The routine's own space on the stack.
    Frame,
    /// The further space that [`Op::Extend`] made.
    Extension,
    /// The arguments that came on the stack. They are out of reach after [`Op::Extend`].
    Caller,
}

/// So many words past a base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address(pub Base, pub isize);

impl Address {
    /// The address `words` further on.
    pub fn skip(self, words: usize) -> Self {
        Self(self.0, self.1 + words as isize)
    }

    /// The word at `index` from here.
    pub fn word(self, index: usize) -> Value {
        Value::Memory(self.skip(index))
    }

    /// The first `count` words from here.
    pub fn words(self, count: usize) -> Vec<Value> {
        (0..count).map(|index| self.word(index)).collect()
    }
}

/// An input of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Var(Var),
    Constant(u64),
    /// What the address holds at the time of each use. [`Code::load`] reads it once instead.
    Memory(Address),
    /// The address itself.
    Address(Address),
    /// An argument that the callee does not read.
    Ignored,
}

pub const ZERO: Value = Value::Constant(0);
pub const ONE: Value = Value::Constant(1);

impl Value {
    /// The variable that it is, or that its address is counted from.
    pub fn var(self) -> Option<Var> {
        match self {
            Self::Var(var) => Some(var),
            Self::Memory(Address(Base::Pointer(var), _)) => Some(var),
            Self::Address(Address(Base::Pointer(var), _)) => Some(var),
            _ => None,
        }
    }

    pub fn as_var(self) -> Option<Var> {
        if let Self::Var(var) = self { Some(var) } else { None }
    }

    /// The address that a pointer variable holds.
    pub fn pointee(self) -> Address {
        Address(Base::Pointer(self.as_var().expect("a pointer is a variable")), 0)
    }
}

/// Whether an addition takes in the carry, and whether it gives one out. Likewise for a borrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    pub takes: bool,
    pub gives: bool,
}

impl Link {
    pub const NONE: Self = Self { takes: false, gives: false };
    pub const FIRST: Self = Self { takes: false, gives: true };
    pub const NEXT: Self = Self { takes: true, gives: true };
    pub const LAST: Self = Self { takes: true, gives: false };

    /// The link of word `index` in a chain.
    pub fn at(index: usize) -> Self {
        Self { takes: index > 0, gives: true }
    }
}

/// What an instruction does. Its inputs are a, b, c and d, and two outputs are (low, high).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy,
    /// Writes a to the address b.
    Store,

    /// a + b, through [`Flag::Carry`].
    Add(Link),
    /// a - b, through [`Flag::Borrow`].
    Sub(Link),
    /// a + b + flag, with the carry out in the same flag. It keeps every other flag.
    AddOnChain(Flag),
    /// Gives zero, and clears both carries.
    StartChains,
    Clear(Flag),
    /// All ones if the flag is set, else zero.
    Mask(Flag),
    /// [`Op::Mask`] that also sets [`Flag::Nonzero`] from its result.
    MaskAndTest(Flag),
    /// b if the flag is set, else a.
    Select(Flag),
    /// 1 if a < b, else 0. A processor with no flags finds its carries so.
    Below,

    And,
    /// a & b, which sets [`Flag::Nonzero`] and clears the carry.
    AndAndTest,
    /// a & !b.
    AndNot,
    /// a & (b << n).
    AndShifted(u32),
    Or,
    /// a | (b << n).
    OrShifted(u32),
    Xor,
    ShiftLeft(u32),
    ShiftRight(u32),
    /// a >> n, filled with copies of a's top bit.
    ShiftRightSigned(u32),
    /// a with its upper half cleared.
    LowHalf,
    /// The low word of (a, b) >> n, where a is the high word.
    Funnel(u32),
    /// a >> 1, with the carry going in at the top and the low bit coming out.
    RotateThroughCarry,
    /// a with its top bit moved into the carry.
    TakeTopBit,
    /// All ones if a is odd, else zero.
    LowBitMask,

    MulLow,
    MulHigh,
    MulWide,
    /// The low word of a * b + c.
    MulLowAdd,
    /// a + b + c * d, which always fits two words.
    MulAddWords,
    /// (a, b) + c * d, where a is the low word.
    MulAddWide,
    /// a * b as polynomials over GF(2).
    CarrylessWide,
    /// The square of a's low half as a polynomial: its bits, with zeros between them.
    SpreadBits,

    Vector(VectorOp),
    Lane(LaneOp),
    Scan(Scan),

    /// a - 1, which sets [`Flag::Nonzero`].
    Decrement,
    /// Sets [`Flag::Nonzero`] if a and b differ. With `true` it must keep a carry or borrow.
    Compare(bool),
    /// Starts a loop. In this and the next three, the number is the depth of nesting.
    Loop(usize),
    /// Ends it: goes back if [`Flag::Nonzero`] is set.
    Repeat(usize),
    /// Starts a block that runs only if [`Flag::Nonzero`] is set.
    If(usize),
    EndIf(usize),
    /// Calls the routine with this index among the callees. No register or flag survives.
    Call(usize),
    /// Makes a the routine's result. It comes last.
    Return,
    /// Takes a more bytes of stack. It comes before anything is put in the frame.
    Extend,
    /// Gives them back, after the frame's last use.
    Retract,
}

/// An operation on vectors of two 64-bit words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VectorOp {
    /// From the address a.
    Load,
    /// Writes a to the address b.
    Store,
    /// The word a, with zero above it.
    FromWord,
    Xor,
    /// The carry-less product of one word of a and one of b, given by their indices.
    Carryless(usize, usize),
    /// The word with this index of a, then that of b.
    Zip(usize),
    /// The high word of a, then the low word of b.
    Straddle,
    /// a >> 64.
    WordDown,
    /// a << 64.
    WordUp,
    /// a with its high word cleared.
    LowWord,
    /// Each word shifted on its own.
    ShiftLeft(u32),
    ShiftRight(u32),
}

/// An operation of a [vector unit](crate::processor::VectorUnit), where every word is a vector.
/// Except in a permutation, each lane computes on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LaneOp {
    /// a + the low 52 bits of b * c. Only the low 52 bits of each factor count.
    MulAddLow52,
    /// a + the high 52 bits of that product.
    MulAddHigh52,
    /// The low 32 bits of a, in the form that the next three take as a factor.
    Narrow,
    /// a * b.
    MulHalves,
    /// a + b * c.
    MulAddHalves,
    /// a - b * c.
    MulSubHalves,
    /// All ones if a = b, else zero.
    Equal,
    /// c where the mask b is all ones, and a where it is zero.
    Blend,
    /// Each of four lanes gets the lane of a that is named here.
    Permute([u8; 4]),
    /// The same of b in the lanes whose bits are set, and a in the others.
    PermuteInto(u8, [u8; 4]),
    /// a + b in the lanes whose bits are set, and a in the others.
    AddInto(u8),
    /// Likewise a - b.
    SubFrom(u8),
    /// Every lane gets the 64 bits that lie so many times 8 bytes past the pointer a.
    Splat(usize),
}

impl Op {
    /// Whether control may arrive or leave here.
    pub fn is_boundary(self) -> bool {
        matches!(self, Self::Loop(_) | Self::Repeat(_) | Self::If(_) | Self::EndIf(_))
    }

    /// Whether a read of memory may give another value after it than before.
    pub fn is_barrier(self) -> bool {
        use Op::*;
        self.is_boundary()
            || matches!(self, Store | Vector(VectorOp::Store) | Scan(_))
            || matches!(self, Call(_) | Return | Extend | Retract)
    }

    /// Whether its two inputs may change places.
    pub fn commutes(self) -> bool {
        matches!(self, Self::Add(_) | Self::And | Self::Or | Self::Xor | Self::MulLow)
    }

    /// Whether its outputs depend on its inputs alone, and it does nothing else.
    pub fn is_pure(self) -> bool {
        use Op::*;
        match self {
            Add(link) | Sub(link) => link == Link::NONE,
            AddOnChain(_) | StartChains | Clear(_) | Mask(_) | MaskAndTest(_) | Select(_) => false,
            AndAndTest | RotateThroughCarry | TakeTopBit | Decrement | Compare(_) => false,
            _ => !self.is_barrier(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub op: Op,
    pub outputs: Vec<Var>,
    pub inputs: Vec<Value>,
}

impl Instruction {
    pub fn copy(target: Var, source: Value) -> Self {
        Self { op: Op::Copy, outputs: vec![target], inputs: vec![source] }
    }

    pub fn for_each_var(&mut self, mut visit: impl FnMut(&mut Var)) {
        self.outputs.iter_mut().for_each(&mut visit);
        for input in &mut self.inputs {
            if let Value::Var(var)
            | Value::Memory(Address(Base::Pointer(var), _))
            | Value::Address(Address(Base::Pointer(var), _)) = input
            {
                visit(var);
            }
        }
    }
}

/// A finished routine, ready to print or to evaluate.
#[derive(Clone)]
pub struct Compiled {
    /// Whether Rust calls it, by the platform's convention. If not, it is an *inner* kernel: only
    /// other kernels call it, and it may overwrite every register.
    pub is_exported: bool,
    pub instructions: Vec<Instruction>,
    pub frame_words: usize,
    pub callees: Vec<String>,
    /// The registers that it or its callees write, as bits. None if it is printed as Rust.
    pub registers: Option<u64>,
}

impl Compiled {
    pub fn writes(&self, register: usize) -> bool {
        self.registers.is_some_and(|set| set >> register & 1 == 1)
    }
}
