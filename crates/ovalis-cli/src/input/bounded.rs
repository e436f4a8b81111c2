//! The one reader that bounds what is held in memory.

use std::io::{ErrorKind, Read};

use ovalis_keys::{Buffer, Error, Result};

/// Reads to the end, unless that is more than `limit` bytes away. Room for `expected` bytes
/// is made at once.
pub fn read(source: impl Read, limit: usize, expected: usize) -> Result<Buffer> {
    let bytes = fill(Vec::with_capacity(expected).into(), source, limit + 1)?;
    if bytes.len() > limit { Err(Error::TooLarge(limit)) } else { Ok(bytes) }
}

/// Reads until the end or `len` bytes.
pub fn read_up_to(source: impl Read, len: usize) -> Result<Buffer> {
    fill(Buffer::default(), source, len)
}

/// Unlike `read_to_end`, it wipes each buffer that it outgrows.
fn fill(mut bytes: Buffer, mut source: impl Read, len: usize) -> Result<Buffer> {
    let mut piece = Buffer::new(vec![0; len.min(1 << 16)]);
    loop {
        let wanted = piece.len().min(len - bytes.len());
        let count = match source.read(&mut piece[..wanted]) {
            Ok(0) => return Ok(bytes),
            Ok(count) => count,
            Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
            Err(cause) => return Err(cause.into()),
        };
        if bytes.len() + count > bytes.capacity() {
            let mut larger = Buffer::new(Vec::with_capacity(len.min(2 * (bytes.len() + count))));
            larger.extend_from_slice(&bytes);
            bytes = larger;
        }
        bytes.extend_from_slice(&piece[..count]);
        if bytes.len() == len {
            return Ok(bytes);
        }
    }
}
