//! The small profile's point formulas: two bytes for each field operation, and their interpreter.

use core::mem::MaybeUninit;

use super::generated::{rolled_add, rolled_half, rolled_sub};
use super::{Prime, Routine, Word, generated, rolled};

/// Runs the routine's program `times` times, or returns false and does nothing.
#[inline(always)]
pub fn fused<const N: usize>(
    prime: &Prime<N>,
    routine: Routine,
    state: &mut [[Word; N]],
    operand: &[[Word; N]],
    times: usize,
) -> bool {
    let Some((program, lengths)) = generated::program(routine) else { return false };
    if state.len() < lengths[0] || operand.len() < lengths[1] {
        return false;
    }
    for _ in 0..times {
        // SAFETY: the program names no element beyond these lengths, and writes none of the operand.
        unsafe { run(&prime.p, program, state.as_mut_ptr(), operand.as_ptr()) };
    }
    true
}

/// An instruction is four digits of four bits: from the top, the kernel, its output and its two
/// inputs. A place is two bits for the array and two for the index.
#[inline(never)]
unsafe fn run<const N: usize>(
    p: &[Word; N],
    program: &[u16],
    state: *mut [Word; N],
    operand: *const [Word; N],
) {
    let kernels = const { &[rolled::multiplier(N), rolled_add, rolled_sub, rolled_half] };
    let mut temporaries = [MaybeUninit::<[Word; N]>::uninit(); generated::TEMPORARIES];
    let arrays = [state, operand.cast_mut(), temporaries.as_mut_ptr().cast()];
    for &instruction in program {
        let digits = |shift: u32| usize::from(instruction) >> shift & 3;
        // SAFETY: the generator names only these three arrays, and writes a temporary before it
        // reads it. A kernel touches N words of each operand, and may work in place.
        unsafe {
            let place = |shift| arrays.get_unchecked(digits(shift + 2)).add(digits(shift)).cast();
            kernels[digits(12)](place(8), p.as_ptr(), place(4), place(0), N);
        }
    }
}
