//! Reads one entry of a table by touching all of them, four words at a time.

use core::arch::aarch64::*;

use crate::arch::cpu::Capability::Integers;
use crate::arch::{Word, generic};

/// The words of the two vectors that one instruction loads.
const PAIR: usize = 4;

pub fn lookup(out: &mut [Word], table: &[Word], index: Word) {
    if Integers.is_in_use() && (PAIR..=7 * PAIR).contains(&out.len()) {
        // SAFETY: this module is built only for targets that have NEON.
        return unsafe { by_vectors(out, table, index) };
    }
    generic::lookup(out, table, index);
}

#[target_feature(enable = "neon")]
fn by_vectors(out: &mut [Word], table: &[Word], index: Word) {
    match out.len().div_ceil(PAIR) {
        // The commonest lengths get loops with constant strides.
        _ if out.len() == 8 => scan::<2>(&mut out[..8], table, index),
        _ if out.len() == 12 => scan::<3>(&mut out[..12], table, index),
        _ if out.len() == 16 => scan::<4>(&mut out[..16], table, index),
        1 => scan::<1>(out, table, index),
        2 => scan::<2>(out, table, index),
        3 => scan::<3>(out, table, index),
        4 => scan::<4>(out, table, index),
        5 => scan::<5>(out, table, index),
        6 => scan::<6>(out, table, index),
        _ => scan::<7>(out, table, index),
    }
}

/// The last pair overlaps the one before it when the length is no multiple of four.
#[inline]
#[target_feature(enable = "neon")]
fn scan<const PAIRS: usize>(out: &mut [Word], table: &[Word], index: Word) {
    let words = out.len();
    assert!(words >= PAIR && words.div_ceil(PAIR) == PAIRS);
    let start = |pair| if pair + 1 == PAIRS { words - PAIR } else { PAIR * pair };

    let mut held = [[vdupq_n_u64(0); 2]; PAIRS];
    // The index minus the position.
    let mut distance = vdupq_n_u64(index);
    for entry in table.chunks_exact(words) {
        let mut mask = vceqzq_u64(distance);
        // SAFETY: the template is a comment. Like `opaque`, it keeps the mask from becoming a
        // branch.
        unsafe {
            core::arch::asm!(
                "/* {0:v} */",
                inout(vreg) mask,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        for (pair, [low, high]) in held.iter_mut().enumerate() {
            // SAFETY: start + PAIR <= words, by the assertion.
            let lanes = unsafe { vld1q_u64_x2(entry.as_ptr().add(start(pair))) };
            (*low, *high) = (vbslq_u64(mask, lanes.0, *low), vbslq_u64(mask, lanes.1, *high));
        }
        distance = vsubq_u64(distance, vdupq_n_u64(1));
    }
    for (pair, [low, high]) in held.into_iter().enumerate() {
        // SAFETY: as for the loads.
        unsafe { vst1q_u64_x2(out.as_mut_ptr().add(start(pair)), uint64x2x2_t(low, high)) };
    }
}
