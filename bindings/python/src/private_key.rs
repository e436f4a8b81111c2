use ovalis_keys::{Algorithm, Bare, Key, Restrictions, Signing};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::{self, Any};
use crate::count;
use crate::curve::{self, Curve};
use crate::error::{Result, invalid};
use crate::key::{Data, SignatureArguments, described, inputs, load, pyca};
use crate::public_key::PublicKey;

/// A private key on a curve, or of RSA. Its secret is wiped when the object goes.
#[pyclass(module = "ovalis", frozen)]
pub struct PrivateKey {
    pub key: ovalis_keys::PrivateKey,
    /// It passes to the public key.
    legacy: bool,
}

impl PrivateKey {
    pub fn new(key: ovalis_keys::PrivateKey, legacy: bool) -> Self {
        Self { key: key.with_policy(convert::policy(legacy)), legacy }
    }

    /// Reads and counts what is to be signed. A digest in text may add its hash to the options.
    pub fn to_sign<'a>(
        &self,
        data: &Any,
        prehashed: bool,
        mut options: Signing<'a>,
    ) -> Result<(Data, Signing<'a>)> {
        let data = Data::new(data, prehashed, &mut options.hash, || self.key.algorithm())?;
        count::record("sign", || self.key.algorithm(), None);
        Ok((data, options))
    }
}

/// The algorithm of a new key.
pub fn algorithm(curve: Option<&Any>, rsa: Option<usize>) -> Result<Algorithm> {
    match (curve, rsa) {
        (Some(curve), None) => Ok(Algorithm::on(curve::curve(curve)?)),
        (None, Some(bits)) => Ok(Algorithm::Rsa(bits)),
        _ => Err(invalid("give either a curve or rsa=")),
    }
}

/// A new key on the `curve`, or with `rsa` bits. With `legacy`, it may be weaker than 112 bits, and
/// may sign with SHA-1.
#[pyfunction]
#[pyo3(signature = (curve = None, *, rsa = None, legacy = false))]
pub fn generate_private_key(
    py: Python<'_>,
    curve: Option<&Any>,
    rsa: Option<usize>,
    legacy: bool,
) -> Result<PrivateKey> {
    let (algorithm, policy) = (algorithm(curve, rsa)?, convert::policy(legacy));
    count::record("keygen", || algorithm.clone(), None);
    let key = py.detach(|| ovalis_keys::PrivateKey::generate(&algorithm, policy))?;
    Ok(PrivateKey::new(key, legacy))
}

/// A private key in any format that the command reads, or one of pyca/cryptography. A bare scalar
/// needs its `curve`. Signing or agreeing with less than 112 bits of strength needs `legacy`.
#[pyfunction]
#[pyo3(signature = (data, password = None, *, curve = None, legacy = false))]
pub fn load_private_key(
    data: &Any,
    password: Option<&Any>,
    curve: Option<&Any>,
    legacy: bool,
) -> Result<PrivateKey> {
    let key = load(data, password, curve, Bare::Private)?.into_private()?;
    Ok(PrivateKey::new(key, legacy))
}

#[pymethods]
impl PrivateKey {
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

    /// The public key.
    fn public_key(&self, py: Python<'_>) -> Result<PublicKey> {
        Ok(PublicKey::new(py.detach(|| self.key.public_key())?, self.legacy))
    }

    /// A signature. The default hash follows the key's size; ECDSA gives DER, or r||s with
    /// `format="raw"`; RSA uses PSS, or `padding="pkcs1"`. EdDSA takes a `context`, and with `ph`
    /// signs the data's digest, as Ed25519ph and Ed448ph do. With `prehashed` the data is a digest,
    /// as bytes or in hex. A key on SM2 needs `algorithm="ecdsa"`.
    #[pyo3(signature = (data, hash = None, *, prehashed = false, deterministic = false, format = "der", low_s = false, padding = None, salt_length = None, context = None, ph = false, algorithm = None))]
    #[allow(clippy::too_many_arguments, reason = "keyword arguments")]
    fn sign(
        &self,
        data: &Any,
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
    ) -> Result<Vec<u8>> {
        let options =
            SignatureArguments { hash, low_s, padding, salt_length, context, ph, algorithm }
                .signing(deterministic, format)?;
        let (py, (data, options)) = (data.py(), self.to_sign(data, prehashed, options)?);
        Ok(py.detach(|| self.key.sign(data.message(), &options))?)
    }

    /// The Diffie-Hellman secret. Pass it through a key derivation function before use.
    #[pyo3(signature = (peer, *, cofactor = false))]
    fn derive<'py>(
        &self,
        py: Python<'py>,
        peer: &PublicKey,
        cofactor: bool,
    ) -> Result<Bound<'py, PyBytes>> {
        let derive = || {
            if cofactor { self.key.derive_cofactor(&peer.key) } else { self.key.derive(&peer.key) }
        };
        count::record("derive", || self.key.algorithm(), None);
        Ok(PyBytes::new(py, &py.detach(derive)?))
    }

    /// The MQV secret, from both parties' static and ephemeral keys.
    fn derive_mqv<'py>(
        &self,
        py: Python<'py>,
        ephemeral: &Self,
        peer: &PublicKey,
        peer_ephemeral: &PublicKey,
    ) -> Result<Bound<'py, PyBytes>> {
        // The advisor has no MQV, so it counts as its parts.
        for operation in ["mul", "add", "derive"] {
            count::record(operation, || self.key.algorithm(), None);
        }
        let secret =
            py.detach(|| self.key.derive_mqv(&ephemeral.key, &peer.key, &peer_ephemeral.key))?;
        Ok(PyBytes::new(py, &secret))
    }

    /// The reverse of `PublicKey.encrypt`. It raises `DecryptionFailed` unless the tag is right.
    /// Here the `sender` is a public key.
    #[pyo3(signature = (ciphertext, scheme = None, *, info = None, label = None, salt = None, iv = None, key_id = None, psk = None, psk_id = None, sender = None))]
    #[allow(clippy::too_many_arguments, reason = "keyword arguments")]
    fn decrypt<'py>(
        &self,
        ciphertext: &Any<'py>,
        scheme: Option<&Any>,
        info: Option<&[u8]>,
        label: Option<&[u8]>,
        salt: Option<&[u8]>,
        iv: Option<&[u8]>,
        key_id: Option<u32>,
        psk: Option<&[u8]>,
        psk_id: Option<&[u8]>,
        sender: Option<&PublicKey>,
    ) -> Result<Bound<'py, PyBytes>> {
        let (py, ciphertext) = (ciphertext.py(), convert::bytes(ciphertext)?);
        let scheme = convert::scheme(scheme, &self.key.algorithm(), self.key.restrictions())?;
        let sender = sender.map(|key| Key::Public(key.key.clone()));
        let inputs = inputs([info, label, salt, iv, psk, psk_id], key_id, sender.as_ref())?;
        let plaintext = py.detach(|| self.key.decrypt(&scheme, &ciphertext, &inputs))?;
        count::record("decrypt", || self.key.algorithm(), Some(plaintext.len()));
        Ok(PyBytes::new(py, &plaintext))
    }

    /// The names of the schemes that open a message, as `ovalis decrypt --scheme auto` finds them.
    /// It is a diagnostic: a service must fix its scheme, or it is as weak as the weakest.
    #[pyo3(signature = (ciphertext, *, info = None, label = None, salt = None, iv = None))]
    fn detect_scheme(
        &self,
        ciphertext: &Any,
        info: Option<&[u8]>,
        label: Option<&[u8]>,
        salt: Option<&[u8]>,
        iv: Option<&[u8]>,
    ) -> Result<Vec<String>> {
        let (py, ciphertext) = (ciphertext.py(), convert::bytes(ciphertext)?);
        let inputs = inputs([info, label, salt, iv, None, None], None, None)?;
        Ok(py.detach(|| self.key.detect_scheme(&ciphertext, &inputs))?.names)
    }

    /// The key in one of the formats of `ovalis key`. One that was loaded from under a password
    /// needs a `password`, or `no_password`.
    #[pyo3(signature = (format = "pem", *, password = None, no_password = false, compressed = false, explicit = false))]
    fn private_bytes<'py>(
        &self,
        py: Python<'py>,
        format: &str,
        password: Option<&Any>,
        no_password: bool,
        compressed: bool,
        explicit: bool,
    ) -> Result<Bound<'py, PyBytes>> {
        let mut encoding = convert::encoding(format, compressed, explicit)?;
        if no_password && password.is_some() {
            return Err(invalid("give password= or no_password=True, not both"));
        }
        encoding.no_password = no_password;
        encoding.password = password.map(convert::bytes_or_text).transpose()?;
        Ok(PyBytes::new(py, &py.detach(|| self.key.encode(&encoding))?))
    }

    /// The same key in pyca/cryptography, which must be installed and have its curve.
    fn to_cryptography<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        let der = self.private_bytes(py, "der", None, true, false, false)?;
        Ok(pyca(py)?.call_method1("private_key", (der,))?)
    }

    fn __repr__(&self) -> String {
        format!("<PrivateKey for {}>", self.key.algorithm())
    }
}
