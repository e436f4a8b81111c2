//! Nonces from HMAC_DRBG, as in RFC 6979.

use rand_core::TryCryptoRng;
use zeroize::Zeroizing;

use crate::curve::{Domain, Parameters};
use crate::drbg::HmacDrbg;
use crate::int::{MAX_BYTES, Uint};
use crate::scheme::secret_key::candidate;
use crate::tuning::KEEPS_HMAC_KEYS;
use crate::{Error, Hash, Result, SecretBytes};

/// How a signature's secret k is made. Either way it depends on the key and the message.
pub struct Nonce(Option<Zeroizing<[u8; 32]>>);

impl Nonce {
    /// Hedged with the operating system's randomness.
    #[cfg(feature = "std")]
    pub fn hedged() -> Result<Self> {
        Self::hedged_with(&mut crate::OsRng)
    }

    /// RFC 6979 with fresh randomness and the curve's parameters as the extra input of its section
    /// 3.6. It is safe if the randomness is bad, and resists faults if it is good.
    pub fn hedged_with<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self> {
        let mut fresh = Zeroizing::new([0; _]);
        rng.try_fill_bytes(&mut *fresh).map_err(|_| Error::Randomness)?;
        Ok(Self(Some(fresh)))
    }

    /// Plain RFC 6979: one message always gives one signature.
    ///
    /// It does not bind the curve. One scalar that signs one message on two curves of one size, such
    /// as P-256 and secp256k1, uses one nonce twice, and can be computed from the signatures.
    pub fn deterministic() -> Self {
        Self(None)
    }

    fn extra_input(&self, domain: &Domain, feed: &mut dyn FnMut(&[u8])) {
        let Some(fresh) = &self.0 else { return };
        feed(&**fresh);
        // A catalogue name fixes every parameter, and takes far fewer blocks to hash. The two cases
        // cannot collide, since no name starts with the byte of a `Form`.
        if let Some(name) = domain.name() {
            return feed(name.as_bytes());
        }
        let Parameters { form, modulus, a, b, gx, gy, order, .. } = domain.parameters();
        feed(&[*form as u8]);
        let len = modulus.bits_vartime().max(order.bits_vartime()).div_ceil(8);
        [modulus, a, b, gx, gy, order].into_iter().for_each(|value| feed(&value.to_be_bytes(len)));
    }
}

/// The candidates for k: RFC 6979, section 3.2.
pub(super) struct Candidates<'a> {
    domain: &'a Domain,
    drbg: HmacDrbg,
    is_first: bool,
}

impl<'a> Candidates<'a> {
    /// Steps b to g.
    pub fn new(domain: &'a Domain, hash: Hash, key: &[u8], digest: &Uint, nonce: &Nonce) -> Self {
        let (digest, mut drbg) = (digest.to_be_bytes(domain.scalar_bytes()), HmacDrbg::new(hash));
        drbg.seed(&|feed| {
            [key, &digest].into_iter().for_each(&mut *feed);
            nonce.extra_input(domain, feed);
        });
        Self { domain, drbg, is_first: true }
    }

    /// Step h: the next candidate, unless it is out of range.
    pub fn draw(&mut self) -> Option<Zeroizing<Uint>> {
        let is_first = core::mem::take(&mut self.is_first);
        if !is_first {
            self.drbg.update(None);
        }
        let mut t = SecretBytes::<MAX_BYTES>::zeroed(self.domain.scalar_bytes());
        if is_first && KEEPS_HMAC_KEYS {
            self.drbg.fill_after_seed(&mut t.0);
        } else {
            self.drbg.fill(&mut t.0);
        }
        candidate(self.domain, &t)
    }
}
