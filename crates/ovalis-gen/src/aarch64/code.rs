//! Straight-line code on 64-bit variables, each written once.
//!
//! Instructions that touch the flags keep their order. The others are placed where they are needed,
//! once, and not at all if nothing needs them.

use std::collections::HashMap;

/// A result is made this many steps of a carry chain before its use, to cover a multiplication.
const LEAD: usize = 3;

/// One word of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Word {
    /// The result of the instruction with this number.
    Result(usize),
    Constant(u64),
    /// So many words past the pointer in an argument.
    Memory(usize, usize),
}

pub const ZERO: Word = Word::Constant(0);

/// `mnemonic result, inputs suffix`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub mnemonic: &'static str,
    pub inputs: Vec<Word>,
    pub suffix: String,
}

#[derive(Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// Those that read or write the flags.
    ordered: Vec<usize>,
    known: HashMap<Instruction, Word>,
}

/// The first `words` words that an argument points to.
pub fn element(argument: usize, words: usize) -> Vec<Word> {
    (0..words).map(|word| Word::Memory(argument, word)).collect()
}

impl Code {
    /// An instruction that leaves the flags alone. `suffix` is an immediate, with its comma.
    pub fn value(&mut self, mnemonic: &'static str, inputs: &[Word], suffix: &str) -> Word {
        let instruction = Instruction { mnemonic, inputs: inputs.into(), suffix: suffix.into() };
        *self.known.entry(instruction).or_insert_with_key(|instruction| {
            self.instructions.push(instruction.clone());
            Word::Result(self.instructions.len() - 1)
        })
    }

    /// An instruction that reads or writes them.
    pub fn step(&mut self, mnemonic: &'static str, inputs: &[Word], suffix: &str) -> Word {
        let number = self.instructions.len();
        let instruction = Instruction { mnemonic, inputs: inputs.into(), suffix: suffix.into() };
        self.instructions.push(instruction);
        self.ordered.push(number);
        Word::Result(number)
    }

    /// The numbers of the instructions that give `results`, in the order to run them.
    pub fn schedule(&self, results: &[Word]) -> Vec<usize> {
        let (mut order, mut is_placed) = (Vec::new(), vec![false; self.instructions.len()]);
        for (position, &step) in self.ordered.iter().enumerate() {
            for &next in self.ordered[position..].iter().take(LEAD + 1) {
                for &input in &self.instructions[next].inputs {
                    self.place(input, &mut order, &mut is_placed);
                }
            }
            order.push(step);
            is_placed[step] = true;
        }
        assert!(results.iter().all(|&result| self.place(result, &mut order, &mut is_placed)));
        order
    }

    /// Places what makes the word, unless that waits for a step. Returns whether the word is ready.
    fn place(&self, word: Word, order: &mut Vec<usize>, is_placed: &mut [bool]) -> bool {
        let Word::Result(number) = word else { return true };
        let inputs = &self.instructions[number].inputs;
        if !is_placed[number]
            && self.ordered.binary_search(&number).is_err()
            && inputs.iter().all(|&input| self.place(input, order, is_placed))
        {
            order.push(number);
            is_placed[number] = true;
        }
        is_placed[number]
    }
}
