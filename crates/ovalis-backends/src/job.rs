//! The things that can be built on a back end's field: a curve, or an EdDSA or XDH algorithm. The
//! field's type is known only at run time, so each is a [`Job`] with a generic method, which the
//! back end calls once it has chosen the type.

use std::sync::Arc;

use ovalis::curve::{Domain, EdwardsCurve, Geometry, Weierstrass};
use ovalis::field::PrimeField;
use ovalis::{Curve, Result, eddsa, xdh};

/// A field that threads can share.
pub trait Shared: PrimeField<Element: Send + Sync> + Send + Sync + 'static {}

impl<F: PrimeField<Element: Send + Sync> + Send + Sync + 'static> Shared for F {}

pub trait Job {
    type Output;
    /// Whether it is for an Edwards or Montgomery curve, which come in fewer sizes.
    const IS_EDWARDS: bool = true;

    fn run(self, field: impl Shared, domain: &Domain) -> Result<Self::Output>;
}

pub struct WeierstrassCurve;

impl Job for WeierstrassCurve {
    type Output = Curve;
    const IS_EDWARDS: bool = false;

    fn run(self, field: impl Shared, domain: &Domain) -> Result<Curve> {
        Ok(Curve::from_shared(Arc::new(Weierstrass::over(field, domain)?)))
    }
}

pub struct Edwards;

impl Job for Edwards {
    type Output = Curve;

    fn run(self, field: impl Shared, domain: &Domain) -> Result<Curve> {
        Ok(Curve::from_shared(Arc::new(EdwardsCurve::over(field, domain)?)))
    }
}

impl Job for eddsa::Algorithm {
    type Output = Self;

    fn run(self, field: impl Shared, domain: &Domain) -> Result<Self> {
        self.over(lasting(field, domain)?)
    }
}

impl Job for xdh::Algorithm {
    type Output = Self;

    fn run(self, field: impl Shared, domain: &Domain) -> Result<Self> {
        self.over(lasting(field, domain)?)
    }
}

fn lasting<F: Shared>(field: F, domain: &Domain) -> Result<&'static EdwardsCurve<F>> {
    let curve = EdwardsCurve::over(field, domain)?;
    let storage = vec![0; Geometry::FAST.words(&curve)].leak();
    Ok(Box::leak(Box::new(curve.with_table_in(storage, Geometry::FAST)?)))
}
