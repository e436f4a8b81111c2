//! Scalar multiplication on any form of curve, one algorithm to a file.
//!
//! Each leaves its result in `sum`, which starts as the neutral point. An addition is called
//! *exceptional* if its operands are equal or opposite, or one is neutral. The fast formulas may
//! fail then, so an algorithm uses them only where it can rule that out.

pub mod bitwise;
pub mod fixed_base;
#[cfg_attr(not(lanes), allow(dead_code, reason = "this target has no such kernels"))]
pub mod lanes;
mod lattice;
mod law;
mod multiplier;
pub mod window;
pub mod wnaf_vartime;

pub use lattice::Lattice;
pub use law::{Entry, GroupLaw};
pub use multiplier::{Digit, Multiplier, MultiplierWords, OddDigits};

use self::window::COLUMNS;
use super::{Coordinates, Term};
use crate::field::Field;
use crate::int::{Modulus, Uint};
use crate::tuning::{MAX_TERMS, SMALL_STACK, SMALLEST_CODE};

/// The sum of the terms, whose points `import` brings into the law's coordinates.
#[inline(always)]
pub fn sum_vartime<L: GroupLaw<K>, const K: usize>(
    law: &L,
    sum: &mut L::Point,
    order: &Modulus,
    terms: &[Term; 2],
    import: impl Fn(&mut Entry<L, K>, &Coordinates),
) {
    let [first, second] = terms;
    match (first.table, second.table) {
        (Some(of_first), Some(of_second)) => fixed_base::sum_vartime(
            law,
            sum,
            order,
            [(first.scalar, of_first), (second.scalar, of_second)],
        ),
        _ if SMALLEST_CODE => {
            let points = &mut law.field().zero_table();
            import(&mut points[0], first.point);
            import(&mut points[1], second.point);
            bitwise::signed_sum_vartime(law, sum, order, [first.scalar, second.scalar], points)
        }
        // The first point has a table, so only the second needs multiples on the stack. This case
        // costs another copy of the code, so it is compiled only where stack is scarce.
        (Some(_), _) if SMALL_STACK => {
            wnaf_vartime::sum::<L, K, 2, COLUMNS>(law, sum, order, terms, import)
        }
        _ => wnaf_vartime::sum::<L, K, 2, { 2 * COLUMNS }>(law, sum, order, terms, import),
    }
}

/// The sum of at most [`MAX_TERMS`] terms, with `import` as in `sum_vartime`.
pub fn long_sum_vartime<L: GroupLaw<K>, const K: usize>(
    law: &L,
    order: &Modulus,
    terms: &[Term],
    import: impl Fn(&mut Entry<L, K>, &Coordinates),
) -> L::Point {
    law.computed(|sum| {
        wnaf_vartime::sum::<L, K, MAX_TERMS, { MAX_TERMS * COLUMNS }>(
            law, sum, order, terms, import,
        )
    })
}

/// kP by double-and-add, for a point of any order.
pub fn double_and_add_vartime<L: GroupLaw<K>, const K: usize>(
    law: &L,
    k: &Uint,
    point: &Entry<L, K>,
) -> L::Point {
    law.computed(|sum| bitwise::sum_vartime(law, sum, k.bits_vartime(), &[(k, point)]))
}
