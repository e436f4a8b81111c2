//! Reading a long pipe, whose length is not known, so that one past the limit costs no memory.

use std::io::{self, Read, Seek, Write};

use aes::cipher::{KeyIvInit, StreamCipher};
use ovalis::OsRng;
use ovalis::rand_core::TryRng;
use ovalis_keys::{Buffer, Error, Result};

use super::bounded;

/// Up to this much goes straight to memory.
const HELD: usize = 16 << 20;

/// The rest waits in a nameless file until the end is seen. It may be a secret, so it waits there
/// under a key that only this call knows.
pub fn read(mut source: impl Read, limit: usize) -> Result<Buffer> {
    if limit <= 2 * HELD {
        return bounded::read(source, limit, 0);
    }
    let head = bounded::read_up_to(&mut source, HELD)?;
    if head.len() < HELD {
        return Ok(head);
    }
    let mut key = Buffer::new(vec![0; 16]);
    OsRng.try_fill_bytes(&mut key).map_err(|_| ovalis::Error::Randomness)?;
    let cipher =
        || ctr::Ctr64BE::<aes::Aes128>::new_from_slices(&key, &[0; 16]).map_err(io::Error::other);

    let (mut file, mut hiding, mut len) = (tempfile::tempfile().map_err(no_room)?, cipher()?, HELD);
    let mut piece = Buffer::new(vec![0; 1 << 17]);
    loop {
        let count = match source.read(&mut piece) {
            Ok(0) => break,
            Ok(count) => count,
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
            Err(cause) => return Err(cause.into()),
        };
        len += count;
        if len > limit {
            return Err(Error::TooLarge(limit));
        }
        hiding.apply_keystream(&mut piece[..count]);
        file.write_all(&piece[..count]).map_err(no_room)?;
    }
    let mut bytes = Buffer::new(vec![0; len]);
    bytes[..HELD].copy_from_slice(&head);
    file.rewind()?;
    file.read_exact(&mut bytes[HELD..])?;
    cipher()?.apply_keystream(&mut bytes[HELD..]);
    Ok(bytes)
}

fn no_room(cause: io::Error) -> Error {
    let folder = std::env::temp_dir();
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    Error::Unsuitable(format!(
        "a long pipe waits in {}: {cause}; name a file, or set {variable}",
        folder.display()
    ))
}
