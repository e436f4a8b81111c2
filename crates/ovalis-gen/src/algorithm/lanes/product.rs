//! Products of elements, a row at a time.

use super::columns::Columns;
use super::{Constant, Format, Reduction, Writer};
use crate::ir::LaneOp::{MulAddHigh52, MulAddLow52};
use crate::ir::{Value, ZERO};

/// ab or a^2, from which a second such term may be subtracted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Product {
    pub is_square: bool,
    pub subtrahend: Option<Subtrahend>,
    pub is_carried: bool,
}

/// The second term of a [`Product`]. Its factors must be carried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subtrahend {
    pub is_square: bool,
    /// This multiple of M is added, so that the result is not negative.
    pub offset: u32,
}

impl Product {
    pub const MUL: Self = Self { is_square: false, subtrahend: None, is_carried: true };
    pub const SQUARE: Self = Self { is_square: true, ..Self::MUL };

    /// The most products of limbs that are subtracted from one column.
    fn subtracted(self, format: &Format) -> u64 {
        let negative_digits = match &format.reduction {
            // A lowest digit of -1 needs no product.
            Reduction::Sparse(digits) => {
                digits.iter().filter(|&&digit| digit < 0).count() - usize::from(digits[0] == -1)
            }
            _ => 0,
        };
        (negative_digits + self.subtrahend.map_or(0, |_| format.limbs)) as u64
    }

    /// The largest that the slacks of the first term's factors may be when multiplied. If it is
    /// zero, the format cannot have this kernel.
    ///
    /// IFMA takes only carried limbs. Otherwise a lane holds 64 B^2. One is left for the carries, the
    /// reduction and the loan take theirs, and the term takes L times this.
    pub fn max_slack(self, format: &Format) -> u64 {
        let reduction = match &format.reduction {
            Reduction::General => format.limbs,
            Reduction::Sparse(digits) => digits.iter().filter(|&&digit| digit > 0).count(),
            Reduction::Folding(_) => 0,
        };
        let left = 63u64.saturating_sub(reduction as u64 + self.subtracted(format));
        if format.is_split() { 1 } else { (left / format.limbs as u64).min(8) }
    }

    /// With IFMA, the slack of a result that is not carried. A column has both halves of L products,
    /// as many from the reduction, a loan and a carry.
    pub fn column_slack(self, format: &Format) -> u64 {
        4 * format.limbs as u64 + 2 * self.subtracted(format) + 1
    }

    /// Whether any sum can take the result before it is carried. That needs IFMA's spare bits, and no
    /// loan, which could leave the top limb negative.
    pub fn may_stay_loose(self, format: &Format) -> bool {
        format.is_split() && self.subtracted(format) == 0
    }

    pub fn limbs(self, w: &mut Writer) -> Vec<Value> {
        let format = w.format;
        let (limbs, subtracted) = (format.limbs, self.subtracted(format));
        // Each product takes less than (B - 1)^2 from one column, or with IFMA B - 1 from two.
        let loan =
            if format.is_split() { 2 * subtracted } else { subtracted << format.limb_bits() };
        let columns = &mut Columns::with_loan(w, 2 * limbs, loan);
        let mut terms = vec![Term::new(w, 0, self.is_square, false)];
        if let Some(Subtrahend { is_square, .. }) = self.subtrahend {
            terms.push(Term::new(w, 2 - usize::from(self.is_square), is_square, true));
        }

        // IFMA adds with a long latency. So the products run a row ahead, and are out of the way of
        // the chain from each quotient to the next.
        let lead = usize::from(format.is_split());
        for step in 0..limbs + lead {
            if step < limbs {
                // Without a reduction to take the second chain, the rows take turns.
                let is_apart =
                    format.waits_for_latency() && format.radix_bits() == 0 && step % 2 == 1;
                is_apart.then(|| columns.switch_chains());
                terms.iter_mut().for_each(|term| term.add_row(w, columns, step));
                is_apart.then(|| columns.switch_chains());
            }
            if step >= lead && format.radix_bits() > 0 {
                clear_column(w, columns, step - lead);
            }
        }
        let mut result = Vec::from_iter((limbs..2 * limbs).map(|column| columns.settle(w, column)));
        if let Reduction::Folding(c) = format.reduction {
            assert!(self.subtrahend.is_none(), "the upper half could be negative");
            let low = Vec::from_iter((0..limbs).map(|column| columns.settle(w, column)));
            result = fold(w, &low, result, c);
        }
        if let Some(Subtrahend { offset, .. }) = self.subtrahend {
            let multiple = w.constant(Constant::Multiple(offset, 0));
            result = result.iter().zip(multiple).map(|(&limb, more)| w.add(limb, more)).collect();
        }
        if self.is_carried {
            w.carry(&mut result);
        }
        result
    }
}

/// ab or a^2.
struct Term {
    /// The limbs of a as they came, and as factors.
    limbs: Vec<Value>,
    factors: Vec<Value>,
    /// The limbs of b.
    other: Option<Vec<Value>>,
    is_negative: bool,
    /// For a square with IFMA, the products that count twice. A doubled limb would be too long.
    cross: Columns,
}

impl Term {
    fn new(w: &mut Writer, first_input: usize, is_square: bool, is_negative: bool) -> Self {
        let limbs = w.input(first_input);
        let factors = limbs.iter().map(|&limb| w.factor(limb)).collect();
        let other = (!is_square).then(|| w.input(first_input + 1));
        let cross = Columns::new(vec![ZERO; 2 * limbs.len()]);
        Self { limbs, factors, other, is_negative, cross }
    }

    /// After this, column `row` has all of its products.
    fn add_row(&mut self, w: &mut Writer, columns: &mut Columns, row: usize) {
        let limb = w.code.load(self.other.as_ref().unwrap_or(&self.limbs)[row]);
        let products = |w: &mut Writer, into: &mut Columns, limb, first, is_negative| {
            let factor = w.factor(limb);
            for (index, &other) in self.factors.iter().enumerate().skip(first) {
                into.add(w, row + index, [factor, other], is_negative);
            }
        };
        if self.other.is_some() {
            return products(w, columns, limb, 0, self.is_negative);
        }
        if !w.format.is_split() {
            columns.add(w, 2 * row, [self.factors[row]; 2], self.is_negative);
            let twice = w.add(limb, limb);
            return products(w, columns, twice, row + 1, self.is_negative);
        }
        products(w, &mut self.cross, limb, row + 1, false);
        for column in [2 * row, 2 * row + 1] {
            let twice = w.add(self.cross.sums[column], self.cross.sums[column]);
            columns.add_limb(w, column, twice, self.is_negative);
        }
        columns.add(w, 2 * row, [limb; 2], self.is_negative);
    }
}

/// Adds the multiple qp that makes a column divisible by B, and carries the column into the next.
fn clear_column(w: &mut Writer, columns: &mut Columns, column: usize) {
    let (format, bits) = (w.format, w.format.limb_bits());
    // Each digit of the modulus that is not zero: its place, its size, and whether it is negative.
    let dense =
        |first, limbs: Vec<Value>| (first..).zip(limbs).map(|(place, limb)| (place, limb, false));
    let (digits, is_minus_one): (Vec<_>, _) = match &format.reduction {
        Reduction::Sparse(digits) => {
            let all = digits.iter().enumerate().filter(|(_, digit)| **digit != 0);
            let all =
                all.map(|(place, &digit)| (place, w.literal(digit.unsigned_abs()), digit < 0));
            (all.collect(), digits[0] == -1)
        }
        // The multiple of p whose lowest digit is -1 halves the wait for the next quotient. It is a
        // limb longer. So the last two rows take p itself, and the result grows by only p/B. A long
        // product with IFMA has no wait to halve.
        _ if column + 2 < format.limbs && (!format.is_split() || format.limbs <= 5) => {
            let lowest = (0, w.literal(1), true);
            ([lowest].into_iter().chain(dense(1, w.constant(Constant::Friendly))).collect(), true)
        }
        _ => (dense(0, w.constant(Constant::Prime)).collect(), false),
    };

    let sum = columns.settle(w, column);
    let quotient = if is_minus_one {
        sum
    } else {
        let inverse = w.constant(Constant::Inverse)[0];
        let factors = [w.factor(sum), w.constant_factor(inverse)];
        match format.is_split() {
            true => w.lane(MulAddLow52, &[ZERO, factors[0], factors[1]]),
            false => w.add_halves(ZERO, factors, false),
        }
    };
    // IFMA ignores the high bits by itself.
    let quotient = if format.is_split() { quotient } else { w.low_bits(quotient, bits) };
    let quotient = w.factor(quotient);

    // The low half of q times the lowest digit only rounds the column to a multiple of B: down if
    // that digit is negative, and else up.
    let (_, lowest, is_negative) = digits[0];
    let factors = [quotient, w.constant_factor(lowest)];
    let rounded = match format.is_split() {
        _ if is_minus_one => sum,
        false => w.add_halves(sum, factors, is_negative),
        true if is_negative => sum,
        true => {
            let most = w.literal((1 << bits) - 1);
            w.add(sum, most)
        }
    };
    let carry = w.shift_right(rounded, bits);
    columns.add_limb(w, column + 1, carry, false);
    if format.is_split() && !is_minus_one {
        columns.add_half(w, MulAddHigh52, column + 1, factors, is_negative);
    }
    let is_apart = format.waits_for_latency();
    is_apart.then(|| columns.switch_chains());
    for &(place, digit, is_negative) in &digits[1..] {
        let factors = [quotient, w.constant_factor(digit)];
        columns.add(w, column + place, factors, is_negative);
    }
    is_apart.then(|| columns.switch_chains());
}

/// low + high * R modulo p = 2^bits - c, as limbs that are worth hardly more than p.
fn fold(w: &mut Writer, low: &[Value], mut high: Vec<Value>, c: u64) -> Vec<Value> {
    let (format, limb_bits) = (w.format, w.format.limb_bits());
    let (top, spare_bits) = (format.limbs - 1, format.limbs * limb_bits - format.bits);
    w.carry(&mut high);
    let radix = w.literal(c << spare_bits);
    let mut columns = Columns::new([low, &[ZERO]].concat());
    for (column, &limb) in high.iter().enumerate() {
        let factors = [w.factor(limb), w.constant_factor(radix)];
        columns.add(w, column, factors, false);
    }
    let mut limbs = columns.sums;
    // With IFMA, the last product's high half has at most 11 bits, and fits above the top limb.
    if let Some(beyond) = limbs.pop().filter(|&beyond| beyond != ZERO) {
        let beyond = w.shift_left(beyond, limb_bits);
        limbs[top] = w.add(limbs[top], beyond);
    }
    // What the lower limbs still carry into the top one after this is less than p / 2^16.
    w.carry(&mut limbs[top - 1..]);
    let excess = w.shift_right(limbs[top], limb_bits - spare_bits);
    limbs[top] = w.low_bits(limbs[top], limb_bits - spare_bits);
    let excess = w.times(excess, c);
    limbs[0] = w.add(limbs[0], excess);
    limbs
}
