//! A prime field whose element is several values, one in each lane of a vector unit.
//!
//! Where a [`Field`](super::Field) has one [`Choice`], this has a mask for each lane. No lane's value
//! has any effect on another's result.

use core::array::from_fn;
use core::ops::Deref;

use super::{PrimeField, Values};
pub use crate::arch::lanes::{Arrangement, Element, Formula, LOOKUP_ENTRIES, MAX_LANES, Vector};
use crate::arch::lanes::{Constant, Entries, Kernels, Machine};
use crate::arch::{self, WORD_BITS, negated_inverse};
use crate::int::{Choice, Timing, Uint, Word, bits_at, divide_modulo_prime};

/// The stack that one operation with packed formulas takes below its field. The field itself holds
/// nothing secret, and is too large for the wipe that surrounds every operation.
pub const PACKED_STACK_BYTES: usize = 20 * 1024;

/// One for each lane. Those beyond [`LaneField::lanes`] mean nothing.
pub type Each<T> = [T; MAX_LANES];

/// GF(p) in lanes. It dereferences to its kernels, which do the plain arithmetic.
///
/// An element a is held as a * R modulo p, where R is 2 to the kernels' `radix_bits`.
pub struct LaneField {
    machine: Machine,
    p: Uint,
    bits: usize,
    pub one: Element,
    /// R^2 modulo p, and 1, as they are. A product with the first brings a number into the field,
    /// and one with the second takes it out.
    r2: Element,
    unit: Element,
    /// The words of an element in the scalar field's tables.
    stored_words: usize,
    /// What turns such an element, once unpacked, into one of this field, unless it is one already.
    stored_factor: Option<Element>,
}

/// p, R and R^2 modulo p, and the number whose product with an unpacked element of `f`'s tables is
/// the same element in lanes.
fn numbers<F: PrimeField>(f: &F, kernels: &Kernels) -> [Uint; 4] {
    let power = |exponent: usize| {
        let (step, mut power) = (f.bits().saturating_sub(1).max(1), f.one());
        for start in (0..exponent).step_by(step) {
            f.scale(&mut power, &f.element(&Uint::ONE.shifted_left(step.min(exponent - start))));
        }
        power
    };
    let (radix, shift) = (kernels.radix_bits, kernels.unpacking_shift);
    let unshifted = power(radix - shift);
    let r = f.product(&unshifted, &power(shift));
    // If a table holds aS for a, then `load` divides by S. Unpacking gives 2^shift aS.
    let scaled = f.encode(&f.product(&r, &unshifted));
    let factor = f.make(|out| f.load(out, scaled.words()));
    [f.modulus(), f.encode(&r), f.encode(&f.squared(&r)), f.encode(&factor)]
}

impl Deref for LaneField {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.machine
    }
}

impl LaneField {
    /// Runs the work on the same field as `f`, and says whether it did. It does if `f` is built in,
    /// and there are kernels with this formula. The field is lent, since it is too large to move.
    #[inline(always)]
    pub fn with<F: PrimeField>(
        f: &F,
        (formula, arrangement): (Formula, Arrangement),
        run: &mut dyn FnMut(&Self),
    ) -> bool {
        let find = || Kernels::find(f.modulus().words(), f.bits(), formula, arrangement);
        let Some(kernels) = F::IS_BUILT_IN.then(find).flatten() else { return false };
        Self::lend(kernels, f.stored_words(), &numbers(f, kernels), run);
        true
    }

    #[inline(never)]
    fn lend(
        kernels: &'static Kernels,
        stored_words: usize,
        numbers: &[Uint; 4],
        run: &mut dyn FnMut(&Self),
    ) {
        let mut field = Self::blank(kernels, stored_words);
        field.load(numbers);
        run(&field);
    }

    #[inline(always)]
    fn blank(kernels: &'static Kernels, stored_words: usize) -> Self {
        let (machine, [one, r2, unit]) = (Machine::blank(kernels), [Element::ZERO; 3]);
        Self { machine, p: Uint::ZERO, bits: 0, one, r2, unit, stored_words, stored_factor: None }
    }

    fn load(&mut self, [p, one, r2, stored_factor]: &[Uint; 4]) {
        let (kernels, limb_bits) = (self.kernels, self.kernels.limb_bits());
        (self.p, self.bits) = (*p, p.bits_vartime());
        let m = p.shifted_left(kernels.multiple_bits - self.bits);
        let limb = |value: &Uint, index| bits_at(value.words(), index * limb_bits, limb_bits);
        let inverse = bits_at(&[negated_inverse(p.words()[0])], 0, limb_bits);
        self.machine.load(|constant, words| {
            let mut write = |value: &Uint| {
                words.iter_mut().enumerate().for_each(|(index, word)| *word = limb(value, index));
            };
            match constant {
                Constant::Literal(word) => words[0] = word,
                Constant::Inverse => words[0] = inverse,
                Constant::Reciprocal(k) => {
                    let top = limb(&m, kernels.limbs - 1);
                    words[0] = ((u128::from(k) << limb_bits) / (u128::from(top) + 1)) as Word;
                }
                Constant::Prime => write(p),
                Constant::Friendly => {
                    let mut multiple = Uint::ONE;
                    multiple.add_product(p, inverse);
                    write(&multiple.shifted_right(limb_bits));
                }
                Constant::Complement => write(&Uint::ZERO.wrapping_sub(&m)),
                Constant::Multiple(k, loan) => {
                    let mut multiple = Uint::ZERO;
                    multiple.add_product(&m, k);
                    write(&multiple);
                    for above in 1..words.len() {
                        words[above - 1] = words[above - 1].wrapping_add(loan << limb_bits);
                        words[above] = words[above].wrapping_sub(loan);
                    }
                }
            }
        });
        self.stored_factor = (stored_factor != one).then(|| self.constant_limbs(stored_factor));
        (self.one, self.r2) = (self.constant_limbs(one), self.constant_limbs(r2));
        self.unit = self.constant_limbs(&Uint::ONE);
    }

    pub fn lanes(&self) -> usize {
        self.kernels.lanes()
    }

    pub fn bits(&self) -> usize {
        self.bits
    }

    /// Cuts a list into pieces that fill a vector, each with the place where it starts. A last piece
    /// that is too short to gain from the lanes is left out.
    pub fn vectors<'a, T>(&self, items: &'a [T]) -> impl Iterator<Item = (usize, &'a [T])> {
        let lanes = self.lanes().max(1);
        let pieces = (0..).step_by(lanes).zip(items.chunks(lanes));
        pieces.filter(move |(_, piece)| piece.len() >= lanes.min(3))
    }

    /// The vector with this word in each lane.
    #[inline]
    pub fn vector(&self, mut word: impl FnMut(usize) -> Word) -> Vector {
        let mut vector = Vector::ZERO;
        (0..self.lanes()).for_each(|lane| vector.0[lane] = word(lane));
        vector
    }

    /// The numbers' limbs, as they are.
    #[inline(never)]
    fn limbs<'a>(&self, value: &dyn Fn(usize) -> &'a Uint) -> Element {
        let (mut out, lanes, bits) = (Element::ZERO, self.lanes(), self.kernels.limb_bits());
        for lane in 0..lanes {
            let words = value(lane).words();
            for limb in 0..self.kernels.limbs {
                out.0[limb * lanes + lane] = bits_at(words, limb * bits, bits);
            }
        }
        out
    }

    /// The same for one number in every lane.
    fn constant_limbs(&self, value: &Uint) -> Element {
        let (mut out, bits) = (Element::ZERO, self.kernels.limb_bits());
        let vectors = out.0.chunks_exact_mut(self.lanes().max(1)).take(self.kernels.limbs);
        vectors
            .enumerate()
            .for_each(|(limb, vector)| vector.fill(bits_at(value.words(), limb * bits, bits)));
        out
    }

    /// The element with this value in every lane.
    pub fn constant(&self, value: &Uint) -> Element {
        self.product(&self.constant_limbs(value), &self.r2)
    }

    /// The element with these values, each of which is no longer than p.
    pub fn element<'a>(&self, value: impl Fn(usize) -> &'a Uint) -> Element {
        let mut out = self.limbs(&value);
        self.scale(&mut out, &self.r2);
        out
    }

    /// The least residues.
    pub fn encode(&self, a: &Element) -> Each<Uint> {
        let (plain, mut values) = (self.product(a, &self.unit), [Uint::ZERO; _]);
        (0..self.lanes()).for_each(|lane| values[lane] = self.residue(&plain, lane));
        values
    }

    /// The least residue of one lane of a product with `unit`, which is below 2p.
    fn residue(&self, plain: &Element, lane: usize) -> Uint {
        let (mut value, bits) = (Uint::ZERO, self.kernels.limb_bits());
        for index in 0..self.kernels.limbs {
            let limb = plain.0[index * self.lanes() + lane];
            let (word, shift) = (index * bits / WORD_BITS, index * bits % WORD_BITS);
            value.0[word] |= limb << shift;
            if let Some(above) = value.0.get_mut(word + 1) {
                *above |= limb >> 1 >> (WORD_BITS - 1 - shift);
            }
        }
        value.copy_if(&value.wrapping_sub(&self.p), !value.is_below(&self.p));
        value
    }

    pub fn is_zero(&self, a: &Element) -> Vector {
        let (plain, p) = (self.product(a, &self.unit), self.constant_limbs(&self.p));
        self.vector(|lane| {
            let (mut from_zero, mut from_p) = (0, 0);
            for place in (0..self.kernels.limbs).map(|limb| limb * self.lanes() + lane) {
                from_zero |= plain.0[place];
                from_p |= plain.0[place] ^ p.0[place];
            }
            (Choice::all_zero(&[from_zero]) | Choice::all_zero(&[from_p])).mask()
        })
    }

    /// Copies only the words that are in use.
    pub fn copy(&self, out: &mut Element, a: &Element) {
        let len = (self.kernels.limbs * self.lanes()).min(a.0.len());
        out.0[..len].copy_from_slice(&a.0[..len]);
    }

    pub fn product(&self, a: &Element, b: &Element) -> Element {
        let mut out = Element::ZERO;
        self.mul(&mut out, a, b);
        out
    }

    pub fn sum(&self, a: &Element, b: &Element) -> Element {
        let mut out = Element::ZERO;
        self.add(&mut out, a, b);
        out
    }

    pub fn difference(&self, a: &Element, b: &Element) -> Element {
        let mut out = Element::ZERO;
        self.sub(&mut out, a, b);
        out
    }

    /// 1/a, or 0 where a is 0, from one inversion of the product of all the lanes.
    pub fn inverse(&self, a: &Element, timing: Timing) -> Element {
        // A zero would spoil its neighbours, so 1 stands in for it.
        let (is_zero, mut all) = (self.is_zero(a), *a);
        self.copy_if(&mut all, &self.one, &is_zero);
        // After each round, `all` is the product over a block of lanes twice as large, and `others`
        // the same without the lane's own value.
        let mut others = self.one;
        for distance in (0..self.lanes().ilog2()).map(|round| 1 << round) {
            let neighbour = Element { 0: from_fn(|place| all.0[place ^ distance]) };
            self.scale(&mut others, &neighbour);
            self.scale(&mut all, &neighbour);
        }
        let (product, mut inverse) = (self.residue(&self.product(&all, &self.unit), 0), Uint::ONE);
        let len = self.bits.div_ceil(WORD_BITS);
        let (x, p) = (product.low_words(len), self.p.low_words(len));
        divide_modulo_prime(inverse.low_words_mut(len), x, p, self.bits, timing);
        self.scale(&mut others, &self.constant(&inverse));
        self.copy_if(&mut others, &Element::ZERO, &is_zero);
        others
    }

    /// Each lane gets the entry that its secret index names. The table's length is a multiple of
    /// [`LOOKUP_ENTRIES`], and `indices` has the index less each such multiple.
    pub fn lookup<const K: usize>(
        &self,
        out: &mut [Element; K],
        table: &[[Element; K]],
        indices: &[Vector],
    ) {
        let parts = table.as_chunks().0.iter().zip(indices);
        parts.for_each(|(part, index)| self.machine.lookup(out, part, index));
    }

    /// What an element of the scalar field's tables must be multiplied by before a packed formula can
    /// take its words, if anything. `decode` makes that factor an element of the scalar field.
    pub fn entry_factor(&self) -> Option<Uint> {
        // As an element in lanes, the stored factor is worth just that.
        Some(self.encode(self.stored_factor.as_ref()?)[0])
    }

    /// The words that an entry of `K` elements takes in the scalar field's tables.
    pub fn entry_words<const K: usize>(&self) -> usize {
        K * self.stored_words
    }

    /// Reads, for each lane, the entry that its secret column names in one row of such a table.
    pub fn scan<const K: usize>(&self, out: &mut Entries, row: &[Word], columns: &Vector) {
        let len = self.entry_words::<K>();
        if self.machine.scan(out, row, columns) {
            return;
        }
        let mut entry = [[0; Uint::WORDS]; K];
        let entry = &mut entry.as_flattened_mut()[..len];
        for lane in 0..self.lanes() {
            arch::lookup(entry, row, columns.0[lane]);
            self.place(out, lane, entry);
        }
    }

    /// Puts an entry of such a table into one lane.
    pub fn place(&self, out: &mut Entries, lane: usize, entry: &[Word]) {
        let (lanes, words) = (self.lanes().max(1), self.kernels.words());
        let mut fill = |start: usize, words: &[Word]| {
            let vectors = out.0[start * lanes..].chunks_exact_mut(lanes);
            vectors.zip(words).for_each(|(vector, &word)| vector[lane] = word);
        };
        if self.stored_words == words {
            return fill(0, entry);
        }
        for (index, element) in entry.chunks_exact(self.stored_words.max(1)).enumerate() {
            fill(index * words, &element[..words.min(element.len())]);
        }
    }

    /// The entries' elements. They are fit only for the operand of an affine addition, or for a product
    /// with [`one`](Self::one).
    pub fn unpack(&self, out: &mut [Element], entries: &Entries) {
        for (index, out) in out.iter_mut().enumerate() {
            self.machine.unpack(out, entries, index);
            self.stored_factor.as_ref().inspect(|factor| self.scale(out, factor));
        }
    }
}
