//! Kernels that choose between elements, or bring them into lanes. Each lane has its own secret mask
//! or index, so they read every candidate.

use super::Writer;
use super::linear::{Finish, Sum};
use crate::ir::{LaneOp, Op, Value, ZERO};

/// The number of entries that [`lookup`] chooses among.
pub const LOOKUP_ENTRIES: usize = 8;
/// The number of entries that [`scan`] chooses among.
pub const SCAN_ENTRIES: usize = 32;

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

/// The inputs are an index, and a row of a table whose entries have so many plain words. Vector j of
/// the output gets, in each lane, word j of the entry that its index names.
pub fn scan(w: &mut Writer, entry_words: usize) {
    let (index, row) = (vector(w, 0), w.code.argument(3));
    // Each pass takes as many words as stay in registers, beside the index, a mask and a candidate.
    let passes = entry_words.div_ceil(w.code.features.registers - 4);
    for words in Vec::from_iter(0..entry_words).chunks(entry_words.div_ceil(passes)) {
        let (mut held, mut starts) = (Vec::new(), (0..).step_by(entry_words));
        matches(w, index, SCAN_ENTRIES, |w, mask| {
            let start: usize = starts.next().expect("the range is endless");
            let blended = |(place, word): (usize, &usize)| {
                let candidate = w.lane(LaneOp::Splat(start + word), &[row]);
                held.get(place)
                    .map_or(candidate, |&held| w.lane(LaneOp::Blend, &[held, mask, candidate]))
            };
            held = words.iter().enumerate().map(blended).collect();
        });
        w.code.store(w.code.pointee(0).skip(words[0]), &held);
    }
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
