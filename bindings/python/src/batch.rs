//! Many operations in one call. A batch in which an item fails raises `BatchFailed`, and so a
//! failure cannot be overlooked. The exception carries the other items' results.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList};
use zeroize::Zeroize;

use crate::convert::{self, Any};
use crate::count;
use crate::error::{BatchFailed, Result};
use crate::key::SignatureArguments;
use crate::private_key::{self, PrivateKey};
use crate::public_key::PublicKey;

/// A list of `count` pairs of a new private key and its public key. The other arguments are those of
/// `generate_private_key`.
#[pyfunction]
#[pyo3(signature = (curve = None, *, count, rsa = None, legacy = false))]
pub fn generate_private_key_batch<'py>(
    py: Python<'py>,
    curve: Option<&Any>,
    count: usize,
    rsa: Option<usize>,
    legacy: bool,
) -> Result<Bound<'py, PyList>> {
    let (algorithm, policy) = (private_key::algorithm(curve, rsa)?, convert::policy(legacy));
    let mut pairs =
        py.detach(|| ovalis_keys::PrivateKey::generate_batch(&algorithm, policy, count))?;
    let objects = pairs.drain(..).map(|(key, public)| {
        count::record("keygen", || algorithm.clone(), None);
        (PrivateKey::new(key, legacy), PublicKey::new(public, legacy))
    });
    let list = PyList::new(py, objects);
    // The keys were moved, which left their bytes here.
    pairs.spare_capacity_mut().zeroize();
    Ok(list?)
}

/// A list with a signature for each `(key, data)` of the `items`. It raises `BatchFailed` if any
/// fails. The other arguments are those of `PrivateKey.sign`, and hold for every item.
#[pyfunction]
#[pyo3(signature = (items, hash = None, *, prehashed = false, deterministic = false, format = "der", low_s = false, padding = None, salt_length = None, context = None, ph = false, algorithm = None))]
#[allow(clippy::too_many_arguments, reason = "keyword arguments")]
pub fn sign_batch<'py>(
    items: &Any<'py>,
    hash: Option<&Any>,
    prehashed: bool,
    deterministic: bool,
    format: &str,
    low_s: bool,
    padding: Option<&str>,
    salt_length: Option<usize>,
    context: Option<&[u8]>,
    ph: bool,
    algorithm: Option<&str>,
) -> Result<Bound<'py, PyList>> {
    let arguments =
        SignatureArguments { hash, low_s, padding, salt_length, context, ph, algorithm };
    let options = arguments.signing(deterministic, format)?;
    run(
        items,
        |item| {
            let (key, data): (Py<PrivateKey>, Any) = item.extract()?;
            let input = key.get().to_sign(&data, prehashed, options)?;
            Ok((key, input))
        },
        |items| {
            let items = items
                .iter()
                .map(|(key, (data, options))| (&key.get().key, data.message(), options));
            ovalis_keys::PrivateKey::sign_batch(items)
        },
        |py, signature| signature.into_bound_py_any(py),
    )
}

/// Checks each `(key, signature, data)` of the `items`, and raises `BatchFailed` unless all are
/// valid. Its `results` then has True for each that is. The other arguments are those of
/// `PublicKey.verify`, and hold for every item.
#[pyfunction]
#[pyo3(signature = (items, hash = None, *, prehashed = false, low_s = false, padding = None, salt_length = None, context = None, ph = false, algorithm = None, legacy = false))]
#[allow(clippy::too_many_arguments, reason = "keyword arguments")]
pub fn verify_batch(
    items: &Any,
    hash: Option<&Any>,
    prehashed: bool,
    low_s: bool,
    padding: Option<&str>,
    salt_length: Option<usize>,
    context: Option<&[u8]>,
    ph: bool,
    algorithm: Option<&str>,
    legacy: bool,
) -> Result<()> {
    let arguments =
        SignatureArguments { hash, low_s, padding, salt_length, context, ph, algorithm };
    let options = arguments.verifying()?;
    run(
        items,
        |item| {
            let (key, signature, data): (Py<PublicKey>, Any, Any) = item.extract()?;
            let input = key.get().to_verify(&signature, &data, prehashed, legacy, options)?;
            Ok((key, input))
        },
        |items| {
            ovalis_keys::PublicKey::verify_batch(items.iter().map(
                |(key, (signature, data, options))| {
                    (key.get().verifier(), data.message(), &signature[..], options)
                },
            ))
        },
        |py, _| true.into_bound_py_any(py),
    )
    .map(drop)
}

/// A list with the Diffie-Hellman secret for each `(key, peer)` of the `items`. It raises
/// `BatchFailed` if any fails. Pass each through a key derivation function before use.
#[pyfunction]
#[pyo3(signature = (items, *, cofactor = false))]
pub fn derive_batch<'py>(items: &Any<'py>, cofactor: bool) -> Result<Bound<'py, PyList>> {
    run(
        items,
        |item| {
            let (key, peer): (Py<PrivateKey>, Py<PublicKey>) = item.extract()?;
            count::record("derive", || key.get().key.algorithm(), None);
            Ok((key, peer))
        },
        |items| {
            let items = items.iter().map(|(key, peer)| (&key.get().key, &peer.get().key));
            if cofactor {
                ovalis_keys::PrivateKey::derive_cofactor_batch(items)
            } else {
                ovalis_keys::PrivateKey::derive_batch(items)
            }
        },
        |py, secret| Ok(PyBytes::new(py, &secret).into_any()),
    )
}

/// Reads each item, computes those that could be read without the GIL, and lists the results.
fn run<'py, I: Sync, T: Send>(
    items: &Any<'py>,
    read: impl Fn(&Any<'py>) -> Result<I>,
    compute: impl FnOnce(&[I]) -> Vec<ovalis_keys::Result<T>> + Send,
    to_object: impl Fn(Python<'py>, T) -> PyResult<Any<'py>>,
) -> Result<Bound<'py, PyList>> {
    let (py, mut inputs, mut faults) = (items.py(), Vec::new(), Vec::new());
    for item in items.try_iter()? {
        faults.push(read(&item?).map(|input| inputs.push(input)).err());
    }
    let outputs = py.detach(|| compute(&inputs)).into_iter();
    let mut outputs = outputs.map(|output| Ok(output?));
    let outcomes = faults.into_iter().filter_map(|fault| fault.map(Err).or_else(|| outputs.next()));

    let (results, errors) = (PyList::empty(py), PyDict::new(py));
    for (index, outcome) in outcomes.enumerate() {
        match outcome {
            Ok(output) => results.append(to_object(py, output)?)?,
            Err(failure) => {
                errors.set_item(index, PyErr::from(failure))?;
                results.append(py.None())?;
            }
        }
    }
    let Some((index, first)) = errors.iter().next() else { return Ok(results) };
    let (failed, all) = (errors.len(), results.len());
    let error =
        BatchFailed::new_err(format!("{failed} of {all} items failed; item {index}: {first}"));
    error.value(py).setattr("results", results)?;
    error.value(py).setattr("errors", errors)?;
    Err(error.into())
}
