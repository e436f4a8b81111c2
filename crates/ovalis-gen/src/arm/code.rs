//! Straight-line code on 32-bit variables, each written once.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Var(pub usize);

/// One word of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Var(Var),
    Constant(u32),
    /// So many words past a pointer. Each use loads it again.
    Memory(Var, usize),
}

pub const ZERO: Word = Word::Constant(0);

pub enum Kind {
    /// `mnemonic outputs, inputs suffix`.
    Plain { mnemonic: &'static str, suffix: String },
    /// The outputs replace the first two inputs.
    Accumulate(&'static str),
    /// From so many words past the input.
    Load(usize),
    /// The first input, to so many words past the second.
    Store(usize),
}

pub struct Instruction {
    pub kind: Kind,
    pub outputs: Vec<Var>,
    pub inputs: Vec<Var>,
}

/// A routine whose arguments, in r0 to r3, are the first variables.
pub struct Code {
    pub instructions: Vec<Instruction>,
    pub variables: usize,
    /// No instruction writes these: the allocator makes them where they are needed.
    pub constants: BTreeMap<u32, Var>,
}

impl Code {
    pub const ARGUMENTS: usize = 4;

    pub fn new() -> Self {
        Self { instructions: Vec::new(), variables: Self::ARGUMENTS, constants: BTreeMap::new() }
    }

    /// Element `index` of the array that an argument points to.
    pub fn element(argument: usize, index: usize, words: usize) -> Vec<Word> {
        (0..words).map(|word| Word::Memory(Var(argument), index * words + word)).collect()
    }

    fn fresh(&mut self) -> Var {
        self.variables += 1;
        Var(self.variables - 1)
    }

    fn emit<const K: usize>(&mut self, kind: Kind, inputs: &[Word]) -> [Word; K] {
        let inputs = inputs.iter().map(|&word| self.variable(word)).collect();
        let outputs = [(); K].map(|()| self.fresh());
        self.instructions.push(Instruction { kind, outputs: outputs.to_vec(), inputs });
        outputs.map(Word::Var)
    }

    fn variable(&mut self, word: Word) -> Var {
        match word {
            Word::Var(var) => var,
            Word::Constant(value) => {
                let var = self.fresh();
                *self.constants.entry(value).or_insert(var)
            }
            Word::Memory(base, offset) => {
                let [loaded] = self.emit(Kind::Load(offset), &[Word::Var(base)]);
                self.variable(loaded)
            }
        }
    }

    /// Loads the word once, for several uses.
    pub fn cached(&mut self, word: Word) -> Word {
        if let Word::Memory(..) = word { Word::Var(self.variable(word)) } else { word }
    }

    pub fn all_cached(&mut self, words: &[Word]) -> Vec<Word> {
        words.iter().map(|&word| self.cached(word)).collect()
    }

    pub fn store(&mut self, places: &[Word], words: &[Word]) {
        for (&place, &word) in places.iter().zip(words) {
            let Word::Memory(base, offset) = place else { panic!("only memory can be written") };
            let [] = self.emit(Kind::Store(offset), &[word, Word::Var(base)]);
        }
    }

    /// An instruction with one result. `suffix` is an immediate or a shift, with its comma.
    pub fn with_suffix(&mut self, mnemonic: &'static str, inputs: &[Word], suffix: &str) -> Word {
        let [result] = self.emit(Kind::Plain { mnemonic, suffix: suffix.to_owned() }, inputs);
        result
    }

    pub fn apply(&mut self, mnemonic: &'static str, inputs: &[Word]) -> Word {
        self.with_suffix(mnemonic, inputs, "")
    }

    /// An addition, subtraction or `and`. A constant near 0 or 2^32 becomes an immediate.
    pub fn binary(&mut self, mnemonic: &'static str, a: Word, b: Word) -> Word {
        let (mnemonic, immediate) = match (mnemonic, b) {
            (_, Word::Constant(value @ ..256)) => (mnemonic, value),
            ("sbcs", Word::Constant(value @ 0xffff_ff00..)) => ("adcs", !value),
            ("subs", Word::Constant(value @ 0xffff_ff01..)) => ("adds", value.wrapping_neg()),
            ("and", Word::Constant(value @ 0xffff_ff00..)) => ("bic", !value),
            _ => return self.apply(mnemonic, &[a, b]),
        };
        self.with_suffix(mnemonic, &[a], &format!(", #{immediate}"))
    }

    /// The low and high words of x * y + a + b. It leaves the flags alone.
    pub fn multiply_add(&mut self, [x, y]: [Word; 2], [a, b]: [Word; 2]) -> [Word; 2] {
        if [a, b] == [ZERO; 2] {
            return self.emit(Kind::Plain { mnemonic: "umull", suffix: String::new() }, &[x, y]);
        }
        self.emit(Kind::Accumulate("umaal"), &[a, b, x, y])
    }

    /// The low and high words of x * y, plus a number of two words.
    pub fn long_multiply(&mut self, [x, y]: [Word; 2], sum: Option<[Word; 2]>) -> [Word; 2] {
        match sum {
            Some([low, high]) => self.emit(Kind::Accumulate("umlal"), &[low, high, x, y]),
            None => self.multiply_add([x, y], [ZERO; 2]),
        }
    }

    /// a + b, with the carry left in the flag.
    pub fn add(&mut self, a: &[Word], b: &[Word]) -> Vec<Word> {
        self.chain(["adds", "adcs"], a, b)
    }

    /// a - b, with the flag clear after a borrow.
    pub fn sub(&mut self, a: &[Word], b: &[Word]) -> Vec<Word> {
        self.chain(["subs", "sbcs"], a, b)
    }

    fn chain(&mut self, mnemonics: [&'static str; 2], a: &[Word], b: &[Word]) -> Vec<Word> {
        let word = |(index, &a): (usize, _)| {
            self.binary(mnemonics[index.min(1)], a, b.get(index).copied().unwrap_or(ZERO))
        };
        a.iter().enumerate().map(word).collect()
    }

    /// All ones after a borrow, else zero. `any` is a word that is in a register.
    pub fn borrow_mask(&mut self, any: Word) -> Word {
        self.apply("sbc", &[any, any])
    }
}
