//! The hardened setting, and the random values that it hides a secret with (Coron, "Resistance
//! against differential power analysis for elliptic curve cryptosystems").

use core::fmt;

use zeroize::Zeroizing;

use super::Domain;
use super::mul::MultiplierWords;
use crate::Result;
use crate::arch::portable;
use crate::int::{MAX_BYTES, Modulus, Uint, bits_at, read_be_bytes, words_for};

/// The hardened setting. The value holds the source of randomness that the setting draws on.
///
/// Under it every multiplication by a secret blinds the scalar, starts from random projective
/// coordinates and a random representation, and checks that its result is on the curve. Signing
/// masks its arithmetic modulo the order. A signature is verified before it is released, and its
/// nonce and any shared secret are computed twice. Results do not change, and a failed check is
/// [`Error::Fault`](crate::Error::Fault). A scalar is not blinded for a point whose order is unknown.
#[derive(Clone, Copy)]
pub struct Hardening {
    source: Source,
    checks: Checks,
}

/// A whole word, since a key with padding in it is moved by `memcpy`, which takes 744 bytes of flash.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(usize)]
enum Checks {
    OnCurve,
    ByRepeating,
}

/// A source of randomness that has a state of its own, for [`Hardening::with_source`].
pub trait RandomSource: Sync {
    /// Fills `out` with fresh secret bytes.
    fn fill(&self, out: &mut [u8]) -> Result<()>;
}

#[derive(Clone, Copy)]
enum Source {
    Function(fn(&mut [u8]) -> Result<()>),
    Object(&'static dyn RandomSource),
}

impl Hardening {
    /// With the operating system's randomness.
    #[cfg(feature = "std")]
    pub const OS: Self =
        Self::new(|out| getrandom::fill(out).map_err(|_| crate::Error::Randomness));

    /// With a function that fills its argument with fresh secret bytes.
    pub const fn new(fill: fn(&mut [u8]) -> Result<()>) -> Self {
        Self { source: Source::Function(fill), checks: Checks::ByRepeating }
    }

    /// With an object that does so.
    pub const fn with_source(source: &'static dyn RandomSource) -> Self {
        Self { source: Source::Object(source), checks: Checks::ByRepeating }
    }

    /// The same without the checks that repeat an operation, in about half the time. It still hides
    /// secrets from power analysis, but stops only the faults that take a point off its curve.
    pub const fn blinding_only(self) -> Self {
        Self { checks: Checks::OnCurve, ..self }
    }

    /// Whether results are checked by repeating their work.
    #[inline(always)]
    pub(crate) fn repeats(self) -> bool {
        self.checks == Checks::ByRepeating
    }

    /// A random number below 2^bits. `bits` is at most the length of the longest order.
    fn below_power(&self, bits: usize) -> Result<Zeroizing<Uint>> {
        let (mut bytes, mut value) = (Zeroizing::new([0; MAX_BYTES]), Zeroizing::new(Uint::ZERO));
        let bytes = &mut bytes[..bits.div_ceil(8).min(MAX_BYTES)];
        match self.source {
            Source::Function(fill) => fill(bytes),
            Source::Object(source) => source.fill(bytes),
        }?;
        read_be_bytes(&mut value.0, bytes);
        Ok(Zeroizing::new(value.shifted_right(8 * bytes.len() - bits)))
    }

    /// A random factor that is not zero, for a modulus of this size. It is one bit shorter, and so
    /// always in range.
    pub(super) fn factor(&self, bits: usize) -> Result<Zeroizing<Uint>> {
        let mut factor = self.below_power(bits - 1)?;
        let is_zero = factor.is_zero();
        factor.copy_if(&Uint::ONE, is_zero);
        Ok(factor)
    }

    /// A random field element that is not zero.
    #[inline(always)]
    pub(super) fn scale(&self, domain: &Domain) -> Result<Zeroizing<Uint>> {
        self.factor(domain.field_bits())
    }

    /// Writes k + rn for a random r into zeroed words, and returns a bound on its length in bits. n
    /// is a multiple of the point's order, and k has no more bits than it.
    #[inline(always)]
    pub(super) fn blind(&self, words: &mut MultiplierWords, n: &Uint, k: &Uint) -> Result<usize> {
        let bits = n.bits_vartime();
        let (n, extra) = (n.low_words(words_for(bits)), blinding_bits(n, bits));
        let r = self.below_power(extra)?;
        words.iter_mut().zip(k.words()).for_each(|(out, word)| *out = *word);
        for (place, &factor) in r.words().iter().take(words_for(extra)).enumerate() {
            if let Some([low @ .., high]) = words.get_mut(place..=place + n.len()) {
                *high = portable::add_product(low, n, factor);
            }
        }
        Ok(bits + extra)
    }

    /// A random r, and k - r.
    #[inline(always)]
    pub(crate) fn shares(&self, order: &Modulus, k: &Uint) -> Result<[Zeroizing<Uint>; 2]> {
        let (mut low, mut high) =
            (self.below_power(order.bits())?, self.below_power(order.bits())?);
        order.reduce_once(&mut low);
        order.reduce_once(&mut high);
        // r is the product of two random residues, since one alone would favour small values.
        let r = Zeroizing::new(order.mul(&low, &high));
        let rest = Zeroizing::new(order.sub(k, &r));
        Ok([r, rest])
    }
}

impl fmt::Debug for Hardening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hardening").field("checks", &self.checks).finish_non_exhaustive()
    }
}

/// The length of r in the blinded scalar k + rn. A run of equal bits in n leaves bits of k
/// unmasked: as many as the run is longer than r (Schindler and Wiemers, "Efficient side-channel
/// attacks on scalar blinding on elliptic curves with special structure"). Such runs fill up to
/// half of the order when the prime is sparse.
fn blinding_bits(n: &Uint, bits: usize) -> usize {
    let has_run = (bits / 2..bits.saturating_sub(24))
        .any(|start| matches!(bits_at(n.words(), start, 24), 0 | 0xff_ffff));
    if has_run { bits - bits / 2 + 64 } else { 64 }
}
