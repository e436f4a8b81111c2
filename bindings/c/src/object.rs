//! Rust values inside the opaque structs that C owns. A filled struct starts with a mark, which
//! tells it from an empty or wiped one. Which type it holds depends on its curve; an RSA key and the
//! pairing's elements have no curve.

use core::any::TypeId;
use core::mem::{ManuallyDrop, MaybeUninit};
use core::ptr::NonNull;

use ovalis::front::KeyRef;

use crate::arguments::required;
use crate::curve::Curve;
use crate::status::{Result, Status};
use crate::terms::Terms;

#[repr(C)]
pub struct Filled<T> {
    mark: u32,
    terms: Terms,
    curve: Option<&'static Curve>,
    kind: TypeId,
    value: T,
}

/// # Safety
/// The type is an array of `MaybeUninit<u64>` that holds a `Filled` whenever it starts with `MARK`.
pub unsafe trait Object: Sized {
    /// Not zero, and not another object's.
    const MARK: u32;

    /// What every filled object starts with.
    #[inline(always)]
    fn head(&self) -> Result<&Filled<()>> {
        let start = (&raw const *self).cast::<Filled<()>>();
        // SAFETY: the trait's promise.
        unsafe { if (*start).mark == Self::MARK { Ok(&*start) } else { Err(Status::Empty) } }
    }

    fn curve(&self) -> Result<&'static Curve> {
        match self.head()?.curve {
            Some(curve) => Ok(curve),
            // SAFETY: on bare metal, only objects that are never asked for their curve have none.
            None if cfg!(target_os = "none") => unsafe { core::hint::unreachable_unchecked() },
            None => Err(Status::UnsuitableKey),
        }
    }

    #[inline(always)]
    fn terms(&self) -> Result<&Terms> {
        Ok(&self.head()?.terms)
    }

    /// The value, if it is a `T`. One of another type is for another curve or algorithm.
    #[inline(never)]
    fn get<T: 'static>(&self) -> Result<&T> {
        if self.head()?.kind != TypeId::of::<T>() {
            return Err(Status::CurveMismatch);
        }
        // SAFETY: it is filled with a `T`.
        Ok(unsafe { &(*(&raw const *self).cast::<Filled<T>>()).value })
    }

    fn get_mut<T: 'static>(&mut self) -> Result<&mut T> {
        self.get::<T>()?;
        // SAFETY: it is filled with a `T`.
        Ok(unsafe { &mut (*(&raw mut *self).cast::<Filled<T>>()).value })
    }

    /// A key of this type under the object's restrictions, as the front door takes it.
    #[inline(always)]
    fn front<'a, K>(&'a self, key: &'a K) -> Result<KeyRef<'a, K>> {
        Ok(KeyRef::new(key).restricted(self.terms()?.get().0))
    }
}

/// Runs a body on the key inside an object, whatever its kind. `$type` is `SecretKey` or
/// `PublicKey`, and `$ec` gives a key on the curve `$c`. On bare metal RSA has objects of its own.
macro_rules! with_kind {
    ($object:expr, $type:ident, |$c:ident| $ec:expr, |$key:ident| $body:expr) => {{
        use ovalis::front::Algorithm;
        match $object.curve().map(|curve| (curve, curve.algorithm())) {
            Ok((_, Algorithm::EdDsa(_))) if $crate::curve::HAS_EDDSA => {
                let $key = $object.front($object.get::<ovalis::eddsa::$type>()?)?;
                $body
            }
            Ok((_, Algorithm::Xdh(_))) => {
                let $key = $object.front($object.get::<ovalis::xdh::$type>()?)?;
                $body
            }
            Ok((curve, _)) => with_ec!(curve, |$c| {
                let $key = $ec;
                $body
            }),
            #[cfg(not(target_os = "none"))]
            Err($crate::status::Status::UnsuitableKey) => {
                let $key = $object.front($object.get::<ovalis::rsa::$type>()?)?;
                $body
            }
            Err(status) => Err(status),
        }
    }};
}

macro_rules! with_private_key {
    ($object:expr, |$key:ident| $body:expr) => {
        with_kind!($object, SecretKey, |c| $object.ec(c)?, |$key| $body)
    };
}

macro_rules! with_public_key {
    ($object:expr, |$key:ident| $body:expr) => {
        with_kind!($object, PublicKey, |c| $object.ec(c)?, |$key| $body)
    };
}

/// Where a new key or point goes.
pub struct Place<O>(NonNull<O>);

impl<O: Object> Place<O> {
    /// # Safety
    /// `object` is null or can be written, and no reference to it is used after a write.
    pub unsafe fn new(object: *mut O) -> Result<Self> {
        required(NonNull::new(object)).map(Self)
    }

    /// Runs `make`, which puts a value in the object. If that fails the object is left empty, so
    /// that its old value is not used by mistake.
    pub fn fill(self, make: impl FnOnce(&Self) -> Result) -> Result {
        struct WipeOnDrop<'a, O: Object>(&'a Place<O>);
        impl<O: Object> Drop for WipeOnDrop<'_, O> {
            fn drop(&mut self) {
                self.0.wipe();
            }
        }
        let unless_made = WipeOnDrop(&self);
        make(&self).map(|()| core::mem::forget(unless_made))
    }

    /// Writes the value into the object. It is never dropped, so it must own nothing but its own
    /// bytes.
    #[inline(always)]
    pub fn put<T: 'static>(&self, curve: impl Into<Option<&'static Curve>>, value: T) -> Result {
        self.put_copy(curve.into(), &*ManuallyDrop::new(value));
        Ok(())
    }

    /// The same for a value that stays where it is, as a large one should. Gives the copy.
    #[expect(clippy::mut_from_ref, reason = "the object is C's, and not part of the place")]
    pub fn put_copy<T: 'static>(&self, curve: Option<&'static Curve>, value: &T) -> &mut T {
        const {
            assert!(size_of::<Filled<T>>() <= size_of::<O>());
            assert!(align_of::<Filled<T>>() <= align_of::<O>());
        }
        self.wipe();
        let (kind, terms) = (TypeId::of::<T>(), Terms::NONE);
        // SAFETY: it fits, and the value owns nothing that two copies could share.
        unsafe {
            self.0.cast().write(Filled { mark: O::MARK, curve, kind, terms, value: () });
            let place = &raw mut (*self.0.cast::<Filled<T>>().as_ptr()).value;
            place.copy_from_nonoverlapping(value, 1);
            &mut *place
        }
    }

    /// Sets the restrictions and policy of the value that `put` wrote.
    pub fn bind(&self, terms: Terms) {
        // SAFETY: it is within the object, and writing it changes no mark.
        unsafe { (&raw mut (*self.0.cast::<Filled<()>>().as_ptr()).terms).write(terms) }
    }

    #[inline(never)]
    pub fn wipe(&self) {
        let words = self.0.cast::<MaybeUninit<usize>>();
        for index in 0..size_of::<O>() / size_of::<usize>() {
            // SAFETY: it is within the object.
            unsafe { words.add(index).write_volatile(MaybeUninit::zeroed()) };
        }
    }
}

/// # Safety
/// `object` is null or can be written.
pub unsafe fn wipe<O: Object>(object: *mut O) {
    // SAFETY: the caller's promise.
    if let Ok(place) = unsafe { Place::new(object) } {
        place.wipe();
    }
}

/// The curve of an object, or null.
pub fn curve_of(object: Option<&impl Object>) -> *const Curve {
    object.and_then(|object| object.curve().ok()).map_or(core::ptr::null(), |curve| curve)
}
