//! RSA keys from their numbers.

use ovalis::{Policy, rsa};

use crate::arguments::{Bytes, Output, input, required, versioned};
use crate::flags::{Flags, OVALIS_LEGACY};
use crate::guard::guard;
use crate::modular::ModularCoprocessor;
use crate::object::{Object, Place};
use crate::random::{self, Random};
use crate::status::{Result, Status, borrowed};

pub use kinds::*;

/// cbindgen:ignore
#[cfg(not(target_os = "none"))]
mod kinds {
    pub use ovalis_keys::moving_rsa_key;

    pub use crate::private_key::PrivateKey as RsaPrivateKey;
    pub use crate::public_key::PublicKey as RsaPublicKey;
}

/// cbindgen:ignore
#[cfg(target_os = "none")]
mod kinds {
    use core::mem::MaybeUninit;

    pub use ovalis::scrubbed as moving_rsa_key;

    use super::*;

    /// `header.rs` gives C the same sizes.
    #[repr(C)]
    pub struct RsaPublicKey([MaybeUninit<u64>; rsa::MAX_BITS / 32 + 40]);

    #[repr(C)]
    pub struct RsaPrivateKey([MaybeUninit<u64>; rsa::MAX_BITS / 32 * 5 + 120]);

    // SAFETY: only `Place` writes the mark.
    unsafe impl Object for RsaPublicKey {
        const MARK: u32 = 0x4f76_5275;
    }

    // SAFETY: as above.
    unsafe impl Object for RsaPrivateKey {
        const MARK: u32 = 0x4f76_5272;
    }
}

/// The RSA key in an object, which on a host may hold another kind.
#[inline(always)]
pub fn material<K: 'static>(object: &impl Object) -> Result<&K> {
    object.head()?;
    object.get().map_err(|_| Status::UnsuitableKey)
}

/// Fills a key of `size` bytes. C computes that from the library's settings, and may have others.
///
/// # Safety
/// `key` is null or can be written for `size` bytes.
#[inline(always)]
pub unsafe fn fill<O: Object>(
    key: *mut O,
    size: usize,
    make: impl FnOnce(&Place<O>) -> Result,
) -> Status {
    // SAFETY: the caller's promise.
    guard(|| unsafe {
        if size < size_of::<O>() {
            crate::private_key::ovalis_wipe(key.cast(), size);
            return Err(Status::BufferTooSmall);
        }
        Place::new(key)?.fill(make)
    })
}

impl Place<RsaPublicKey> {
    pub fn put_numbers(&self, n: &[u8], e: &[u8]) -> Result {
        self.put_copy(None, borrowed(&mut rsa::PublicKey::new(n, e))?);
        Ok(())
    }
}

impl Place<RsaPrivateKey> {
    #[inline(always)]
    pub fn put_rsa(
        &self,
        flags: u32,
        make: impl FnOnce(Policy) -> ovalis::Result<rsa::SecretKey>,
    ) -> Result {
        let policy = Flags::new(flags, OVALIS_LEGACY)?.policy();
        moving_rsa_key(
            #[inline(always)]
            || {
                self.put_copy(None, borrowed(&mut make(policy))?).set_policy(policy);
                Ok(())
            },
        )
    }
}

/// The numbers of a private key, with any number of leading zeros.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RsaNumbers {
    /// `sizeof(ovalis_rsa_numbers)`.
    pub size: usize,
    pub p: Bytes,
    pub q: Bytes,
    pub e: Bytes,
    /// n and d may both be empty, and are then computed.
    pub n: Bytes,
    pub d: Bytes,
}

/// Takes the modulus and the exponent, with any number of leading zeros. `key_size` is `sizeof *key`,
/// here and below. If the library was built for larger keys than that has room for, the call gives
/// `OVALIS_BUFFER_TOO_SMALL`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_public_key_from_numbers(
    key: *mut RsaPublicKey,
    key_size: usize,
    n: *const u8,
    n_len: usize,
    e: *const u8,
    e_len: usize,
) -> Status {
    // SAFETY: the contract.
    unsafe { fill(key, key_size, |key| key.put_numbers(input(n, n_len)?, input(e, e_len)?)) }
}

/// The public half of a private key, with its coprocessor.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_public_key_from_private_key(
    key: *mut RsaPublicKey,
    key_size: usize,
    private_key: Option<&RsaPrivateKey>,
) -> Status {
    let make = |key: &Place<_>| {
        let private = required(private_key)?;
        key.put_copy(None, material::<rsa::SecretKey>(private)?.public_key());
        key.bind(private.terms()?.of_public_half());
        Ok(())
    };
    // SAFETY: the contract.
    unsafe { fill(key, key_size, make) }
}

/// The size of the modulus, or 0 if the key is empty, NULL or of another kind.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_rsa_public_key_bits(key: Option<&RsaPublicKey>) -> usize {
    required(key).and_then(material).map_or(0, rsa::PublicKey::bits)
}

/// The same for a private key.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_rsa_private_key_bits(key: Option<&RsaPrivateKey>) -> usize {
    required(key).and_then(material).map_or(0, |key: &rsa::SecretKey| key.public_key().bits())
}

/// Writes n, with no leading zeros.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_modulus(
    key: Option<&RsaPublicKey>,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        Output::new(out, out_size, out_len)?
            .put(&material::<rsa::PublicKey>(required(key)?)?.modulus())
    })
}

/// Writes e, with no leading zeros.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_exponent(
    key: Option<&RsaPublicKey>,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        Output::new(out, out_size, out_len)?
            .put(&material::<rsa::PublicKey>(required(key)?)?.exponent())
    })
}

/// Takes the numbers, and checks them against each other. That costs about as much as a signature.
/// Flags: `OVALIS_LEGACY`, which a key below 2048 bits needs for signing, and keeps.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_private_key_from_numbers(
    key: *mut RsaPrivateKey,
    key_size: usize,
    flags: u32,
    numbers: *const RsaNumbers,
) -> Status {
    // SAFETY: the contract.
    unsafe {
        fill(key, key_size, |key| {
            let RsaNumbers { p, q, e, n, d, .. } = versioned(numbers)?;
            let (p, q, e, n, d) = (p.get()?, q.get()?, e.get()?, n.get()?, d.get()?);
            key.put_rsa(
                flags,
                #[inline(always)]
                |_| match (n, d) {
                    ([], []) => rsa::SecretKey::from_primes(p, q, e),
                    _ => rsa::SecretKey::new(rsa::PublicKey::new(n, e)?, d, p, q),
                },
            )
        })
    }
}

/// Makes a new key of at least 512 bits, with e = 65537. Flags: `OVALIS_LEGACY`, which a key below
/// 2048 bits needs, and keeps.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_private_key_generate(
    key: *mut RsaPrivateKey,
    key_size: usize,
    bits: usize,
    flags: u32,
    random: Option<&Random>,
) -> Status {
    let make = |key: &Place<RsaPrivateKey>| {
        let rng = &mut random::source(random)?;
        key.put_rsa(
            flags,
            #[inline(always)]
            |policy| rsa::SecretKey::generate_with(bits, rng, policy, &mut |_| ()),
        )
    };
    // SAFETY: the contract.
    unsafe { fill(key, key_size, make) }
}

/// The same with the size of a host's key. Hosts only.
#[must_use]
#[cfg(not(target_os = "none"))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_private_key_generate_rsa(
    key: *mut crate::private_key::PrivateKey,
    bits: usize,
    flags: u32,
    random: Option<&Random>,
) -> Status {
    // SAFETY: the contract.
    unsafe { ovalis_rsa_private_key_generate(key, size_of::<RsaPrivateKey>(), bits, flags, random) }
}

/// Has the key raise to its power on a coprocessor from now on. The driver must outlive it.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_public_key_use_coprocessor(
    key: Option<&mut RsaPublicKey>,
    coprocessor: *const ModularCoprocessor,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (key, device) = (required(key)?, unsafe { ModularCoprocessor::complete(coprocessor)? });
        material::<rsa::PublicKey>(key)?;
        key.get_mut::<rsa::PublicKey>().map(|key| key.use_coprocessor(device))
    })
}

/// The same for a private key. Blinding, the Chinese remainder theorem and the check of each result
/// stay as they are.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_private_key_use_coprocessor(
    key: Option<&mut RsaPrivateKey>,
    coprocessor: *const ModularCoprocessor,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let (key, device) = (required(key)?, unsafe { ModularCoprocessor::complete(coprocessor)? });
        material::<rsa::SecretKey>(key)?;
        key.get_mut::<rsa::SecretKey>().map(|key| key.use_coprocessor(device))
    })
}

/// Overwrites the key with zeros, which leaves it empty. It does nothing with NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_rsa_private_key_wipe(key: *mut RsaPrivateKey, key_size: usize) {
    // SAFETY: the contract.
    unsafe { crate::private_key::ovalis_wipe(key.cast(), key_size) }
}
