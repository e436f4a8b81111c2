//! Answers one question about a key. It is Rust's part in `bindings/interfaces`, which puts the same
//! questions to every interface.
//!
//! The arguments are the job, the key file in hex, a curve, the data and a signature in hex, a hash
//! function, an encryption scheme, and any flags. Those that are not needed are empty.

use ovalis::Policy;
use ovalis_keys::armor::{from_hex, to_hex};
use ovalis_keys::{Error, Inputs, Message, Reader, Result, RsaPadding, Scheme, curves};
use ovalis_keys::{SignatureAlgorithm, SignatureFormat, Signing, Verifying};

/// The result's bytes, or `None` for a valid signature.
fn answer(arguments: &[String]) -> Result<Option<Vec<u8>>> {
    let [job, key, curve, data, signature, hash, scheme, flags @ ..] = arguments else {
        panic!("seven arguments are needed");
    };
    let has = |flag: &str| flags.iter().any(|given| given == flag);
    let (key, data, scheme) = (from_hex(key)?, from_hex(data)?, Scheme::named(scheme)?);
    let reader =
        Reader::new().with_curve((!curve.is_empty()).then(|| curves::named(curve)).transpose()?);
    let policy = if has("legacy") { Policy::Legacy } else { Policy::Modern };
    let private = || reader.private_key(&key).map(|key| key.with_policy(policy));

    let message = if has("prehashed") { Message::Digest(&data) } else { Message::Bytes(&data) };
    let hash = (!hash.is_empty()).then(|| hash.parse()).transpose()?;
    let algorithm = has("ecdsa").then_some(SignatureAlgorithm::Ecdsa);
    let shared = (hash, algorithm, has("pkcs1").then_some(RsaPadding::Pkcs1), has("low_s"));
    Ok(Some(match job.as_str() {
        "public" => private()?.public_key()?.to_bytes(false)?,
        "sign" => {
            let mut options = Signing::default();
            (options.hash, options.algorithm, options.padding, options.low_s) = shared;
            options.deterministic = has("deterministic");
            options.format = if has("raw") { SignatureFormat::RAW } else { SignatureFormat::DER };
            private()?.sign(message, &options)?
        }
        "verify" => {
            let mut options = Verifying::default();
            (options.hash, options.algorithm, options.padding, options.low_s) = shared;
            options.policy = policy;
            reader.public_key(&key)?.verify(message, &from_hex(signature)?, &options)?;
            return Ok(None);
        }
        "derive" => private()?.derive(&reader.public_key(&data)?)?.to_vec(),
        "encrypt" => {
            reader.public_key(&key)?.encrypt(&scheme, &data, &Inputs::default(), policy)?
        }
        "decrypt" => private()?.decrypt(&scheme, &data, &Inputs::default())?.to_vec(),
        _ => panic!("no job is called {job}"),
    }))
}

fn main() {
    use ovalis::Error::*;

    match answer(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(Some(bytes)) => println!("bytes {}", to_hex(&bytes)),
        Ok(None) => println!("valid"),
        Err(Error::Library(InvalidSignature(_) | Decryption(_))) => println!("invalid"),
        Err(Error::LegacySignature(_) | Error::Library(LegacyCurve | LegacyHash | LegacyRsa)) => {
            println!("legacy");
        }
        Err(Error::Library(Sm2Key)) => println!("unsupported"),
        Err(Error::Unsuitable(_) | Error::Restricted(_) | Error::Ambiguous(_)) => {
            println!("refused")
        }
        Err(other) => panic!("{other}"),
    }
}
