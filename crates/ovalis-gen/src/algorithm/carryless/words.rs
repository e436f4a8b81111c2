//! Binary fields on 32-bit processors, which have no carry-less multiplier. No table is used.
//!
//! A wide product calls narrower ones by Karatsuba's method. They are named `product_WIDTH`.

use super::{karatsuba, repeatedly, tail};
use crate::ir::{Code, Op, Value};

const BITS: usize = 32;

pub fn product(code: &mut Code, words: usize) {
    let [a, b] = [1, 2].map(|argument| code.pointee(argument).words(words));
    let multiply = |code: &mut Code, a, b| code.wide(Op::CarrylessWide, &[a, b]);
    let wide = match words {
        ..=3 => karatsuba::product(code, &a, &b, multiply),
        _ => karatsuba::by_halves(code, &a, &b, &call_product),
    };
    code.store(code.pointee(0), &wide);
}

pub fn mul(code: &mut Code, exponents: &[usize]) {
    let [a, b] = [1, 2].map(|argument| code.pointee(argument).words(exponents[0].div_ceil(BITS)));
    let wide = call_product(code, &a, &b);
    let result = reduce(code, wide, exponents);
    code.store(code.pointee(0), &result);
}

pub fn square(code: &mut Code, exponents: &[usize]) {
    let a = code.pointee(1).words(exponents[0].div_ceil(BITS));
    let power = repeatedly(code, &a, &|code, power| {
        let mut wide = Vec::new();
        for &word in power {
            let low = code.word(Op::And, &[word, Value::Constant(0xffff)]);
            let high = code.word(Op::ShiftRight(16), &[word]);
            wide.extend([low, high].map(|half| code.word(Op::SpreadBits, &[half])));
        }
        reduce(code, wide, exponents)
    });
    code.store(code.pointee(0), &power);
}

/// a * b by the routine for their width. A factor that is not in memory is first put in the frame.
fn call_product(code: &mut Code, a: &[Value], b: &[Value]) -> Vec<Value> {
    let words = a.len();
    let [a, b] = [a, b].map(|factor| match factor[0] {
        Value::Memory(start) if start.words(words) == factor => start,
        _ => {
            let place = code.reserve(words);
            code.store(place, factor);
            place
        }
    });
    let wide = code.reserve(2 * words);
    let [] = code.call(&format!("product_{words}"), &[wide, a, b].map(Value::Address));
    wide.words(2 * words)
}

/// Replaces x^(32w) by the tail of f * x^(32w - m), a word at a time from the top.
fn reduce(code: &mut Code, wide: Vec<Value>, exponents: &[usize]) -> Vec<Value> {
    assert!(exponents[0] - exponents[1] >= BITS, "a word would fold into itself");
    let words = wide.len() / 2;
    // Each word with the terms that are still to be added to it: a higher word, and its shift.
    let mut columns = Vec::from_iter(wide.into_iter().map(|word| (word, Vec::new())));
    let settle = |code: &mut Code, (word, terms): (Value, Vec<(Value, Op)>)| {
        terms.into_iter().fold(word, |sum, (top, shift)| {
            let term = code.word(shift, &[top]);
            code.xor(sum, term)
        })
    };
    while columns.len() > words {
        let top = settle(code, columns.pop().expect("there are words"));
        let top = code.load(top);
        for exponent in tail(exponents, BITS * words) {
            let (index, shift) = (columns.len() - words + exponent / BITS, exponent as u32 % 32);
            if shift == 0 {
                columns[index].1.push((top, Op::Copy));
            } else {
                columns[index].1.push((top, Op::ShiftLeft(shift)));
                columns[index + 1].1.push((top, Op::ShiftRight(BITS as u32 - shift)));
            }
        }
    }
    columns.into_iter().map(|column| settle(code, column)).collect()
}
