//! Carry-less products from integer ones.
//!
//! Each word is split into four combs of every fourth bit. In the product of two combs a column
//! counts ones in the three bits above it, and its parity is the wanted bit. UMLAL adds such
//! products for nothing while no count passes 15; masking takes every count back to 0 or 1.

use super::allocate::assemble;
use super::code::{Code, Word};
use super::function;
use crate::carryless::karatsuba::Words;

/// Wider products would only take more flash: a call costs little beside this one.
pub const MAX_WORDS: usize = 4;

const COMB: Word = Word::Constant(0x1111_1111);

/// The function (out, a, b), for factors of so many words.
pub fn product(name: &str, words: usize) -> String {
    let mut code = Code::new();
    let wide = code.product(&Code::element(1, 0, words), &Code::element(2, 0, words));
    code.store(&Code::element(0, 0, 2 * words), &wide);
    let wrapper = ["push {{r4-r11, lr}}", &format!("bl {{{name}_inner}}"), "pop {{r4-r11, pc}}"];
    let parameters = "_: *mut Word, _: *const Word, _: *const Word";
    function(&format!("{name}_inner"), "", &assemble(&code).lines)
        + &function(name, parameters, &wrapper.map(str::to_owned))
}

fn comb(code: &mut Code, word: Word, offset: usize) -> Word {
    code.with_suffix("and", &[word, COMB], &format!(", lsl #{offset}"))
}

impl Words for Code {
    type Word = Word;

    fn xor(&mut self, &a: &Word, &b: &Word) -> Word {
        self.apply("eor", &[a, b])
    }

    /// Combs i and j count up to 8 at bit 28 + i + j, and up to 7 elsewhere. So two products may be
    /// added if their i + j differ by 4, and one may be added to a masked sum.
    fn multiply(&mut self, &a: &Word, &b: &Word) -> [Word; 2] {
        let [a, b] = [a, b].map(|word| self.cached(word));
        let [a, b] = [a, b].map(|word| [0, 1, 2, 3].map(|offset| comb(self, word, offset)));
        let pair = |code: &mut Self, [i, j]: [usize; 2], [k, l]: [usize; 2]| {
            let first = code.long_multiply([a[i], b[j]], None);
            code.long_multiply([a[k], b[l]], Some(first))
        };
        let (first, second) = (pair(self, [0, 1], [2, 3]), pair(self, [1, 0], [3, 2]));
        let sum = self.sum(&first, &second);
        let mut product = [0, 1].map(|half| comb(self, sum[half], 1));

        // Comb i of a goes with comb `offset - i` of b. The first two rows of 0 and 2 are a pair.
        for (offset, rows) in [(0, [0, 1, 2, 3]), (2, [2, 3, 0, 1]), (3, [0, 1, 2, 3])] {
            let mut sum = None;
            for (count, i) in rows.into_iter().enumerate() {
                let next = self.long_multiply([a[i], b[(4 + offset - i) % 4]], sum);
                let is_open = count == 0 && offset != 3;
                sum = Some(if is_open { next } else { next.map(|half| comb(self, half, offset)) });
            }
            let sum = sum.expect("there are rows");
            product = [0, 1].map(|half| self.xor(&product[half], &sum[half]));
        }
        product
    }
}
