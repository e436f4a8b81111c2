//! Which files a result replaces only with `--force`.

use std::fs::{File, Metadata, OpenOptions};
use std::io::Read;
use std::path::Path;

use ovalis_keys::{Buffer, Reader, limits};

use super::likeness::is_like_a_key;

const KEY_EXTENSIONS: [&str; 9] =
    ["bks", "jks", "key", "keystore", "p12", "p8", "pfx", "pk8", "pvk"];
/// A short signature or message may be bare bytes, so that only its name tells it from a key.
const RESULT_EXTENSIONS: [&str; 3] = ["enc", "sig", "signature"];

/// Why a regular file must stay, as words to follow its name.
pub fn reason(path: &Path, metadata: &Metadata, is_for_key: bool) -> Option<&'static str> {
    // Renaming over a file needs no right to write it, and root has that right whatever the mode.
    if metadata.permissions().readonly() || OpenOptions::new().append(true).open(path).is_err() {
        return Some("is read-only");
    }
    if metadata.len() == 0 {
        return None;
    }
    if is_for_key {
        return Some("exists");
    }
    let mut head = Buffer::new(vec![0; metadata.len().min(limits::KEY_FILE as u64) as usize]);
    if File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_err() {
        return Some("cannot be read, and may hold a key");
    }
    if Reader::recognizes(&head) {
        return Some("holds a key");
    }
    let extension = path.extension().or(path.file_name()).unwrap_or_default();
    let is_among = |names: &[&str]| names.iter().any(|name| extension.eq_ignore_ascii_case(name));
    let may_be_bare = !is_among(&RESULT_EXTENSIONS);
    (is_among(&KEY_EXTENSIONS) || is_like_a_key(&head, may_be_bare)).then_some("may hold a key")
}
