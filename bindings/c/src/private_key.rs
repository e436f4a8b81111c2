//! Private keys.

use core::mem::MaybeUninit;

use ovalis::front::{Algorithm, KeyRef};
use ovalis::{Policy, SecretKey, eddsa, xdh};

use crate::arguments::{Output, input, required};
use crate::curve::Curve;
use crate::flags::{Flags, OVALIS_LEGACY};
use crate::guard::guard_secrets;
use crate::object::{self, Object, Place};
use crate::random::{self, Random};
use crate::status::{Result, Status, borrowed};

/// The size of the struct on bare metal, and on a host.
/// cbindgen:ignore
pub const PRIVATE_KEY_WORDS: [usize; 2] = [64, 1408];
/// cbindgen:ignore
const OVALIS_PRIVATE_KEY_WORDS: usize = PRIVATE_KEY_WORDS[!cfg!(target_os = "none") as usize];

/// A private key. Its curve decides what it is for: EdDSA on Ed25519 and Ed448, X25519 and X448 on
/// Curve25519 and Curve448, and ECDSA and ECDH on every Weierstrass curve, prime or binary. A key for
/// numsp256t1 and its kin is on their Weierstrass form. On a host it may also be an RSA key.
#[repr(C)]
pub struct PrivateKey {
    opaque: [MaybeUninit<u64>; OVALIS_PRIVATE_KEY_WORDS],
}

// SAFETY: only `Place` writes the mark.
unsafe impl Object for PrivateKey {
    const MARK: u32 = 0x4f76_5072;
}

impl PrivateKey {
    /// The key, as one on a curve of this type.
    #[inline(always)]
    pub fn ec<C: 'static>(&self, _: C) -> Result<KeyRef<'_, SecretKey<C>>> {
        self.front(self.get()?)
    }

    pub fn with_bytes<T>(&self, work: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let curve = self.curve()?;
        match curve.algorithm() {
            Algorithm::EdDsa(_) => work(&self.get::<eddsa::SecretKey>()?.to_bytes()),
            Algorithm::Xdh(_) => work(&self.get::<xdh::SecretKey>()?.to_bytes()),
            _ => with_ec!(curve, |c| work(&self.ec(c)?.material().to_bytes())),
        }
    }
}

impl Place<PrivateKey> {
    pub fn decode(&self, curve: &'static Curve, policy: Policy, bytes: &[u8]) -> Result {
        let sized = |len| (bytes.len() == len).then_some(bytes).ok_or(Status::InvalidPrivateKey);
        match curve.algorithm_with_setting() {
            Algorithm::EdDsa(kind) => {
                self.put(curve, eddsa::SecretKey::from_bytes(kind, sized(kind.key_len())?)?)
            }
            Algorithm::Xdh(kind) => {
                self.put(curve, xdh::SecretKey::from_bytes(kind, sized(kind.key_len())?)?)
            }
            _ => with_ec!(curve, |c| {
                self.put(
                    curve,
                    borrowed(&mut SecretKey::from_bytes(c, bytes))?.clone().with_policy(policy),
                )
            }),
        }
    }
}

/// Makes a new key. Flags: `OVALIS_LEGACY`, which the key keeps for signing and deriving.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_private_key_generate(
    key: *mut PrivateKey,
    curve: Option<&'static Curve>,
    flags: u32,
    random: Option<&Random>,
) -> Status {
    guard_secrets(|| {
        // SAFETY: the contract.
        unsafe { Place::new(key)? }.fill(|key| {
            let (curve, rng) = (required(curve)?.for_keys(), &mut random::source(random)?);
            let policy = Flags::new(flags, OVALIS_LEGACY)?.policy();
            match curve.algorithm_with_setting() {
                Algorithm::EdDsa(kind) => {
                    key.put(curve, eddsa::SecretKey::generate_with(kind, rng)?)
                }
                Algorithm::Xdh(kind) => key.put(curve, xdh::SecretKey::generate_with(kind, rng)?),
                _ => {
                    with_ec!(curve, |c| key.put(curve, SecretKey::generate_with(c, rng, policy)?))
                }
            }
        })
    })
}

/// Takes a scalar from 1 to n - 1, or the bytes of RFC 8032 or RFC 7748. Flags: `OVALIS_LEGACY`,
/// which the key keeps for signing and deriving.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_private_key_from_bytes(
    key: *mut PrivateKey,
    curve: Option<&'static Curve>,
    flags: u32,
    bytes: *const u8,
    bytes_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard_secrets(|| unsafe {
        Place::new(key)?.fill(|key| {
            let policy = Flags::new(flags, OVALIS_LEGACY)?.policy();
            key.decode(required(curve)?.for_keys(), policy, input(bytes, bytes_len)?)
        })
    })
}

/// The reverse. A scalar is as long as the order. An RSA key has no such form.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_private_key_to_bytes(
    key: Option<&PrivateKey>,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard_secrets(|| {
        // SAFETY: the contract.
        let out = unsafe { Output::new(out, out_size, out_len)? };
        required(key)?.with_bytes(|bytes| out.put(bytes))
    })
}

/// The curve, or NULL if the key is empty, NULL or for RSA.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_private_key_curve(key: Option<&PrivateKey>) -> *const Curve {
    object::curve_of(key)
}

/// Overwrites the key with zeros, which leaves it empty. It does nothing with NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_private_key_wipe(key: *mut PrivateKey) {
    // SAFETY: the contract.
    unsafe { object::wipe(key) }
}

/// Overwrites a buffer with zeros, in a way that no compiler removes. It does nothing with NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_wipe(buffer: *mut core::ffi::c_void, len: usize) {
    for index in 0..if buffer.is_null() { 0 } else { len } {
        // SAFETY: the contract.
        unsafe { buffer.cast::<u8>().add(index).write_volatile(0) };
    }
}
