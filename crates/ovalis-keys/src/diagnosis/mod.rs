//! Why a signature failed: the usual slips are undone one by one, until it passes.
//!
//! The result is advice to a person. It must never be taken for a valid signature.

mod message;
mod sibling;
mod signature;

use std::fmt;

use ovalis::rsa::Padding;
use ovalis::{Hash, Policy, front};

use self::message::Subject;
use crate::{Key, Message, PublicKey, PublicMaterial, Restrictions, Verifying};

/// Up to this length a message is also tried with another hash and a second slip together.
const SHORT_MESSAGE: usize = 1 << 16;

/// Well above any signature in any armour. A longer one would be decoded for each attempt.
const LONGEST_SIGNATURE: usize = 1 << 15;

/// What would have made a signature valid. It reads on from "it would pass".
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The hash function, if it is not the one that was tried.
    pub hash: Option<Hash>,
    /// A change to the message, the signature or the key, such as `with r and s swapped`.
    pub change: Option<String>,
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hash = self.hash.map(|hash| format!("with the hash {hash}"));
        let parts: Vec<_> = self.change.iter().chain(&hash).map(String::as_str).collect();
        f.write_str(&parts.join(", and "))
    }
}

impl Key {
    /// For a signature that [`PublicKey::verify`] refused. A stream cannot be diagnosed.
    pub fn diagnose(
        &self,
        message: Message,
        signature: &[u8],
        options: &Verifying,
    ) -> Option<Diagnosis> {
        let key = Some(self).filter(|_| signature.len() <= LONGEST_SIGNATURE)?.public_key().ok()?;
        let (subject, signed) = match message {
            Message::Bytes(bytes) => (Subject::Message(bytes.into()), front::Message::Bytes(bytes)),
            Message::Digest(digest) => {
                (Subject::Digest(digest.into()), front::Message::Digest(digest))
            }
            Message::Stream(_) => return None,
        };
        let default = key.algorithm().default_hash();
        let tried = default.map(|hash| signed.hash(options.hash, &key.restrictions, || hash));
        let tried = tried.transpose().ok()?;
        // The question is how it was made, and not whether that is allowed.
        let mut options = *options;
        options.policy = Policy::Legacy;
        let (bound, key) = (key.restrictions, key.with_restrictions(Restrictions::NONE));
        let search = Search {
            signatures: signature::variants(&key, signature),
            siblings: sibling::keys(self),
            key,
            signature,
            options,
        };
        let others = Hash::ALL.iter().copied().filter(|&hash| tried.is_some_and(|old| old != hash));
        let is_short = subject.len() <= SHORT_MESSAGE;
        let attempt = |hash, with_changes| search.with_hash(&subject, hash, with_changes);

        let freed =
            (!bound.is_empty()).then(|| format!("if the key were not restricted to {bound}"));
        if let Some(change) = attempt(tried, true) {
            return change.or(freed).map(|change| Diagnosis { hash: None, change: Some(change) });
        }
        let mut others = others.map(|hash| (hash, attempt(Some(hash), is_short)));
        others.find_map(|(hash, found)| {
            let change = found?.or(freed.clone().filter(|_| bound.hash().is_some()));
            Some(Diagnosis { hash: Some(hash), change })
        })
    }
}

struct Search<'a> {
    key: PublicKey,
    signature: &'a [u8],
    options: Verifying<'a>,
    signatures: Vec<(&'static str, Vec<u8>)>,
    siblings: Vec<PublicKey>,
}

impl Search<'_> {
    /// The change that makes the signature pass under this hash, which may be none at all.
    fn with_hash(
        &self,
        subject: &Subject,
        hash: Option<Hash>,
        with_changes: bool,
    ) -> Option<Option<String>> {
        let mut options = self.options;
        options.hash = hash;
        let passes = |key: &PublicKey, subject: &Subject, signature: &[u8], options: &Verifying| {
            key.verify(subject.as_message(), signature, options).is_ok()
        };
        let hashed = subject.hashed(hash);
        if passes(&self.key, &hashed, self.signature, &options) {
            return Some(None);
        }
        if !with_changes {
            return None;
        }
        let of_message = || {
            let mut variants = message::variants(subject, hash);
            let found =
                variants.find(|(_, other)| passes(&self.key, other, self.signature, &options));
            found.map(|(change, _)| change.to_owned())
        };
        let of_signature = || {
            let mut variants = self.signatures.iter();
            let found = variants.find(|(_, other)| passes(&self.key, &hashed, other, &options));
            found.map(|&(change, _)| change.to_owned())
        };
        let of_curve = || {
            let found =
                self.siblings.iter().find(|key| passes(key, &hashed, self.signature, &options));
            found.map(|key| format!("on the curve {}", key.algorithm()))
        };
        let of_options = || {
            let mut lax = Verifying::default();
            (lax.hash, lax.policy) = (hash, Policy::Legacy);
            let is_strict =
                options.low_s || options.padding.is_some() || options.salt_length.is_some();
            let verify = || self.key.verify(hashed.as_message(), self.signature, &lax).ok();
            if matches!(self.key.material, PublicMaterial::EdDsa(_)) {
                return [
                    (false, "as plain EdDSA, without prehashing"),
                    (true, "as prehashed EdDSA (ph)"),
                ]
                .into_iter()
                .find(|&(ph, _)| {
                    let mut options = options;
                    options.ph = ph;
                    passes(&self.key, &hashed, self.signature, &options)
                })
                .map(|(_, change)| change.to_owned());
            }
            Some(match is_strict.then(verify)??.padding {
                Some(Padding::Pss { salt_length, .. }) => {
                    format!("with the padding pss and a salt of {salt_length} bytes")
                }
                Some(_) => "with the padding pkcs1".to_owned(),
                None => "if a high s were allowed".to_owned(),
            })
        };
        of_options().or_else(of_signature).or_else(of_message).or_else(of_curve).map(Some)
    }
}
