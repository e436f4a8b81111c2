//! Text from files: decoding it, and making it safe to show.

use zeroize::Zeroizing;

/// A string that may be secret, wiped on drop.
pub(crate) type Text = Zeroizing<String>;

/// UTF-8, or UTF-16 with a byte-order mark. Stray bytes of an older code page, as in a name above
/// a PEM block, become U+FFFD.
pub(crate) fn characters(bytes: &[u8]) -> Option<Text> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, []) = bytes.as_chunks() else { return None };
        String::from_utf16(&Zeroizing::new(pairs.iter().copied().map(unit).collect::<Vec<_>>()))
            .ok()
    };
    Some(Text::new(match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }))
}

/// Whether there is nothing but what an editor saves for an empty file.
pub(crate) fn is_empty(bytes: &[u8]) -> bool {
    characters(bytes).is_some_and(|text| text.chars().all(is_blank))
}

/// The first line of a password file, without its line end or byte-order mark.
#[doc(hidden)]
pub fn first_line(bytes: &[u8]) -> crate::Buffer {
    let is_marked = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0xef, 0xbb, 0xbf, ..]);
    let text = is_marked.then(|| characters(bytes)).flatten();
    let bytes = text.as_ref().map_or(bytes, |text| text.as_bytes());
    let line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.strip_suffix(b"\r").unwrap_or(line).to_vec().into()
}

/// The same as OpenSSL reads it: a C string up to the first LF, with any mark and CR left in.
#[doc(hidden)]
pub fn first_line_as_openssl(bytes: &[u8]) -> crate::Buffer {
    bytes.split(|&byte| matches!(byte, 0 | b'\n')).next().unwrap_or_default().to_vec().into()
}

/// The text in UTF-8, or in UTF-16 with a byte-order mark, unless the bytes are binary.
pub(crate) fn decode(bytes: &[u8]) -> Option<Text> {
    let mut text = characters(bytes)?;
    // A C string's terminator, and DOS's end-of-file mark.
    let len = text.trim_end_matches(['\0', '\x1a']).len();
    text.truncate(len);

    let has_controls = text.chars().any(|c| c.is_control() && !c.is_ascii_whitespace());
    // Half of random bytes are not ASCII, and a short key may well have no control code.
    let foreign = text.chars().filter(|&c| !c.is_ascii() && !is_blank(c)).count();
    let is_text = !has_controls && (foreign == 0 || (text.len() > 128 && 4 * foreign < text.len()));
    (is_text && !text.trim().is_empty()).then_some(text)
}

/// White space, including the invisible kinds that come with text copied from a page.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}

/// The text with control codes, line breaks and direction marks written as escapes, so that it
/// cannot move the cursor or reorder a line.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let steers = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || steers {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// The start of a user's text, to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", printable(&text[..end])),
        None => printable(text),
    }
}

/// Letters and digits in lower case, to compare names however they are spelt. Crypto++ is `cryptopp`.
#[doc(hidden)]
pub fn spelling(name: &str) -> String {
    name.to_lowercase().replace("++", "pp").replace(|c: char| !c.is_alphanumeric(), "")
}
