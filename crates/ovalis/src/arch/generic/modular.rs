//! Arithmetic modulo an odd m whose width is known only at run time. Operands are at least as
//! long as m, and only that many of their words are used.

use crate::arch::{FIELD_WORDS, Word, negated_inverse, portable};

/// The first `len` words of `out`, set to those of `a`.
#[inline(always)]
fn copied<'a>(out: &'a mut [Word], a: &[Word], len: usize) -> &'a mut [Word] {
    let out = out.get_mut(..len).unwrap_or_default();
    out.iter_mut().zip(a).for_each(|(out, word)| *out = *word);
    out
}

/// out = a + b.
#[inline(always)]
pub fn add(out: &mut [Word], a: &[Word], b: &[Word], m: &[Word]) {
    portable::add_modular(copied(out, a, m.len()), b, m);
}

/// out = a - b.
#[inline(always)]
pub fn sub(out: &mut [Word], a: &[Word], b: &[Word], m: &[Word]) {
    portable::sub_modular(copied(out, a, m.len()), b, m);
}

/// out = a * b / R, where `inverse` is -1/m modulo the word radix.
#[inline(always)]
pub fn mul(out: &mut [Word], a: &[Word], b: &[Word], m: &[Word], inverse: Word) {
    if let (Some(out), Some(b)) = (out.get_mut(..m.len()), b.get(..m.len())) {
        portable::montgomery_mul(out, a, b, m, inverse);
    }
}

/// a = a * b / R, or a^2 / R if there is no b.
pub fn mul_assign(a: &mut [Word], b: Option<&[Word]>, m: &[Word]) {
    let mut old = zeroize::Zeroizing::new([0; FIELD_WORDS + 1]);
    let old = copied(&mut *old, a, m.len());
    mul(a, old, b.unwrap_or(old), m, negated_inverse(*m.first().unwrap_or(&1)));
}
