//! Curves that live in the caller's storage.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use ovalis::CurveRef;
use ovalis::curve::{CustomCurve, Explicit, Form};

use ovalis::front::Algorithm;

use super::Curve;
use super::any::{SharedGroup, plain};
use crate::arguments::{self, Bytes, give, required, versioned};
use crate::flags::{Flags, OVALIS_BINARY, OVALIS_SMALL_TABLE};
use crate::guard::guard;
use crate::modular::ModularCoprocessor;
use crate::status::{Result, Status};

/// Enough storage for any curve, but for the table of `ovalis_curve_prepare`.
pub const OVALIS_CURVE_STORAGE_BYTES: usize = 4096;

/// The numbers of a curve, with any number of leading zeros. The cofactor is computed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Parameters {
    /// `sizeof(ovalis_parameters)`.
    pub size: usize,
    /// The field's prime, or its polynomial with the coefficient of x^i at bit i.
    pub modulus: Bytes,
    pub a: Bytes,
    pub b: Bytes,
    /// A SEC 1 point.
    pub generator: Bytes,
    /// The generator's order, a prime.
    pub order: Bytes,
}

/// Room for a curve, and for the arithmetic that it refers to.
pub struct Room<T: 'static>(&'static mut (MaybeUninit<Curve>, MaybeUninit<T>));

impl<T> Room<T> {
    /// # Safety
    /// As for [`arguments::storage`].
    pub unsafe fn new(storage: (*mut c_void, usize, *mut usize)) -> Result<Self> {
        const { assert!(size_of::<(Curve, T)>() + 32 <= OVALIS_CURVE_STORAGE_BYTES) };
        // SAFETY: the caller's promise. Both fields may hold anything.
        unsafe { Ok(Self(arguments::storage(storage, 0)?.0.assume_init_mut())) }
    }

    /// Moves the arithmetic into the room, and makes a nameless curve that refers to it.
    pub fn hold(self, value: T, group: fn(&'static T) -> SharedGroup) -> &'static mut Curve {
        let (curve, place) = self.0;
        let group = group(place.write(value));
        curve.write(Curve {
            name: None,
            handle: plain(group),
            algorithm: Algorithm::Ec(()),
            keys: None,
        })
    }
}

impl Room<CustomCurve> {
    pub fn checked(self, explicit: &Explicit) -> Result<&'static Curve> {
        // Only a host looks for a known curve, since the search links the whole catalogue.
        if !cfg!(target_os = "none")
            && let Some(known) = ovalis::catalog::all().find(|c| explicit.describes(c.group()))
            && let Some(known) = Curve::in_catalog(&known)
        {
            return Ok(known);
        }
        Ok(self.hold(CustomCurve::new(explicit)?, CustomCurve::group))
    }
}

/// Checks parameters, and makes their curve in `storage`. On a host, those of a curve in the
/// catalogue give that one. Flags: `OVALIS_BINARY`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_curve_from_parameters(
    curve: Option<&mut MaybeUninit<*const Curve>>,
    parameters: *const Parameters,
    flags: u32,
    storage: *mut c_void,
    storage_size: usize,
    storage_len: *mut usize,
) -> Status {
    guard(|| {
        // SAFETY: the contract.
        give(curve, || unsafe {
            let Parameters { modulus, a, b, generator, order, .. } = versioned(parameters)?;
            let is_binary = Flags::new(flags, OVALIS_BINARY)?.has(OVALIS_BINARY);
            let explicit = Explicit {
                form: if is_binary { Form::Binary } else { Form::Weierstrass },
                modulus: modulus.get()?,
                a: a.get()?,
                b: b.get()?,
                generator: generator.get()?,
                order: order.get()?,
                cofactor: None,
            };
            let storage = (storage, storage_size, storage_len);
            for Bytes { data, len } in [modulus, a, b, generator, order] {
                arguments::check_apart(data, len, storage)?;
            }
            Room::new(storage)?.checked(&explicit)
        })
    })
}

/// Makes in `storage` the same curve as `base`, with multiples of its generator. That speeds up
/// keys and signatures on a curve that has none built in. It keeps the settings of `base`. Flags: `OVALIS_SMALL_TABLE`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_curve_prepare(
    curve: Option<&mut MaybeUninit<*const Curve>>,
    base: Option<&'static Curve>,
    flags: u32,
    storage: *mut c_void,
    storage_size: usize,
    storage_len: *mut usize,
) -> Status {
    guard(|| {
        give(curve, || {
            let (base, geometry) =
                (required(base)?, Flags::new(flags, OVALIS_SMALL_TABLE)?.geometry());
            let (group, storage) = (base.group(), (storage, storage_size, storage_len));
            base.check_apart(storage)?;
            // SAFETY: the contract.
            let (place, table) = unsafe { arguments::storage(storage, geometry.words(group))? };
            Ok(place.write(base.computed_on(group.prepare(table, geometry)?)))
        })
    })
}

/// Makes in `storage` the same curve as `base`, on which ECDSA and MQV multiply and divide modulo the
/// order with a coprocessor. The driver must outlive it. Scalars stay on the processor.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_curve_order_over(
    curve: Option<&mut MaybeUninit<*const Curve>>,
    base: Option<&'static Curve>,
    coprocessor: *const ModularCoprocessor,
    storage: *mut c_void,
    storage_size: usize,
    storage_len: *mut usize,
) -> Status {
    guard(|| {
        give(curve, || {
            let (base, storage) = (required(base)?, (storage, storage_size, storage_len));
            if !matches!(base.domain().parameters().form, Form::Weierstrass | Form::Binary) {
                return Err(Status::Unsupported);
            }
            base.check_apart(storage)?;
            let mut made = *base;
            // SAFETY: the contract.
            unsafe {
                made.handle.curve.coprocessor = Some(ModularCoprocessor::complete(coprocessor)?);
                Ok(arguments::storage(storage, 0)?.0.write(made))
            }
        })
    })
}
