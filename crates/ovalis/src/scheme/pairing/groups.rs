//! Elements of G2 and GT. Each enters through one checking decoder, and may be secret.

use core::fmt;

use zeroize::{Zeroize, Zeroizing};

use super::arithmetic::{PlainG2, PlainGt};
use super::{Pairing, scrubbed};
use crate::arch::frame;
use crate::curve::{Domain, Factor};
use crate::int::{Choice, MAX_FIELD_BITS, Uint};
use crate::{Bytes, PointFault, Result};

/// The length of the longest encoded point of G2.
pub const MAX_G2_BYTES: usize = 4 * MAX_FIELD_BITS / 8;
/// The length of the longest encoded element of GT.
pub const MAX_GT_BYTES: usize = 12 * MAX_FIELD_BITS / 8;

/// A point of order n on the curve's twist over GF(p^2), or the neutral point.
#[derive(Clone)]
pub struct G2<'a> {
    pub(super) pairing: &'a Pairing,
    pub(super) plain: PlainG2,
}

impl<'a> G2<'a> {
    /// The neutral point.
    pub fn neutral(pairing: &'a Pairing) -> Self {
        Self { pairing, plain: [[Uint::ZERO; 2]; 2] }
    }

    /// EIP-197's generator on alt_bn128. On any other curve it is derived as `docs/schemes.md`
    /// says, at the cost of about one [`mul`](Self::mul).
    pub fn generator(pairing: &'a Pairing) -> Self {
        let standard = super::eip::generator_for(pairing.domain());
        Self {
            pairing,
            plain: standard.unwrap_or_else(|| pairing.arithmetic().generator_vartime()),
        }
    }

    /// Reads what [`to_bytes`](Self::to_bytes) writes, and checks that it is on the twist and in
    /// the subgroup.
    pub fn from_bytes(pairing: &'a Pairing, bytes: &[u8]) -> Result<Self> {
        scrubbed(|| {
            let point = Self { pairing, plain: *read(pairing.domain(), bytes)? };
            pairing.arithmetic().check_g2(&point.plain).map(|()| point)
        })
    }

    /// x and then y, as in EIP-197: a + bi is written as b and then a, each big-endian and as long
    /// as p. The neutral point is all zeros.
    pub fn to_bytes(&self) -> Bytes<MAX_G2_BYTES> {
        frame::wiped(frame::helpers_and::<Bytes<MAX_G2_BYTES>>(1), || {
            write(self.pairing.domain(), &self.plain)
        })
    }

    /// Whether it is the neutral point.
    pub fn is_neutral(&self) -> Choice {
        self.equals(&Self::neutral(self.pairing))
    }

    /// Whether the two are one point on one twist.
    pub fn equals(&self, other: &G2) -> Choice {
        Choice::from(self.pairing.domain() == other.pairing.domain())
            & equal(&self.plain, &other.plain)
    }

    /// The sum of two points on one twist.
    pub fn add(&self, other: &G2) -> Result<Self> {
        self.pairing.check_curve(other.pairing.domain())?;
        Ok(self.compute(|| self.pairing.arithmetic().add_g2(&self.plain, &other.plain)))
    }

    /// The opposite point.
    pub fn neg(&self) -> Self {
        self.compute(|| self.pairing.arithmetic().neg_g2(&self.plain))
    }

    /// k times the point. Bytes give a point. A [`Scalar`](crate::Scalar) gives a `Result`, since it
    /// may be for another curve.
    pub fn mul<K: Factor + ?Sized>(&self, k: &K) -> K::Checked<Self> {
        k.checked(self.pairing.domain(), || {
            k.with_bytes(|k, _| self.compute(|| self.pairing.arithmetic().mul_g2(&self.plain, k)))
        })
    }

    fn compute(&self, operation: impl FnOnce() -> PlainG2) -> Self {
        scrubbed(|| Self { pairing: self.pairing, plain: operation() })
    }
}

/// A value of the pairing: an n-th root of unity in GF(p^12).
#[derive(Clone)]
pub struct Gt<'a> {
    pub(super) pairing: &'a Pairing,
    pub(super) plain: PlainGt,
}

impl<'a> Gt<'a> {
    /// The neutral element.
    pub fn one(pairing: &'a Pairing) -> Self {
        let mut plain = [[Uint::ZERO; 2]; 6];
        plain[0][0] = Uint::ONE;
        Self { pairing, plain }
    }

    /// Reads what [`to_bytes`](Self::to_bytes) writes, and checks that it is in the subgroup.
    pub fn from_bytes(pairing: &'a Pairing, bytes: &[u8]) -> Result<Self> {
        scrubbed(|| {
            let mut element = Self { pairing, plain: *read(pairing.domain(), bytes)? };
            element.plain.reverse();
            pairing.arithmetic().check_gt(&element.plain).map(|()| element)
        })
    }

    /// The coefficients of w^5, w^3, w, w^4, w^2 and 1, each written as a coordinate in G2 is. So
    /// at every level of the tower the highest coefficient comes first.
    pub fn to_bytes(&self) -> Bytes<MAX_GT_BYTES> {
        frame::wiped(frame::helpers_and::<Bytes<MAX_GT_BYTES>>(1), || {
            let mut descending = Zeroizing::new(self.plain);
            descending.reverse();
            write(self.pairing.domain(), &*descending)
        })
    }

    /// Whether it is 1.
    pub fn is_one(&self) -> Choice {
        self.equals(&Self::one(self.pairing))
    }

    /// Whether the two are one element for one curve.
    pub fn equals(&self, other: &Gt) -> Choice {
        Choice::from(self.pairing.domain() == other.pairing.domain())
            & equal(&self.plain, &other.plain)
    }

    /// The product of two elements for one curve.
    pub fn mul(&self, other: &Gt) -> Result<Self> {
        self.pairing.check_curve(other.pairing.domain())?;
        Ok(self.compute(|| self.pairing.arithmetic().mul_gt(&self.plain, &other.plain)))
    }

    /// The inverse.
    pub fn invert(&self) -> Self {
        self.compute(|| self.pairing.arithmetic().invert_gt(&self.plain))
    }

    /// The element to the power k. Bytes give an element. A [`Scalar`](crate::Scalar) gives a
    /// `Result`, since it may be for another curve.
    pub fn pow<K: Factor + ?Sized>(&self, k: &K) -> K::Checked<Self> {
        k.checked(self.pairing.domain(), || {
            k.with_bytes(|k, _| self.compute(|| self.pairing.arithmetic().power_gt(&self.plain, k)))
        })
    }

    fn compute(&self, operation: impl FnOnce() -> PlainGt) -> Self {
        scrubbed(|| Self { pairing: self.pairing, plain: operation() })
    }
}

/// `K` elements of GF(p^2).
fn read<const K: usize>(domain: &Domain, bytes: &[u8]) -> Result<Zeroizing<[[Uint; 2]; K]>> {
    if bytes.len() != 2 * K * domain.field_bytes() {
        return Err(PointFault::Encoding.into());
    }
    let mut elements = Zeroizing::new([[Uint::ZERO; 2]; K]);
    let parts = elements.iter_mut().flat_map(|element| element.iter_mut().rev());
    for (part, bytes) in parts.zip(bytes.chunks(domain.field_bytes())) {
        *part = Uint::from_be_bytes(bytes).ok_or(PointFault::Range)?;
        // Public: such an encoding is refused.
        if !part.is_below(&domain.parameters().modulus).declassify() {
            return Err(PointFault::Range.into());
        }
    }
    Ok(elements)
}

fn write<const CAPACITY: usize>(domain: &Domain, elements: &[[Uint; 2]]) -> Bytes<CAPACITY> {
    let mut bytes = Bytes::zeroed(2 * elements.len() * domain.field_bytes());
    let parts = elements.iter().flat_map(|element| element.iter().rev());
    parts.zip(bytes.chunks_mut(domain.field_bytes())).for_each(|(x, out)| x.write_be_bytes(out));
    bytes
}

fn equal(a: &[[Uint; 2]], b: &[[Uint; 2]]) -> Choice {
    a.as_flattened().iter().zip(b.as_flattened()).fold(Choice::YES, |all, (a, b)| all & a.equals(b))
}

impl Drop for G2<'_> {
    fn drop(&mut self) {
        self.plain.zeroize();
    }
}

impl Drop for Gt<'_> {
    fn drop(&mut self) {
        self.plain.zeroize();
    }
}

/// Shows only the curve, since a point may be secret.
impl fmt::Debug for G2<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("G2").field("curve", self.pairing.domain()).finish_non_exhaustive()
    }
}

/// Shows only the curve, since an element may be secret.
impl fmt::Debug for Gt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gt").field("curve", self.pairing.domain()).finish_non_exhaustive()
    }
}
