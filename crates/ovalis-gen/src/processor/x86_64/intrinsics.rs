//! The 128-bit vector operations of x86-64.

use crate::ir::VectorOp::{self, *};
use crate::processor::Intrinsics;

pub const PCLMULQDQ: Intrinsics = Intrinsics { features: "avx,pclmulqdq", spell };

fn spell(op: VectorOp, inputs: &[String]) -> String {
    let (a, b) = (&inputs[0], &inputs[inputs.len() - 1]);
    match op {
        Load => format!("_mm_loadu_si128({a}.cast())"),
        Store => format!("_mm_storeu_si128({b}.cast(), {a})"),
        FromWord => format!("_mm_cvtsi64_si128({a}_u64.cast_signed())"),
        Xor => format!("_mm_xor_si128({a}, {b})"),
        Carryless(i, j) => format!("_mm_clmulepi64_si128::<0x{j}{i}>({a}, {b})"),
        Zip(0) => format!("_mm_unpacklo_epi64({a}, {b})"),
        Zip(_) => format!("_mm_unpackhi_epi64({a}, {b})"),
        Straddle => format!("_mm_alignr_epi8::<8>({b}, {a})"),
        WordDown => format!("_mm_srli_si128::<8>({a})"),
        WordUp => format!("_mm_slli_si128::<8>({a})"),
        LowWord => format!("_mm_move_epi64({a})"),
        ShiftLeft(bits) => format!("_mm_slli_epi64::<{bits}>({a})"),
        ShiftRight(bits) => format!("_mm_srli_epi64::<{bits}>({a})"),
    }
}
