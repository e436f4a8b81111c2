//! Python's values to the libraries' and back.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ovalis::int::{MAX_BYTES, Uint};
use ovalis::{Hash, Policy};
use ovalis_keys::{Algorithm, Buffer, Encoding, Format, Restrictions, Scheme, SignatureAlgorithm};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyByteArray, PyBytes, PyInt, PyMemoryView, PySlice, PyString};

use crate::error::{Result, invalid};

pub type Any<'py> = Bound<'py, PyAny>;

/// `bytes`, which are borrowed, or a `bytearray` or `memoryview`, which are copied.
pub fn bytes(value: &Any) -> PyResult<PyBackedBytes> {
    if value.is_instance_of::<PyMemoryView>() {
        return bytes(&value.call_method0("tobytes")?);
    }
    value.extract().map_err(|_| PyTypeError::new_err("bytes are needed; text has .encode()"))
}

/// A copy that is wiped. No other is left behind, so a caller can wipe a `bytearray` of their own.
pub fn secret_bytes(value: &Any) -> PyResult<Buffer> {
    if value.is_instance_of::<PyMemoryView>() {
        let (py, copy) = (value.py(), PyByteArray::from(value)?);
        let secret = Buffer::new(copy.to_vec());
        copy.set_item(PySlice::full(py), PyByteArray::new(py, &vec![0; secret.len()]))?;
        return Ok(secret);
    }
    Ok(Buffer::new(match value.cast::<PyByteArray>() {
        Ok(array) => array.to_vec(),
        Err(_) => bytes(value)?.to_vec(),
    }))
}

/// The content of a file, or a password, which may also be a `str`.
pub fn bytes_or_text(value: &Any) -> Result<Buffer> {
    let Ok(text) = value.cast::<PyString>() else { return Ok(secret_bytes(value)?) };
    // Python's own error would hold the text.
    let text = text.to_str().map_err(|_| invalid("the text is not valid Unicode; pass bytes"))?;
    Ok(Buffer::new(text.into()))
}

/// A name, or an object that has one, as pyca/cryptography's curves and hash functions do.
pub fn name(value: &Any) -> PyResult<String> {
    if value.is_instance_of::<PyString>() {
        return value.extract();
    }
    value.getattr(intern!(value.py(), "name")).and_then(|name| name.extract()).or_else(|_| {
        let kind = value.get_type().name()?;
        Err(PyTypeError::new_err(format!("a name is needed, and not {kind}")))
    })
}

/// Whether it is pyca/cryptography's `ec.ECDSA(hash, deterministic_signing=True)`.
pub fn asks_for_determinism(hash: Option<&Any>) -> PyResult<bool> {
    let Some(hash) = hash.filter(|hash| !hash.is_instance_of::<PyString>()) else {
        return Ok(false);
    };
    let flag = hash.getattr_opt(intern!(hash.py(), "deterministic_signing"))?;
    flag.map_or(Ok(false), |flag| flag.is_truthy())
}

/// Also from pyca/cryptography's `ec.ECDSA(hash)`.
pub fn hash(value: Option<&Any>) -> Result<Option<Hash>> {
    let Some(value) = value else { return Ok(None) };
    let inner = (!value.is_instance_of::<PyString>()).then(|| value.getattr("algorithm").ok());
    let name = name(inner.flatten().as_ref().unwrap_or(value))?;
    name.parse().map(Some).map_err(|_| invalid(format!("unknown hash function {name:?}")))
}

pub fn one_of<T: Copy>(table: &[(&str, T)], wanted: &str) -> Result<T> {
    let found = table.iter().find(|(name, _)| ovalis_names::same(name, wanted));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = table.iter().map(|&(name, _)| name).collect();
        invalid(format!("{wanted:?} is none of {}", names.join(", ")))
    })
}

pub fn algorithm(name: Option<&str>) -> Result<Option<SignatureAlgorithm>> {
    name.map(|name| one_of(SignatureAlgorithm::ALL, name)).transpose()
}

pub fn policy(legacy: bool) -> Policy {
    if legacy { Policy::Legacy } else { Policy::Modern }
}

pub fn encoding(format: &str, compressed: bool, explicit: bool) -> Result<Encoding> {
    let mut encoding = Encoding::new(one_of(Format::ALL, format)?);
    (encoding.compressed, encoding.explicit) = (compressed, explicit);
    Ok(encoding)
}

/// A scheme's name, or the content of a dialect file.
pub fn scheme(value: Option<&Any>, algorithm: &Algorithm, bound: Restrictions) -> Result<Scheme> {
    // The search that forgives spelling takes microseconds, so the exact names come first.
    static EXACT: LazyLock<BTreeMap<String, Scheme>> =
        LazyLock::new(|| Scheme::all().into_iter().collect());
    Ok(match value {
        None => Scheme::default_under(algorithm, bound),
        Some(value) if value.is_instance_of::<PyString>() => {
            let name = name(value)?;
            EXACT.get(&name).copied().map_or_else(|| Scheme::named(&name), Ok)?
        }
        Some(value) => Scheme::from_dialect_file(&bytes(value)?)?,
    })
}

pub fn to_int<'py>(py: Python<'py>, value: &Uint) -> PyResult<Any<'py>> {
    let digits = PyBytes::new(py, &value.to_be_bytes(MAX_BYTES));
    py.get_type::<PyInt>().call_method1(intern!(py, "from_bytes"), (digits, intern!(py, "big")))
}

/// A number that is not negative, in `len` big-endian bytes.
pub fn from_int(value: &Any, len: usize) -> PyResult<PyBackedBytes> {
    let py = value.py();
    bytes(&value.call_method1(intern!(py, "to_bytes"), (len, intern!(py, "big")))?)
}

/// For `__hash__`.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    std::hash::BuildHasher::hash_one(
        &std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new(),
        bytes,
    )
}
