//! Gives words their registers, evicting the one that is needed last (Belady).

use std::collections::HashMap;

use super::code::{Code, Instruction, Word, ZERO};

/// Those that a callee may change, then those that it must save. x18 belongs to the platform, and
/// x29 and x30 hold the caller's frame.
const REGISTERS: [usize; 28] = [
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, //
    19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
];
const SCRATCH: usize = 18;

/// A word is loaded this many instructions before its use, if a register is free.
const PREFETCH: usize = 3;

/// The shortest routine that stores `results` where its first argument points.
pub fn assemble(code: &Code, results: &[Word]) -> Vec<String> {
    let order = code.schedule(results);
    let routine = |registers| Allocator::new(registers).run(code, &order, results);
    let routines = (SCRATCH..=REGISTERS.len()).step_by(2).map(routine);
    routines.min_by_key(Vec::len).expect("there is a candidate")
}

#[derive(Default)]
struct Allocator {
    /// The positions that still read a word, the nearest last.
    uses: HashMap<Word, Vec<usize>>,
    holders: Vec<Option<Word>>,
    /// The last position that may read through each argument.
    pointer_ends: HashMap<usize, usize>,
    slots: Vec<Option<Word>>,
    position: usize,
    lines: Vec<String>,
}

fn name(register: usize) -> String {
    format!("x{}", REGISTERS[register])
}

impl Allocator {
    fn new(registers: usize) -> Self {
        Self { holders: vec![None; registers], ..Self::default() }
    }

    fn run(mut self, code: &Code, order: &[usize], results: &[Word]) -> Vec<String> {
        let inputs = order.iter().map(|&number| &code.instructions[number].inputs[..]);
        let reads: Vec<&[Word]> = inputs.chain(results.chunks(2)).collect();
        self.pointer_ends.insert(0, reads.len());
        for (position, words) in reads.iter().enumerate().rev() {
            for &word in *words {
                self.uses.entry(word).or_default().push(position);
                if let Word::Memory(argument, _) = word {
                    self.pointer_ends.entry(argument).or_insert(position);
                }
            }
        }

        for (position, words) in reads.iter().enumerate() {
            self.position = position;
            let sources: Vec<String> = words.iter().map(|&word| self.source(word)).collect();
            for &word in reads.get(position + PREFETCH).copied().unwrap_or_default() {
                if matches!(word, Word::Memory(..)) && self.free().is_some() {
                    self.source(word);
                }
            }
            words.iter().for_each(|&word| self.finish_use(word));
            let sources = sources.join(", ");
            let line = if let Some(&number) = order.get(position) {
                let Instruction { mnemonic, suffix, .. } = &code.instructions[number];
                let result = Word::Result(number);
                let is_read = self.uses.contains_key(&result);
                let target = if is_read { name(self.take(result)) } else { "xzr".to_owned() };
                format!("{mnemonic} {target}, {sources}{suffix}")
            } else {
                let mnemonic = if words.len() == 2 { "stp" } else { "str" };
                format!("{mnemonic} {sources}, [x0, #{}]", 16 * (position - order.len()))
            };
            self.lines.push(line);
        }
        self.framed()
    }

    /// The slots lie at the stack pointer, and the saved registers above them.
    fn framed(self) -> Vec<String> {
        let slots = self.slots.len().next_multiple_of(2);
        let bytes = 8 * (slots + self.holders.len() - SCRATCH);
        let frame = |mnemonic| (bytes > 0).then(|| format!("{mnemonic} sp, sp, #{bytes}"));
        let saved = |mnemonic: &'static str| {
            (SCRATCH..self.holders.len()).step_by(2).map(move |first| {
                let offset = 8 * (slots + first - SCRATCH);
                format!("{mnemonic} {}, {}, [sp, #{offset}]", name(first), name(first + 1))
            })
        };
        // The hint is BTI C, the landing pad of an indirect call. Older processors ignore it.
        (["hint #34".to_owned()].into_iter())
            .chain(frame("sub"))
            .chain(saved("stp"))
            .chain(self.lines.iter().cloned())
            .chain(saved("ldp"))
            .chain(frame("add"))
            .chain(["ret".to_owned()])
            .collect()
    }

    fn register_of(&self, word: Word) -> Option<usize> {
        self.holders.iter().position(|&holder| holder == Some(word))
    }

    fn next_use(&self, word: Word) -> Option<usize> {
        self.uses.get(&word)?.last().copied()
    }

    fn finish_use(&mut self, word: Word) {
        self.uses.entry(word).or_default().pop();
        if self.next_use(word).is_none() {
            let places = self.holders.iter_mut().chain(&mut self.slots);
            places.filter(|place| **place == Some(word)).for_each(|place| *place = None);
        }
    }

    /// The name of a register that holds the word.
    fn source(&mut self, word: Word) -> String {
        if word == ZERO {
            return "xzr".to_owned();
        }
        if let Some(register) = self.register_of(word) {
            return name(register);
        }
        let target = name(self.take(word));
        match word {
            Word::Result(_) => {
                let slot = self.slots.iter().position(|&slot| slot == Some(word));
                let offset = 8 * slot.expect("a result is made before it is read");
                self.lines.push(format!("ldr {target}, [sp, #{offset}]"));
            }
            Word::Constant(value) => {
                let parts = (0..64).step_by(16).map(|shift| (value >> shift & 0xffff, shift));
                for (index, (part, shift)) in parts.filter(|part| part.0 != 0).enumerate() {
                    let mnemonic = if index == 0 { "movz" } else { "movk" };
                    self.lines.push(format!("{mnemonic} {target}, #{part:#x}, lsl #{shift}"));
                }
            }
            Word::Memory(argument, index) => {
                let next = Word::Memory(argument, index + 1);
                let is_wanted = self.next_use(next).is_some() && self.register_of(next).is_none();
                let load = match is_wanted && self.free().is_some() {
                    true => format!("ldp {target}, {}", name(self.take(next))),
                    false => format!("ldr {target}"),
                };
                self.lines.push(format!("{load}, [x{argument}, #{}]", 8 * index));
            }
        }
        target
    }

    fn free(&self) -> Option<usize> {
        let is_pointer = |register| self.pointer_ends.get(&register) >= Some(&self.position);
        (0..self.holders.len()).find(|&r| self.holders[r].is_none() && !is_pointer(r))
    }

    fn take(&mut self, word: Word) -> usize {
        let register = self.free().unwrap_or_else(|| self.evict());
        self.holders[register] = Some(word);
        register
    }

    /// Only a result has to be saved, and only once.
    fn evict(&mut self) -> usize {
        let held = self.holders.iter().enumerate().filter_map(|(r, word)| Some((r, (*word)?)));
        let (register, word) =
            held.max_by_key(|&(_, word)| self.next_use(word)).expect("every register is held");
        if matches!(word, Word::Result(_)) && !self.slots.contains(&Some(word)) {
            let slot = self.slots.iter().position(Option::is_none).unwrap_or(self.slots.len());
            self.slots.resize(self.slots.len().max(slot + 1), None);
            self.slots[slot] = Some(word);
            self.lines.push(format!("str {}, [sp, #{}]", name(register), 8 * slot));
        }
        register
    }
}
