//! Hex, and the array literals of programming languages.

use super::Armor;
use crate::error::invalid;
use crate::text::{Text, is_blank};
use crate::{Buffer, Error, Result};

fn without_prefix(group: &str) -> Option<&str> {
    group.strip_prefix("0x").or(group.strip_prefix("0X")).or(group.strip_prefix("\\x"))
}

pub fn hex(text: &str) -> Result<(Armor, Buffer)> {
    let groups = || {
        let groups = text.split(|c| is_blank(c) || matches!(c, ':' | ',' | '-' | '_'));
        let groups = groups.flat_map(|group| group.split("\\x"));
        groups.map(|group| without_prefix(group).unwrap_or(group)).filter(|group| !group.is_empty())
    };
    if let Some(stray) = groups().flat_map(str::chars).find(|c| !c.is_ascii_hexdigit()) {
        return Err(invalid("hex", format_args!("{stray:?} is not a hex digit")));
    }
    if text.trim_start().starts_with('-') {
        return Err(invalid("hex", "it is a negative number"));
    }
    // In `4:a:1f` each group is a byte.
    let is_bytewise = groups().nth(1).is_some() && groups().all(|group| group.len() <= 2);
    let is_odd = !is_bytewise && groups().map(str::len).sum::<usize>() % 2 == 1;

    let mut digits = Text::new(String::with_capacity(2 * text.len() + 1));
    digits.extend(is_odd.then_some('0'));
    for group in groups() {
        digits.extend((is_bytewise && group.len() == 1).then_some('0'));
        digits.push_str(group);
    }
    let bytes = base16ct::mixed::decode_vec(&*digits).map_err(|cause| invalid("hex", cause))?;
    Ok((if is_odd { Armor::OddHex } else { Armor::Hex }, bytes.into()))
}

pub fn is_array(text: &str) -> bool {
    text.contains(['{', '[']) || text.contains("(byte)")
}

/// The bytes of `{ 0x04, (byte) 0xab, -3, 200 }`, alone or in a declaration.
pub fn array(source: &str) -> Result<Buffer> {
    let code = without_comments(source);
    let value = code.split_once('=').map_or(code.as_str(), |(_, value)| value);
    let (open, close) = if value.contains('{') { ('{', '}') } else { ('[', ']') };
    let items = match value.split_once(open) {
        None => value,
        // The list is one of several settings, as a curve file's polynomial is, and so is no key.
        Some((before, _)) if open == '[' && before.contains('=') => {
            return Err(invalid("array", "it has several assignments; keep one"));
        }
        Some((_, rest)) => {
            let (items, after) =
                rest.split_once(close).ok_or_else(|| invalid("array", "it is not closed"))?;
            if after.contains(open) {
                return Err(Error::Ambiguous("it has several arrays; keep one".into()));
            }
            items
        }
    };
    let items = Text::new(items.replace("(byte)", " "));
    let items = || items.split(|c| is_blank(c) || c == ',').filter(|item| !item.is_empty());

    let mut bytes = Buffer::new(Vec::with_capacity(items().count()));
    for (position, item) in (1..).zip(items()) {
        let fault = || {
            invalid("array", format_args!("item {position} is not a byte in decimal or with 0x"))
        };
        bytes.push(byte(item).ok_or_else(fault)?);
    }
    Ok(bytes)
}

/// A literal from -128 to 255. With a leading zero it could be octal or hex, so it is refused.
fn byte(item: &str) -> Option<u8> {
    let item = item.trim_end_matches("u8").trim_end_matches(['u', 'U', '_']);
    let (sign, magnitude) = item.strip_prefix('-').map_or((1, item), |rest| (-1, rest));
    let magnitude = match without_prefix(magnitude) {
        Some(digits) => u8::from_str_radix(digits, 16).ok()?,
        None if magnitude.len() > 1 && magnitude.starts_with('0') => return None,
        None => magnitude.parse().ok()?,
    };
    let value = sign * i16::from(magnitude);
    (value >= -128).then_some(value as u8)
}

fn without_comments(mut source: &str) -> Text {
    let mut code = Text::new(String::with_capacity(source.len()));
    while let Some((before, after)) = source.split_once('/') {
        code.push_str(before);
        let (end, stand_in) = match after.chars().next() {
            Some('/') => ("\n", ' '),
            Some('*') => ("*/", ' '),
            _ => ("", '/'),
        };
        code.push(stand_in);
        source = after.split_once(end).map_or("", |(_, rest)| rest);
    }
    code.push_str(source);
    code
}
