//! The operations on vectors of two words, as each instruction set's intrinsics spell them.

use std::fmt;

/// A variable of two words.
#[derive(Clone, Copy)]
pub struct Vector(pub usize);

impl fmt::Debug for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

pub enum Operation {
    /// So many vectors past the pointer.
    Load(&'static str, usize),
    /// The low word, with zero above.
    Constant(i64),
    Xor(Vector, Vector),
    /// Bit 0 of the number picks the word of the first, and bit 4 that of the second.
    Multiply(Vector, Vector, usize),
    /// The low words of both, or with `true` the high words.
    Pair(Vector, Vector, bool),
    /// The high word of the first, then the low word of the second.
    Straddle(Vector, Vector),
    WordDown(Vector),
    WordUp(Vector),
    LowWord(Vector),
    /// Each word on its own, by so many bits.
    ShiftUp(Vector, usize),
    ShiftDown(Vector, usize),
}

#[derive(Clone, Copy)]
pub enum Intrinsics {
    Pclmul,
    Pmull,
}

impl Intrinsics {
    pub fn features(self) -> &'static str {
        match self {
            Self::Pclmul => "avx,pclmulqdq",
            Self::Pmull => "neon,aes",
        }
    }

    /// The statement that writes vector `index` of the result.
    pub fn store(self, index: usize, a: Vector) -> String {
        match self {
            Self::Pclmul => format!("_mm_storeu_si128(out.cast::<__m128i>().add({index}), {a:?})"),
            Self::Pmull => format!("vst1q_u64(out.add({}), {a:?})", 2 * index),
        }
    }

    pub fn expression(self, operation: Operation) -> String {
        match self {
            Self::Pclmul => pclmul(operation),
            Self::Pmull => pmull(operation),
        }
    }
}

fn pclmul(operation: Operation) -> String {
    use Operation::*;
    match operation {
        Load(from, index) => format!("_mm_loadu_si128({from}.cast::<__m128i>().add({index}))"),
        Constant(word) => format!("_mm_cvtsi64_si128({word})"),
        Xor(a, b) => format!("_mm_xor_si128({a:?}, {b:?})"),
        Multiply(a, b, halves) => format!("_mm_clmulepi64_si128::<{halves:#04x}>({a:?}, {b:?})"),
        Pair(a, b, false) => format!("_mm_unpacklo_epi64({a:?}, {b:?})"),
        Pair(a, b, true) => format!("_mm_unpackhi_epi64({a:?}, {b:?})"),
        Straddle(low, high) => format!("_mm_alignr_epi8::<8>({high:?}, {low:?})"),
        WordDown(a) => format!("_mm_srli_si128::<8>({a:?})"),
        WordUp(a) => format!("_mm_slli_si128::<8>({a:?})"),
        LowWord(a) => format!("_mm_move_epi64({a:?})"),
        ShiftUp(a, bits) => format!("_mm_slli_epi64::<{bits}>({a:?})"),
        ShiftDown(a, bits) => format!("_mm_srli_epi64::<{bits}>({a:?})"),
    }
}

fn pmull(operation: Operation) -> String {
    use Operation::*;
    const ZERO: &str = "vdupq_n_u64(0)";
    match operation {
        Load(from, index) => format!("vld1q_u64({from}.add({}))", 2 * index),
        Constant(word) => format!("vsetq_lane_u64::<0>({word:#x}, {ZERO})"),
        Xor(a, b) => format!("veorq_u64({a:?}, {b:?})"),
        Multiply(a, b, halves) => {
            let [a, b] = [(a, halves & 1), (b, halves >> 4)]
                .map(|(vector, lane)| format!("vgetq_lane_u64::<{lane}>({vector:?})"));
            format!("vreinterpretq_u64_p128(vmull_p64({a}, {b}))")
        }
        Pair(a, b, false) => format!("vzip1q_u64({a:?}, {b:?})"),
        Pair(a, b, true) => format!("vzip2q_u64({a:?}, {b:?})"),
        Straddle(low, high) => format!("vextq_u64::<1>({low:?}, {high:?})"),
        WordDown(a) => format!("vextq_u64::<1>({a:?}, {ZERO})"),
        WordUp(a) => format!("vextq_u64::<1>({ZERO}, {a:?})"),
        LowWord(a) => format!("vzip1q_u64({a:?}, {ZERO})"),
        ShiftUp(a, bits) => format!("vshlq_n_u64::<{bits}>({a:?})"),
        ShiftDown(a, bits) => format!("vshrq_n_u64::<{bits}>({a:?})"),
    }
}
