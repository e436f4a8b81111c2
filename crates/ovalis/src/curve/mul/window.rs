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

    let count = streams[0].count;
    for index in (0..count).rev() {
        let reach = streams[0].reach(index, streams.len() > 1);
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
