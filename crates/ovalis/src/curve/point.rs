//! Points of a curve, and points of its prime-order subgroup.

use core::fmt;
use core::ops::Deref;

use zeroize::Zeroizing;

use super::mul::{Multiplier, MultiplierWords};
use super::{Coordinates, Curve, CurveRef, Engine, Factor, Group, mul_generator, mul_point, sec1};
use crate::arch::{FixedTiming, frame, scrubbed, valgrind};
use crate::int::{Choice, MAX_BYTES, Uint, read_be_bytes};
use crate::{Bytes, Error, PointFault, Result, SecretBytes};

/// The length of the longest encoded point.
pub const MAX_POINT_BYTES: usize = 1 + 2 * MAX_BYTES;

/// Any point of a curve, the neutral one included. It may be secret.
///
/// It is multiplied by a [`Factor`]: a [`Scalar`](super::Scalar), or at most twice [`MAX_BYTES`]
/// big-endian bytes. `p + q`, `p - q`, `-p` and `p * scalar` call the methods of those names, on
/// values or references, and give a `Result`.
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

    /// The public point with these big-endian coordinates, which are checked. They may have any
    /// number of leading zeros.
    pub fn from_coordinates(curve: C, x: &[u8], y: &[u8]) -> Result<Self> {
        let coordinates = sec1::from_pair_vartime(curve.group(), x, y)?;
        Ok(Self { curve, coordinates })
    }

    /// k times the curve's generator. It uses the curve's table, if there is one.
    pub fn mul_generator(curve: C, k: &(impl Factor + ?Sized)) -> Result<Self> {
        k.check(curve.domain())?;
        k.with_bytes(|bytes, _| Self::mul_generator_by_bytes(curve, bytes))
    }

    fn mul_generator_by_bytes(curve: C, scalar: &[u8]) -> Result<Self> {
        scrubbed(|| {
            let k = Zeroizing::new(curve.domain().order().reduce(&*read_multiplier(scalar)?));
            let coordinates = Coordinates::computed(|out| mul_generator(&curve, out, &k))?;
            Ok(Self { curve, coordinates })
        })
    }

    /// The curve.
    pub fn curve(&self) -> &C {
        &self.curve
    }

    /// The affine x and y, each big-endian and as long as a field element. The neutral point gives
    /// [`PointFault::Neutral`], on every form of curve.
    pub fn coordinates(&self) -> Result<[SecretBytes<MAX_BYTES>; 2]> {
        // Public: the error reveals whether the point is neutral.
        if self.is_neutral().declassify() {
            return Err(PointFault::Neutral.into());
        }
        scrubbed(|| {
            let len = self.curve.domain().field_bytes();
            let [mut x, mut y] = [SecretBytes::zeroed(len), SecretBytes::zeroed(len)];
            self.coordinates.x.write_be_bytes(&mut x.0);
            self.coordinates.y.write_be_bytes(&mut y.0);
            Ok([x, y])
        })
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
        self.check_curve(other)?;
        self.compute(|group| group.add(&self.coordinates, &other.coordinates))
    }

    /// The difference of two points on one curve.
    pub fn sub(&self, other: &Point<impl CurveRef>) -> Result<Self> {
        self.check_curve(other)?;
        self.compute(|group| group.add(&self.coordinates, &group.negate(&other.coordinates)?))
    }

    /// `other` if the choice is true, and otherwise this point.
    pub fn or_if(&self, other: &Point<impl CurveRef>, choice: Choice) -> Result<Self> {
        self.check_curve(other)?;
        self.compute(|_| {
            let mut chosen = self.coordinates.clone();
            chosen.copy_if(&other.coordinates, choice);
            Ok(chosen)
        })
    }

    /// The opposite point.
    pub fn neg(&self) -> Result<Self> {
        self.compute(|group| group.negate(&self.coordinates))
    }

    /// k times the point. With a cofactor, a [`SubgroupPoint`] is several times faster.
    ///
    /// A [`Scalar`](super::Scalar) refuses a point outside the generator's subgroup, since the
    /// product would show the scalar modulo the cofactor. Bytes multiply any point.
    pub fn mul<K: Factor + ?Sized>(&self, k: &K) -> Result<Self> {
        let domain = self.curve.domain();
        k.check(domain)?;
        if domain.has_cofactor() {
            if !K::IS_RESIDUE {
                return k.with_bytes(|bytes, bits| self.mul_any(bytes, bits));
            }
            let order = domain.parameters().order.to_be_bytes(domain.scalar_bytes());
            // Public: such a point is refused.
            if !self.mul_any(&order, domain.order_bits())?.is_neutral().declassify() {
                return Err(crate::PointFault::Subgroup.into());
            }
        }
        k.with_bytes(|bytes, bits| self.mul_in_subgroup(bytes, bits))
    }

    fn mul_any(&self, scalar: &[u8], bits: usize) -> Result<Self> {
        self.compute(|group| {
            let words = read_multiplier(scalar)?;
            let k = Multiplier { words: &*words, bits, randomizer: None };
            match self.curve.hardening() {
                None => group.mul_any(&k, &self.coordinates),
                Some(hardening) => hardening.mul_any(group, &k, &self.coordinates),
            }
        })
    }

    fn mul_in_subgroup(&self, scalar: &[u8], bits: usize) -> Result<Self> {
        self.compute(|_| {
            let words = read_multiplier(scalar)?;
            let k = Multiplier { words: &*words, bits, randomizer: None };
            // Every point but the neutral one has order n, as the multiplier requires. In place of
            // the neutral point it multiplies the generator, and throws that product away.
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

    fn check_curve(&self, other: &Point<impl CurveRef>) -> Result<()> {
        (self.curve.domain() == other.curve.domain()).then_some(()).ok_or(Error::CurveMismatch)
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
    check_subgroup_vartime(group, point)
}

#[inline(always)]
fn check_subgroup_vartime<G: Group + ?Sized>(group: &G, point: &Coordinates) -> Result<()> {
    if group.domain().has_cofactor() && !group.has_order_n_vartime(point)? {
        return Err(PointFault::Subgroup.into());
    }
    Ok(())
}

/// Reads `04 || x || y` into a blank point, and checks that it has order n.
pub(crate) fn read_subgroup_point_vartime<G: Group + ?Sized>(
    group: &G,
    point: &mut Coordinates,
    bytes: &[u8],
) -> Result<()> {
    sec1::read_uncompressed_vartime(group, point, bytes)?;
    // Only an Edwards curve's neutral point has coordinates.
    match group.domain().parameters().form {
        super::Form::TwistedEdwards => check_order_vartime(group, point),
        _ => check_subgroup_vartime(group, point),
    }
}

/// The words of a big-endian number, with room for the bits that recoding adds.
pub(super) fn read_multiplier(bytes: &[u8]) -> Result<Zeroizing<MultiplierWords>> {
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

    /// Sets the point from `04 || x || y`, and refuses the other encodings.
    #[inline(always)]
    pub(crate) fn read_uncompressed(&mut self, bytes: &[u8]) -> Result<()> {
        let Point { curve, coordinates } = &mut self.0;
        read_subgroup_point_vartime(curve.group(), coordinates, bytes)
    }

    /// Sets the point to kG, for a k from 1 to n - 1.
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

    /// k times the point.
    pub fn mul(&self, k: &(impl Factor + ?Sized)) -> Result<Point<C>> {
        k.check(self.curve.domain())?;
        k.with_bytes(|bytes, bits| self.mul_by_bytes(bytes, bits))
    }

    fn mul_by_bytes(&self, scalar: &[u8], bits: usize) -> Result<Point<C>> {
        self.compute(|_| {
            let words = read_multiplier(scalar)?;
            let k = Multiplier { words: &*words, bits, randomizer: None };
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
