use ovalis_keys::{
    Bare, Key, PreparedKey, PublicMaterial, Restrictions, Scheme, Verifier, Verifying,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::convert::{self, Any};
use crate::count;
use crate::curve::Curve;
use crate::error::{Result, invalid};
use crate::key::{Data, SignatureArguments, described, inputs, load, pyca};
use crate::point::Point;
use crate::private_key::PrivateKey;

/// A public key on a curve, or of RSA.
#[pyclass(module = "ovalis", frozen)]
pub struct PublicKey {
    pub key: ovalis_keys::PublicKey,
    prepared: Option<Box<PreparedKey>>,
    /// Whether it accepts weak signatures.
    legacy: bool,
}

impl PublicKey {
    pub fn new(key: ovalis_keys::PublicKey, legacy: bool) -> Self {
        Self { key, prepared: None, legacy }
    }

    /// The key, with its table if it has one.
    pub fn verifier(&self) -> Verifier<'_> {
        self.prepared.as_deref().map_or((&self.key).into(), Verifier::from)
    }

    /// Reads and counts what is to be verified, and adds the policy to the options.
    pub fn to_verify<'a>(
        &self,
        signature: &Any,
        data: &Any,
        prehashed: bool,
        legacy: bool,
        mut options: Verifying<'a>,
    ) -> Result<(PyBackedBytes, Data, Verifying<'a>)> {
        options.policy = convert::policy(legacy || self.legacy);
        let signature = convert::bytes(signature)?;
        let data = Data::new(data, prehashed, &mut options.hash, || self.key.algorithm())?;
        count::record("verify", || self.key.algorithm(), None);
        Ok((signature, data, options))
    }
}

/// A public key in any format that the command reads, the public half of a private key file, or a
/// key of pyca/cryptography. A bare point needs its `curve`. With `legacy` it accepts signatures
/// that are weaker than 112 bits.
#[pyfunction]
#[pyo3(signature = (data, password = None, *, curve = None, legacy = false))]
pub fn load_public_key(
    data: &Any,
    password: Option<&Any>,
    curve: Option<&Any>,
    legacy: bool,
) -> Result<PublicKey> {
    let key = load(data, password, curve, Bare::Public)?;
    Ok(PublicKey::new(data.py().detach(|| key.public_key())?, legacy))
}

/// The names of the encryption schemes.
#[pyfunction]
pub fn schemes() -> Vec<String> {
    Scheme::all().into_iter().map(|(name, _)| name).collect()
}

#[pymethods]
impl PublicKey {
    /// The curve, or None for RSA.
    #[getter]
    fn curve(&self) -> Option<Curve> {
        self.key.algorithm().curve().cloned().map(Curve)
    }

    /// The size of the field or of the modulus, in bits.
    #[getter]
    fn key_size(&self) -> usize {
        self.key.algorithm().bits()
    }

    /// What the key's file said that it is for, in words, or None.
    #[getter]
    fn restrictions(&self) -> Option<String> {
        described(self.key.restrictions())
    }

    /// The same key without them.
    fn unrestricted(&self) -> Self {
        Self::new(self.key.clone().with_restrictions(Restrictions::default()), self.legacy)
    }

    /// The point of an ECDSA or ECDH key.
    #[getter]
    fn point(&self, py: Python<'_>) -> Result<Point> {
        match self.key.material() {
            PublicMaterial::Ec(key) => Point::new(py, (**key.point()).clone()),
            _ => Err(invalid(format!("a key for {} has no SEC 1 point", self.key.algorithm()))),
        }
    }

    /// Raises `InvalidSignature` unless the signature, in DER or raw form, is valid. One that
    /// matches but is weak raises `LegacyRequired`, unless this call or the key has `legacy`. The
    /// other arguments are those of `PrivateKey.sign`.
    #[pyo3(signature = (signature, data, hash = None, *, prehashed = false, low_s = false, padding = None, salt_length = None, context = None, ph = false, algorithm = None, legacy = false))]
    #[allow(clippy::too_many_arguments, reason = "keyword arguments")]
    fn verify(
        &self,
        signature: &Any,
        data: &Any,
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
        let options =
            SignatureArguments { hash, low_s, padding, salt_length, context, ph, algorithm }
                .verifying()?;
        let (py, (signature, data, options)) =
            (data.py(), self.to_verify(signature, data, prehashed, legacy, options)?);
        py.detach(|| self.verifier().verify(data.message(), &signature, &options))?;
        Ok(())
    }

    /// For a signature that fails, what would make it pass, such as "with the hash sha384". It is
    /// advice to a person, and never a reason to accept the signature.
    #[pyo3(signature = (signature, data, hash = None, *, prehashed = false, context = None, ph = false))]
    fn diagnose(
        &self,
        signature: &Any,
        data: &Any,
        hash: Option<&Any>,
        prehashed: bool,
        context: Option<&[u8]>,
        ph: bool,
    ) -> Result<Option<String>> {
        let mut options = Verifying::default();
        options.hash = convert::hash(hash)?;
        (options.context, options.ph) = (context.unwrap_or_default(), ph);
        let (py, signature) = (data.py(), convert::bytes(signature)?);
        let data = Data::new(data, prehashed, &mut options.hash, || self.key.algorithm())?;
        let key = Key::Public(self.key.clone());
        let diagnosis = py.detach(|| key.diagnose(data.message(), &signature, &options));
        Ok(diagnosis.map(|diagnosis| diagnosis.to_string()))
    }

    /// The same key with a table that makes ECDSA verification several times faster.
    fn prepare(&self, py: Python<'_>) -> Result<Self> {
        let prepared = Some(py.detach(|| self.key.prepare())?.into());
        Ok(Self { prepared, ..Self::new(self.key.clone(), self.legacy) })
    }

    /// Encrypts under one of `schemes()`, or under the dialect file whose bytes are given.
    /// `info` goes into the KDF, and `label` into the tag. HPKE's PSK mode takes `psk` and `psk_id`,
    /// and its Auth mode the `sender`'s private key.
    #[pyo3(signature = (plaintext, scheme = None, *, info = None, label = None, salt = None, iv = None, key_id = None, psk = None, psk_id = None, sender = None, legacy = false))]
    #[allow(clippy::too_many_arguments, reason = "keyword arguments")]
    fn encrypt(
        &self,
        plaintext: &Any,
        scheme: Option<&Any>,
        info: Option<&[u8]>,
        label: Option<&[u8]>,
        salt: Option<&[u8]>,
        iv: Option<&[u8]>,
        key_id: Option<u32>,
        psk: Option<&[u8]>,
        psk_id: Option<&[u8]>,
        sender: Option<&PrivateKey>,
        legacy: bool,
    ) -> Result<Vec<u8>> {
        let (py, plaintext) = (plaintext.py(), convert::secret_bytes(plaintext)?);
        let scheme = convert::scheme(scheme, &self.key.algorithm(), self.key.restrictions())?;
        let sender = sender.map(|key| Key::Private(key.key.clone()));
        let inputs = inputs([info, label, salt, iv, psk, psk_id], key_id, sender.as_ref())?;
        count::record("encrypt", || self.key.algorithm(), Some(plaintext.len()));
        Ok(py.detach(|| self.key.encrypt(&scheme, &plaintext, &inputs, convert::policy(legacy)))?)
    }

    /// The key in one of the formats of `ovalis key`.
    #[pyo3(signature = (format = "pem", *, compressed = false, explicit = false))]
    fn public_bytes(&self, format: &str, compressed: bool, explicit: bool) -> Result<Vec<u8>> {
        Ok(self.key.encode(&convert::encoding(format, compressed, explicit)?)?.to_vec())
    }

    /// The same key in pyca/cryptography, which must be installed and have its curve.
    fn to_cryptography<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        Ok(pyca(py)?.call_method1("public_key", (self.public_bytes("der", false, false)?,))?)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.key == other.key
    }

    fn __hash__(&self) -> Result<u64> {
        Ok(convert::fingerprint(&self.key.to_bytes(false)?))
    }

    fn __repr__(&self) -> String {
        format!("<PublicKey for {}>", self.key.algorithm())
    }
}
