//! One point formula across four lanes, for an operation that has no batch to share them with.
//!
//! A formula has two to four independent products at each step, and these make one *round*. The
//! state is a single element whose lanes are the coordinates. Between rounds, *gathers* form the sums
//! that the next products need, from any lanes of earlier results.
//!
//! Neither the state nor a round's result is carried. That is done once, at the end of a gather.

mod layout;

pub use self::layout::{Layout, PACKED_LANES};
use self::layout::{Move, Source};
use super::linear::{Finish, finished};
use super::plan::{Bound, ONE};
use super::product::Product;
use super::{Constant, ELEMENT_WORDS, Format, Writer, movement};
use crate::ir::{LaneOp, Value};

/// The slack that the state may have. A lane holds four times as much. A loan of this size covers
/// limbs up to so many times B - 1, and that is the bound which is proved.
pub const STATE_SLACK: u64 = 1024;

/// How each gather of a layout starts and ends, so that nothing overflows.
pub struct Tidying {
    /// For each move, a gather's [`Constant::Multiple`] and finish.
    gathers: Vec<([u32; 2], Finish)>,
}

impl Tidying {
    /// The one with the fewest reductions that keeps the state within a size.
    pub fn find(format: &Format, layout: &Layout, size: u64) -> Option<Self> {
        let gathers = layout.moves.iter().filter(|step| matches!(step, Move::Gather(_))).count();
        let mut choices = Vec::from_iter(0..1u32 << gathers);
        choices.sort_by_key(|reduced| reduced.count_ones());
        choices.into_iter().find_map(|reduced| Self::with(format, layout, size * ONE, reduced))
    }

    pub fn reductions(&self) -> usize {
        self.gathers.iter().filter(|gather| gather.1 == Finish::Reduced).count()
    }

    /// `reduced` has a bit for each gather.
    fn with(format: &Format, layout: &Layout, size: u64, mut reduced: u32) -> Option<Self> {
        let (limit, carried) = (format.head_room() * ONE, |size| Bound { size, slack: 1 });
        let (mut bounds, mut gathers) = (Vec::<[Bound; PACKED_LANES]>::new(), Vec::new());
        for (index, step) in layout.moves.iter().enumerate() {
            let bound = |Source { vector, lane }| bounds[vector][lane];
            let (mut gather, is_last) = (([0, 0], Finish::Loose), index + 1 == layout.moves.len());
            let result = match step {
                Move::State { .. } => [Bound { size, slack: STATE_SLACK }; _],
                Move::Operand => [carried(2 * ONE); _],
                Move::Entry { .. } => [carried(limit); _],
                Move::Round(factors) => factors.map(|pair| Bound {
                    size: pair
                        .map_or(0, |[a, b]| format.product_size(bound(a).size, bound(b).size)),
                    slack: Product::MUL.column_slack(format),
                }),
                Move::Gather(sums) => {
                    let sides = sums.each_ref().map(|terms| Bound::of_sides(terms, bound));
                    let most =
                        |part: fn(&Bound) -> u64| sides.iter().map(|side| part(&side[1])).max();
                    // The spare part of the multiple covers what the top limbs have lent.
                    let multiple = most(|bound| bound.size)? / ONE + 1;
                    let loan = most(|bound| bound.slack)?;
                    gather.0 = [multiple as u32, loan as u32];
                    gather.1 = match (reduced & 1 == 1, is_last) {
                        (true, _) => Finish::Reduced,
                        (false, false) => Finish::Carried,
                        (false, true) => Finish::Loose,
                    };
                    reduced >>= 1;
                    let sums = sides.map(|[added, _]| Bound {
                        size: added.size + multiple * ONE,
                        slack: added.slack + loan + 1,
                    });
                    let fits = |sum: &Bound| sum.size <= limit && sum.slack + 2 < 4 * STATE_SLACK;
                    sums.iter().all(fits).then_some(())?;
                    sums.map(|sum| match gather.1 {
                        Finish::Loose => sum,
                        Finish::Carried => carried(sum.size),
                        Finish::Reduced => carried(format.reduced_size(sum, 1)),
                    })
                }
            };
            bounds.push(result);
            gathers.push(gather);
        }
        let is_kept = |bound: &Bound| bound.size <= size && bound.slack <= STATE_SLACK;
        bounds.last()?.iter().all(is_kept).then_some(Self { gathers })
    }
}

/// Writes the formula as one kernel. Its output is the state, and its one input the operand's array.
pub fn write(w: &mut Writer, layout: &Layout, tidying: &Tidying) {
    let (limbs, operand) = (w.format.limbs, w.code.pointee(2));
    let mut vectors = Vec::<Vec<Value>>::new();
    for (step, &(offset, finish)) in layout.moves.iter().zip(&tidying.gathers) {
        vectors.push(match step {
            Move::State { swapped: None } => w.code.pointee(0).words(limbs),
            Move::State { swapped: Some(lanes) } => {
                let (state, mask) = (
                    w.code.pointee(0),
                    w.lane(LaneOp::Splat(ELEMENT_WORDS), &[w.code.argument(2)]),
                );
                let limb = |limb| {
                    let swapped = w.lane(LaneOp::Permute(*lanes), &[limb]);
                    w.lane(LaneOp::Blend, &[limb, mask, swapped])
                };
                state.words(limbs).into_iter().map(limb).collect()
            }
            Move::Operand => operand.words(limbs),
            Move::Entry { elements } => entry(w, *elements),
            Move::Round(factors) => {
                let side = |side: usize| factors.map(|pair| pair.map(|pair| pair[side]));
                w.inputs = vec![assemble(w, &vectors, side(0)), assemble(w, &vectors, side(1))];
                Product { is_carried: false, ..Product::MUL }.limbs(w)
            }
            Move::Gather(sums) => {
                let mut limbs = w.constant(Constant::Multiple(offset[0], offset[1]));
                for layer in layout::layers(sums) {
                    for (sum, &limb) in limbs.iter_mut().zip(&vectors[layer.vector]) {
                        *sum = add_layer(w, *sum, limb, &layer);
                    }
                }
                finished(w, limbs, finish)
            }
        });
    }
    w.output(&vectors[vectors.len() - 1]);
}

/// The bits of the lanes for which a test holds.
fn mask(test: impl Fn(usize) -> bool) -> u8 {
    (0..PACKED_LANES).filter(|&lane| test(lane)).map(|lane| 1 << lane).sum()
}

/// The limbs of a table's entry, whose elements are in plain words: element i in lane i.
fn entry(w: &mut Writer, elements: usize) -> Vec<Value> {
    let (pointer, len) = (w.code.argument(2), w.format.words());
    let word = |index| {
        let first = w.lane(LaneOp::Splat(index), &[pointer]);
        (1..elements).fold(first, |held, lane| {
            let word = w.lane(LaneOp::Splat(lane * len + index), &[pointer]);
            w.lane(LaneOp::PermuteInto(1 << lane, layout::UNMOVED), &[held, word])
        })
    };
    let words = Vec::from_iter((0..len).map(word));
    movement::limbs_of_words(w, &words)
}

/// The element with each lane from its source.
fn assemble(w: &mut Writer, vectors: &[Vec<Value>], sources: [Option<Source>; 4]) -> Vec<Value> {
    let mut limbs = Vec::new();
    for layer in layout::layers(&sources.map(|source| Vec::from_iter(source.map(|s| (s, 1))))) {
        let lanes = mask(|lane| layer.coefficients[lane] != 0);
        let limb = |(index, &limb): (usize, &Value)| match limbs.get(index) {
            Some(&held) => w.lane(LaneOp::PermuteInto(lanes, layer.lanes), &[held, limb]),
            None if layer.lanes == layout::UNMOVED => limb,
            None => w.lane(LaneOp::Permute(layer.lanes), &[limb]),
        };
        limbs = vectors[layer.vector].iter().enumerate().map(limb).collect();
    }
    limbs
}

/// Adds a small multiple of another of the limb's lanes to each lane of the sum, a bit at a time.
fn add_layer(w: &mut Writer, mut sum: Value, limb: Value, layer: &layout::Layer) -> Value {
    let is_moved = layer.lanes != layout::UNMOVED;
    let mut multiple = if is_moved { w.lane(LaneOp::Permute(layer.lanes), &[limb]) } else { limb };
    let largest = layer.coefficients.iter().map(|c| c.unsigned_abs()).max().unwrap_or(1);
    for bit in 0..=largest.ilog2() {
        if bit > 0 {
            multiple = w.code.load(multiple);
            multiple = w.add(multiple, multiple);
        }
        for (sign, op) in [(1, LaneOp::AddInto as fn(u8) -> LaneOp), (-1, LaneOp::SubFrom)] {
            let lanes = mask(|lane| (sign * layer.coefficients[lane]).max(0) >> bit & 1 == 1);
            if lanes != 0 {
                sum = w.lane(op(lanes), &[sum, multiple]);
            }
        }
    }
    sum
}
