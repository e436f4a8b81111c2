//! Multi-scalar multiplication.

use super::point::read_multiplier;
use super::{Coordinates, CurveRef, Engine, Factor, Point, SubgroupPoint, Term};
use crate::int::Uint;
use crate::tuning::MAX_TERMS;
use crate::{Error, Result};

impl<C: CurveRef> Point<C> {
    /// The sum of each factor times its point, all of them public and on this curve. The terms share
    /// their doublings, so a long sum is about three times faster than its products one by one.
    pub fn sum_vartime<K: Factor + ?Sized>(
        curve: C,
        terms: &[(&K, &SubgroupPoint<impl CurveRef>)],
    ) -> Result<Self> {
        let (group, order) = (curve.group(), curve.domain().order());
        let mut sum = Coordinates::NEUTRAL;
        for (index, chunk) in terms.chunks(MAX_TERMS).enumerate() {
            let mut scalars = [Uint::ZERO; MAX_TERMS];
            for (reduced, (scalar, point)) in scalars.iter_mut().zip(chunk) {
                if point.curve().domain() != curve.domain() {
                    return Err(Error::CurveMismatch);
                }
                scalar.check(curve.domain())?;
                *reduced = order.reduce(&*scalar.with_bytes(|bytes, _| read_multiplier(bytes))?);
            }
            let terms: [Term; MAX_TERMS] = core::array::from_fn(|index| Term {
                scalar: &scalars[index],
                point: &chunk[index.min(chunk.len() - 1)].1.coordinates,
                table: None,
            });
            let part = group.sum_of_terms_vartime(order, &terms[..chunk.len()])?;
            sum = if index == 0 { part } else { group.add(&sum, &part)? };
        }
        let mut point = Self::neutral(curve);
        point.coordinates = sum;
        Ok(point)
    }
}
