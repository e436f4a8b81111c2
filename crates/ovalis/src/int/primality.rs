//! The Baillie-PSW test, for public numbers (FIPS 186-5, B.3; Baillie and Wagstaff, "Lucas
//! Pseudoprimes"). No composite is known to pass it, whereas composites can be built to pass the
//! Miller-Rabin test with fixed bases.

use super::{Modulus, Uint, bits_at};
use crate::arch::Word;

pub fn is_prime_vartime(n: &Modulus) -> bool {
    is_strong_probable_prime_to_base_2(n) && is_strong_lucas_probable_prime(n)
}

/// The Jacobi symbol (a / n), for 0 < a < 2^16 and an odd n.
pub fn jacobi_vartime(a: u32, n: &Uint) -> i32 {
    // The symbol has period 4a in n.
    let chunks = (0..n.bits_vartime().div_ceil(8)).rev().map(|index| bits_at(&n.0, 8 * index, 8));
    let mut a = Word::from(a);
    let mut n = chunks.fold(0, |rest, byte| (rest << 8 | byte).checked_rem(4 * a).unwrap_or(0));
    let mut sign = 1;
    while a != 0 {
        let twos = a.trailing_zeros();
        a >>= twos;
        if (twos % 2 == 1 && matches!(n % 8, 3 | 5)) != (a % 4 == 3 && n % 4 == 3) {
            sign = -sign;
        }
        (a, n) = (n % a, a);
    }
    if n == 1 { sign } else { 0 }
}

/// Whether a is a square modulo an odd prime p, by the binary algorithm for the Jacobi symbol.
pub fn is_square_vartime(a: &Uint, p: &Uint) -> bool {
    let (mut a, mut n, mut is_square) = (*a, *p, true);
    while a != Uint::ZERO {
        let twos = a.trailing_zeros_vartime();
        a = a.shifted_right(twos);
        is_square ^= twos % 2 == 1 && matches!(n.0[0] % 8, 3 | 5);
        if a.is_below(&n).is_true_vartime() {
            is_square ^= a.0[0] % 4 == 3 && n.0[0] % 4 == 3;
            core::mem::swap(&mut a, &mut n);
        }
        a = a.wrapping_sub(&n);
    }
    is_square
}

/// The bits of the odd part of `even`, from the top, and the power of two that is left.
fn odd_part_bits(even: Uint) -> (impl Iterator<Item = bool>, usize) {
    let twos = even.trailing_zeros_vartime();
    ((twos..even.bits_vartime()).rev().map(move |index| even.bit(index).is_true_vartime()), twos)
}

/// With n - 1 = d 2^s: 2^d = 1, or 2^(d 2^r) = -1 for some r < s.
fn is_strong_probable_prime_to_base_2(n: &Modulus) -> bool {
    let one = n.to_montgomery(&Uint::ONE);
    let (bits, twos) = odd_part_bits(n.neg(&Uint::ONE));
    let square = |x: &Uint| n.mul_montgomery(x, x);
    let power = bits.fold(one, |power, bit| {
        let squared = square(&power);
        if bit { n.add(&squared, &squared) } else { squared }
    });
    let mut squares = core::iter::successors(Some(power), |x| Some(square(x))).take(twos);
    power == one || squares.any(|x| x == n.neg(&one))
}

/// Selfridge's parameters: the first D of 5, -7, 9, ... with (D / n) = -1, P = 1, Q = (1 - D) / 4.
/// With n + 1 = d 2^s: U(d) = 0, or V(d 2^r) = 0 for some r < s.
fn is_strong_lucas_probable_prime(n: &Modulus) -> bool {
    // Each D is 1 modulo 4, so by reciprocity (D / n) is (|D| / n) times a sign from n alone.
    let symbol = |size: u32| {
        let flipped = size % 4 == 3 && n.value().0[0] % 4 == 3;
        jacobi_vartime(size, n.value()) * if flipped { -1 } else { 1 }
    };
    // A square has no such D. A number with a common factor is composite unless it is |D| itself.
    let mut sizes =
        (5..1 << 16).step_by(2).filter(|&size| Uint::from_word(Word::from(size)) != *n.value());
    let Some(size) = sizes.find(|&size| symbol(size) != 1) else { return false };
    if symbol(size) == 0 {
        return false;
    }
    let q = n.to_montgomery(&Uint::from_word(Word::from((size + 1) / 4)));
    let q = if size % 4 == 1 { n.neg(&q) } else { q };

    // V(2k) = V(k)^2 - 2Q^k and V(2k + 1) = V(k) V(k + 1) - Q^k.
    let mul = |a: &Uint, b: &Uint| n.mul_montgomery(a, b);
    let double = |v: &Uint, qk: &Uint| n.sub(&mul(v, v), &n.add(qk, qk));
    let one = n.to_montgomery(&Uint::ONE);
    let (mut v, mut next, mut qk) = (n.add(&one, &one), one, one);
    let (bits, twos) = odd_part_bits(n.value().wrapping_add(&Uint::ONE));
    for bit in bits {
        let middle = n.sub(&mul(&v, &next), &qk);
        let factor = if bit { mul(&qk, &q) } else { qk };
        (v, next) = if bit { (middle, double(&next, &factor)) } else { (double(&v, &qk), middle) };
        qk = mul(&qk, &factor);
    }

    // D U(k) = 2V(k + 1) - V(k).
    let doublings =
        core::iter::successors(Some((v, qk)), |(v, qk)| Some((double(v, qk), mul(qk, qk))));
    n.add(&next, &next) == v || doublings.take(twos).any(|(v, _)| v == Uint::ZERO)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The range holds the first pseudoprimes of each half: 2047, 3277, ... and 5459, 5777, ...
    #[test]
    fn it_agrees_with_trial_division() {
        let end: Word = if ovalis_testkit::is_brief() { 6000 } else { 30_000 };
        for n in (3..end).step_by(2) {
            let is_prime = (3..n).take_while(|d| d * d <= n).all(|d| n % d != 0);
            let modulus = Modulus::new(&Uint::from_word(n)).unwrap();
            assert_eq!(is_prime_vartime(&modulus), is_prime, "{n}");
        }
    }
}
