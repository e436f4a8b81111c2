//! EdDSA on messages, streams and digests.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::Read;

use ovalis::Hash;
use ovalis::eddsa::{self, DIGEST_BYTES, Prehasher, Signature, Variant};

use super::message::for_each_piece;
use super::{Message, SignatureFormat, Verified, Verifying, of_length};
use crate::{Error, Method, Operation, Restrictions, Result, limits};

/// What goes into the scheme.
enum Signed<'a> {
    Held(Cow<'a, [u8]>),
    Stream(&'a mut dyn Read),
}

/// JOSE and COSE have plain EdDSA alone.
fn method(options: &Verifying, message: &Message) -> Method {
    let is_prehashed = options.ph || matches!(message, Message::Digest(_));
    if is_prehashed || !options.context.is_empty() { Method::Other } else { Method::EdDsa }
}

fn resolve<'o, 'm>(
    options: &'o Verifying,
    algorithm: eddsa::Algorithm,
    message: Message<'m>,
) -> Result<(Variant<'o>, Signed<'m>)> {
    let own = (algorithm == eddsa::Algorithm::ED25519).then_some(Hash::SHA512);
    if let Some(hash) = options.hash.filter(|&hash| Some(hash) != own) {
        let cause = format!("{algorithm} has its own hash function, and cannot use {hash}");
        return Err(Error::Unsuitable(cause));
    }
    if options.hash.is_none() {
        message.check_is_no_text()?;
    }
    let (variant, mut hasher) =
        (Variant::with_context(&options.context)?, Prehasher::new(algorithm));
    match message {
        Message::Digest(digest) if digest.len() == DIGEST_BYTES => {
            return Ok((variant.prehashed(), Signed::Held(digest.into())));
        }
        Message::Digest(digest) => {
            return Err(Error::Unsuitable(format!(
                "the digest has {} bytes, and one for {algorithm}ph has {DIGEST_BYTES}",
                digest.len()
            )));
        }
        Message::Bytes(bytes) if options.ph => hasher.update(bytes),
        Message::Stream(source) if options.ph => {
            for_each_piece(source, |piece| hasher.update(piece))?;
        }
        Message::Bytes(bytes) => return Ok((variant, Signed::Held(bytes.into()))),
        Message::Stream(source) => return Ok((variant, Signed::Stream(source))),
    }
    Ok((variant.prehashed(), Signed::Held(hasher.finish().to_vec().into())))
}

pub fn sign(
    key: &eddsa::SecretKey,
    bound: &Restrictions,
    message: Message,
    options: &Verifying,
) -> Result<Vec<u8>> {
    bound.check(Operation::Sign, method(options, &message))?;
    let (variant, signed) = resolve(options, key.algorithm(), message)?;
    let bytes = match signed {
        Signed::Held(bytes) => bytes,
        Signed::Stream(source) => {
            let mut bytes = Vec::new();
            source.take(limits::EDDSA_MESSAGE as u64 + 1).read_to_end(&mut bytes)?;
            if bytes.len() > limits::EDDSA_MESSAGE {
                let (algorithm, limit) = (key.algorithm(), limits::size(limits::EDDSA_MESSAGE));
                return Err(Error::Unsuitable(format!(
                    "{algorithm} signs at most {limit}; {algorithm}ph has no limit"
                )));
            }
            bytes.into()
        }
    };
    Ok(key.sign_with(variant, &bytes)?.to_bytes().to_vec())
}

pub fn verify(
    key: &eddsa::PublicKey,
    bound: &Restrictions,
    message: Message,
    signature: &[u8],
    options: &Verifying,
) -> Result<Verified> {
    bound.check(Operation::Verify, method(options, &message))?;
    let (variant, signed) = resolve(options, key.algorithm(), message)?;
    let signature = Signature::from_bytes(&of_length(signature, 2 * key.algorithm().key_len())?)?;
    match signed {
        Signed::Held(bytes) => key.verify_with(variant, &bytes, &signature)?,
        Signed::Stream(source) => {
            let reading = RefCell::new((source, Ok(())));
            let read = |feed: &mut dyn FnMut(&[u8])| {
                let (source, outcome) = &mut *reading.borrow_mut();
                *outcome = for_each_piece(source, feed);
            };
            let verdict = key.verify_pieces(variant, &read, &signature);
            reading.into_inner().1?;
            verdict?;
        }
    }
    Ok(Verified { hash: None, format: SignatureFormat::Raw, padding: None })
}
