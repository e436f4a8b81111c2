//! Bytes written as text: PEM, base64, hex and array literals.

mod digits;
pub(crate) mod pem;

use std::fmt;

use base64ct::{Base64, Base64Unpadded, Base64UrlUnpadded, Encoding};

use crate::error::invalid;
use crate::text::{self, Text, is_blank};
use crate::{Buffer, Result};

/// Fewer base64 digits than this are more likely a word, or hex with a typing error.
const MIN_BASE64: usize = 16;

/// How bytes were written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Armor {
    /// As they are.
    Binary,
    /// Base64 between BEGIN and END lines.
    Pem,
    /// Base64 or base64url.
    Base64,
    /// Hex.
    Hex,
    /// Hex with an odd number of digits, taken to lack a leading zero.
    OddHex,
    /// An array literal of C, Java, Rust or the like.
    Array,
    /// A format that is text by nature, such as JWK.
    Text,
}

impl fmt::Display for Armor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Binary => "binary",
            Self::Pem => "PEM",
            Self::Base64 => "base64",
            Self::Hex | Self::OddHex => "hex",
            Self::Array => "array literal",
            Self::Text => "text",
        })
    }
}

/// The bytes of a signature or ciphertext that is written as PEM, base64, hex or an array literal.
/// It is `None` for anything else, including hex with an odd number of digits.
///
/// Binary data can look like text by chance, so try the input as it is before calling this.
pub fn remove(input: &[u8]) -> Option<Buffer> {
    let trimmed = input.trim_ascii();
    if let Some(bytes) = plain_hex(trimmed).or_else(|| plain_base64(trimmed)) {
        return Some(bytes);
    }
    let (armor, bytes) = decode(&text::decode(input)?).ok()?;
    (armor != Armor::OddHex).then_some(bytes)
}

/// Bytes from hex digits with nothing between them. This is the fast path for the commonest input,
/// such as the signatures of a batch or a long ciphertext.
pub(crate) fn plain_hex(input: &[u8]) -> Option<Buffer> {
    let mut bytes = Buffer::new(vec![0; input.len() / 2]);
    (!base16ct::mixed::decode(input, &mut bytes).ok()?.is_empty()).then_some(bytes)
}

/// The same for base64 with its padding. It takes only text that [`decode`] would take for base64.
pub(crate) fn plain_base64(input: &[u8]) -> Option<Buffer> {
    let others = input.iter().filter(|byte| !byte.is_ascii_hexdigit()).count();
    is_likely_base64(input.len(), others).then(|| strict_base64(input))?
}

fn strict_base64(digits: &[u8]) -> Option<Buffer> {
    let mut bytes = Buffer::new(vec![0; digits.len() / 4 * 3]);
    let len = Base64::decode(digits, &mut bytes).ok()?.len();
    bytes.truncate(len);
    Some(bytes)
}

/// In real base64 about two characters in three are not hex digits. With fewer than one in five, the
/// text is more likely mistyped hex.
fn is_likely_base64(len: usize, not_hex: usize) -> bool {
    len >= MIN_BASE64 && 5 * not_hex >= len
}

/// Bytes from hex in either case, with or without separators and `0x`. An odd number of digits is
/// an error.
pub fn from_hex(text: &str) -> Result<Buffer> {
    match plain_hex(text.as_bytes()).map_or_else(|| digits::hex(text), |b| Ok((Armor::Hex, b)))? {
        (Armor::OddHex, _) => Err(invalid("hex", "it has an odd number of digits")),
        (_, bytes) => Ok(bytes),
    }
}

/// A big-endian number from hex, written as for [`from_hex`]. An odd number of digits gets a
/// leading zero.
pub fn number_from_hex(text: &str) -> Result<Buffer> {
    Ok(digits::hex(text)?.1)
}

/// Bytes as lower-case hex. The time does not depend on their values, so they may be secret.
pub fn to_hex(bytes: &[u8]) -> String {
    base16ct::lower::encode_string(bytes)
}

/// The one string of bytes that the text holds. Text that is both hex and base64 is hex.
pub(crate) fn decode(text: &str) -> Result<(Armor, Buffer)> {
    let mut blocks = pem::blocks(text)?;
    if let Some(block) = blocks.pop() {
        let several = || crate::Error::Ambiguous("it has several PEM blocks; keep one".into());
        return blocks.is_empty().then_some((Armor::Pem, block.bytes)).ok_or_else(several);
    }
    let text = text.trim_matches(|c| is_blank(c) || matches!(c, '"' | '\''));
    if digits::is_array(text) {
        return Ok((Armor::Array, digits::array(text)?));
    }
    digits::hex(text).or_else(|as_hex| {
        let others = text.chars().filter(|&c| !c.is_ascii_hexdigit() && !is_blank(c)).count();
        if !is_likely_base64(text.len(), others) || text.contains(':') {
            return Err(as_hex);
        }
        let neither = || invalid("text", "it is not PEM, hex, base64 or an array of bytes");
        Ok((Armor::Base64, base64(text).ok_or_else(neither)?))
    })
}

/// Bytes from base64 or base64url, with or without padding and line breaks.
pub(crate) fn base64(text: &str) -> Option<Buffer> {
    let mut digits = Text::new(String::with_capacity(text.len()));
    digits.extend(text.chars().filter(|&c| !is_blank(c)));
    let digits = digits.trim_end_matches('=');
    let bytes =
        Base64Unpadded::decode_vec(digits).or_else(|_| Base64UrlUnpadded::decode_vec(digits));
    bytes.ok().map(Buffer::new)
}
