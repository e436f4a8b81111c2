//! A key that stands on the command line where a path or a name belongs.

use std::collections::HashSet;
use std::path::Path;

use ovalis_keys::text::printable;

use super::encoded::{has_encoded_bytes, is_encoded};

/// So many characters in a row from an argument are taken as a quotation of it.
const QUOTATION: usize = 16;

/// Whether the argument may be a key itself. What exists, has a file's extension, or lies in a
/// folder that exists, is a path.
pub fn is_pasted(argument: &Path) -> bool {
    let text = argument.to_string_lossy();
    let has_extension = argument.extension().is_some_and(|extension| {
        (1..=8).contains(&extension.len())
            && extension.as_encoded_bytes().iter().all(u8::is_ascii_alphanumeric)
    });
    // One key in 64 starts with a slash, so the root does not count.
    let is_in_folder = argument.parent().is_some_and(|up| up.parent().is_some() && up.is_dir());
    let is_key = (text.len() >= QUOTATION && is_encoded(&text)) || has_encoded_bytes(&text);
    (is_key || text.starts_with('{')) && !(has_extension || is_in_folder || argument.exists())
}

/// The message without what it quotes from arguments that may be keys, be that all or a part.
pub fn without_secrets(message: &str) -> String {
    let message: Vec<char> = message.chars().collect();
    let folded: Vec<char> = message.iter().map(char::to_ascii_lowercase).collect();
    let mut is_hidden = vec![false; message.len()];
    for secret in secret_arguments().flat_map(|secret| [printable(&secret), secret]) {
        let secret: Vec<char> = secret.to_ascii_lowercase().chars().collect();
        let len = secret.len().min(QUOTATION);
        let pieces: HashSet<_> = secret.windows(len).collect();
        for (at, _) in folded.windows(len).enumerate().filter(|(_, piece)| pieces.contains(piece)) {
            is_hidden[at..at + len].fill(true);
        }
    }
    let mut safe = String::new();
    for (at, &c) in message.iter().enumerate() {
        if !is_hidden[at] {
            safe.push(c);
        } else if at == 0 || !is_hidden[at - 1] {
            safe += "[hidden]";
        }
    }
    safe
}

fn secret_arguments() -> impl Iterator<Item = String> {
    std::env::args_os().skip(1).filter_map(|argument| {
        let argument = argument.to_string_lossy();
        let is_option = |name: &str| {
            name.starts_with("--") && name.chars().all(|c| c == '-' || c.is_ascii_lowercase())
        };
        let value = match argument.split_once('=') {
            Some((name, value)) if is_option(name) => value,
            _ => &argument,
        };
        let is_hex = value.split_once("hex:").is_some_and(|(_, digits)| !digits.is_empty());
        (is_hex || is_pasted(value.as_ref())).then(|| value.to_owned())
    })
}
