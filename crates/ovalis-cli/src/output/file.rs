//! Writing a file so that it is either whole or as it was.

use std::fs::{self, OpenOptions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::signals::HeldSignals;
use crate::input::holds_key;

/// What a file holds, which decides who may read it and what it may replace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// It replaces any file but a key.
    Ordinary,
    /// The same, with mode 0600.
    Secret,
    /// It replaces nothing, since a bare key cannot be told from other bytes.
    PublicKey,
    /// The same, with mode 0600.
    PrivateKey,
}

pub(super) enum Target {
    /// A device or pipe, which cannot be replaced.
    Stream,
    New(PathBuf),
    Existing(PathBuf),
}

pub(super) fn check(path: &Path, content: Content, force: bool) -> Result<Target> {
    let name = path.display();
    let Ok(metadata) = path.metadata() else {
        ensure!(!path.is_symlink(), "{name} is a link to nothing; remove it, or name its target");
        ensure!(folder_of(path).is_dir(), "cannot write {name}: its folder does not exist");
        return Ok(Target::New(path.to_owned()));
    };
    ensure!(!metadata.is_dir(), "{name} is a folder; name a file");
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    if !metadata.is_file() || descriptors.iter().any(|prefix| path.starts_with(prefix)) {
        return Ok(Target::Stream);
    }
    // The file behind a link is replaced, and the link stays.
    let path = path.canonicalize().with_context(|| format!("cannot write {name}"))?;
    if !force && metadata.len() > 0 {
        let is_key = matches!(content, Content::PublicKey | Content::PrivateKey);
        ensure!(!is_key, "{name} exists; add --force to overwrite it");
        ensure!(!holds_key(&path), "{name} holds a key; add --force to overwrite it");
    }
    Ok(Target::Existing(path))
}

/// Writes beside the file, and then renames.
pub fn write_file(path: &Path, mut bytes: &[u8], content: Content, force: bool) -> Result<()> {
    copy_to_file(path, &mut bytes, content, force)
}

pub(super) fn copy_to_file(
    path: &Path,
    bytes: &mut impl Read,
    content: Content,
    force: bool,
) -> Result<()> {
    let result = match check(path, content, force)? {
        Target::Stream => OpenOptions::new()
            .append(true)
            .open(path)
            .and_then(|mut out| io::copy(bytes, &mut out).map(drop)),
        Target::New(path) => replace(&path, bytes, content, false),
        Target::Existing(path) => replace(&path, bytes, content, true),
    };
    result.with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &mut impl Read, content: Content, exists: bool) -> io::Result<()> {
    let signals = HeldSignals::new();
    let mut options = OpenOptions::new();
    let is_secret = matches!(content, Content::Secret | Content::PrivateKey);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_secret { 0o600 } else { 0o666 });
    let create = |path: &Path| options.write(true).create_new(true).open(path);
    let mut draft = tempfile::Builder::new().make_in(folder_of(path), create)?;
    if exists && !is_secret {
        draft.as_file().set_permissions(fs::metadata(path)?.permissions())?;
    }
    io::copy(bytes, draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    if signals.arrived() {
        return Err(io::ErrorKind::Interrupted.into());
    }
    let result = if exists { draft.persist(path) } else { draft.persist_noclobber(path) };
    result.map(drop).map_err(|failure| failure.error)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
