//! A [`Ring`]'s exponentiations on the IFMA kernel.
//!
//! The kernel keeps numbers in 52-bit limbs, one to a vector lane, and can work modulo `WAYS`
//! moduli side by side. Its Montgomery radix is R' = 2^d R, for the least whole number of limbs
//! with d >= 2. So operands below 2R give a product below R + m, which can be an operand in turn.
//! Callers wipe the stack.

use core::array::from_fn;

use super::ring::bits_after_the_first;
use super::{Natural, Ring};
use crate::arch::ifma::{LANES, LIMB_BITS, Limbs, Moduli};
use crate::arch::{WORD_BITS, Word};
use crate::int::{Choice, bits_at};

const WINDOW: usize = 5;

/// Calls a method on the fewest vectors that hold the rings, or gives `None`. The three sizes are
/// filled by RSA-2048, 3072 and 4096, whether as n or as p and q.
macro_rules! on_lanes {
    ($rings:expr, $method:ident $arguments:tt) => {
        match ($rings.len() * limbs_for($rings[0])).div_ceil(LANES) {
            ..=5 => Lanes::<5, _>::new($rings).map(|lanes| lanes.$method $arguments),
            6..=8 => Lanes::<8, _>::new($rings).map(|lanes| lanes.$method $arguments),
            9..=10 => Lanes::<10, _>::new($rings).map(|lanes| lanes.$method $arguments),
            _ => None,
        }
    };
}

/// [`Ring::power`] in one or two rings of one length, if the kernel can do it.
pub fn powers<const WAYS: usize>(
    rings: [&Ring; WAYS],
    bases: [&[Word]; WAYS],
    exponents: [&[Word]; WAYS],
) -> Option<[Natural; WAYS]> {
    on_lanes!(rings, powers(bases, exponents))
}

/// [`Ring::times_public_power`], if the kernel can do it.
pub fn times_public_power(
    ring: &Ring,
    factor: &[Word],
    base: &[Word],
    exponent: &[Word],
) -> Option<Natural> {
    on_lanes!([ring], times_public_power(factor, base, exponent))
}

fn limbs_for(ring: &Ring) -> usize {
    (ring.len() * WORD_BITS + 2).div_ceil(LIMB_BITS)
}

fn split<const V: usize, const WAYS: usize>(numbers: [&[Word]; WAYS]) -> Limbs<V> {
    let mut limbs = Limbs::ZERO;
    for (index, lanes) in limbs.0.as_flattened_mut().as_chunks_mut().0.iter_mut().enumerate() {
        *lanes = numbers.map(|number| bits_at(number, index * LIMB_BITS, LIMB_BITS));
    }
    limbs
}

struct Lanes<'a, const V: usize, const WAYS: usize> {
    rings: [&'a Ring; WAYS],
    moduli: Moduli<V, WAYS>,
    /// R'^2 modulo m.
    r2: Limbs<V>,
}

impl<'a, const V: usize, const WAYS: usize> Lanes<'a, V, WAYS> {
    fn new(rings: [&'a Ring; WAYS]) -> Option<Self> {
        let len = limbs_for(rings[0]);
        let moduli = Moduli::new(split(rings.map(|ring| &**ring.modulus())), len)?;
        // R'^2 = (R^2)^2 2^(4d) / R'^2.
        let (shift, mut power) = (4 * (len * LIMB_BITS - rings[0].len() * WORD_BITS), [0; 4]);
        power[shift / WORD_BITS] = 1 << (shift % WORD_BITS);
        let mut r2 = split(rings.map(Ring::r2));
        moduli.mul(&mut r2, None);
        moduli.mul(&mut r2, Some(&split([&power[..]; WAYS])));
        Some(Self { rings, moduli, r2 })
    }

    fn forms(&self, numbers: [&[Word]; WAYS]) -> Limbs<V> {
        let mut forms = split(numbers);
        self.moduli.mul(&mut forms, Some(&self.r2));
        forms
    }

    /// Multiplies Montgomery forms by a plain factor below m, which gives plain residues. The
    /// product is below 2R m / R' + m < 2m, so one subtraction reduces it.
    fn residues(&self, mut forms: Limbs<V>, factor: &[Word]) -> [Natural; WAYS] {
        self.moduli.mul(&mut forms, Some(&split([factor; WAYS])));
        from_fn(|way| {
            let (ring, mut words) = (self.rings[way], Natural::zero(self.rings[way].len() + 2));
            let limbs = forms.0.as_flattened().iter().skip(way).step_by(WAYS);
            for (start, limb) in (0..).step_by(LIMB_BITS).zip(limbs.take(limbs_for(ring))) {
                words[start / WORD_BITS] |= limb << (start % WORD_BITS);
                words[start / WORD_BITS + 1] |= limb >> 1 >> (WORD_BITS - 1 - start % WORD_BITS);
            }
            let mut residue = Natural::new(&words, ring.len());
            residue.reduce_once(Choice::from_low_bit(words[ring.len()]), ring.modulus());
            residue
        })
    }

    #[inline(never)]
    fn powers(&self, bases: [&[Word]; WAYS], exponents: [&[Word]; WAYS]) -> [Natural; WAYS] {
        let (moduli, base) = (&self.moduli, self.forms(bases));
        let mut power = self.forms([&[1][..]; WAYS]);
        let mut table = [power; 1 << WINDOW];
        for entry in &mut table[1..] {
            moduli.mul(&mut power, Some(&base));
            *entry = power;
        }
        let digits = |position| exponents.map(|words| bits_at(words, position * WINDOW, WINDOW));
        let bits = self.rings.iter().fold(1, |bits, ring| ring.bits().max(bits));
        let (top, mut entry) = ((bits - 1) / WINDOW, Limbs::ZERO);
        moduli.lookup(&mut power, &table, digits(top));
        for position in (0..top).rev() {
            moduli.lookup(&mut entry, &table, digits(position));
            (0..WINDOW).for_each(|_| moduli.mul(&mut power, None));
            moduli.mul(&mut power, Some(&entry));
        }
        self.residues(power, &[1])
    }
}

impl<const V: usize> Lanes<'_, V, 1> {
    fn times_public_power(&self, factor: &[Word], base: &[Word], exponent: &[Word]) -> Natural {
        let base = self.forms([base]);
        let mut power = base;
        for is_set in bits_after_the_first(exponent) {
            self.moduli.mul(&mut power, None);
            if is_set {
                self.moduli.mul(&mut power, Some(&base));
            }
        }
        let [residue] = self.residues(power, factor);
        residue
    }
}
