//! The iterator behind every `_batch` call.
//!
//! It takes a chunk of items, and offers those on one curve to the vector lanes together. The lanes
//! answer only the plain cases. Every other item goes through the call for one item, and so gets
//! exactly its result or error.

#[cfg(test)]
mod tests;

use core::array::from_fn;
use core::iter::Fuse;
use core::ptr::from_ref;

use crate::arch::scrubbed_to;
use crate::curve::Domain;
use crate::tuning::{BATCH_ITEMS, HAS_LANES};
use crate::{CurveRef, Result};

/// The stack that the lanes take at most, with a margin. `examples/wiping.rs` checks it.
const STACK_BYTES: usize = 160 * 1024;

/// The stack in which items and results are moved, above any operation's own wipe.
const MOVING_BYTES: usize = 4 * 1024;

/// Which object an item's curve is. Equal curves may differ in their back ends and tables.
pub type CurveId = *const Domain;

/// Takes the result for the item at a position.
pub type Put<'a, T> = &'a mut dyn FnMut(usize, Result<T>);

/// One kind of operation.
pub trait Job<Item> {
    type Output: Clone;
    const IS_SECRET: bool;

    /// The item's curve, unless the item must go alone.
    fn curve(item: &Item) -> Option<CurveId>;

    /// Gives the results that it can for up to [`BATCH_ITEMS`] items on one curve.
    fn together(items: &[&Item], put: Put<Self::Output>);

    fn alone(item: &Item) -> Result<Self::Output>;
}

/// The curve, unless it has a setting. The lanes have no countermeasures, and use no coprocessor.
pub fn plain(curve: &impl CurveRef) -> Option<CurveId> {
    let is_plain = curve.hardening().is_none() && curve.order_coprocessor().is_none();
    is_plain.then_some(from_ref(curve.domain()))
}

/// A value for each item of a chunk, and the filler in the places that are left over.
pub fn for_each<'a, I, T>(
    items: &'a [I],
    filler: impl Fn() -> T,
    mut value: impl FnMut(&'a I) -> T,
) -> [T; BATCH_ITEMS] {
    from_fn(|index| items.get(index).map_or_else(&filler, &mut value))
}

/// The results, in the order of the items.
pub fn run<J: Job<I::Item>, I: Iterator>(
    _: J,
    items: I,
) -> impl Iterator<Item = Result<J::Output>> {
    let (waiting, results) = (from_fn(|_| None), from_fn(|_| None));
    Batch::<J, I> { items: items.fuse(), waiting, results, next: 0, len: 0 }
}

struct Batch<J: Job<I::Item>, I: Iterator> {
    items: Fuse<I>,
    waiting: [Option<I::Item>; BATCH_ITEMS],
    results: [Option<Result<J::Output>>; BATCH_ITEMS],
    /// The places from `next` up to `len` are still to be given out.
    next: usize,
    len: usize,
}

impl<J: Job<I::Item>, I: Iterator> Batch<J, I> {
    fn take_chunk(&mut self) {
        (self.next, self.len) = (0, 0);
        for (place, item) in self.waiting.iter_mut().zip(&mut self.items) {
            *place = Some(item);
            self.len += 1;
        }
    }

    fn give(&mut self) -> Option<Result<J::Output>> {
        if self.next == self.len {
            self.take_chunk();
            match HAS_LANES && self.len > 1 {
                true if J::IS_SECRET => scrubbed_to::<STACK_BYTES, _>(|| self.compute_chunk()),
                true => self.compute_chunk(),
                false => {}
            }
        }
        let (item, result) = (self.waiting.get_mut(self.next)?, self.results.get_mut(self.next)?);
        #[cfg(test)]
        tests::count(item.is_some() && result.is_none());
        // Dropping a secret in its place wipes it. Moving it out would leave a copy there.
        let given = match result {
            Some(result) => result.clone(),
            None => J::alone(item.as_ref()?),
        };
        (*item, *result) = (None, None);
        self.next += 1;
        Some(given)
    }

    #[inline(never)]
    fn compute_chunk(&mut self) {
        let mut curves = self.waiting.each_ref().map(|item| item.as_ref().and_then(J::curve));
        for first in 0..self.len {
            let (Some(curve), Some(item)) = (curves[first], &self.waiting[first]) else { continue };
            let (mut group, mut places, mut len) = ([item; BATCH_ITEMS], [0; BATCH_ITEMS], 0);
            for (place, (other, item)) in curves.iter_mut().zip(&self.waiting).enumerate() {
                if let Some((_, item)) = other.take_if(|other| *other == curve).zip(item.as_ref()) {
                    (group[len], places[len]) = (item, place);
                    len += 1;
                }
            }
            if len > 1 {
                J::together(&group[..len], &mut |at, result| {
                    self.results[places[at]] = Some(result)
                });
            }
        }
    }
}

impl<J: Job<I::Item>, I: Iterator> Iterator for Batch<J, I> {
    type Item = Result<J::Output>;

    fn next(&mut self) -> Option<Self::Item> {
        if J::IS_SECRET { scrubbed_to::<MOVING_BYTES, _>(|| self.give()) } else { self.give() }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let ((least, most), waiting) = (self.items.size_hint(), self.len - self.next);
        (least.saturating_add(waiting), most.and_then(|most| most.checked_add(waiting)))
    }
}

/// Pairs each new key with the public key that the job gives for it.
#[cfg(feature = "std")]
pub struct WithPublicKey<J>(pub J);

#[cfg(feature = "std")]
impl<K: Clone, P: Clone, J: for<'a> Job<&'a K, Output = P>> Job<Result<K>> for WithPublicKey<J> {
    type Output = (K, P);
    const IS_SECRET: bool = true;

    fn curve(key: &Result<K>) -> Option<CurveId> {
        J::curve(&key.as_ref().ok()?)
    }

    fn together(keys: &[&Result<K>], put: Put<(K, P)>) {
        // An error has no curve, so none of these is one.
        let Ok(first) = keys[0] else { return };
        let all = for_each(keys, || first, |&key| key.as_ref().unwrap_or(first));
        J::together(&all.each_ref()[..keys.len()], &mut |position, public| {
            put(position, public.map(|public| (all[position].clone(), public)))
        });
    }

    fn alone(key: &Result<K>) -> Result<(K, P)> {
        let key = key.as_ref().map_err(Clone::clone)?;
        J::alone(&key).map(|public| (key.clone(), public))
    }
}
