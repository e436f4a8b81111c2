//! The 128-bit vector operations of 64-bit Arm.

use crate::ir::VectorOp::{self, *};
use crate::processor::Intrinsics;

pub const PMULL: Intrinsics = Intrinsics { features: "neon,aes", spell };

fn spell(op: VectorOp, inputs: &[String]) -> String {
    const ZERO: &str = "vdupq_n_u64(0)";
    let (a, b) = (&inputs[0], &inputs[inputs.len() - 1]);
    match op {
        Load => format!("vld1q_u64({a})"),
        Store => format!("vst1q_u64({b}, {a})"),
        FromWord => format!("vsetq_lane_u64::<0>({a}, {ZERO})"),
        Xor => format!("veorq_u64({a}, {b})"),
        Carryless(i, j) => format!(
            "vreinterpretq_u64_p128(vmull_p64(vgetq_lane_u64::<{i}>({a}), vgetq_lane_u64::<{j}>({b})))"
        ),
        Zip(index) => format!("vzip{}q_u64({a}, {b})", index + 1),
        Straddle => format!("vextq_u64::<1>({a}, {b})"),
        WordDown => format!("vextq_u64::<1>({a}, {ZERO})"),
        WordUp => format!("vextq_u64::<1>({ZERO}, {a})"),
        LowWord => format!("vzip1q_u64({a}, {ZERO})"),
        ShiftLeft(bits) => format!("vshlq_n_u64::<{bits}>({a})"),
        ShiftRight(bits) => format!("vshrq_n_u64::<{bits}>({a})"),
    }
}
