//! What is signed. It is never reinterpreted.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read};

use ovalis::front;

use crate::error::refusal;
use crate::{Algorithm, Error, Result, limits};

/// A message, or the digest of one.
#[non_exhaustive]
pub enum Message<'a> {
    /// The whole message.
    Bytes(&'a [u8]),
    /// A message of any length, read once in constant memory.
    Stream(&'a mut dyn Read),
    /// A digest that the caller computed. It may have zeros in front, as cards want it.
    /// [`Digest::read`](super::Digest::read) takes one out of text.
    Digest(&'a [u8]),
}

impl<'a, T: AsRef<[u8]> + ?Sized> From<&'a T> for Message<'a> {
    fn from(bytes: &'a T) -> Self {
        Self::Bytes(bytes.as_ref())
    }
}

impl<'a> Message<'a> {
    /// A copy, unless it is a stream.
    pub fn try_clone(&self) -> Option<Self> {
        match *self {
            Self::Bytes(bytes) => Some(Self::Bytes(bytes)),
            Self::Digest(digest) => Some(Self::Digest(digest)),
            Self::Stream(_) => None,
        }
    }

    /// The message as the front door takes it, unless it is a stream.
    pub(super) fn in_memory(&self) -> Option<front::Message<'a>> {
        match *self {
            Self::Bytes(bytes) => Some(front::Message::Bytes(bytes)),
            Self::Digest(digest) => Some(front::Message::Digest(digest)),
            Self::Stream(_) => None,
        }
    }

    /// Passes the message to an operation of the front door, which must read a stream at most once.
    /// If reading fails, that is the result, and whatever was computed from a part is dropped.
    pub(super) fn pass<T>(
        self,
        algorithm: impl FnOnce() -> Algorithm,
        operation: impl FnOnce(front::Message) -> front::Result<T>,
    ) -> Result<T> {
        let result = match self {
            Self::Bytes(bytes) => operation(front::Message::Bytes(bytes)),
            Self::Digest(digest) => match operation(front::Message::Digest(digest)) {
                Err(error @ front::Error::DigestLength(1.., _))
                    if digest.trim_ascii().iter().all(u8::is_ascii_hexdigit) =>
                {
                    let cause = format!("{error}; it looks like hex, and must be bytes");
                    return Err(Error::Unsuitable(cause));
                }
                other => other,
            },
            Self::Stream(source) => {
                let reading = RefCell::new((source, Ok(())));
                let result = operation(front::Message::Pieces(&|feed| {
                    let (source, outcome) = &mut *reading.borrow_mut();
                    *outcome = for_each_piece(source, feed);
                }));
                reading.into_inner().1?;
                result
            }
        };
        result.map_err(|error| refusal(error, algorithm()))
    }
}

/// Reads a whole stream into memory, for EdDSA to sign.
pub(super) fn hold(source: &mut dyn Read, algorithm: &Algorithm) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limits::EDDSA_MESSAGE as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limits::EDDSA_MESSAGE {
        let limit = limits::size(limits::EDDSA_MESSAGE);
        let cause = format!("{algorithm} signs at most {limit}; {algorithm}ph has no limit");
        return Err(Error::Unsuitable(cause));
    }
    Ok(bytes)
}

fn for_each_piece(source: &mut dyn Read, mut feed: impl FnMut(&[u8])) -> io::Result<()> {
    let mut source = BufReader::with_capacity(1 << 17, source);
    loop {
        let len = match source.fill_buf() {
            Ok([]) => return Ok(()),
            Ok(piece) => {
                feed(piece);
                piece.len()
            }
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => 0,
            Err(cause) => return Err(cause),
        };
        source.consume(len);
    }
}
