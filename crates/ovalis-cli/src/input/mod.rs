//! The KEY, SIG and FILE arguments: a path, `-`, or `hex:...`.

mod bounded;
mod spool;

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ovalis::Hash;
use ovalis_keys::{Algorithm, Buffer, Digest, Message, Reader, armor, limits};

/// A message up to this size is held in memory, where a failed check can be diagnosed.
const HELD_MESSAGE: usize = 1 << 20;

/// The canonical paths of the files that this run has read keys from.
static KEY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Where bytes come from. Use it as the type of a `clap` argument.
#[derive(Clone)]
pub enum Input {
    File(PathBuf),
    Stdin,
    Hex(String),
}

impl From<OsString> for Input {
    fn from(argument: OsString) -> Self {
        match argument.to_str().map(|text| (text, text.strip_prefix("hex:"))) {
            Some(("-", _)) => Self::Stdin,
            Some((_, Some(digits))) => Self::Hex(digits.to_owned()),
            _ => Self::File(argument.into()),
        }
    }
}

/// Names the input without showing what may be a secret.
impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) if is_pasted_content(path) => f.write_str("the argument"),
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

    /// Notes that it is a key, which no result may replace: a bare one cannot be told by its bytes.
    pub fn mark_as_key(&self) {
        if let (Self::File(path), Ok(mut files)) = (self, KEY_FILES.lock()) {
            files.extend(path.canonicalize());
        }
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
            Self::File(path) if is_pasted_content(path) => {
                bail!(
                    "an argument is not a file; put hex: before hex digits, and other text in a file"
                )
            }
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

/// Whether the file, whose path is canonical, is known to hold a key.
pub fn holds_key(path: &Path) -> bool {
    KEY_FILES.lock().is_ok_and(|files| files.iter().any(|file| file == path))
        || Input::File(path.into()).read(limits::KEY_FILE).is_ok_and(|old| Reader::recognizes(&old))
}

/// Whether a key itself stands where its path belongs.
fn is_pasted_content(path: &Path) -> bool {
    let text = path.to_string_lossy();
    let is_hex = text.len() >= 16 && armor::number_from_hex(&text).is_ok();
    (is_hex || text.contains("-----BEGIN") || text.starts_with('{')) && !path.exists()
}
