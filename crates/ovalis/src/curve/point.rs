//! Points of a curve, and points of its prime-order subgroup.

use core::fmt;
use core::ops::Deref;

use zeroize::Zeroizing;

use super::mul::{Multiplier, ScalarWords};
use super::{Coordinates, Curve, CurveRef, Engine, Group, mul_generator, mul_point, sec1};
use crate::arch::{FixedTiming, frame, scrubbed, valgrind};
use crate::int::{Choice, MAX_BYTES, Uint, read_be_bytes};
use crate::{Bytes, Error, PointFault, Result};

/// The length of the longest encoded point.
pub const MAX_POINT_BYTES: usize = 1 + 2 * MAX_BYTES;

/// Any point of a curve, the neutral one included. It may be secret.
///
/// A scalar is big-endian, and need not be below the order. Its length, at most
/// twice [`MAX_BYTES`], is public.
#[derive(Clone)]
pub struct Point<C = Curve> {
    curve: C,
    pub(crate) coordinates: Coordinates,
}

impl<C: CurveRef> Point<C> {
    /// The neutral point, or point at infinity.
    pub fn neutral(curve: C) -> Self {
        Self { curve, coordinates: Coordinates::NEUTRAL }
    }

    /// Decodes a public point: compressed, uncompressed, hybrid, or `00` for the neutral one.
    pub fn from_sec1(curve: C, bytes: &[u8]) -> Result<Self> {
        let coordinates = sec1::decode_vartime(curve.group(), bytes)?;
        Ok(Self { curve, coordinates })
    }

    /// The scalar times the curve's generator.
    pub fn mul_generator(curve: C, scalar: &[u8]) -> Result<Self> {
        scrubbed(|| {
            let k = Zeroizing::new(curve.domain().order().reduce(&*read_scalar(scalar)?));
            let coordinates = Coordinates::computed(|out| mul_generator(&curve, out, &k))?;
            Ok(Self { curve, coordinates })
        })
    }

    /// The curve.
    pub fn curve(&self) -> &C {
        &self.curve
    }

    /// `04 || x || y`, or `00`.
    pub fn to_sec1(&self) -> Bytes<MAX_POINT_BYTES> {
        frame::wiped(frame::HELPERS, || {
            sec1::encode(&self.coordinates, self.curve.domain().field_bytes(), None)
        })
    }

    /// `02 || x` or `03 || x`, or `00`. Only a failing back end gives an error.
    pub fn to_sec1_compressed(&self) -> Result<Bytes<MAX_POINT_BYTES>> {
        let _timing = FixedTiming::begin();
        frame::wiped(frame::HELPERS, || {
            let bit = self.curve.group().compression_bit(&self.coordinates)?.mask() as u8 & 1;
            Ok(sec1::encode(&self.coordinates, self.curve.domain().field_bytes(), Some(bit)))
        })
    }

    /// Whether it is the neutral point.
    pub fn is_neutral(&self) -> Choice {
        self.coordinates.neutral
    }

    /// Whether the two are one point on one curve.
    pub fn equals(&self, other: &Point<impl CurveRef>) -> Choice {
        let _timing = FixedTiming::begin();
        let (p, q) = (&self.coordinates, &other.coordinates);
        let same_curve = Choice::from(self.curve.domain() == other.curve.domain());
        same_curve & p.x.equals(&q.x) & p.y.equals(&q.y) & !(p.neutral ^ q.neutral)
    }

    /// The sum of two points on one curve.
    pub fn add(&self, other: &Point<impl CurveRef>) -> Result<Self> {
        if self.curve.domain() != other.curve.domain() {
            return Err(Error::CurveMismatch);
        }
        self.compute(|group| group.add(&self.coordinates, &other.coordinates))
    }

    /// The opposite point.
    pub fn neg(&self) -> Result<Self> {
        self.compute(|group| group.negate(&self.coordinates))
    }

    /// The scalar times the point. With a cofactor, a [`SubgroupPoint`] is several times faster.
    pub fn mul(&self, scalar: &[u8]) -> Result<Self> {
        self.compute(|group| {
            let words = read_scalar(scalar)?;
            let k = Multiplier { words: &*words, bits: 8 * scalar.len(), randomizer: None };
            if self.curve.domain().has_cofactor() {
                return match self.curve.hardening() {
                    None => group.mul_any(&k, &self.coordinates),
                    Some(hardening) => hardening.mul_any(group, &k, &self.coordinates),
                };
            }
            // Every point but the neutral one has order n. The generator stands in for that.
            let mut base = self.coordinates.clone();
            base.copy_if(self.curve.domain().generator(), self.is_neutral());
            let mut product = Coordinates::computed(|out| mul_point(&self.curve, out, &k, &base))?;
            product.copy_if(&Coordinates::NEUTRAL, self.is_neutral());
            Ok(product)
        })
    }

    /// Checks that a public point has order n.
    pub fn into_subgroup_vartime(self) -> Result<SubgroupPoint<C>> {
        check_order_vartime(self.curve.group(), &self.coordinates)?;
        Ok(SubgroupPoint(self))
    }

    fn compute(&self, operation: impl FnOnce(&C::Group) -> Result<Coordinates>) -> Result<Self> {
        scrubbed(|| {
            Ok(Self { coordinates: operation(self.curve.group())?, curve: self.curve.clone() })
        })
    }
}

#[inline(always)]
fn check_order_vartime<G: Group + ?Sized>(group: &G, point: &Coordinates) -> Result<()> {
    if point.neutral.is_true_vartime() {
        return Err(PointFault::Neutral.into());
    }
    if group.domain().has_cofactor() && !group.has_order_n_vartime(point)? {
        return Err(PointFault::Subgroup.into());
    }
    Ok(())
}

/// The words of a scalar, with room for the bits that recoding adds.
pub(super) fn read_scalar(bytes: &[u8]) -> Result<Zeroizing<ScalarWords>> {
    let mut words = Zeroizing::new([0; _]);
    if bytes.len() > Multiplier::MAX_BITS / 8 || !read_be_bytes(&mut *words, bytes) {
        return Err(Error::Unsupported("a scalar of more than twice the longest order's length"));
    }
    Ok(words)
}

/// A point of order n: a multiple of the generator, and not neutral.
#[derive(Clone)]
pub struct SubgroupPoint<C = Curve>(Point<C>);

impl<C: CurveRef> SubgroupPoint<C> {
    /// The curve's generator.
    pub fn generator(curve: C) -> Self {
        let coordinates = curve.domain().generator().clone();
        Self::trusted(curve, coordinates)
    }

    /// Sets it to `04 || x || y`, and refuses the other forms.
    #[inline(always)]
    pub(crate) fn read_uncompressed(&mut self, bytes: &[u8]) -> Result<()> {
        let Point { curve, coordinates } = &mut self.0;
        sec1::read_uncompressed_vartime(curve.group(), coordinates, bytes)?;
        check_order_vartime(curve.group(), coordinates)
    }

    /// Sets it to kG, for a k from 1 to n - 1.
    #[inline(always)]
    pub(crate) fn set_public_multiple(&mut self, k: &Uint) -> Result<()> {
        let Point { curve, coordinates } = &mut self.0;
        scrubbed(|| mul_generator(curve, coordinates, k))?;
        // Public: it is a public key.
        valgrind::mark_public(coordinates);
        Ok(())
    }

    /// For coordinates that were computed as a multiple of the generator by 1 to n - 1.
    #[inline(always)]
    pub(crate) fn trusted(curve: C, coordinates: Coordinates) -> Self {
        Self(Point { curve, coordinates })
    }

    /// The scalar times the point.
    pub fn mul(&self, scalar: &[u8]) -> Result<Point<C>> {
        self.compute(|_| {
            let words = read_scalar(scalar)?;
            let k = Multiplier { words: &*words, bits: 8 * scalar.len(), randomizer: None };
            Coordinates::computed(|out| mul_point(&self.curve, out, &k, &self.coordinates))
        })
    }
}

impl<C> Deref for SubgroupPoint<C> {
    type Target = Point<C>;

    fn deref(&self) -> &Point<C> {
        &self.0
    }
}

impl<C> From<SubgroupPoint<C>> for Point<C> {
    fn from(point: SubgroupPoint<C>) -> Self {
        point.0
    }
}

/// Shows only the curve, since a point may be secret.
impl<C: CurveRef> fmt::Debug for Point<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Point").field("curve", self.curve.domain()).finish_non_exhaustive()
    }
}

impl<C: CurveRef> fmt::Debug for SubgroupPoint<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SubgroupPoint").field(&self.0).finish()
    }
}
