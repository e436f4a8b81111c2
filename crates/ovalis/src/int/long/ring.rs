//! Montgomery arithmetic modulo a long odd number.

use zeroize::Zeroize;

use super::{MAX_WORDS, Natural};
use crate::arch::{
    SignedDoubleWord, WORD_BITS, Word, add_row, frame, ifma, long, long_vartime, lookup,
    negated_inverse, portable,
};
use crate::int::{Choice, bits_at, words_for};

/// The words of room for an exponentiation's table of powers. The window narrows to fit it.
const TABLE_WORDS: usize = words_for(8 * crate::tuning::POWER_TABLE_BYTES);
/// Each power is cut into pieces of this many words, and each piece has a table of its own, since
/// [`lookup`] is quickest on short entries.
const COLUMN_WORDS: usize = 16;

/// The integers modulo an odd m > 1, which may be secret. Its length is public.
///
/// Every operand has as many words as m, and R is the word radix to that power. A Montgomery *form*
/// of x is any number below R that equals xR modulo m. It need not be below m, so a chain of
/// multiplications needs no comparison with m.
#[derive(Clone)]
pub struct Ring {
    m: Natural,
    /// R^2 modulo m, below m.
    r2: Natural,
    /// -1/m modulo the word radix.
    inverse: Word,
    bits: usize,
}

/// Multiplies in place, with room for the double-length product.
struct Workspace<'a, const IS_VARTIME: bool = false> {
    ring: &'a Ring,
    wide: [Word; 2 * MAX_WORDS],
}

impl Ring {
    /// The number of words that a modulus of this size is kept in.
    pub fn words_for(bits: usize) -> usize {
        words_for(bits).next_multiple_of(long::BLOCK)
    }

    /// Holds a ring's place, and is of no other use.
    pub fn blank() -> Self {
        Self { m: Natural::zero(0), r2: Natural::zero(0), inverse: 0, bits: 0 }
    }

    fn without_r2(m: Natural, bits: usize) -> Self {
        Self { r2: Natural::zero(m.len()), inverse: negated_inverse(m[0]), m, bits }
    }

    /// For an m of exactly this many bits.
    pub fn new(m: Natural, bits: usize) -> Self {
        let mut ring = Self::without_r2(m, bits);
        let len = ring.len();
        // R^2 is the form of R. Doubling reaches the form of 2^len, and squaring then reaches that
        // of 2^(len * WORD_BITS) = R.
        let mut power = Natural::zero(len);
        power[(bits - 1) / WORD_BITS] = 1 << ((bits - 1) % WORD_BITS);
        for _ in bits - 1..len * WORD_BITS + len {
            power.push_bit(0, &ring.m);
        }
        ring.r2 = (0..WORD_BITS.ilog2()).fold(power, |power, _| ring.mul(&power, &power));
        ring
    }

    /// [`new`](Self::new) by long division, for a public m of at least two words.
    #[inline(never)]
    pub fn new_vartime(m: Natural, bits: usize) -> Self {
        let mut ring = Self::without_r2(m, bits);
        let (len, used) = (ring.len(), words_for(bits));
        let m = &ring.m[..used];
        let mut negated = Natural::zero(used);
        portable::sub(&mut negated, m);
        let top_at =
            |words: &[Word], start| SignedDoubleWord::from(bits_at(words, start, WORD_BITS));
        let divisor = top_at(m, bits - WORD_BITS).cast_unsigned();

        let mut dividend = [0; 2 * MAX_WORDS + 1];
        dividend[2 * len] = 1;
        for start in (0..=2 * len - used).rev() {
            // The estimate from the top bits is at most 2 too large (Knuth, 4.3.1, theorem B).
            let part = &mut dividend[start..=start + used];
            let top = top_at(part, bits) << WORD_BITS | top_at(part, bits - WORD_BITS);
            let quotient = Word::try_from(top.cast_unsigned() / divisor).unwrap_or(Word::MAX);
            let carry = add_row(part, &negated, quotient);
            let mut overdraft = part[used].wrapping_add(carry).wrapping_sub(quotient);
            while overdraft != 0 {
                overdraft = overdraft.wrapping_add(portable::add(part, m).word());
            }
        }
        ring.r2 = Natural::new(&dividend[..used], len);
        ring
    }

    pub fn modulus(&self) -> &Natural {
        &self.m
    }

    pub(super) fn r2(&self) -> &[Word] {
        &self.r2
    }

    pub fn bits(&self) -> usize {
        self.bits
    }

    /// The number of words in an operand.
    pub fn len(&self) -> usize {
        self.m.len()
    }

    fn workspace(&self) -> Workspace<'_> {
        Workspace { ring: self, wide: [0; 2 * MAX_WORDS] }
    }

    /// a * b / R, below m, for a * b < mR. So a residue times a form is a residue.
    pub fn mul(&self, a: &[Word], b: &[Word]) -> Natural {
        let mut product = Natural::new(a, self.len());
        self.workspace().mul(&mut product, b);
        product.reduce_once(Choice::NO, &self.m);
        product
    }

    /// The Montgomery form of a number below R, reduced to below m.
    pub fn form(&self, x: &[Word]) -> Natural {
        self.mul(x, &self.r2)
    }

    /// The residue of a number below mR.
    pub fn reduce(&self, x: &[Word]) -> Natural {
        let (mut workspace, mut divided) = (self.workspace(), Natural::zero(self.len()));
        workspace.wide.iter_mut().zip(x).for_each(|(out, word)| *out = *word);
        workspace.reduce(&mut divided);
        self.form(&divided)
    }

    /// factor * base^exponent, for a factor below m and a public exponent that is not zero.
    /// With `IS_VARTIME`, the other two are public too.
    pub fn times_public_power<const IS_VARTIME: bool>(
        &self,
        factor: &[Word],
        base: &[Word],
        exponent: &[Word],
    ) -> Natural {
        if ifma::EXISTS
            && let Some(product) = super::lanes::times_public_power(self, factor, base, exponent)
        {
            return product;
        }
        let mut workspace = Workspace::<IS_VARTIME> { ring: self, wide: [0; _] };
        let mut base = Natural::new(base, self.len());
        workspace.mul(&mut base, &self.r2);
        let mut power = base.clone();
        for is_set in bits_after_the_first(exponent) {
            workspace.square(&mut power);
            if is_set {
                workspace.mul(&mut power, &base);
            }
        }
        workspace.mul(&mut power, factor);
        power.reduce_once(Choice::NO, &self.m);
        power
    }

    /// A [`power`](Self::power) in each of two rings of one length, side by side if that pays.
    pub fn powers(rings: [&Self; 2], bases: [&[Word]; 2], exponents: [&[Word]; 2]) -> [Natural; 2] {
        if ifma::EXISTS
            && let Some(powers) = super::lanes::powers(rings, bases, exponents)
        {
            return powers;
        }
        [0, 1].map(|index| rings[index].power(bases[index], exponents[index]))
    }

    /// The residue of base^exponent, for a secret exponent no longer than m.
    pub fn power(&self, base: &[Word], exponent: &[Word]) -> Natural {
        if ifma::EXISTS
            && let Some([power]) = super::lanes::powers([self], [base], [exponent])
        {
            return power;
        }
        self.mul(&[1], &self.power_of_form(&self.form(base), exponent))
    }

    /// A form of base^exponent from a form of the base, by fixed windows.
    #[inline(never)]
    fn power_of_form(&self, base: &Natural, exponent: &[Word]) -> Natural {
        frame::wiped(frame::helpers_and::<Natural>(5), || {
            let len = self.len();
            let best = if self.bits >= 2048 { 6 } else { 5 };
            let window = ((TABLE_WORDS / len).ilog2() as usize).min(best);
            let mut storage = [0; TABLE_WORDS];
            let table = &mut storage[..len << window];

            let (mut workspace, mut power) = (self.workspace(), self.form(&[1]));
            for index in 0..1 << window {
                if index > 0 {
                    workspace.mul(&mut power, base);
                }
                let columns = table.chunks_mut(COLUMN_WORDS << window);
                for (column, words) in columns.zip(power.chunks(COLUMN_WORDS)) {
                    column[index * words.len()..][..words.len()].copy_from_slice(words);
                }
            }
            let read = |entry: &mut [Word], position: usize| {
                let digit = bits_at(exponent, position * window, window);
                let columns = table.chunks(COLUMN_WORDS << window);
                for (column, words) in columns.zip(entry.chunks_mut(COLUMN_WORDS)) {
                    lookup(words, column, digit);
                }
            };

            let (top, mut entry) = ((self.bits - 1) / window, Natural::zero(len));
            read(&mut power, top);
            for position in (0..top).rev() {
                read(&mut entry, position);
                (0..window).for_each(|_| workspace.square(&mut power));
                workspace.mul(&mut power, &entry);
            }
            table.iter_mut().zeroize();
            power
        })
    }
}

/// The bits of a public number below its highest set one, from the top.
pub(super) fn bits_after_the_first(number: &[Word]) -> impl Iterator<Item = bool> {
    let bits = (0..number.len() * WORD_BITS).rev().map(|index| bits_at(number, index, 1) == 1);
    bits.skip_while(|is_set| !is_set).skip(1)
}

impl<const IS_VARTIME: bool> Workspace<'_, IS_VARTIME> {
    #[inline]
    fn mul(&mut self, a: &mut [Word], b: &[Word]) {
        let product = if IS_VARTIME { long_vartime::product } else { long::product };
        product(&mut self.wide[..2 * a.len()], a, b);
        self.reduce(a);
    }

    #[inline]
    fn square(&mut self, a: &mut [Word]) {
        let square = if IS_VARTIME { long_vartime::square } else { long::square };
        square(&mut self.wide[..2 * a.len()], a);
        self.reduce(a);
    }

    #[inline]
    fn reduce(&mut self, out: &mut [Word]) {
        let reduce = if IS_VARTIME { long_vartime::reduce } else { long::reduce };
        reduce(out, &mut self.wide[..2 * out.len()], &self.ring.m, self.ring.inverse);
    }
}

impl<const IS_VARTIME: bool> Drop for Workspace<'_, IS_VARTIME> {
    fn drop(&mut self) {
        self.wide[..2 * self.ring.len()].iter_mut().zeroize();
    }
}
