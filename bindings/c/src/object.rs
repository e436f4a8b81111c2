//! Rust values inside the opaque structs that C owns. Which type one holds depends on its curve.

use core::any::TypeId;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

use crate::arguments::required;
use crate::curve::Curve;
use crate::status::{Result, Status};
use crate::terms::Terms;

#[repr(C)]
struct Filled<T> {
    mark: u32,
    terms: Terms,
    curve: &'static Curve,
    kind: TypeId,
    value: T,
}

/// # Safety
/// The type is an array of `MaybeUninit<u64>` that holds a `Filled` whenever it starts with `MARK`.
pub unsafe trait Object: Sized {
    /// Not zero, and not another object's.
    const MARK: u32;

    fn curve(&self) -> Result<&'static Curve> {
        // SAFETY: the trait's promise.
        unsafe {
            let start = (&raw const *self).cast::<Filled<()>>();
            if (*start).mark == Self::MARK { Ok((*start).curve) } else { Err(Status::Empty) }
        }
    }

    fn terms(&self) -> Result<Terms> {
        self.curve()?;
        // SAFETY: it is filled.
        Ok(unsafe { (*(&raw const *self).cast::<Filled<()>>()).terms })
    }

    /// A value of another type is on another curve.
    #[inline(never)]
    fn get<T: 'static>(&self) -> Result<&T> {
        self.curve()?;
        let start = &raw const *self;
        // SAFETY: it is filled, and with a `T` if it says so.
        unsafe {
            let is_held = (*start.cast::<Filled<()>>()).kind == TypeId::of::<T>();
            if is_held {
                Ok(&(*start.cast::<Filled<T>>()).value)
            } else {
                Err(Status::CurveMismatch)
            }
        }
    }
}

/// Where a new key or point goes.
pub struct Place<O>(NonNull<O>);

impl<O: Object> Place<O> {
    /// # Safety
    /// `object` is null or can be written, and no reference to it is used after a write.
    pub unsafe fn new(object: *mut O) -> Result<Self> {
        required(NonNull::new(object)).map(Self)
    }

    /// Leaves the object empty unless `make` succeeds, so that its old value is not used by mistake.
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

    /// The value is never dropped. It must own nothing but its own bytes.
    pub fn put<T: 'static>(&self, curve: &'static Curve, value: T) -> Result {
        const {
            assert!(size_of::<Filled<T>>() <= size_of::<O>());
            assert!(align_of::<Filled<T>>() <= align_of::<O>());
        }
        self.wipe();
        // SAFETY: it fits.
        unsafe {
            self.0.cast().write(Filled {
                mark: O::MARK,
                curve,
                kind: TypeId::of::<T>(),
                terms: Terms::none(),
                value,
            });
        }
        Ok(())
    }

    /// Gives terms to the value that was put.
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
