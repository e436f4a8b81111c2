//! PEM (RFC 7468), read as loosely as people paste it.

use base64ct::{Base64, Encoding};

use crate::error::invalid;
use crate::text::{Text, excerpt, is_blank};
use crate::{Buffer, Result};

/// One block. The label is often wrong, so the content is identified from the bytes.
pub struct Block {
    pub label: String,
    /// The value of the `DEK-Info` header that OpenSSL's older encrypted keys have.
    pub encryption: Option<String>,
    pub bytes: Buffer,
}

/// What string literals, mail and word processors leave in pasted PEM, and what replaces each.
const DAMAGE: [(&str, &str); 9] = [
    ("\\\\n", "\n"),
    ("\\n", "\n"),
    ("\\r", "\n"),
    ("\\/", "/"),
    ("\" +", "\n"),
    ("\"", " "),
    (">", " "),
    ("\u{2013}", "-"),
    ("\u{2014}", "-"),
];

/// Every block in the text. What lies between them is ignored.
pub fn blocks(text: &str) -> Result<Vec<Block>> {
    if !text.contains("BEGIN") {
        return Ok(Vec::new());
    }
    restored(text).split("-BEGIN ").skip(1).map(block).collect()
}

/// The bytes of a public key that is one undamaged block, with nothing around it.
pub fn plain_public_key(input: &[u8]) -> Option<Buffer> {
    let rest = input.trim_ascii().strip_prefix(b"-----BEGIN PUBLIC KEY-----")?;
    let body = str::from_utf8(rest.strip_suffix(b"-----END PUBLIC KEY-----")?).ok()?;
    let mut digits = Text::new(String::with_capacity(body.len()));
    digits.extend(body.lines());
    super::strict_base64(digits.as_bytes()).filter(|bytes| !bytes.is_empty())
}

/// Whether the text is one block of these bytes under this label, and nothing else.
pub fn is_only(text: &str, label: &str, bytes: &[u8]) -> bool {
    let plain = |c: char| match c {
        // Base64url writes `+` as `-`, and `/` as `_`. Its `-` cannot be told from the dashes of
        // the BEGIN and END lines, so `+` and `-` are both left out of the comparison.
        '+' | '-' | '=' => None,
        '_' => Some('/'),
        _ => Some(c).filter(|&c| !is_blank(c)),
    };
    let strict = encode(label, bytes);
    restored(text).chars().filter_map(plain).eq(strict
        .iter()
        .copied()
        .map(char::from)
        .filter_map(plain))
}

fn restored(text: &str) -> Text {
    let text = Text::new(text.replace('\u{a0}', " "));
    DAMAGE.iter().fold(text, |text, (damaged, restored)| Text::new(text.replace(damaged, restored)))
}

fn block(text: &str) -> Result<Block> {
    let (label, rest) = text.split_once('-').unwrap_or((text, ""));
    let label = excerpt(label.lines().next().unwrap_or_default().trim());
    let fault = |cause| invalid("PEM", format_args!("the {label} block {cause}"));
    let (body, _) =
        rest.split_once("-END ").ok_or_else(|| fault("has no END line; it is cut short"))?;
    let mut body = body.trim_matches('-');

    let mut encryption = None;
    if let Some((_, rest)) = body.split_once("DEK-Info:") {
        let (value, rest) = rest.trim_start().split_once(char::is_whitespace).unwrap_or_default();
        (encryption, body) = (Some(value.to_owned()), rest);
    }
    let bytes = super::base64(body)
        .ok_or_else(|| fault("is not base64; a character is wrong or missing"))?;
    Ok(Block { label, encryption, bytes })
}

/// One block, in lines of `width` digits.
pub fn encode_in_lines(label: &str, bytes: &[u8], width: usize) -> Buffer {
    let digits = Text::new(Base64::encode_string(bytes));
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} {label}-----"));
    let lines = [begin.as_bytes()].into_iter().chain(digits.as_bytes().chunks(width));
    lines.chain([end.as_bytes(), b""]).collect::<Vec<_>>().join(&b'\n').into()
}

/// One block in the strict form of RFC 7468, with lines of 64 digits.
pub fn encode(label: &str, bytes: &[u8]) -> Buffer {
    encode_in_lines(label, bytes, 64)
}
