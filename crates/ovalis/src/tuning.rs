//! What the target is like, and the sizes that follow from that.
//!
//! The build script looks at the target and at the `OVALIS_*` variables, and this module gives its
//! findings their names. The rest of the library asks here, with an ordinary `if`, and tests the
//! target nowhere else. Only `arch` chooses for itself, between one processor's code and another's.

pub use word::*;

#[cfg(word64)]
mod word {
    /// The unit of multi-word arithmetic: 64 bits on 64-bit machines, else 32.
    pub type Word = u64;
    pub type DoubleWord = u128;
    pub type SignedWord = i64;
    pub type SignedDoubleWord = i128;
}

#[cfg(not(word64))]
mod word {
    /// The unit of multi-word arithmetic: 64 bits on 64-bit machines, else 32.
    pub type Word = u32;
    pub type DoubleWord = u64;
    pub type SignedWord = i32;
    pub type SignedDoubleWord = i64;
}

pub const WORD_BITS: usize = Word::BITS as usize;

/// The stack is a few kilobytes, and nothing guards its end. So tables are short, and a wipe
/// covers only the frames that were used.
pub const SMALL_STACK: bool = cfg!(small_stack);

/// Code takes scarce flash, so a second copy of a routine is not worth a little speed.
pub const DEAR_FLASH: bool = cfg!(dear_flash);

/// The small profile: the least code, even at several times the running time.
pub const SMALLEST_CODE: bool = cfg!(small);

/// The processor multiplies two words to double length, in a time that does not depend on them.
pub const CONSTANT_TIME_MULTIPLIER: bool = !cfg!(short_multiplier);

/// There are quicker kernels for public data, which use the multiplier that secrets may not.
pub const HAS_VARTIME_KERNELS: bool = cfg!(vartime_kernels);

/// The compiler turns a carry or a comparison into a word without branching.
pub const BRANCH_FREE_CARRY: bool = cfg!(carry_flag);

/// Field arithmetic is always assembly, which keeps next to nothing on the stack. Portable
/// arithmetic has deeper calls, and more registers to spill.
pub const SHALLOW_ARITHMETIC: bool = cfg!(umaal_kernels);

/// There are kernels for vector lanes, on the processors of this kind that have a vector unit.
pub const HAS_LANES: bool = cfg!(lanes);

/// There are kernels that run one point formula across the lanes.
pub const HAS_PACKED_FORMULAS: bool = HAS_LANES && cfg!(x86_64_kernels);

/// How many items a batch takes at a time. They share the set-up of the lanes, and an inversion.
pub const BATCH_ITEMS: usize = if HAS_LANES { 32 } else { 1 };

/// How the compiler was asked to optimise, which decides how large its stack frames are.
pub const OPTIMISATION: Optimisation = match env!("OVALIS_OPT_LEVEL").as_bytes() {
    b"0" => Optimisation::None,
    b"s" | b"z" if !cfg!(debug_assertions) => Optimisation::ForSize,
    _ => Optimisation::Other,
};

pub enum Optimisation {
    ForSize,
    Other,
    None,
}

/// The size of the largest field: 640, unless firmware is built with `OVALIS_MAX_BITS`.
pub const MAX_FIELD_BITS: usize = number(env!("OVALIS_MAX_FIELD_BITS"));

/// The size of the longest RSA modulus: 8192, unless firmware is built with `OVALIS_MAX_RSA_BITS`.
pub const MAX_LONG_BITS: usize = number(env!("OVALIS_MAX_LONG_BITS"));

/// The bits in a digit of a scalar, where the point has no precomputed table. Five are best or
/// within 1% from 224 to 640 bits. Four halve the stack, for 2% more time.
pub const WINDOW: usize = match (SMALLEST_CODE, SMALL_STACK) {
    (true, _) => 3,
    (_, true) => 4,
    _ => 5,
};

/// How many odd multiples EdDSA's verification computes of a point. Its scalars are half as long as
/// the order, so four take hardly longer than eight.
pub const EDDSA_COLUMNS: usize = if SMALL_STACK { 4 } else { 8 };

/// How many terms of a sum share their doublings. Each keeps its point's multiples on the stack.
pub const MAX_TERMS: usize = if SMALL_STACK { 2 } else { 16 };

/// How many pairs share the squarings of one Miller loop. Each keeps two points on the stack.
pub const MILLER_PAIRS: usize = if SMALL_STACK { 2 } else { 8 };

/// The stack that RSA's table of powers may take.
pub const POWER_TABLE_BYTES: usize = if SMALL_STACK { 2048 } else { 16384 };

/// Whether arithmetic modulo a 256-bit order, the commonest size, has unrolled copies. Fields share
/// that of the division.
pub const UNROLLS_256_BIT_ORDERS: bool = cfg!(x86_64_kernels);

/// Whether the steps that make a table of multiples may have fused routines.
pub const FUSES_TABLES: bool = cfg!(any(x86_64_kernels, aarch64_kernels));

/// Whether a fused addition may look up the next entry of a table meanwhile.
pub const ADDS_WHILE_LOOKING_UP: bool = cfg!(any(x86_64_kernels, aarch64_kernels));

/// Whether SHA-224 and SHA-256 run in loops. Unrolled they take 8 KB of flash, and without
/// optimisation as much stack.
pub const LOOPS_SHA256: bool =
    SMALLEST_CODE || (SMALL_STACK && matches!(OPTIMISATION, Optimisation::None));

/// Whether SHA-384 and SHA-512 run in loops. Unrolled they take 27 KB.
pub const LOOPS_SHA512: bool = DEAR_FLASH;

/// Whether a nonce's HMACs share the hashing of their key. That takes code for each hash function.
pub const KEEPS_HMAC_KEYS: bool = !DEAR_FLASH;

/// `if` for types.
pub type If<const CONDITION: bool, Then, Else> = <(Then, Else) as Either<CONDITION>>::Chosen;

pub trait Either<const IS_FIRST: bool> {
    type Chosen;
}

impl<First, Second> Either<true> for (First, Second) {
    type Chosen = First;
}

impl<First, Second> Either<false> for (First, Second) {
    type Chosen = Second;
}

const fn number(text: &str) -> usize {
    match usize::from_str_radix(text, 10) {
        Ok(number) => number,
        Err(_) => panic!("the build script writes a number"),
    }
}

// An attribute cannot depend on a constant, so the choices of what to inline are macros. Each
// takes any number of functions.

/// Firmware calls these functions: it then has one copy of each, and their temporaries leave the
/// stack when they return. On a host the compiler decides.
macro_rules! called_in_firmware {
    ($($function:item)*) => {$(
        #[cfg_attr(any(dear_flash, small_stack), inline(never))]
        $function
    )*};
}

/// Firmware calls these functions, and a host prefers to inline them.
macro_rules! inlined_on_hosts {
    ($($function:item)*) => {$(
        called_in_firmware!(#[cfg_attr(not(any(dear_flash, small_stack)), inline)] $function);
    )*};
}

/// Firmware calls these functions, and a host always inlines them.
macro_rules! always_inlined_on_hosts {
    ($($function:item)*) => {$(
        called_in_firmware!(
            #[cfg_attr(not(any(dear_flash, small_stack)), inline(always))] $function
        );
    )*};
}

/// Firmware always inlines these functions, since constant arguments remove much of their code. The
/// compiler would not do it where it takes the call to be rare. On a host it decides.
macro_rules! always_inlined_in_firmware {
    ($($function:item)*) => {$(
        #[cfg_attr(dear_flash, inline(always))]
        $function
    )*};
}

/// The small profile always inlines these functions, of which most of its images have one call. Other
/// firmware calls them.
macro_rules! called_unless_small {
    ($($function:item)*) => {$(
        #[cfg_attr(small, inline(always))]
        #[cfg_attr(all(not(small), any(dear_flash, small_stack)), inline(never))]
        $function
    )*};
}

/// The small profile always inlines these functions, since what it knows of their arguments
/// removes most of their code. A host prefers to.
macro_rules! always_inlined_when_small {
    ($($function:item)*) => {$(
        #[cfg_attr(small, inline(always))]
        #[cfg_attr(not(dear_flash), inline)]
        $function
    )*};
}

/// These methods exist only with lanes. In a trait object each would take flash, even if unused.
macro_rules! only_with_lanes {
    ($($method:item)*) => {$(
        #[cfg(lanes)]
        $method
    )*};
}

/// Calls a curve's `in_lanes` with a closure, where there is such a method.
macro_rules! in_lanes {
    ($curve:expr, $run:expr) => {{
        let (_curve, _run) = ($curve, &mut $run);
        #[cfg(lanes)]
        {
            #[allow(unused_imports, reason = "a trait object needs none")]
            use $crate::curve::Engine as _;
            _curve.in_lanes(_run);
        }
    }};
}
