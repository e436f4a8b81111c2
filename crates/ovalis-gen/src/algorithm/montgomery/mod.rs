//! Arithmetic modulo an odd p < R in Montgomery's form, where a is stored as aR. Inputs and outputs
//! are below p, unless a function says otherwise.
//!
//! Reduction adds the multiple Qp that clears the low half of a product, and drops that half. The
//! words of Q are the *quotients*. A *sparse* prime has so few words set that Qp is cheap to form.
//! It keeps the same representation as every other prime.

pub mod blocks;
mod columns;
mod rows;
mod terms;

use num_bigint::BigUint;

use super::columns::Sum;
use super::digits;
use crate::ir::{Address, Base, Code, Flag, Link, ONE, Op, Value, Var, ZERO};
use crate::processor::{Features, Multiplier};

/// Every kernel's second argument points to the words of p, and then to -1/p modulo B.
pub const PRIME: Address = Address(Base::Pointer(Var(1)), 0);

/// The primes that share their kernels: all those of one width, or one sparse prime.
#[derive(Clone)]
pub struct Montgomery {
    pub words: usize,
    pub sparse: Option<Sparse>,
    /// p < R/2, so that the sum of two elements fits their words.
    pub has_spare_bit: bool,
}

#[derive(Clone)]
pub struct Sparse {
    pub p: BigUint,
    pub digits: Vec<u64>,
    method: Method,
}

#[derive(Clone)]
enum Method {
    Rows(rows::Split),
    Columns(columns::Neighbour),
    Terms(terms::SignedDigits),
}

impl Montgomery {
    pub fn general(words: usize) -> Self {
        Self { words, sparse: None, has_spare_bit: false }
    }

    /// The arithmetic for this prime alone, if that is faster than the general one.
    pub fn sparse(features: Features, p: &BigUint) -> Option<Self> {
        let method = match features.multiplier {
            Multiplier::Accumulating => Method::Columns(columns::Neighbour::find(features, p)?),
            Multiplier::Long | Multiplier::Short => Method::Terms(terms::SignedDigits::find(p)?),
            _ => Method::Rows(rows::Split::find(features, p)?),
        };
        let digits = digits(p, features.word_bits);
        let words = digits.len();
        let has_spare_bit = (p.bits() as usize) < words * features.word_bits;
        Some(Self { words, has_spare_bit, sparse: Some(Sparse { p: p.clone(), digits, method }) })
    }

    /// Whether the kernels read their second argument.
    pub fn reads_prime(&self) -> bool {
        match &self.sparse {
            Some(Sparse { method: Method::Columns(_), .. }) => false,
            // Every processor makes these constants without touching its flags.
            Some(Sparse { method: Method::Terms(_), digits, .. }) => {
                !digits.iter().all(|word| matches!(word, ..256 | 0xffff_ff00..))
            }
            _ => true,
        }
    }

    /// The words of p: as constants where an instruction takes those for free, and else in memory.
    /// A short prime's formulas are written out, and pooling its words spares them a pointer.
    fn p(&self, code: &mut Code) -> Vec<Value> {
        let has_immediates = code.features.has_memory_operands;
        let is_free = |word| word == 0 || (has_immediates && i32::try_from(word as i64).is_ok());
        let word = |index| match self.sparse.as_ref().map(|sparse| sparse.digits[index]) {
            Some(word) if is_free(word) || !self.reads_prime() => Value::Constant(word),
            Some(word) if has_immediates && self.words <= 4 => code.pooled(word),
            _ => PRIME.word(index),
        };
        (0..self.words).map(word).collect()
    }

    pub fn add(&self, code: &mut Code, a: &[Value], b: &[Value]) -> Vec<Value> {
        let top = (!self.has_spare_bit).then(|| code.zero());
        let sum = code.add(a, b);
        let top = top.map(|zero| code.word(Op::Add(Link::LAST), &[zero, ZERO]));
        self.reduce_once(code, &sum, top)
    }

    /// Reduces a number below 2p. `top` is its bit above the words, if it can have one.
    pub fn reduce_once(&self, code: &mut Code, words: &[Value], top: Option<Value>) -> Vec<Value> {
        let p = self.p(code);
        let difference = code.sub(words, &p);
        let mask = top.map(|top| code.word(Op::Sub(Link::NEXT), &[top, ZERO]));
        // Choosing is quicker than adding p back, while both candidates fit the registers.
        if code.features.has_select && 2 * self.words + 2 <= code.features.registers {
            return code.select(Flag::Borrow, words, &difference);
        }
        match mask {
            Some(mask) if !code.has_two_chains() => self.add_masked(code, &difference, mask, false),
            _ => self.repay_borrow(code, &difference),
        }
    }

    pub fn sub(&self, code: &mut Code, a: &[Value], b: &[Value]) -> Vec<Value> {
        let difference = code.sub(a, b);
        self.repay_borrow(code, &difference)
    }

    /// Adds p if the borrow flag is set.
    fn repay_borrow(&self, code: &mut Code, words: &[Value]) -> Vec<Value> {
        if !code.has_two_chains() {
            let mask = code.word(Op::Mask(Flag::Borrow), &[]);
            return self.add_masked(code, words, mask, false);
        }
        if self.sparse.is_some() {
            // Masking destroys the carry, but so few words need it that they can wait in registers.
            let (mask, p) = (code.word(Op::Mask(Flag::Borrow), &[]), self.p(code));
            let addend = Vec::from_iter(p.into_iter().map(|word| code.masked(word, mask)));
            return code.add(words, &addend);
        }
        let mask = code.word(Op::MaskAndTest(Flag::Borrow), &[]);
        code.run(Op::Clear(Flag::Carry), &[]);
        add_prime_if_nonzero(code, words, mask)
    }

    /// a + (p & mask). With `carries`, the carry is left in its flag.
    fn add_masked(&self, code: &mut Code, a: &[Value], mask: Value, carries: bool) -> Vec<Value> {
        let (p, len) = (self.p(code), self.words);
        if self.sparse.is_none() && code.features.multiplier == Multiplier::Accumulating {
            // Multiplying by a bit masks and adds in one instruction.
            let (bit, mut sum) = (code.word(Op::And, &[mask, ONE]), Sum::new(a, len + 1));
            sum.add_rows(code, 0, &[bit], &p);
            let (words, carry) = (sum.settle_all(code, 0..len), sum.settle(code, len));
            carries.then(|| code.move_to_carry(carry));
            return words;
        }
        let word = |(index, (&word, other))| {
            let masked = code.masked(other, mask);
            code.word(Op::Add(Link::at(index)), &[word, masked])
        };
        a.iter().zip(p).enumerate().map(word).collect()
    }

    /// a / 2: adds p if a is odd, then shifts right through the carry.
    pub fn half(&self, code: &mut Code, a: &[Value]) -> Vec<Value> {
        let mut even = if code.has_two_chains() {
            let odd = code.word(Op::AndAndTest, &[a[0], ONE]);
            add_prime_if_nonzero(code, a, odd)
        } else {
            let a = [&[code.load(a[0])], &a[1..]].concat();
            let mask = code.word(Op::LowBitMask, &a[..1]);
            self.add_masked(code, &a, mask, true)
        };
        if (code.features.lacks)(Op::RotateThroughCarry) {
            even.push(code.word(Op::Add(Link::LAST), &[ZERO, ZERO]));
            return even.windows(2).map(|pair| code.funnel(pair[1], pair[0], 1)).collect();
        }
        even.iter_mut().rev().for_each(|word| *word = code.word(Op::RotateThroughCarry, &[*word]));
        even
    }

    /// -a if the mask is all ones, and a if it is zero: (a & !mask) - (a & mask).
    pub fn negate_if(&self, code: &mut Code, a: &[Value], mask: Value) -> Vec<Value> {
        let mask = code.load(mask);
        let word = |(index, &word): (usize, &Value)| {
            let word = code.load(word);
            let parts = [Op::AndNot, Op::And].map(|op| code.word(op, &[word, mask]));
            code.word(Op::Sub(Link::at(index)), &parts)
        };
        let difference: Vec<Value> = a.iter().enumerate().map(word).collect();
        self.repay_borrow(code, &difference)
    }

    /// a - b modulo pR, for two numbers of double length below that.
    pub fn wide_sub(&self, code: &mut Code, a: &[Value], b: &[Value]) -> Vec<Value> {
        let mut difference = code.sub(a, b);
        let high = difference.split_off(self.words);
        difference.extend(self.repay_borrow(code, &high));
        difference
    }

    /// wide / R modulo p, for wide < pR.
    pub fn reduce(&self, code: &mut Code, wide: &[Value]) -> Vec<Value> {
        if code.features.multiplier == Multiplier::Accumulating {
            return columns::reduce(self, code, wide);
        }
        if let Some(Sparse { method: Method::Terms(digits), .. }) = &self.sparse {
            let (words, is_negative) = terms::divide_less_prime(code, digits, wide);
            return self.add_masked(code, &words, is_negative, false);
        }
        if let Some(sum) = rows::divide_in_one_row(self, code, wide) {
            return self.reduce_once(code, &sum, None);
        }
        let low = match code.features.multiplier.is_called() {
            true => {
                let p = self.p(code);
                blocks::divide(code, &wide[..self.words], &p, PRIME.word(self.words))
            }
            false => rows::divide(self, code, &wide[..self.words]),
        };
        self.add(code, &low, &wide[self.words..])
    }

    /// The same, but only below 2p. For a negative number above -pR, it is between -p and p.
    pub fn reduce_lazily(&self, code: &mut Code, wide: &[Value]) -> Vec<Value> {
        rows::divide_in_one_row(self, code, wide).unwrap_or_else(|| {
            let low = rows::divide(self, code, &wide[..self.words]);
            code.add(&low, &wide[self.words..])
        })
    }
}

/// words + p if the nonzero flag is set, else words, with the carry left in its flag. On entry the
/// carry is clear, and `addend` is zero unless the nonzero flag is set. A chain's additions keep
/// that flag, so each word of p is chosen just as it is needed.
fn add_prime_if_nonzero(code: &mut Code, words: &[Value], mut addend: Value) -> Vec<Value> {
    let word = |(index, &word)| {
        addend = code.word(Op::Select(Flag::Nonzero), &[addend, PRIME.word(index)]);
        code.word(Op::AddOnChain(Flag::Carry), &[word, addend])
    };
    words.iter().enumerate().map(word).collect()
}

impl Code {
    /// The word whose bits are all ones.
    pub fn ones(&self) -> u64 {
        u64::MAX >> (64 - self.features.word_bits)
    }

    /// word & mask, where the mask is all ones or zero.
    pub fn masked(&mut self, word: Value, mask: Value) -> Value {
        match word {
            ZERO => ZERO,
            Value::Constant(word) if word == self.ones() => mask,
            _ => self.word(Op::And, &[mask, word]),
        }
    }

    /// Sets the carry flag from a word that is 0 or 1.
    pub fn move_to_carry(&mut self, bit: Value) {
        self.word(Op::Add(Link::FIRST), &[bit, Value::Constant(self.ones())]);
    }
}
