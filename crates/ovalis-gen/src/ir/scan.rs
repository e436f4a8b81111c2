//! A table look-up in the vector registers, spread through other code.
//!
//! Carry chains leave a processor's vector units idle. Alone, a look-up takes a third as long as
//! the point addition that it feeds. Between the instructions of the one before, it is nearly free.

use super::{Address, Code, Instruction, Op, Value};

/// A step of a look-up. The steps have registers of their own, and keep the flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scan {
    /// Starts at entry 0. The index to look for is the low half of the word at the address a.
    Start,
    /// Reads this part of an entry from the address a, and keeps it unless the index is past.
    Take(usize),
    Next,
    /// Writes this part of what was kept to the address a.
    Give(usize),
    End,
}

impl Scan {
    /// The words in one part of an entry.
    pub const PART: usize = 4;
}

impl Code {
    /// Runs `body`, and meanwhile reads all of a table. Afterwards `out` has the entry of `words`
    /// words whose number was at `index`.
    pub fn while_looking_up(
        &mut self,
        [out, table, index]: [Address; 3],
        [entries, words]: [usize; 2],
        body: impl FnOnce(&mut Self),
    ) {
        assert!(words.is_multiple_of(Scan::PART));
        let step = |scan, place: Option<Address>| Instruction {
            op: Op::Scan(scan),
            outputs: Vec::new(),
            inputs: place.map(Value::Address).into_iter().collect(),
        };
        let parts = |scan: fn(usize) -> Scan, entry: Address| {
            let part = move |part| step(scan(part), Some(entry.skip(part * Scan::PART)));
            (0..words / Scan::PART).map(part)
        };
        let read = |entry| parts(Scan::Take, table.skip(entry * words));
        let reads = (0..entries).flat_map(|entry| read(entry).chain([step(Scan::Next, None)]));
        let mut reads = Vec::from_iter(reads).into_iter();

        self.instructions.push(step(Scan::Start, Some(index)));
        let (start, count) = (self.instructions.len(), reads.len());
        body(self);
        let work = self.instructions.split_off(start);
        let due = |done: usize| done * count / work.len();
        for (done, instruction) in work.iter().enumerate() {
            self.instructions.push(instruction.clone());
            self.instructions.extend(reads.by_ref().take(due(done + 1) - due(done)));
        }
        self.instructions.extend(parts(Scan::Give, out).chain([step(Scan::End, None)]));
    }
}
