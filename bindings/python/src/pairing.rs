//! The pairing on BN curves, and its two other groups.

use std::sync::{Mutex, PoisonError};

use ovalis::pairing::{self, Pairing};
use ovalis_keys::{Algorithm, curves};
use pyo3::prelude::*;

use crate::convert::{self, Any};
use crate::count;
use crate::curve::curve;
use crate::error::{Result, invalid};
use crate::point::Point;
use crate::scalar::Factor;

/// A curve with its pairing. Elements borrow it, so one for each curve lives as long as the process.
struct Groups {
    curve: ovalis::Curve,
    pairing: Pairing,
}

impl Groups {
    fn of(value: &Any) -> Result<&'static Self> {
        let curve = curve(value)?;
        value.py().detach(|| Self::find_or_make(&curve))
    }

    fn find_or_make(curve: &ovalis::Curve) -> Result<&'static Self> {
        static KNOWN: Mutex<Vec<&Groups>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(groups) = known.iter().find(|groups| groups.curve == *curve) {
            return Ok(groups);
        }
        let groups =
            Box::leak(Box::new(Self { pairing: Pairing::new(curve)?, curve: curve.clone() }));
        known.push(groups);
        Ok(groups)
    }

    fn record(&self, operation: &'static str) {
        count::record(operation, || Algorithm::on(self.curve.clone()), None);
    }
}

/// A point of order n on a BN curve's twist, with `+`, `-`, `==`, and `*` by a `Scalar` or any integer.
#[pyclass(module = "ovalis", frozen)]
pub struct G2(&'static Groups, pairing::G2<'static>);

/// A value of the pairing, with `*`, `/`, `==`, and `**` by a `Scalar` or any integer.
#[pyclass(module = "ovalis", frozen)]
pub struct Gt(&'static Groups, pairing::Gt<'static>);

/// The optimal ate pairing e(p, q).
#[pyfunction]
pub fn pair(py: Python<'_>, p: &Point, q: &G2) -> Result<Gt> {
    q.0.record("pairing");
    Ok(Gt(q.0, py.detach(|| q.0.pairing.pair(&p.point, &q.1))?))
}

#[pymethods]
impl G2 {
    /// The generator for this BN curve.
    #[staticmethod]
    #[pyo3(signature = (curve))]
    fn generator(curve: &Any) -> Result<Self> {
        let groups = Groups::of(curve)?;
        Ok(Self(groups, curve.py().detach(|| pairing::G2::generator(&groups.pairing))))
    }

    /// Reads what `to_bytes` gives, and checks that it is in the group.
    #[staticmethod]
    fn from_bytes(curve: &Any, data: &Any) -> Result<Self> {
        let (groups, bytes) = (Groups::of(curve)?, convert::bytes(data)?);
        Ok(Self(groups, curve.py().detach(|| pairing::G2::from_bytes(&groups.pairing, &bytes))?))
    }

    /// x and y as in EIP-197.
    fn to_bytes(&self) -> Vec<u8> {
        self.1.to_bytes().to_vec()
    }

    fn __add__(&self, other: &Self) -> Result<Self> {
        self.0.record("g2_add");
        Ok(Self(self.0, self.1.add(&other.1)?))
    }

    fn __sub__(&self, other: &Self) -> Result<Self> {
        self.__add__(&other.__neg__())
    }

    fn __neg__(&self) -> Self {
        self.0.record("g2_neg");
        Self(self.0, self.1.neg())
    }

    fn __mul__(&self, py: Python<'_>, factor: Factor) -> Result<Self> {
        let scalar = factor.to_scalar(&self.0.curve)?;
        let product = py.detach(|| self.1.mul(&scalar))?;
        self.0.record("g2_mul");
        Ok(Self(self.0, product))
    }

    fn __rmul__(&self, py: Python<'_>, factor: Factor) -> Result<Self> {
        self.__mul__(py, factor)
    }

    fn __eq__(&self, other: &Self) -> bool {
        // Python has no secret truth value.
        self.1.equals(&other.1).declassify()
    }

    fn __hash__(&self) -> u64 {
        convert::fingerprint(&self.1.to_bytes())
    }

    fn __repr__(&self) -> String {
        format!("<G2 on {}>", curves::label(&self.0.curve))
    }
}

#[pymethods]
impl Gt {
    /// Reads what `to_bytes` gives, and checks that it is in the group.
    #[staticmethod]
    fn from_bytes(curve: &Any, data: &Any) -> Result<Self> {
        let (groups, bytes) = (Groups::of(curve)?, convert::bytes(data)?);
        Ok(Self(groups, curve.py().detach(|| pairing::Gt::from_bytes(&groups.pairing, &bytes))?))
    }

    /// The twelve coefficients, the highest first.
    fn to_bytes(&self) -> Vec<u8> {
        self.1.to_bytes().to_vec()
    }

    fn __mul__(&self, other: &Self) -> Result<Self> {
        self.0.record("gt_mul");
        Ok(Self(self.0, self.1.mul(&other.1)?))
    }

    fn __truediv__(&self, other: &Self) -> Result<Self> {
        self.0.record("gt_invert");
        self.__mul__(&Self(other.0, other.1.invert()))
    }

    fn __pow__(&self, py: Python<'_>, exponent: Factor, modulus: Option<&Any>) -> Result<Self> {
        if modulus.is_some() {
            return Err(invalid("a power in Gt takes no modulus"));
        }
        let scalar = exponent.to_scalar(&self.0.curve)?;
        let power = py.detach(|| self.1.pow(&scalar))?;
        self.0.record("gt_pow");
        Ok(Self(self.0, power))
    }

    fn __eq__(&self, other: &Self) -> bool {
        // Python has no secret truth value.
        self.1.equals(&other.1).declassify()
    }

    fn __hash__(&self) -> u64 {
        convert::fingerprint(&self.1.to_bytes())
    }

    fn __repr__(&self) -> String {
        format!("<Gt on {}>", curves::label(&self.0.curve))
    }
}
