use ovalis_keys::{Algorithm, Bare, Key, RsaPadding, SignatureFormat, Signing};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::convert::{self, Any};
use crate::count;
use crate::curve::{self, Curve};
use crate::error::{Result, invalid};
use crate::key::{inputs, key_size, load, message, pyca};
use crate::public_key::PublicKey;

const FORMATS: &[(&str, SignatureFormat)] =
    &[("der", SignatureFormat::Der), ("raw", SignatureFormat::Raw)];

/// A private key on a curve, or of RSA. Its secret is wiped when the object goes.
#[pyclass(module = "ovalis", frozen)]
pub struct PrivateKey(pub ovalis_keys::PrivateKey);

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
    let algorithm = match (curve, rsa) {
        (Some(curve), None) => Algorithm::on(curve::curve(curve)?),
        (None, Some(bits)) => Algorithm::Rsa(bits),
        _ => return Err(invalid("give either a curve or rsa=")),
    };
    let policy = convert::policy(legacy);
    count::record("keygen", || algorithm.clone(), None);
    let key = py.detach(|| ovalis_keys::PrivateKey::generate(&algorithm, policy))?;
    Ok(PrivateKey(key.with_policy(policy)))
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
    Ok(PrivateKey(key.with_policy(convert::policy(legacy))))
}

#[pymethods]
impl PrivateKey {
    /// The curve, or None for RSA.
    #[getter]
    fn curve(&self) -> Option<Curve> {
        self.0.algorithm().curve().cloned().map(Curve)
    }

    /// The size of the field or of the modulus, in bits.
    #[getter]
    fn key_size(&self) -> usize {
        key_size(&self.0.algorithm())
    }

    /// The public key.
    fn public_key(&self, py: Python<'_>) -> Result<PublicKey> {
        Ok(py.detach(|| self.0.public_key())?.into())
    }

    /// A signature. The default hash follows the key's size; ECDSA gives DER, or r||s with
    /// `format="raw"`; RSA uses PSS, or `padding="pkcs1"`. EdDSA takes a `context`, and with `ph`
    /// signs the data's digest, as Ed25519ph and Ed448ph do. With `prehashed` the data is a digest.
    #[pyo3(signature = (data, hash = None, *, prehashed = false, deterministic = false, format = "der", low_s = false, padding = None, salt_length = None, context = None, ph = false))]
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
    ) -> Result<Vec<u8>> {
        let mut options = Signing::default();
        (options.hash, options.format) = (convert::hash(hash)?, convert::one_of(FORMATS, format)?);
        options.deterministic = deterministic || convert::asks_for_determinism(hash)?;
        (options.low_s, options.salt_length) = (low_s, salt_length);
        (options.context, options.ph) = (context.unwrap_or_default().into(), ph);
        options.padding = padding.map(|name| convert::one_of(RsaPadding::ALL, name)).transpose()?;
        let (py, data) = (data.py(), convert::bytes(data)?);
        count::record("sign", || self.0.algorithm(), None);
        Ok(py.detach(|| self.0.sign(message(&data, prehashed), &options))?)
    }

    /// The Diffie-Hellman secret. Pass it through a key derivation function before use.
    #[pyo3(signature = (peer, *, cofactor = false))]
    fn derive<'py>(
        &self,
        py: Python<'py>,
        peer: &PublicKey,
        cofactor: bool,
    ) -> Result<Bound<'py, PyBytes>> {
        let derive =
            || if cofactor { self.0.derive_cofactor(&peer.key) } else { self.0.derive(&peer.key) };
        count::record("derive", || self.0.algorithm(), None);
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
            count::record(operation, || self.0.algorithm(), None);
        }
        let secret =
            py.detach(|| self.0.derive_mqv(&ephemeral.0, &peer.key, &peer_ephemeral.key))?;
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
        let scheme = convert::scheme(scheme, &self.0.algorithm())?;
        let sender = sender.map(|key| Key::Public(key.key.clone()));
        let inputs = inputs([info, label, salt, iv, psk, psk_id], key_id, sender.as_ref())?;
        let plaintext = py.detach(|| self.0.decrypt(&scheme, &ciphertext, &inputs))?;
        count::record("decrypt", || self.0.algorithm(), Some(plaintext.len()));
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
        Ok(py.detach(|| self.0.detect_scheme(&ciphertext, &inputs))?.names)
    }

    /// The key in one of the formats of `ovalis key`.
    #[pyo3(signature = (format = "pem", *, password = None, compressed = false, explicit = false))]
    fn private_bytes<'py>(
        &self,
        py: Python<'py>,
        format: &str,
        password: Option<&Any>,
        compressed: bool,
        explicit: bool,
    ) -> Result<Bound<'py, PyBytes>> {
        let mut encoding = convert::encoding(format, compressed, explicit)?;
        encoding.password = password.map(convert::bytes_or_text).transpose()?;
        if encoding.password.as_ref().is_some_and(|password| password.is_empty()) {
            return Err(invalid("the password is empty"));
        }
        Ok(PyBytes::new(py, &py.detach(|| self.0.encode(&encoding))?))
    }

    /// The same key in pyca/cryptography, which must be installed and have its curve.
    fn to_cryptography<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        let der = self.private_bytes(py, "der", None, false, false)?;
        Ok(pyca(py)?.call_method1("private_key", (der,))?)
    }

    fn __repr__(&self) -> String {
        format!("<PrivateKey for {}>", self.0.algorithm())
    }
}
