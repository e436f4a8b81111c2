//! The ways in which a key or a point refers to its curve.

#[cfg(feature = "alloc")]
use alloc::sync::Arc;
use core::fmt;
use core::ops::Deref;

use super::mul::Multiplier;
use super::{Coordinates, Countermeasures, Domain, Engine, Geometry, Group, Table, fill_table};
use super::{Hardened, Hardening, OrderOver};
use crate::Result;
use crate::int::{ModularCoprocessor, Uint, Word};

pub type SharedGroup = dyn Group + Send + Sync;

pub(super) mod sealed {
    /// Keeps other crates from implementing `CurveRef`, which would let them pair a curve with
    /// another curve's table.
    pub trait Sealed: Sized {
        /// The curve that the closure gives in place of this one. Only a [`Curve`](super::Curve)
        /// can hold an arbitrary curve, so the other references give `None`.
        fn replaced(&self, _: impl FnOnce(&super::Curve) -> Option<super::Curve>) -> Option<Self> {
            None
        }
    }
}

/// A cheap reference to a curve, and to the multiples of its generator if there are any.
pub trait CurveRef: Clone + sealed::Sealed {
    /// The curve's type.
    type Group: Group + ?Sized;

    /// The curve.
    fn group(&self) -> &Self::Group;

    /// The multiples of the generator. Every operation works without them; key generation and
    /// signing are about four times faster with them.
    fn table(&self) -> Option<Table<'_>>;

    /// The curve's parameters and names.
    fn domain(&self) -> &Domain {
        self.group().domain()
    }

    /// The hardened setting, if it is on.
    #[inline(always)]
    fn hardening(&self) -> Option<Hardening> {
        None
    }

    /// The operations under that setting, if it is on.
    #[doc(hidden)]
    #[inline(always)]
    fn countermeasures(&self) -> Option<&dyn Countermeasures> {
        if self.hardening().is_some() { Some(self) } else { None }
    }

    /// What computes modulo the order, if the processor does not.
    #[inline(always)]
    fn order_coprocessor(&self) -> Option<&'static dyn ModularCoprocessor> {
        None
    }

    /// The same curve, on which ECDSA and MQV multiply and divide modulo the order with a
    /// coprocessor. A [`Scalar`](super::Scalar) does not, since its methods cannot report a failure.
    fn with_order_coprocessor(self, device: &'static dyn ModularCoprocessor) -> OrderOver<Self> {
        OrderOver { curve: self, coprocessor: Some(device) }
    }

    /// The same curve under the hardened setting.
    fn harden(self, hardening: Hardening) -> Hardened<Self> {
        Hardened { curve: self, hardening }
    }

    /// Fills `storage`, of at least [`Geometry::words`], with multiples of the generator.
    fn prepare(self, storage: &mut [Word], geometry: Geometry) -> Result<Prepared<'_, Self>> {
        let geometry = fill_table(self.group(), self.domain().generator(), geometry, storage)?;
        Ok(Prepared { curve: self, table: Some(Table { words: storage, geometry }) })
    }
}

/// The methods of a `CurveRef` that wraps another in this field, and leaves them as they are.
macro_rules! forward {
    ($field:ident: group $(, $method:ident)*) => {
        type Group = C::Group;

        #[inline(always)]
        fn group(&self) -> &C::Group {
            self.$field.group()
        }

        $(forward!($field.$method);)*
    };
    ($field:ident.table) => { forward!($field.table -> Option<Table<'_>>); };
    ($field:ident.hardening) => { forward!($field.hardening -> Option<Hardening>); };
    ($field:ident.order_coprocessor) => {
        forward!($field.order_coprocessor -> Option<&'static dyn ModularCoprocessor>);
    };
    ($field:ident.$method:ident -> $result:ty) => {
        #[inline(always)]
        fn $method(&self) -> $result {
            self.$field.$method()
        }
    };
}

always_inlined_when_small!(
    /// out = kG, for a k no longer than n.
    pub fn mul_generator(curve: &impl CurveRef, out: &mut Coordinates, k: &Uint) -> Result<()> {
        if let Some(hardened) = curve.countermeasures() {
            return hardened.mul_generator(out, k);
        }
        let k = &Multiplier::residue(k, curve.domain().order());
        match curve.table() {
            Some(table) => curve.group().mul_table(out, k, table),
            None => curve.group().mul(out, k, curve.domain().generator()),
        }
    }
);

/// out = kP, for a point of order n.
#[inline(always)]
pub fn mul_point(
    curve: &impl CurveRef,
    out: &mut Coordinates,
    k: &Multiplier,
    point: &Coordinates,
) -> Result<()> {
    match curve.countermeasures() {
        None => curve.group().mul(out, k, point),
        Some(hardened) => hardened.mul(out, k, point),
    }
}

impl<G: Group + ?Sized> sealed::Sealed for &G {}

impl<G: Group + ?Sized> CurveRef for &G {
    type Group = G;

    fn group(&self) -> &G {
        self
    }

    fn table(&self) -> Option<Table<'_>> {
        G::built_in_table(self)
    }
}

/// A curve with a table in the caller's storage.
#[derive(Clone, Copy)]
pub struct Prepared<'t, C> {
    curve: C,
    table: Option<Table<'t>>,
}

impl<C> Prepared<'_, C> {
    /// The curve with no table but its own, for a program that holds prepared and unprepared
    /// curves in one type.
    pub const fn unprepared(curve: C) -> Self {
        Self { curve, table: None }
    }

    /// The curve without this table.
    pub fn curve(&self) -> C
    where
        C: Clone,
    {
        self.curve.clone()
    }
}

impl<C> sealed::Sealed for Prepared<'_, C> {}

impl<C: CurveRef> CurveRef for Prepared<'_, C> {
    forward!(curve: group, hardening, order_coprocessor);

    fn table(&self) -> Option<Table<'_>> {
        self.table.or_else(|| self.curve.table())
    }
}

/// Any curve, from the catalogue or from parameters. It dereferences to its [`Domain`].
#[derive(Clone)]
pub struct Curve {
    group: Owner,
    #[cfg(feature = "alloc")]
    table: Option<(Arc<[Word]>, Geometry)>,
    hardening: Option<Hardening>,
}

#[derive(Clone)]
enum Owner {
    Static(&'static SharedGroup),
    #[cfg(feature = "alloc")]
    Shared(Arc<SharedGroup>),
}

impl Curve {
    const fn owned_by(group: Owner) -> Self {
        Self {
            group,
            #[cfg(feature = "alloc")]
            table: None,
            hardening: None,
        }
    }

    /// A curve that lives as long as the program, such as one of the catalogue's.
    pub const fn from_static(group: &'static (dyn Group + Send + Sync)) -> Self {
        Self::owned_by(Owner::Static(group))
    }

    /// A curve over any back end that threads can share.
    #[cfg(feature = "alloc")]
    pub fn from_shared(group: Arc<dyn Group + Send + Sync>) -> Self {
        Self::owned_by(Owner::Shared(group))
    }

    /// The same curve under the hardened setting, as [`CurveRef::harden`] but still a `Curve`.
    pub fn with_hardening(self, hardening: Hardening) -> Self {
        Self { hardening: Some(hardening), ..self }
    }

    /// The same curve with a table of its own, unless it has one. Filling it costs about as much
    /// as eight signatures without it.
    #[cfg(feature = "alloc")]
    pub fn with_table(mut self) -> Result<Self> {
        if self.table().is_none() {
            let mut words = alloc::vec![0; Geometry::FAST.words(self.group())];
            let geometry = fill_table(self.group(), self.generator(), Geometry::FAST, &mut words)?;
            self.table = Some((words.into(), geometry));
        }
        Ok(self)
    }
}

impl sealed::Sealed for Curve {
    fn replaced(&self, other: impl FnOnce(&Curve) -> Option<Curve>) -> Option<Self> {
        other(self)
    }
}

impl CurveRef for Curve {
    type Group = dyn Group + Send + Sync;

    fn group(&self) -> &Self::Group {
        match &self.group {
            Owner::Static(group) => *group,
            #[cfg(feature = "alloc")]
            Owner::Shared(group) => &**group,
        }
    }

    fn table(&self) -> Option<Table<'_>> {
        #[cfg(feature = "alloc")]
        if let Some((words, geometry)) = &self.table {
            return Some(Table { words, geometry: *geometry });
        }
        Engine::built_in_table(self.group())
    }

    fn hardening(&self) -> Option<Hardening> {
        self.hardening
    }
}

impl sealed::Sealed for &Curve {}

impl CurveRef for &Curve {
    type Group = dyn Group + Send + Sync;

    fn group(&self) -> &Self::Group {
        Curve::group(self)
    }

    fn table(&self) -> Option<Table<'_>> {
        Curve::table(self)
    }

    fn hardening(&self) -> Option<Hardening> {
        self.hardening
    }
}

impl<G: Group + Send + Sync> From<&'static G> for Curve {
    fn from(group: &'static G) -> Self {
        Self::from_static(group)
    }
}

impl Deref for Curve {
    type Target = Domain;

    fn deref(&self) -> &Domain {
        self.group().domain()
    }
}

impl PartialEq for Curve {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Curve {}

impl fmt::Debug for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Domain::fmt(self, f)
    }
}
