//! The walks over a scalar's digits, with a scalar of its own in each lane.
//!
//! To subtract an entry they negate the running sum, add, and leave the sum negated until the sign
//! changes again. That is one element to change, and it is in the field's own form.

use core::array::from_fn;

use super::{Digit, Multiplier, MultiplierWords, OddDigits};
use crate::arch::lanes::Entries;
use crate::curve::{Geometry, Table};
use crate::field::lanes::{Each, Element, LOOKUP_ENTRIES, LaneField, MAX_LANES, Vector};
use crate::int::{Modulus, Uint, Word};

/// The items of a vector, one for each lane. Lanes that are left over repeat the last.
pub fn spread<'a, T, U>(items: &'a [T], part: impl Fn(&'a T) -> U) -> Each<U> {
    from_fn(|lane| part(&items[lane.min(items.len() - 1)]))
}

/// Room for the odd forms of a vector's scalars.
pub struct Recoding(Each<MultiplierWords>);

impl Recoding {
    pub const BLANK: Self = Self([[0; _]; _]);

    /// The digits of scalars that are no longer than the order.
    pub fn digits(
        &mut self,
        k: &Each<&Uint>,
        order: &Modulus,
        window: usize,
    ) -> Each<OddDigits<'_>> {
        let mut k = k.iter().map(|k| Multiplier::residue(k, order));
        let mut next = || k.next().unwrap_or(Multiplier::residue(&Uint::ONE, order));
        self.0.each_mut().map(|storage| OddDigits::new(storage, &next(), order, window))
    }
}

/// One digit of each lane's scalar.
pub struct Step {
    /// The place of the digit's size among 1, 3, 5, ..., and that less [`LOOKUP_ENTRIES`].
    pub columns: [Vector; 2],
    /// Where the sum must change its sign before the entry is added.
    pub flip: Vector,
}

/// The lanes in which the running sum is negated.
pub struct Signs(pub Vector);

impl Signs {
    pub const NONE: Self = Self(Vector::ZERO);

    /// The step for a digit of each lane, which the caller goes on to take.
    #[inline]
    pub fn step(&mut self, f: &LaneField, digit: impl Fn(usize) -> Digit) -> Step {
        let mut step = Step { columns: [Vector::ZERO; 2], flip: Vector::ZERO };
        for lane in 0..f.lanes().min(MAX_LANES) {
            let Digit { column, negative } = digit(lane);
            step.columns[0].0[lane] = column;
            step.columns[1].0[lane] = column.wrapping_sub(LOOKUP_ENTRIES as Word);
            step.flip.0[lane] =
                core::mem::replace(&mut self.0.0[lane], negative.mask()) ^ negative.mask();
        }
        step
    }
}

/// The tables that a multiplication reads.
#[derive(Clone, Copy)]
pub enum Rows<'a> {
    /// One for all the lanes, whose scalars may be secret.
    Shared(Table<'a>),
    /// One for each lane. The scalars are public.
    Vartime(&'a Each<Table<'a>>),
}

/// Calls `add` with each digit's entry and with [`Step::flip`], from the lowest digit up. Its first
/// argument is how many bits the digits so far span.
pub fn for_each_row<const K: usize>(
    f: &LaneField,
    signs: &mut Signs,
    (k, order): (&Each<&Uint>, &Modulus),
    rows: Rows,
    mut add: impl FnMut(usize, &[Element; K], &Vector),
) {
    let (window, len) = (Geometry::FAST.window, f.entry_words::<K>());
    let mut recoding = Recoding::BLANK;
    let digits = recoding.digits(k, order, window);
    let (mut words, mut entry) = (Entries::ZERO, [Element::ZERO; K]);
    let mut read = |index: usize, words: &mut Entries| {
        let Step { columns: [columns, _], flip } = signs.step(f, |lane| digits[lane].digit(index));
        match rows {
            Rows::Shared(table) => f.scan::<K>(words, table.row(index, len), &columns),
            Rows::Vartime(tables) => (0..f.lanes()).for_each(|lane| {
                let start = columns.0[lane] as usize * len;
                f.place(words, lane, &tables[lane].row(index, len)[start..start + len]);
            }),
        }
        flip
    };
    // Each row is read a turn early. A vector that was just written word by word is slow to load.
    let mut next = read(0, &mut words);
    for index in 1..=digits[0].count {
        let flip = next;
        f.unpack(&mut entry, &words);
        if index < digits[0].count {
            next = read(index, &mut words);
        }
        add(index * window, &entry, &flip);
    }
}
