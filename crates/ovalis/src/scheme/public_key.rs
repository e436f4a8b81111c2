//! Public keys.

use core::fmt;

use super::algorithm::curve_for_ec_keys;
use crate::curve::{
    Coordinates, Geometry, MAX_POINT_BYTES, SubgroupPoint, Table, fill_table, sec1,
};
use crate::int::Word;
use crate::{Bytes, Curve, CurveRef, Point, Result};

/// A fully validated public key: a point of order n (SP 800-56A, 5.6.2.3.3). It is on the same
/// curves as a [`SecretKey`](super::SecretKey).
#[derive(Clone)]
pub struct PublicKey<C = Curve>(SubgroupPoint<C>);

impl<C: CurveRef> PublicKey<C> {
    /// Decodes and validates a compressed, uncompressed or hybrid point.
    pub fn from_sec1(curve: C, bytes: &[u8]) -> Result<Self> {
        Point::from_sec1(curve_for_ec_keys(curve)?, bytes)?.into_subgroup_vartime().map(Self)
    }

    /// [`from_sec1`](Self::from_sec1) for `04 || x || y` alone, which links no square root.
    pub fn from_sec1_uncompressed(curve: C, bytes: &[u8]) -> Result<Self> {
        Self::filled(curve_for_ec_keys(curve)?, |point| point.read_uncompressed(bytes))
    }

    /// Lets `fill` write the key's point in place, as each move costs a microcontroller code and
    /// stack.
    #[inline(always)]
    pub(super) fn filled(
        curve: C,
        fill: impl FnOnce(&mut SubgroupPoint<C>) -> Result<()>,
    ) -> Result<Self> {
        let mut key = Self(SubgroupPoint::trusted(curve, Coordinates::BLANK));
        fill(&mut key.0)?;
        Ok(key)
    }

    /// [`from_sec1`](Self::from_sec1), under the name that the other kinds of key have.
    pub fn from_bytes(curve: C, bytes: &[u8]) -> Result<Self> {
        Self::from_sec1(curve, bytes)
    }

    /// [`to_sec1`](Self::to_sec1), under the name that the other kinds of key have.
    pub fn to_bytes(&self) -> Bytes<MAX_POINT_BYTES> {
        self.to_sec1()
    }

    /// `04 || x || y`.
    pub fn to_sec1(&self) -> Bytes<MAX_POINT_BYTES> {
        sec1::encode_affine(&self.0.coordinates, self.curve().domain().field_bytes())
    }

    /// `02 || x` or `03 || x`. Only a failing back end gives an error.
    pub fn to_sec1_compressed(&self) -> Result<Bytes<MAX_POINT_BYTES>> {
        self.0.to_sec1_compressed()
    }

    /// The curve.
    pub fn curve(&self) -> &C {
        self.0.curve()
    }

    /// The point.
    pub fn point(&self) -> &SubgroupPoint<C> {
        &self.0
    }

    /// Fills `storage`, of at least [`Geometry::words`], with multiples of the key.
    pub fn prepare<S: AsMut<[Word]>>(
        self,
        mut storage: S,
        geometry: Geometry,
    ) -> Result<PreparedKey<C, S>> {
        let geometry =
            fill_table(self.curve().group(), &self.0.coordinates, geometry, storage.as_mut())?;
        Ok(PreparedKey { key: self, storage, geometry })
    }

    /// [`prepare`](Self::prepare) with the fastest geometry, on the heap.
    #[cfg(feature = "alloc")]
    pub fn with_table(self) -> Result<PreparedKey<C, alloc::vec::Vec<Word>>> {
        let storage = alloc::vec![0; Geometry::FAST.words(self.curve().group())];
        self.prepare(storage, Geometry::FAST)
    }
}

/// A public key with a table of its multiples, for checking many signatures. If the curve has a
/// table too, verification needs no doublings.
#[derive(Clone)]
pub struct PreparedKey<C, S> {
    key: PublicKey<C>,
    storage: S,
    geometry: Geometry,
}

impl<C, S: AsRef<[Word]>> PreparedKey<C, S> {
    /// The key.
    pub fn key(&self) -> &PublicKey<C> {
        &self.key
    }

    pub(super) fn table(&self) -> Table<'_> {
        Table { words: self.storage.as_ref(), geometry: self.geometry }
    }
}

impl<C> From<SubgroupPoint<C>> for PublicKey<C> {
    fn from(point: SubgroupPoint<C>) -> Self {
        Self(point)
    }
}

impl<C: CurveRef, D: CurveRef> PartialEq<PublicKey<D>> for PublicKey<C> {
    fn eq(&self, other: &PublicKey<D>) -> bool {
        self.0.equals(&other.0).is_true_vartime()
    }
}

impl<C: CurveRef> Eq for PublicKey<C> {}

impl<C: CurveRef> fmt::Debug for PublicKey<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PublicKey");
        fields.field("curve", self.curve().domain()).field("point", &self.to_sec1()).finish()
    }
}
