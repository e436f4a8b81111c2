//! Cutting a stream into chunks of whole lines.

use std::io::{BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_8};

use crate::error::invalid;
use crate::{Error, Result, limits};

/// A thread takes whole lines until it has this many bytes or lines. Usual lines reach the second
/// limit first, which fills every lane.
const CHUNK_BYTES: usize = 1 << 17;
const CHUNK_LINES: usize = 256;

/// Whole lines, and the number of the first. Of one that is too long it has only the start.
pub struct Chunk {
    pub first: u64,
    bytes: Vec<u8>,
    /// Where each line ends, after its line feed.
    ends: Vec<usize>,
    /// Whether reading gave up within the last line.
    is_endless: bool,
}

impl Chunk {
    pub fn lines(&self) -> impl Iterator<Item = Result<&[u8]>> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        let lines = starts.zip(&self.ends).map(|(start, &end)| &self.bytes[start..end]);
        lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line)).map(|line| match line.len() {
            // Files that were joined have a byte-order mark at the start of any line.
            ..=limits::BATCH_LINE => {
                Ok(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii())
            }
            _ if self.is_endless => Err(Error::Unsuitable(format!(
                "it is larger than the limit of {}, and reading stopped after {} of it",
                limits::size(limits::BATCH_LINE),
                limits::size(limits::BATCH_SKIP)
            ))),
            _ => Err(Error::TooLarge(limits::BATCH_LINE)),
        })
    }
}

pub struct Source<R> {
    input: BufReader<R>,
    lines: u64,
    is_endless: bool,
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Self {
        Self { input: BufReader::with_capacity(CHUNK_BYTES, input), lines: 0, is_endless: false }
    }

    pub fn read(&mut self) -> Result<Option<Chunk>> {
        let first = self.lines + 1;
        let (mut bytes, mut ends) = (Vec::with_capacity(2 * CHUNK_BYTES), Vec::new());
        while !self.is_endless && bytes.len() < CHUNK_BYTES && ends.len() < CHUNK_LINES {
            let mut line = self.input.by_ref().take(limits::BATCH_LINE as u64 + 1);
            let len = line.read_until(b'\n', &mut bytes)?;
            if len == 0 {
                break;
            }
            self.lines += 1;
            ends.push(bytes.len());
            if self.lines == 1 && Encoding::for_bom(&bytes).is_some_and(|(it, _)| it != UTF_8) {
                return Err(invalid("JSON lines", "the file is in UTF-16; save it as UTF-8"));
            }
            if self.lines == 1 && bytes.starts_with(b"[") {
                return Err(invalid("JSON lines", "it is one JSON array; `jq -c '.[]'` splits it"));
            }
            // It fills the chunk, and so is its last line.
            if len > limits::BATCH_LINE && !bytes.ends_with(b"\n") {
                let mut rest = self.input.by_ref().take(limits::BATCH_SKIP as u64);
                self.is_endless = rest.skip_until(b'\n')? == limits::BATCH_SKIP;
            }
        }
        Ok((!bytes.is_empty()).then_some(Chunk { first, bytes, ends, is_endless: self.is_endless }))
    }
}
