//! Integers modulo a curve's order, held outside Python's heap of integers.

use ovalis::int::Uint;
use ovalis_keys::{Buffer, curves};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt};

use crate::convert::{self, Any, to_int};
use crate::curve::{self, Curve};
use crate::error::{Result, invalid};

/// An integer modulo a curve's order, for the secrets of a protocol. `Scalar(curve, value)` reduces
/// any `int`. It has `+`, `-`, `*` and `/` with scalars and integers, and it multiplies points.
///
/// Unlike an `int`, it is computed on in constant time, is wiped when freed, and is not printed.
#[pyclass(module = "ovalis", frozen)]
pub struct Scalar(pub Box<ovalis::Scalar>);

/// What multiplies a point, or is the other operand of a scalar.
#[derive(FromPyObject)]
pub enum Factor<'py> {
    Scalar(Bound<'py, Scalar>),
    Int(Bound<'py, PyInt>),
}

impl Factor<'_> {
    /// Big-endian bytes. An `int` is reduced by `modulus`, which has `len` bytes.
    pub fn to_bytes(&self, curve: &ovalis::Curve, modulus: &Any, len: usize) -> Result<Buffer> {
        Ok(Buffer::new(match self {
            Self::Scalar(scalar) if scalar.get().0.curve() != curve => {
                return Err(ovalis::Error::CurveMismatch.into());
            }
            Self::Scalar(scalar) => scalar.get().0.to_bytes().to_vec(),
            Self::Int(int) => convert::from_int(&int.rem(modulus)?, len)?.to_vec(),
        }))
    }

    /// The residue modulo the curve's order.
    pub fn to_scalar(&self, curve: &ovalis::Curve) -> Result<ovalis::Scalar> {
        match self {
            Self::Scalar(scalar) => Ok((*scalar.get().0).clone()),
            Self::Int(int) => {
                let order = to_int(int.py(), &curve.parameters().order)?;
                let bytes = self.to_bytes(curve, &order, curve.scalar_bytes())?;
                Ok(ovalis::Scalar::from_bytes(curve.clone(), &bytes)?)
            }
        }
    }
}

impl Scalar {
    /// Moving a scalar leaves copies on the stack, so it is made and boxed in a frame that is wiped.
    fn made(make: impl FnOnce() -> Result<ovalis::Scalar>) -> Result<Self> {
        ovalis::scrubbed(|| make().map(|scalar| Self(scalar.into())))
    }

    fn combine(
        &self,
        other: &Factor,
        operation: impl FnOnce(&ovalis::Scalar, &ovalis::Scalar) -> Result<ovalis::Scalar>,
    ) -> Result<Self> {
        Self::made(|| operation(&self.0, &other.to_scalar(self.0.curve())?))
    }
}

fn inverse(scalar: &ovalis::Scalar) -> Result<ovalis::Scalar> {
    // Public: zero is refused.
    match scalar.is_zero().declassify() {
        true => Err(invalid("zero has no inverse")),
        false => Ok(scalar.invert()),
    }
}

#[pymethods]
impl Scalar {
    #[new]
    fn new(curve: &Any, value: Bound<'_, PyInt>) -> Result<Self> {
        Self::made(|| Factor::Int(value).to_scalar(&curve::curve(curve)?))
    }

    /// A uniform scalar from the operating system's randomness.
    #[staticmethod]
    fn random(curve: &Any) -> Result<Self> {
        Self::made(|| Ok(ovalis::Scalar::random(curve::curve(curve)?)?))
    }

    /// From a big-endian number, which must be below the order.
    #[staticmethod]
    fn from_bytes(curve: &Any, data: &Any) -> Result<Self> {
        Self::made(|| {
            Ok(ovalis::Scalar::from_bytes(curve::curve(curve)?, &convert::secret_bytes(data)?)?)
        })
    }

    /// A big-endian number of any length, such as a digest, modulo the order.
    #[staticmethod]
    fn reduce(curve: &Any, data: &Any) -> Result<Self> {
        Self::made(|| {
            Ok(ovalis::Scalar::reduce(curve::curve(curve)?, &convert::secret_bytes(data)?))
        })
    }

    /// The curve.
    #[getter]
    fn curve(&self) -> Curve {
        Curve(self.0.curve().clone())
    }

    /// The big-endian number, as long as the order. Python does not wipe `bytes`.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    /// The inverse. Zero is refused.
    fn invert(&self) -> Result<Self> {
        Self::made(|| inverse(&self.0))
    }

    fn __int__<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        to_int(py, &Uint::from_be_bytes(&self.0.to_bytes()).unwrap_or(Uint::ZERO))
    }

    fn __add__(&self, other: Factor) -> Result<Self> {
        self.combine(&other, |own, other| Ok((own + other)?))
    }

    fn __radd__(&self, other: Factor) -> Result<Self> {
        self.__add__(other)
    }

    fn __sub__(&self, other: Factor) -> Result<Self> {
        self.combine(&other, |own, other| Ok((own - other)?))
    }

    fn __rsub__(&self, other: Factor) -> Result<Self> {
        self.combine(&other, |own, other| Ok((other - own)?))
    }

    fn __mul__(&self, other: Factor) -> Result<Self> {
        self.combine(&other, |own, other| Ok((own * other)?))
    }

    fn __rmul__(&self, other: Factor) -> Result<Self> {
        self.__mul__(other)
    }

    fn __truediv__(&self, other: Factor) -> Result<Self> {
        self.combine(&other, |own, other| Ok((own * inverse(other)?)?))
    }

    fn __rtruediv__(&self, other: Factor) -> Result<Self> {
        self.combine(&other, |own, other| Ok((other * inverse(own)?)?))
    }

    fn __neg__(&self) -> Result<Self> {
        Self::made(|| Ok(self.0.neg()))
    }

    // Python has no secret truth value, so these two make theirs public.
    fn __bool__(&self) -> bool {
        !self.0.is_zero().declassify()
    }

    fn __eq__(&self, other: Factor) -> Result<bool> {
        ovalis::scrubbed(|| Ok(self.0.equals(&other.to_scalar(self.0.curve())?).declassify()))
    }

    fn __repr__(&self) -> String {
        format!("<Scalar on {}>", curves::label(self.0.curve()))
    }
}
