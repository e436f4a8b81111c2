//! What private and public keys share.

use ovalis::Hash;
use ovalis_keys::{Algorithm, Bare, Digest, Inputs, Key, Message, Reader, Restrictions};
use ovalis_keys::{RsaPadding, SignatureFormat, Signing, Verifying};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::convert::{self, Any};
use crate::curve::curve;
use crate::error::{Result, invalid};

/// The helpers that are written in Python.
pub fn pyca(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    py.import("ovalis._pyca")
}

/// From the content of a file, or from a key of pyca/cryptography.
pub fn load(data: &Any, password: Option<&Any>, on: Option<&Any>, bare: Bare) -> Result<Key> {
    let is_pyca = data.hasattr("private_bytes")? || data.hasattr("public_bytes")?;
    let exported = is_pyca.then(|| pyca(data.py())?.call_method1("export", (data,))).transpose()?;
    let file = convert::bytes_or_text(exported.as_ref().unwrap_or(data))?;
    let mut reader = Reader::new().with_curve(on.map(curve).transpose()?);
    if let Some(password) = password {
        reader = reader.with_password(&convert::bytes_or_text(password)?);
    }
    Ok(data.py().detach(|| reader.key(&file, bare))?.key)
}

/// The `data` of a signature.
pub enum Data {
    Message(PyBackedBytes),
    Digest(Vec<u8>),
}

impl Data {
    /// A digest may be text, which may name its `hash`.
    pub fn new(
        data: &Any,
        prehashed: bool,
        hash: &mut Option<Hash>,
        algorithm: impl FnOnce() -> Algorithm,
    ) -> Result<Self> {
        if !prehashed {
            return Ok(Self::Message(convert::bytes(data)?));
        }
        let digest = Digest::read(&convert::bytes_or_text(data)?, *hash, &algorithm())?;
        *hash = digest.hash;
        Ok(Self::Digest(digest.bytes))
    }

    pub fn message(&self) -> Message<'_> {
        match self {
            Self::Message(bytes) => Message::Bytes(bytes),
            Self::Digest(digest) => Message::Digest(digest),
        }
    }
}

/// The keyword arguments that signing and verifying share.
pub struct SignatureArguments<'a, 'py> {
    pub hash: Option<&'a Any<'py>>,
    pub low_s: bool,
    pub padding: Option<&'a str>,
    pub salt_length: Option<usize>,
    pub context: Option<&'a [u8]>,
    pub ph: bool,
    pub algorithm: Option<&'a str>,
}

impl<'a> SignatureArguments<'a, '_> {
    pub fn signing(&self, deterministic: bool, format: &str) -> Result<Signing<'a>> {
        let mut options = Signing::default();
        (options.hash, options.format) =
            (convert::hash(self.hash)?, convert::one_of(SignatureFormat::ALL, format)?);
        options.deterministic = deterministic || convert::asks_for_determinism(self.hash)?;
        (options.low_s, options.salt_length) = (self.low_s, self.salt_length);
        (options.context, options.ph) = (self.context.unwrap_or_default(), self.ph);
        options.padding = self.padding()?;
        options.algorithm = convert::algorithm(self.algorithm)?;
        Ok(options)
    }

    /// With the modern policy.
    pub fn verifying(&self) -> Result<Verifying<'a>> {
        let mut options = Verifying::default();
        options.algorithm = convert::algorithm(self.algorithm)?;
        options.hash = convert::hash(self.hash)?;
        (options.low_s, options.salt_length) = (self.low_s, self.salt_length);
        (options.context, options.ph) = (self.context.unwrap_or_default(), self.ph);
        options.padding = self.padding()?;
        Ok(options)
    }

    fn padding(&self) -> Result<Option<RsaPadding>> {
        self.padding.map(|name| convert::one_of(RsaPadding::ALL, name)).transpose()
    }
}

pub fn described(restrictions: Restrictions) -> Option<String> {
    (!restrictions.is_empty()).then(|| restrictions.to_string())
}

/// The keyword arguments that both sides of an encryption must give alike.
pub fn inputs<'a>(
    [info, label, salt, iv, psk, psk_id]: [Option<&'a [u8]>; 6],
    key_id: Option<u32>,
    sender: Option<&'a Key>,
) -> Result<Inputs<'a>> {
    if psk.is_some() != psk_id.is_some() {
        return Err(invalid("give both psk= and psk_id=, or neither"));
    }
    let mut inputs = Inputs::default();
    [inputs.info, inputs.label, inputs.salt, inputs.iv] =
        [info, label, salt, iv].map(Option::unwrap_or_default);
    (inputs.psk, inputs.key_id, inputs.sender) = (psk.zip(psk_id), key_id, sender);
    Ok(inputs)
}
