//! Binary fields on processors that multiply 64-bit polynomials, in vectors of two words. If an
//! element has an odd number of words, a zero word follows it.

use std::collections::BTreeMap;

use super::{repeatedly, tail};
use crate::ir::VectorOp::{self, *};
use crate::ir::{Class, Code, Op, Value, Vector};

/// A sum of vectors, each moved up by as many words as its key says.
type Terms = BTreeMap<usize, Vector>;

pub fn product(code: &mut Code, words: usize) {
    let wide = multiply(code, words);
    store(code, &wide);
}

pub fn mul(code: &mut Code, exponents: &[usize]) {
    let wide = multiply(code, exponents[0].div_ceil(64));
    let result = reduce(code, wide, exponents);
    store(code, &result);
}

pub fn square(code: &mut Code, exponents: &[usize]) {
    let words = exponents[0].div_ceil(64);
    let a = Vec::from_iter(load(code, 1, words).iter().map(|vector| vector.0));
    let power = repeatedly(code, &a, &|code, power| {
        let square = |i: usize| code.vector(Carryless(i % 2, i % 2), &[Vector(power[i / 2]); 2]);
        let wide = (0..words).map(square).collect();
        reduce(code, wide, exponents).iter().map(|vector| vector.0).collect()
    });
    store(code, &Vec::from_iter(power.into_iter().map(Vector)));
}

fn from_word(code: &mut Code, op: VectorOp, word: Value) -> Vector {
    Vector(code.shared(Class::Vector, Op::Vector(op), &[word]))
}

fn load(code: &mut Code, argument: usize, words: usize) -> Vec<Vector> {
    let start = code.pointee(argument);
    let load = |word| from_word(code, Load, Value::Address(start.skip(word)));
    (0..words).step_by(2).map(load).collect()
}

fn store(code: &mut Code, vectors: &[Vector]) {
    for (index, vector) in vectors.iter().enumerate() {
        code.run(Op::Vector(Store), &[vector.0, Value::Address(code.pointee(0).skip(2 * index))]);
    }
}

fn add(code: &mut Code, terms: &mut Terms, offset: usize, vector: Vector) {
    let sum = terms.get(&offset).map_or(vector, |&old| code.vector(Xor, &[old, vector]));
    terms.insert(offset, sum);
}

/// The low `words` words of the sum, as vectors that do not overlap.
fn gather(code: &mut Code, terms: &Terms, words: usize) -> Vec<Vector> {
    let gather = |offset: usize| {
        let below = offset.checked_sub(1).and_then(|offset| terms.get(&offset));
        let straddling = match (below, terms.get(&(offset + 1))) {
            (Some(&low), Some(&high)) => code.vector(Straddle, &[low, high]),
            (Some(&low), None) => code.vector(WordDown, &[low]),
            (None, Some(&high)) => code.vector(WordUp, &[high]),
            (None, None) => return terms[&offset],
        };
        terms.get(&offset).map_or(straddling, |&aligned| code.vector(Xor, &[aligned, straddling]))
    };
    (0..words).step_by(2).map(gather).collect()
}

/// The product of the two arguments, by Karatsuba's method on the even words, the odd words and
/// their sums.
fn multiply(code: &mut Code, words: usize) -> Vec<Vector> {
    let (a, b) = (load(code, 1, words), load(code, 2, words));
    // The low word of each is the sum of a's two words, and the high word is that of b's.
    let both_sums = |(&a, &b)| {
        let halves = [0, 1].map(|word| code.vector(Zip(word), &[a, b]));
        code.vector(Xor, &halves)
    };
    let sums: Vec<_> = a.iter().zip(&b).map(both_sums).collect();

    let mut terms = Terms::new();
    for place in 0..2 * a.len() - 1 {
        let parts = [
            (column(code, [&a, &b], Carryless(0, 0), place), 0..2),
            (column(code, [&a[..words / 2], &b], Carryless(1, 1), place), 1..3),
            (column(code, [&sums, &sums], Carryless(1, 0), place), 1..2),
        ];
        for (part, offsets) in parts {
            for (offset, part) in offsets.filter_map(|offset| Some((offset, part?))) {
                add(code, &mut terms, 2 * place + offset, part);
            }
        }
    }
    gather(code, &terms, 2 * words)
}

/// The sum of a(i) b(j) over i + j = place. A pair of terms costs one new product, since
/// a(i) b(j) + a(j) b(i) = (a(i) + a(j))(b(i) + b(j)) + a(i) b(i) + a(j) b(j).
fn column(code: &mut Code, [a, b]: [&[Vector]; 2], op: VectorOp, place: usize) -> Option<Vector> {
    let mut rows: Vec<_> = (0..a.len()).filter(|&i| (i..i + a.len()).contains(&place)).collect();
    // The upper columns then share their partial sums, as the lower ones do.
    if place >= a.len() {
        rows.reverse();
    }
    let mut parts: Vec<_> = rows.iter().map(|&i| code.vector(op, &[a[i], b[i]])).collect();
    for (i, j) in rows.iter().map(|&i| (i, place - i)).filter(|(i, j)| i < j) {
        let sums = [a, b].map(|factor| code.vector(Xor, &[factor[i], factor[j]]));
        parts.push(code.vector(op, &sums));
    }
    parts.into_iter().reduce(|sum, part| code.vector(Xor, &[sum, part]))
}

/// Replaces x^(64w) by the tail of f * x^(64w - m) until w words are left.
fn reduce(code: &mut Code, mut vectors: Vec<Vector>, exponents: &[usize]) -> Vec<Vector> {
    let words = exponents[0].div_ceil(64);
    let tail = tail(exponents, 64 * words);
    let mut degree = 128 * words - 2;
    while degree >= 64 * words {
        let mut terms: Terms = (0..words).step_by(2).zip(vectors.iter().copied()).collect();
        if words % 2 == 1 {
            terms.insert(words - 1, code.vector(LowWord, &[vectors[words / 2]]));
        }
        if tail.len() == 2 {
            fold_by_shifts(code, &mut terms, &vectors, words, &tail);
        } else {
            let high = Vec::from_iter((words..=degree / 64).map(|i| (vectors[i / 2], i % 2)));
            fold_by_products(code, &mut terms, &high, &tail);
        }
        degree = (degree - 64 * words + tail[0]).max(64 * words - 1);
        vectors = gather(code, &terms, degree / 64 + 1);
    }
    vectors
}

/// Adds the tail of a trinomial times all but the first `low` words.
fn fold_by_shifts(code: &mut Code, terms: &mut Terms, all: &[Vector], low: usize, tail: &[usize]) {
    for (index, &vector) in all.iter().enumerate().skip(low / 2) {
        let (offset, vector) = match (2 * index).checked_sub(low) {
            Some(offset) => (offset, vector),
            None => (0, code.vector(WordDown, &[vector])),
        };
        for (offset, shift) in tail.iter().map(|e| (offset + e / 64, *e as u32 % 64)) {
            let parts =
                [ShiftLeft(shift), ShiftRight(64 - shift)].map(|op| code.vector(op, &[vector]));
            (offset..).zip(parts).for_each(|(offset, part)| add(code, terms, offset, part));
        }
    }
}

/// Adds the tail times the high words, each given as a vector and a place in it.
fn fold_by_products(code: &mut Code, terms: &mut Terms, high: &[(Vector, usize)], tail: &[usize]) {
    let mut factors = BTreeMap::<usize, u64>::new();
    tail.iter().for_each(|e| *factors.entry(e / 64).or_default() |= 1 << (e % 64));
    for (offset, factor) in factors {
        let factor = from_word(code, FromWord, Value::Constant(factor));
        for (index, &(vector, word)) in high.iter().enumerate() {
            let product = code.vector(Carryless(word, 0), &[vector, factor]);
            add(code, terms, index + offset, product);
        }
    }
}
