//! Arithmetic in GF(2^m): a product of polynomials for every width, and a reduced product and
//! square for a given field polynomial f.
//!
//! An element of w words of b bits is any polynomial of degree below bw. So reduction is modulo
//! f * x^(bw - m), and moves whole words. A product is the routine (out, a, b). A square is
//! (out, a, times), and gives a^(2^times). `exponents` are those of f's terms, from the highest.

pub mod combs;
mod karatsuba;
mod vectors;
mod words;

use crate::ir::{Code, Op, Value, ZERO};

/// Writes the unreduced product of two polynomials of so many words.
pub type Product = fn(&mut Code, usize);
/// Writes a reduced product or square, from the exponents.
pub type Reduced = fn(&mut Code, &[usize]);

/// The product, and the reduced product and square. Words of 64 bits need a processor with vectors.
pub fn for_words_of(bits: usize) -> (Product, [Reduced; 2]) {
    match bits {
        64 => (vectors::product, [vectors::mul, vectors::square]),
        _ => (words::product, [words::mul, words::square]),
    }
}

/// The exponents of f * x^(bits - m) below the highest, which is `bits`.
fn tail(exponents: &[usize], bits: usize) -> Vec<usize> {
    exponents[1..].iter().map(|exponent| exponent + bits - exponents[0]).collect()
}

type Squaring<'a> = &'a dyn Fn(&mut Code, &[Value]) -> Vec<Value>;

/// Applies `square` as many times as the third argument says. The power stays in registers.
fn repeatedly(code: &mut Code, start: &[Value], square: Squaring) -> Vec<Value> {
    let power: Vec<Value> = start.iter().map(|&value| code.hold(value)).collect();
    let times = code.hold(code.argument(2));
    code.unless_equal(times, ZERO, |code| {
        code.repeat(|code| {
            let squared = square(code, &power);
            power.iter().zip(squared).for_each(|(&held, value)| code.assign(held, value));
            code.update(times, Op::Decrement, &[]);
        });
    });
    power
}
