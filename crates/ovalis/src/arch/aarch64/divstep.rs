//! One step of the modular inversion in `int::divsteps`, which defines it.

use crate::arch::SignedWord;

/// The step on (zeta, f, g). It swaps if zeta is negative and g is odd.
#[inline(always)]
pub fn divstep([mut zeta, mut f, mut g]: [SignedWord; 3]) -> [SignedWord; 3] {
    // SAFETY: it touches only registers, with instructions that every 64-bit Arm processor has.
    unsafe {
        core::arch::asm!(
            "tst {g}, #1",
            "csel {addend}, {f}, xzr, ne",
            // From here on, `mi` means a swap.
            "ccmp {zeta}, #0, #0, ne",
            "csel {f}, {g}, {f}, mi",
            "cneg {addend}, {addend}, mi",
            "cinv {zeta}, {zeta}, mi",
            "add {g}, {g}, {addend}",
            zeta = inout(reg) zeta,
            f = inout(reg) f,
            g = inout(reg) g,
            addend = out(reg) _,
            options(pure, nomem, nostack),
        );
    }
    [zeta.wrapping_sub(1), f, g >> 1]
}
