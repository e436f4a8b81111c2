//! The curves that `OVALIS_CURVES` names, each as its own type.

use core::ffi::CStr;

use ovalis::catalog::fixed;
use ovalis::curve::{Domain, MaybeHardened};
use ovalis::front::Algorithm;
use ovalis::{CurveRef, Hardening};

/// cbindgen:ignore
#[derive(Clone, Copy)]
pub struct Curve {
    pub(crate) name: Option<&'static CStr>,
    pub(crate) id: Id,
    /// EdDSA or XDH under the hardened setting, if the curve has that.
    pub(crate) hardened: Option<&'static Algorithm<()>>,
    /// The curve's Weierstrass form, if its keys are on that.
    pub(crate) keys: Option<&'static Self>,
}

impl Curve {
    /// The algorithm with the curve's setting, for a new key.
    #[inline(always)]
    pub fn algorithm_with_setting(&self) -> Algorithm<()> {
        match (self.algorithm(), self.hardened.filter(|_| !cfg!(without_hardening))) {
            (Algorithm::EdDsa(_), Some(&own @ Algorithm::EdDsa(_)))
            | (Algorithm::Xdh(_), Some(&own @ Algorithm::Xdh(_))) => own,
            (plain, _) => plain,
        }
    }

    /// The curve that a key is on when it is made for this one.
    #[inline(always)]
    pub fn for_keys(&'static self) -> &'static Self {
        if HAS_OTHER_FORMS { self.keys.unwrap_or(self) } else { self }
    }
}

/// The `CurveRef` of keys and points. If no curve can be hardened, they need not ask.
macro_rules! lend {
    ($handle:ident) => {
        core::cfg_select! { without_hardening => $handle.curve, _ => $handle }
    };
}

macro_rules! curves {
    ($($id:ident, $text:literal, $name:literal, $bits:literal, $keys:expr, $($function:ident)*;)*) => {
        #[derive(Clone, Copy)]
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        pub enum Id {
            $($id(MaybeHardened<fixed::$id>),)*
        }

        const HAS_OTHER_FORMS: bool = $(Option::<&Curve>::is_some(&$keys))||*;
        /// The optimiser does not always see this from `algorithm`, and would link EdDSA for X25519.
        pub const HAS_EDDSA: bool = $(matches!(Algorithm::on_named($text), Algorithm::EdDsa(_)))||*;

        impl Curve {
            /// Without any setting. Inlined, so that the arms for the algorithms that no curve has
            /// are dropped.
            #[inline(always)]
            pub fn algorithm(&self) -> Algorithm<()> {
                match self.id {
                    $(Id::$id(_) => const { Algorithm::on_named($text) },)*
                }
            }

            #[inline(always)]
            pub fn domain(&self) -> &Domain {
                match self.id {
                    $(Id::$id(_) => fixed::$id.domain(),)*
                }
            }

            /// The same curve under the hardened setting. `algorithm` has the setting already.
            pub fn hardened(&self, hardening: Hardening, algorithm: &'static Algorithm<()>) -> Self {
                let id = match self.id {
                    $(Id::$id(handle) => Id::$id(handle.with_hardening(hardening)),)*
                };
                Self { id, hardened: Some(algorithm), ..*self }
            }
        }

        $(
            static $id: Curve = {
                // The name is a static of its own. A string literal would share a section with
                // every error's text, and so link them all.
                static NAME: [u8; $name.count_bytes() + 1] =
                    *$name.to_bytes_with_nul().first_chunk().unwrap();
                let Ok(name) = CStr::from_bytes_with_nul(&NAME) else { unreachable!() };
                let id = Id::$id(MaybeHardened::plain(fixed::$id));
                Curve { name: Some(name), id, hardened: None, keys: $keys }
            };

            $(
                #[unsafe(no_mangle)]
                extern "C" fn $function() -> &'static Curve {
                    &$id
                }
            )*
        )*
    };
}

include!(concat!(env!("OUT_DIR"), "/curves.rs"));
