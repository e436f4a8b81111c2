//! OpenSSH's public keys, certificates and private keys (RFC 4253, 4716, 5656 and 8709).

use ovalis::OsRng;
use ssh_key::private::{EcdsaKeypair, Ed25519Keypair, KeypairData, RsaKeypair, RsaPrivateKey};
use ssh_key::public::{EcdsaPublicKey, Ed25519PublicKey, KeyData, RsaPublicKey};
use ssh_key::{Kdf, Mpint};

use super::parts::{Family, Parts, curve_called};
use crate::armor::{self, pem};
use crate::error::invalid;
use crate::text::excerpt;
use crate::{Buffer, Error, Key, Result, limits};

/// An error of the `ssh_key` crate, in this crate's terms.
fn fault(cause: ssh_key::Error) -> Error {
    match cause {
        ssh_key::Error::AlgorithmUnknown | ssh_key::Error::AlgorithmUnsupported { .. } => {
            Error::Unsupported("the algorithm or cipher of this OpenSSH key".into())
        }
        ssh_key::Error::RngFailure => ovalis::Error::Randomness.into(),
        ssh_key::Error::PublicKey => invalid("private key", crate::key::MISMATCH),
        other => invalid("OpenSSH key", format_args!("it is damaged or cut short ({other})")),
    }
}

pub fn is_private(bytes: &[u8]) -> bool {
    bytes.starts_with(b"openssh-key-v1\0")
}

pub fn is_public(bytes: &[u8]) -> bool {
    let [0, 0, 0, _, name @ ..] = bytes else { return false };
    [&b"ssh-"[..], b"ecdsa-sha2-", b"sk-"].iter().any(|prefix| name.starts_with(prefix))
}

pub const SIGNATURE_ADVICE: &str = "`ssh-keygen -Y verify` checks OpenSSH signatures";

/// The length of a key in base64, and the lines that it may be wrapped into.
const MAX_DIGITS: usize = 1 << 14;
const MAX_LINES: usize = 128;

pub fn is_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(b"SSHSIG\0\0\0")
}

/// The public keys in the lines of a `.pub`, `authorized_keys` or `known_hosts` file, or in the
/// blocks of RFC 4716.
pub fn public_keys(text: &str) -> Result<Vec<Buffer>> {
    let damaged = || invalid("OpenSSH key", "it is not base64; a character is wrong or missing");
    let mut keys = Vec::new();
    for block in text.split("BEGIN SSH2 PUBLIC KEY ----").skip(1) {
        let lines = block.lines().map(str::trim).skip_while(|line| !line.starts_with("AAAA"));
        let digits: String = lines.take_while(|line| !line.starts_with('-')).collect();
        keys.push(armor::base64(&digits).ok_or_else(damaged)?);
    }
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let mut words = lines.flat_map(str::split_whitespace).peekable();
    while let Some(word) = words.next() {
        let is_type = word.contains("ssh-") || word.contains("ecdsa-sha2-");
        if !is_type || !words.peek().is_some_and(|next| next.starts_with("AAAA")) {
            continue;
        }
        // Mail and editors wrap the line, and a comment may follow: join words until it is whole.
        let mut digits = String::new();
        let whole = words.by_ref().take(MAX_LINES).find_map(|word| {
            digits.push_str(word.trim_end_matches(['"', '\'', ',']));
            let bytes = (digits.len() <= MAX_DIGITS).then(|| armor::base64(&digits))?;
            bytes.filter(|bytes| key_data(bytes).is_ok())
        });
        keys.push(whole.ok_or_else(|| invalid("OpenSSH key", "it is damaged or cut short"))?);
    }
    Ok(keys)
}

fn key_data(bytes: &[u8]) -> Result<KeyData> {
    Ok(ssh_key::PublicKey::from_bytes(bytes).map_err(fault)?.key_data().clone())
}

pub fn decode_public(bytes: &[u8]) -> Result<Parts> {
    public_parts(&key_data(bytes)?)
}

fn public_parts(key: &KeyData) -> Result<Parts> {
    let on = |family, curve, point: &[u8]| {
        Ok(Parts::new(family, Some(curve_called(curve)?)).with("point", point))
    };
    match key {
        KeyData::Ecdsa(key) => on(Family::Ec, key.curve().as_str(), key.as_sec1_bytes()),
        KeyData::SkEcdsaSha2NistP256(key) => on(Family::Ec, "P-256", key.ec_point().as_bytes()),
        KeyData::Ed25519(key) => on(Family::Octets, "Ed25519", &key.0),
        KeyData::SkEd25519(key) => on(Family::Octets, "Ed25519", &key.public_key().0),
        KeyData::Rsa(key) => Ok(Parts::new(Family::Rsa, None)
            .with("n", key.n().as_ref())
            .with("e", key.e().as_ref())),
        KeyData::Certificate(certificate) => public_parts(certificate.public_key()),
        other => {
            let name = excerpt(other.algorithm().as_str());
            Err(Error::Unsupported(format!("OpenSSH keys of the type {name}")))
        }
    }
}

pub fn is_encrypted(bytes: &[u8]) -> bool {
    ssh_key::PrivateKey::from_bytes(bytes).is_ok_and(|key| key.is_encrypted())
}

/// The file of a security key holds no secret, and gives the public key.
pub fn decode_private(bytes: &[u8], password: impl FnOnce() -> Result<Buffer>) -> Result<Parts> {
    let mut key = ssh_key::PrivateKey::from_bytes(bytes).map_err(fault)?;
    let parts = public_parts(key.public_key().key_data())?;
    if key.is_encrypted() {
        if let Kdf::Bcrypt { rounds, .. } = key.kdf() {
            limits::check("bcrypt rounds", u64::from(*rounds), limits::BCRYPT_ROUNDS)?;
        }
        key = key.decrypt(password()?).map_err(|cause| match cause {
            ssh_key::Error::Crypto => Error::WrongPassword,
            other => fault(other),
        })?;
    }
    Ok(match key.key_data() {
        KeypairData::Ecdsa(pair) => parts.with("d", pair.private_key_bytes()),
        KeypairData::Ed25519(pair) => parts.with("d", pair.private.as_ref()),
        KeypairData::Rsa(pair) => {
            let [d, p, q] = [pair.private().d(), pair.private().p(), pair.private().q()];
            parts.with("d", d.as_ref()).with("p", p.as_ref()).with("q", q.as_ref())
        }
        _ => parts,
    })
}

/// A public key as one line, or a private key in OpenSSH's PEM.
pub fn encode(key: &Key, password: Option<&[u8]>) -> Result<Buffer> {
    let parts = Parts::of(key)?;
    let number = |name| Mpint::from_bytes(parts.need(name)?).map_err(|cause| fault(cause.into()));
    let point = key.public_key()?.to_bytes(false)?;
    let public: KeyData = match parts.curve_name() {
        Ok(None) => RsaPublicKey::new(number("e")?, number("n")?).map_err(fault)?.into(),
        Ok(Some("P-256" | "P-384" | "P-521")) => {
            EcdsaPublicKey::from_sec1_bytes(&point).map_err(fault)?.into()
        }
        Ok(Some("Ed25519")) => Ed25519PublicKey(array(&point)?).into(),
        _ => {
            return Err(Error::Unsupported(format!(
                "OpenSSH keys for {}; it has P-256, P-384, P-521, Ed25519 and RSA",
                key.algorithm()
            )));
        }
    };
    let Some(d) = parts.get("d") else {
        return Ok((ssh_key::PublicKey::from(public).to_openssh().map_err(fault)? + "\n")
            .into_bytes()
            .into());
    };
    let pair: KeypairData = match public {
        KeyData::Ecdsa(EcdsaPublicKey::NistP256(public)) => {
            EcdsaKeypair::NistP256 { public, private: array(d)?.into() }.into()
        }
        KeyData::Ecdsa(EcdsaPublicKey::NistP384(public)) => {
            EcdsaKeypair::NistP384 { public, private: array(d)?.into() }.into()
        }
        KeyData::Ecdsa(EcdsaPublicKey::NistP521(public)) => {
            EcdsaKeypair::NistP521 { public, private: array(d)?.into() }.into()
        }
        KeyData::Ed25519(public) => {
            let private = ssh_key::private::Ed25519PrivateKey::from_bytes(&array(d)?);
            Ed25519Keypair { public, private }.into()
        }
        KeyData::Rsa(public) => {
            let private =
                RsaPrivateKey::new(number("d")?, number("qi")?, number("p")?, number("q")?)
                    .map_err(fault)?;
            RsaKeypair::new(public, private).map_err(fault)?.into()
        }
        _ => return Err(fault(ssh_key::Error::AlgorithmUnknown)),
    };
    let mut key = ssh_key::PrivateKey::new(pair, "").map_err(fault)?;
    if let Some(password) = password {
        key = key.encrypt(&mut OsRng, password).map_err(fault)?;
    }
    Ok(pem::encode_in_lines("OPENSSH PRIVATE KEY", &key.to_bytes().map_err(fault)?, 70))
}

fn array<const N: usize>(bytes: &[u8]) -> Result<[u8; N]> {
    bytes.try_into().map_err(|_| invalid("key", "its length does not fit its curve"))
}
