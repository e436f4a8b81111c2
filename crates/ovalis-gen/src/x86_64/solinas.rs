//! Arithmetic modulo 2^255 - 19 and 2^448 - 2^224 - 1, on plain residues.
//!
//! With R = 2^(64 n), any number below R stands for its class. What a sum carries past R comes back
//! as a multiple of R modulo p, which is small. Each value has a bound, which says how many such
//! folds it needs and how far their carries can run.

use num_bigint::BigUint;

use super::code::{Code, Operand, Step, Var};
use super::integer::ZERO;

/// One of the two primes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Solinas {
    P25519,
    P448,
}

impl Solinas {
    pub const ALL: [Self; 2] = [Self::P25519, Self::P448];

    pub fn find(p: &BigUint) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.prime() == *p)
    }

    fn prime(self) -> BigUint {
        match self {
            Self::P25519 => power_of_two(255) - 19u8,
            Self::P448 => power_of_two(448) - power_of_two(224) - 1u8,
        }
    }

    pub fn words(self) -> usize {
        words_for(&self.prime())
    }

    /// The prefix of its routines' names.
    pub fn name(self) -> String {
        format!("solinas_{}", self.prime().bits())
    }

    fn radix(self) -> BigUint {
        power_of_two(64 * self.words())
    }

    fn fold(self) -> BigUint {
        self.radix() % self.prime()
    }

    /// The routine (out, prime, a, b), or with one factor (out, prime, a).
    pub fn product(self, factors: usize) -> Code {
        let mut f = Folding { code: Code::new(2 + factors), prime: self, lengths: [0, 0] };
        let [[a], [b]] = [2, 1 + factors].map(|argument| f.elements_at(argument));
        let product = f.mul(&a, &b);
        f.code.store(f.code.pointee(0), &product.words);
        f.code
    }
}

fn power_of_two(exponent: usize) -> BigUint {
    BigUint::from(1u8) << exponent
}

fn words_for(value: &BigUint) -> usize {
    value.bits().div_ceil(64) as usize
}

/// A field element, and the largest number that its words can hold.
#[derive(Clone)]
pub struct Number {
    words: Vec<Operand>,
    max: BigUint,
}

/// The routine (state, prime, operand, times), which updates the elements of `state` in place.
pub struct Folding {
    pub code: Code,
    prime: Solinas,
    /// How many elements it uses of `state` and of `operand`.
    pub lengths: [usize; 2],
}

impl Folding {
    pub fn new(prime: Solinas) -> Self {
        let mut code = Code::new(4);
        code.steps.push(Step::Repeat(Var(3)));
        Self { code, prime, lengths: [0, 0] }
    }

    pub fn state<const K: usize>(&mut self) -> [Number; K] {
        self.lengths[0] = K;
        self.elements_at(0)
    }

    pub fn operand<const K: usize>(&mut self) -> [Number; K] {
        self.lengths[1] = K;
        self.elements_at(2)
    }

    fn elements_at<const K: usize>(&self, argument: usize) -> [Number; K] {
        let (start, words) = (self.code.pointee(argument), self.prime.words());
        std::array::from_fn(|index| self.any(start.skip(index * words).span(words)))
    }

    fn any(&self, words: Vec<Operand>) -> Number {
        Number { words, max: self.prime.radix() - 1u8 }
    }

    /// Replaces an element of the state. From then on it reads as the new value.
    pub fn set(&mut self, target: &Number, value: Number) {
        self.code.store(target.words[0], &value.words);
    }

    /// `chosen` if the low word of `flag` is not zero, else `other`.
    pub fn select(&mut self, flag: &Number, chosen: &Number, other: &Number) -> Number {
        let flag = self.code.copy(flag.words[0]);
        self.code.op("and", flag, flag);
        self.choose("cmovnz", chosen, other)
    }

    /// Doubles the low word of an element of the state. Gives the first of each pair if the top bit
    /// that fell out was set, and else the second.
    pub fn select_by_next_bit(&mut self, bits: &Number, pairs: [[&Number; 2]; 2]) -> [Number; 2] {
        let word = self.code.copy(bits.words[0]);
        self.code.op("add", word, word);
        self.code.store(bits.words[0], &[word]);
        pairs.map(|[chosen, other]| self.choose("cmovc", chosen, other))
    }

    fn choose(&mut self, mnemonic: &'static str, chosen: &Number, other: &Number) -> Number {
        let word = |(&chosen, &other)| {
            let target = self.code.copy(other);
            self.code.op(mnemonic, target, chosen);
            target
        };
        let words = chosen.words.iter().zip(&other.words).map(word).collect();
        Number { words, max: chosen.max.clone().max(other.max.clone()) }
    }

    pub fn add(&mut self, a: &Number, b: &Number) -> Number {
        let words = self.code.add(&a.words, &b.words);
        self.fold_carry(words, &a.max + &b.max)
    }

    pub fn sub(&mut self, a: &Number, b: &Number) -> Number {
        let (radix, fold) = (self.prime.radix(), self.prime.fold());
        let mut words = self.code.sub(&a.words, &b.words);
        // After a borrow the words hold R - d, with d at most `deficit`. Taking the fold off
        // borrows no further than the words of d + fold.
        let mut deficit = &b.max + &fold;
        loop {
            let len = words_for(&deficit).min(words.len());
            let fold_if_borrow = self.fold_if_carry(len);
            let low = self.code.sub(&words[..len], &fold_if_borrow);
            words.splice(..len, low);
            if deficit <= radix {
                return self.any(words);
            }
            deficit = deficit - &radix + &fold;
        }
    }

    /// R modulo p in `len` words if CF is set, else zero.
    fn fold_if_carry(&mut self, len: usize) -> Vec<Operand> {
        let mask = self.code.carry_mask();
        let mut digits = self.prime.fold().to_u64_digits();
        digits.resize(len, 0);
        let masked = |digit: u64| {
            let immediate = Operand::Immediate(digit as i64);
            let (first, second) = match digit {
                0 => return ZERO,
                1..0x8000_0000 => (mask, immediate),
                _ => (immediate, mask),
            };
            let word = self.code.copy(first);
            self.code.op("and", word, second);
            word
        };
        digits.into_iter().map(masked).collect()
    }

    /// Brings a number of at most `max`, whose top bit is in CF, below R.
    fn fold_carry(&mut self, mut words: Vec<Operand>, mut max: BigUint) -> Number {
        let radix = self.prime.radix();
        if max < radix {
            return Number { words, max };
        }
        while max >= radix {
            max = max - &radix + self.prime.fold();
            let len = words_for(&max).min(words.len());
            let fold_if_carry = self.fold_if_carry(len);
            let low = self.code.add(&words[..len], &fold_if_carry);
            words.splice(..len, low);
        }
        self.any(words)
    }

    /// Brings a number with one more word, which is below 2^32, below R.
    fn fold_word(&mut self, mut words: Vec<Operand>) -> Number {
        let top = words.pop().expect("there is a top word");
        let mut addend = vec![ZERO; words.len()];
        addend[0] = top;
        let max = match self.prime {
            // Folding from bit 255 leaves room to add two results with one short fold.
            Solinas::P25519 => {
                self.code.op("btr", words[3], Operand::Immediate(63));
                self.code.op("adc", top, top);
                self.code.op("imul", top, Operand::Immediate(19));
                power_of_two(255) + 19u8 * power_of_two(33)
            }
            Solinas::P448 => {
                addend[3] = self.shifted("shl", top);
                self.prime.radix() + (self.prime.fold() << 32)
            }
        };
        let sum = self.code.add(&words, &addend);
        self.fold_carry(sum, max)
    }

    /// The word moved by half its length.
    fn shifted(&mut self, mnemonic: &'static str, word: Operand) -> Operand {
        let target = self.code.copy(word);
        self.code.op(mnemonic, target, Operand::Immediate(32));
        target
    }

    /// a * b; a square if the two are the same.
    pub fn mul(&mut self, a: &Number, b: &Number) -> Number {
        let (a, b) = (&a.words, &b.words);
        let mut low = if a == b { self.code.square(a) } else { self.code.product(a, b) };
        let high = low.split_off(a.len());
        match self.prime {
            Solinas::P25519 => {
                self.code.set_rdx(Operand::Immediate(38));
                self.code.add_row(&mut low, &high);
                self.fold_word(low)
            }
            Solinas::P448 => {
                let sum = self.fold_golden(&low, &high);
                self.fold_word(sum)
            }
        }
    }

    pub fn square(&mut self, a: &Number) -> Number {
        self.mul(a, a)
    }

    /// With w = 2^224, R = w^2 = w + 1. So for H = H0 + H1 w, L + H R = L + H + H1 w + (H1 + H0 w),
    /// and the last term is H rotated by half its length.
    fn fold_golden(&mut self, low: &[Operand], high: &[Operand]) -> Vec<Operand> {
        let rotate = |index: usize| {
            let word = self.shifted("shr", high[(index + 3) % 7]);
            let upper = self.shifted("shl", high[(index + 4) % 7]);
            self.code.op("or", word, upper);
            word
        };
        let mut sum: Vec<Operand> = (0..7).map(rotate).collect();
        let middle = self.shifted("shr", high[3]);
        let upper_half = [&[self.shifted("shl", middle)], &high[4..]].concat();
        sum.push(self.code.zero());
        for addend in [&upper_half, high, low] {
            let start = 7 - addend.len();
            let part = self.code.add(&sum[start..], &[addend, &[ZERO]].concat());
            sum.splice(start.., part);
        }
        sum
    }

    /// a * k + b, where k is the low word of an element and is below 2^32.
    pub fn mul_small_add(&mut self, a: &Number, k: &Number, b: &Number) -> Number {
        let mut sum = b.words.iter().map(|&word| self.code.copy(word)).collect();
        self.code.set_rdx(k.words[0]);
        self.code.add_row(&mut sum, &a.words);
        self.fold_word(sum)
    }
}
