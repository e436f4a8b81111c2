//! The optimal ate pairing on Barreto-Naehrig curves.
//!
//! ```
//! use ovalis::pairing::{G2, Pairing};
//! use ovalis::{Curve, Point};
//!
//! let curve = Curve::named("bn382")?;
//! let pairing = Pairing::new(&curve)?;
//! let multiple = |k| Point::mul_generator(curve.clone(), &[k]);
//! let q = G2::generator(&pairing);
//!
//! let left = pairing.pair(&multiple(6)?, &q.mul(&[7]))?;
//! let right = pairing.pair(&multiple(1)?, &q)?.pow(&[42]);
//! assert!(left.equals(&right).declassify());
//! # Ok::<(), ovalis::Error>(())
//! ```
//!
//! G1 is the curve itself, so its elements are [`Point`]s. A pairing makes a curve weaker than its
//! size suggests: [`Domain::strength`] gives about 100 bits for a 256-bit curve. `docs/schemes.md`
//! has more.

mod arithmetic;
mod bn;
pub mod eip;
mod groups;
mod miller;
mod seed;
mod target;
mod twist;
mod window;

use core::fmt;

pub use groups::{G2, Gt, MAX_G2_BYTES, MAX_GT_BYTES};

use self::arithmetic::{AnyWidth, Arithmetic};
use crate::arch::scrubbed_to;
use crate::curve::Domain;
use crate::{CurveRef, Error, Point, Result};

/// The pairing of one BN curve. Setting it up costs a fraction of one pairing, and needs no heap.
#[derive(Clone)]
pub struct Pairing {
    domain: Domain,
    any_width: AnyWidth,
}

impl Pairing {
    /// Finds the curve's u, and derives the tower and the twist from it. The curve may be any BN
    /// curve whose u is odd, at least 128 in size, and not 5422 modulo 21961, as all in the
    /// catalogue are.
    pub fn new(domain: &Domain) -> Result<Self> {
        Ok(Self { any_width: AnyWidth::new(domain)?, domain: domain.clone() })
    }

    /// The curve's parameters, names and strength.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// e(P, Q), which is 1 if either point is neutral.
    pub fn pair(&self, p: &Point<impl CurveRef>, q: &G2) -> Result<Gt<'_>> {
        self.product([(p, q)])
    }

    /// The product of e(P, Q) over the pairs. They share one final power, so each pair after the
    /// first costs about a third of a pairing.
    pub fn product<'p, C: CurveRef + 'p>(
        &self,
        pairs: impl IntoIterator<Item = (&'p Point<C>, &'p G2<'p>)>,
    ) -> Result<Gt<'_>> {
        let mut status = Ok(());
        let mut checked = pairs.into_iter().map_while(|(p, q)| {
            status = self.check_curve(p.curve().domain()).and(self.check_curve(&q.pairing.domain));
            status.is_ok().then_some((&p.coordinates, &q.plain))
        });
        let product =
            scrubbed(|| Gt { pairing: self, plain: self.arithmetic().product(&mut checked) });
        status.map(|()| product)
    }

    fn arithmetic(&self) -> &dyn Arithmetic {
        self.any_width.arithmetic()
    }

    fn check_curve(&self, domain: &Domain) -> Result<()> {
        (self.domain == *domain).then_some(()).ok_or(Error::CurveMismatch)
    }
}

impl fmt::Debug for Pairing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pairing").field(&self.domain).finish()
    }
}

/// [`crate::arch::scrubbed`], deep enough for the widest tower.
fn scrubbed<T>(operation: impl FnOnce() -> T) -> T {
    scrubbed_to::<{ 64 * 1024 }, T>(operation)
}
