//! One type for every source of randomness, so that a scheme is compiled once.

use rand_core::{TryCryptoRng, TryRng, utils};

use crate::int::Choice;
use crate::{Error, Result};

pub type Random<'a> = &'a mut dyn TryCryptoRng<Error = Error>;

/// Any source of randomness, with the library's error.
pub(crate) struct Source<'a, R: ?Sized>(pub &'a mut R);

impl<R: TryCryptoRng + ?Sized> TryRng for Source<'_, R> {
    type Error = Error;

    fn try_next_u32(&mut self) -> Result<u32> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<()> {
        self.0.try_fill_bytes(out).map_err(|_| Error::Randomness)
    }
}

impl<R: TryCryptoRng + ?Sized> TryCryptoRng for Source<'_, R> {}

/// Draws a key that may be any string of bytes. A dead source gives all zeros or all ones. Rejection
/// sampling refuses those on other curves, and here they would make a key that everyone knows.
#[inline(always)]
pub(crate) fn fill_key<R: TryCryptoRng + ?Sized>(key: &mut [u8], rng: &mut R) -> Result<()> {
    rng.try_fill_bytes(key).map_err(|_| Error::Randomness)?;
    let is_all =
        |byte: u8| Choice::all_zero(&[key.iter().fold(0, |any, b| any | (b ^ byte)).into()]);
    // Public: the call fails.
    if (is_all(0) | is_all(0xff)).declassify() { Err(Error::Randomness) } else { Ok(()) }
}
