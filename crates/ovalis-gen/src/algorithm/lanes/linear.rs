//! Sums and differences of elements, and products by small numbers.

use super::columns::Columns;
use super::{Constant, Writer};
use crate::ir::{LaneOp, Op, Value, ZERO};

/// How far a sum is tidied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    /// The limbs stay as they fall.
    Loose,
    Carried,
    /// Carried, and less a multiple of M that leaves a size between 1 and 2.
    Reduced,
}

/// A sum of small multiples of the inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sum {
    pub coefficients: Vec<i32>,
    /// It starts from this [`Constant::Multiple`], so that no limb is negative.
    pub offset: [u32; 2],
    pub is_halved: bool,
    pub finish: Finish,
}

impl Sum {
    pub fn limbs(&self, w: &mut Writer) -> Vec<Value> {
        let mut sum = match self.offset {
            [0, 0] => vec![ZERO; w.format.limbs],
            [multiple, loan] => w.constant(Constant::Multiple(multiple, loan)),
        };
        for (index, sum) in sum.iter_mut().enumerate() {
            for (input, &coefficient) in self.coefficients.iter().enumerate() {
                let term = w.times(w.input(input)[index], coefficient.unsigned_abs().into());
                *sum = if coefficient < 0 { w.sub(*sum, term) } else { w.add(*sum, term) };
            }
        }
        if self.is_halved {
            sum = half(w, &sum);
        }
        finished(w, sum, self.finish)
    }
}

pub fn finished(w: &mut Writer, mut limbs: Vec<Value>, finish: Finish) -> Vec<Value> {
    match finish {
        Finish::Loose => {}
        Finish::Carried => w.carry(&mut limbs),
        Finish::Reduced => {
            let quotient = estimate(w, limbs[limbs.len() - 1], 1);
            return less_multiple(w, Columns::new(limbs), quotient);
        }
    }
    limbs
}

/// ka + b, for a carried a and a k of up to 17 bits. It is less a multiple of M, which leaves ka a
/// size of about 2.
pub fn scale_add(w: &mut Writer, k: u32) -> Vec<Value> {
    let (a, mut columns) = (w.input(0), Columns::new(w.input(1)));
    let (quotient, k) = (estimate(w, a[a.len() - 1], k), w.literal(k.into()));
    let k = w.code.load(k);
    let k = w.factor(k);
    for (column, &limb) in a.iter().enumerate() {
        let factors = [k, w.factor(limb)];
        columns.add(w, column, factors, false);
    }
    less_multiple(w, columns, quotient)
}

/// (a + p) / 2 if a is odd, else a / 2.
fn half(w: &mut Writer, a: &[Value]) -> Vec<Value> {
    let (one, parity) = (w.literal(1), w.low_bits(a[0], 1));
    let is_odd = w.lane(LaneOp::Equal, &[parity, one]);
    let even = Vec::from_iter(a.iter().zip(w.constant(Constant::Prime)).map(|(&limb, prime)| {
        let prime = w.code.word(Op::And, &[is_odd, prime]);
        w.add(limb, prime)
    }));
    let limb = |index: usize| {
        let own = w.shift_right(even[index], 1);
        let Some(&above) = even.get(index + 1) else { return own };
        let odd = w.low_bits(above, 1);
        let odd = w.shift_left(odd, w.format.limb_bits() - 1);
        w.add(own, odd)
    };
    (0..a.len()).map(limb).collect()
}

/// A number a little under ka / M, as a factor, from the top limb of a.
fn estimate(w: &mut Writer, top: Value, k: u32) -> Value {
    let reciprocal = w.constant(Constant::Reciprocal(k))[0];
    let factors = [w.factor(top), w.factor(reciprocal)];
    if w.format.is_split() {
        return w.lane(LaneOp::MulAddHigh52, &[ZERO, factors[0], factors[1]]);
    }
    let product = w.add_halves(ZERO, factors, false);
    let quotient = w.shift_right(product, w.format.limb_bits());
    w.factor(quotient)
}

/// The columns less qM, carried. That is the columns plus q(R - M), modulo R.
fn less_multiple(w: &mut Writer, mut columns: Columns, quotient: Value) -> Vec<Value> {
    for (column, limb) in w.constant(Constant::Complement).into_iter().enumerate() {
        let factors = [quotient, w.factor(limb)];
        columns.add(w, column, factors, false);
    }
    let (mut limbs, top) = (columns.sums, w.format.limbs - 1);
    w.carry(&mut limbs);
    limbs[top] = w.low_bits(limbs[top], w.format.limb_bits());
    limbs
}
