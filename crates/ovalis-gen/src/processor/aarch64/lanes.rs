//! The vector unit of 64-bit Arm: Neon.

use super::{CHECK_RETURN, LANDING_PAD, SIGN_RETURN};
use crate::ir::{Address, Base, Compiled, Instruction, LaneOp::*, Op, Value, ZERO};
use crate::processor::{Call, Features, LaneMultiplier, Processor, Registers, Tuning, VectorUnit};

/// The vector registers, by number, without the eight that a callee must save. Then the pointers.
const NAMES: [&str; 30] = [
    "0", "1", "2", "3", "4", "5", "6", "7", "16", "17", "18", "19", "20", "21", "22", "23", "24",
    "25", "26", "27", "28", "29", "30", "31", "x0", "x1", "x2", "x3", "x4", "x5",
];
const VECTOR_BYTES: usize = 16;

pub static UNITS: [VectorUnit; 1] = [VectorUnit {
    name: "neon",
    lanes: 2,
    multiplier: LaneMultiplier::AccumulatingHalves,
    pipeline: None,
    print_calls,
    processor: Processor {
        features: Features::lanes(24),
        registers: Registers {
            names: &NAMES,
            budgets: &[24],
            factor: None,
            spare: &[],
            arguments: &[24, 25, 26, 27, 28, 29],
            result: 0,
        },
        tuning: Tuning::lanes(true),
        abi: "C",
        overwrites: |op| usize::from(matches!(op, Op::Lane(MulAddHalves | MulSubHalves | Blend))),
        accepts: |_, _, _| false,
        spoils: |_, _| true,
        reorder: |_| {},
        cost: |kernel| kernel.instructions.len(),
        print,
        intrinsics: None,
    },
}];

fn print(kernel: &Compiled) -> Vec<String> {
    let frame = VECTOR_BYTES * kernel.frame_words;
    let mut lines = vec![LANDING_PAD.to_owned()];
    lines.extend((frame > 0).then(|| format!("sub sp, sp, #{frame}")));
    lines.extend(kernel.instructions.iter().map(line));
    lines.extend((frame > 0).then(|| format!("add sp, sp, #{frame}")));
    lines.push("ret".to_owned());
    lines
}

/// The arguments wait in x19 to x22.
fn print_calls(calls: &[Call]) -> Vec<String> {
    let entry = [
        LANDING_PAD,
        SIGN_RETURN,
        "stp x29, x30, [sp, #-48]!",
        "mov x29, sp",
        "stp x19, x20, [sp, #16]",
        "stp x21, x22, [sp, #32]",
    ];
    let mut lines = Vec::from(entry.map(String::from));
    lines.extend((0..4).map(|index| format!("mov x{}, x{index}", 19 + index)));
    for (name, pointers) in calls {
        for (to, (from, bytes)) in pointers.iter().enumerate() {
            // An immediate has twelve bits.
            lines.push(format!("add x{to}, x{}, #{}", 19 + from, bytes % 4096));
            lines.extend(
                (*bytes >= 4096).then(|| format!("add x{to}, x{to}, #{}", bytes - bytes % 4096)),
            );
        }
        lines.push(format!("bl {{{name}}}"));
    }
    let exit = ["ldp x21, x22, [sp, #32]", "ldp x19, x20, [sp, #16]", "ldp x29, x30, [sp], #48"];
    lines.extend(exit.into_iter().chain([CHECK_RETURN, "ret"]).map(String::from));
    lines
}

fn line(Instruction { op, outputs, inputs }: &Instruction) -> String {
    let out = outputs.first().map_or("", |var| NAMES[var.0]);
    let input = |index: usize| text(inputs[index]);
    // The arrangements are those of the output and of the last two inputs.
    let binary = |mnemonic: &str, wide: &str, narrow: &str| {
        let (a, b) = (input(inputs.len() - 2), input(inputs.len() - 1));
        format!("{mnemonic} v{out}.{wide}, v{a}.{narrow}, v{b}.{narrow}")
    };
    match *op {
        Op::Copy => match inputs[0] {
            ZERO => format!("movi v{out}.16b, #0"),
            Value::Var(_) => format!("mov v{out}.16b, v{}.16b", input(0)),
            _ => format!("ldr q{out}, {}", input(0)),
        },
        Op::Store => format!("str q{}, {}", input(0), input(1)),
        Op::Add(_) => binary("add", "2d", "2d"),
        Op::Sub(_) => binary("sub", "2d", "2d"),
        Op::And => binary("and", "16b", "16b"),
        Op::Or => binary("orr", "16b", "16b"),
        Op::ShiftLeft(bits) => format!("shl v{out}.2d, v{}.2d, #{bits}", input(0)),
        Op::ShiftRight(bits) => format!("ushr v{out}.2d, v{}.2d, #{bits}", input(0)),
        Op::Lane(Narrow) => format!("xtn v{out}.2s, v{}.2d", input(0)),
        Op::Lane(MulHalves) => binary("umull", "2d", "2s"),
        Op::Lane(MulAddHalves) => binary("umlal", "2d", "2s"),
        Op::Lane(MulSubHalves) => binary("umlsl", "2d", "2s"),
        Op::Lane(Equal) => binary("cmeq", "2d", "2d"),
        Op::Lane(Blend) => format!("bit v{out}.16b, v{}.16b, v{}.16b", input(2), input(1)),
        Op::Lane(Splat(word)) => {
            format!("ldr d{out}, [{}, #{}]\n        dup v{out}.2d, v{out}.d[0]", input(0), 8 * word)
        }
        _ => panic!("Neon has no {op:?} of {inputs:?}"),
    }
}

fn text(value: Value) -> String {
    match value {
        Value::Var(register) => NAMES[register.0].to_owned(),
        Value::Memory(Address(base, vectors)) | Value::Address(Address(base, vectors)) => {
            let base = if let Base::Pointer(register) = base { NAMES[register.0] } else { "sp" };
            format!("[{base}, #{}]", VECTOR_BYTES as isize * vectors)
        }
        _ => panic!("no Neon instruction takes {value:?}"),
    }
}
