//! Telling text that spells out bytes, as a key does, from words and figures.

/// The bytes of the shortest key, secp112r1's.
const KEY_BYTES: usize = 14;
/// Those bytes in base64, and in hex with a few digits lost.
const KEY_IN_BASE64: usize = 19;
const KEY_IN_HEX: usize = 24;

/// Whether the whole text is one number in hex, or one word of base64.
pub fn is_encoded(text: &str) -> bool {
    let text = text.trim();
    let is_hex = |word: &str| word.trim_start_matches("0x").chars().all(|c| c.is_ascii_hexdigit());
    let has_both_cases = text.contains(char::is_uppercase) && text.contains(char::is_lowercase);
    (!text.is_empty() && text.split_whitespace().all(is_hex))
        || (text.len() >= KEY_IN_BASE64 && text.chars().all(is_base64) && has_both_cases)
}

/// Whether some part of the text is PEM's armour, or as many encoded bytes as a key has.
pub fn has_encoded_bytes(text: &str) -> bool {
    ["-----BEGIN", "-----END"].iter().any(|armor| text.contains(armor))
        || text.split(|c: char| !c.is_ascii_alphanumeric()).any(is_long_number)
        || text.split(|c| !is_base64(c)).any(is_random_base64)
        || has_byte_list(text)
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '-' | '_' | '=')
}

/// In decimal, hex, base32 or base58.
fn is_long_number(word: &str) -> bool {
    word.len() >= KEY_IN_HEX && word.contains(|c: char| c.is_ascii_digit())
}

/// Paths and names have base64's alphabet too, but few capitals. Random bytes give 26 in 64 of each
/// case, and about one 32-byte key in 100,000 has less than an eighth.
fn is_random_base64(word: &str) -> bool {
    let is_common = |case: fn(&u8) -> bool| word.bytes().filter(case).count() >= word.len() / 8;
    word.len() >= KEY_IN_BASE64
        && is_common(u8::is_ascii_uppercase)
        && is_common(u8::is_ascii_lowercase)
}

/// Bytes one by one, as in source code, JSON, or the `3f:a0:` of OpenSSL's listings.
fn has_byte_list(text: &str) -> bool {
    let is_byte = |word: &str| {
        let digits = word.strip_prefix("0x").or(word.strip_prefix('x')).unwrap_or(word);
        (digits.len() == 2 && u8::from_str_radix(digits, 16).is_ok())
            || word.parse::<u8>().is_ok()
            || word.parse::<i8>().is_ok()
    };
    let is_separator = |c: char| c.is_whitespace() || ",:\\()[]{}\"'".contains(c);
    let mut words = text.split(is_separator).filter(|word| !matches!(*word, "" | "byte"));
    let mut run = 0;
    words.any(|word| {
        run = if is_byte(word) { run + 1 } else { 0 };
        run >= KEY_BYTES
    })
}
