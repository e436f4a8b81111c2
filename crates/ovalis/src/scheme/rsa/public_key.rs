//! Public keys, and the public operation.

use core::fmt;

use super::coprocessor::Coprocessor;
use super::{Block, MAX_BITS, MIN_BITS, MODERN_BITS, scrubbed};
use crate::int::long::{Natural, Ring};
use crate::int::{ModularCoprocessor, Uint, Word, words_for};
use crate::tuning::HAS_VARTIME_KERNELS;
use crate::{Error, Hash, Policy, Result};

/// FIPS 186-5's limit. It also bounds the work that a stranger's key can ask for.
const MAX_EXPONENT_BITS: usize = 256;

pub(super) const BAD_SIZE: Error =
    Error::Unsupported(concat!("RSA outside 512 to ", env!("OVALIS_MAX_LONG_BITS"), " bits"));

/// An RSA public key. It verifies and encrypts.
#[derive(Clone)]
pub struct PublicKey {
    pub(super) n: Ring,
    pub(super) e: Uint,
    pub(super) coprocessor: Option<Coprocessor>,
}

impl PublicKey {
    /// From big-endian numbers with any number of leading zeros. Both must be odd, and the
    /// exponent from 3 to below 2^256.
    pub fn new(modulus: &[u8], exponent: &[u8]) -> Result<Self> {
        let modulus = &modulus[modulus.iter().take_while(|&&byte| byte == 0).count()..];
        let bits = modulus
            .first()
            .map_or(0, |&top| modulus.len().saturating_mul(8) - top.leading_zeros() as usize);
        if !(MIN_BITS..=MAX_BITS).contains(&bits) {
            return Err(BAD_SIZE);
        }
        let n = Natural::from_be_bytes(modulus, Ring::words_for(bits)).ok_or(BAD_SIZE)?;
        if !n.is_odd().is_true_vartime() {
            return Err(Error::InvalidRsaKey("the modulus is even"));
        }
        let e = Uint::from_be_bytes(exponent).filter(|e| e.bits_vartime() <= MAX_EXPONENT_BITS);
        let e = e.ok_or(Error::Unsupported("an RSA public exponent above 256 bits"))?;
        if e == Uint::ONE || !e.bit(0).is_true_vartime() {
            return Err(Error::InvalidRsaKey("the public exponent is even or 1"));
        }
        Ok(Self { n: Ring::new_vartime(n, bits), e, coprocessor: None })
    }

    /// Has the key raise to its power on a coprocessor from now on.
    pub fn use_coprocessor(&mut self, device: &'static dyn ModularCoprocessor) {
        self.coprocessor = Some(Coprocessor::new(device));
    }

    /// n, with no leading zeros.
    pub fn modulus(&self) -> Block {
        self.block(self.n.modulus())
    }

    /// e, with no leading zeros.
    pub fn exponent(&self) -> Block {
        let mut bytes = Block::zeroed(self.e.bits_vartime().div_ceil(8));
        self.e.write_be_bytes(&mut bytes);
        bytes
    }

    /// The size of the modulus.
    pub fn bits(&self) -> usize {
        self.n.bits()
    }

    /// The length of the modulus in bytes, which is that of every signature and ciphertext.
    pub fn block_len(&self) -> usize {
        self.bits().div_ceil(8)
    }

    /// Whether it is below 2048 bits, and so has less than 112 bits of strength.
    pub fn is_legacy(&self) -> bool {
        self.bits() < MODERN_BITS
    }

    /// The [hash function](super::default_hash) for a key of this size.
    pub fn default_hash(&self) -> Hash {
        super::default_hash(self.bits())
    }

    /// block^e modulo n, with no padding: Java Card's `ALG_RSA_NOPAD`. The block is as long as the
    /// modulus, and below it. On its own this is not safe encryption.
    pub fn raw(&self, block: &[u8]) -> Result<Block> {
        scrubbed(|| self.raise(block))
    }

    /// [`raw`](Self::raw) for a caller that wipes the stack.
    pub(super) fn raise(&self, block: &[u8]) -> Result<Block> {
        Ok(self.block(&self.power(&self.residue(block)?)?))
    }

    /// [`raw`](Self::raw) for a public block.
    pub(super) fn raise_vartime(&self, block: &[u8]) -> Result<Block> {
        if let Some(device) = self.coprocessor {
            return (device.raise)(self, block);
        }
        let x = self.residue(block)?;
        Ok(self.block(&self.own_power::<HAS_VARTIME_KERNELS>(&x)))
    }

    pub(super) fn residue(&self, block: &[u8]) -> Result<Natural> {
        let x = Natural::from_be_bytes(block, self.n.len());
        let x = x.filter(|_| block.len() == self.block_len());
        let x = x.ok_or(Error::InvalidParameter("the block is not as long as the modulus"))?;
        // Public: such a block is refused.
        if !x.is_below(self.n.modulus()).declassify() {
            return Err(Error::InvalidParameter("the block is not below the modulus"));
        }
        Ok(x)
    }

    pub(super) fn block(&self, x: &Natural) -> Block {
        let mut block = Block::zeroed(self.block_len());
        x.write_be_bytes(&mut block);
        block
    }

    pub(super) fn exponent_words(&self) -> &[Word] {
        &self.e.words()[..words_for(self.e.bits_vartime())]
    }

    fn exponent_number(&self) -> Natural {
        Natural::new(self.exponent_words(), self.exponent_words().len())
    }

    /// factor * base^(e - 1).
    pub(super) fn times_power_but_one(&self, factor: &Natural, base: &Natural) -> Result<Natural> {
        let (n, exponent) = (&self.n, &self.exponent_number().even_below());
        Ok(match self.coprocessor {
            None => n.times_public_power::<false>(factor, base, exponent),
            Some(device) => n.mul(factor, &n.form(&device.public_power(n, base, exponent)?)),
        })
    }

    /// x^e.
    pub(super) fn power(&self, x: &Natural) -> Result<Natural> {
        match self.coprocessor {
            None => Ok(self.own_power::<false>(x)),
            Some(device) => device.public_power(&self.n, x, &self.exponent_number()),
        }
    }

    /// x^e on the processor, as x * x^(e - 1). The last factor is not in Montgomery form, so neither
    /// is the product.
    fn own_power<const IS_VARTIME: bool>(&self, x: &Natural) -> Natural {
        self.n.times_public_power::<IS_VARTIME>(x, x, &self.exponent_number().even_below())
    }
}

impl Policy {
    /// Fails if an RSA modulus of this size is too weak.
    pub fn check_rsa(self, bits: usize) -> Result<()> {
        if self != Self::Legacy && bits < MODERN_BITS { Err(Error::LegacyRsa) } else { Ok(()) }
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        **self.n.modulus() == **other.n.modulus() && self.e == other.e
    }
}

impl Eq for PublicKey {}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PublicKey").field("n", &self.modulus()).field("e", &self.e).finish()
    }
}
