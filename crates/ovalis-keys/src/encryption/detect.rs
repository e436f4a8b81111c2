//! Finding a message's scheme by trying each with the private key.

use ovalis::DecryptionFault;
use ovalis::ecies::{Dialect, Iv, PRESETS};

use super::{Inputs, Scheme, or_unarmored};
use crate::{Buffer, Error, Operation, PrivateKey, Result};

/// A plaintext, and the schemes that give it.
#[non_exhaustive]
pub struct Detected {
    /// Their names. Several libraries have the same bytes.
    pub names: Vec<String>,
    /// The first of them.
    pub scheme: Scheme,
    /// The plaintext.
    pub plaintext: Buffer,
}

impl PrivateKey {
    /// Tries every named scheme that takes these inputs. Only a verified tag is a match.
    ///
    /// If schemes match with different plaintexts, even as what is left of a longer message, the
    /// error has their names and nothing else: to read a block cipher's message as XOR gives away
    /// its key.
    ///
    /// This is a diagnostic. A service must fix its scheme, or it is as weak as the weakest.
    pub fn detect_scheme(&self, message: &[u8], inputs: &Inputs) -> Result<Detected> {
        let usual = Scheme::default_under(&self.algorithm(), self.restrictions);
        self.restrictions.check(Operation::Decrypt, usual.method())?;
        or_unarmored(message, |bytes| self.detect_in_bytes(bytes, inputs))
    }

    fn detect_in_bytes(&self, message: &[u8], inputs: &Inputs) -> Result<Detected> {
        let (mut names, mut found, mut is_disputed) = (Vec::new(), None, false);
        for (name, scheme) in Scheme::all() {
            if scheme == Scheme::Nopad {
                continue;
            }
            match (self.decrypt_bytes(&scheme, message, inputs), &found) {
                (Ok(plaintext), None) => found = Some((scheme, plaintext)),
                (Ok(plaintext), Some((_, first))) => is_disputed |= plaintext != *first,
                (Err(_), _) => continue,
            }
            names.push(name);
        }
        let (scheme, plaintext) = found.ok_or_else(|| self.why_none(message, inputs))?;
        if let Scheme::Ecies(Dialect { mac: Some(mac), .. }) = scheme {
            let others =
                PRESETS.iter().filter(|preset| !names.iter().any(|name| name == preset.name));
            let rivals = others.filter(|preset| {
                let reading = self.open_remnant(preset.dialect, mac.tag_len, message, inputs);
                reading.is_some_and(|reading| !reading.starts_with(&plaintext))
            });
            let rivals: Vec<_> = rivals.map(|preset| preset.name.to_owned()).collect();
            is_disputed |= !rivals.is_empty();
            names.extend(rivals);
        }
        if is_disputed {
            return Err(Error::Ambiguous(format!(
                "the tag matches in schemes that give different plaintexts: {}",
                names.join(", ")
            )));
        }
        Ok(Detected { names, scheme, plaintext })
    }

    /// The message as one of this dialect from which something may be missing: the end of its tag,
    /// its IV, or blocks that were moved into the label. The last two spoil the padding, which
    /// then stays on.
    fn open_remnant(
        &self,
        mut dialect: Dialect,
        tag_len: usize,
        message: &[u8],
        inputs: &Inputs,
    ) -> Option<Buffer> {
        const BLOCK: usize = 16;
        let mac = dialect.mac.as_mut()?;
        mac.tag_len = mac.tag_len.min(tag_len);
        dialect.padding &= dialect.iv != Iv::Given && inputs.label.len() < BLOCK;
        if dialect.iv == Iv::Given {
            dialect.iv = Iv::Zero;
        }
        let mut inputs = *inputs;
        inputs.iv = &[];
        self.decrypt_bytes(&Scheme::Ecies(dialect), message, &inputs).ok()
    }

    fn why_none(&self, message: &[u8], inputs: &Inputs) -> Error {
        let with_iv = PRESETS.iter().filter(|preset| preset.dialect.iv == Iv::Given);
        let mut matches = with_iv.filter(|preset| {
            inputs.iv.is_empty()
                && self.open_remnant(preset.dialect, usize::MAX, message, inputs).is_some()
        });
        match matches.next() {
            Some(preset) => Error::NeedsIv(format!("the tag matches in {}, which", preset.name)),
            None => ovalis::Error::from(DecryptionFault::Mismatch).into(),
        }
    }
}
