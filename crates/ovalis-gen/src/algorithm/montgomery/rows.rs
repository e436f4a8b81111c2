//! Montgomery reduction row by row: each round finds one quotient q, adds qp, and drops a word.

use num_bigint::BigUint;

use super::{Method, Montgomery, PRIME};
use crate::algorithm::{digits, power_of_two};
use crate::ir::{Code, Link, ONE, Op, Value, ZERO};
use crate::prime::Prime;
use crate::processor::{Features, Multiplier};

/// A sparse prime as plus - minus, where both have few words set. This one rule finds the NIST,
/// Koblitz, SM2 and NUMS shapes.
#[derive(Clone)]
pub struct Split {
    plus: Vec<u64>,
    minus: Vec<u64>,
    /// -1/p modulo B.
    inverse: u64,
}

impl Split {
    /// The cheapest way to write the prime, if it beats the general reduction.
    pub fn find(features: Features, p: &BigUint) -> Option<Self> {
        let words = |value: &BigUint| digits(value, features.word_bits);
        let inverse = words(&Prime(p.clone()).negated_inverse(features.word_bits))[0];
        let split = |sum: BigUint| Self { minus: words(&(&sum - p)), plus: words(&sum), inverse };
        let (len, power) = (words(p).len(), power_of_two(p.bits() as usize));
        let [itself, next, power] = [p.clone(), p + 1u8, power].map(split);
        // The positive digits of the non-adjacent form are those that 3p has and p lacks, halved.
        let triple = p * 3u8;
        let non_adjacent = split((&triple ^ (&triple & p)) >> 1);

        if features.multiplier == Multiplier::TwoChains {
            // Only products count here, and more than three in a round would not fit the registers.
            let products = |s: &Self| s.plus.iter().chain(&s.minus).filter(|&&w| w > 1).count();
            let splits = [itself, power].into_iter().chain((inverse == 1).then_some(next));
            let splits = splits.filter(|split| products(split) <= 3.min(len - 1));
            let best = splits.min_by_key(|split| (products(split), split.minus != [1]))?;
            // Shifts beat three products, as long as the shifted words fit the registers.
            let shifts = len <= 4 && products(&best) == 3 && non_adjacent.needs_no_product();
            return Some(if shifts { non_adjacent } else { best });
        }
        let cost = |split: Option<&Self>| {
            let mut code = Code::new(features, 3);
            let (out, low) = (code.pointee(0), code.pointee(2).words(len));
            let result = rounds(split, &mut code, &low);
            code.store(out, &result);
            // Most cores start a multiplication only every second, third or fourth cycle.
            code.cost(|op| match op {
                Op::MulLow | Op::MulHigh => 3,
                _ => usize::from(op != Op::Store),
            })
        };
        let splits = [itself, next, power, non_adjacent].map(|split| (cost(Some(&split)), split));
        let (least, best) = splits.into_iter().min_by_key(|(cost, _)| *cost)?;
        (4 * least <= 3 * cost(None)).then_some(best)
    }

    /// Whether every word is zero or a power of two.
    fn needs_no_product(&self) -> bool {
        self.plus.iter().chain(&self.minus).all(|word| word.count_ones() <= 1)
    }
}

/// (low + Qp) / R, for the Q < R that makes the division exact. It is at most p.
pub fn divide(field: &Montgomery, code: &mut Code, low: &[Value]) -> Vec<Value> {
    match field.sparse.as_ref().map(|sparse| &sparse.method) {
        Some(Method::Rows(split)) => rounds(Some(split), code, low),
        _ => rounds(None, code, low),
    }
}

/// (wide + Qp) / R, if p = wR/B - 1 for a word w with a spare bit, as 2^521 - 1 is.
///
/// Only the last quotient then depends on another, so Q is known at once, and Qw is one row.
pub fn divide_in_one_row(f: &Montgomery, code: &mut Code, wide: &[Value]) -> Option<Vec<Value>> {
    let Method::Rows(Split { plus, minus, .. }) = &f.sparse.as_ref()?.method else { return None };
    let (&w, rest) = plus.split_last()?;
    if !(code.features.word_bits == 64
        && f.has_spare_bit
        && *minus == [1]
        && rest.iter().all(|&x| x == 0))
    {
        return None;
    }
    let (last, w) = (f.words - 1, Value::Constant(w));
    let change = code.word(Op::MulLow, &[wide[0], w]);
    let quotients = [&wide[..last], &[code.word(Op::Add(Link::NONE), &[change, wide[last]])]];
    let mut sum = wide[last..2 * last + 1].to_vec();
    code.add_row(&mut sum, &quotients.concat(), w);
    sum[f.words] = code.word(Op::Add(Link::NONE), &[sum[f.words], wide[2 * last + 1]]);
    Some(sum.split_off(1))
}

fn rounds(split: Option<&Split>, code: &mut Code, low: &[Value]) -> Vec<Value> {
    let (mut t, len) = (low.to_vec(), low.len());
    let has_memory_operands = code.features.has_memory_operands;
    let only_shifts = split.is_some_and(Split::needs_no_product);
    let mut constant = |word: u64| match word {
        2.. if has_memory_operands && !(only_shifts && word.is_power_of_two()) => code.pooled(word),
        _ => Value::Constant(word),
    };
    let (mut plus, mut minus, mut inverse) = (PRIME.words(len), Vec::new(), PRIME.word(len));
    if let Some(split) = split {
        plus = split.plus.iter().map(|&word| constant(word)).collect();
        minus = split.minus.iter().map(|&word| constant(word)).collect();
        // Without memory operands, loading it is shorter than building it.
        if split.inverse == 1 || has_memory_operands {
            inverse = constant(split.inverse);
        }
    }

    for _ in 0..len {
        let is_ready = only_shifts && inverse == ONE;
        let q = if is_ready { t[0] } else { code.factor_from_product(t[0], inverse) };
        if split.is_none() && code.has_two_chains() {
            code.add_row(&mut t, &plus, q);
        } else if minus.is_empty() && !code.has_two_chains() {
            // The two lowest words add up to 0 or B. So they carry unless t's is zero, and the
            // other need not be computed.
            let [lows, highs] = code.partial_products(&plus, q);
            t.push(ZERO);
            code.word(Op::Add(Link::FIRST), &[t[0], Value::Constant(code.ones())]);
            code.accumulate(&mut t[1..], &lows[1..], true);
            code.accumulate(&mut t, &highs, false);
        } else {
            // The final sum fits one more word, so working modulo that loses nothing.
            t.push(ZERO);
            let gain = multiple(code, &plus, q, len + 1);
            code.accumulate(&mut t, &gain, false);
            // If the gain has no low word, those of t and of the loss cancel without a borrow.
            let loss = multiple(code, &minus, q, len + 1);
            let first = usize::from(gain[0] == ZERO);
            if let Some(start) = (first..loss.len()).find(|&index| loss[index] != ZERO) {
                let difference = code.sub(&t[start..], &loss[start..]);
                t.splice(start.., difference);
            }
        }
        t.remove(0);
    }
    t
}

/// q * words in at most `len` words, with `ZERO` for each that is known to be zero.
fn multiple(code: &mut Code, words: &[Value], q: Value, len: usize) -> Vec<Value> {
    let [lows, mut highs] = code.partial_products(words, q);
    highs.truncate(len);
    code.accumulate(&mut highs, &lows, false);
    highs
}
