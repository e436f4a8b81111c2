//! x86-64 with BMI2, ADX and AVX2, in Intel syntax, by the System V convention on every platform.

pub mod ifma;
mod intrinsics;
pub mod lanes;

use super::{Features, Multiplier, Processor, Registers, Tuning, label};
use crate::ir::{Address, Base, Compiled, Flag, Instruction, Link, Op, Scan, Value};

const NAMES: [&str; 15] = [
    "rax", "rcx", "rsi", "rdi", "r8", "r9", "r10", "r11", // a callee may change these
    "rbx", "rbp", "r12", "r13", "r14", "r15", // and must save these
    "rdx", // `mulx` takes one factor from here
];
const CALLEE_SAVED: std::ops::Range<usize> = 8..14;

/// Under indirect-branch tracking, a call through a pointer must land on this. Otherwise it does
/// nothing. Kernels that only other kernels call go without it, and so cannot be reached that way.
const LANDING_PAD: &str = "endbr64";

pub static PROCESSOR: Processor = Processor {
    features: Features {
        word_bits: 64,
        multiplier: Multiplier::TwoChains,
        registers: 14,
        has_memory_operands: true,
        has_select: true,
        // `shrd` exists, but is slow on AMD's processors.
        has_funnel_shift: false,
        lacks: |_| false,
        reach: usize::MAX,
    },
    registers: Registers {
        names: &NAMES,
        budgets: &[14],
        factor: Some(14),
        spare: &[],
        arguments: &[3, 2, 14, 1, 4, 5],
        result: 0,
    },
    // Up to four words, a doubling and an addition fit the instruction cache when written out.
    tuning: Tuning {
        lead: None,
        keeps_loads: false,
        prefers_idle_registers: false,
        swaps_inputs: false,
        max_inlined_words: Some(4),
    },
    abi: "sysv64",
    overwrites,
    accepts,
    spoils,
    reorder: |_| {},
    cost: |kernel| kernel.instructions.len(),
    print,
    intrinsics: Some(intrinsics::PCLMULQDQ),
};

fn overwrites(op: Op) -> usize {
    use Op::*;
    match op {
        Store | StartChains | Clear(_) | MaskAndTest(_) | Mask(_) | MulWide | Compare(_) => 0,
        Scan(_) => 0,
        _ => usize::from(!op.is_boundary()),
    }
}

fn accepts(op: Op, index: usize, value: Value) -> bool {
    let has_no_immediate = matches!(op, Op::AddOnChain(_) | Op::Select(_) | Op::MulWide);
    match value {
        _ if index == 0 => false,
        Value::Constant(value) => !has_no_immediate && i32::try_from(value as i64).is_ok(),
        _ => matches!(value, Value::Memory(_)),
    }
}

fn spoils(op: Op, flag: Flag) -> bool {
    use Op::*;
    match op {
        Copy | Store | Select(_) | MulWide | Scan(_) => false,
        // CF is both the carry and the borrow, and OF is the second carry.
        AddOnChain(Flag::Carry) | Clear(_) => matches!(flag, Flag::Carry | Flag::Borrow),
        AddOnChain(_) => false,
        Decrement => flag == Flag::SecondCarry,
        _ => !op.is_boundary(),
    }
}

fn print(kernel: &Compiled) -> Vec<String> {
    let saved = CALLEE_SAVED.filter(|&register| kernel.is_exported && kernel.writes(register));
    let frame = 8 * kernel.frame_words;
    // Windows grows a stack one page at a time, and a larger frame could step over the next.
    assert!(frame < 4096);

    let mut lines = Vec::from_iter(kernel.is_exported.then(|| LANDING_PAD.to_owned()));
    lines.extend(saved.clone().map(|register| format!("push {}", NAMES[register])));
    lines.extend((frame > 0).then(|| format!("sub rsp, {frame}")));
    let body = kernel.instructions.iter().filter(|instruction| instruction.op != Op::Return);
    lines.extend(body.map(|instruction| line(kernel, instruction)));
    lines.extend((frame > 0).then(|| format!("add rsp, {frame}")));
    lines.extend(saved.rev().map(|register| format!("pop {}", NAMES[register])));
    lines.push("ret".to_owned());
    lines
}

fn line(kernel: &Compiled, Instruction { op, outputs, inputs }: &Instruction) -> String {
    let (out, input) = (|index: usize| NAMES[outputs[index].0], |index: usize| text(inputs[index]));
    let with = |mnemonic: &str| format!("{mnemonic} {}, {}", out(0), input(inputs.len() - 1));
    match *op {
        Op::Copy => with(if let Value::Address(_) = inputs[0] { "lea" } else { "mov" }),
        Op::Store => format!("mov qword ptr {}, {}", input(1), input(0)),
        Op::Add(Link { takes, .. }) => with(if takes { "adc" } else { "add" }),
        Op::Sub(Link { takes, .. }) => with(if takes { "sbb" } else { "sub" }),
        Op::AddOnChain(Flag::Carry) => with("adcx"),
        Op::AddOnChain(Flag::SecondCarry) => with("adox"),
        Op::StartChains => format!("xor {0}, {0}", out(0)),
        Op::Clear(Flag::Carry | Flag::Borrow) => "clc".to_owned(),
        Op::Mask(Flag::Carry | Flag::Borrow) | Op::MaskAndTest(Flag::Borrow) => {
            format!("sbb {0}, {0}", out(0))
        }
        Op::Select(Flag::Carry | Flag::Borrow) => with("cmovc"),
        Op::Select(Flag::Nonzero) => with("cmovnz"),
        Op::And | Op::AndAndTest => with("and"),
        Op::Or => with("or"),
        Op::ShiftLeft(bits) => format!("shl {}, {bits}", out(0)),
        Op::ShiftRight(bits) => format!("shr {}, {bits}", out(0)),
        Op::RotateThroughCarry => format!("rcr {}, 1", out(0)),
        Op::TakeTopBit => format!("btr {}, 63", out(0)),
        Op::MulLow => with("imul"),
        Op::MulWide if input(0) == "rdx" => format!("mulx {}, {}, {}", out(1), out(0), input(1)),
        // In ymm15 is the entry's number, less the index and 1. It is negative until the index is past.
        Op::Scan(Scan::Start) => format!(
            "vpbroadcastd ymm15, dword ptr {}\nvpcmpeqd ymm14, ymm14, ymm14\nvpxor ymm15, ymm15, ymm14",
            input(0)
        ),
        Op::Scan(Scan::Take(part)) => {
            format!("vblendvps ymm{part}, ymm{part}, {}, ymm15", input(0))
        }
        Op::Scan(Scan::Next) => "vpsubd ymm15, ymm15, ymm14".to_owned(),
        Op::Scan(Scan::Give(part)) => format!("vmovups {}, ymm{part}", input(0)),
        Op::Scan(Scan::End) => "vzeroupper".to_owned(),
        Op::Decrement => format!("dec {}", out(0)),
        Op::Compare(false) => format!("cmp {}, {}", input(0), input(1)),
        Op::Loop(depth) | Op::EndIf(depth) => format!("{}:", label(depth)),
        Op::Repeat(depth) => format!("jnz {}b", label(depth)),
        Op::If(depth) => format!("jz {}f", label(depth)),
        Op::Call(index) => format!("call {{{}}}", kernel.callees[index]),
        _ => panic!("x86-64 has no {op:?} of {inputs:?}"),
    }
}

fn text(value: Value) -> String {
    let place = |Address(base, words)| match base {
        Base::Pointer(register) => format!("[{} + {}]", NAMES[register.0], 8 * words),
        Base::Frame => format!("[rsp + {}]", 8 * words),
        _ => panic!("no x86-64 kernel uses {base:?}"),
    };
    match value {
        Value::Var(register) => NAMES[register.0].to_owned(),
        Value::Constant(value) => (value as i64).to_string(),
        Value::Memory(address) => format!("qword ptr {}", place(address)),
        Value::Address(address) => place(address),
        Value::Ignored => String::new(),
    }
}
