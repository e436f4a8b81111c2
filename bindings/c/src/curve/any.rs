//! Every curve, behind a trait object. The linker keeps those that the program names.

use core::ffi::{CStr, c_char};
use core::mem::MaybeUninit;

use ovalis::curve::{Domain, Group, MaybeHardened, OrderOver, Prepared};
use ovalis::front::Algorithm;
use ovalis::int::MAX_FIELD_BITS;
use ovalis::{CurveRef, Hardening};

use crate::arguments::{self, give};
use crate::guard::guard;
use crate::status::Status;

/// cbindgen:ignore
pub const HAS_EDDSA: bool = true;

pub type SharedGroup = &'static (dyn Group + Send + Sync);

/// cbindgen:ignore
pub type Handle = MaybeHardened<OrderOver<Prepared<'static, SharedGroup>>>;

/// cbindgen:ignore
pub const fn plain(group: SharedGroup) -> Handle {
    MaybeHardened::plain(OrderOver { curve: Prepared::unprepared(group), coprocessor: None })
}

/// A curve. Those of the catalogue are at the end of this header.
#[derive(Clone, Copy)]
pub struct Curve {
    pub(crate) name: Option<&'static CStr>,
    pub(crate) handle: Handle,
    pub(crate) algorithm: Algorithm<()>,
    /// The curve's Weierstrass form, if its keys are on that.
    pub(crate) keys: Option<&'static Self>,
}

impl Curve {
    pub fn algorithm(&self) -> Algorithm<()> {
        self.algorithm
    }

    /// The curve that a key is on when it is made for this one.
    pub fn for_keys(&'static self) -> &'static Self {
        self.keys.unwrap_or(self)
    }

    pub fn domain(&self) -> &Domain {
        self.handle.domain()
    }

    pub fn group(&self) -> SharedGroup {
        self.handle.curve.curve.curve()
    }

    /// The algorithm with the curve's setting, for a new private key.
    pub fn algorithm_with_setting(&self) -> Algorithm<()> {
        self.algorithm
    }

    /// The same curve under the hardened setting. `algorithm` has the setting already.
    pub fn hardened(&self, hardening: Hardening, &algorithm: &'static Algorithm<()>) -> Self {
        Self { handle: self.handle.with_hardening(hardening), algorithm, ..*self }
    }

    /// The same curve and settings, with other arithmetic or another table.
    pub fn computed_on(&self, curve: Prepared<'static, SharedGroup>) -> Self {
        let mut this = *self;
        this.handle.curve.curve = curve;
        this
    }

    /// The catalogue's curve with these parameters. Calling it links every curve.
    pub fn in_catalog(domain: &Domain) -> Option<&'static Self> {
        CATALOG.iter().flatten().copied().find(|curve| curve.domain() == domain)
    }
}

macro_rules! with_curve {
    ($curve:expr, |$c:ident| $body:expr) => {{
        let $c = &$curve.handle;
        $body
    }};
}

macro_rules! with_ec {
    ($curve:expr, |$c:ident| $body:expr) => {
        match $curve.algorithm() {
            ovalis::front::Algorithm::Ec(()) => with_curve!($curve, |$c| $body),
            _ => Err($crate::status::Status::UnsuitableKey),
        }
    };
}

macro_rules! curves {
    ($($id:ident, $text:literal, $name:literal, $bits:literal, $keys:expr, $($function:ident)*;)*) => {
        $(
            static $id: Curve = Curve {
                name: Some($name),
                handle: plain(&ovalis::catalog::$id),
                algorithm: Algorithm::on_named($text),
                keys: $keys,
            };

            $(
                #[unsafe(no_mangle)]
                extern "C" fn $function() -> &'static Curve {
                    &$id
                }
            )*
        )*

        /// Every curve, with `None` for one that is wider than `OVALIS_MAX_BITS` and so would not
        /// link.
        static CATALOG: &[Option<&Curve>] =
            &[$(if $bits <= MAX_FIELD_BITS { Some(&$id) } else { None }),*];
    };
}

include!(concat!(env!("OUT_DIR"), "/curves.rs"));

/// Finds a curve by its name, alias or dotted OID, in any common spelling. It links every curve.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_curve_named(
    curve: Option<&mut MaybeUninit<*const Curve>>,
    name: *const c_char,
) -> Status {
    guard(|| {
        give(curve, || {
            // SAFETY: the contract.
            let found = ovalis::Curve::named(unsafe { arguments::name(name)? })?;
            Curve::in_catalog(&found).ok_or(Status::UnknownName)
        })
    })
}
