//! Products of polynomials of a few words, from any way to multiply two words.

use crate::ir::{Code, Op, Value};

/// Gives the low and high words of the carry-less product of two words.
pub type WordProduct = fn(&mut Code, Value, Value) -> [Value; 2];

/// Gives the product of two polynomials of equal length.
pub type Product<'a> = &'a dyn Fn(&mut Code, &[Value], &[Value]) -> Vec<Value>;

impl Code {
    pub(super) fn xor(&mut self, a: Value, b: Value) -> Value {
        self.word(Op::Xor, &[a, b])
    }

    /// The sum of two polynomials, of which the first is not the shorter.
    pub(super) fn xor_all(&mut self, a: &[Value], b: &[Value]) -> Vec<Value> {
        let word = |(index, &a): (usize, &Value)| b.get(index).map_or(a, |&b| self.xor(a, b));
        a.iter().enumerate().map(word).collect()
    }
}

/// a * b in 1, 3, 6 or 9 products of words, for one to four words.
pub fn product(code: &mut Code, a: &[Value], b: &[Value], multiply: WordProduct) -> Vec<Value> {
    match a.len() {
        1 => multiply(code, a[0], b[0]).into(),
        3 => three_words(code, a, b, multiply),
        _ => by_halves(code, a, b, &|code, a, b| product(code, a, b, multiply)),
    }
}

/// Karatsuba's method. With a = a0 + a1 y, and b likewise,
/// ab = (1 + y)(a0 b0 + a1 b1 y) + (a0 + a1)(b0 + b1) y.
pub fn by_halves(code: &mut Code, a: &[Value], b: &[Value], product: Product) -> Vec<Value> {
    let half = a.len().div_ceil(2);
    let [(a0, a1), (b0, b1)] = [a, b].map(|factor| factor.split_at(half));
    let (low, high) = (product(code, a0, b0), product(code, a1, b1));
    let sums = [code.xor_all(a0, a1), code.xor_all(b0, b1)];
    let middle = product(code, &sums[0], &sums[1]);

    let mut wide = [&low[..], &high].concat();
    for index in 0..half {
        let shared = code.xor(low[half + index], high[index]);
        let lower = code.xor(shared, low[index]);
        wide[half + index] = code.xor(lower, middle[index]);
        let upper = high.get(half + index).map_or(shared, |&top| code.xor(shared, top));
        wide[2 * half + index] = code.xor(upper, middle[half + index]);
    }
    wide
}

/// With y for one word, ab is (1 + y + y^2) times the sum of a(i) b(i) y^i, plus the sum of
/// (a(i) + a(j))(b(i) + b(j)) y^(i + j) over i < j.
fn three_words(code: &mut Code, a: &[Value], b: &[Value], multiply: WordProduct) -> Vec<Value> {
    let [[d0, h0], [l1, h1], [l2, d3]] = [0, 1, 2].map(|i| multiply(code, a[i], b[i]));
    let (d1, d2) = (code.xor(h0, l1), code.xor(h1, l2));
    let (lower, upper) = (code.xor(d0, d1), code.xor(d2, d3));
    let mut wide = vec![d0, lower, code.xor(lower, d2), code.xor(upper, d1), upper, d3];
    for (i, j) in [(0, 1), (0, 2), (1, 2)] {
        let sums = [a, b].map(|factor| code.xor(factor[i], factor[j]));
        for (word, part) in wide[i + j..].iter_mut().zip(multiply(code, sums[0], sums[1])) {
            *word = code.xor(*word, part);
        }
    }
    wide
}
