//! Montgomery reduction, by any prime of a width or by one sparse prime.
//!
//! Both keep the same representation; for a sparse prime only the work of adding q * p shrinks.

use num_bigint::BigUint;

use super::code::{Code, Word, ZERO, element};
use crate::prime::Prime;

/// The argument that points to the prime, which -1/p modulo 2^64 follows.
const PRIME: usize = 1;

/// A prime as plus - minus.
pub struct Split {
    words: usize,
    plus: Vec<Word>,
    minus: Vec<Word>,
    inverse_is_one: bool,
}

impl Split {
    pub fn general(words: usize) -> Self {
        Self { words, plus: element(PRIME, words), minus: Vec::new(), inverse_is_one: false }
    }

    /// The cheapest way to write the prime, if it saves a quarter of the general reduction.
    pub fn sparse(p: &BigUint) -> Option<Self> {
        let words = p.to_u64_digits().len();
        let constants = |value: &BigUint| value.iter_u64_digits().map(Word::Constant).collect();
        let inverse_is_one = Prime(p.clone()).negated_inverse(64) == BigUint::from(1u8);
        // The positive digits of the non-adjacent form are those that 3p has and p lacks, halved.
        let triple = p * 3u8;
        let non_adjacent = (&triple ^ (&triple & p)) >> 1;
        let splits =
            [p.clone(), p + 1u8, BigUint::from(1u8) << p.bits(), non_adjacent].map(|plus| Self {
                words,
                minus: constants(&(&plus - p)),
                plus: constants(&plus),
                inverse_is_one,
            });
        let best = splits.into_iter().min_by_key(Self::cost)?;
        (4 * best.cost() <= 3 * Self::general(words).cost()).then_some(best)
    }

    /// Most cores start a multiplication only every second, third or fourth cycle.
    fn cost(&self) -> usize {
        let mut code = Code::default();
        let results = self.divide(&mut code, element(2, self.words));
        let cost = |number: usize| match code.instructions[number].mnemonic {
            "mul" | "umulh" => 3,
            _ => 1,
        };
        code.schedule(&results).into_iter().map(cost).sum()
    }

    /// wide / R modulo p, for a number below pR.
    pub fn reduce(&self, code: &mut Code, mut wide: Vec<Word>) -> Vec<Word> {
        // One half is at most p, and the other below it.
        let high = wide.split_off(self.words);
        let mut sum = self.divide(code, wide);
        sum.push(ZERO);
        code.add(&mut sum, &high);
        let mut reduced = sum.clone();
        code.sub(&mut reduced, &element(PRIME, self.words));
        let choose = |index: usize| code.step("csel", &[sum[index], reduced[index]], ", lo");
        (0..self.words).map(choose).collect()
    }

    /// (t + Q * p) / R for the Q < R that makes the division exact.
    fn divide(&self, code: &mut Code, mut t: Vec<Word>) -> Vec<Word> {
        for _ in 0..self.words {
            let q = match self.inverse_is_one {
                true => t[0],
                false => code.value("mul", &[t[0], Word::Memory(PRIME, self.words)], ""),
            };
            // The sum fits one more word, so working modulo that loses nothing.
            t.push(ZERO);
            if self.minus.is_empty() {
                // The low words add up to zero, and so carry unless they are zero.
                let [lows, highs] = code.partial_products(&self.plus, q);
                code.step("subs", &[t[0]], ", #1");
                code.add_with(&mut t[1..], &lows[1..], true);
                code.add(&mut t, &highs);
            } else {
                let [gain, loss] = [&self.plus, &self.minus].map(|factor| {
                    let [mut lows, highs] = code.partial_products(factor, q);
                    code.add(&mut lows, &highs);
                    lows
                });
                // If the gain has no low word, those of t and the loss cancel without a borrow.
                let start = usize::from(gain[0] == ZERO);
                code.add(&mut t, &gain);
                code.sub(&mut t[start..], &loss[start..]);
            }
            t.remove(0);
        }
        t
    }
}
