//! Sharing a batch out between the library's batch calls and the single calls.
//!
//! For each kind of key, the items that the front door accepts are staged as jobs, and the results
//! of the library's batch call are filled in. What is left, such as RSA, a stream, or an item that is
//! refused, goes to the single call, which words its error.

use std::ptr;

use ovalis::curve::Domain;

use crate::Result;

/// The results of a batch so far. An item is known by its place in the batch.
pub struct Results<T> {
    results: Vec<Option<Result<T>>>,
    /// The places, with those on one curve together, so that the library finds full lanes.
    order: Vec<usize>,
}

/// The jobs of one batch call, and the place of each.
pub struct Staged<J> {
    pub places: Vec<usize>,
    pub jobs: Vec<J>,
}

impl<T> Results<T> {
    pub fn new<I>(items: &[I], curve: impl Fn(&I) -> Option<&Domain>) -> Self {
        let addresses: Vec<_> = items.iter().map(|item| curve(item).map(ptr::from_ref)).collect();
        Self { results: items.iter().map(|_| None).collect(), order: grouped(&addresses) }
    }

    /// The jobs that `stage` makes, one at a time. Their places are added to `places`.
    pub fn jobs<J>(
        &self,
        places: &mut Vec<usize>,
        mut stage: impl FnMut(usize) -> Option<J>,
    ) -> impl Iterator<Item = J> {
        self.order.iter().filter_map(move |&place| stage(place).inspect(|_| places.push(place)))
    }

    /// All of [`jobs`](Self::jobs), for a batch call that borrows from them.
    pub fn stage<J>(&self, stage: impl FnMut(usize) -> Option<J>) -> Staged<J> {
        // Jobs are large, and growing their list would copy them.
        let (mut places, mut jobs) = (Vec::new(), Vec::with_capacity(self.order.len()));
        jobs.extend(self.jobs(&mut places, stage));
        Staged { places, jobs }
    }

    /// Sets the result at each place, from the batch call's output for it.
    pub fn fill<O>(
        &mut self,
        places: &[usize],
        outputs: impl IntoIterator<Item = O>,
        mut finish: impl FnMut(usize, O) -> Result<T>,
    ) {
        for (&place, output) in places.iter().zip(outputs) {
            self.results[place] = Some(finish(place, output));
        }
    }

    /// Every result, with those that are still missing from the `single` call.
    pub fn complete<I>(self, items: Vec<I>, single: impl Fn(I) -> Result<T>) -> Vec<Result<T>> {
        let both = self.results.into_iter().zip(items);
        both.map(|(result, item)| result.unwrap_or_else(|| single(item))).collect()
    }
}

/// Runs a batch that moves secrets out of the library's iterator, and wipes the copies that this
/// leaves on the stack. The iterator holds a chunk of results.
pub fn moving_secrets<T>(batch: impl FnOnce() -> T) -> T {
    ovalis::scrubbed_to::<{ 128 * 1024 }, T>(batch)
}

fn grouped(addresses: &[Option<*const Domain>]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..addresses.len());
    order.sort_by_key(|&place| addresses[place]);
    order
}
