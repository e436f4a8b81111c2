use ovalis::curve::{Explicit, Form, SubgroupPoint};
use ovalis::int::MAX_BYTES;
use ovalis_keys::{Encoding, Format, curves as files};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyInt};

use crate::convert::{self, Any, to_int};
use crate::error::{Result, invalid};
use crate::point::Point;

/// An elliptic curve, from its name or OID, or from the bytes of a parameter file.
#[pyclass(module = "ovalis", frozen, eq)]
#[derive(Clone, PartialEq)]
pub struct Curve(pub ovalis::Curve);

/// A `Curve`, or anything that makes one.
pub fn curve(value: &Any) -> Result<ovalis::Curve> {
    if let Ok(curve) = value.cast::<Curve>() {
        return Ok(curve.get().0.clone());
    }
    if value.is_instance_of::<PyBytes>() || value.is_instance_of::<PyByteArray>() {
        let file = convert::bytes(value)?;
        return Ok(value.py().detach(|| files::read(&file))?);
    }
    Ok(files::named(&convert::name(value)?)?)
}

/// The names of the known curves.
#[pyfunction]
pub fn curves() -> Vec<&'static str> {
    ovalis::catalog::all().filter_map(|curve| curve.name()).collect()
}

#[pymethods]
impl Curve {
    #[new]
    fn new(source: &Any) -> Result<Self> {
        curve(source).map(Self)
    }

    /// y^2 = x^3 + ax + b modulo a prime, or with `binary`, y^2 + xy = x^3 + ax^2 + b modulo the
    /// polynomial whose coefficients are the bits of `modulus`. Every parameter is checked.
    #[staticmethod]
    #[pyo3(signature = (*, modulus, a, b, generator, order, binary = false))]
    fn from_parameters<'py>(
        modulus: Bound<'py, PyInt>,
        a: Bound<'py, PyInt>,
        b: Bound<'py, PyInt>,
        generator: (Bound<'py, PyInt>, Bound<'py, PyInt>),
        order: Bound<'py, PyInt>,
        binary: bool,
    ) -> Result<Self> {
        let bits: usize = modulus.call_method0("bit_length")?.extract()?;
        let len = bits.saturating_sub(binary.into()).div_ceil(8);
        let number = |value: &Any, len| {
            convert::from_int(value, len).map_err(|_| invalid("a number is negative or too large"))
        };
        // Over a prime field, -3 is a common way to write a.
        let coefficient = |value: &Any<'py>| match binary || bits == 0 {
            true => number(value, len),
            false => number(&value.rem(&modulus)?, len),
        };
        let point = [&[4], &*number(&generator.0, len)?, &*number(&generator.1, len)?].concat();
        let explicit = Explicit {
            form: if binary { Form::Binary } else { Form::Weierstrass },
            modulus: &number(&modulus, MAX_BYTES)?,
            a: &coefficient(&a)?,
            b: &coefficient(&b)?,
            generator: &point,
            order: &number(&order, MAX_BYTES)?,
            cofactor: None,
        };
        Ok(Self(modulus.py().detach(|| ovalis::Curve::from_parameters(&explicit))?))
    }

    /// The name, if it is a known curve.
    #[getter]
    fn name(&self) -> Option<&'static str> {
        self.0.name()
    }

    /// The size of the field, in bits.
    #[getter]
    fn key_size(&self) -> usize {
        self.0.field_bits()
    }

    /// The logarithm to base 2 of the cost of the best known attack.
    #[getter]
    fn strength(&self) -> u32 {
        self.0.strength()
    }

    /// The field's prime or polynomial.
    #[getter]
    fn modulus<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        to_int(py, &self.0.parameters().modulus)
    }

    /// The equation's first coefficient.
    #[getter]
    fn a<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        to_int(py, &self.0.parameters().a)
    }

    /// The equation's second coefficient.
    #[getter]
    fn b<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        to_int(py, &self.0.parameters().b)
    }

    /// The generator's order.
    #[getter]
    fn order<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        to_int(py, &self.0.parameters().order)
    }

    /// The number of points, divided by the order.
    #[getter]
    fn cofactor<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        to_int(py, &self.0.parameters().cofactor)
    }

    /// The generator.
    #[getter]
    fn generator(&self, py: Python<'_>) -> Result<Point> {
        Point::generator(py, (*SubgroupPoint::generator(self.0.clone())).clone())
    }

    /// The neutral point.
    #[getter]
    fn neutral(&self, py: Python<'_>) -> Result<Point> {
        Point::new(py, ovalis::Point::neutral(self.0.clone()))
    }

    /// A uniform secret from 1 to below the order.
    fn random_scalar<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        py.import("secrets")?.call_method1("randbelow", (self.order(py)?.sub(1)?,))?.add(1)
    }

    /// The explicit parameters in PEM.
    fn parameter_bytes(&self) -> Result<Vec<u8>> {
        Ok(files::encode(&self.0, &Encoding::new(Format::Pem))?.to_vec())
    }

    fn __hash__(&self) -> u64 {
        convert::fingerprint(&self.0.parameters().order.to_be_bytes(MAX_BYTES))
    }

    fn __repr__(&self) -> String {
        format!("<Curve {}>", files::label(&self.0))
    }
}
