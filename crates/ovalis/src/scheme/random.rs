//! One type for every source of randomness, so that a scheme is compiled once.

use rand_core::{TryCryptoRng, TryRng, utils};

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
