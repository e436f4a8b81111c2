//! Writing a file so that it is either whole or as it was.

use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::draft::Draft;
use super::keep;
use super::names::{folder_of, is_windows_device};

/// What a file holds, which decides who may read it and what it may replace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// It replaces a file, unless that may be a key.
    Ordinary,
    /// The same, for its owner alone.
    Secret,
    /// It replaces nothing.
    PublicKey,
    /// The same, for its owner alone.
    PrivateKey,
}

impl Content {
    pub(super) fn is_secret(self) -> bool {
        matches!(self, Self::Secret | Self::PrivateKey)
    }
}

enum Target {
    /// A device or pipe, which cannot be replaced.
    Stream,
    New,
    /// The file behind a link is replaced, and the link stays.
    Existing(PathBuf),
}

fn target(path: &Path, content: Content, force: bool) -> Result<Target> {
    let name = path.display();
    if is_windows_device(path)? {
        return Ok(Target::Stream);
    }
    let metadata = match path.metadata() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            ensure!(
                !path.is_symlink(),
                "{name} is a link to nothing; remove it, or name its target"
            );
            ensure!(folder_of(path).is_dir(), "cannot write {name}: its folder does not exist");
            return Ok(Target::New);
        }
        other => other.with_context(|| format!("cannot write {name}"))?,
    };
    ensure!(!metadata.is_dir(), "{name} is a folder; name a file");
    let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    if !metadata.is_file() || descriptors.iter().any(|prefix| path.starts_with(prefix)) {
        return Ok(Target::Stream);
    }
    let file = path.canonicalize().with_context(|| format!("cannot write {name}"))?;
    let is_key = matches!(content, Content::PublicKey | Content::PrivateKey);
    if !force && let Some(reason) = keep::reason(&file, &metadata, is_key) {
        bail!("{name} {reason}; add --force to overwrite it");
    }
    Ok(Target::Existing(file))
}

/// Fails now if writing would, short of a full disk. It changes nothing.
pub(super) fn rehearse(path: &Path, content: Content, force: bool) -> Result<()> {
    let draft = match target(path, content, force)? {
        Target::Stream => return Ok(()),
        Target::New => Draft::beside(path, false),
        Target::Existing(file) => Draft::beside(&file, false),
    };
    draft.map(drop).with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn write(path: &Path, bytes: impl Read, content: Content, force: bool) -> Result<()> {
    let result = match target(path, content, force)? {
        Target::Stream => append(path, bytes, content),
        Target::New => replace(path, bytes, content, false),
        Target::Existing(file) => replace(&file, bytes, content, true),
    };
    result.with_context(|| format!("cannot write {}", path.display()))
}

fn append(path: &Path, mut bytes: impl Read, content: Content) -> io::Result<()> {
    // On Windows this is never a file, and the right to append is not the right to write to a pipe.
    let mut stream = OpenOptions::new().write(true).append(cfg!(unix)).open(path)?;
    if content.is_secret() {
        make_private(&stream)?;
    }
    io::copy(&mut bytes, &mut stream).map(drop)
}

fn replace(path: &Path, mut bytes: impl Read, content: Content, exists: bool) -> io::Result<()> {
    let draft = Draft::beside(path, content.is_secret())?;
    if exists && !content.is_secret() {
        draft.file().set_permissions(fs::metadata(path)?.permissions())?;
    }
    io::copy(&mut bytes, &mut draft.file())?;
    draft.publish(path, exists)
}

/// If the stream is a regular file, as after the shell's `>`, only its owner keeps access.
#[cfg(unix)]
pub(super) fn make_private(stream: &impl std::os::fd::AsFd) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let file = fs::File::from(stream.as_fd().try_clone_to_owned()?);
    let metadata = file.metadata()?;
    let mode = metadata.permissions().mode();
    if !metadata.is_file() || mode & 0o077 == 0 {
        return Ok(());
    }
    file.set_permissions(fs::Permissions::from_mode(mode & 0o700)).map_err(stays_readable)
}

#[cfg(windows)]
pub(super) fn make_private(stream: &impl std::os::windows::io::AsHandle) -> io::Result<()> {
    super::AccessList::private()?.give_to_stream(stream).map_err(stays_readable)
}

fn stays_readable(cause: io::Error) -> io::Error {
    let way_out = "use -o FILE, or a pipe";
    io::Error::other(format!("others could read the secret in that file: {cause}; {way_out}"))
}
