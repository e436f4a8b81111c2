//! Private keys, and the private operation.

use core::fmt;

use rand_core::TryCryptoRng;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::{
    Block, MAX_BITS, PublicKey, Random, SecretBlock, Source, random_number, scrubbed, wiped,
};
use crate::arch::{frame, portable};
use crate::int::long::{Natural, Ring};
use crate::int::{Choice, ModularCoprocessor, Uint, divide_any_size, words_for};
use crate::{Error, Policy, Result};

/// The shortest prime allowed. A blinding factor must not be a multiple of p or q, and nothing
/// checks that, so the primes must be large enough to make it unlikely.
const MIN_PRIME_BITS: usize = 64;

/// An RSA private key. It signs and decrypts.
#[derive(Clone)]
pub struct SecretKey {
    public: PublicKey,
    pub(super) d: Natural,
    /// p and q, in the same number of words.
    factors: [Factor; 2],
    /// 1/q modulo p.
    q_inverse: Natural,
    policy: Policy,
}

#[derive(Clone)]
struct Factor {
    ring: Ring,
    /// d modulo p - 1, where p is this prime.
    exponent: Natural,
}

/// The secret numbers of PKCS #1's `RSAPrivateKey`, big-endian. d is as long as the modulus and the
/// others as long as their prime, so all but p and q may start with zeros.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Components {
    /// The private exponent.
    pub d: SecretBlock,
    /// The first prime.
    pub p: SecretBlock,
    /// The second prime.
    pub q: SecretBlock,
    /// d modulo p - 1.
    pub dp: SecretBlock,
    /// d modulo q - 1.
    pub dq: SecretBlock,
    /// 1/q modulo p.
    pub q_inverse: SecretBlock,
}

impl SecretKey {
    /// From the public key and big-endian d, p and q, which are checked against each other. The
    /// values for the Chinese remainder theorem are computed.
    pub fn new(public: PublicKey, d: &[u8], p: &[u8], q: &[u8]) -> Result<Self> {
        Self::built(|key| {
            let d = Natural::from_be_bytes(d, public.n.len());
            // Public: such a key is refused.
            let d = d.filter(|d| d.is_below(public.n.modulus()).declassify());
            key.d = d.ok_or(Error::InvalidRsaKey("d is not below the modulus"))?;
            key.public = public;
            key.read_primes([p, q])?;
            key.finish()
        })
    }

    /// From big-endian p, q and e alone. d is the least exponent that works.
    pub fn from_primes(p: &[u8], q: &[u8], exponent: &[u8]) -> Result<Self> {
        Self::built(|key| {
            key.read_primes([p, q])?;
            key.set_exponent(exponent)?;
            key.finish()
        })
    }

    /// A key takes kilobytes, and each move would leave a copy on the stack. So `build` fills it in
    /// where it lies.
    pub(super) fn built(build: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        scrubbed(|| {
            let (zero, ring) = (|| Natural::zero(0), Ring::blank);
            let factor = || Factor { ring: ring(), exponent: zero() };
            let mut made = Ok(Self {
                public: PublicKey { n: ring(), e: Uint::ZERO, coprocessor: None },
                d: zero(),
                factors: [factor(), factor()],
                q_inverse: zero(),
                policy: Policy::Modern,
            });
            if let Ok(key) = &mut made
                && let Err(error) = build(key)
            {
                made = Err(error);
            }
            made
        })
    }

    /// The places of p and q.
    pub(super) fn primes(&mut self) -> [&mut Ring; 2] {
        self.factors.each_mut().map(|factor| &mut factor.ring)
    }

    fn read_primes(&mut self, primes: [&[u8]; 2]) -> Result<()> {
        wiped(|| {
            let primes = [&read_prime(primes[0])?, &read_prime(primes[1])?];
            let len = Ring::words_for(primes[0].1.max(primes[1].1));
            for (ring, (prime, bits)) in self.primes().into_iter().zip(primes) {
                *ring = Ring::new(Natural::new(prime, len), *bits);
            }
            Ok(())
        })
    }

    /// Sets the public key and d, from e and the primes.
    pub(super) fn set_exponent(&mut self, exponent: &[u8]) -> Result<()> {
        wiped(|| {
            let [p, q] = self.factors.each_ref().map(|factor| factor.ring.modulus());
            let mut n = p.mul_add(q, &[]);
            // Public: it is the modulus.
            n.declassify();
            let mut modulus = Block::zeroed(n.public_bits().div_ceil(8));
            n.write_be_bytes(&mut modulus);
            self.public = PublicKey::new(&modulus, exponent)?;
            let public = &self.public;

            // With u = -1/lambda modulo e, e divides lambda u + 1, and the quotient is 1/e modulo
            // lambda. If there is no such u, `finish` finds that the result is no inverse.
            let (lambda, e) = (p.even_below().lcm(&q.even_below()), public.exponent_words());
            let mut u = Zeroizing::new(public.e.wrapping_sub(&Uint::ONE));
            let bits = public.e.bits_vartime();
            divide_any_size(&mut u.0, &lambda.div_rem(e).1, e, bits);
            let d = lambda.mul_add(&u.0[..e.len()], &[1]).div_rem(e).0;
            self.d = Natural::new(&d, words_for(public.bits()));
            Ok(())
        })
    }

    /// Checks n, e, d, p and q against each other, and computes the rest.
    pub(super) fn finish(&mut self) -> Result<()> {
        wiped(|| {
            let Self { public, d, factors, q_inverse, .. } = self;
            let [p, q] = factors.each_ref().map(|factor| factor.ring.modulus());
            require(p.mul_add(q, &[]).equals(public.n.modulus()), "the modulus is not p times q")?;
            for Factor { ring, exponent } in &mut *factors {
                *exponent = d.div_rem(&ring.modulus().even_below()).1;
                let product = exponent.mul_add(public.exponent_words(), &[]);
                let remainder = product.div_rem(&ring.modulus().even_below()).1;
                require(remainder.equals(&[1]), "d is not an inverse of e")?;
            }

            let [p, q] = factors.each_ref().map(|factor| &factor.ring);
            *q_inverse = invert(q.modulus(), p)?;
            // The result is unused: computing it runs Fermat's test on q.
            invert(p.modulus(), q).map(drop)
        })
    }

    /// The same key under another policy for signing.
    pub fn with_policy(mut self, policy: Policy) -> Self {
        self.policy = policy;
        self
    }

    /// [`with_policy`](Self::with_policy) in place, which spares a small stack a copy of the key.
    pub fn set_policy(&mut self, policy: Policy) {
        self.policy = policy;
    }

    /// Has the key raise to its powers on a coprocessor from now on. Blinding, the Chinese remainder
    /// theorem and the check of the result stay as they are.
    pub fn use_coprocessor(&mut self, device: &'static dyn ModularCoprocessor) {
        self.public.use_coprocessor(device);
    }

    /// The policy for signing.
    pub fn policy(&self) -> Policy {
        self.policy
    }

    /// The public key.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// The secret numbers.
    pub fn components(&self) -> Components {
        frame::wiped(frame::helpers_and::<SecretBlock>(2), || {
            let [p, q] = &self.factors;
            Components {
                d: secret_block(&self.d, &self.public.n),
                p: secret_block(p.ring.modulus(), &p.ring),
                q: secret_block(q.ring.modulus(), &q.ring),
                dp: secret_block(&p.exponent, &p.ring),
                dq: secret_block(&q.exponent, &q.ring),
                q_inverse: secret_block(&self.q_inverse, &p.ring),
            }
        })
    }

    /// block^d modulo n, with no padding: Java Card's `ALG_RSA_NOPAD`. The block is as long as the
    /// modulus, and below it. Whoever chooses the block can have anything signed or decrypted, so
    /// the policy applies.
    pub fn raw<R: TryCryptoRng + ?Sized>(&self, block: &[u8], rng: &mut R) -> Result<SecretBlock> {
        self.policy.check_rsa(self.public.bits())?;
        let x = self.public.residue(block)?;
        scrubbed(|| self.root(&x, &mut Source(rng)))
    }

    /// x^d, blinded and checked.
    ///
    /// For a random r, (x r^e)^(d - 1) = x^(d - 1) r^(1 - e). Multiplying that by x r^(e - 1) gives
    /// x^d, so the blinding comes off without an inversion and without state.
    pub(super) fn root(&self, x: &Natural, random: Random) -> Result<SecretBlock> {
        wiped(|| {
            let n = &self.public.n;
            let r = random_number(n.bits(), n.len(), random)?;
            // Public: only a broken source gives zero.
            if Choice::all_zero(&r).declassify() {
                return Err(Error::Randomness);
            }
            let partly_blinded = self.public.times_power_but_one(x, &r)?;
            let power = self.power_but_one(&n.mul(&partly_blinded, &n.form(&r)))?;
            let root = n.mul(&partly_blinded, &n.form(&power));
            // Public: only a fault fails this check. A result that is right modulo only one prime
            // would reveal that prime.
            if !self.public.power(&root)?.equals(x).declassify() {
                return Err(Error::Fault);
            }
            Ok(secret_block(&root, n))
        })
    }

    /// x^(d - 1) from its residues a modulo p and b modulo q: b + q ((a - b) / q modulo p).
    fn power_but_one(&self, x: &Natural) -> Result<Natural> {
        let [p, q] = self.factors.each_ref().map(|factor| &factor.ring);
        let [dp, dq] = self.factors.each_ref().map(|factor| factor.exponent.even_below());
        let [mut a, b] = match self.public.coprocessor {
            None => Ring::powers([p, q], [&p.reduce(x), &q.reduce(x)], [&dp, &dq]),
            Some(device) => [device.secret_power(p, x, &dp)?, device.secret_power(q, x, &dq)?],
        };
        a = p.form(&a);
        portable::sub_modular(&mut a, &p.form(&b), p.modulus());
        Ok(q.modulus().mul_add(&p.mul(&self.q_inverse, &a), &b))
    }
}

/// A prime and its size in bits.
fn read_prime(bytes: &[u8]) -> Result<(Natural, usize)> {
    let prime = Natural::from_be_bytes(bytes, words_for(MAX_BITS / 2));
    let prime =
        prime.ok_or(Error::Unsupported("an RSA prime above half of the largest modulus"))?;
    require(prime.is_odd() & !prime.equals(&[1]), "p or q is even or 1")?;
    let bits = prime.public_bits();
    if bits < MIN_PRIME_BITS {
        return Err(Error::Unsupported("an RSA prime below 64 bits"));
    }
    Ok((prime, bits))
}

/// 1/x = x^(m - 2) modulo a prime m. Checking the result is Fermat's test on m.
fn invert(x: &Natural, ring: &Ring) -> Result<Natural> {
    let (form, mut exponent) = (ring.form(x), ring.modulus().clone());
    portable::sub(&mut exponent, &Natural::new(&[2], ring.len()));
    let inverse = ring.power(x, &exponent);
    require(ring.mul(&inverse, &form).equals(&[1]), "p and q are not two different primes")?;
    Ok(inverse)
}

fn require(condition: Choice, fault: &'static str) -> Result<()> {
    // Public: an invalid key is refused.
    condition.declassify().then_some(()).ok_or(Error::InvalidRsaKey(fault))
}

/// The big-endian bytes of x, as long as the ring's modulus.
fn secret_block(x: &Natural, ring: &Ring) -> SecretBlock {
    let mut block = SecretBlock::zeroed(ring.bits().div_ceil(8));
    x.write_be_bytes(&mut block.0);
    block
}

impl ZeroizeOnDrop for SecretKey {}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").field("bits", &self.public.bits()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use ovalis_testkit::SeededRng;

    use super::*;

    #[test]
    fn a_fault_in_either_half_releases_nothing() {
        let rng = &mut SeededRng(1);
        let key = SecretKey::generate_with(512, rng, Policy::Legacy, &mut |_| ()).unwrap();
        assert!(key.raw(&[7; 64], rng).is_ok());
        let faults: [fn(&mut SecretKey); 3] = [
            |key| key.factors[0].exponent[1] ^= 1,
            |key| key.factors[1].exponent[1] ^= 1,
            |key| key.q_inverse[0] ^= 1,
        ];
        for fault in faults {
            let mut key = key.clone();
            fault(&mut key);
            assert_eq!(key.raw(&[7; 64], rng).err(), Some(Error::Fault));
        }
    }
}
