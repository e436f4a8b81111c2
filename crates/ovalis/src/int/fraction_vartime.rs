//! A public residue as a fraction of two numbers of half its length: Euclid's algorithm, stopped
//! half way, with Lehmer's steps on the leading words.

use super::{Modulus, Uint, Word, bits_at};
use crate::arch::{WORD_BITS, portable};

/// numerator / denominator, or its opposite. The denominator is not zero.
pub struct Fraction {
    pub numerator: Uint,
    pub denominator: Uint,
    pub is_negative: bool,
}

/// A row of the extended Euclidean algorithm: (r, t) in two's complement, with r = t k modulo m.
type Row = [Uint; 2];

impl Modulus {
    /// k as a fraction, for a prime m of more than two words.
    ///
    /// Each step has determinant 1 or -1, so a quotient that is slightly off costs only time.
    pub fn fraction_vartime(&self, k: &Uint) -> Fraction {
        let half = self.bits().div_ceil(2);
        let (mut large, mut small): (Row, Row) = ([*self.value(), Uint::ZERO], [*k, Uint::ONE]);
        while small[0].bits_vartime() > half {
            let shift = large[0].bits_vartime() - (WORD_BITS - 1);
            let [mut a, mut b] = [&large, &small].map(|[r, _]| bits_at(&r.0, shift, WORD_BITS));
            // While b has over half a word, the bits that were cut off hardly matter.
            let floor: Word = 1 << half.saturating_sub(shift).max(WORD_BITS / 2 + 1);
            let (mut first, mut second): ([Word; 2], [Word; 2]) = ([1, 0], [0, 1]);
            if b < floor {
                // The quotient is long. Take away its top bit.
                let gap = large[0].bits_vartime() - small[0].bits_vartime();
                let shifted = (1..gap).fold(small, |row, _| row.map(|n| n.wrapping_add(&n)));
                large = combine([1, 1], &large, &shifted);
            }
            while b >= floor {
                let quotient = a / b;
                (a, b) = (b, a % b);
                let next = [first[0] + quotient * second[0], first[1] + quotient * second[1]];
                (first, second) = (second, next);
            }
            [large, small] = [first, second].map(|factors| combine(factors, &large, &small));
            if large[0].is_below(&small[0]).is_true_vartime() {
                core::mem::swap(&mut large, &mut small);
            }
        }
        let [numerator, t] = small;
        let is_negative = is_negative(&t);
        Fraction { numerator, denominator: if is_negative { negated(&t) } else { t }, is_negative }
    }
}

/// x * large - y * small, or its opposite: that whose r is not negative.
fn combine([x, y]: [Word; 2], large: &Row, small: &Row) -> Row {
    let times = |value: &Uint, factor| {
        let mut product = Uint::ZERO;
        portable::add_product(&mut product.0, &value.0, factor);
        product
    };
    let row = [[&large[0], &small[0]], [&large[1], &small[1]]]
        .map(|[large, small]| times(large, x).wrapping_sub(&times(small, y)));
    if is_negative(&row[0]) { row.each_ref().map(negated) } else { row }
}

fn is_negative(value: &Uint) -> bool {
    value.0[Uint::WORDS - 1] >> (WORD_BITS - 1) == 1
}

fn negated(value: &Uint) -> Uint {
    Uint::ZERO.wrapping_sub(value)
}

#[cfg(test)]
mod tests {
    use ovalis_testkit::{SeededRng, is_brief};

    use super::*;
    use crate::field::monomial;

    #[test]
    fn fractions_are_right_and_short() {
        let mut rng = SeededRng(1);
        for bits in [127, 521] {
            let m = Modulus::new(&monomial(bits).wrapping_sub(&Uint::ONE)).unwrap();
            let powers = (0..bits).flat_map(|bit| [monomial(bit), m.neg(&monomial(bit))]);
            let random = (0..400).map(|round| match round % 2 {
                0 => rng.bytes(bits / 8),
                _ => rng.carry_prone_bytes(bits / 8),
            });
            let random = random.map(|bytes| Uint::from_be_bytes(&bytes).unwrap());
            let step = if is_brief() { 53 } else { 1 };
            for k in powers.chain(random).step_by(step).chain([Uint::ZERO]) {
                let Fraction { numerator, denominator, is_negative } = m.fraction_vartime(&k);
                let product = m.mul(&denominator, &k);
                assert_eq!(if is_negative { m.neg(&product) } else { product }, numerator);
                assert!(numerator.bits_vartime() <= bits / 2 + 1, "{k:?}");
                assert!((1..=bits / 2 + 3).contains(&denominator.bits_vartime()), "{k:?}");
            }
        }
    }
}
