//! Prints code as a Rust function. Where there are no carries to keep in order, the compiler
//! allocates registers well, and the same source serves many processors.

use super::prepare::without_unused;
use super::{Address, Base, Code, Compiled, Instruction, Op, Value};
use crate::processor::Intrinsics;

/// The code as it stands, with variables in place of registers.
pub fn unallocated(code: &Code) -> Compiled {
    let (instructions, callees) = (without_unused(code), code.callees.clone());
    let frame_words = code.reserved_words;
    Compiled { is_exported: true, instructions, frame_words, callees, registers: None }
}

/// The function's statements. Its parameters must be named v0, v1 and so on.
pub fn statements(kernel: &Compiled, intrinsics: Option<&Intrinsics>) -> Vec<String> {
    let (mut lines, words) = (Vec::new(), kernel.frame_words);
    if words > 0 {
        lines.push(format!("let frame = &mut MaybeUninit::<[Word; {words}]>::uninit();"));
        lines.push("let frame = frame.as_mut_ptr().cast::<Word>();".to_owned());
    }
    let mut writes = Vec::<usize>::new();
    for var in kernel.instructions.iter().flat_map(|instruction| &instruction.outputs) {
        writes.resize(writes.len().max(var.0 + 1), 0);
        writes[var.0] += 1;
    }
    for Instruction { op, outputs, inputs } in &kernel.instructions {
        // The first write declares a variable, and leaves its count at zero for the others.
        let targets = outputs.iter().map(|var| match std::mem::take(&mut writes[var.0]) {
            0 => format!("v{}", var.0),
            1 => format!("let v{}", var.0),
            _ => format!("let mut v{}", var.0),
        });
        let (targets, inputs) = (Vec::from_iter(targets), Vec::from_iter(inputs.iter().map(text)));
        let expression = match (*op, &inputs[..]) {
            (Op::Copy, [a]) => a.clone(),
            (Op::Store, [a, place]) => format!("{place}.write({a})"),
            (Op::And, [a, b]) => format!("{a} & {b}"),
            (Op::Xor, [a, b]) => format!("{a} ^ {b}"),
            (Op::ShiftLeft(bits), [a]) => format!("{a} << {bits}"),
            (Op::ShiftRight(bits), [a]) => format!("{a} >> {bits}"),
            (Op::SpreadBits, [a]) => format!("spread({a})"),
            (Op::CarrylessWide, [a, b]) => format!("word_product({a}, {b})"),
            (Op::Vector(op), _) => (intrinsics.expect("there are vectors").spell)(op, &inputs),
            (Op::Call(index), _) => format!("{}({})", kernel.callees[index], inputs.join(", ")),
            (Op::Decrement, [a]) => format!("{a} - 1"),
            (Op::Compare(_), [a, b]) => format!("let nonzero = {a} != {b}"),
            (Op::Loop(_), _) => "loop {".to_owned(),
            (Op::Repeat(_), _) => "if !nonzero { break; } }".to_owned(),
            (Op::If(_), _) => "if nonzero {".to_owned(),
            (Op::EndIf(_), _) => "}".to_owned(),
            _ => panic!("{op:?} has no spelling in Rust"),
        };
        lines.push(match &targets[..] {
            [] if op.is_boundary() => expression,
            [] => format!("{expression};"),
            [target] if *op == Op::Decrement => {
                format!("{target} = {expression}; let nonzero = v{} != 0;", outputs[0].0)
            }
            [target] => format!("{target} = {expression};"),
            [low, high, ..] => {
                format!("let w = {expression}; {low} = w as Word; {high} = (w >> 32) as Word;")
            }
        });
    }
    lines
}

fn text(value: &Value) -> String {
    let pointer = |&Address(base, offset): &Address| match base {
        Base::Pointer(var) => format!("v{}.add({offset})", var.0),
        Base::Frame => format!("frame.add({offset})"),
        _ => panic!("Rust cannot reach {base:?}"),
    };
    match value {
        Value::Var(var) => format!("v{}", var.0),
        Value::Constant(value) => format!("{value:#x}"),
        Value::Memory(address) => format!("*{}", pointer(address)),
        Value::Address(address) => pointer(address),
        Value::Ignored => panic!("Rust needs every argument"),
    }
}
