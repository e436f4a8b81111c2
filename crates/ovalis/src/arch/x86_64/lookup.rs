//! Reads one entry of a table by touching all of them, four words at a time.

use core::arch::x86_64::*;

use crate::arch::cpu::Capability::Vectors;
use crate::arch::{Word, generic};

const LANES: usize = 4;

pub fn lookup(out: &mut [Word], table: &[Word], index: Word) {
    if Vectors.is_in_use() && (LANES..=6 * LANES).contains(&out.len()) {
        // SAFETY: that capability is found only on a processor with AVX2.
        return unsafe { by_vectors(out, table, index) };
    }
    generic::lookup(out, table, index);
}

#[target_feature(enable = "avx2")]
fn by_vectors(out: &mut [Word], table: &[Word], index: Word) {
    match out.len().div_ceil(LANES) {
        1 => scan::<1>(out, table, index),
        2 => scan::<2>(out, table, index),
        3 => scan::<3>(out, table, index),
        4 => scan::<4>(out, table, index),
        5 => scan::<5>(out, table, index),
        _ => scan::<6>(out, table, index),
    }
}

/// The last vector overlaps the one before it when the length is no multiple of four.
#[target_feature(enable = "avx2")]
fn scan<const VECTORS: usize>(out: &mut [Word], mut table: &[Word], index: Word) {
    let words = out.len();
    assert!(words >= LANES && words.div_ceil(LANES) == VECTORS);
    let start = |vector| if vector + 1 == VECTORS { words - LANES } else { LANES * vector };

    // Each entry replaces the one held while position - index - 1 is negative.
    let mut held = [_mm256_setzero_pd(); VECTORS];
    let mut count = _mm256_set1_epi64x(!index as i64);
    let mut take = |entry: &[Word]| {
        // SAFETY: the template is a comment. Like `opaque`, it keeps the mask from becoming a
        // branch.
        unsafe {
            core::arch::asm!("/* {0} */", inout(ymm_reg) count, options(pure, nomem, nostack));
        }
        for (vector, held) in held.iter_mut().enumerate() {
            // SAFETY: an entry has at least `words` words, and start + LANES <= words.
            let lanes = unsafe { _mm256_loadu_pd(entry.as_ptr().add(start(vector)).cast()) };
            *held = _mm256_blendv_pd(*held, lanes, _mm256_castsi256_pd(count));
        }
        count = _mm256_add_epi64(count, _mm256_set1_epi64x(1));
    };
    // Four at a time, since the loop's own instructions would take a third of it.
    while let Some((four, rest)) = table.split_at_checked(4 * words) {
        (0..4).for_each(|index| take(&four[index * words..]));
        table = rest;
    }
    while let Some((entry, rest)) = table.split_at_checked(words) {
        take(entry);
        table = rest;
    }
    for (vector, held) in held.into_iter().enumerate() {
        // SAFETY: as for the loads.
        unsafe { _mm256_storeu_pd(out.as_mut_ptr().add(start(vector)).cast(), held) };
    }
}
