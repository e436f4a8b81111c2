//! Carry-less products of 32-bit words, from an integer multiplier that accumulates.
//!
//! A *comb* is every fourth bit of a word. In the integer product of two combs, each fourth bit
//! starts a count of the ones that met there, and the count's low bit is the wanted one. Such
//! products can be added as integers while no count passes 15. Masking resets each count to 0 or 1.

use super::karatsuba;
use crate::ir::{Code, Op, Value};
use crate::processor::Features;

/// Wider products would only take more flash: a call costs little beside one of this width.
pub const MAX_WORDS: usize = 4;

/// The product of two polynomials of so many words.
pub fn product(features: Features, words: usize) -> Code {
    let mut code = Code::new(features, 3);
    let [a, b] = [1, 2].map(|argument| code.pointee(argument).words(words));
    let wide = karatsuba::product(&mut code, &a, &b, multiply);
    code.store(code.pointee(0), &wide);
    code
}

fn comb(code: &mut Code, word: Value, offset: usize) -> Value {
    code.word(Op::AndShifted(offset as u32), &[word, Value::Constant(0x1111_1111)])
}

/// The product of combs i and j counts up to 8 at bit 28 + i + j, and up to 7 elsewhere. So two
/// products may be added if their i + j differ by 4, and one may be added to a masked sum.
fn multiply(code: &mut Code, a: Value, b: Value) -> [Value; 2] {
    let [a, b] = [a, b].map(|word| code.load(word));
    let [a, b] = [a, b].map(|word| [0, 1, 2, 3].map(|offset| comb(code, word, offset)));
    let add_product = |code: &mut Code, sum: Option<[Value; 2]>, i: usize, j: usize| match sum {
        Some([low, high]) => code.wide(Op::MulAddWide, &[low, high, a[i], b[j]]),
        None => code.wide(Op::MulWide, &[a[i], b[j]]),
    };
    // Comb 1 of the result is two such pairs.
    let [first, second] = [[0, 1, 2, 3], [1, 0, 3, 2]].map(|[i, j, k, l]| {
        let product = add_product(code, None, i, j);
        add_product(code, Some(product), k, l)
    });
    let sum = code.xor_all(&first, &second);
    let mut product = [0, 1].map(|half| comb(code, sum[half], 1));

    // Elsewhere comb i of a goes with comb `offset - i` of b. Combs 0 and 2 start with a pair.
    for (offset, rows) in [(0, [0, 1, 2, 3]), (2, [2, 3, 0, 1]), (3, [0, 1, 2, 3])] {
        let mut sum = None;
        for (count, i) in rows.into_iter().enumerate() {
            let next = add_product(code, sum, i, (4 + offset - i) % 4);
            let starts_pair = count == 0 && offset != 3;
            sum = Some(if starts_pair { next } else { next.map(|half| comb(code, half, offset)) });
        }
        let sum = sum.expect("there are rows");
        product = [0, 1].map(|half| code.xor(product[half], sum[half]));
    }
    product
}
