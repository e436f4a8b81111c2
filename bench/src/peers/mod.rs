//! The other libraries, each through its quickest public interface.

mod native;
#[cfg(target_arch = "x86_64")]
mod x86_64;

#[cfg(target_arch = "x86_64")]
pub use x86_64::crypto_mb;

use crate::contender::{Contender, Setup};

/// Every peer that has the algorithm.
pub fn all(setup: &Setup) -> Vec<(&'static str, Contender)> {
    let all = [("aws-lc", native::aws_lc(setup))].into_iter();
    #[cfg(target_arch = "x86_64")]
    let all = all.chain(x86_64::all(setup));
    all.filter_map(|(name, contender)| Some((name, contender?))).collect()
}

#[cfg(not(target_arch = "x86_64"))]
pub fn crypto_mb(_: &Setup) -> Option<(&'static str, crate::contender::Batcher)> {
    None
}
