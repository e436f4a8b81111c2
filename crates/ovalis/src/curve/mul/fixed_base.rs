//! kP from a table of multiples of P, laid out as [`Geometry`] describes.

use super::multiplier::{Digit, OddDigits};
use super::{Entry, GroupLaw, Multiplier, MultiplierWords};
use crate::arch::{self, Local};
use crate::curve::{Geometry, Table};
use crate::field::Field;
use crate::int::{Modulus, Uint, Word, words_for};
use crate::tuning::ADDS_WHILE_LOOKING_UP;

/// The longest stored entry: three elements of twelve 64-bit words.
const MAX_ENTRY_WORDS: usize = 3 * words_for(12 * 64);

impl Geometry {
    /// Recodes k, as [`OddDigits::new`] does.
    #[inline(always)]
    fn recode<'a>(
        self,
        storage: &'a mut MultiplierWords,
        k: &Multiplier,
        order: &Modulus,
    ) -> OddDigits<'a> {
        let digits = OddDigits::new(storage, k, order, self.window);
        if self.is_comb { digits.combed(self.passes()) } else { digits }
    }

    /// The digit for which a pass reads a row.
    #[inline(always)]
    fn digit(self, digits: &OddDigits, row: usize, pass: usize) -> Digit {
        match self.is_comb {
            true => digits.comb_digit(row, pass, self.passes()),
            false => digits.digit(row * self.passes() + pass),
        }
    }
}

/// Writes the table of `point` into storage of exactly its size. It makes no combs.
pub fn fill<L: GroupLaw<K>, const K: usize>(
    law: &L,
    point: &Entry<L, K>,
    geometry: Geometry,
    out: &mut [Word],
) {
    let (columns, entry_words) = (geometry.columns(), law.entry_words());
    let mut base = law.lift(point);
    for row in out.chunks_mut((columns * entry_words).max(1)) {
        let entries = law
            .odd_multiples::<{ 1 << (Geometry::MAX_WINDOW - 1) }>(&law.normalize(&base), columns);
        row.chunks_mut(entry_words.max(1))
            .zip(&entries)
            .for_each(|(out, entry)| law.store(out, entry));
        law.double(&mut base, geometry.window * geometry.passes());
    }
}

/// kP for a secret k no longer than n. Each look-up reads a whole row, to hide the digit.
#[inline(always)]
pub fn mul<L: GroupLaw<K>, const K: usize>(
    law: &L,
    sum: &mut L::Point,
    order: &Modulus,
    k: &Multiplier,
    table: Table,
) {
    let geometry @ Geometry { window, is_comb, .. } = table.geometry;
    let passes = geometry.passes();
    let mut storage = Local::new([0; _]);
    let digits = geometry.recode(&mut storage, k, order);
    let entry_words = law.entry_words().min(MAX_ENTRY_WORDS);
    let mut words = [0; MAX_ENTRY_WORDS];
    let mut entry = law.field().zeros();

    let (mut highest, mut is_first) = (0, true);
    for pass in (0..passes.min(digits.count)).rev() {
        if !is_first {
            law.double(sum, geometry.stride());
        }
        for (row, index) in (pass..digits.count).step_by(passes).enumerate() {
            let digit = geometry.digit(&digits, row, pass);
            arch::lookup(&mut words[..entry_words], table.row(row, entry_words), digit.column);
            law.load(&mut entry, &words, 0);

            // The sum is mP and the entry dP, each made of other digits. So m, m + d and m - d
            // are signed sums of different powers of two, and none is zero. All are below
            // 2^length. While that is below n, the addition is not exceptional.
            highest = index.max(highest);
            let length = match is_comb {
                true => digits.count * window - pass,
                false => (highest - pass + 1) * window,
            };
            if core::mem::take(&mut is_first) {
                law.negate_if(&mut entry, digit.negative);
                law.assign(sum, &entry);
                k.randomizer.inspect(|factor| law.randomize(sum, factor));
            } else {
                if ADDS_WHILE_LOOKING_UP && row == 1 && geometry == Geometry::FAST {
                    // The last row comes twice, and its second look-up is not used.
                    let rows = (2..digits.count + 1).map(|row| row.min(digits.count - 1));
                    let rows = rows.map(|row| (table.row(row, entry_words), digits.digit(row)));
                    if law.add_rows(sum, &entry, digit.negative, rows) {
                        return;
                    }
                }
                law.add_signed(sum, &mut entry, digit.negative, length < order.bits());
            }
        }
    }
}

/// The sum of two public multiples, sharing the doublings.
pub fn sum_vartime<L: GroupLaw<K>, const K: usize>(
    law: &L,
    sum: &mut L::Point,
    order: &Modulus,
    terms: [(&Uint, Table); 2],
) {
    let [first, second] = &mut [[0; _]; 2];
    let terms = [(first, terms[0]), (second, terms[1])].map(|(storage, (scalar, table))| {
        let k = Multiplier::residue(scalar, order);
        (table.geometry.recode(storage, &k, order), table)
    });
    let last_shift = |(digits, table): &(OddDigits, Table)| {
        (table.geometry.passes().min(digits.count) - 1) * table.geometry.stride()
    };

    let mut entry = law.field().zeros();
    for shift in (0..=last_shift(&terms[0]).max(last_shift(&terms[1]))).rev() {
        for term @ (digits, table) in &terms {
            let (stride, passes) = (table.geometry.stride().max(1), table.geometry.passes().max(1));
            if shift > last_shift(term) || !shift.is_multiple_of(stride) {
                continue;
            }
            let pass = shift / stride;
            for row in 0..digits.count.saturating_sub(pass).div_ceil(passes) {
                let digit = table.geometry.digit(digits, row, pass);
                law.load(&mut entry, table.row(row, law.entry_words()), digit.column as usize);
                law.add_signed_vartime(sum, &mut entry, digit.negative.is_true_vartime());
            }
        }
        law.double_vartime(sum, shift.min(1));
    }
}
