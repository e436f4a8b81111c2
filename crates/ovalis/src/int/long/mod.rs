//! Numbers of up to 8192 bits, whose length is known only at run time.
//!
//! Lengths are public. Nothing else shows in the time or the addresses, except in `_vartime`
//! functions.

#[cfg(x86_64_kernels)]
mod lanes;
mod natural;
mod prime;
mod ring;

pub use natural::Natural;
pub use prime::{has_small_factor, is_divisible, is_probable_prime};
pub use ring::Ring;

/// The size of the longest number. `OVALIS_MAX_RSA_BITS` lowers it on bare metal.
pub const MAX_BITS: usize = match usize::from_str_radix(env!("OVALIS_MAX_LONG_BITS"), 10) {
    Ok(bits) => bits,
    Err(_) => panic!("the build script writes a number"),
};
const MAX_WORDS: usize = super::words_for(MAX_BITS);
