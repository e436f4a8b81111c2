//! A sum of products of limbs, before any carry. Column k has the weight B^k.

use std::mem::replace;

use super::Writer;
use crate::ir::{LaneOp, Value, ZERO};

pub struct Columns {
    pub sums: Vec<Value>,
    /// What is still to be subtracted from each sum. IFMA can only add a product.
    debts: Vec<Value>,
    /// What is still to be added. A second chain of additions halves the wait for a column.
    credits: Vec<Value>,
}

impl Columns {
    pub fn new(sums: Vec<Value>) -> Self {
        Self { debts: vec![ZERO; sums.len()], credits: vec![ZERO; sums.len()], sums }
    }

    /// Columns that are worth zero, in which each has borrowed `loan` from the one above. So up to
    /// loan * (B - 1) can be subtracted from each, and no carry is negative. The top one may wrap.
    pub fn with_loan(w: &mut Writer, len: usize, loan: u64) -> Self {
        if loan == 0 {
            return Self::new(vec![ZERO; len]);
        }
        let borrowed = loan << w.format.limb_bits();
        let mut sums = vec![w.literal(borrowed - loan); len];
        (sums[0], sums[len - 1]) = (w.literal(borrowed), w.literal(loan.wrapping_neg()));
        Self::new(sums)
    }

    /// Adds or subtracts the product of two factors at a column. What lies beyond the top is lost.
    pub fn add(&mut self, w: &mut Writer, column: usize, factors: [Value; 2], is_negative: bool) {
        if !w.format.is_split() {
            return self.sums[column] = w.add_halves(self.sums[column], factors, is_negative);
        }
        self.add_half(w, LaneOp::MulAddLow52, column, factors, is_negative);
        if column + 1 < self.sums.len() {
            self.add_half(w, LaneOp::MulAddHigh52, column + 1, factors, is_negative);
        }
    }

    /// Exchanges the two chains of additions.
    pub fn switch_chains(&mut self) {
        std::mem::swap(&mut self.sums, &mut self.credits);
    }

    /// Adds or subtracts one half of a product, with IFMA.
    pub fn add_half(
        &mut self,
        w: &mut Writer,
        half: LaneOp,
        column: usize,
        [a, b]: [Value; 2],
        is_negative: bool,
    ) {
        let sum = if is_negative { &mut self.debts[column] } else { &mut self.sums[column] };
        *sum = w.lane(half, &[*sum, a, b]);
    }

    pub fn add_limb(&mut self, w: &mut Writer, column: usize, limb: Value, is_negative: bool) {
        let sum = if is_negative { &mut self.debts[column] } else { &mut self.sums[column] };
        *sum = w.add(*sum, limb);
    }

    /// The value of a column so far.
    pub fn settle(&mut self, w: &mut Writer, column: usize) -> Value {
        let [debt, credit] =
            [&mut self.debts, &mut self.credits].map(|all| replace(&mut all[column], ZERO));
        let sum = w.add(self.sums[column], credit);
        self.sums[column] = w.sub(sum, debt);
        self.sums[column]
    }
}
