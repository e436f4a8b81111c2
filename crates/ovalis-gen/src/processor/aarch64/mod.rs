//! 64-bit Arm. The kernels use only the base instruction set and NEON, and name no symbol but their
//! callees, so the same text serves ELF, Mach-O and COFF.

mod intrinsics;
pub mod lanes;

use super::{Features, Multiplier, Processor, Registers, Tuning, label};
use crate::ir::{Address, Base, Compiled, Flag, Instruction, Link, Op, Scan, Value, Var, ZERO};

/// x18 belongs to the platform, and x29 and x30 hold the caller's frame.
const NAMES: [&str; 28] = [
    "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14",
    "x15", "x16", "x17", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28",
];
const FIRST_CALLEE_SAVED: usize = 18;

// These are hints, which older processors ignore.
/// BTI C, on which a call through a pointer must land.
const LANDING_PAD: &str = "hint #34";
/// PACIASP and AUTIASP, which guard a return address while it lies on the stack.
const SIGN_RETURN: &str = "hint #25";
const CHECK_RETURN: &str = "hint #29";

pub static PROCESSOR: Processor = Processor {
    features: Features {
        word_bits: 64,
        multiplier: Multiplier::Halves,
        registers: NAMES.len(),
        has_memory_operands: false,
        has_select: true,
        has_funnel_shift: true,
        lacks: |op| op == Op::RotateThroughCarry,
        reach: usize::MAX,
    },
    registers: Registers {
        names: &NAMES,
        budgets: &[18, 20, 22, 24, 26, 28],
        factor: None,
        spare: &[],
        arguments: &[0, 1, 2, 3, 4, 5, 6, 7],
        result: 0,
    },
    // Three instructions cover the latency of a multiplication or a load on an in-order core.
    tuning: Tuning {
        lead: Some(3),
        keeps_loads: true,
        prefers_idle_registers: false,
        swaps_inputs: false,
        max_inlined_words: Some(4),
    },
    abi: "C",
    overwrites: |_| 0,
    accepts,
    spoils,
    reorder: |_| {},
    cost: |kernel| print(kernel).len(),
    print,
    intrinsics: Some(intrinsics::PMULL),
};

fn accepts(op: Op, index: usize, value: Value) -> bool {
    match (op, index, value) {
        (.., ZERO) | (Op::Add(Link::FIRST), 1, Value::Constant(..4096 | u64::MAX)) => true,
        // A logical immediate is one run of ones, which has two edges.
        (Op::And, 1, Value::Constant(n)) => (n ^ n.rotate_left(1)).count_ones() == 2,
        _ => false,
    }
}

/// An instruction that sets one flag sets them all.
fn spoils(op: Op, _: Flag) -> bool {
    match op {
        Op::Add(link) | Op::Sub(link) => link.gives,
        _ => matches!(op, Op::AndAndTest | Op::Decrement),
    }
}

/// The frame lies at the stack pointer, and the saved registers above it.
fn print(kernel: &Compiled) -> Vec<String> {
    let is_saved = |&register: &usize| kernel.is_exported && kernel.writes(register);
    let saved = (FIRST_CALLEE_SAVED..NAMES.len()).filter(is_saved).map(|register| NAMES[register]);
    let makes_calls = !kernel.callees.is_empty();
    let mut saved = Vec::from_iter(saved.chain(makes_calls.then_some("x30")));
    // The stack pointer must stay a multiple of 16.
    saved.resize(saved.len().next_multiple_of(2), "xzr");
    let bytes = 8 * kernel.frame_words.next_multiple_of(2);

    let mut lines = Vec::from_iter(kernel.is_exported.then(|| LANDING_PAD.to_owned()));
    lines.extend(makes_calls.then(|| SIGN_RETURN.to_owned()));
    lines.extend(saved.chunks(2).map(|pair| format!("stp {}, [sp, #-16]!", pair.join(", "))));
    lines.extend((bytes > 0).then(|| format!("sub sp, sp, #{bytes}")));
    let mut rest = &kernel.instructions[..];
    while let [instruction, following @ ..] = rest {
        let both = following.first().and_then(|next| pair(instruction, next));
        rest = &following[usize::from(both.is_some())..];
        match (both, instruction.op, &instruction.inputs[..]) {
            (Some(both), ..) => lines.push(both),
            (_, Op::Copy, &[Value::Constant(value @ 1..)]) => {
                lines.extend(constant(instruction.outputs[0], value));
            }
            (_, Op::Scan(step), inputs) => lines.extend(scan(step, inputs)),
            _ => lines.push(line(kernel, instruction)),
        }
    }
    lines.extend((bytes > 0).then(|| format!("add sp, sp, #{bytes}")));
    lines.extend(saved.chunks(2).rev().map(|pair| format!("ldp {}, [sp], #16", pair.join(", "))));
    lines.extend(makes_calls.then(|| CHECK_RETURN.to_owned()));
    lines.push("ret".to_owned());
    lines
}

/// The mnemonic's first two letters, the register and the address of a load or a store.
fn transfer(Instruction { op, outputs, inputs }: &Instruction) -> Option<(&str, Value, Address)> {
    match (op, &inputs[..]) {
        (Op::Copy, &[Value::Memory(from)]) => Some(("ld", Value::Var(outputs[0]), from)),
        (Op::Store, &[value, Value::Address(to)]) => Some(("st", value, to)),
        _ => None,
    }
}

/// Two loads, or two stores, of neighbouring words as one instruction.
fn pair(first: &Instruction, second: &Instruction) -> Option<String> {
    let ((kind, a, address), (other_kind, b, next)) = (transfer(first)?, transfer(second)?);
    let base = Value::Memory(address).var();
    let is_independent = kind == "st" || (a != b && a.var() != base);
    (kind == other_kind && next == address.skip(1) && address.1 < 64 && is_independent)
        .then(|| format!("{kind}p {}, {}, {}", text(a), text(b), text(Value::Memory(address))))
}

/// Builds a constant, 16 bits at a time. It starts from zeros or from ones, whichever leaves less
/// to do.
fn constant(register: Var, value: u64) -> Vec<String> {
    let unlike = |blank: u64| {
        let parts = (0..64).step_by(16).map(|shift| (value >> shift & 0xffff, shift));
        Vec::from_iter(parts.filter(|part| part.0 != blank))
    };
    let (first, blank) =
        if unlike(0xffff).len() < unlike(0).len() { ("movn", 0xffff) } else { ("movz", 0) };
    let mut parts = unlike(blank);
    parts.resize(parts.len().max(1), (blank, 0));
    let line = |(index, (part, shift)): (usize, (u64, u32))| {
        let (mnemonic, part) = if index == 0 { (first, part ^ blank) } else { ("movk", part) };
        format!("{mnemonic} {}, #{part:#x}, lsl #{shift}", NAMES[register.0])
    };
    parts.into_iter().enumerate().map(line).collect()
}

/// A step of a look-up. In v31 is the index less the entry's number, and v30 is all ones until that
/// is negative. What is kept lies in v0 to v7, since a callee must save the next eight.
fn scan(step: Scan, inputs: &[Value]) -> Vec<String> {
    const MASK: &str = "cmge v30.4s, v31.4s, #0";
    let at = |words| match inputs {
        &[Value::Address(address)] => text(address.word(words)),
        _ => panic!("{step:?} needs an address"),
    };
    match step {
        Scan::Start => {
            let rest = ["dup v31.4s, v31.s[0]", "movi v29.4s, #1", MASK].map(str::to_owned);
            [format!("ldr s31, {}", at(0))].into_iter().chain(rest).collect()
        }
        Scan::Take(part @ ..4) => vec![
            format!("ldr q16, {}", at(0)),
            format!("ldr q17, {}", at(2)),
            format!("bit v{}.16b, v16.16b, v30.16b", 2 * part),
            format!("bit v{}.16b, v17.16b, v30.16b", 2 * part + 1),
        ],
        Scan::Next => ["sub v31.4s, v31.4s, v29.4s", MASK].map(str::to_owned).into(),
        Scan::Give(part @ ..4) => vec![format!("stp q{}, q{}, {}", 2 * part, 2 * part + 1, at(0))],
        Scan::End => Vec::new(),
        _ => panic!("64-bit Arm has no registers for {step:?}"),
    }
}

fn line(kernel: &Compiled, instruction: &Instruction) -> String {
    if let Some((kind, value, address)) = transfer(instruction) {
        return format!("{kind}r {}, {}", text(value), text(Value::Memory(address)));
    }
    let Instruction { op, outputs, inputs } = instruction;
    match *op {
        Op::Loop(depth) => return format!("{}:", label(depth)),
        Op::Repeat(depth) => return format!("b.ne {}b", label(depth)),
        Op::Call(index) => return format!("bl {{{}}}", kernel.callees[index]),
        _ => {}
    }
    let (out, mut operands) = (NAMES[outputs[0].0], String::new());
    inputs.iter().for_each(|&input| operands += &format!(", {}", text(input)));
    let linked = |link: Link, mnemonics: [&str; 2]| {
        let sets = if link.gives { "s" } else { "" };
        format!("{}{sets} {out}{operands}", mnemonics[usize::from(link.takes)])
    };
    // A subtraction leaves the carry flag clear when it borrows.
    match *op {
        Op::Copy if matches!(inputs[0], Value::Address(_)) => format!("add {out}{operands}"),
        Op::Copy => format!("mov {out}{operands}"),
        Op::Add(Link::FIRST) if inputs[1] == Value::Constant(u64::MAX) => {
            format!("subs {out}, {}, #1", text(inputs[0]))
        }
        Op::Add(link) => linked(link, ["add", "adc"]),
        Op::Sub(link) => linked(link, ["sub", "sbc"]),
        Op::Mask(Flag::Carry) => format!("csetm {out}, hs"),
        Op::Mask(Flag::Borrow) => format!("csetm {out}, lo"),
        Op::Select(Flag::Borrow) => format!("csel {out}{operands}, hs"),
        Op::Select(Flag::Carry) => format!("csel {out}{operands}, lo"),
        Op::Select(Flag::Nonzero) => format!("csel {out}{operands}, eq"),
        Op::LowBitMask => format!("sbfx {out}{operands}, #0, #1"),
        Op::Decrement => format!("subs {out}{operands}, #1"),
        Op::AndAndTest => format!("ands {out}{operands}"),
        Op::And => format!("and {out}{operands}"),
        Op::ShiftLeft(bits) => format!("lsl {out}{operands}, #{bits}"),
        Op::ShiftRight(bits) => format!("lsr {out}{operands}, #{bits}"),
        Op::Funnel(bits) => format!("extr {out}{operands}, #{bits}"),
        Op::MulLow => format!("mul {out}{operands}"),
        Op::MulHigh => format!("umulh {out}{operands}"),
        _ => panic!("no 64-bit Arm kernel uses {op:?}"),
    }
}

fn text(value: Value) -> String {
    match value {
        Value::Var(register) => NAMES[register.0].to_owned(),
        ZERO => "xzr".to_owned(),
        Value::Constant(value) => format!("#{value:#x}"),
        Value::Memory(address) => format!("[{}]", text(Value::Address(address))),
        Value::Address(Address(Base::Pointer(base), words)) => {
            format!("{}, #{}", NAMES[base.0], 8 * words)
        }
        Value::Address(Address(Base::Frame, words)) => format!("sp, #{}", 8 * words),
        _ => panic!("no 64-bit Arm kernel uses {value:?}"),
    }
}
