use std::sync::Arc;

use ovalis::int::Uint;
use ovalis_keys::{Algorithm, curves};
use pyo3::prelude::*;

use crate::convert::{self, Any, to_int};
use crate::count;
use crate::curve::{self, Curve};
use crate::error::Result;
use crate::scalar::Factor;

/// A point of a curve, with `+`, `-`, `==`, and `*` by a `Scalar` or any integer.
///
/// The arithmetic takes constant time, but Python's integers do not: keep a secret in a `Scalar`.
/// A `Scalar` refuses a point outside the generator's subgroup.
#[pyclass(module = "ovalis", frozen)]
pub struct Point {
    pub point: ovalis::Point,
    /// A multiple of the point's order, and its length, by which an `int` is reduced.
    modulus: Arc<(Py<PyAny>, usize)>,
    /// Whether the curve's table of multiples serves for it.
    is_generator: bool,
}

impl Point {
    /// Any point, whose order divides the number of points.
    pub fn new(py: Python<'_>, point: ovalis::Point) -> Result<Self> {
        let parameters = point.curve().parameters();
        let points = to_int(py, &parameters.order)?.mul(to_int(py, &parameters.cofactor)?)?;
        Ok(Self { modulus: sized(points)?, point, is_generator: false })
    }

    pub fn generator(py: Python<'_>, point: ovalis::Point) -> Result<Self> {
        let order = to_int(py, &point.curve().parameters().order)?;
        Ok(Self { modulus: sized(order)?, point, is_generator: true })
    }

    fn result(&self, operation: &'static str, point: ovalis::Point) -> Self {
        count::record(operation, || Algorithm::on(self.point.curve().clone()), None);
        Self { point, modulus: self.modulus.clone(), is_generator: false }
    }

    /// A sum may lie outside the subgroup if either term does.
    fn sum(&self, py: Python<'_>, other: &Self, term: &ovalis::Point) -> Result<Self> {
        let sum = py.detach(|| self.point.add(term))?;
        let is_own_wider = Arc::ptr_eq(&self.modulus, &other.modulus)
            || self.modulus.0.bind(py).ge(other.modulus.0.bind(py))?;
        Ok(if is_own_wider { self } else { other }.result("add", sum))
    }

    fn coordinate<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Option<Any<'py>>> {
        let pair = self.point.coordinates().ok();
        pair.and_then(|pair| Uint::from_be_bytes(&pair[index]))
            .map(|value| to_int(py, &value))
            .transpose()
    }
}

fn sized(modulus: Any) -> PyResult<Arc<(Py<PyAny>, usize)>> {
    let bits: usize = modulus.call_method0("bit_length")?.extract()?;
    Ok(Arc::new((modulus.unbind(), bits.div_ceil(8))))
}

#[pymethods]
impl Point {
    /// The point with this SEC 1 encoding. It is checked to be on the curve.
    #[staticmethod]
    fn from_bytes(curve: &Any, data: &Any) -> Result<Self> {
        let (py, curve, bytes) = (data.py(), curve::curve(curve)?, convert::bytes(data)?);
        Self::new(py, py.detach(|| ovalis::Point::from_sec1(curve, &bytes))?)
    }

    /// The curve.
    #[getter]
    fn curve(&self) -> Curve {
        Curve(self.point.curve().clone())
    }

    /// The first coordinate, or None for the neutral point.
    #[getter]
    fn x<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        self.coordinate(py, 0)
    }

    /// The second coordinate, or None for the neutral point.
    #[getter]
    fn y<'py>(&self, py: Python<'py>) -> PyResult<Option<Any<'py>>> {
        self.coordinate(py, 1)
    }

    /// The SEC 1 encoding.
    #[pyo3(signature = (*, compressed = false))]
    fn to_bytes(&self, compressed: bool) -> Result<Vec<u8>> {
        Ok(if compressed { self.point.to_sec1_compressed()? } else { self.point.to_sec1() }
            .to_vec())
    }

    fn __add__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.sum(py, other, &other.point)
    }

    fn __sub__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.sum(py, other, &other.__neg__()?.point)
    }

    fn __neg__(&self) -> Result<Self> {
        Ok(self.result("neg", self.point.neg()?))
    }

    fn __mul__(&self, py: Python<'_>, factor: Factor) -> Result<Self> {
        if let (Factor::Scalar(scalar), false) = (&factor, self.is_generator) {
            let scalar = &*scalar.get().0;
            return Ok(self.result("mul", py.detach(|| self.point.mul(scalar))?));
        }
        let (modulus, len) = &*self.modulus;
        let scalar = factor.to_bytes(self.point.curve(), modulus.bind(py), *len)?;
        let product = py.detach(|| match self.is_generator {
            true => ovalis::Point::mul_generator(self.point.curve().clone(), &scalar),
            false => self.point.mul(&scalar),
        })?;
        Ok(self.result("mul", product))
    }

    fn __rmul__(&self, py: Python<'_>, factor: Factor) -> Result<Self> {
        self.__mul__(py, factor)
    }

    fn __eq__(&self, other: &Self) -> bool {
        // Python has no secret truth value.
        self.point.equals(&other.point).declassify()
    }

    fn __hash__(&self) -> u64 {
        convert::fingerprint(&self.point.to_sec1())
    }

    fn __repr__(&self) -> String {
        format!("<Point on {}>", curves::label(self.point.curve()))
    }
}
