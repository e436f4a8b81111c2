//! Numbers of up to 8192 bits, whose length is known only at run time.
//!
//! Lengths are public. Nothing else shows in the time or the addresses, except in `_vartime`
//! functions.

mod lanes;
mod natural;
mod prime;
mod ring;

pub use natural::Natural;
pub use prime::{has_small_factor, is_divisible, is_probable_prime};
pub use ring::Ring;

pub use crate::tuning::MAX_LONG_BITS as MAX_BITS;

const MAX_WORDS: usize = super::words_for(MAX_BITS);
