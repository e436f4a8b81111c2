//! Bytes to text, and names as people spell them.

use std::borrow::Cow;

/// The text of a file in UTF-8, in UTF-16 with a byte-order mark, or in Windows-1252, which is what
/// Excel's "CSV" is. A statistical detector does not serve: it takes a column in "µs" for Big5.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => text,
        _ => encoding_rs::WINDOWS_1252.decode(bytes).0,
    }
}

/// The lines that are not blank, trimmed, whichever system ended them.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}

/// A name without case or punctuation, for comparing. A device's name may be in any alphabet.
pub(crate) fn fold(name: &str) -> String {
    ovalis_names::fold(&name.to_lowercase()).collect()
}

/// Whether the character can move a cursor or reorder a line: a control code or a direction mark.
pub(crate) fn steers(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}')
}

/// Text from a file as one line, without control or direction codes.
pub(crate) fn one_line(text: &str) -> String {
    let gap = |c: char| c.is_whitespace() || steers(c);
    text.split(gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The same, cut to 120 characters.
pub(crate) fn label(text: &str) -> String {
    one_line(&text[..text.floor_char_boundary(4096)]).chars().take(120).collect()
}

/// A name in quotes, for a message. A name of 22 characters or more is not shown, since it could be
/// a 128-bit key in base64 that was given by mistake.
pub(crate) fn quoted(name: &str) -> String {
    if name.chars().count() < 22 { format!("'{}'", one_line(name)) } else { "'...'".into() }
}

/// "; did you mean …?" for the candidate nearest to `name`, or nothing if none is near.
pub(crate) fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let name = fold(&label(name));
    let scored = candidates.into_iter().map(|c| (strsim::jaro_winkler(&name, &fold(c)), c));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, nearest)) if score > 0.8 => format!("; did you mean '{nearest}'?"),
        _ => String::new(),
    }
}
