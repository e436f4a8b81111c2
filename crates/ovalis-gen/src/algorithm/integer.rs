//! Sums and products of numbers. A product here is built row by row, where a *row* is one number
//! times one word of the other.

use super::{columns, karatsuba, pairs, short};
use crate::ir::{Class, Code, Flag, Link, ONE, Op, Value, ZERO};
use crate::processor::Multiplier;

impl Code {
    /// a + b, with the carry left in its flag. If b is shorter, zeros follow it.
    pub fn add(&mut self, a: &[Value], b: &[Value]) -> Vec<Value> {
        self.chain(Op::Add, a, b)
    }

    /// a - b, with the borrow left in its flag. If b is shorter, zeros follow it.
    pub fn sub(&mut self, a: &[Value], b: &[Value]) -> Vec<Value> {
        self.chain(Op::Sub, a, b)
    }

    fn chain(&mut self, op: fn(Link) -> Op, a: &[Value], b: &[Value]) -> Vec<Value> {
        let word = |i| self.word(op(Link::at(i)), &[a[i], *b.get(i).unwrap_or(&ZERO)]);
        (0..a.len()).map(word).collect()
    }

    /// sum += addend, modulo the length of the sum. Words that are known to be zero cost nothing,
    /// and so the flag is undefined afterwards. With `carries`, the carry flag is added too.
    pub fn accumulate(&mut self, sum: &mut [Value], addend: &[Value], mut carries: bool) {
        for (index, word) in sum.iter_mut().enumerate() {
            *word = self.add_in_chain(*word, *addend.get(index).unwrap_or(&ZERO), &mut carries);
        }
    }

    /// One word of [`accumulate`](Self::accumulate). `carries` says whether there can be a carry.
    pub fn add_in_chain(&mut self, word: Value, other: Value, carries: &mut bool) -> Value {
        let [first, second] = if word == ZERO { [other, ZERO] } else { [word, other] };
        if *carries || second != ZERO {
            let takes = std::mem::replace(carries, first != ZERO);
            self.word(Op::Add(Link { takes, gives: true }), &[first, second])
        } else if self.class(first) == Class::Factor {
            self.word(Op::Copy, &[first])
        } else {
            first
        }
    }

    /// Word by word, `chosen` if the flag is set and else `other`.
    pub fn select(&mut self, flag: Flag, chosen: &[Value], other: &[Value]) -> Vec<Value> {
        chosen.iter().zip(other).map(|(&b, &a)| self.word(Op::Select(flag), &[a, b])).collect()
    }

    /// The low word of (high, low) >> bits.
    pub fn funnel(&mut self, high: Value, low: Value, bits: u32) -> Value {
        if self.features.has_funnel_shift {
            return self.word(Op::Funnel(bits), &[high, low]);
        }
        let lower = self.word(Op::ShiftRight(bits), &[low]);
        let upper = self.word(Op::ShiftLeft(self.features.word_bits as u32 - bits), &[high]);
        self.word(Op::Or, &[lower, upper])
    }

    /// A zero that a carry will be added to. It may destroy the flags.
    pub fn zero(&mut self) -> Value {
        if self.has_two_chains() { self.word(Op::StartChains, &[]) } else { ZERO }
    }

    pub fn has_two_chains(&self) -> bool {
        self.features.multiplier == Multiplier::TwoChains
    }

    /// The word, made ready to be the factor of a row. Only the newest factor may be used.
    pub fn factor(&mut self, word: Value) -> Value {
        let is_ready = !self.has_two_chains() || self.class(word) == Class::Factor;
        if is_ready { word } else { self.emit::<1>(Class::Factor, Op::Copy, &[word])[0] }
    }

    /// The low word of a * b, as a [`factor`](Self::factor).
    pub fn factor_from_product(&mut self, a: Value, b: Value) -> Value {
        let class = if self.has_two_chains() { Class::Factor } else { Class::Word };
        if b == ONE { self.factor(a) } else { self.emit::<1>(class, Op::MulLow, &[a, b])[0] }
    }

    /// The low and high words of factor * word, for a multiplier that does not accumulate.
    pub fn word_product(&mut self, factor: Value, word: Value) -> [Value; 2] {
        // A sparse prime may have the same word many times, and its product is then made once.
        let both = |code: &mut Self, ops: [Op; 2], inputs: &[Value]| {
            ops.map(|op| code.shared(Class::Word, op, inputs))
        };
        match word {
            ZERO => [ZERO; 2],
            ONE => [factor, ZERO],
            _ if self.features.multiplier.is_called() => {
                self.multiply_add([factor, word], [ZERO; 2])
            }
            Value::Constant(power) if power.is_power_of_two() => {
                let (bits, all) = (power.ilog2(), self.features.word_bits as u32);
                both(self, [Op::ShiftLeft(bits), Op::ShiftRight(all - bits)], &[factor])
            }
            _ if self.has_two_chains() => self.wide(Op::MulWide, &[factor, word]),
            Value::Constant(_) => both(self, [Op::MulLow, Op::MulHigh], &[word, factor]),
            _ => [Op::MulLow, Op::MulHigh].map(|op| self.word(op, &[word, factor])),
        }
    }

    /// Two numbers that add up to a * factor: the low words of its products, and the high words.
    pub fn partial_products(&mut self, a: &[Value], factor: Value) -> [Vec<Value>; 2] {
        let (mut lows, mut highs) = (vec![ZERO; a.len() + 1], vec![ZERO; a.len() + 1]);
        for (index, &word) in a.iter().enumerate() {
            [lows[index], highs[index + 1]] = self.word_product(factor, word);
        }
        [lows, highs]
    }

    /// Adds a * factor to the top `a.len()` words of the sum, which grows by one word. That is
    /// enough, since (B^n - 1) + (B - 1)(B^n - 1) < B^(n + 1).
    pub fn add_row(&mut self, sum: &mut Vec<Value>, a: &[Value], factor: Value) {
        let (start, factor) = (sum.len() - a.len(), self.factor(factor));
        if self.features.multiplier.is_called() {
            let old = sum.split_off(start);
            sum.extend(self.product_plus(a, &[factor], &[&old]));
        } else if !self.has_two_chains() {
            sum.push(ZERO);
            for part in self.partial_products(a, factor) {
                self.accumulate(&mut sum[start..], &part, false);
            }
        } else if sum[start..].iter().all(|&word| word == ZERO) {
            // There is nothing to add to, so one chain joins each high word to the next low word.
            let [low, mut high] = self.word_product(factor, a[0]);
            sum[start] = low;
            for index in 1..a.len() {
                let [low, next] = self.word_product(factor, a[index]);
                sum[start + index] = self.word(Op::Add(Link::at(index - 1)), &[high, low]);
                high = next;
            }
            let carry_in = |code: &mut Self| code.word(Op::Add(Link::LAST), &[high, ZERO]);
            sum.push(if a.len() > 1 { carry_in(self) } else { high });
        } else {
            sum.push(self.word(Op::StartChains, &[]));
            self.add_row_on_chains(&mut sum[start..], a, factor);
        }
    }

    /// Adds a * factor to a sum that is one word longer than a, and has room for it. The low words
    /// are added on one chain, and the high words on the other. Both carries start clear.
    pub fn add_row_on_chains(&mut self, sum: &mut [Value], a: &[Value], factor: Value) {
        for (place, &word) in a.iter().enumerate() {
            let halves = self.wide(Op::MulWide, &[factor, word]);
            for (i, chain) in [Flag::Carry, Flag::SecondCarry].into_iter().enumerate() {
                sum[place + i] = self.word(Op::AddOnChain(chain), &[sum[place + i], halves[i]]);
            }
        }
        sum[a.len()] = self.word(Op::Add(Link::LAST), &[sum[a.len()], ZERO]);
    }

    /// a * b, as long as both together.
    pub fn product(&mut self, a: &[Value], b: &[Value]) -> Vec<Value> {
        if !matches!(self.features.multiplier, Multiplier::TwoChains | Multiplier::Halves) {
            return self.product_plus(a, b, &[]);
        }
        let mut sum = vec![ZERO; a.len()];
        b.iter().for_each(|&factor| self.add_row(&mut sum, a, factor));
        sum
    }

    /// a * b plus up to two addends, the first no longer than a and the second no longer than b.
    /// That still fits the length of a and b together. It is for the multipliers of 32-bit words.
    pub fn product_plus(&mut self, a: &[Value], b: &[Value], addends: &[&[Value]]) -> Vec<Value> {
        let both = [0, 1].map(|index| *addends.get(index).unwrap_or(&[].as_slice()));
        match self.features.multiplier {
            Multiplier::Short
                if addends.is_empty() && a.len() == b.len() && a.len() > self.block =>
            {
                karatsuba::product(self, a, b, &mut |code, _, a, b| code.product(a, b))
            }
            Multiplier::Short => short::product(self, a, b, both, 0),
            Multiplier::Long if !(self.features.lacks)(Op::MulWide) => {
                pairs::product(self, a, b, both)
            }
            _ => columns::product(self, a, b, addends),
        }
    }

    /// a^2: the products a(i) a(j) with i < j, doubled, plus the squares of the words.
    pub fn square(&mut self, a: &[Value]) -> Vec<Value> {
        if self.features.multiplier == Multiplier::Accumulating {
            return columns::square(self, a, self.block);
        }
        if self.features.multiplier.is_called() && a.len() > self.block {
            return karatsuba::square(self, a, &mut |code, _, a, _| code.square(a));
        }
        let mut sum = vec![ZERO; a.len()];
        for index in 0..a.len() - 1 {
            self.add_row(&mut sum, &a[index + 1..], a[index]);
        }
        sum.push(self.zero());
        if !self.has_two_chains() {
            let once = sum.clone();
            self.accumulate(&mut sum, &once, false);
            let squares = Vec::from_iter(a.iter().flat_map(|&word| self.word_product(word, word)));
            self.accumulate(&mut sum, &squares, false);
            return sum;
        }
        // One chain doubles, and the other adds the squares.
        for (index, &word) in a.iter().enumerate() {
            let factor = self.factor(word);
            for (place, half) in (2 * index..).zip(self.word_product(factor, factor)) {
                sum[place] = if place == 0 { half } else { self.double_and_add(sum[place], half) };
            }
        }
        sum
    }

    /// One word of 2a + b, on two chains.
    pub fn double_and_add(&mut self, a: Value, b: Value) -> Value {
        let doubled = self.word(Op::AddOnChain(Flag::Carry), &[a, a]);
        self.word(Op::AddOnChain(Flag::SecondCarry), &[doubled, b])
    }
}
