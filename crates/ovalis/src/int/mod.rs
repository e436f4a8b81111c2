//! Fixed-width integers, secret truth values, and arithmetic modulo a number known at run time.

mod choice;
mod coprocessor;
mod divsteps;
mod fermat;
mod fraction_vartime;
pub(crate) mod long;
mod modulus;
mod primality;
mod uint;

pub use choice::Choice;
pub use coprocessor::{Exponent, ModularCoprocessor};
pub(crate) use divsteps::{Timing, divide, divide_any_size};
pub(crate) use fraction_vartime::Fraction;
pub(crate) use modulus::Modulus;
pub(crate) use primality::{is_prime_vartime, is_square_vartime, jacobi_vartime};
pub use uint::{MAX_BYTES, Uint};
pub(crate) use uint::{bit_at, bits_at, read_be_bytes, read_le_bytes};

pub use crate::arch::{MAX_FIELD_BITS, Word};

/// The number of words that hold this many bits.
pub const fn words_for(bits: usize) -> usize {
    bits.div_ceil(crate::arch::WORD_BITS)
}

/// [`divide`] for a prime m, by the method that suits the target.
#[inline(always)]
pub(crate) fn divide_modulo_prime(
    a: &mut [Word],
    x: &[Word],
    m: &[Word],
    bits: usize,
    timing: Timing,
) {
    if crate::tuning::SMALLEST_CODE {
        fermat::divide(a, x, m, bits)
    } else {
        divide(a, x, m, bits, timing)
    }
}
