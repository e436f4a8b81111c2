//! kP for a secret k and any point of order n: a fixed window over odd signed digits.

use zeroize::Zeroizing;

use super::multiplier::OddDigits;
use super::{Entry, GroupLaw, Multiplier};
use crate::field::Field;
use crate::int::{Modulus, Uint};
use crate::tuning::WINDOW;

/// How many odd multiples of the point a digit can select.
pub(super) const COLUMNS: usize = 1 << (WINDOW - 1);

/// sum = k * point. It overwrites `point` with each entry that it looks up, to save stack.
#[inline(always)]
pub fn mul<L: GroupLaw<K>, const K: usize>(
    law: &L,
    sum: &mut L::Point,
    order: &Modulus,
    k: &Multiplier,
    point: &mut Entry<L, K>,
) {
    // With 2^window < n, no entry is neutral.
    let window = WINDOW.min(order.bits() - 1);
    let columns = 1 << (window - 1);
    let mut table = law.field().zero_table::<K, COLUMNS>();
    law.fill_odd_multiples(&mut table, point, columns);
    let (table, entry) = (&table[..columns.min(COLUMNS)], point);

    // A blinded scalar is not split: splitting reduces it, which would undo the blinding.
    let (halves, mut storage);
    let streams: &[OddDigits] = match law.lattice().filter(|_| k.bits <= order.bits()) {
        Some(lattice) => {
            let scalar = Zeroizing::new(Uint::from_words(k.words));
            halves = Zeroizing::new(lattice.split(&scalar, order));
            &halves.each_ref().map(|half| OddDigits::signed(half.words(), lattice.bits, window))
        }
        None => {
            storage = Zeroizing::new([0; _]);
            &[OddDigits::new(&mut storage, k, order, window)]
        }
    };

    let OddDigits { bits, count, .. } = streams[0];
    for index in (0..count).rev() {
        // The sum is mP and the entry dP, with |m| >= 2^window > |d|. The addition is exceptional
        // only if n divides m, m + d or m - d. None of them is zero. Each is below 2^length in
        // size, because m + d, which is the scalar's top part, and 2|d| are below 2^(length - 1).
        // For a split scalar, n would have to divide a norm that is not zero and is below 3 *
        // 4^length.
        let length = (bits - index * window).max(window + 1) + 1;
        let reach = if streams.len() > 1 { 2 * length + 2 } else { length };
        for (half, digits) in streams.iter().enumerate() {
            let digit = digits.digit(index);
            law.field().lookup(entry, table, digit.column);
            law.negate_if(entry, digit.negative);
            if half > 0 {
                law.endomorphism(entry);
            } else if index + 1 < count {
                law.double(sum, window);
            } else {
                law.assign(sum, entry);
                k.randomizer.inspect(|factor| law.randomize(sum, factor));
                continue;
            }
            if reach < order.bits() { law.add_distinct(sum, entry) } else { law.add(sum, entry) }
        }
    }
}
