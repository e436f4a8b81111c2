//! Kernels for processors that multiply 64-bit polynomials, in vectors of two words.
//!
//! They are straight-line intrinsics. With no carries to keep in order, the compiler's own
//! allocation of registers does well. If an element has an odd number of words, a zero word follows.

use std::collections::{BTreeMap, HashMap};

use super::intrinsics::{Intrinsics, Operation, Operation::*, Vector};
use super::{PRODUCT, SQUARE, Writer, tail};

impl Writer for Intrinsics {
    fn product(&self, name: &str, words: usize) -> String {
        let mut code = Code::new(*self);
        let product = code.product(words);
        code.function(name, PRODUCT, &product)
    }

    fn mul(&self, name: &str, exponents: &[usize]) -> String {
        let mut code = Code::new(*self);
        let product = code.product(exponents[0].div_ceil(64));
        let result = code.reduce(product, exponents);
        code.function(name, PRODUCT, &result)
    }

    /// The power stays in registers from one squaring to the next.
    fn square(&self, name: &str, exponents: &[usize]) -> String {
        let (mut code, words) = (Code::new(*self), exponents[0].div_ceil(64));
        let power = code.load("a", words);
        code.text = code.text.replace("let", "let mut") + "        for _ in 0..times {\n";
        let squares = (0..words).map(|word| (power[word / 2], 0x11 * (word % 2)));
        let product = squares.map(|(vector, halves)| code.clmul(vector, vector, halves)).collect();
        let result = code.reduce(product, exponents);
        code.text += &format!("        {power:?} = {result:?};\n        }}\n");
        code.function(name, SQUARE, &power)
    }
}

/// A sum of vectors, each moved up by its key in words.
type Terms = BTreeMap<usize, Vector>;

struct Code {
    intrinsics: Intrinsics,
    text: String,
    known: HashMap<String, Vector>,
}

impl Code {
    fn new(intrinsics: Intrinsics) -> Self {
        Self { intrinsics, text: String::new(), known: HashMap::new() }
    }

    fn function(mut self, name: &str, parameters: &str, results: &[Vector]) -> String {
        for (index, &vector) in results.iter().enumerate() {
            self.text += &format!("        {};\n", self.intrinsics.store(index, vector));
        }
        format!(
            "#[target_feature(enable = {:?})]\nunsafe fn {name}({parameters}) {{\n    \
             // SAFETY: the caller passes whole vectors of the kernel's width.\n    \
             unsafe {{\n{}    }}\n}}\n\n",
            self.intrinsics.features(),
            self.text,
        )
    }

    /// A variable for the result, which is computed only once.
    fn value(&mut self, operation: Operation) -> Vector {
        let (next, expression) = (Vector(self.known.len()), self.intrinsics.expression(operation));
        *self.known.entry(expression).or_insert_with_key(|expression| {
            self.text += &format!("        let {next:?} = {expression};\n");
            next
        })
    }

    fn load(&mut self, pointer: &'static str, words: usize) -> Vec<Vector> {
        (0..words.div_ceil(2)).map(|index| self.value(Load(pointer, index))).collect()
    }

    fn xor(&mut self, a: Vector, b: Vector) -> Vector {
        self.value(Xor(a, b))
    }

    fn clmul(&mut self, a: Vector, b: Vector, halves: usize) -> Vector {
        self.value(Multiply(a, b, halves))
    }

    fn add(&mut self, terms: &mut Terms, offset: usize, vector: Vector) {
        let sum = terms.get(&offset).map_or(vector, |&old| self.xor(old, vector));
        terms.insert(offset, sum);
    }

    /// The low `words` words of the sum, as vectors that do not overlap.
    fn gather(&mut self, terms: &Terms, words: usize) -> Vec<Vector> {
        let gather = |offset: usize| {
            let below = offset.checked_sub(1).and_then(|offset| terms.get(&offset));
            let straddling = match (below, terms.get(&(offset + 1))) {
                (Some(low), Some(high)) => Straddle(*low, *high),
                (Some(low), None) => WordDown(*low),
                (None, Some(high)) => WordUp(*high),
                (None, None) => return terms[&offset],
            };
            let straddling = self.value(straddling);
            terms.get(&offset).map_or(straddling, |&aligned| self.xor(aligned, straddling))
        };
        (0..words).step_by(2).map(gather).collect()
    }

    /// a * b, by Karatsuba's method on the even words, the odd words and their sums.
    fn product(&mut self, words: usize) -> Vec<Vector> {
        let (a, b) = (self.load("a", words), self.load("b", words));
        let both_sums = |(&a, &b)| {
            let [even, odd] = [false, true].map(|high| self.value(Pair(a, b, high)));
            self.xor(even, odd)
        };
        let sums: Vec<_> = a.iter().zip(&b).map(both_sums).collect();

        let mut terms = Terms::new();
        for column in 0..2 * a.len() - 1 {
            let parts = [
                (self.column(&a, &b, 0x00, column), 0..2),
                (self.column(&a[..words / 2], &b, 0x11, column), 1..3),
                (self.column(&sums, &sums, 0x01, column), 1..2),
            ];
            for (part, offsets) in parts {
                for (offset, part) in offsets.filter_map(|offset| Some((offset, part?))) {
                    self.add(&mut terms, 2 * column + offset, part);
                }
            }
        }
        self.gather(&terms, 2 * words)
    }

    /// The sum of a(i) b(j) over i + j = column. A pair costs one product, as
    /// a(i) b(j) + a(j) b(i) = (a(i) + a(j))(b(i) + b(j)) + a(i) b(i) + a(j) b(j).
    fn column(
        &mut self,
        a: &[Vector],
        b: &[Vector],
        halves: usize,
        column: usize,
    ) -> Option<Vector> {
        let mut rows: Vec<_> =
            (0..a.len()).filter(|&i| (i..i + a.len()).contains(&column)).collect();
        // The upper columns then share their partial sums, as the lower ones do.
        if column >= a.len() {
            rows.reverse();
        }
        let mut parts: Vec<_> = rows.iter().map(|&i| self.clmul(a[i], b[i], halves)).collect();
        for (i, j) in rows.iter().map(|&i| (i, column - i)).filter(|(i, j)| i < j) {
            let (a, b) = (self.xor(a[i], a[j]), self.xor(b[i], b[j]));
            parts.push(self.clmul(a, b, halves));
        }
        parts.into_iter().reduce(|sum, part| self.xor(sum, part))
    }

    /// Replaces x^(64w) by the tail of f * x^(64w - m) until w words are left.
    fn reduce(&mut self, mut vectors: Vec<Vector>, exponents: &[usize]) -> Vec<Vector> {
        let words = exponents[0].div_ceil(64);
        let tail = tail(exponents, 64 * words);
        let mut degree = 128 * words - 2;
        while degree >= 64 * words {
            let mut terms: Terms = (0..words).step_by(2).zip(vectors.iter().copied()).collect();
            if words % 2 == 1 {
                let low = self.value(LowWord(vectors[words / 2]));
                terms.insert(words - 1, low);
            }
            if tail.len() == 2 {
                self.fold_by_shifts(&mut terms, &vectors, words, &tail);
            } else {
                self.fold_by_products(&mut terms, &vectors, words..degree / 64 + 1, &tail);
            }
            degree = (degree - 64 * words + tail[0]).max(64 * words - 1);
            vectors = self.gather(&terms, degree / 64 + 1);
        }
        vectors
    }

    /// Adds the tail times all but the low `words` words.
    fn fold_by_shifts(
        &mut self,
        terms: &mut Terms,
        vectors: &[Vector],
        words: usize,
        tail: &[usize],
    ) {
        for (index, &vector) in vectors.iter().enumerate().skip(words / 2) {
            let (offset, vector) = match (2 * index).checked_sub(words) {
                Some(offset) => (offset, vector),
                None => (0, self.value(WordDown(vector))),
            };
            for (offset, shift) in tail.iter().map(|e| (offset + e / 64, e % 64)) {
                let low = self.value(ShiftUp(vector, shift));
                let high = self.value(ShiftDown(vector, 64 - shift));
                self.add(terms, offset, low);
                self.add(terms, offset + 1, high);
            }
        }
    }

    /// Adds the tail times the words in `high`.
    fn fold_by_products(
        &mut self,
        terms: &mut Terms,
        vectors: &[Vector],
        high: std::ops::Range<usize>,
        tail: &[usize],
    ) {
        let mut factors = BTreeMap::<usize, i64>::new();
        tail.iter().for_each(|e| *factors.entry(e / 64).or_default() |= 1 << (e % 64));
        for (offset, factor) in factors {
            let factor = self.value(Constant(factor));
            for word in high.clone() {
                let product = self.clmul(vectors[word / 2], factor, word % 2);
                self.add(terms, word - high.start + offset, product);
            }
        }
    }
}
