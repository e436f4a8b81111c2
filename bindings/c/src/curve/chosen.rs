//! The curves that `OVALIS_CURVES` names, each as its own type.

use core::ffi::CStr;

use ovalis::CurveRef;
use ovalis::curve::Domain;

use ovalis::front::Algorithm;

/// cbindgen:ignore
pub struct Curve {
    pub(crate) name: Option<&'static CStr>,
    pub(crate) id: Id,
}

macro_rules! curves {
    ($($id:ident, $text:literal, $name:literal, $bits:literal, $keys:ident, $($function:ident)*;)*) => {
        #[derive(Clone, Copy)]
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        pub enum Id {
            $($id,)*
        }

        impl Curve {
            /// Inlined, so that the arms for the algorithms that no curve has are dropped.
            #[inline(always)]
            pub fn algorithm(&self) -> Algorithm<()> {
                match self.id {
                    $(Id::$id => const { Algorithm::on_named($text) },)*
                }
            }

            /// The curve that a key is on when it is made for this one.
            #[inline(always)]
            pub fn for_keys(&self) -> &'static Self {
                match self.id {
                    $(Id::$id => &$keys,)*
                }
            }

            #[inline(always)]
            pub fn domain(&self) -> &Domain {
                match self.id {
                    $(Id::$id => ovalis::catalog::fixed::$id.domain(),)*
                }
            }
        }

        $(
            static $id: Curve = {
                // The name is a static of its own. A string literal would share a section with
                // every error's text, and so link them all.
                static NAME: [u8; $name.count_bytes() + 1] =
                    *$name.to_bytes_with_nul().first_chunk().unwrap();
                let Ok(name) = CStr::from_bytes_with_nul(&NAME) else { unreachable!() };
                Curve { name: Some(name), id: Id::$id }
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
