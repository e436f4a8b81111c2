//! Arithmetic modulo 2^255 - 19, where any eight words stand for their class.

use super::Operation;
use super::code::{Code, Word, ZERO};
use super::integer::{self, Sum};

pub const WORDS: usize = 8;

/// The elements in the ladder step's state and in its operand.
pub const LADDER_LENGTHS: [usize; 2] = [4, 3];

/// The routine (out, prime, a, b). `out` may be either operand.
pub fn routine(operation: Operation, block: usize) -> Code {
    let [out, a, b] = [0, 2, 3].map(|argument| Code::element(argument, 0, WORDS));
    let mut f = Folding { code: Code::new(), block };
    let result = match operation {
        Operation::Mul => f.mul(&a, &b),
        Operation::Square => f.square(&a),
        Operation::Add => f.add(&a, &b),
        Operation::Sub => f.sub(&a, &b),
        _ => unreachable!("this field has only the exported kernels"),
    };
    f.code.store(&out, &result);
    f.code
}

/// The routine (state, prime, operand): the library's ladder step, with every product written out.
pub fn ladder_step(block: usize) -> Code {
    let [a, b, c, d] = [0, 1, 2, 3].map(|index| Code::element(0, index, WORDS));
    let [u, a24, swap] = [0, 1, 2].map(|index| Code::element(2, index, WORDS));
    let mut f = Folding { code: Code::new(), block };

    let (da, cb) = (f.mul(&d, &a), f.mul(&c, &b));
    let sum = f.add(&da, &cb);
    let x3 = f.square(&sum);
    let difference = f.sub(&da, &cb);
    let square = f.square(&difference);
    let z3 = f.mul(&square, &u);
    let plus = f.select(swap[0], &c, &a);
    let aa = f.square(&plus);
    let minus = f.select(swap[0], &d, &b);
    let bb = f.square(&minus);
    f.store_sum_and_difference([&c, &d], &x3, &z3);

    let e = f.sub(&aa, &bb);
    let factor = f.scale_and_add(&e, a24[0], &bb);
    let z2 = f.mul(&factor, &e);
    let x2 = f.mul(&aa, &bb);
    f.store_sum_and_difference([&a, &b], &x2, &z2);
    f.code
}

struct Folding {
    code: Code,
    block: usize,
}

impl Folding {
    fn mul(&mut self, a: &[Word], b: &[Word]) -> Vec<Word> {
        let wide = integer::product(&mut self.code, a, b, self.block.min(5));
        self.fold(&wide[WORDS..], Word::Constant(38), &wide[..WORDS])
    }

    fn square(&mut self, a: &[Word]) -> Vec<Word> {
        let wide = integer::square(&mut self.code, a, WORDS);
        self.fold(&wide[WORDS..], Word::Constant(38), &wide[..WORDS])
    }

    fn add(&mut self, a: &[Word], b: &[Word]) -> Vec<Word> {
        self.fold(a, Word::Constant(1), b)
    }

    /// a * factor + b, for a factor below 2^26. The top word goes first, and what it has from bit
    /// 255 up starts the chain of carries, times 19. That leaves a result below 2^255 + 2^251.
    fn fold(&mut self, a: &[Word], factor: Word, b: &[Word]) -> Vec<Word> {
        const TOP: usize = WORDS - 1;
        let code = &mut self.code;
        let [low, high] = code.multiply_add([a[TOP], factor], [b[TOP], ZERO]);
        let top = code.with_suffix("bic", &[low], ", #0x80000000");
        let doubled = code.apply("add", &[high, high]);
        let excess = code.with_suffix("add", &[doubled, low], ", lsr #31");

        let mut sum = Sum::new(&[&b[..TOP], &[top]].concat(), WORDS);
        sum.push(0, code.apply("mul", &[excess, Word::Constant(19)]));
        sum.add_rows(code, 0, &[factor], &a[..TOP]);
        sum.settle_all(code, 0..WORDS)
    }

    /// [`fold`](Self::fold) for a factor in memory. The library keeps a larger a24 from this step.
    fn scale_and_add(&mut self, a: &[Word], factor: Word, b: &[Word]) -> Vec<Word> {
        let factor = self.code.cached(factor);
        self.fold(a, factor, b)
    }

    /// A borrow is worth 38. After a second one the low word is at least 2^32 - 38.
    fn sub(&mut self, a: &[Word], b: &[Word]) -> Vec<Word> {
        let code = &mut self.code;
        let mut words = code.sub(a, b);
        for len in [WORDS, 1] {
            let mask = code.borrow_mask(words[WORDS - 1]);
            let owed = code.binary("and", mask, Word::Constant(38));
            let paid = code.sub(&words[..len], &[owed]);
            words[..len].copy_from_slice(&paid);
        }
        words
    }

    /// `if_set` where the bit is 1, and `otherwise` where it is 0.
    fn select(&mut self, bit: Word, if_set: &[Word], otherwise: &[Word]) -> Vec<Word> {
        let code = &mut self.code;
        let bit = code.cached(bit);
        let word = |(&if_set, &otherwise): (&Word, &Word)| {
            let otherwise = code.cached(otherwise);
            let step = code.apply("sub", &[if_set, otherwise]);
            code.apply("mla", &[step, bit, otherwise])
        };
        if_set.iter().zip(otherwise).map(word).collect()
    }

    fn store_sum_and_difference(&mut self, places: [&[Word]; 2], a: &[Word], b: &[Word]) {
        let sum = self.add(a, b);
        self.code.store(places[0], &sum);
        let difference = self.sub(a, b);
        self.code.store(places[1], &difference);
    }
}
