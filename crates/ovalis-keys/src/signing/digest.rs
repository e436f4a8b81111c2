//! A digest as a file holds it.

use ovalis::{Hash, eddsa};

use crate::error::invalid;
use crate::text::{self, excerpt, spelling};
use crate::{Algorithm, Error, Result, armor};

/// The bytes of a digest, and the hash function if that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Digest {
    /// For [`Message::Digest`](super::Message::Digest).
    pub bytes: Vec<u8>,
    /// The one that the caller or the text names.
    pub hash: Option<Hash>,
}

impl Digest {
    /// From bytes, from hex, or from a line as `sha256sum`, `openssl dgst` or BSD's tools print it.
    /// `named` is the hash function that the caller was told, and `algorithm` is the key's.
    pub fn read(input: &[u8], named: Option<Hash>, algorithm: &Algorithm) -> Result<Self> {
        let as_bytes = || {
            // Of real digests this long, one in 2^33 is such text.
            let is_words = input.len() >= 24
                && input.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
                && input.iter().any(u8::is_ascii_whitespace);
            let fault =
                invalid("digest", "it is text, but not the hex of a digest that Ovalis has");
            if is_words { Err(fault) } else { Ok(Self { bytes: input.to_vec(), hash: named }) }
        };
        let text = text::characters(input);
        let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let (name, bytes) = match (lines.first().and_then(|line| digest_line(line)), lines.len()) {
            (Some(found), 1) => found,
            (Some(_), _) => {
                return Err(Error::Ambiguous("it has several digests; keep one".into()));
            }
            // Bytes that only happen to be digits keep the length of the function that was named.
            _ if named.is_some_and(|hash| hash.output_len() == input.len()) => return as_bytes(),
            _ => match armor::from_hex(&text) {
                Ok(bytes) if !bytes.is_empty() => ("", bytes.to_vec()),
                _ => return as_bytes(),
            },
        };
        let is_own =
            *algorithm == Algorithm::EdDsa(eddsa::Algorithm::ED448) && spelling(name) == "shake256";
        let unknown = |_| Error::Unsupported(format!("the hash function \"{}\"", excerpt(name)));
        let stated = (!name.is_empty() && !is_own).then(|| name.parse::<Hash>().map_err(unknown));
        match (stated.transpose()?, named) {
            (Some(stated), Some(named)) if stated != named => {
                Err(Error::Ambiguous(format!("the digest says that it is {stated}, not {named}")))
            }
            (stated, _) => Ok(Self { bytes, hash: stated.or(named) }),
        }
    }
}

/// The function's name, which may be empty, and the digest.
fn digest_line(line: &str) -> Option<(&str, Vec<u8>)> {
    // GNU's tools put a backslash first if the file's name has escapes.
    let line = line.strip_prefix('\\').unwrap_or(line);
    let digest = |digits: &str| {
        let bytes = armor::plain_hex(digits.as_bytes())?;
        Hash::ALL.iter().any(|hash| hash.output_len() == bytes.len()).then(|| bytes.to_vec())
    };
    // `DIGITS`, `DIGITS  file` or `DIGITS *file`.
    let (first, rest) = line.split_once(' ').unwrap_or((line, " "));
    if let Some(bytes) = digest(first).filter(|_| rest.starts_with([' ', '*'])) {
        return Some(("", bytes));
    }
    // `NAME(file)= DIGITS` or `NAME (file) = DIGITS`.
    let ((name, _), (_, digits)) = (line.split_once('(')?, line.rsplit_once('=')?);
    let bytes = armor::from_hex(digits).ok().filter(|bytes| bytes.len() >= 16)?;
    Some((name.trim(), bytes.to_vec()))
}
