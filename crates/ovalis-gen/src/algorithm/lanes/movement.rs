//! Kernels that choose between elements, or bring them into lanes. Each lane has its own secret mask
//! or index, so they read every candidate.

use super::Writer;
use super::linear::{Finish, Sum};
use crate::ir::{LaneOp, Op, Value, ZERO};

/// The number of entries that [`lookup`] chooses among.
pub const LOOKUP_ENTRIES: usize = 8;
/// The number of entries that [`scan`] chooses among, and how many words it reads of each.
pub const SCAN_ENTRIES: usize = 32;
pub const SCAN_WORDS: usize = 8;

/// The one vector that an argument points to.
fn vector(w: &mut Writer, input: usize) -> Value {
    w.code.load(w.input(input)[0])
}

fn blend(w: &mut Writer, mask: Value, when_set: &[Value], otherwise: &[Value]) -> Vec<Value> {
    let limbs = when_set.iter().zip(otherwise);
    limbs.map(|(&a, &b)| w.lane(LaneOp::Blend, &[b, mask, a])).collect()
}

/// The inputs are a mask, a and b. The result is a where the mask is set, and else b.
pub fn select(w: &mut Writer) -> Vec<Value> {
    let mask = vector(w, 0);
    blend(w, mask, &w.input(1), &w.input(2))
}

/// The inputs are a, which is carried and has at most this size, and a mask. The output is the
/// same, but -a where the mask is set.
pub fn negate_if(w: &mut Writer, size: u32) {
    let finish = Finish::Carried;
    let negated = Sum { coefficients: vec![-1], offset: [size, 1], is_halved: false, finish };
    let (negated, mask) = (negated.limbs(w), vector(w, 1));
    let limbs = blend(w, mask, &negated, &w.input(0));
    w.output(&limbs);
}

/// The masks that say where an index is 0, 1, 2, ...
fn matches(w: &mut Writer, index: Value, count: usize, mut visit: impl FnMut(&mut Writer, Value)) {
    let (one, mut position) = (w.literal(1), w.code.word(Op::Copy, &[ZERO]));
    for _ in 0..count {
        let mask = w.lane(LaneOp::Equal, &[index, position]);
        position = w.add(position, one);
        visit(w, mask);
    }
}

/// The inputs are an index, and an array of entries of so many elements. A lane of the output gets the
/// entry that its index names, and keeps its value if there is none.
pub fn lookup(w: &mut Writer, elements: usize) {
    let (index, mut masks) = (vector(w, 0), Vec::new());
    matches(w, index, LOOKUP_ENTRIES, |_, mask| masks.push(mask));
    let (out, table, format) = (w.code.pointee(0), w.code.pointee(3), w.format);
    let starts = (0..elements).map(|element| element * format.stride());
    for limb in starts.flat_map(|start| start..start + format.limbs) {
        let chosen = masks.iter().enumerate().fold(out.word(limb), |held, (entry, &mask)| {
            let candidate = table.word(entry * elements * format.stride() + limb);
            w.lane(LaneOp::Blend, &[held, mask, candidate])
        });
        w.code.store(out.skip(limb), &[chosen]);
    }
}

/// The inputs are an index, a row of a table of plain words, and the bytes from one entry to the
/// next. Vector j of the output gets, in each lane, word j of the entry that its index names.
pub fn scan(w: &mut Writer) {
    let (index, [.., entry, stride]) = (vector(w, 0), w.code.arguments::<5>());
    let mut held = [ZERO; SCAN_WORDS];
    matches(w, index, SCAN_ENTRIES, |w, mask| {
        let is_first = held[0] == ZERO;
        if !is_first {
            w.code.run(Op::Lane(LaneOp::Advance), &[entry, stride]);
        }
        for (word, held) in held.iter_mut().enumerate() {
            let candidate = w.lane(LaneOp::Splat(word), &[entry]);
            *held =
                if is_first { candidate } else { w.lane(LaneOp::Blend, &[*held, mask, candidate]) };
        }
    });
    w.output(&held);
}

/// The input is a number in words of 64 bits, a vector for each. The output is that number, shifted
/// left by the format's `unpacking_shift`, in limbs.
pub fn unpack(w: &mut Writer) {
    let words = w.code.load_all(&w.code.pointee(2).words(w.format.words()));
    let limbs = limbs_of_words(w, &words);
    w.output(&limbs);
}

pub fn limbs_of_words(w: &mut Writer, words: &[Value]) -> Vec<Value> {
    let (format, bits) = (w.format, w.format.limb_bits());
    let limb = |index: usize| {
        let (start, mut limb) = (index * bits, ZERO);
        for (position, &word) in (format.unpacking_shift()..).step_by(64).zip(words) {
            if position < start + bits && start < position + 64 {
                let part = w.shift_right(word, start.saturating_sub(position));
                let part = w.shift_left(part, position.saturating_sub(start));
                limb = if limb == ZERO { part } else { w.code.word(Op::Or, &[limb, part]) };
            }
        }
        if limb == ZERO { limb } else { w.low_bits(limb, bits) }
    };
    (0..format.limbs).map(limb).collect()
}
