//! The ways in which a key or a point refers to its curve.

#[cfg(feature = "alloc")]
use alloc::sync::Arc;
use core::fmt;
use core::ops::Deref;

use super::mul::Multiplier;
use super::{Coordinates, Domain, Engine, Geometry, Group, Hardening, Table, fill_table};
use crate::Result;
use crate::int::{Uint, Word};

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
    fn hardening(&self) -> Option<Hardening> {
        None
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

always_inlined_when_small!(
    /// out = kG, for a k no longer than n.
    pub fn mul_generator(curve: &impl CurveRef, out: &mut Coordinates, k: &Uint) -> Result<()> {
        let k = &Multiplier::residue(k, curve.domain().order());
        match (curve.table(), curve.hardening()) {
            (Some(table), None) => curve.group().mul_table(out, k, table),
            (Some(table), Some(hardening)) => out.set(hardening.mul_table(curve.group(), k, table)),
            (None, _) => mul_point(curve, out, k, curve.domain().generator()),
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
    match curve.hardening() {
        None => curve.group().mul(out, k, point),
        Some(hardening) => out.set(hardening.mul(curve.group(), k, point)),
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
}

impl<C> sealed::Sealed for Prepared<'_, C> {}

impl<C: CurveRef> CurveRef for Prepared<'_, C> {
    type Group = C::Group;

    fn group(&self) -> &C::Group {
        self.curve.group()
    }

    fn table(&self) -> Option<Table<'_>> {
        self.table.or_else(|| self.curve.table())
    }

    fn hardening(&self) -> Option<Hardening> {
        self.curve.hardening()
    }
}

/// A curve under the hardened setting. Keys and points made on it keep the setting.
#[derive(Clone, Copy)]
pub struct Hardened<C> {
    curve: C,
    hardening: Hardening,
}

impl<C> sealed::Sealed for Hardened<C> {}

impl<C: CurveRef> CurveRef for Hardened<C> {
    type Group = C::Group;

    fn group(&self) -> &C::Group {
        self.curve.group()
    }

    fn table(&self) -> Option<Table<'_>> {
        self.curve.table()
    }

    fn hardening(&self) -> Option<Hardening> {
        Some(self.hardening)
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
