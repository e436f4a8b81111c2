//! The back ends. Each describes one processor: what it offers to algorithms, its registers, which
//! operands its instructions take, and how they are spelt. None holds arithmetic.

pub mod aarch64;
pub mod arm;
pub mod riscv32;
pub mod thumb1;
pub mod x86_64;

use crate::ir::{Compiled, Flag, Instruction, Op, Value, VectorOp};

/// How a processor best adds up products. Algorithms choose by this, never by a processor's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Multiplier {
    /// [`Op::MulWide`] keeps the flags and takes one factor from a fixed register, and two chains
    /// of additions can be interleaved ([`Op::AddOnChain`]).
    TwoChains,
    /// [`Op::MulLow`] and [`Op::MulHigh`] are separate instructions, and there is one carry flag.
    Halves,
    /// [`Op::MulAddWords`] adds two words to a product, so that products need no flag.
    Accumulating,
    /// A double-length product, to which words are added by further instructions.
    Long,
    /// Only [`Op::MulLow`] may see a secret, so a product is made from those of half words.
    Short,
}

impl Multiplier {
    /// Whether a product takes so many instructions that kernels share it as a routine.
    pub fn is_called(self) -> bool {
        matches!(self, Self::Long | Self::Short)
    }
}

/// What algorithms may ask about a processor.
#[derive(Clone, Copy)]
pub struct Features {
    pub word_bits: usize,
    pub multiplier: Multiplier,
    /// How many words fit in registers at once.
    pub registers: usize,
    /// Arithmetic can take a word of memory, or a signed constant of 32 bits, as an input.
    pub has_memory_operands: bool,
    /// [`Op::Select`]. Without it, a choice is made with masks or products.
    pub has_select: bool,
    /// [`Op::Funnel`]. Without it, the processor has [`Op::TakeTopBit`].
    pub has_funnel_shift: bool,
    /// The operations that it has no instruction for. `ir/lower.rs` puts others in their place.
    pub lacks: fn(Op) -> bool,
    /// How many words a load or a store reaches from a pointer.
    pub reach: usize,
}

impl Features {
    /// For a vector unit, which has no flags either.
    pub const fn lanes(registers: usize) -> Self {
        Self { registers, ..Self::compiler(64) }
    }

    /// For code that is printed as Rust. The compiler offers no flags, and none of the rest.
    pub const fn compiler(word_bits: usize) -> Self {
        Self {
            word_bits,
            multiplier: Multiplier::Halves,
            registers: usize::MAX,
            has_memory_operands: false,
            has_select: false,
            has_funnel_shift: false,
            lacks: |_| false,
            reach: usize::MAX,
        }
    }
}

/// A register's number is its index in `names`.
pub struct Registers {
    /// In the order in which they are taken, so those that a callee need not save come first.
    pub names: &'static [&'static str],
    /// The allocator tries the first so many for each entry, since saving one has a cost too.
    pub budgets: &'static [usize],
    /// The register of [`Class::Factor`](crate::ir::Class). It lies beyond every budget.
    pub factor: Option<usize>,
    /// Those beyond every budget that only copies can name. They stand in for words of the frame.
    pub spare: &'static [usize],
    /// Those of the calling convention, and then any more for calls between kernels.
    pub arguments: &'static [usize],
    pub result: usize,
}

impl Registers {
    /// Those that take the inputs of a call or of a return.
    pub fn of_transfer(&self, op: Op) -> &[usize] {
        if op == Op::Return { std::slice::from_ref(&self.result) } else { self.arguments }
    }
}

/// What makes code fast on a processor. No choice here can make it wrong.
pub struct Tuning {
    /// If set, products and loads are placed this many instructions before their use.
    pub lead: Option<usize>,
    /// A word that was loaded stays in its register for later uses.
    pub keeps_loads: bool,
    /// A new variable gets the register that has been idle longest, and not the first free one.
    pub prefers_idle_registers: bool,
    /// The inputs of an operation that commutes change places, if its output can then overwrite one.
    pub swaps_inputs: bool,
    /// A point formula has its multiplications written out up to this width in words, and calls
    /// them above it. Without a limit, a 64-bit processor gets no fused formulas.
    pub max_inlined_words: Option<usize>,
}

impl Tuning {
    /// For a vector unit, whose instructions stay in the order in which they were written.
    const fn lanes(keeps_loads: bool) -> Self {
        Self {
            lead: None,
            keeps_loads,
            prefers_idle_registers: false,
            swaps_inputs: false,
            max_inlined_words: None,
        }
    }
}

/// The vector instructions, as Rust's intrinsics spell them.
pub struct Intrinsics {
    /// The value of the `target_feature` attribute.
    pub features: &'static str,
    /// The expression for an operation, from those for its inputs.
    pub spell: fn(VectorOp, &[String]) -> String,
}

/// A back end.
pub struct Processor {
    pub features: Features,
    pub registers: Registers,
    pub tuning: Tuning,
    /// Rust's name for the calling convention.
    pub abi: &'static str,
    /// How many of an operation's first inputs share their registers with its outputs.
    pub overwrites: fn(Op) -> usize,
    /// Whether the input with this index may be this constant or word of memory, as it is.
    pub accepts: fn(Op, usize, Value) -> bool,
    /// Whether the instruction for an operation may destroy a flag that the operation does not set.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the evaluator asks"))]
    pub spoils: fn(Op, Flag) -> bool,
    /// Improves the order of instructions that have their registers.
    pub reorder: fn(&mut Vec<Instruction>),
    /// The estimate by which the best of several candidates is chosen.
    pub cost: fn(&Compiled) -> usize,
    /// The kernel's whole assembly, as templates for `naked_asm!`. A callee is `{name}`.
    pub print: fn(&Compiled) -> Vec<String>,
    pub intrinsics: Option<Intrinsics>,
}

/// A vector unit, described as a processor whose word is a vector of 64-bit lanes. Its registers
/// are the vector registers, and beyond their budget those in which the pointers arrive. Its kernels
/// are straight lines.
pub struct VectorUnit {
    pub name: &'static str,
    pub lanes: usize,
    pub multiplier: LaneMultiplier,
    pub processor: Processor,
    /// Without one, instructions stay in the order in which they were written.
    pub pipeline: Option<Pipeline>,
    /// The assembly of a routine that only makes these calls, as templates for `naked_asm!`.
    pub print_calls: fn(&[Call]) -> Vec<String>,
}

/// A kernel's name, and its arguments. Each is one of the calling routine's own first four, plus so
/// many bytes.
pub type Call = (String, Vec<(usize, usize)>);

/// A model of how a vector unit runs instructions. No choice here can make code wrong.
pub struct Pipeline {
    /// How many start in one cycle, and how many of those may need a multiplier's port.
    pub width: usize,
    pub multipliers: usize,
    /// An operation's latency, and whether it needs such a port.
    pub cost: fn(Op) -> (usize, bool),
    /// How many instructions one may be moved past. A longer reach takes more registers.
    pub window: usize,
}

/// How a vector unit multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneMultiplier {
    /// It adds either half of the product of two numbers of 52 bits.
    Split,
    /// It gives the product of two numbers of 32 bits.
    Halves,
    /// It adds or subtracts such a product. The factors must be narrowed first.
    AccumulatingHalves,
}

/// The local label of a block at this depth. Intel syntax would read 0 and 1 as binary numbers.
fn label(depth: usize) -> usize {
    depth + 2
}
