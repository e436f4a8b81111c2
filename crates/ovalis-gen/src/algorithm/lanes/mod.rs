//! Prime fields in vector lanes. Every lane computes on an element of its own.
//!
//! Vector units have no carry flag. So an element is L *limbs* of w bits, each in a lane of 64, and
//! limb i of all the lanes is one vector. w is 52 for IFMA and 29 otherwise. B is 2^w, and R is B^L.
//!
//! Elements are not reduced modulo p. Their *size* is counted in M, which is p shifted left to a
//! fixed length, so that one analysis serves every prime up to a width. The *head-room* H is a power
//! of two with HM < R. Elements of sizes a and b have a Montgomery product below 1 + ab/H.
//!
//! An element is *carried* if each limb is below B. Otherwise its *slack* is the multiple of B that
//! its limbs are below. A sum is carried or made smaller only where `plan` finds that it must be.
//!
//! A kernel's arguments are its output, the field's constants, and then its inputs. It stores a limb
//! only after it has read that limb of every input, so the output may be one of them.

mod columns;
pub mod linear;
pub mod movement;
pub mod packed;
pub mod plan;
pub mod product;
mod writer;

use num_bigint::BigUint;

pub use self::writer::Writer;
use super::power_of_two;
use crate::processor::{LaneMultiplier, VectorUnit};

/// The words of 64 bits from one element to the next in an array, whatever the field.
pub const ELEMENT_WORDS: usize = 104;

/// The logarithms of the least head-room that the formulas need, and of the most that is of use.
const HEAD_ROOM_BITS: [usize; 2] = [4, 8];

/// How a field lies in the lanes of a vector unit.
pub struct Format {
    pub unit: &'static VectorUnit,
    pub limbs: usize,
    /// The length of the longest prime that it serves.
    pub bits: usize,
    /// The prime, if it serves only one.
    pub prime: Option<BigUint>,
    pub reduction: Reduction,
    /// Whether its addition takes a table's entry as large as R. A Jacobian one does, since it only
    /// multiplies by the entry. An Edwards one may add two of its elements first.
    pub takes_wide_entries: bool,
}

/// How a double-length product comes back to one length.
#[derive(Clone, PartialEq, Eq)]
pub enum Reduction {
    /// Montgomery's, for any prime.
    General,
    /// Montgomery's, for the prime with these signed digits, most of which are zero.
    Sparse(Vec<i64>),
    /// For p = 2^bits - c with this small c. Elements are plain residues.
    Folding(u64),
}

/// What a kernel may read through its second argument. The library computes them from the prime, and
/// puts each into every lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    Literal(u64),
    /// -1/p modulo B.
    Inverse,
    /// kB / (m + 1) rounded down, for this k and the top limb m of M.
    Reciprocal(u32),
    /// The limbs of p.
    Prime,
    /// The limbs of (kp + 1) / B, where k is that inverse.
    Friendly,
    /// The limbs of R - M.
    Complement,
    /// The limbs of kM, each of which has borrowed c from the one above: (k, c).
    Multiple(u32, u32),
}

impl Format {
    /// For any prime of up to so many bits.
    pub fn general(unit: &'static VectorUnit, bits: usize) -> Self {
        let limbs = (bits + HEAD_ROOM_BITS[0]).div_ceil(limb_bits(unit));
        Self {
            unit,
            limbs,
            bits,
            prime: None,
            reduction: Reduction::General,
            takes_wide_entries: true,
        }
    }

    /// For one prime, if its shape gives a quicker reduction.
    pub fn special(unit: &'static VectorUnit, p: &BigUint) -> Option<Self> {
        let general = Self::general(unit, p.bits() as usize);
        let digits = signed_digits(p, limb_bits(unit), general.limbs);
        let reduction = match u8::try_from(power_of_two(general.bits) - p) {
            Ok(c @ 2..) => Reduction::Folding(c.into()),
            _ if digits.iter().filter(|&&digit| digit != 0).count() <= 5 => {
                Reduction::Sparse(digits)
            }
            _ => return None,
        };
        Some(Self { prime: Some(p.clone()), reduction, ..general })
    }

    pub fn limb_bits(&self) -> usize {
        limb_bits(self.unit)
    }

    /// The length of M.
    pub fn multiple_bits(&self) -> usize {
        match self.reduction {
            Reduction::Folding(_) => self.bits,
            _ => self.bits.max(self.limbs * self.limb_bits() - HEAD_ROOM_BITS[1]),
        }
    }

    pub fn head_room(&self) -> u64 {
        1 << (self.limbs * self.limb_bits() - self.multiple_bits())
    }

    /// A product is divided by two to this power.
    pub fn radix_bits(&self) -> usize {
        if let Reduction::Folding(_) = self.reduction { 0 } else { self.limbs * self.limb_bits() }
    }

    /// The words of 64 bits that the longest prime takes.
    pub fn words(&self) -> usize {
        self.bits.div_ceil(64)
    }

    /// The shift that takes an element of the library's own field to this radix, where there is one.
    pub fn unpacking_shift(&self) -> usize {
        if self.takes_wide_entries {
            self.radix_bits().saturating_sub(64 * self.words())
        } else {
            0
        }
    }

    /// The vectors from one element to the next in an array.
    fn stride(&self) -> usize {
        ELEMENT_WORDS / self.unit.lanes
    }

    /// Whether a product's longest chain decides its time, and not the number of its instructions.
    fn waits_for_latency(&self) -> bool {
        self.limbs <= 5 && self.unit.pipeline.as_ref().is_some_and(|unit| unit.multipliers > 1)
    }

    pub fn is_split(&self) -> bool {
        self.unit.multiplier == LaneMultiplier::Split
    }
}

impl Constant {
    /// How many vectors it takes.
    pub fn len(self, format: &Format) -> usize {
        match self {
            Self::Literal(_) | Self::Inverse | Self::Reciprocal(_) => 1,
            Self::Prime | Self::Friendly | Self::Complement | Self::Multiple(..) => format.limbs,
        }
    }
}

fn limb_bits(unit: &VectorUnit) -> usize {
    if unit.multiplier == LaneMultiplier::Split { 52 } else { 29 }
}

/// The digits of p in base B. One is negative only where that clears a run of ones above it, or
/// makes the lowest digit -1.
fn signed_digits(p: &BigUint, limb_bits: usize, limbs: usize) -> Vec<i64> {
    let (base, mut carry) = (1i64 << limb_bits, 0);
    let limb = |index: usize| i64::try_from((p >> (index * limb_bits)) % base as u64).unwrap();
    let digit = |index| {
        let sum = limb(index) + carry;
        let starts_run = sum > 0 && limb(index + 1) == base - 1;
        carry = i64::from(sum == base || starts_run || (index, sum) == (0, base - 1));
        sum - carry * base
    };
    (0..limbs).map(digit).collect()
}
