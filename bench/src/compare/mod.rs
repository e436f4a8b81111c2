//! Checks that the libraries agree on an algorithm, and then races them.

pub mod batch;
mod samples;
pub mod single;

use crate::contender::{Batcher, Contender, Setup};
use crate::limit::Limits;

/// What is timed: a curve or an RSA size, and how Ovalis makes and uses its keys.
pub struct Subject {
    pub label: String,
    /// A new key pair.
    pub generate: Box<dyn Fn() -> Setup>,
    pub ours: Opener<Contender>,
    /// Our batch calls, where they have rows.
    pub batches: Option<Opener<Batcher>>,
    /// The rival of the single calls, where it is Ovalis in another configuration and not the peers.
    pub rival: Option<Named<Open>>,
    pub limit: Box<dyn Fn(&str) -> Limits>,
}

impl Subject {
    /// A count has none.
    fn limits(&self, operation: &str) -> Limits {
        if crate::clock::is_counting() { Limits::default() } else { (self.limit)(operation) }
    }
}

pub type Opener<T> = Box<dyn Fn(&Setup) -> T>;
type Open = fn(&Setup) -> Contender;
type Named<T> = (&'static str, T);

/// Takes one operation from each library that has it.
fn take<L, T>(all: &mut [Named<L>], operation: fn(&mut L) -> &mut Option<T>) -> Vec<Named<T>> {
    all.iter_mut().filter_map(|(name, library)| Some((*name, operation(library).take()?))).collect()
}
