//! Division by Fermat's little theorem, for the small profile: a tenth of the code of divsteps,
//! and ten times their time.

use zeroize::Zeroizing;

use super::{Uint, bits_at};
use crate::arch::{Word, modular, portable};

/// As [`divide`](super::divide), for a prime m. It always takes constant time.
///
/// A Montgomery product by x^(2^i) R^(1 - 2^i) multiplies by (x/R)^(2^i). Those for the bits of
/// m - 2 make R/x, and a product by 1 takes off the R.
pub fn divide(a: &mut [Word], x: &[Word], m: &[Word], bits: usize) {
    let mut power = Zeroizing::new(Uint::ZERO);
    portable::copy(&mut power.0, x);
    // The exponent m - 2 is formed a bit at a time. This much is still to be subtracted.
    let mut debt: Word = 2;
    for index in 0..bits {
        let digit = bits_at(m, index, 1);
        if (digit ^ debt) & 1 == 1 {
            modular::mul_assign(a, Some(&power.0), m);
        }
        debt = (debt + 1 - digit) / 2;
        modular::mul_assign(&mut power.0, None, m);
    }
    modular::mul_assign(a, Some(&Uint::ONE.0), m);
}
