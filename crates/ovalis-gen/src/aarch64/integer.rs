//! Sums and products of numbers, least significant word first. Known zeros cost nothing.

use super::code::{Code, Word, ZERO};

impl Code {
    /// sum += addend, modulo the length of the sum. With `carry`, the flag is added too.
    pub fn add_with(&mut self, sum: &mut [Word], addend: &[Word], mut carry: bool) {
        for (index, word) in sum.iter_mut().enumerate() {
            let other = addend.get(index).copied().unwrap_or(ZERO);
            if !carry && [*word, other].contains(&ZERO) {
                *word = if other == ZERO { *word } else { other };
                continue;
            }
            let mnemonic = if carry { "adcs" } else { "adds" };
            carry = [*word, other] != [ZERO; 2];
            *word = self.step(mnemonic, &[*word, other], "");
        }
    }

    pub fn add(&mut self, sum: &mut [Word], addend: &[Word]) {
        self.add_with(sum, addend, false);
    }

    /// difference -= subtrahend, with the flag clear after a borrow.
    pub fn sub(&mut self, difference: &mut [Word], subtrahend: &[Word]) {
        let Some(start) = subtrahend.iter().position(|&word| word != ZERO) else { return };
        for (index, word) in difference.iter_mut().enumerate().skip(start) {
            let other = subtrahend.get(index).copied().unwrap_or(ZERO);
            *word = self.step(if index == start { "subs" } else { "sbcs" }, &[*word, other], "");
        }
    }

    /// Two numbers, one word longer than `a`, that add up to a * factor: the low and high words.
    pub fn partial_products(&mut self, a: &[Word], factor: Word) -> [Vec<Word>; 2] {
        let [mut lows, mut highs] = [(); 2].map(|()| vec![ZERO; a.len() + 1]);
        for (index, &word) in a.iter().enumerate() {
            [lows[index], highs[index + 1]] = match word {
                ZERO => [ZERO; 2],
                Word::Constant(1) => [factor, ZERO],
                Word::Constant(power) if power.is_power_of_two() => {
                    [("lsl", power.ilog2()), ("lsr", 64 - power.ilog2())]
                        .map(|(shift, bits)| self.value(shift, &[factor], &format!(", #{bits}")))
                }
                _ => ["mul", "umulh"].map(|half| self.value(half, &[word, factor], "")),
            };
        }
        [lows, highs]
    }

    /// sum += a * factor, where that fits one word more than `a`.
    pub fn add_product(&mut self, sum: &mut [Word], a: &[Word], factor: Word) {
        for part in self.partial_products(a, factor) {
            self.add(&mut sum[..=a.len()], &part);
        }
    }

    pub fn product(&mut self, a: &[Word], b: &[Word]) -> Vec<Word> {
        let mut wide = vec![ZERO; a.len() + b.len()];
        for (index, &factor) in b.iter().enumerate() {
            self.add_product(&mut wide[index..], a, factor);
        }
        wide
    }

    /// The products a(i) a(j) with i < j, doubled, plus the squares of the words.
    pub fn square(&mut self, a: &[Word]) -> Vec<Word> {
        let mut wide = vec![ZERO; 2 * a.len()];
        for (index, &factor) in a.iter().enumerate() {
            self.add_product(&mut wide[2 * index + 1..], &a[index + 1..], factor);
        }
        let once = wide.clone();
        self.add(&mut wide, &once);
        let halves = |&word: &Word| ["mul", "umulh"].map(|half| self.value(half, &[word; 2], ""));
        let squares: Vec<Word> = a.iter().flat_map(halves).collect();
        self.add(&mut wide, &squares);
        wide
    }
}
