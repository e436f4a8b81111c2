//! The KEY, SIG and FILE arguments: a path, `-`, or `hex:...`.

mod bounded;
mod encoded;
mod pasted;
mod spool;

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ovalis::Hash;
use ovalis_keys::{Algorithm, Buffer, Digest, Message, armor, limits};

pub use self::encoded::{has_encoded_bytes, is_encoded};
pub use self::pasted::without_secrets;

/// A message up to this size is held in memory, where a failed check can be diagnosed.
const HELD_MESSAGE: usize = 1 << 20;

/// Where bytes come from. Use it as the type of a `clap` argument.
#[derive(Clone)]
pub enum Input {
    File(PathBuf),
    Stdin,
    Hex(String),
    /// What may be a key itself, in place of a path.
    Pasted,
}

impl From<OsString> for Input {
    fn from(argument: OsString) -> Self {
        match argument.to_str().map(|text| (text, text.strip_prefix("hex:"))) {
            Some(("-", _)) => Self::Stdin,
            Some((_, Some(digits))) => Self::Hex(digits.to_owned()),
            _ if pasted::is_pasted(argument.as_ref()) => Self::Pasted,
            _ => Self::File(argument.into()),
        }
    }
}

/// Names the input without showing what may be a secret.
impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pasted => f.write_str("the argument"),
            Self::File(path) => path.display().fmt(f),
            Self::Stdin => f.write_str("standard input"),
            Self::Hex(_) => f.write_str("the hex: argument"),
        }
    }
}

impl Input {
    /// Whether it is a regular file, which has a length and can be read again.
    pub fn is_file(&self) -> bool {
        matches!(self, Self::File(path) if path.is_file())
    }

    /// All the bytes, unless there are more than `limit`. An error names the input.
    pub fn read(&self, limit: usize) -> Result<Buffer> {
        let file = if let Self::File(path) = self { path.metadata().ok() } else { None };
        let bytes = match file.filter(|file| file.is_file()) {
            Some(file) if file.len() > limit as u64 => Err(ovalis_keys::Error::TooLarge(limit)),
            Some(file) => bounded::read(self.open()?, limit, file.len() as usize),
            None => spool::read(self.open()?, limit),
        };
        bytes.with_context(|| self.to_string())
    }

    /// As `read`, with `advice` after the refusal of too many bytes.
    pub fn read_or_advise(&self, limit: usize, advice: &str) -> Result<Buffer> {
        self.read(limit).map_err(|error| match error.downcast_ref() {
            Some(ovalis_keys::Error::TooLarge(_)) => anyhow!("{error:#} {advice}"),
            _ => error,
        })
    }

    /// The bytes of an optional argument, exactly as they are. Without it there are none.
    pub fn read_if_given(input: Option<&Self>) -> Result<Buffer> {
        input.map_or(Ok(Buffer::default()), |input| input.read(limits::KEY_FILE))
    }

    /// Passes the content of a key or curve file to a reader that removes text armour. A `hex:`
    /// argument stays text, so that it is decoded exactly once.
    pub fn parse<T>(&self, reader: impl FnOnce(&[u8]) -> ovalis_keys::Result<T>) -> Result<T> {
        let result = match self {
            Self::Hex(digits) => {
                armor::number_from_hex(digits).and_then(|_| reader(digits.as_bytes()))
            }
            _ => reader(&self.read(limits::KEY_FILE)?),
        };
        result.with_context(|| self.to_string())
    }

    /// The digest that it holds, as bytes or as text. A `hex:` argument is decoded exactly once.
    pub fn digest(
        &self,
        named: Option<Hash>,
        algorithm: &Algorithm,
    ) -> Result<(Vec<u8>, Option<Hash>)> {
        let bytes = self.read_or_advise(limits::KEY_FILE, "for a digest; leave out --prehashed")?;
        if let Self::Hex(_) = self {
            return Ok((bytes.to_vec(), named));
        }
        let digest = Digest::read(&bytes, named, algorithm).with_context(|| self.to_string())?;
        Ok((digest.bytes, digest.hash))
    }

    /// Passes the input on as a message of any length.
    pub fn with_message<T>(
        &self,
        operation: impl FnOnce(Message) -> ovalis_keys::Result<T>,
    ) -> Result<T> {
        let mut source = self.open()?;
        let head =
            bounded::read_up_to(&mut source, HELD_MESSAGE).with_context(|| self.to_string())?;
        let result = if head.len() < HELD_MESSAGE {
            operation(Message::Bytes(&head))
        } else {
            operation(Message::Stream(&mut head.chain(source)))
        };
        match result {
            Err(ovalis_keys::Error::Io(cause)) => Err(cause).context(self.to_string()),
            other => Ok(other?),
        }
    }

    /// The bytes as a stream, for input that is handled in constant memory.
    pub fn open(&self) -> Result<Box<dyn Read + Send>> {
        static STDIN_TAKEN: AtomicBool = AtomicBool::new(false);

        Ok(match self {
            Self::Pasted => bail!(
                "an argument is not a file; put hex: before hex digits, and other text in a file"
            ),
            Self::File(path) => {
                ensure!(!path.is_dir(), "{self} is a folder; name a file");
                Box::new(File::open(path).with_context(|| format!("cannot read {self}"))?)
            }
            Self::Stdin => {
                ensure!(
                    !STDIN_TAKEN.swap(true, Relaxed),
                    "only one argument can be -; put the other in a file"
                );
                Box::new(io::stdin())
            }
            Self::Hex(digits) => Box::new(io::Cursor::new(
                armor::from_hex(digits).with_context(|| self.to_string())?,
            )),
        })
    }
}
