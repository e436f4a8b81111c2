//! The functions of `generic::long`, on the generated kernels where the lengths suit them.

use super::generated;
use crate::arch::Word;
use crate::arch::cpu::Capability::Integers;
use crate::arch::generic::long as portable;

pub const BLOCK: usize = 8;

/// The number of blocks, if the processor and the lengths suit the kernels.
#[inline(always)]
fn blocks(wide: &[Word], a: &[Word], b: &[Word]) -> Option<usize> {
    let len = a.len();
    let fits = len > 0 && len.is_multiple_of(BLOCK) && b.len() == len && wide.len() == 2 * len;
    (fits && Integers.is_in_use()).then_some(len / BLOCK)
}

#[inline]
pub fn product(wide: &mut [Word], a: &[Word], b: &[Word]) {
    let Some(blocks) = blocks(wide, a, b) else { return portable::product(wide, a, b) };
    // SAFETY: `blocks` checked the lengths and the processor.
    unsafe { generated::long_product(wide.as_mut_ptr(), a.as_ptr(), blocks, b.as_ptr()) }
}

#[inline]
pub fn square(wide: &mut [Word], a: &[Word]) {
    let Some(blocks) = blocks(wide, a, a) else { return portable::square(wide, a) };
    // SAFETY: as in `product`.
    unsafe { generated::long_square(wide.as_mut_ptr(), a.as_ptr(), blocks) }
}

#[inline]
pub fn reduce(out: &mut [Word], wide: &mut [Word], m: &[Word], inverse: Word) {
    let Some(blocks) = blocks(wide, m, out) else { return portable::reduce(out, wide, m, inverse) };
    let (wide, out) = (wide.as_mut_ptr(), out.as_mut_ptr());
    // SAFETY: as in `product`.
    unsafe { generated::long_reduce(wide, m.as_ptr(), blocks, out, inverse) }
}
