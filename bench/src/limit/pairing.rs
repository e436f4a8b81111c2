//! The limits of the pairing on alt_bn128. Its tower cannot run on a field that counts, so the count
//! is the sum of the costs of the library's formulas, in multiplications of GF(p).

use ovalis::catalog::ALT_BN128;

use super::{Limits, Products};

/// The curve's parameter.
pub const U: u64 = 4_965_661_367_192_848_881;

/// In GF(p^2): a multiplication, a squaring, and a multiplication by an element of GF(p).
const M: u64 = 3;
const S: u64 = 2;
const SCALE: u64 = 2;

/// In GF(p^12).
const MUL: u64 = 18 * M;
const SQUARE: u64 = 12 * M;
const CYCLOTOMIC_SQUARE: u64 = 9 * S;
const FROBENIUS: u64 = 6 * M;
const INVERT: u64 = MUL + 22 * M + 3 * S + SCALE;
const TIMES_LINE: u64 = 13 * M + 2 * SCALE;

/// On the twist.
const DOUBLE: u64 = 4 * M + 5 * S;
const ADD: u64 = 14 * M;
const PSI: u64 = 2 * M;
const TANGENT: u64 = DOUBLE + S + TIMES_LINE;
const CHORD: u64 = 11 * M + 2 * S + TIMES_LINE;

pub fn pairing() -> Limits {
    limits(miller(1) + final_power())
}

/// The product of two pairings, with the points of G2 checked.
pub fn contract() -> Limits {
    let subgroup_test = times_u(DOUBLE, ADD) + DOUBLE + 4 * ADD + 3 * PSI;
    limits(2 * subgroup_test + miller(2) + final_power())
}

fn limits(multiplications: u64) -> Limits {
    Products { multiplications, squarings: 0 }.limits_in(ALT_BN128.field())
}

fn miller(pairs: u64) -> u64 {
    let (doublings, additions) = chain(6 * u128::from(U) + 2, 2);
    (doublings - 1) * SQUARE + pairs * (doublings * TANGENT + (additions + 2) * CHORD + 2 * PSI)
}

fn final_power() -> u64 {
    3 * times_u(CYCLOTOMIC_SQUARE, MUL) + INVERT + 15 * MUL + 9 * FROBENIUS + 4 * CYCLOTOMIC_SQUARE
}

/// With a table of the multiples 1, 3, 5 and 7.
fn times_u(double: u64, add: u64) -> u64 {
    let (doublings, additions) = chain(U.into(), 4);
    (1 + doublings) * double + (3 + additions) * add
}

/// The doublings and additions of the non-adjacent form with this width.
fn chain(mut number: u128, width: u32) -> (u64, u64) {
    let (mut doublings, mut additions) = (0, 0);
    while number >= 1 << width {
        if number & 1 == 1 {
            number = (number + (1 << (width - 1))) >> width << width;
            additions += 1;
        }
        number >>= 1;
        doublings += 1;
    }
    // What is left is small: its top bit is the leading digit.
    let rest = u64::from(number.ilog2());
    (doublings + rest, additions + u64::from(number.count_ones() > 1))
}
