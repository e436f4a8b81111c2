//! One step of the modular inversion in `int::divsteps`, which defines it.

use crate::arch::SignedWord;

/// The step on (zeta, f, g). It swaps if zeta is negative and g is odd.
#[inline(always)]
pub fn divstep([mut zeta, mut f, mut g]: [SignedWord; 3]) -> [SignedWord; 3] {
    // SAFETY: it touches only registers, with instructions that every x86-64 processor has.
    unsafe {
        core::arch::asm!(
            "mov {swap}, {zeta}",
            "sar {swap}, 63",
            "mov {addend}, {f}",
            "test {g}, 1",
            "cmovz {swap}, {zero}",
            "cmovz {addend}, {zero}",
            "test {swap}, {swap}",
            "cmovnz {f}, {g}",
            "xor {addend}, {swap}",
            "sub {g}, {swap}",
            "add {g}, {addend}",
            "sar {g}, 1",
            "xor {zeta}, {swap}",
            "dec {zeta}",
            zeta = inout(reg) zeta,
            f = inout(reg) f,
            g = inout(reg) g,
            zero = in(reg) 0i64,
            swap = out(reg) _,
            addend = out(reg) _,
            options(pure, nomem, nostack),
        );
    }
    [zeta, f, g]
}
