//! Signing and verifying.

use ovalis::CurveRef;
use ovalis::ecdsa::{self, Nonce, hazmat};
use ovalis::eddsa::{self, Variant};

use crate::arguments::{Output, input, required};
use crate::curve::Family;
use crate::flags::{Flags, OVALIS_DETERMINISTIC, OVALIS_ECDSA, OVALIS_LEGACY, OVALIS_LOW_S};
use crate::guard::guard;
use crate::hash::Hash;
use crate::object::Object;
use crate::private_key::PrivateKey;
use crate::public_key::PublicKey;
use crate::random::{self, Random};
use crate::signature::SignatureFormat;
use crate::status::{Result, Status, borrowed};
use crate::terms::Signed;

fn variant(is_prehashed: bool) -> Variant<'static> {
    if is_prehashed { Variant::default().prehashed() } else { Variant::default() }
}

/// Another thread or a device may write to the message meanwhile. Each piece is therefore copied
/// before it is hashed, and [`eddsa::SecretKey::sign_pieces`] notices if two readings differ.
fn sign_eddsa(key: &eddsa::SecretKey, data: &[u8], is_prehashed: bool) -> Result<eddsa::Signature> {
    fn copy<'a>(piece: &[u8], buffer: &'a mut [u8]) -> &'a [u8] {
        buffer.iter_mut().zip(piece).for_each(|(out, byte)| *out = *byte);
        zeroize::optimization_barrier(buffer);
        buffer.get(..piece.len()).unwrap_or_default()
    }
    const PIECE: usize = 128;

    if is_prehashed {
        return Ok(key.sign_with(variant(true), copy(data, &mut [0; PIECE]))?);
    }
    Ok(key.sign_pieces(variant(false), &|feed| {
        data.chunks(PIECE).for_each(|piece| feed(copy(piece, &mut [0; PIECE])));
    })?)
}

/// The arguments of a signature, but for what is signed.
struct Signer<'a> {
    key: Option<&'a PrivateKey>,
    hash: Option<&'a Hash>,
    format: Option<&'a SignatureFormat>,
    flags: u32,
    random: Option<&'a Random>,
}

impl Signer<'_> {
    /// # Safety
    /// As for [`input`]. The data is not passed as a slice, since `out` may overlap it.
    // Inlined, so that a program that signs only messages links no check of digests.
    #[inline(always)]
    unsafe fn sign(self, data: *const u8, len: usize, is_prehashed: bool, out: Output) -> Result {
        // SAFETY: the caller's promise.
        let data = unsafe { input(data, len)? };
        let (key, hash, format) =
            (required(self.key)?, required(self.hash)?, required(self.format)?);
        let flags = Flags::new(self.flags, OVALIS_DETERMINISTIC | OVALIS_ECDSA | OVALIS_LOW_S)?;
        let (curve, terms) = (key.curve()?, key.terms()?);
        if is_prehashed {
            hash.check_digest(data)?;
        }
        if let Family::EdDsa(algorithm) = curve.family() {
            hash.check_eddsa(algorithm)?;
            out.require(2 * algorithm.key_len())?;
            terms.allow_signing(Signed::EdDsa { is_prehashed })?;
            return out.put(&sign_eddsa(key.get()?, data, is_prehashed)?.to_bytes());
        }
        with_ec!(curve, |c| {
            let (key, hash) = (key.ec(c)?, hash.for_ecdsa(curve, terms)?);
            terms.allow_signing(Signed::Ecdsa(hash))?;
            if !flags.has(OVALIS_ECDSA) {
                ecdsa::check_is_default(c.domain())?;
            }
            let writer = format.writer(curve, &out)?;
            let nonce = match flags.has(OVALIS_DETERMINISTIC) {
                true => Nonce::deterministic(),
                false => Nonce::hedged_with(&mut random::source(self.random)?)?,
            };
            let digest = (!is_prehashed).then(|| hash.digest(data));
            let mut signed = key.sign_prehashed(hash, digest.as_deref().unwrap_or(data), nonce);
            let signature = borrowed(&mut signed)?;
            if flags.has(OVALIS_LOW_S) {
                signature.lower_s(c);
            }
            out.put(&(writer.write)(signature))
        })
    }
}

/// The data is a digest, unless there is a hash function. Inlined, so that each kind links its own.
#[inline(always)]
fn verify(
    key: Option<&PublicKey>,
    hash: Option<&Hash>,
    format: Option<&SignatureFormat>,
    flags: u32,
    data: &[u8],
    signature: &[u8],
) -> Result {
    let (key, format, flags) = (
        required(key)?,
        required(format)?,
        Flags::new(flags, OVALIS_ECDSA | OVALIS_LEGACY | OVALIS_LOW_S)?,
    );
    let (curve, terms) = (key.curve()?, key.terms()?);
    if let Family::EdDsa(algorithm) = curve.family() {
        hash.map_or(Ok(()), |hash| hash.check_eddsa(algorithm))?;
        let (key, signature) =
            (key.get::<eddsa::PublicKey>()?, eddsa::Signature::from_bytes(signature)?);
        let is_prehashed = hash.is_none();
        let verdict = key.verify_with(variant(is_prehashed), data, &signature);
        return terms.judge(
            curve,
            flags,
            Signed::EdDsa { is_prehashed },
            verdict.map_err(Into::into),
        );
    }
    with_ec!(curve, |c| {
        let key = key.ec(c)?;
        let hash = hash.map(|hash| hash.for_ecdsa(curve, terms)).transpose()?;
        let digest = hash.map(|hash| hash.digest(data));
        let verdict = format.verify(curve, signature, &|signature| {
            if flags.has(OVALIS_LOW_S) && !signature.has_low_s(c) {
                return Err(Status::InvalidSignature);
            }
            key.verify_prehashed(digest.as_deref().unwrap_or(data), signature)
        });
        terms.judge(curve, flags, hash.map_or(Signed::Digest(data), Signed::Ecdsa), verdict)
    })
}

/// Signs with ECDSA or EdDSA. `out` needs room for the longest signature on the curve. An ECDSA
/// nonce is RFC 6979's, hedged with `random`, which may be NULL for EdDSA and for a deterministic
/// signature. If the message changes during the call, EdDSA gives `OVALIS_FAULT`. Flags:
/// `OVALIS_DETERMINISTIC`, `OVALIS_ECDSA`, `OVALIS_LOW_S`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_sign(
    key: Option<&PrivateKey>,
    hash: Option<&Hash>,
    format: Option<&SignatureFormat>,
    flags: u32,
    random: Option<&Random>,
    message: *const u8,
    message_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    let signer = Signer { key, hash, format, flags, random };
    // SAFETY: the contract.
    guard(|| unsafe {
        signer.sign(message, message_len, false, Output::new(out, out_size, out_len)?)
    })
}

/// The same for a digest that `hash` made. With an EdDSA key it is Ed25519ph or Ed448ph.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_sign_prehashed(
    key: Option<&PrivateKey>,
    hash: Option<&Hash>,
    format: Option<&SignatureFormat>,
    flags: u32,
    random: Option<&Random>,
    digest: *const u8,
    digest_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    let signer = Signer { key, hash, format, flags, random };
    // SAFETY: the contract.
    guard(|| unsafe { signer.sign(digest, digest_len, true, Output::new(out, out_size, out_len)?) })
}

/// `OVALIS_OK` if the signature is valid. With a key from a file, one that matches but is weak gives
/// `OVALIS_LEGACY_REQUIRED`. Flags: `OVALIS_ECDSA`, `OVALIS_LEGACY`, `OVALIS_LOW_S`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_verify(
    key: Option<&PublicKey>,
    hash: Option<&Hash>,
    format: Option<&SignatureFormat>,
    flags: u32,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (message, signature) =
            unsafe { (input(message, message_len)?, input(signature, signature_len)?) };
        verify(key, Some(required(hash)?), format, flags, message, signature)
    })
}

/// The same for a digest, which links no hash function. The caller must have computed it: anyone
/// can make an ECDSA signature that fits some digest of their own choosing.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_verify_prehashed(
    key: Option<&PublicKey>,
    format: Option<&SignatureFormat>,
    flags: u32,
    digest: *const u8,
    digest_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (digest, signature) =
            unsafe { (input(digest, digest_len)?, input(signature, signature_len)?) };
        verify(key, None, format, flags, digest, signature)
    })
}

/// ECDSA with the caller's k and under no policy, for a library that makes its own nonces. Using
/// one k twice, or a k that is at all predictable, gives the private key away. A k that makes r or
/// s zero gives `OVALIS_INVALID_SIGNATURE`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_hazmat_sign_with_k(
    key: Option<&PrivateKey>,
    format: Option<&SignatureFormat>,
    k: *const u8,
    k_len: usize,
    digest: *const u8,
    digest_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (out, k, digest) = unsafe {
            (Output::new(out, out_size, out_len)?, input(k, k_len)?, input(digest, digest_len)?)
        };
        let (key, format) = (required(key)?, required(format)?);
        let curve = key.curve()?;
        if digest.is_empty() {
            return Err(Status::DigestLength);
        }
        key.terms()?.allow_signing(Signed::Digest(digest))?;
        with_ec!(curve, |c| {
            let writer = format.writer(curve, &out)?;
            out.put(&(writer.write)(&hazmat::sign_with_k(key.ec(c)?, digest, k)?))
        })
    })
}
