//! A line's key as it is written, and the reader for it.

use std::borrow::Cow;

use ovalis::{Curve, Hash};

use crate::{Algorithm, Error, Reader, Result, curves};

/// The length up to which a key's text is its name.
const LONGEST_NAME: usize = 512;

pub struct KeyText<'a> {
    /// The JSON of the line's `key`.
    pub json: Option<&'a str>,
    /// The line's `curve`.
    pub curve: Option<Cow<'a, str>>,
}

impl KeyText<'_> {
    /// What a key is remembered by, written to `storage`: its text and its curve's name, or the
    /// digest of those if they are long. `None` if the line has no key.
    pub fn name<'s>(&self, storage: &'s mut Vec<u8>) -> Option<&'s [u8]> {
        // JSON is not empty and has no zero byte, so the parts and the two kinds of name stay apart.
        let parts = [self.json?, "\0", self.curve.as_deref().unwrap_or("\0")];
        storage.clear();
        parts.iter().for_each(|part| storage.extend(part.as_bytes()));
        if storage.len() > LONGEST_NAME {
            *storage = [&[0], &Hash::SHA256.digest(storage)[..]].concat();
        }
        Some(storage)
    }

    /// What a file with the key would hold.
    pub fn content(&self) -> Cow<'_, str> {
        let json = self.json.unwrap_or_default();
        match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(text) if !text.contains('\\') => unprefixed(text).into(),
            Some(_) if let Ok(text) = serde_json::from_str::<String>(json) => {
                unprefixed(&text).to_owned().into()
            }
            // A JWK or an array of bytes.
            _ => json.into(),
        }
    }
}

/// As on the command line, hex may have `hex:` in front.
pub fn unprefixed(text: &str) -> &str {
    text.strip_prefix("hex:").unwrap_or(text)
}

/// A reader for each `curve` that the lines of a chunk have had. Finding a curve by its name takes
/// longer than reading a key.
pub struct Readers<'a> {
    of_batch: Option<&'a Curve>,
    known: Vec<(Option<&'a str>, Reader)>,
}

impl<'a> Readers<'a> {
    pub fn new(of_batch: Option<&'a Curve>) -> Self {
        Self { of_batch, known: Vec::new() }
    }

    pub fn of(&mut self, key: &'a KeyText) -> Result<&Reader> {
        let name = key.curve.as_deref();
        let found = self.known.iter().position(|(known, _)| *known == name);
        let index = found.unwrap_or(self.known.len());
        if found.is_none() {
            self.known.push((name, Reader::new().with_curve(self.curve(name)?)));
        }
        Ok(&self.known[index].1)
    }

    /// A line may name a curve only where the batch has none, or has the same.
    fn curve(&self, name: Option<&str>) -> Result<Option<Curve>> {
        match (name.map(curves::named).transpose()?, self.of_batch) {
            (Some(named), Some(own))
                if Algorithm::on(named.clone()) != Algorithm::on(own.clone()) =>
            {
                let (named, own) = (curves::label(&named), curves::label(own));
                Err(Error::Unsuitable(format!("its curve is {named}, and the batch's is {own}")))
            }
            (named, own) => Ok(named.or_else(|| own.cloned())),
        }
    }
}
