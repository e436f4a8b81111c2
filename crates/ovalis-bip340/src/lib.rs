//! Schnorr signatures on secp256k1, as BIP-340 specifies them. The names d, P, t, k, R, e and s are
//! the specification's.
//!
//! It is an example of a protocol written outside Ovalis: it uses only documented items, and needs
//! no heap. `docs/guides/write-a-protocol.md` goes with it.
//!
//! ```
//! use ovalis_bip340::{SigningKey, verify};
//!
//! // A real key and the auxiliary bytes come from a random generator.
//! let key = SigningKey::from_bytes(&[7; 32])?;
//! let signature = key.sign(b"message", &[9; 32])?;
//! verify(key.public_key(), b"message", &signature)?;
//! # Ok::<(), ovalis::Error>(())
//! ```

#![no_std]

use ovalis::catalog::fixed::SECP256K1 as CURVE;
use ovalis::curve::SubgroupPoint;
use ovalis::int::Choice;
use ovalis::{Error, Hash, Result, SignatureFault, scrubbed, valgrind};
use zeroize::Zeroizing;

type Scalar = ovalis::Scalar<CURVE>;
type Point = ovalis::Point<CURVE>;

/// A public key: the x of a point whose y is even.
pub type PublicKey = [u8; 32];

/// The x of R, and then s.
pub type Signature = [u8; 64];

/// A private key, with its public key.
#[derive(Debug)]
pub struct SigningKey {
    /// The given number or its opposite, whichever gives dG an even y.
    d: Scalar,
    public_key: PublicKey,
}

impl SigningKey {
    /// From a big-endian number from 1 to n - 1.
    pub fn from_bytes(bytes: &[u8; 32]) -> Result<Self> {
        scrubbed(|| {
            let given = Scalar::from_bytes(CURVE, bytes).map_err(|_| Error::InvalidSecretKey)?;
            // Public: zero is refused.
            if given.is_zero().declassify() {
                return Err(Error::InvalidSecretKey);
            }
            let (d, public_key) = with_even_y(&given)?;
            Ok(Self { d, public_key })
        })
    }

    /// The public key.
    pub fn public_key(&self) -> &PublicKey {
        &self.public_key
    }

    /// Signs a message of any length. `auxiliary` should be fresh random bytes, which guard against
    /// side channels and faults; the signature is sound whatever they are.
    pub fn sign(&self, message: &[u8], auxiliary: &[u8; 32]) -> Result<Signature> {
        let signature = scrubbed(|| -> Result<Signature> {
            let mut t = tagged_hash("BIP0340/aux", &[auxiliary]);
            t.iter_mut().zip(self.d.to_bytes().iter()).for_each(|(t, d)| *t ^= d);
            let nonce = tagged_hash("BIP0340/nonce", &[&*t, &self.public_key, message]);
            // A nonce of zero fails here, since the neutral point has no x.
            let (k, r) = with_even_y(&Scalar::reduce(CURVE, &*nonce))?;
            let s = (k + (challenge(&r, &self.public_key, message) * &self.d)?)?;

            let mut signature = [0; 64];
            signature[..32].copy_from_slice(&r);
            signature[32..].copy_from_slice(&s.to_bytes());
            // Public: this is the signature.
            valgrind::mark_public(&mut signature);
            Ok(signature)
        })?;
        // A signature that a fault has spoilt could give the key away.
        verify(&self.public_key, message, &signature).map_err(|_| Error::Fault)?;
        Ok(signature)
    }
}

/// Checks that R = sG - eP has an even y, and the signature's x. All inputs are public.
pub fn verify(public_key: &PublicKey, message: &[u8], signature: &Signature) -> Result<()> {
    // SEC 1 writes the point with this x and an even y as 02 || x.
    let mut compressed = [2; 33];
    compressed[1..].copy_from_slice(public_key);
    let p = Point::from_sec1(CURVE, &compressed)?.into_subgroup_vartime()?;

    let (r, s) = signature.split_at(32);
    let s = Scalar::from_bytes(CURVE, s).map_err(|_| SignatureFault::Range)?;
    let e = challenge(r, public_key, message);
    let point = Point::sum_vartime(CURVE, &[(&s, &SubgroupPoint::generator(CURVE)), (&-e, &p)])?;
    // An x is below the field's prime, so an r that is not never matches.
    match point.coordinates() {
        Ok([x, y]) if *x == *r && !is_odd(&y).is_true_vartime() => Ok(()),
        _ => Err(SignatureFault::Mismatch.into()),
    }
}

/// The one of k and -k whose multiple of G has an even y, and that point's x.
fn with_even_y(k: &Scalar) -> Result<(Scalar, [u8; 32])> {
    let [x, y] = Point::mul_generator(CURVE, k)?.coordinates()?;
    let mut published = [0; 32];
    published.copy_from_slice(&x);
    // Public: it is a public key, or half of a signature.
    valgrind::mark_public(&mut published);
    Ok((k.neg_if(is_odd(&y)), published))
}

fn is_odd(big_endian: &[u8]) -> Choice {
    Choice::from_low_bit(big_endian.last().copied().unwrap_or(0).into())
}

/// e.
fn challenge(r: &[u8], public_key: &PublicKey, message: &[u8]) -> Scalar {
    Scalar::reduce(CURVE, &*tagged_hash("BIP0340/challenge", &[r, public_key, message]))
}

/// SHA-256 of the tag's digest, twice, and then the parts.
fn tagged_hash(tag: &str, parts: &[&[u8]]) -> Zeroizing<[u8; 32]> {
    let tag = Hash::SHA256.digest(tag.as_bytes());
    let pieces = |feed: &mut dyn FnMut(&[u8])| {
        [&*tag, &*tag].iter().chain(parts).for_each(|part| feed(part))
    };
    let (mut digest, mut storage) = (Zeroizing::new([0; 32]), Zeroizing::new([0; Hash::MAX_LEN]));
    digest.copy_from_slice(Hash::SHA256.digest_pieces(&pieces, &mut storage));
    digest
}
