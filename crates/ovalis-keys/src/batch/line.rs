//! One line of a batch.

use std::borrow::Cow;
use std::mem;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::Batch;
use super::key_text::{KeyText, unprefixed};
use super::keys::{Entry, Keys};
use crate::error::invalid;
use crate::text::excerpt;
use crate::{Buffer, Diagnosis, Error, Key, Message, PublicKey, Result, Verifying, armor};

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
    key: KeyText<'a>,
    hash: Option<Text<'a>>,
    signature: Vec<u8>,
    content: Cow<'a, [u8]>,
    is_digest: bool,
}

impl<'a> Job<'a> {
    fn read(line: &'a [u8], batch: &Batch) -> Result<Self> {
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
        let from_hex = |Text(digits)| armor::from_hex(unprefixed(&digits)).map(public);
        let (content, is_digest) = match (line.message, line.message_hex, line.digest) {
            (Some(Text(Cow::Borrowed(text))), None, None) => (text.as_bytes().into(), false),
            (Some(Text(Cow::Owned(text))), None, None) => (text.into_bytes().into(), false),
            (None, Some(digits), None) => (from_hex(digits)?.into(), false),
            (None, None, Some(_)) if !batch.prehashed => return Err(Error::NeedsPrehashed),
            (None, None, Some(digits)) => (from_hex(digits)?.into(), true),
            _ => return Err(invalid("line", "it needs one of message, message_hex and digest")),
        };
        let Text(signature) =
            line.signature.ok_or_else(|| invalid("line", "it has no signature"))?;
        let signature = unprefixed(&signature).as_bytes();
        Ok(Self {
            key: KeyText {
                json: line.key.map(RawValue::get),
                curve: line.curve.map(|name| name.0),
            },
            hash: line.hash,
            signature: armor::remove(signature).map_or_else(|| signature.to_vec(), public),
            content,
            is_digest,
        })
    }

    fn options<'b>(&self, batch: &Batch<'b>) -> Result<Verifying<'b>> {
        let hash = self.hash.as_ref().map(|Text(name)| {
            let unknown =
                |_| Error::Unsupported(format!("the hash function \"{}\"", excerpt(name)));
            name.parse().map_err(unknown)
        });
        batch.options(hash.transpose()?)
    }

    fn message(&self) -> Message<'_> {
        if self.is_digest { Message::Digest(&self.content) } else { Message::Bytes(&self.content) }
    }
}

/// Bytes that are no secret, and need not be wiped.
fn public(mut bytes: Buffer) -> Vec<u8> {
    mem::take(&mut bytes)
}

/// The verdict on each line. Of a line's faults, one in its members comes first, then one in its key,
/// and then one in its options.
pub fn verify_all(lines: Vec<Result<&[u8]>>, batch: &Batch, keys: &Keys) -> Vec<Result<()>> {
    // A line leaves these lists at its first fault.
    let mut faults = Vec::from_iter(lines.iter().map(|_| None));
    let mut jobs = Vec::with_capacity(lines.len());
    for (place, line) in lines.into_iter().enumerate() {
        match line.and_then(|line| Job::read(line, batch)) {
            Ok(job) => jobs.push((place, job)),
            Err(fault) => faults[place] = Some(fault),
        }
    }
    let entries = keys.get_all(jobs.iter().map(|(_, job)| &job.key));
    let mut ready = Vec::with_capacity(jobs.len());
    for ((place, job), entry) in jobs.iter().zip(entries) {
        let with_options = |entry: Arc<Entry>| {
            let options = job.options(batch)?;
            keys.count_use(&entry).map(|()| (job, entry, options))
        };
        match entry.and_then(with_options) {
            Ok(line) => ready.push(line),
            Err(fault) => faults[*place] = Some(fault),
        }
    }
    let items = (ready.iter()).map(|(job, entry, options)| {
        (entry.verifier(), job.message(), &job.signature[..], options)
    });
    let mut verdicts = PublicKey::verify_batch(items).into_iter();
    let verdict = |fault: Option<Error>| fault.map(Err).or_else(|| verdicts.next());
    faults.into_iter().filter_map(verdict).map(|verdict| verdict.map(drop)).collect()
}

pub fn diagnose(line: &[u8], batch: &Batch, keys: &Keys) -> Option<Diagnosis> {
    let job = Job::read(line, batch).ok()?;
    let key = keys.get_all([&job.key].into_iter()).pop()?.ok()?.key.clone();
    Key::Public(key).diagnose(job.message(), &job.signature, &job.options(batch).ok()?)
}
