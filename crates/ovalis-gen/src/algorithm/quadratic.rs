//! Arithmetic in GF(p^2) = GF(p)\[i\] / (i^2 + 1), on which pairings spend their time.
//!
//! An element is its real part and then its imaginary part, each a Montgomery residue below p. Each
//! routine is (out, prime, operands...), and returns `out`, as a function that returns a large
//! value does. `out` is none of the operands.

use super::montgomery::{Montgomery, PRIME};
use crate::ir::{Code, Flag, Op, Value, ZERO};
use crate::processor::Features;

type Parts = [Vec<Value>; 2];
type Emit = fn(&Montgomery, &mut Code, &Parts, &Parts);

/// The routines, named as in the library's `Routines`.
pub const ROUTINES: [(&str, Emit); 6] = [
    ("add", |f, code, a, b| each_part(f, code, |code, part| f.add(code, &a[part], &b[part]))),
    ("sub", |f, code, a, b| each_part(f, code, |code, part| f.sub(code, &a[part], &b[part]))),
    ("add_times_i", add_times_i),
    ("add_times_xi", add_times_xi),
    ("mul", mul),
    ("square", square),
];

pub fn routine(features: Features, field: &Montgomery, emit: Emit) -> Code {
    let (mut code, words) = (Code::new(features, 4), field.words);
    let [a, b] = [2, 3].map(|index| [0, words].map(|at| code.pointee(index).skip(at).words(words)));
    emit(field, &mut code, &a, &b);
    code.run(Op::Return, &[code.argument(0)]);
    code
}

fn output(f: &Montgomery, code: &mut Code, part: usize, words: &[Value]) {
    code.store(code.pointee(0).skip(part * f.words), words);
}

fn each_part(f: &Montgomery, code: &mut Code, compute: impl Fn(&mut Code, usize) -> Vec<Value>) {
    for part in 0..2 {
        let words = compute(code, part);
        output(f, code, part, &words);
    }
}

/// a + ib = (a0 - b1) + (a1 + b0) i.
fn add_times_i(f: &Montgomery, code: &mut Code, [a0, a1]: &Parts, [b0, b1]: &Parts) {
    let part = |code: &mut Code, i| if i == 0 { f.sub(code, a0, b1) } else { f.add(code, a1, b0) };
    each_part(f, code, part);
}

/// a + (c + i) b = (a0 + c b0 + (p - b1)) + (a1 + c b1 + b0) i, with one reduction for each part.
/// The small constant c follows the prime and its inverse in memory.
fn add_times_xi(f: &Montgomery, code: &mut Code, a: &Parts, b: &Parts) {
    each_part(f, code, |code, part| {
        let mut sum = a[part].clone();
        code.add_row(&mut sum, &b[part], PRIME.word(f.words + 1));
        let last = if part == 0 { code.sub(&PRIME.words(f.words), &b[1]) } else { b[0].clone() };
        let sum = code.add(&sum, &last);
        reduce_small(f, code, &sum)
    });
}

/// x modulo p, for x <= 257p, where the top word t of p is at least 2^24.
///
/// The word after c is 2^73 / (t + 1). Times the top bits of x, it estimates x / p. Before rounding
/// the estimate is short by less than 1, so one more subtraction of p may be needed.
fn reduce_small(f: &Montgomery, code: &mut Code, x: &[Value]) -> Vec<Value> {
    let top = code.funnel(x[f.words], x[f.words - 1], 9);
    let top = code.factor(top);
    let [_, quotient] = code.word_product(top, PRIME.word(f.words + 2));

    let mut p = PRIME.words(f.words);
    let multiple = code.product(&p, &[quotient]);
    p.extend((!f.has_spare_bit).then_some(ZERO));
    let rest = code.sub(&x[..p.len()], &multiple);
    let less = code.sub(&rest, &p);
    code.select(Flag::Borrow, &rest[..f.words], &less)
}

/// A sum that will be multiplied. With a spare bit it may stay below 2p.
fn lazy_sum(f: &Montgomery, code: &mut Code, a: &[Value], b: &[Value]) -> Vec<Value> {
    if f.has_spare_bit { code.add(a, b) } else { f.add(code, a, b) }
}

/// Karatsuba's method: three products are combined at double length, and need two reductions.
/// With a spare bit the imaginary part, a0 b1 + a1 b0 < 2p^2 < pR, is never negative on the way.
fn mul(f: &Montgomery, code: &mut Code, a: &Parts, b: &Parts) {
    let sums = [a, b].map(|[real, imaginary]| lazy_sum(f, code, real, imaginary));
    let mut imaginary = code.product(&sums[0], &sums[1]);
    let products = [0, 1].map(|part| {
        let product = code.product(&a[part], &b[part]);
        imaginary = match f.has_spare_bit {
            true => code.sub(&imaginary, &product),
            false => f.wide_sub(code, &imaginary, &product),
        };
        product
    });
    let wide = [f.wide_sub(code, &products[0], &products[1]), imaginary];
    each_part(f, code, |code, part| f.reduce(code, &wide[part]));
}

/// a^2 = (a0 + a1)(a0 - a1) + 2 a0 a1 i. Both products are below 2p^2.
fn square(f: &Montgomery, code: &mut Code, [a0, a1]: &Parts, _: &Parts) {
    for part in [1, 0] {
        let (left, right) = match part {
            1 => (lazy_sum(f, code, a0, a0), a1.clone()),
            _ => (lazy_sum(f, code, a0, a1), f.sub(code, a0, a1)),
        };
        let wide = code.product(&left, &right);
        let reduced = f.reduce(code, &wide);
        output(f, code, part, &reduced);
    }
}
