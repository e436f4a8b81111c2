//! The vector units of x86-64: AVX-512 IFMA and AVX2.

use super::LANDING_PAD;
use crate::ir::{Address, Base, Compiled, Instruction, LaneOp::*, Op, Value, ZERO};
use crate::processor::{
    Call, Features, LaneMultiplier, Pipeline, Processor, Registers, Tuning, VectorUnit,
};

/// A vector register is printed by its number, and so needs no name here.
const NAMES: [&str; 38] = {
    let mut names = [""; 38];
    *names.last_chunk_mut().unwrap() = ["rdi", "rsi", "rdx", "rcx", "r8", "r9"];
    names
};

pub static UNITS: [VectorUnit; 2] = [
    VectorUnit {
        name: "ifma",
        lanes: 8,
        multiplier: LaneMultiplier::Split,
        pipeline: Some(Pipeline { width: 2, multipliers: 1, cost, window: 200 }),
        print_calls,
        processor: processor(true, |kernel| Printer { lanes: 8, has_avx512: true }.print(kernel)),
    },
    VectorUnit {
        name: "avx2",
        lanes: 4,
        multiplier: LaneMultiplier::Halves,
        pipeline: None,
        print_calls,
        processor: processor(false, |kernel| Printer { lanes: 4, has_avx512: false }.print(kernel)),
    },
];

/// IFMA on half-length vectors, for one formula across four lanes. Intel's processors start twice as
/// many of these multiplications.
pub static PACKED: VectorUnit = VectorUnit {
    name: "packed",
    lanes: 4,
    multiplier: LaneMultiplier::Split,
    pipeline: Some(Pipeline { width: 3, multipliers: 2, cost, window: 120 }),
    print_calls,
    processor: processor(true, |kernel| Printer { lanes: 4, has_avx512: true }.print(kernel)),
};

/// As on Intel's processors, which have the fewest multipliers.
fn cost(op: Op) -> (usize, bool) {
    match op {
        Op::Lane(MulAddLow52 | MulAddHigh52) => (4, true),
        Op::ShiftLeft(_) | Op::ShiftRight(_) => (1, true),
        Op::Lane(Permute(_) | PermuteInto(..)) => (3, false),
        _ => (1, false),
    }
}

const fn processor(has_avx512: bool, print: fn(&Compiled) -> Vec<String>) -> Processor {
    let budgets: &[usize] = if has_avx512 { &[32] } else { &[16] };
    Processor {
        features: Features::lanes(budgets[0]),
        registers: Registers {
            names: &NAMES,
            budgets,
            factor: None,
            spare: &[],
            arguments: &[32, 33, 34, 35, 36, 37],
            result: 0,
        },
        tuning: Tuning::lanes(false),
        abi: "sysv64",
        overwrites: if has_avx512 { accumulators } else { |_| 0 },
        accepts,
        spoils: |_, _| true,
        reorder: |_| {},
        cost: |kernel| kernel.instructions.len(),
        print,
        intrinsics: None,
    }
}

fn accumulators(op: Op) -> usize {
    usize::from(matches!(op, Op::Lane(MulAddLow52 | MulAddHigh52 | Blend)) || mask(op).is_some())
}

/// The bits of the lanes that an operation writes, if it leaves the others.
fn mask(op: Op) -> Option<u8> {
    let Op::Lane(PermuteInto(lanes, _) | AddInto(lanes) | SubFrom(lanes)) = op else { return None };
    Some(lanes)
}

/// The last of two or three inputs may be in memory. An accumulator may start from zero.
fn accepts(op: Op, index: usize, value: Value) -> bool {
    match (op, value) {
        (Op::Lane(MulAddLow52 | MulAddHigh52), ZERO) => index == 0,
        (Op::Lane(MulAddLow52 | MulAddHigh52 | Blend), Value::Memory(_)) => index == 2,
        (Op::Store, _) => false,
        (Op::Lane(Permute(_)), Value::Memory(_)) => true,
        (_, Value::Memory(_)) => index == 1,
        _ => false,
    }
}

fn print_calls(calls: &[Call]) -> Vec<String> {
    const KEPT: [&str; 4] = ["rbx", "r12", "r13", "r14"];
    let (arguments, mut lines) = (&NAMES[32..], vec![LANDING_PAD.to_owned()]);
    for (kept, argument) in KEPT.iter().zip(arguments) {
        lines.extend([format!("push {kept}"), format!("mov {kept}, {argument}")]);
    }
    for (name, pointers) in calls {
        let set = |(to, &(from, bytes)): (_, &(usize, usize))| {
            format!("lea {to}, [{} + {bytes}]", KEPT[from])
        };
        lines.extend(arguments.iter().zip(pointers).map(set));
        lines.push(format!("call {{{name}}}"));
    }
    lines.extend(KEPT.iter().rev().map(|kept| format!("pop {kept}")));
    lines.push("ret".to_owned());
    lines
}

#[derive(Clone, Copy)]
struct Printer {
    lanes: usize,
    has_avx512: bool,
}

impl Printer {
    fn print(self, kernel: &Compiled) -> Vec<String> {
        let mut lines = vec![LANDING_PAD.to_owned()];
        let frame = 8 * self.lanes * kernel.frame_words;
        // A larger frame could step over the stack's guard page.
        assert!(frame + 64 < 4096);
        if frame > 0 {
            lines.extend(["push rbp", "mov rbp, rsp", "and rsp, -64"].map(String::from));
            lines.push(format!("sub rsp, {frame}"));
        }
        // The masks in k2 to k7, each with the position of its last use. The idlest gives way.
        let mut masks = [(0, 0); 6];
        for (position, instruction) in (1..).zip(&kernel.instructions) {
            let register = mask(instruction.op).map(|lanes| {
                let known = masks.iter().position(|mask| mask.0 == lanes);
                let index = known.or((0..masks.len()).min_by_key(|&index| masks[index].1)).unwrap();
                if known.is_none() {
                    lines.extend([
                        format!("mov eax, {lanes}"),
                        format!("kmovw k{}, eax", index + 2),
                    ]);
                }
                masks[index] = (lanes, position);
                index + 2
            });
            lines.push(self.line(instruction, register));
        }
        lines.extend((frame > 0).then(|| "leave".to_owned()));
        // Without this, the caller's SSE instructions would be slow.
        lines.extend(["vzeroupper", "ret"].map(String::from));
        lines
    }

    fn line(
        self,
        Instruction { op, outputs, inputs }: &Instruction,
        mask: Option<usize>,
    ) -> String {
        let mut out = outputs.first().map_or(String::new(), |var| self.text(Value::Var(*var)));
        out.extend(mask.map(|register| format!(" {{{{k{register}}}}}")));
        let input = |index: usize| self.text(inputs[index]);
        let binary = |mnemonic: &str| {
            format!("{mnemonic} {out}, {}, {}", input(inputs.len() - 2), input(inputs.len() - 1))
        };
        let (moving, size) = if self.has_avx512 { ("vmovdqa64", "q") } else { ("vmovdqa", "") };
        match *op {
            Op::Copy if inputs[0] == ZERO => {
                format!("vpxor{size} xmm{0}, xmm{0}, xmm{0}", outputs[0].0)
            }
            Op::Copy => format!("{moving} {out}, {}", input(0)),
            Op::Store => format!("{moving} {}, {}", input(1), input(0)),
            Op::Add(_) | Op::Lane(AddInto(_)) => binary("vpaddq"),
            Op::Sub(_) | Op::Lane(SubFrom(_)) => binary("vpsubq"),
            Op::And => binary(&format!("vpand{size}")),
            Op::Or => binary(&format!("vpor{size}")),
            Op::ShiftLeft(bits) => format!("vpsllq {out}, {}, {bits}", input(0)),
            Op::ShiftRight(bits) => format!("vpsrlq {out}, {}, {bits}", input(0)),
            Op::Lane(MulAddLow52) => binary("vpmadd52luq"),
            Op::Lane(MulAddHigh52) => binary("vpmadd52huq"),
            Op::Lane(MulHalves) => binary("vpmuludq"),
            Op::Lane(Equal) if self.has_avx512 => {
                format!("vpcmpeqq k1, {}, {}\n        vpmovm2q {out}, k1", input(0), input(1))
            }
            Op::Lane(Equal) => binary("vpcmpeqq"),
            // 0xb8 is the truth table of `b ? c : a`.
            Op::Lane(Blend) if self.has_avx512 => binary("vpternlogq") + ", 0xb8",
            Op::Lane(Blend) => format!("vblendvpd {out}, {}, {}, {}", input(0), input(2), input(1)),
            Op::Lane(PermuteInto(_, [0, 1, 2, 3])) => format!("{moving} {out}, {}", input(1)),
            Op::Lane(Permute(lanes) | PermuteInto(_, lanes)) => {
                let order = lanes.iter().rev().fold(0, |order, lane| order << 2 | lane);
                format!("vpermq {out}, {}, {order}", input(inputs.len() - 1))
            }
            Op::Lane(Splat(word)) => {
                format!("vpbroadcastq {out}, qword ptr [{} + {}]", input(0), 8 * word)
            }
            _ => panic!("no x86-64 vector unit has {op:?} of {inputs:?}"),
        }
    }

    fn text(self, value: Value) -> String {
        let width = if self.lanes == 8 { 'z' } else { 'y' };
        match value {
            Value::Var(register) if NAMES[register.0].is_empty() => {
                format!("{width}mm{}", register.0)
            }
            Value::Var(register) => NAMES[register.0].to_owned(),
            Value::Memory(Address(base, vectors)) | Value::Address(Address(base, vectors)) => {
                let base =
                    if let Base::Pointer(register) = base { NAMES[register.0] } else { "rsp" };
                format!("[{base} + {}]", 8 * self.lanes as isize * vectors)
            }
            _ => panic!("no vector instruction takes {value:?}"),
        }
    }
}
