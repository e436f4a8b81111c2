//! What the signer may have signed in place of the message.

use std::borrow::Cow;

use ovalis::Hash;

use crate::armor::{self, to_hex};
use crate::{Message, limits, text};

/// A message or a digest that can be used many times.
pub enum Subject<'a> {
    Message(Cow<'a, [u8]>),
    Digest(Cow<'a, [u8]>),
}

impl Subject<'_> {
    fn bytes(&self) -> &[u8] {
        let (Self::Message(bytes) | Self::Digest(bytes)) = self;
        bytes
    }

    pub fn len(&self) -> usize {
        self.bytes().len()
    }

    pub fn as_message(&self) -> Message<'_> {
        match self {
            Self::Message(bytes) => Message::Bytes(bytes),
            Self::Digest(digest) => Message::Digest(digest),
        }
    }

    /// The same, with the hashing done once.
    pub fn hashed(&self, hash: Option<Hash>) -> Subject<'_> {
        match (self, hash) {
            (Self::Message(bytes), Some(hash)) => {
                Subject::Digest(hash.digest(bytes).to_vec().into())
            }
            (Self::Message(bytes), None) => Subject::Message(bytes[..].into()),
            (Self::Digest(digest), _) => Subject::Digest(digest[..].into()),
        }
    }
}

/// Makes a variant from the input and, where the scheme has one, the hash function.
type Change = for<'a> fn(&'a [u8], Option<Hash>) -> Option<Subject<'a>>;

const OF_MESSAGE: &[(&str, Change)] = &[
    ("with the input taken as a digest (prehashed)", |input, _| digest(input)),
    ("with the input's trailing newline removed", |input, _| {
        message(input.strip_suffix(b"\r\n").or(input.strip_suffix(b"\n"))?)
    }),
    ("with a trailing newline added to the input", |input, _| message([input, b"\n"].concat())),
    ("with a trailing newline (CRLF) added to the input", |input, _| {
        message([input, b"\r\n"].concat())
    }),
    ("with the input hashed twice", |input, hash| message(hash?.digest(input).to_vec())),
    ("with the input read as hex text", |input, _| message(from_hex(input)?)),
    ("with the input read as the hex text of a digest (prehashed)", |input, _| {
        digest(from_hex(input)?)
    }),
    ("with the input read as base64 text", |input, _| {
        message(armor::base64(&short_text(input)?)?.to_vec())
    }),
    ("with the input written out as hex text", |input, _| {
        message(to_hex(short(input)?).into_bytes())
    }),
    ("with the input written out as upper-case hex text", |input, _| {
        message(to_hex(short(input)?).to_ascii_uppercase().into_bytes())
    }),
    ("with the input's digest written out as hex text and hashed again", |input, hash| {
        message(to_hex(&hash?.digest(input)).into_bytes())
    }),
    ("with the input's line ends changed from CRLF to LF", |input, _| {
        message(str::from_utf8(input).ok()?.replace("\r\n", "\n").into_bytes())
    }),
    ("with the input's line ends changed from LF to CRLF", |input, _| {
        message(str::from_utf8(input).ok()?.replace('\n', "\r\n").into_bytes())
    }),
    ("with the input as UTF-8 without a byte-order mark", |input, _| {
        message(text::characters(short(input)?).as_bytes().to_vec())
    }),
];

const OF_DIGEST: &[(&str, Change)] = &[
    ("with the input hashed as a message, and not taken as a digest", |input, _| message(input)),
    ("with the digest read as hex text", |input, _| digest(from_hex(input)?)),
    ("with the digest's bytes reversed (little-endian)", |input, _| {
        digest(input.iter().rev().copied().collect::<Vec<_>>())
    }),
];

pub fn variants<'a>(
    subject: &'a Subject,
    hash: Option<Hash>,
) -> impl Iterator<Item = (&'static str, Subject<'a>)> {
    let changes = if matches!(subject, Subject::Message(_)) { OF_MESSAGE } else { OF_DIGEST };
    changes.iter().filter_map(move |&(name, change)| Some((name, change(subject.bytes(), hash)?)))
}

fn message<'a>(bytes: impl Into<Cow<'a, [u8]>>) -> Option<Subject<'a>> {
    Some(Subject::Message(bytes.into()))
}

fn digest<'a>(bytes: impl Into<Cow<'a, [u8]>>) -> Option<Subject<'a>> {
    Some(bytes.into()).filter(|bytes| bytes.len() <= ovalis::int::MAX_BYTES).map(Subject::Digest)
}

fn short(input: &[u8]) -> Option<&[u8]> {
    (input.len() <= limits::KEY_FILE).then_some(input)
}

fn short_text(input: &[u8]) -> Option<text::Text> {
    text::decode(short(input)?)
}

fn from_hex(input: &[u8]) -> Option<Vec<u8>> {
    Some(armor::from_hex(&short_text(input)?).ok()?.to_vec())
}
