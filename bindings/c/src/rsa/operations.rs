//! RSA's signatures and encryption.

use ovalis::Policy;
use ovalis::front::{Message, Method, Operation, Signing, Verifying};
use ovalis::rsa::{self, Oaep};

use super::keys::{RsaPrivateKey, RsaPublicKey, material};
use crate::arguments::{Output, input, required};
use crate::flags::{Flags, OVALIS_DETERMINISTIC, OVALIS_LEGACY, OVALIS_PKCS1, OVALIS_PSS};
use crate::guard::{guard, guard_secrets};
use crate::hash::{self, Hash};
use crate::object::Object;
use crate::random::{self, Random};
use crate::status::{Result, Status, borrowed};

/// As the length of PSS's salt: in signing that of the digest, or as much as fits, and in verifying any.
/// PKCS #1 v1.5 has no salt, and takes only this.
pub const OVALIS_DEFAULT_SALT: i32 = -1;

fn salt(len: i32) -> Result<Option<usize>> {
    match len {
        OVALIS_DEFAULT_SALT => Ok(None),
        _ => len.try_into().map(Some).map_err(|_| Status::InvalidParameter),
    }
}

/// The bare key, if its restrictions allow this use.
#[inline(always)]
fn allowed<K: 'static>(
    key: Option<&impl Object>,
    operation: Operation,
    method: Method,
) -> Result<&K> {
    let object = required(key)?;
    Ok(object.front(material(object)?)?.allowed(operation, method)?)
}

/// Signs a digest that `hash` made, with PSS unless the flags or the key's file say otherwise. `random`
/// is for blinding and the salt. Flags: `OVALIS_PKCS1`, `OVALIS_PSS`, `OVALIS_DETERMINISTIC`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_sign_prehashed(
    key: Option<&RsaPrivateKey>,
    hash: Option<&Hash>,
    flags: u32,
    salt_len: i32,
    random: Option<&Random>,
    digest: *const u8,
    digest_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (out, digest) =
            unsafe { (Output::new(out, out_size, out_len)?, input(digest, digest_len)?) };
        let object = required(key)?;
        let key = object.front(material::<rsa::SecretKey>(object)?)?;
        let flags = Flags::new(flags, OVALIS_PKCS1 | OVALIS_PSS | OVALIS_DETERMINISTIC)?;
        let mut options = Signing::default();
        (options.hash, options.padding) = (Some(hash::named(hash)?.0), flags.rsa_padding()?);
        (options.salt_length, options.deterministic) =
            (salt(salt_len)?, flags.has(OVALIS_DETERMINISTIC));
        out.require(key.material().public_key().block_len())?;
        out.put(&key.sign(Message::Digest(digest), &options, &mut random::source(random)?)?)
    })
}

/// `OVALIS_OK` if the signature is valid for a digest that `hash` made. It may have either padding
/// unless a flag names one. Flags: `OVALIS_PKCS1`, `OVALIS_PSS`, and `OVALIS_LEGACY`, as for
/// `ovalis_verify`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_verify_prehashed(
    key: Option<&RsaPublicKey>,
    hash: Option<&Hash>,
    flags: u32,
    salt_len: i32,
    digest: *const u8,
    digest_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (digest, signature) =
            unsafe { (input(digest, digest_len)?, input(signature, signature_len)?) };
        let object = required(key)?;
        let key = object.front(material::<rsa::PublicKey>(object)?)?;
        let flags = Flags::new(flags, OVALIS_PKCS1 | OVALIS_PSS | OVALIS_LEGACY)?;
        let mut options = Verifying::default();
        (options.hash, options.padding) = (Some(hash::named(hash)?.0), flags.rsa_padding()?);
        options.salt_length = salt(salt_len)?;
        options.policy =
            if flags.has(OVALIS_LEGACY) { Policy::Legacy } else { object.terms()?.rsa_policy() };
        Ok(key.verify(Message::Digest(digest), signature, &options).map(drop)?)
    })
}

/// The parameters, and the same as a key's restrictions name them.
#[inline(always)]
fn oaep<'a>(
    hash: Option<&Hash>,
    mask_hash: Option<&Hash>,
    label: &'a [u8],
) -> Result<(Oaep<'a>, Method)> {
    let (hash, mask_hash) = (hash::named(hash)?.0, hash::named(mask_hash.or(hash))?.0);
    let method = Method::Oaep(Some([hash, mask_hash]));
    Ok((Oaep::new(hash).with_mask_hash(mask_hash).with_label(label), method))
}

/// Encrypts with OAEP. `mask_hash` is the function in MGF1, or NULL for `hash`. The plaintext is at
/// least two digests and two bytes shorter than the modulus. Flags: `OVALIS_LEGACY`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_encrypt(
    key: Option<&RsaPublicKey>,
    hash: Option<&Hash>,
    mask_hash: Option<&Hash>,
    label: *const u8,
    label_len: usize,
    flags: u32,
    random: Option<&Random>,
    plaintext: *const u8,
    plaintext_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let (oaep, method) = oaep(hash, mask_hash, input(label, label_len)?)?;
        let key: &rsa::PublicKey = allowed(key, Operation::Encrypt, method)?;
        let (policy, rng) =
            (Flags::new(flags, OVALIS_LEGACY)?.policy(), &mut random::source(random)?);
        out.require(key.block_len())?;
        out.put(&key.encrypt(oaep, input(plaintext, plaintext_len)?, rng, policy)?)
    })
}

/// Decrypts, however weak the key. `out` needs room for the longest plaintext. Whatever is wrong with
/// the message, the call gives `OVALIS_DECRYPTION_FAILED`. `random` is for blinding.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_decrypt(
    key: Option<&RsaPrivateKey>,
    hash: Option<&Hash>,
    mask_hash: Option<&Hash>,
    label: *const u8,
    label_len: usize,
    random: Option<&Random>,
    message: *const u8,
    message_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract.
    guard_secrets(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let (oaep, method) = oaep(hash, mask_hash, input(label, label_len)?)?;
        let key: &rsa::SecretKey = allowed(key, Operation::Decrypt, method)?;
        out.require(oaep.capacity(key.public_key()).unwrap_or(0))?;
        let (message, rng) = (input(message, message_len)?, &mut random::source(random)?);
        out.put(borrowed(&mut key.decrypt(oaep, message, rng))?)
    })
}

/// block^e, with no padding. The block is as long as the modulus, and below it. On its own this is not
/// safe encryption.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_hazmat_rsa_public(
    key: Option<&RsaPublicKey>,
    block: *const u8,
    block_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract.
    guard_secrets(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let key: &rsa::PublicKey = allowed(key, Operation::Encrypt, Method::Other)?;
        out.require(key.block_len())?;
        out.put(borrowed(&mut key.raw(input(block, block_len)?))?)
    })
}

/// block^d, blinded and checked. Whoever chooses the block can have anything signed or decrypted.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_hazmat_rsa_private(
    key: Option<&RsaPrivateKey>,
    random: Option<&Random>,
    block: *const u8,
    block_len: usize,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract.
    guard_secrets(|| unsafe {
        let out = Output::new(out, out_size, out_len)?;
        let key: &rsa::SecretKey = allowed(key, Operation::Decrypt, Method::Other)?;
        out.require(key.public_key().block_len())?;
        out.put(borrowed(&mut key.raw(input(block, block_len)?, &mut random::source(random)?))?)
    })
}
