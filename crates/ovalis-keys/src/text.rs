//! Text from files: decoding it, and making it safe to show.

use zeroize::Zeroizing;

/// A string that may be secret, wiped on drop.
pub(crate) type Text = Zeroizing<String>;

/// The bytes read as UTF-8, or as UTF-16 after a byte-order mark. A byte that does not fit, such as
/// a Latin-1 letter in a name above a PEM block, becomes U+FFFD.
pub(crate) fn characters(bytes: &[u8]) -> Text {
    Text::new(encoding_rs::UTF_8.decode(bytes).0.into_owned())
}

/// Whether the file holds only white space or a byte-order mark, as editors save an empty file.
pub(crate) fn is_empty(bytes: &[u8]) -> bool {
    characters(bytes).chars().all(is_blank)
}

/// The text of a file, or `None` if the file is empty or binary, as a DER or raw key is.
pub(crate) fn decode(bytes: &[u8]) -> Option<Text> {
    let mut text = characters(bytes);
    // Text may end with a C string's terminator, or with DOS's end-of-file mark.
    let len = text.trim_end_matches(['\0', '\x1a']).len();
    text.truncate(len);

    let has_controls = text.chars().any(|c| c.is_control() && !c.is_ascii_whitespace());
    // A short raw key may have no control code by chance, but about half its bytes are not ASCII.
    // So a short text must be all ASCII, and a longer one three quarters.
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

/// The first 40 characters of a user's text, made printable, to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", printable(&text[..end])),
        None => printable(text),
    }
}

/// A name without case or punctuation, for comparing.
pub(crate) fn spelling(name: &str) -> String {
    ovalis_names::fold(name).collect()
}
