//! Keys under a password: PKCS#8 with PBES2 (RFC 8018, 7914), and OpenSSL's older PEM headers.

use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockCipherDecrypt, BlockModeDecrypt, KeyInit, KeyIvInit};
use der::asn1::AnyRef;
use der::{Encode, Tag};
use md5::{Digest, Md5};
use ovalis::{OsRng, des};
use pkcs5::pbes2::{self, Kdf};

use crate::asn1::{self, content, fields};
use crate::error::{bad_der, invalid};
use crate::text::excerpt;
use crate::{Buffer, Error, Result, armor, limits};

/// The `PrivateKeyInfo` in an `EncryptedPrivateKeyInfo`. The password is asked for last.
pub fn decrypt_pkcs8(info: AnyRef, password: impl FnOnce() -> Result<Buffer>) -> Result<Buffer> {
    let malformed = || invalid("encrypted key", "its structure is not that of PKCS#8");
    let [algorithm, ciphertext] = fields(info)?[..] else { return Err(malformed()) };
    let [scheme, parameters] = fields(algorithm)?[..] else { return Err(malformed()) };
    if scheme.decode_as() != Ok(pbes2::PBES2_OID) {
        let what = "keys encrypted with PBES1 or PKCS#12; `openssl pkcs8 -topk8` converts them";
        return Err(Error::Unsupported(what.into()));
    }
    // The decoder below panics on an IV shorter than a DES block, and later on a cost of zero.
    let [_, cipher] = fields(parameters)?[..] else { return Err(malformed()) };
    if fields(cipher)?.get(1).is_none_or(|iv| iv.value().len() < 8) {
        return Err(malformed());
    }
    let parameters = pbes2::Parameters::try_from(parameters).map_err(|cause| {
        Error::Unsupported(format!("the encryption of this key ({})", cause.kind()))
    })?;
    check_cost(&parameters.kdf)?;

    let mut bytes = Buffer::new(content(ciphertext, Tag::OctetString)?.to_vec());
    let len = match parameters.decrypt_in_place(password()?, &mut bytes) {
        Ok(plaintext) => plaintext.len(),
        Err(pkcs5::Error::DecryptFailed | pkcs5::Error::EncryptFailed) => {
            return Err(Error::WrongPassword);
        }
        Err(other) => return Err(invalid("encrypted key", other)),
    };
    bytes.truncate(len);
    Ok(bytes)
}

fn check_cost(kdf: &Kdf) -> Result<()> {
    match kdf {
        Kdf::Pbkdf2(pbkdf2) => {
            let iterations = pbkdf2.iteration_count.into();
            limits::check("PBKDF2 iterations", iterations, limits::PBKDF2_ITERATIONS)
        }
        Kdf::Scrypt(scrypt) if scrypt.cost_parameter > 1 => {
            let n = scrypt.cost_parameter;
            let [r, p] = [scrypt.block_size, scrypt.parallelization].map(u64::from);
            let memory = n.saturating_add(p).saturating_mul(128 * r);
            limits::check("bytes of scrypt memory", memory, limits::SCRYPT_MEMORY)?;
            limits::check("scrypt steps (N r p)", n.saturating_mul(r * p), limits::SCRYPT_STEPS)
        }
        _ => Err(invalid("encrypted key", "the cost of its password hash is out of range")),
    }
}

/// With 600,000 iterations of PBKDF2-HMAC-SHA-256, and AES-256-CBC, which every tool reads.
pub fn encrypt_pkcs8(info: &[u8], password: &[u8]) -> Result<Buffer> {
    let parameters =
        pbes2::Parameters::generate_pbkdf2(&mut OsRng).map_err(|_| ovalis::Error::Randomness)?;
    let ciphertext = parameters.encrypt(password, info).map_err(|cause| invalid("key", cause))?;
    asn1::encode_sequence(&[
        &pkcs5::EncryptionScheme::from(parameters).to_der().map_err(bad_der)?,
        &asn1::encode(Tag::OctetString, &[&ciphertext])?,
    ])
}

/// The content of a PEM block that has a `DEK-Info` header, whose value is `cipher,IV`.
pub fn decrypt_pem(
    header: &str,
    ciphertext: &[u8],
    password: impl FnOnce() -> Result<Buffer>,
) -> Result<Buffer> {
    let (cipher, iv) = header.split_once(',').unwrap_or((header, ""));
    let decrypt = match cipher.to_ascii_uppercase().as_str() {
        "AES-128-CBC" => decrypt_cbc::<aes::Aes128>,
        "AES-192-CBC" => decrypt_cbc::<aes::Aes192>,
        "AES-256-CBC" => decrypt_cbc::<aes::Aes256>,
        "DES-EDE3-CBC" => decrypt_cbc::<des::TdesEde3>,
        "DES-CBC" => decrypt_cbc::<des::Des>,
        _ => return Err(Error::Unsupported(format!("the cipher {}", excerpt(cipher)))),
    };
    let iv = armor::from_hex(iv)?;
    let salt = iv.get(..8).ok_or_else(bad_iv)?;
    // OpenSSL's EVP_BytesToKey: D_i = MD5(D_(i-1) || password || salt).
    let (password, mut key) = (password()?, Buffer::new(Vec::with_capacity(32)));
    for _ in 0..2 {
        let block = Md5::new().chain_update(&key).chain_update(&password).chain_update(salt);
        key.extend(block.finalize());
    }
    decrypt(&key, &iv, ciphertext)
}

fn decrypt_cbc<C: BlockCipherDecrypt + KeyInit>(
    key: &[u8],
    iv: &[u8],
    ciphertext: &[u8],
) -> Result<Buffer> {
    let mode =
        cbc::Decryptor::<C>::new_from_slices(&key[..C::key_size()], iv).map_err(|_| bad_iv())?;
    let mut bytes = Buffer::new(ciphertext.to_vec());
    let len = mode.decrypt_padded::<Pkcs7>(&mut bytes).map_err(|_| Error::WrongPassword)?.len();
    bytes.truncate(len);
    Ok(bytes)
}

fn bad_iv() -> Error {
    invalid("encrypted key", "the IV in its DEK-Info line has the wrong length")
}
