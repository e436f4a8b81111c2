//! One line of a batch.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::Batch;
use super::keys::{Entry, Keys};
use crate::error::invalid;
use crate::text::excerpt;
use crate::{Diagnosis, Error, Key, Message, Result, Verifying, armor};

/// A string that is borrowed unless it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(borrow)]
    key: Option<&'a RawValue>,
    curve: Option<Text<'a>>,
    hash: Option<Text<'a>>,
    signature: Option<Text<'a>>,
    message: Option<Text<'a>>,
    message_hex: Option<Text<'a>>,
    digest: Option<Text<'a>>,
    version: Option<f64>,
    // A line that asks for one of these would get the verdict of a line that does not.
    context: Option<IgnoredAny>,
    low_s: Option<IgnoredAny>,
    padding: Option<IgnoredAny>,
    ph: Option<IgnoredAny>,
    salt_length: Option<IgnoredAny>,
}

impl Line<'_> {
    fn check_members(&self) -> Result<()> {
        if let Some(version) = self.version.filter(|&version| version != 1.0) {
            return Err(Error::Unsupported(format!("version {version} of a batch's line")));
        }
        let options = [
            ("context", self.context),
            ("low_s", self.low_s),
            ("padding", self.padding),
            ("ph", self.ph),
            ("salt_length", self.salt_length),
        ];
        options.iter().find(|(_, value)| value.is_some()).map_or(Ok(()), |(name, _)| {
            Err(Error::Unsupported(format!("{name} in a single line of a batch")))
        })
    }
}

/// A line with its armour off.
struct Job<'a> {
    key: Arc<Entry>,
    options: Verifying<'a>,
    signature: Vec<u8>,
    content: Cow<'a, [u8]>,
    is_digest: bool,
}

impl<'a> Job<'a> {
    fn read(line: &'a [u8], batch: &Batch<'a>, keys: &Keys) -> Result<Self> {
        let object = Some(line).filter(|line| line.starts_with(b"{"));
        let object = object.ok_or_else(|| invalid("line", "it is not a JSON object"))?;
        let line: Line = serde_json::from_slice(object).map_err(|cause| {
            let what = if cause.is_data() {
                "a member is repeated or of the wrong type"
            } else {
                "it is not JSON"
            };
            invalid("line", format_args!("{what} at column {}", cause.column()))
        })?;
        line.check_members()?;
        let from_hex =
            |Text(digits)| armor::from_hex(unprefixed(&digits)).map(|bytes| bytes.to_vec());
        let (content, is_digest) = match (line.message, line.message_hex, line.digest) {
            (Some(Text(Cow::Borrowed(text))), None, None) => (text.as_bytes().into(), false),
            (Some(Text(Cow::Owned(text))), None, None) => (text.into_bytes().into(), false),
            (None, Some(digits), None) => (from_hex(digits)?.into(), false),
            (None, None, Some(_)) if !batch.prehashed => return Err(Error::NeedsPrehashed),
            (None, None, Some(digits)) => (from_hex(digits)?.into(), true),
            _ => return Err(invalid("line", "it needs one of message, message_hex and digest")),
        };
        let hash = line.hash.map(|Text(name)| {
            let unknown =
                |_| Error::Unsupported(format!("the hash function \"{}\"", excerpt(&name)));
            name.parse().map_err(unknown)
        });
        let Text(signature) =
            line.signature.ok_or_else(|| invalid("line", "it has no signature"))?;
        let signature = unprefixed(&signature).as_bytes();
        Ok(Self {
            key: keys.get(line.key.map(RawValue::get), line.curve.as_ref().map(|name| &*name.0))?,
            options: batch.options(hash.transpose()?)?,
            signature: armor::remove(signature).map_or(signature.to_vec(), |bytes| bytes.to_vec()),
            content,
            is_digest,
        })
    }

    fn message(&self) -> Message<'_> {
        if self.is_digest { Message::Digest(&self.content) } else { Message::Bytes(&self.content) }
    }
}

/// As on the command line, hex may have `hex:` in front.
pub fn unprefixed(text: &str) -> &str {
    text.strip_prefix("hex:").unwrap_or(text)
}

pub fn verify(line: &[u8], batch: &Batch, keys: &Keys) -> Result<()> {
    let job = Job::read(line, batch, keys)?;
    keys.verify(&job.key, job.message(), &job.signature, &job.options).map(drop)
}

pub fn diagnose(line: &[u8], batch: &Batch, keys: &Keys) -> Option<Diagnosis> {
    let job = Job::read(line, batch, keys).ok()?;
    Key::Public(job.key.key.clone()).diagnose(job.message(), &job.signature, &job.options)
}
