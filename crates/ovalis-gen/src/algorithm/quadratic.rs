//! Arithmetic in GF(p^2) = GF(p)\[i\] / (i^2 + 1), on which pairings spend their time.
//!
//! An element is its real part and then its imaginary part, each a Montgomery residue below p. Each
//! routine is (out, prime, operands...), and returns `out`, as a function that returns a large
//! value does. `out` is none of the operands.
//!
//! Here a field that has a spare bit must have two: p < R/4.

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

/// Each part of the result is a sum of products, divided by R modulo p. A sum's first factors add up
/// to at most 2p, and its products to less than pR.
///
/// A round adds one row of every product, and reduces by a word. That leaves less than 3p, so
/// nothing has double length. The parts take turns, so one works while the other awaits a quotient.
fn sums_of_products(f: &Montgomery, code: &mut Code, parts: [&[[&[Value]; 2]]; 2]) {
    let p = PRIME.words(f.words);
    let add_row = |code: &mut Code, sum: &mut [Value], a: &[Value], factor| {
        code.word(Op::StartChains, &[]);
        code.add_row_on_chains(sum, a, factor);
    };
    let mut sums = [(); 2].map(|()| vec![ZERO; f.words]);
    for round in 0..f.words {
        for (part, (sum, products)) in sums.iter_mut().zip(parts).enumerate() {
            let [a, b] = products[0];
            code.add_row(sum, a, b[round]);
            for [a, b] in &products[1..] {
                let factor = code.factor(b[round]);
                add_row(code, sum, a, factor);
            }
            let quotient = code.factor_from_product(sum[0], PRIME.word(f.words));
            add_row(code, sum, &p, quotient);
            sum.remove(0);
            if round + 1 == f.words {
                let reduced = f.reduce_once(code, sum, None);
                output(f, code, part, &reduced);
            }
        }
    }
}

/// With spare bits, ab = (a0 b0 + a1 (p - b1)) + (a0 b1 + a1 b0) i. Else it is Karatsuba's method:
/// three products are combined at double length, and need two reductions.
fn mul(f: &Montgomery, code: &mut Code, a @ [a0, a1]: &Parts, b @ [b0, b1]: &Parts) {
    if f.has_spare_bit {
        let negated = &code.sub(&PRIME.words(f.words), b1);
        return sums_of_products(f, code, [&[[a0, b0], [a1, negated]], &[[a0, b1], [a1, b0]]]);
    }
    let sums = [a, b].map(|[real, imaginary]| f.add(code, real, imaginary));
    let mut imaginary = code.product(&sums[0], &sums[1]);
    let products = [0, 1].map(|part| {
        let product = code.product(&a[part], &b[part]);
        imaginary = f.wide_sub(code, &imaginary, &product);
        product
    });
    let wide = [f.wide_sub(code, &products[0], &products[1]), imaginary];
    each_part(f, code, |code, part| f.reduce(code, &wide[part]));
}

/// a^2 = (a0 + a1)(a0 - a1) + 2 a0 a1 i. With spare bits, each factor may stay below 2p.
fn square(f: &Montgomery, code: &mut Code, [a0, a1]: &Parts, _: &Parts) {
    if f.has_spare_bit {
        let (twice, sum, lifted) =
            (code.add(a0, a0), code.add(a0, a1), code.add(a0, &PRIME.words(f.words)));
        let difference = code.sub(&lifted, a1);
        return sums_of_products(f, code, [&[[&sum, &difference]], &[[a1, &twice]]]);
    }
    for part in [1, 0] {
        let (left, right) = match part {
            1 => (f.add(code, a0, a0), a1.clone()),
            _ => (f.add(code, a0, a1), f.sub(code, a0, a1)),
        };
        let wide = code.product(&left, &right);
        let reduced = f.reduce(code, &wide);
        output(f, code, part, &reduced);
    }
}
