//! Signing and verifying.

use core::ptr::null_mut;

use ovalis::Policy;
use ovalis::ecdsa::hazmat;
use ovalis::front::{Error, Signing, Verifying};
use ovalis::front::{KeyRef, Message, Method, Operation, PublicKind, SecretKind};

use crate::arguments::{Output, input, required};
use crate::flags::{Flags, OF_SIGNATURES, OVALIS_DETERMINISTIC, OVALIS_LEGACY, OVALIS_LOW_S};
use crate::guard::guard;
use crate::hash::Hash;
use crate::object::Object;
use crate::private_key::PrivateKey;
use crate::public_key::PublicKey;
use crate::random::Random;
use crate::signature::SignatureFormat;
use crate::status::{Result, Status};

const PIECE: usize = 128;

/// A copy of at most [`PIECE`] bytes, which the compiler cannot replace with the original.
fn copy<'a>(piece: &[u8], buffer: &'a mut [u8; PIECE]) -> &'a [u8] {
    buffer.iter_mut().zip(piece).for_each(|(out, byte)| *out = *byte);
    zeroize::optimization_barrier(buffer);
    buffer.get(..piece.len()).unwrap_or(buffer)
}

/// The arguments of a signing call, apart from the data to sign.
#[derive(Clone, Copy)]
pub struct Signer<'a> {
    pub key: Option<&'a PrivateKey>,
    pub hash: Option<&'a Hash>,
    pub format: Option<&'a SignatureFormat>,
    pub flags: u32,
    pub random: Option<&'a Random>,
}

impl Signer<'_> {
    /// # Safety
    /// As for [`input`]. The data is not passed as a slice, since `out` may overlap it.
    // Inlined, so that a program that signs only messages links no check of digests.
    #[inline(always)]
    pub unsafe fn sign(
        self,
        data: *const u8,
        len: usize,
        is_prehashed: bool,
        out: Output,
    ) -> Result {
        // SAFETY: the caller's promise.
        let data = unsafe { input(data, len)? };
        let object = required(self.key)?;
        with_private_key!(object, |key| self.sign_as(object, &key, data, is_prehashed, &out))
    }

    /// The options, if they fit the key and `out` has room.
    #[inline(always)]
    pub fn options<K: SecretKind>(
        &self,
        object: &PrivateKey,
        key: &KeyRef<K>,
        message: Message,
        out: &Output,
    ) -> Result<Signing<'static>> {
        let flags = Flags::new(self.flags, OF_SIGNATURES | OVALIS_DETERMINISTIC)?;
        let mut options = Signing::default();
        (options.algorithm, options.padding) = (flags.algorithm()?, flags.padding()?);
        options.hash = required(self.hash)?.option(object, K::HAS_OWN_HASH, message)?;
        options.deterministic = flags.has(OVALIS_DETERMINISTIC);
        options.low_s = flags.has(OVALIS_LOW_S);
        options.format = match *required(self.format)?.0 {
            [format] => format,
            [format, ..] if K::HAS_OWN_HASH || object.curve().is_err() => format,
            _ => return Err(Status::InvalidParameter),
        };
        // Require room for the longest signature, or a buffer would work for some and not others.
        out.require(key.signature_len(options.format)?)?;
        Ok(options)
    }

    /// The source of randomness, which fails if there is none.
    #[inline(always)]
    pub fn random(&self) -> Random {
        self.random.copied().unwrap_or(Random { fill: None, context: null_mut() })
    }

    #[inline(always)]
    fn sign_as<K: SecretKind>(
        &self,
        object: &PrivateKey,
        key: &KeyRef<K>,
        data: &[u8],
        is_prehashed: bool,
        out: &Output,
    ) -> Result {
        // Another thread or a device may write to the input meanwhile, and one nonce with two inputs
        // gives the key away. A digest is read twice, so it is copied first. EdDSA reads a message
        // twice, so each piece is copied, and the library notices if the two readings differ.
        let buffer = &mut [0; PIECE];
        let pieces = |feed: &mut dyn FnMut(&[u8])| {
            data.chunks(PIECE).for_each(|piece| feed(copy(piece, &mut [0; PIECE])));
        };
        let message = match (K::HAS_OWN_HASH, is_prehashed) {
            (_, true) => Message::Digest(copy(data, buffer)),
            (true, false) => Message::Pieces(&pieces),
            (false, false) => Message::Bytes(data),
        };

        let options = self.options(object, key, message, out)?;
        let mut random = self.random();
        // A failure of any other kind of signature's randomness is that of a hardened curve's source.
        let draws = !K::HAS_OWN_HASH && (!options.deterministic || object.curve().is_err());
        match &key.sign(message, &options, &mut random) {
            Ok(signature) => out.put(signature.as_ref()),
            Err(Error::Library(ovalis::Error::Randomness)) if draws && random.fill.is_none() => {
                Err(Status::NullPointer)
            }
            Err(error) => Err((*error).into()),
        }
    }
}

/// The arguments of a verification. Only a digest may come without a hash function.
#[derive(Clone, Copy)]
pub struct Verifier<'a> {
    pub is_prehashed: bool,
    pub key: Option<&'a PublicKey>,
    pub hash: Option<&'a Hash>,
    pub format: Option<&'a SignatureFormat>,
    pub flags: u32,
}

// Inlined, so that a program that verifies only digests links no hash function.
impl Verifier<'_> {
    #[inline(always)]
    pub fn verify(&self, data: &[u8], signature: &[u8]) -> Result {
        let object = required(self.key)?;
        with_public_key!(object, |key| self.verify_as(object, &key, data, signature))
    }

    #[inline(always)]
    fn verify_as<K: PublicKind>(
        &self,
        object: &PublicKey,
        key: &KeyRef<K>,
        data: &[u8],
        signature: &[u8],
    ) -> Result {
        let (message, options) = self.options::<K>(object, data)?;
        Ok(key.verify(message, signature, &options).map(drop)?)
    }

    /// What the data is, and the options.
    #[inline(always)]
    pub fn options<'d, K: PublicKind>(
        &self,
        object: &PublicKey,
        data: &'d [u8],
    ) -> Result<(Message<'d>, Verifying<'static>)> {
        let flags = Flags::new(self.flags, OF_SIGNATURES | OVALIS_LEGACY)?;
        let mut options = Verifying::default();
        (options.algorithm, options.padding) = (flags.algorithm()?, flags.padding()?);
        (options.low_s, options.formats) =
            (flags.has(OVALIS_LOW_S), Some(required(self.format)?.0));
        let (restrictions, mut policy) = object.terms()?.get();
        if cfg!(not(target_os = "none")) && object.curve().is_err() {
            policy = object.terms()?.rsa_policy();
        }
        options.policy = if flags.has(OVALIS_LEGACY) { Policy::Legacy } else { policy };
        let message = match self.hash {
            Some(hash) => {
                let message = if self.is_prehashed { Message::Digest(data) } else { data.into() };
                options.hash = hash.option(object, K::HAS_OWN_HASH, message)?;
                message
            }
            // With no policy and no restriction to check, the digest may come from any function.
            None if options.policy == Policy::Legacy && restrictions.method.is_none() => {
                Message::UnknownDigest(data)
            }
            None => Message::Digest(data),
        };
        Ok((message, options))
    }
}

/// Signs with ECDSA, EdDSA or RSA, as the key is. `out` needs room for the key's longest signature.
/// An ECDSA nonce is RFC 6979's, hedged with `random`, which may be NULL for EdDSA and for
/// deterministic ECDSA. If the message changes during the call, EdDSA gives `OVALIS_FAULT`. Flags:
/// `OVALIS_DETERMINISTIC`, `OVALIS_LOW_S`, `OVALIS_PKCS1`, `OVALIS_PSS`, and a signature algorithm.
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

/// `OVALIS_OK` if the signature is valid. With an RSA key or a key from a file, one that matches but
/// is weak gives `OVALIS_LEGACY_REQUIRED`. Flags: `OVALIS_LEGACY`, `OVALIS_LOW_S`, `OVALIS_PKCS1`,
/// `OVALIS_PSS`, and a signature algorithm.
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
        Verifier { is_prehashed: false, key, hash: Some(required(hash)?), format, flags }
            .verify(message, signature)
    })
}

/// The same for a digest, which links no hash function. The caller must have computed it: anyone
/// can make an ECDSA signature that fits some digest of their own choosing. Where the function
/// matters, as to RSA, the digest is taken for SHA-1's or SHA-2's by its length.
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
        Verifier { is_prehashed: true, key, hash: None, format, flags }.verify(digest, signature)
    })
}

/// The same for a digest that `hash` made. An RSA signature with SHA-3 or SHA-512/256 needs this.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_verify_prehashed_with(
    key: Option<&PublicKey>,
    hash: Option<&Hash>,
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
        Verifier { is_prehashed: true, key, hash: Some(required(hash)?), format, flags }
            .verify(digest, signature)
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
        let (key, &[format]) = (required(key)?, required(format)?.0) else {
            return Err(Status::InvalidParameter);
        };
        let (curve, restrictions) = (key.curve()?, key.terms()?.get().0);
        if digest.is_empty() {
            return Err(Status::DigestLength);
        }
        // The hash function matters only to a key that is restricted to one.
        let fits = |hash: ovalis::Hash| {
            hash.output_len() == digest.len()
                && Message::Digest(digest).check_fits_default().is_ok()
        };
        let method = match restrictions.hash() {
            Some(hash) if fits(hash) => Method::Ecdsa(hash),
            _ => Method::Other,
        };
        with_ec!(curve, |c| {
            let key = key.ec(c)?;
            out.require(key.signature_len(format)?)?;
            let signature = hazmat::sign_with_k(key.allowed(Operation::Sign, method)?, digest, k)?;
            out.put(&format.write(&signature))
        })
    })
}
