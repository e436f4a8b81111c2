//! The arithmetic, written against the intermediate form. Where processors need different methods,
//! an algorithm chooses by their `Features`.
//!
//! A number is a list of words, least significant first. B is 2 to the power of a word's bits, and
//! R is B to the power of the number of words in a field element.

pub mod carryless;
mod columns;
pub mod field;
pub mod formula;
pub mod fused;
mod integer;
mod karatsuba;
pub mod lanes;
pub mod long;
pub mod loops;
pub mod montgomery;
mod pairs;
pub mod parts;
pub mod quadratic;
pub mod rolled;
mod short;
pub mod solinas;
pub mod widest;

use num_bigint::BigUint;

/// The words of a number, without leading zeros.
pub fn digits(value: &BigUint, word_bits: usize) -> Vec<u64> {
    match word_bits {
        32 => value.iter_u32_digits().map(u64::from).collect(),
        _ => value.to_u64_digits(),
    }
}

fn power_of_two(exponent: usize) -> BigUint {
    BigUint::from(1u8) << exponent
}
