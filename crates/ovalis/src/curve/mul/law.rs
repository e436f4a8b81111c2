//! What a scalar multiplier needs from a form of curve.

use super::{Digit, Lattice};
use crate::field::Field;
use crate::int::{Choice, Uint, Word};

/// A precomputed point, as `K` field elements.
pub type Entry<L, const K: usize> = [<<L as GroupLaw<K>>::Field as Field>::Element; K];

/// A group law with two kinds of point: a running sum, and the entries that are added to it.
/// The multipliers never make a neutral entry.
pub trait GroupLaw<const K: usize> {
    type Field: Field;
    /// A running sum, in projective coordinates of some kind.
    type Point;

    fn field(&self) -> &Self::Field;

    fn neutral(&self) -> Self::Point;

    fn lift(&self, entry: &Entry<Self, K>) -> Self::Point;

    /// [`lift`](Self::lift) in place.
    #[inline]
    fn assign(&self, point: &mut Self::Point, entry: &Entry<Self, K>) {
        *point = self.lift(entry);
    }

    /// Runs a multiplication on a sum that starts neutral, and returns the sum. Multiplications
    /// work in place, since moving a point costs a microcontroller stack.
    #[inline(always)]
    fn computed(&self, multiplier: impl FnOnce(&mut Self::Point)) -> Self::Point {
        let mut sum = self.neutral();
        multiplier(&mut sum);
        sum
    }

    /// The entry for a point that is not neutral.
    fn normalize(&self, point: &Self::Point) -> Entry<Self, K>;

    /// Rescales the coordinates by a field element that is not zero.
    fn randomize(&self, point: &mut Self::Point, factor: &Uint);

    /// P = 2^times P, for any P in the subgroup and any `times`.
    fn double(&self, point: &mut Self::Point, times: usize);

    #[inline(always)]
    fn double_vartime(&self, point: &mut Self::Point, times: usize) {
        self.double(point, times);
    }

    /// P = P + Q, where P is none of Q, -Q and the neutral point.
    fn add_distinct(&self, point: &mut Self::Point, entry: &Entry<Self, K>);

    /// P = P + Q, for any P in the subgroup.
    fn add(&self, point: &mut Self::Point, entry: &Entry<Self, K>);

    fn add_vartime(&self, point: &mut Self::Point, entry: &Entry<Self, K>) {
        self.add(point, entry);
    }

    fn negate_if(&self, entry: &mut Entry<Self, K>, choice: Choice);

    /// Fills the first `count` places with P, 3P, 5P, ..., for a P whose order exceeds 2 * count.
    fn odd_multiples<const N: usize>(
        &self,
        base: &Entry<Self, K>,
        count: usize,
    ) -> [Entry<Self, K>; N];

    /// [`odd_multiples`](Self::odd_multiples) in place, which can save a copy's worth of stack.
    fn fill_odd_multiples<const N: usize>(
        &self,
        table: &mut [Entry<Self, K>; N],
        base: &Entry<Self, K>,
        count: usize,
    ) {
        *table = self.odd_multiples(base, count);
    }

    /// How to split a scalar, if the curve has an endomorphism of order 3.
    fn lattice(&self) -> Option<&Lattice> {
        None
    }

    /// Q = lambda Q, on a curve that has a lattice.
    fn endomorphism(&self, _entry: &mut Entry<Self, K>) {}

    /// P = P + Q or P - Q, with a secret sign. If `is_distinct`, P is none of Q, -Q and neutral.
    /// It may leave the entry negated.
    #[inline]
    fn add_signed(
        &self,
        point: &mut Self::Point,
        entry: &mut Entry<Self, K>,
        negative: Choice,
        is_distinct: bool,
    ) {
        self.negate_if(entry, negative);
        if is_distinct { self.add_distinct(point, entry) } else { self.add(point, entry) }
    }

    /// For each of the `rows`, which have 32 entries: adds or subtracts an entry, and meanwhile looks
    /// up the next one in that row. The first entry and its sign are given. A law that has no fused
    /// routine for this returns false, and does nothing.
    #[inline(always)]
    fn add_rows<'a>(
        &self,
        _point: &mut Self::Point,
        _entry: &Entry<Self, K>,
        _negative: Choice,
        _rows: impl Iterator<Item = (&'a [Word], Digit)>,
    ) -> bool {
        false
    }

    /// P = P + Q or P - Q. It may leave the entry negated.
    #[inline(always)]
    fn add_signed_vartime(
        &self,
        point: &mut Self::Point,
        entry: &mut Entry<Self, K>,
        negative: bool,
    ) {
        if negative {
            self.negate_if(entry, Choice::YES);
        }
        self.add_vartime(point, entry);
    }

    /// The number of words that an entry takes in a table.
    fn entry_words(&self) -> usize {
        K * self.field().stored_words()
    }

    fn store(&self, out: &mut [Word], entry: &Entry<Self, K>) {
        let f = self.field();
        out.chunks_mut(f.stored_words().max(1))
            .zip(entry)
            .for_each(|(out, element)| f.store(out, element));
    }

    /// Reads entry `column` of a row of a table. The column is public.
    fn load(&self, out: &mut Entry<Self, K>, row: &[Word], column: usize) {
        let (f, len) = (self.field(), self.field().stored_words());
        for (index, out) in out.iter_mut().enumerate() {
            f.load(
                out,
                row.get((column * K + index) * len..)
                    .and_then(|rest| rest.get(..len))
                    .unwrap_or_default(),
            );
        }
    }
}
