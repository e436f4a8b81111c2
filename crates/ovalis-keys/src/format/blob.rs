//! Decodes a file's PEM, base64, hex or other text into the one or more byte strings that it holds.

use super::{jwk, ssh};
use crate::armor::{self, Armor, pem};
use crate::error::invalid;
use crate::{Buffer, Error, Result, limits, text};

#[derive(PartialEq)]
pub struct Blob {
    pub armor: Armor,
    /// That of a PEM block, and otherwise empty.
    pub label: String,
    /// The `DEK-Info` header of a PEM block.
    pub encryption: Option<String>,
    pub bytes: Buffer,
}

impl Blob {
    fn new(armor: Armor, bytes: Buffer) -> Self {
        Self { armor, label: String::new(), encryption: None, bytes }
    }
}

/// Formats that are recognised but not read: a string that marks each, and advice for the user.
const FOREIGN: [(&str, &str); 2] = [
    ("-BEGIN PGP ", "OpenPGP files; `gpg --export-ssh-key` gives a public key that can be read"),
    ("PuTTY-User-Key-File-", "PuTTY's key files; `puttygen -O private-openssh` converts them"),
];

/// The distinct byte strings in a file. It is an error if there are none.
pub fn split(input: &[u8]) -> Result<Vec<Blob>> {
    if input.len() > limits::KEY_FILE {
        return Err(Error::TooLarge(limits::KEY_FILE));
    }
    if let Some(blob) = plain(input) {
        return Ok(vec![blob]);
    }
    let blobs = match text::decode(input) {
        Some(text) => split_text(&text)?,
        None if text::is_empty(input) => Vec::new(),
        None => vec![Blob::new(Armor::Binary, input.to_vec().into())],
    };
    limits::check("blocks", blobs.len() as u64, limits::BLOCKS)?;
    let mut distinct = Vec::new();
    for blob in blobs {
        if !blob.bytes.is_empty() && !distinct.contains(&blob) {
            distinct.push(blob);
        }
    }
    if distinct.is_empty() { Err(invalid("input", "it is empty")) } else { Ok(distinct) }
}

/// The fast path for keys as programs write them. It gives what [`split_text`] would.
fn plain(input: &[u8]) -> Option<Blob> {
    if let Some(bytes) = pem::plain_public_key(input) {
        return Some(Blob { label: "PUBLIC KEY".into(), ..Blob::new(Armor::Pem, bytes) });
    }
    let hex = armor::plain_hex(input).map(|bytes| Blob::new(Armor::Hex, bytes));
    hex.or_else(|| armor::plain_base64(input).map(|bytes| Blob::new(Armor::Base64, bytes)))
}

fn split_text(text: &str) -> Result<Vec<Blob>> {
    if let Some((_, what)) = FOREIGN.iter().find(|(mark, _)| text.contains(mark)) {
        return Err(Error::Unsupported((*what).into()));
    }
    let braces = text.find('{').zip(text.rfind('}').or(text.len().checked_sub(1)));
    let json = braces.and_then(|(start, end)| text.as_bytes().get(start..=end)).unwrap_or_default();
    let blocks = pem::blocks(text)?.into_iter().map(|pem::Block { label, encryption, bytes }| {
        Blob { armor: Armor::Pem, label, encryption, bytes }
    });
    // Collect the keys of every format. A caller that wants one key must see them all, to notice if
    // they differ.
    let mut blobs: Vec<_> = blocks.collect();
    blobs.extend(jwk::is_key(json).then(|| Blob::new(Armor::Text, json.to_vec().into())));
    blobs.extend(ssh::public_keys(text)?.into_iter().map(|key| Blob::new(Armor::Text, key)));
    if blobs.is_empty() && json.starts_with(b"{") && json[1..].trim_ascii().starts_with(b"\"") {
        return Err(invalid("JWK", "it is JSON, but has no kty"));
    }
    if blobs.is_empty() {
        let (armor, bytes) = armor::decode(text)?;
        blobs.push(Blob::new(armor, bytes));
    }
    Ok(blobs)
}

#[test]
fn the_fast_path_agrees_with_the_slow_one() {
    let (rng, mut taken) = (&mut ovalis_testkit::SeededRng(1), 0);
    for len in (0..100).cycle().take(3000) {
        let bytes = rng.carry_prone_bytes(len);
        let block = String::from_utf8(pem::encode("PUBLIC KEY", &bytes).to_vec()).unwrap();
        let digits = block.lines().filter(|line| !line.starts_with('-')).collect();
        for mut text in [armor::to_hex(&bytes), block.replace('\n', "\r\n"), block, digits] {
            if rng.below(2) == 0 && !text.is_empty() {
                let (at, stray) = (rng.below(text.len()), b"=- \n\rAx/_:"[rng.below(10)]);
                text.replace_range(at..at + rng.below(2), &char::from(stray).to_string());
            }
            if let Some(blob) = plain(text.as_bytes()) {
                assert!(split_text(&text).unwrap() == [blob], "{text}");
                taken += 1;
            }
        }
    }
    assert!(taken > 5000);
}
