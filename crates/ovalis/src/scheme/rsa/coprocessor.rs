//! RSA's exponentiations on a coprocessor.

use super::{Block, PublicKey, SecretBlock, wiped};
use crate::int::long::{Natural, Ring};
use crate::int::{Exponent, ModularCoprocessor};
use crate::{Error, Result};

/// The driver comes with the code that calls it, so that only a program that has one links that.
#[derive(Clone, Copy)]
pub struct Coprocessor {
    device: &'static dyn ModularCoprocessor,
    power: fn(&dyn ModularCoprocessor, &Ring, &Natural, &Natural, bool) -> Result<Natural>,
    pub raise: fn(&PublicKey, &[u8]) -> Result<Block>,
}

impl Coprocessor {
    pub fn new(device: &'static dyn ModularCoprocessor) -> Self {
        Self { device, power, raise: PublicKey::raise }
    }

    /// base^exponent, for an exponent below the modulus.
    pub fn secret_power(self, ring: &Ring, base: &Natural, exponent: &Natural) -> Result<Natural> {
        (self.power)(self.device, ring, base, exponent, false)
    }

    /// base^exponent, for an exponent that is not zero.
    pub fn public_power(self, ring: &Ring, base: &Natural, exponent: &Natural) -> Result<Natural> {
        (self.power)(self.device, ring, base, exponent, true)
    }
}

fn power(
    device: &dyn ModularCoprocessor,
    ring: &Ring,
    base: &Natural,
    exponent: &Natural,
    is_public: bool,
) -> Result<Natural> {
    wiped(|| {
        let block = |number: &Natural, bits: usize| {
            let mut block = SecretBlock::zeroed(bits.div_ceil(8));
            number.write_be_bytes(&mut block.0);
            block
        };
        let exponent =
            block(exponent, if is_public { exponent.public_bits() } else { ring.bits() });
        let [base, modulus] = [&ring.reduce(base), ring.modulus()].map(|x| block(x, ring.bits()));
        let mut out = SecretBlock::zeroed(modulus.len());
        device.power(&mut out.0, &base, Exponent { bytes: &exponent, is_public }, &modulus)?;
        // Public: only a faulty device gives a number out of range.
        let is_residue = |x: &Natural| x.is_below(ring.modulus()).declassify();
        Natural::from_be_bytes(&out, ring.len()).filter(is_residue).ok_or(Error::Backend)
    })
}
