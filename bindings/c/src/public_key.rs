//! Public keys.

use core::mem::MaybeUninit;

use ovalis::front::{Algorithm, KeyRef};
use ovalis::{CurveRef, eddsa, xdh};

use crate::arguments::{Output, input, required};
use crate::curve::Curve;
use crate::flags::{Flags, OVALIS_COMPRESSED};
use crate::guard::guard;
use crate::object::{self, Object, Place};
use crate::point::{self, Point};
use crate::private_key::PrivateKey;
use crate::status::{Result, Status, borrowed};

/// The size of the struct on bare metal, and on a host.
/// cbindgen:ignore
pub const PUBLIC_KEY_WORDS: [usize; 2] = [40, 304];
/// cbindgen:ignore
const OVALIS_PUBLIC_KEY_WORDS: usize = PUBLIC_KEY_WORDS[!cfg!(target_os = "none") as usize];

/// A validated public key.
#[repr(C)]
pub struct PublicKey {
    opaque: [MaybeUninit<u64>; OVALIS_PUBLIC_KEY_WORDS],
}

// SAFETY: only `Place` writes the mark.
unsafe impl Object for PublicKey {
    const MARK: u32 = 0x4f76_5075;
}

/// What a public key object holds on a Weierstrass or binary curve.
/// cbindgen:ignore
pub enum Ec<C> {
    Plain(ovalis::PublicKey<C>),
    #[cfg(not(chosen_curves))]
    Prepared(ovalis::PreparedKey<C, &'static mut [ovalis::int::Word]>),
}

impl PublicKey {
    /// The key, as one on a curve of this type.
    #[inline(always)]
    pub fn ec<C: CurveRef + 'static>(&self, _: C) -> Result<KeyRef<'_, ovalis::PublicKey<C>>> {
        match self.get()? {
            Ec::Plain(key) => self.front(key),
            #[cfg(not(chosen_curves))]
            Ec::Prepared(key) => Ok(KeyRef::prepared(key).restricted(self.terms()?.get().0)),
        }
    }

    pub fn with_bytes<T>(&self, flags: Flags, work: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        let curve = self.curve()?;
        match curve.algorithm() {
            Algorithm::EdDsa(_) => work(&self.get::<eddsa::PublicKey>()?.to_bytes()),
            Algorithm::Xdh(_) => work(&self.get::<xdh::PublicKey>()?.to_bytes()),
            _ => with_ec!(curve, |c| work(borrowed(&mut point::encode(
                self.ec(c)?.material().point(),
                flags
            ))?)),
        }
    }
}

impl Place<PublicKey> {
    #[inline(never)]
    pub fn put_ec<C: CurveRef + 'static>(
        &self,
        curve: &'static Curve,
        made: &ovalis::Result<ovalis::PublicKey<C>>,
    ) -> Result {
        self.put(curve, Ec::Plain(made.clone()?))
    }

    #[inline(always)]
    pub fn publish(&self, private: &PrivateKey) -> Result {
        #[cfg(not(target_os = "none"))]
        if let Ok(rsa) = private.get::<ovalis::rsa::SecretKey>() {
            self.put(None, rsa.public_key().clone())?;
            self.bind(private.terms()?.of_public_half());
            return Ok(());
        }
        let curve = private.curve()?;
        match curve.algorithm() {
            Algorithm::EdDsa(_) => self.put::<eddsa::PublicKey>(
                curve,
                private.get::<eddsa::SecretKey>()?.public_key().clone(),
            ),
            Algorithm::Xdh(_) => self.put(curve, private.get::<xdh::SecretKey>()?.public_key()?),
            _ => {
                with_ec!(curve, |c| self.put_ec(curve, &private.ec(c)?.material().public_key()))
            }
        }?;
        self.bind(private.terms()?.of_public_half());
        Ok(())
    }

    pub fn decode(&self, curve: &'static Curve, bytes: &[u8]) -> Result {
        match curve.algorithm_with_setting() {
            Algorithm::EdDsa(kind) => {
                self.put(curve, eddsa::PublicKey::from_bytes(kind.for_verifying(), bytes)?)
            }
            Algorithm::Xdh(kind) => self.put(curve, xdh::PublicKey::from_bytes(kind, bytes)?),
            _ => with_ec!(curve, |c| self.put_ec(curve, &ovalis::PublicKey::from_sec1(c, bytes))),
        }
    }
}

/// Computes the public key of a private one.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_public_key_from_private_key(
    key: *mut PublicKey,
    private_key: Option<&PrivateKey>,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe { Place::new(key)? }.fill(|key| key.publish(required(private_key)?)))
}

/// Takes and validates a SEC 1 point in any form, or the bytes of RFC 8032 or RFC 7748.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_public_key_from_bytes(
    key: *mut PublicKey,
    curve: Option<&'static Curve>,
    bytes: *const u8,
    bytes_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        Place::new(key)?
            .fill(|key| key.decode(required(curve)?.for_keys(), input(bytes, bytes_len)?))
    })
}

/// The same for `04 || x || y` alone, which links no square root.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_public_key_from_sec1_uncompressed(
    key: *mut PublicKey,
    curve: Option<&'static Curve>,
    bytes: *const u8,
    bytes_len: usize,
) -> Status {
    // SAFETY: the contract.
    guard(|| unsafe {
        Place::new(key)?.fill(|key| {
            let (curve, bytes) = (required(curve)?.for_keys(), input(bytes, bytes_len)?);
            with_ec!(curve, |c| {
                key.put_ec(curve, &ovalis::PublicKey::from_sec1_uncompressed(c, bytes))
            })
        })
    })
}

/// Writes a SEC 1 point, or the bytes of RFC 8032 or RFC 7748. An RSA key has no such form.
/// Flags: `OVALIS_COMPRESSED`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_public_key_to_bytes(
    key: Option<&PublicKey>,
    flags: u32,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        let out = unsafe { Output::new(out, out_size, out_len)? };
        required(key)?.with_bytes(Flags::new(flags, OVALIS_COMPRESSED)?, |bytes| out.put(bytes))
    })
}

/// Gives the key a table of its multiples in `storage`, with which ECDSA verifies faster. Any other
/// kind of key needs no storage, and stays as it is; so does the key after a failure. `storage` must
/// not overlap the key or its curve. Flags: `OVALIS_SMALL_TABLE`.
#[must_use]
#[cfg(not(chosen_curves))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_public_key_prepare(
    key: *mut PublicKey,
    flags: u32,
    storage: *mut core::ffi::c_void,
    storage_size: usize,
    storage_len: *mut usize,
) -> Status {
    // SAFETY: the contract. The key is copied before it is written.
    guard(|| unsafe {
        let (place, geometry) =
            (Place::new(key)?, Flags::new(flags, crate::flags::OVALIS_SMALL_TABLE)?.geometry());
        let terms = *(*key).terms()?;
        let is_ec = |curve: &&Curve| matches!(curve.algorithm(), Algorithm::Ec(()));
        let Some(curve) = (*key).curve().ok().filter(is_ec) else {
            return Output::new(storage.cast(), storage_size, storage_len).map(drop);
        };
        let storage = (storage, storage_size, storage_len);
        crate::arguments::check_apart(key, 1, storage)?;
        curve.check_apart(storage)?;
        with_ec!(curve, |c| {
            let (plain, words) = ((*key).ec(c)?.material().clone(), geometry.words(c.group()));
            let (_, table) = crate::arguments::storage::<()>(storage, words)?;
            // Drop the old table first, since it may have been in this storage.
            place.put(curve, Ec::Plain(plain.clone()))?;
            place.bind(terms);
            place.put(curve, Ec::Prepared(plain.prepare(table, geometry)?))?;
            place.bind(terms);
            Ok(())
        })
    })
}

/// The point of a key on a Weierstrass curve.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_point_from_public_key(
    point: *mut Point,
    key: Option<&PublicKey>,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        unsafe { Place::new(point)? }.fill(|point| {
            let key = required(key)?;
            let curve = key.curve()?;
            with_ec!(curve, |c| {
                point.put(curve, ovalis::Point::from(key.ec(c)?.material().point().clone()))
            })
        })
    })
}

/// The curve, or NULL if the key is empty, NULL or for RSA.
#[unsafe(no_mangle)]
pub extern "C" fn ovalis_public_key_curve(key: Option<&PublicKey>) -> *const Curve {
    object::curve_of(key)
}
