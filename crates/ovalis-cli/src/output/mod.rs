//! Results: to standard output, or atomically to a file.

#[cfg(windows)]
mod access_list;
mod draft;
mod file;
mod keep;
mod likeness;
mod names;
mod plan;
mod signals;

use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use ovalis_advisor::report::text_table as table;
use ovalis_keys::armor::to_hex;
use ovalis_keys::text::printable;
use ovalis_keys::{Buffer, Encoding, Key};

#[cfg(windows)]
pub use self::access_list::AccessList;
pub use self::file::Content;
pub use self::plan::check_arguments;

/// `-o` and `--force`. Flatten it into a command's arguments.
#[derive(clap::Args)]
#[group(skip)]
pub struct Output {
    /// Write the result to this file
    #[arg(short, long, value_name = "FILE", global = true, display_order = 800)]
    output: Option<PathBuf>,
    /// Overwrite what may be a key, an input or a read-only file
    #[arg(long, global = true, display_order = 801)]
    force: bool,
}

impl Output {
    fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    /// Whether the user allows destroying something.
    pub fn is_forced(&self) -> bool {
        self.force
    }

    /// Fails now if writing a key would, so that long work is not lost. [`check_arguments`] has
    /// done so for all other content.
    pub fn check_for_key(&self) -> Result<()> {
        self.path().map_or(Ok(()), |path| file::rehearse(path, Content::PublicKey, self.force))
    }

    /// Bytes exactly as they are.
    pub fn write(&self, bytes: &[u8], content: Content) -> Result<()> {
        if let Some(path) = self.path() {
            return file::write(path, bytes, content, self.force);
        }
        let mut stdout = io::stdout().lock();
        if content.is_secret() {
            file::make_private(&stdout).context("cannot write the result")?;
        }
        stdout.write_all(bytes).and_then(|()| stdout.flush()).context("cannot write the result")
    }

    /// A file beside the result, such as a page.
    pub fn also(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        anyhow::ensure!(path != "-", "standard output is for the result; name a file");
        file::write(path, bytes, Content::Ordinary, self.force)
    }

    /// A report. Control codes other than line feeds are escaped, and the last line is ended.
    pub fn text(&self, text: &str) -> Result<()> {
        let lines: String = text.lines().map(|line| printable(line) + "\n").collect();
        self.write(lines.as_bytes(), Content::Ordinary)
    }

    /// A report as JSON.
    pub fn json(&self, value: &impl serde::Serialize) -> Result<()> {
        self.json_as(value, Content::Ordinary)
    }

    /// The same, for a report that may hold a secret.
    pub fn json_as(&self, value: &impl serde::Serialize, content: Content) -> Result<()> {
        let mut safe = String::new();
        for c in serde_json::to_string_pretty(value)?.chars() {
            // Strings may still hold DEL, C1 codes and direction marks, all of one UTF-16 unit.
            if c > '~' && printable(&c.to_string()).starts_with('\\') {
                safe += &format!("\\u{:04x}", u32::from(c));
            } else {
                safe.push(c);
            }
        }
        self.write((safe + "\n").as_bytes(), content)
    }

    /// A report of any length. For a file it is first gathered in a nameless one.
    pub fn stream<T>(&self, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let Some(path) = self.path() else { return write(&mut io::stdout().lock()) };
        let mut spool = io::BufWriter::new(tempfile::tempfile()?);
        let result = write(&mut spool)?;
        spool.rewind()?;
        file::write(path, spool.get_mut(), Content::Ordinary, self.force)?;
        Ok(result)
    }
}

/// `-o`, `--force` and `--hex`, for a command whose result is bytes.
#[derive(clap::Args)]
#[group(skip)]
pub struct BinaryOutput {
    #[command(flatten)]
    pub plain: Output,
    /// Write a binary result as hex, as on a terminal
    #[arg(long, global = true, display_order = 802)]
    hex: bool,
}

impl BinaryOutput {
    /// Raw bytes in a pipe or a file, and hex on a terminal or with `--hex`.
    pub fn bytes(&self, bytes: &[u8], content: Content) -> Result<()> {
        if self.hex || (self.plain.path().is_none() && io::stdout().is_terminal()) {
            let digits = Buffer::new(to_hex(bytes).into_bytes());
            let line = Buffer::new([&digits, &b"\n"[..]].concat());
            return self.plain.write(&line, content);
        }
        self.plain.write(bytes, content)
    }

    pub fn key(&self, key: &Key, encoding: &Encoding) -> Result<()> {
        let content =
            if matches!(key, Key::Private(_)) { Content::PrivateKey } else { Content::PublicKey };
        let bytes = key.encode(encoding)?;
        if encoding.format.is_binary(key) {
            self.bytes(&bytes, content)
        } else {
            self.plain.write(&bytes, content)
        }
    }
}
