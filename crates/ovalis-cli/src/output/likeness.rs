//! Telling what may be a key, though no reader takes it: a bare, damaged or foreign one.

use std::ops::RangeInclusive;

use ovalis::int::MAX_FIELD_BITS;
use ovalis::{Point, catalog};
use ovalis_keys::armor;

use crate::input::{has_encoded_bytes, is_encoded};

/// From the shortest scalar, secp112r1's, to the longest point.
const BARE_KEY_LEN: RangeInclusive<usize> = 14..=1 + 2 * MAX_FIELD_BITS.div_ceil(8);

const MAGIC_NUMBERS: [&[u8]; 8] = [
    b"\xfe\xed\xfe\xed", // Java's JKS
    b"\xce\xce\xce\xce", // Java's JCEKS
    b"\x1e\xf1\xb5\xb0", // Microsoft's PVK
    b"\x07\x02\x00\x00", // Microsoft's PRIVATEKEYBLOB
    b"openssh-key-v1",
    b"Salted__",        // OpenSSL's enc
    b"(11:private-key", // GnuPG's agent
    b"(21:protected-private-key",
];

/// Words that mark the encoded bytes after them as a key.
const LABELS: [&str; 6] = ["cipher", "key", "priv", "scalar", "secret", "seed"];
/// The bytes of a label, and of enough of its value to tell.
const LABELLED_LEN: usize = 64;

/// Unless it `may_be_bare`, bytes with no structure are not taken for a key.
pub fn is_like_a_key(bytes: &[u8], may_be_bare: bool) -> bool {
    let is_key = |bytes: &[u8]| is_container(bytes) || (may_be_bare && is_bare_key(bytes));
    let text = String::from_utf8_lossy(bytes);
    let is_unprintable = |c: char| c == '\u{fffd}' || (c.is_control() && !c.is_ascii_whitespace());
    let is_words =
        !text.contains(is_unprintable) && !is_encoded(&text) && text.contains(char::is_whitespace);
    // Words are often valid base64 too, so of such text only an array is decoded.
    match armor::remove(bytes).filter(|_| !is_words || text.starts_with('[')) {
        Some(decoded) => is_key(&decoded),
        None if is_words => is_container(bytes) || is_in_text(&text),
        None => is_key(bytes) || is_in_text(&text),
    }
}

/// Only the start counts, so that a file that was cut short is known too.
fn is_container(bytes: &[u8]) -> bool {
    // A version starts PKCS#1, #8 and #12 and SEC 1; an algorithm starts SPKI and encrypted PKCS#8.
    let is_der_key = in_sequence(bytes).is_some_and(|content| {
        matches!(content, [0x02, 0x01, 0..=3, ..])
            || matches!(in_sequence(content), Some([0x06, ..]))
    });
    // RFC 9580, 5.5.1.3: a secret-key packet's tag and length, its version, and a time.
    let is_openpgp_key = matches!(
        bytes,
        [0x94 | 0xc5, _, 4..=6, _, _, _, _, 17..=28, ..]
            | [0x95 | 0xc5, _, _, 4..=6, _, _, _, _, 1..=28, ..]
    );
    is_der_key || is_openpgp_key || MAGIC_NUMBERS.iter().any(|magic| bytes.starts_with(magic))
}

/// What follows the tag and length of a BER `SEQUENCE`.
fn in_sequence(bytes: &[u8]) -> Option<&[u8]> {
    match bytes {
        [0x30, ..=0x80, content @ ..] => Some(content),
        [0x30, form @ 0x81..=0x84, rest @ ..] => rest.get(usize::from(form - 0x80)..),
        _ => None,
    }
}

fn is_bare_key(bytes: &[u8]) -> bool {
    BARE_KEY_LEN.contains(&bytes.len()) && !is_der_signature(bytes) && !is_message(bytes)
}

/// `SEQUENCE { r INTEGER, s INTEGER }`, and nothing more.
fn is_der_signature(bytes: &[u8]) -> bool {
    let Some([0x02, r_len, rest @ ..]) = in_sequence(bytes) else { return false };
    let s = rest.get(usize::from(*r_len)..);
    matches!(s, Some([0x02, s_len, s @ ..]) if s.len() == usize::from(*s_len))
}

/// A point and more, as ECIES and HPKE write. A point and a scalar are Apple's form of a key.
fn is_message(bytes: &[u8]) -> bool {
    catalog::all().any(|curve| {
        bytes.split_at_checked(1 + 2 * curve.field_bytes()).is_some_and(|(point, rest)| {
            ![0, curve.scalar_bytes()].contains(&rest.len())
                && Point::from_sec1(curve, point).is_ok()
        })
    })
}

/// Reports hold hashes and ATRs, so encoded bytes count only in source code, on a line of their
/// own, or after a label.
fn is_in_text(text: &str) -> bool {
    let heading = text.lines().next().unwrap_or_default();
    if heading.contains("written by ovalis") {
        return heading.contains(" key for ");
    }
    let is_labelled = |(at, _)| {
        let value = &text[at..text.floor_char_boundary(at + LABELLED_LEN)];
        value.lines().next().is_some_and(has_encoded_bytes)
    };
    let lower_case = text.to_ascii_lowercase();
    let is_alone = |line: &str| !line.trim().contains([' ', ',', '"']) && has_encoded_bytes(line);
    LABELS.iter().any(|label| lower_case.match_indices(label).any(is_labelled))
        || text.lines().any(is_alone)
        || text.split(['{', '[']).skip(1).any(starts_with_hex_bytes)
}

fn starts_with_hex_bytes(array: &str) -> bool {
    let is_byte =
        |item: &&str| item.trim().rsplit_once("0x").is_some_and(|(_, hex)| hex.len() == 2);
    array.split([',', '}', ']']).take_while(is_byte).count() >= *BARE_KEY_LEN.start()
}
