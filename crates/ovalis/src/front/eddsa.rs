//! Ed25519 and Ed448 keys, and the choice between EdDSA's variants.

use rand_core::TryCryptoRng;

use super::{Error, KeyRef, Message, Method, Misfit, Operation, PublicKind, Result};
use super::{SecretKind, SignatureFormat, Signing, Verified, Verifying};
use crate::eddsa::{Algorithm, DIGEST_BYTES, MAX_SIGNATURE_BYTES, PublicKey, SecretKey};
use crate::eddsa::{Signature, Variant};
use crate::{Bytes, Hash, SignatureFault};

/// Checks the options and the restrictions. Gives the variant, and what goes into it: the message
/// itself, or for a prehashed variant the digest, which is put in `storage` if it is computed here.
#[inline(always)]
pub(super) fn resolve<'m, 'o, K>(
    (key, algorithm): (&KeyRef<K>, Algorithm),
    operation: Operation,
    message: Message<'m>,
    options: &Verifying<'o>,
    storage: &'m mut [u8; DIGEST_BYTES],
) -> Result<(Variant<'o>, Message<'m>)> {
    options.refuse_ec_options()?;
    options.refuse_rsa_options()?;
    let is_prehashed =
        options.ph || matches!(message, Message::Digest(_) | Message::UnknownDigest(_));
    // JOSE and COSE have plain EdDSA alone.
    let is_plain = !is_prehashed && options.context.is_empty();
    key.allowed(operation, if is_plain { Method::EdDsa } else { Method::Other })?;
    // Ed25519's own function may be named. Ed448's is SHAKE256, which is no `Hash`.
    let is_own = |hash: Hash| (algorithm.name(), hash.name()) == ("Ed25519", "sha512");
    match options.hash {
        Some(hash) => Misfit::Hash.refuse_if(!is_own(hash))?,
        None => message.check_is_no_text()?,
    }

    let variant = Variant::with_context(options.context)?;
    let digest: &[u8] = match message {
        _ if !is_prehashed => return Ok((variant, message)),
        Message::Bytes(bytes) => algorithm.prehash(&|feed| feed(bytes), storage),
        Message::Pieces(pieces) => algorithm.prehash(pieces, storage),
        Message::Digest(digest) | Message::UnknownDigest(digest) => digest,
    };
    if digest.len() != DIGEST_BYTES {
        return Err(Error::DigestLength(digest.len(), None));
    }
    Ok((variant.prehashed(), Message::Digest(digest)))
}

/// The first reading of a signature that has the right length.
#[inline(always)]
pub(super) fn fitting<'s>(
    algorithm: Algorithm,
    mut readings: impl Iterator<Item = &'s [u8]>,
) -> Result<&'s [u8]> {
    let bytes = readings.find(|bytes| bytes.len() == 2 * algorithm.key_len());
    bytes.ok_or(Error::Library(SignatureFault::Encoding.into()))
}

impl SecretKind for SecretKey {
    type Signature = Bytes<MAX_SIGNATURE_BYTES>;

    const HAS_OWN_HASH: bool = true;

    #[inline(always)]
    fn signature_len(key: &Self, _: SignatureFormat) -> Result<usize> {
        Ok(2 * key.algorithm().key_len())
    }

    #[inline(always)]
    fn sign<R: TryCryptoRng + ?Sized>(
        key: &KeyRef<Self>,
        message: Message,
        options: &Signing,
        _: &mut R,
    ) -> Result<Self::Signature> {
        let (secret, storage) = (key.material, &mut [0; DIGEST_BYTES]);
        let (variant, message) = resolve(
            (key, secret.algorithm()),
            Operation::Sign,
            message,
            &options.shared(),
            storage,
        )?;
        let signature = match message {
            Message::Pieces(pieces) => secret.sign_pieces(variant, pieces),
            Message::Bytes(bytes) | Message::Digest(bytes) | Message::UnknownDigest(bytes) => {
                secret.sign_with(variant, bytes)
            }
        };
        Ok(signature?.to_bytes())
    }
}

impl PublicKind for PublicKey {
    const HAS_OWN_HASH: bool = true;

    #[inline(always)]
    fn verify<'s>(
        key: &KeyRef<Self>,
        message: Message,
        readings: impl Iterator<Item = &'s [u8]>,
        options: &Verifying,
    ) -> Result<Verified> {
        let (public, storage) = (key.material, &mut [0; DIGEST_BYTES]);
        let algorithm = public.algorithm();
        let (variant, message) =
            resolve((key, algorithm), Operation::Verify, message, options, storage)?;
        let signature = Signature::from_bytes(fitting(algorithm, readings)?)?;
        match message {
            Message::Pieces(pieces) => public.verify_pieces(variant, pieces, &signature),
            Message::Bytes(bytes) | Message::Digest(bytes) | Message::UnknownDigest(bytes) => {
                public.verify_with(variant, bytes, &signature)
            }
        }?;
        Ok(Verified::EDDSA)
    }
}
