//! The steps of the modular inversion in `int::divsteps`, which defines them.

use crate::arch::SignedWord;

/// `K` steps on (zeta, f, g). Each swaps if zeta is negative and g is odd.
///
/// Halving first takes the shift off the longest chain. With F = f >> 1 and G = g >> 1, an odd g
/// gives (g + f) / 2 = G + F + 1 and (g - f) / 2 = G + !F + 1.
#[inline(always)]
pub fn divsteps<const K: usize>([mut zeta, f, mut g]: [SignedWord; 3]) -> [SignedWord; 3] {
    let mut half_f = f >> 1;
    for _ in 0..K {
        // SAFETY: it touches only registers, with instructions that every x86-64 processor has.
        unsafe {
            core::arch::asm!(
                "mov {next}, {half_f}",
                "cqo",
                "mov {swapped_zeta}, -2",
                "mov {odd}, {g}",
                "xor {next}, rdx",
                "sub {swapped_zeta}, rax",
                "dec rax",
                "and {odd:e}, 1",
                "sar {g}, 1",
                "lea {next}, [{g} + {next} + 1]",
                "cmovnc {next}, {g}",
                "test edx, {odd:e}",
                "cmovnz {half_f}, {g}",
                "cmovnz rax, {swapped_zeta}",
                // `cqo` fills rdx with the sign of rax.
                inout("rax") zeta,
                out("rdx") _,
                half_f = inout(reg) half_f,
                g = inout(reg) g => _,
                next = out(reg) g,
                swapped_zeta = out(reg) _,
                odd = out(reg) _,
                options(pure, nomem, nostack),
            );
        }
    }
    [zeta, half_f << 1 | 1, g]
}
