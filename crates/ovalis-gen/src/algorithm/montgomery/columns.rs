//! Montgomery reduction for a multiplier that accumulates.

use num_bigint::BigUint;

use super::{Method, Montgomery, PRIME, Sparse};
use crate::algorithm::columns::{Sum, blocks};
use crate::algorithm::{digits, power_of_two};
use crate::ir::{Code, Link, ONE, Op, Value, ZERO};
use crate::processor::Features;

/// With more words set than this, the general reduction is as fast.
const MAX_WORDS_SET: usize = 4;

/// A number with few words set, by which the quotients are multiplied in place of a sparse prime.
#[derive(Clone)]
pub struct Neighbour {
    kind: Kind,
    digits: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// p + 1, where p = -1 modulo B. Each low word is then its own quotient q, and adding qp
    /// replaces that word by q(p + 1).
    Successor,
    /// c = R - p, with -1/c modulo B. If R divides T + Qc, then (T - Qp)/R = (T + Qc)/R - Q.
    Complement(u64),
}

impl Neighbour {
    pub fn find(features: Features, p: &BigUint) -> Option<Self> {
        let (bits, words) = (features.word_bits, |value| digits(&value, features.word_bits));
        let (len, inverse) = (words(p.clone()).len(), words(p.modinv(&power_of_two(bits))?)[0]);
        let successor = Some((Kind::Successor, words(p + 1u8))).filter(|(_, words)| words[0] == 0);
        let complement = (Kind::Complement(inverse), words(power_of_two(bits * len) - p));
        let words_set = |digits: &[u64]| digits.iter().filter(|&&word| word != 0).count();
        let candidates = successor.into_iter().chain([complement]);
        let (kind, digits) = candidates.min_by_key(|(_, digits)| words_set(digits))?;
        (words_set(&digits) <= MAX_WORDS_SET.min(len / 2)).then_some(Self { kind, digits })
    }
}

/// wide / R modulo p, for wide < pR.
pub fn reduce(field: &Montgomery, code: &mut Code, wide: &[Value]) -> Vec<Value> {
    let len = field.words;
    let mut sum = Sum::new(wide, 2 * len + 1);
    let Some(Sparse { digits: p, method: Method::Columns(neighbour), .. }) = &field.sparse else {
        clear_low_half(code, &mut sum, len);
        let high = sum.settle_all(code, len..2 * len + 1);
        return field.reduce_once(code, &high[..len], Some(high[len]));
    };
    let quotients = add_multiple(code, &mut sum, p, neighbour);
    let high = sum.settle_all(code, len..2 * len);
    if neighbour.kind != Kind::Successor {
        // The high half is below p + c = R.
        return field.sub(code, &high, &quotients);
    }
    // R - p was added to the high half, so it carries just if it had reached p. If not, add p.
    let carry = sum.settle(code, 2 * len);
    let mask = code.word(Op::Sub(Link::NONE), &[carry, ONE]);
    field.add_masked(code, &high, mask, false)
}

/// A block of quotients depends on only as many low words of p. Once found, it stays in registers
/// while the rest of p passes.
fn clear_low_half(code: &mut Code, sum: &mut Sum, len: usize) {
    let prime = PRIME.words(len);
    for part in blocks(len, code.block.min(4)) {
        let (low, high) = prime.split_at(part.len());
        let (low, inverse) = (code.load_all(low), code.load(PRIME.word(len)));
        let mut quotients = Vec::new();
        for column in part.clone() {
            let word = sum.settle(code, column);
            quotients.push(code.word(Op::MulLow, &[word, inverse]));
            sum.add_rows(code, column, &low, &quotients[quotients.len() - 1..]);
        }
        sum.add_rows(code, part.end, &quotients, high);
        sum.settle_all(code, len + part.start..len + part.end);
    }
}

/// Adds the quotients times the neighbour, column by column, and returns them. With the successor,
/// it also adds R - p to the high half.
fn add_multiple(code: &mut Code, sum: &mut Sum, p: &[u64], neighbour: &Neighbour) -> Vec<Value> {
    let (len, ones, mut quotients) = (p.len(), code.ones(), Vec::<Value>::new());
    for column in 0..2 * len {
        let rest = match column.checked_sub(len).filter(|_| neighbour.kind == Kind::Successor) {
            // R - p is p with its bits flipped, plus 1. Since p is odd, the 1 carries no further.
            Some(index) => sum.absorb(code, column, (p[index] ^ ones) | u64::from(index == 0)),
            None => 0,
        };
        for (place, &factor) in neighbour.digits.iter().enumerate().skip(1) {
            let quotient = column.checked_sub(place).and_then(|index| quotients.get(index));
            if let Some(&quotient) = quotient.filter(|_| factor != 0) {
                sum.add_product(code, column, quotient, Value::Constant(factor));
            }
        }
        sum.push(column, Value::Constant(rest));
        let word = sum.settle(code, column);
        match neighbour.kind {
            _ if column >= len => {}
            Kind::Successor => quotients.push(word),
            Kind::Complement(inverse) => {
                let quotient = match inverse {
                    1 => word,
                    _ if inverse == ones => code.word(Op::Sub(Link::NONE), &[ZERO, word]),
                    _ => code.word(Op::MulLow, &[word, Value::Constant(inverse)]),
                };
                sum.add_product(code, column, quotient, Value::Constant(neighbour.digits[0]));
                quotients.push(quotient);
            }
        }
    }
    quotients
}
