//! The [`Field`] trait, on which every formula is written, and its back ends.

/// The table methods of a field whose element is an array of words, which is stored as it is.
macro_rules! stored_as_words {
    ($n:ident) => {
        fn stored_words(&self) -> usize {
            $n
        }

        fn store(&self, out: &mut [Word], a: &[Word; $n]) {
            out.iter_mut().zip(a).for_each(|(out, word)| *out = *word);
        }

        #[inline]
        fn load(&self, out: &mut [Word; $n], words: &[Word]) {
            if let Some(stored) = words.first_chunk() {
                *out = *stored;
            }
        }

        fn lookup<const K: usize>(
            &self,
            out: &mut [[Word; $n]; K],
            table: &[[[Word; $n]; K]],
            index: Word,
        ) {
            crate::arch::lookup(out.as_flattened_mut(), table.as_flattened().as_flattened(), index);
        }
    };
}

mod amns;
mod binary;
mod counting;
#[cfg_attr(not(lanes), allow(dead_code, reason = "this target has no such kernels"))]
pub(crate) mod lanes;
mod montgomery;
mod polynomial_basis;
mod solinas;
mod sqrt;
pub(crate) mod tower;
mod values;

pub use amns::{Amns, AmnsElement, AmnsSystem};
pub use binary::BinaryField;
pub(crate) use binary::{BinaryValues, monomial};
pub use counting::{Counting, Counts};
pub use montgomery::Montgomery;
pub use polynomial_basis::PolynomialBasis;
pub use solinas::Solinas;
pub use sqrt::sqrt;
pub(crate) use values::Values;
use zeroize::Zeroizing;

use crate::Result;
use crate::arch::Routine;
use crate::int::{Choice, Uint, Word, words_for};

/// A finite field: a context that does arithmetic on elements of its own representation.
///
/// - Nothing may depend in time or address on an element's value, except in `_vartime` methods.
/// - An element is *reduced* unless it comes from a lazy operation. Only multiplications,
///   squarings, copies and further lazy operations are given elements that are not.
/// - An operation cannot fail on its own. A back end that can fail remembers it, goes on with any
///   values, and reports it from [`status`](Self::status), which is asked before a result leaves.
pub trait Field {
    /// An element. It may be a handle to storage in a device, so it need not be `Copy`.
    type Element;

    /// The stack, in bytes, that the deepest of these methods takes. On bare metal, the wipe after
    /// a secret computation goes this much deeper.
    const STACK_BYTES: usize = 512;

    /// The length of an encoded element, in bits.
    fn bits(&self) -> usize;

    /// A new element, with the value zero.
    fn zero(&self) -> Self::Element;

    /// Sets `out` from its standard encoding, which the caller has checked to be in range.
    fn decode(&self, out: &mut Self::Element, value: &Uint);

    /// The standard encoding.
    fn encode(&self, a: &Self::Element) -> Uint;

    /// out = a if `choice` is true.
    fn copy_if(&self, out: &mut Self::Element, a: &Self::Element, choice: Choice);

    /// out = a + b.
    fn add(&self, out: &mut Self::Element, a: &Self::Element, b: &Self::Element);

    /// out = a - b.
    fn sub(&self, out: &mut Self::Element, a: &Self::Element, b: &Self::Element);

    /// out = a * b.
    fn mul(&self, out: &mut Self::Element, a: &Self::Element, b: &Self::Element);

    /// out = 1/a, or 0 if a is 0.
    fn invert(&self, out: &mut Self::Element, a: &Self::Element);

    /// Whether a is 0.
    fn is_zero(&self, a: &Self::Element) -> Choice;

    /// The first failure so far.
    fn status(&self) -> Result<()> {
        Ok(())
    }

    /// A new element, with the value one.
    fn one(&self) -> Self::Element {
        self.element(&Uint::ONE)
    }

    /// [`encode`](Self::encode) in place, which saves a microcontroller a copy. `out` already holds
    /// an encoding, so its words beyond the field's length are zero.
    fn encode_into(&self, out: &mut Uint, a: &Self::Element) {
        *out = self.encode(a);
    }

    /// `K` new elements, each zero. A back end whose elements are plain data can return a constant,
    /// which saves a microcontroller the copies.
    fn zeros<const K: usize>(&self) -> [Self::Element; K] {
        core::array::from_fn(|_| self.zero())
    }

    /// `ROWS` rows of [`zeros`](Self::zeros).
    fn zero_table<const K: usize, const ROWS: usize>(&self) -> [[Self::Element; K]; ROWS] {
        core::array::from_fn(|_| self.zeros())
    }

    /// out = a.
    fn copy(&self, out: &mut Self::Element, a: &Self::Element) {
        self.copy_if(out, a, Choice::YES);
    }

    /// Exchanges a and b if `choice` is true.
    fn swap_if(&self, a: &mut Self::Element, b: &mut Self::Element, choice: Choice) {
        let old_a = &mut self.copied(a);
        self.copy_if(a, b, choice);
        self.copy_if(b, old_a, choice);
    }

    /// Whether a = b.
    fn equals(&self, a: &Self::Element, b: &Self::Element) -> Choice {
        let mut difference = self.zero();
        self.sub(&mut difference, a, b);
        self.is_zero(&difference)
    }

    /// a = -a if `choice` is true.
    #[inline]
    fn negate_if(&self, a: &mut Self::Element, choice: Choice) {
        let [zero, negated] = &mut self.zeros();
        self.sub(negated, zero, a);
        self.copy_if(a, negated, choice);
    }

    /// out = a^2.
    fn square(&self, out: &mut Self::Element, a: &Self::Element) {
        self.mul(out, a, a);
    }

    /// out = a * constant, where the second is a public constant of the curve.
    fn mul_constant(&self, out: &mut Self::Element, a: &Self::Element, constant: &Self::Element) {
        self.mul(out, a, constant);
    }

    /// out = a + b, which is then a signed sum of at most `terms` reduced elements. A back end
    /// with that much head-room in its multiplication may leave it unreduced.
    fn add_lazy(&self, out: &mut Self::Element, a: &Self::Element, b: &Self::Element, terms: u32) {
        let _ = terms;
        self.add(out, a, b);
    }

    /// out = a - b, on the terms of [`add_lazy`](Self::add_lazy).
    fn sub_lazy(&self, out: &mut Self::Element, a: &Self::Element, b: &Self::Element, terms: u32) {
        let _ = terms;
        self.sub(out, a, b);
    }

    /// [`invert`](Self::invert) for a public element.
    fn invert_vartime(&self, out: &mut Self::Element, a: &Self::Element) {
        self.invert(out, a);
    }

    /// Moves an element to another of its representations, if it has several. `random` is secret.
    fn disguise(&self, a: &mut Self::Element, random: Word) {
        let _ = (a, random);
    }

    /// The number of words that an element takes in a precomputed table. At most 12 times 64 bits.
    fn stored_words(&self) -> usize {
        words_for(self.bits())
    }

    /// Writes an element into [`stored_words`](Self::stored_words) of a table.
    fn store(&self, out: &mut [Word], a: &Self::Element) {
        out.iter_mut().zip(self.encode(a).words()).for_each(|(out, word)| *out = *word);
    }

    /// Reads what [`store`](Self::store) wrote.
    fn load(&self, out: &mut Self::Element, words: &[Word]) {
        self.decode(out, &Zeroizing::new(Uint::from_words(words)));
    }

    /// out = table\[index\], where the index is secret.
    fn lookup<const K: usize>(
        &self,
        out: &mut [Self::Element; K],
        table: &[[Self::Element; K]],
        index: Word,
    ) {
        for (position, entry) in (0..).zip(table) {
            self.copy_all_if(out, entry, Choice::all_zero(&[position ^ index]));
        }
    }

    /// Runs a whole point formula as one assembly routine, `times` times, or returns false and does
    /// nothing. Only the built-in fields have such routines: other crates cannot name the first
    /// argument's type, and keep this default.
    fn fused(
        &self,
        _: Routine,
        _state: &mut [Self::Element],
        _operand: &[Self::Element],
        _times: usize,
    ) -> bool {
        false
    }

    /// [`fused`](Self::fused) once, on an operand that is part of a precomputed table.
    #[inline(always)]
    fn fused_on_table(&self, _: Routine, _state: &mut [Self::Element], _operand: &[Word]) -> bool {
        false
    }

    /// [`fused`](Self::fused) for public data, which the Cortex-M3 multiplies more quickly.
    #[inline(always)]
    fn fused_vartime(
        &self,
        routine: Routine,
        state: &mut [Self::Element],
        operand: &[Self::Element],
        times: usize,
    ) -> bool {
        self.fused(routine, state, operand, times)
    }

    /// Says that [`fused`](Self::fused) will be asked for this routine.
    fn provide(&mut self, _: Routine) {}
}

/// GF(p) for an odd prime p. An element is encoded as its least residue.
pub trait PrimeField: Field {
    /// Whether the vector lanes may compute in its place. Any other back end was chosen for a
    /// reason, and so does all of its work itself.
    #[doc(hidden)]
    const IS_BUILT_IN: bool = false;

    /// p.
    fn modulus(&self) -> Uint;
}
