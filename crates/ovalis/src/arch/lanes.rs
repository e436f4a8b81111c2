//! Safe calls into the generated kernels for prime fields in vector lanes.
//!
//! An element holds one number for each lane, in limbs. The generator's `algorithm::lanes` describes
//! them, and what keeps them from overflowing. Every kernel takes any element that another has made,
//! except for an unpacked entry and a packed state, which say what takes them.

use core::mem::MaybeUninit;
use core::ptr::from_ref;

use super::cpu::Capability::{Ifma, NarrowPacking, Vectors};
use super::{WORD_BITS, Word, valgrind};

pub const MAX_LANES: usize = 8;
pub const MAX_LIMBS: usize = 23;
/// How many entries [`Machine::lookup`] chooses among at a time.
pub const LOOKUP_ENTRIES: usize = 8;

// The generator has the same limits, and checks its output against them.
const ELEMENT_WORDS: usize = 104;
const CONSTANT_WORDS: usize = 1536;
const MAX_TEMPORARIES: usize = 8;
const SCAN_ENTRIES: usize = 32;

/// Whole vectors. Word j of lane i is at j * lanes + i.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Aligned<const N: usize>(pub [Word; N]);

/// A word for each lane: an index, or a mask of all ones or all zeros.
pub type Vector = Aligned<MAX_LANES>;
pub type Element = Aligned<ELEMENT_WORDS>;
/// A table's entry for each lane, in the table's own words: up to three elements of ten.
pub type Entries = Aligned<{ 30 * MAX_LANES }>;

impl<const N: usize> Aligned<N> {
    pub const ZERO: Self = Self([0; N]);
}

/// A point formula, on a state that it updates and an operand that it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    /// Doubles (X, Y, Z) on a curve with a = 0.
    JacobianDoubleZero,
    /// The same with a = -3.
    JacobianDoubleMinusThree,
    /// The same with any a, which is the operand.
    JacobianDouble,
    /// Adds (x, y) to (X, Y, Z). These two may come straight from [`Machine::unpack`].
    JacobianAdd,
    /// The state is P, P + Q and the ratio of the new Z to the old. The operand is Q.
    JacobianAddCoZ,
    /// Multiplies (x, y) by (u^2, u^3). The operand is u.
    Rescale,
    /// Doubles (E, G, H, F) on an Edwards curve with a = -1.
    EdwardsDoubleMinusOne,
    EdwardsDoubleOne,
    /// Adds an affine entry to it.
    EdwardsAddMinusOne,
    EdwardsAddOne,
    /// Adds a projective entry to it.
    EdwardsAddProjectiveMinusOne,
    EdwardsAddProjectiveOne,
    /// A step of Montgomery's ladder on Curve25519 or Curve448. The operand is u, an element that is
    /// not read, and one whose first limb is the mask that says whether to swap.
    LadderStep,
    /// Squares two elements of the same two fields.
    SquarePair,
}

/// What a kernel reads of its field. B is the base of the limbs, R is B to the power of their number,
/// and M is p shifted left to [`Kernels::multiple_bits`].
#[derive(Clone, Copy)]
pub enum Constant {
    Literal(Word),
    /// -1/p modulo B.
    Inverse,
    /// kB / (m + 1) rounded down, for this k and the top limb m of M.
    Reciprocal(Word),
    /// The limbs of p.
    Prime,
    /// The limbs of (kp + 1) / B, where k is that inverse.
    Friendly,
    /// The limbs of R - M.
    Complement,
    /// The limbs of kM, each of which has borrowed c from the one above: (k, c).
    Multiple(Word, Word),
}

/// What the lanes hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    /// An operation of its own in each.
    Batch,
    /// The coordinates of one point, so that a formula's state is one element. A Jacobian point is
    /// (X, Y, Z, Z^2). Only formulas and a sum with zero can read such a state.
    ///
    /// The operand of an addition is an entry in plain words, as `unpack` would take it for one lane.
    /// That of a ladder step is (u, (A + 2)/4), and then the mask.
    Packed,
}

/// A vector unit.
#[derive(Clone, Copy)]
struct Unit {
    lanes: usize,
    limb_bits: usize,
    arrangement: Arrangement,
    /// Whether it may run, and is worth it for a prime of so many bits.
    serves: fn(usize) -> bool,
}

#[allow(dead_code, reason = "no processor has them all")]
impl Unit {
    const AVX2: Self = Self {
        lanes: 4,
        limb_bits: 29,
        arrangement: Arrangement::Batch,
        serves: |_| Vectors.is_in_use(),
    };
    const NEON: Self = Self { lanes: 2, ..Self::AVX2 };
    /// Valgrind cannot run it, and checks a batch's other code on AVX2.
    const IFMA: Self = Self {
        lanes: 8,
        limb_bits: 52,
        serves: |_| Ifma.is_in_use() && !valgrind::is_running(),
        ..Self::AVX2
    };
    const PACKED: Self = Self {
        lanes: 4,
        arrangement: Arrangement::Packed,
        serves: |bits| {
            let shortest = if NarrowPacking.is_in_use() { 193 } else { 321 };
            bits >= shortest && (Self::IFMA.serves)(bits)
        },
        ..Self::IFMA
    };
}

type Out = *mut Word;
type In = *const Word;
// The arguments are the output, the constants, and up to three inputs.
core::cfg_select! {
    x86_64_kernels => { type Code = unsafe extern "sysv64" fn(Out, In, In, In, In); }
    _ => { type Code = unsafe extern "C" fn(Out, In, In, In, In); }
}

/// A formula, the lengths of its state and operand, and its routine. That takes the state as its
/// output, and then the operand and room for temporaries.
struct Program(Formula, [usize; 2], Code);

/// The routines of one vector unit, for every prime up to a width or for one sparse prime.
pub struct Kernels {
    unit: Unit,
    only_prime: Option<&'static [Word]>,
    bits: usize,
    pub limbs: usize,
    pub multiple_bits: usize,
    /// A product is divided by two to this power.
    pub radix_bits: usize,
    /// How far [`Machine::unpack`] shifts a number left.
    pub unpacking_shift: usize,
    entry_elements: usize,
    constants: &'static [Constant],
    /// A packed set has only `mul` and `add`.
    mul: Option<Code>,
    square: Option<Code>,
    add: Option<Code>,
    sub: Option<Code>,
    select: Option<Code>,
    negate_if: Option<Code>,
    lookup: Option<Code>,
    scan: Option<Code>,
    unpack: Option<Code>,
    programs: &'static [Program],
}

mod generated {
    #[allow(unused_imports, reason = "most targets have no lanes")]
    use super::{Constant::*, *};

    include!(concat!(env!("OUT_DIR"), "/lanes.rs"));
}

impl Kernels {
    /// The fastest set that has the formula for this prime, of those that may run.
    pub fn find(
        p: &[Word],
        bits: usize,
        formula: Formula,
        arrangement: Arrangement,
    ) -> Option<&'static Self> {
        let is_p = |q: &&[Word]| bits.div_ceil(WORD_BITS) == q.len() && p.starts_with(q);
        if arrangement == Arrangement::Packed && generated::NEVER_PACKED.iter().any(is_p) {
            return None;
        }
        generated::ALL.iter().find(|set| {
            set.unit.arrangement == arrangement
                && bits <= set.bits
                && set.only_prime.as_ref().is_none_or(is_p)
                && set.programs.iter().any(|program| program.0 == formula)
                && (set.unit.serves)(bits)
        })
    }

    pub fn lanes(&self) -> usize {
        self.unit.lanes.min(MAX_LANES)
    }

    pub fn limb_bits(&self) -> usize {
        self.unit.limb_bits
    }

    /// The number of words that [`Machine::unpack`] reads.
    pub fn words(&self) -> usize {
        self.bits.div_ceil(64)
    }
}

/// A set of kernels that this processor can run, with the constants of a prime.
pub struct Machine {
    pub kernels: &'static Kernels,
    constants: Aligned<CONSTANT_WORDS>,
}

impl Machine {
    /// It computes nothing of use until [`load`](Self::load) has run.
    pub const fn blank(kernels: &'static Kernels) -> Self {
        Self { kernels, constants: Aligned::ZERO }
    }

    /// `value` writes a constant's one word, or its limbs.
    pub fn load(&mut self, value: impl Fn(Constant, &mut [Word])) {
        let mut vectors = self.constants.0.chunks_exact_mut(self.kernels.lanes().max(1));
        for &constant in self.kernels.constants {
            let mut words = [0; MAX_LIMBS];
            let words = match constant {
                Constant::Literal(_) | Constant::Inverse | Constant::Reciprocal(_) => {
                    &mut words[..1]
                }
                _ => &mut words[..self.kernels.limbs],
            };
            value(constant, words);
            words.iter().zip(&mut vectors).for_each(|(&word, vector)| vector.fill(word));
        }
    }

    /// # Safety
    ///
    /// `code` is one of this machine's kernels. `out` and the inputs that it reads point to what the
    /// generator says of that kernel, which is elements unless it says otherwise.
    #[inline(always)]
    unsafe fn call<const K: usize>(&self, code: Option<Code>, out: Out, inputs: [In; K]) {
        let Some(code) = code else { return debug_assert!(false, "this set has no such kernel") };
        let input = |index: usize| inputs.get(index).copied().unwrap_or_default();
        // SAFETY: `find` checked the processor, and the kernel reads no more constants than fit.
        unsafe { code(out, self.constants.0.as_ptr(), input(0), input(1), input(2)) }
    }

    /// Runs a kernel on two elements. Without `a`, the first is `out` itself.
    #[inline(always)]
    fn binary(&self, code: Option<Code>, out: &mut Element, a: Option<&Element>, b: &Element) {
        let out = out.0.as_mut_ptr();
        // SAFETY: all three are elements, and a kernel's output may be one of its inputs.
        unsafe { self.call(code, out, [a.map_or(out, |a| a.0.as_ptr()), b.0.as_ptr()]) }
    }

    pub fn mul(&self, out: &mut Element, a: &Element, b: &Element) {
        self.binary(self.kernels.mul, out, Some(a), b);
    }

    /// a = ab.
    pub fn scale(&self, a: &mut Element, b: &Element) {
        self.binary(self.kernels.mul, a, None, b);
    }

    pub fn add(&self, out: &mut Element, a: &Element, b: &Element) {
        self.binary(self.kernels.add, out, Some(a), b);
    }

    pub fn sub(&self, out: &mut Element, a: &Element, b: &Element) {
        self.binary(self.kernels.sub, out, Some(a), b);
    }

    /// a = a^(2^times).
    pub fn square(&self, a: &mut Element, times: usize) {
        let a = a.0.as_mut_ptr();
        // SAFETY: as in `binary`.
        (0..times).for_each(|_| unsafe { self.call(self.kernels.square, a, [a]) });
    }

    /// out = a, in the lanes where the mask is set.
    pub fn copy_if(&self, out: &mut Element, a: &Element, mask: &Vector) {
        let out = out.0.as_mut_ptr();
        // SAFETY: as in `binary`, and it reads one vector of the mask.
        unsafe { self.call(self.kernels.select, out, [mask.0.as_ptr(), a.0.as_ptr(), out]) }
    }

    /// a = -a, in the lanes where the mask is set.
    pub fn negate_if(&self, a: &mut Element, mask: &Vector) {
        let a = a.0.as_mut_ptr();
        // SAFETY: as in `copy_if`.
        unsafe { self.call(self.kernels.negate_if, a, [a, mask.0.as_ptr()]) }
    }

    /// Each lane gets the entry that its secret index names, or stays as it is if there is none. An
    /// entry has two elements on a Weierstrass curve, and four on an Edwards curve.
    pub fn lookup<const K: usize>(
        &self,
        out: &mut [Element; K],
        table: &[[Element; K]; LOOKUP_ENTRIES],
        index: &Vector,
    ) {
        if K != self.kernels.entry_elements {
            return debug_assert!(false, "the kernel is for entries of another length");
        }
        let inputs = [index.0.as_ptr(), from_ref(table).cast()];
        // SAFETY: it reads one vector of the index, and this many entries of this length.
        unsafe { self.call(self.kernels.lookup, out.as_mut_ptr().cast(), inputs) }
    }

    /// Each lane gets the affine entry of a row that its secret index names. It returns false and does
    /// nothing unless the row has the length that the kernel is for.
    pub fn scan(&self, out: &mut Entries, row: &[Word], index: &Vector) -> bool {
        let entry_words = self.kernels.entry_elements.min(3) * self.kernels.words();
        let fits =
            row.len() == SCAN_ENTRIES * entry_words && entry_words * MAX_LANES <= out.0.len();
        if fits {
            // SAFETY: it reads one vector of the index and that row, and writes a vector for each word.
            unsafe {
                self.call(self.kernels.scan, out.0.as_mut_ptr(), [index.0.as_ptr(), row.as_ptr()])
            }
        }
        fits
    }

    /// Turns the words of each entry's element number `index` into limbs, and shifts them left. The
    /// result is fit for the operand of this set's affine addition, or for a product with an element
    /// below 2M. On a Weierstrass curve it may be as large as R.
    pub fn unpack(&self, out: &mut Element, entries: &Entries, index: usize) {
        let len = self.kernels.words() * self.kernels.lanes();
        if let Some(words) = entries.0.get(index * len..(index + 1) * len) {
            // SAFETY: it reads these vectors, and writes an element.
            unsafe { self.call(self.kernels.unpack, out.0.as_mut_ptr(), [words.as_ptr()]) }
        }
    }

    /// Runs a formula so many times. The set has every formula for the kind of curve that it was
    /// found for.
    pub fn run(&self, formula: Formula, state: &mut [Element], operand: &[Element], times: usize) {
        let fits = |Program(own, [state_len, operand_len], _): &&Program| {
            *own == formula && *state_len <= state.len() && *operand_len <= operand.len()
        };
        let Some(&Program(.., code)) = self.kernels.programs.iter().find(fits) else {
            return debug_assert!(false, "there is no such formula");
        };
        let mut temporaries = MaybeUninit::<[Element; MAX_TEMPORARIES]>::uninit();
        let inputs = [operand.as_ptr().cast(), temporaries.as_mut_ptr().cast_const().cast()];
        for _ in 0..times {
            // SAFETY: the routine stays within the lengths, writes none of the operand, and reads no
            // temporary before it has written it. The generator's tests check all three.
            unsafe { self.call(Some(code), state.as_mut_ptr().cast(), inputs) }
        }
    }
}
