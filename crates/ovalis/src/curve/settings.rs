//! Curves with a setting: hardening, or a coprocessor for the order. Keys and points that are made on
//! one keep the setting.

use super::{Countermeasures, CurveRef, Hardening, Sealed, Table};
use crate::int::ModularCoprocessor;

/// A curve under the hardened setting.
#[derive(Clone, Copy)]
pub struct Hardened<C> {
    pub(super) curve: C,
    pub(super) hardening: Hardening,
}

impl<C> Sealed for Hardened<C> {}

impl<C: CurveRef> CurveRef for Hardened<C> {
    forward!(curve: group, table, order_coprocessor);

    #[inline(always)]
    fn hardening(&self) -> Option<Hardening> {
        Some(self.hardening)
    }
}

/// A curve that is hardened or not as the program chooses at run time. The countermeasures are linked
/// only if [`with_hardening`](Self::with_hardening) is. A reference to it is a [`CurveRef`] too.
#[derive(Clone, Copy)]
pub struct MaybeHardened<C> {
    /// The curve without the setting.
    pub curve: C,
    setting: Option<(Hardening, Lend<C>)>,
}

type Lend<C> = fn(&MaybeHardened<C>) -> &dyn Countermeasures;

impl<C: CurveRef> MaybeHardened<C> {
    /// Not hardened.
    pub const fn plain(curve: C) -> Self {
        Self { curve, setting: None }
    }

    /// The same curve under the hardened setting.
    pub fn with_hardening(self, hardening: Hardening) -> Self {
        Self { setting: Some((hardening, |this| this)), ..self }
    }
}

macro_rules! maybe_hardened {
    ($($type:ty),*) => {$(
        impl<C> Sealed for $type {}

        impl<C: CurveRef> CurveRef for $type {
            forward!(curve: group, table, order_coprocessor);

            #[inline(always)]
            fn hardening(&self) -> Option<Hardening> {
                self.setting.map(|(hardening, _)| hardening).or(self.curve.hardening())
            }

            #[inline(always)]
            fn countermeasures(&self) -> Option<&dyn Countermeasures> {
                match self.setting {
                    Some((_, lend)) => Some(lend(self)),
                    None => self.curve.countermeasures(),
                }
            }
        }
    )*};
}

maybe_hardened!(MaybeHardened<C>, &MaybeHardened<C>);

/// A curve whose order may have a coprocessor.
#[derive(Clone, Copy)]
pub struct OrderOver<C> {
    /// The curve.
    pub curve: C,
    /// What ECDSA and MQV multiply and divide with, if not the processor.
    pub coprocessor: Option<&'static dyn ModularCoprocessor>,
}

impl<C> Sealed for OrderOver<C> {}

impl<C: CurveRef> CurveRef for OrderOver<C> {
    forward!(curve: group, table, hardening);

    #[inline(always)]
    fn order_coprocessor(&self) -> Option<&'static dyn ModularCoprocessor> {
        self.coprocessor.or(self.curve.order_coprocessor())
    }
}
