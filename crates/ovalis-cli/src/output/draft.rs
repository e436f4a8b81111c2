//! A file that gets its name only when it is whole.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

use super::names::folder_of;
use super::signals::HeldSignals;

/// Dropping it leaves nothing behind.
pub enum Draft {
    /// It vanishes with the process, however that ends.
    #[cfg(target_os = "linux")]
    Unnamed(File),
    /// A hidden file, where there are no unnamed ones. Signals wait until it is renamed or removed.
    Hidden { file: NamedTempFile, _signals: HeldSignals },
}

impl Draft {
    /// An empty draft in the folder of `path`.
    #[cfg(not(windows))]
    pub fn beside(path: &Path, is_secret: bool) -> io::Result<Self> {
        let mut options = File::options();
        options.write(true);
        if is_secret {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        #[cfg(target_os = "linux")]
        if let Some(file) = unnamed::create(folder_of(path), options.clone()) {
            return Ok(Self::Unnamed(file));
        }
        Self::hidden(path, |hidden| options.create_new(true).open(hidden))
    }

    /// An empty draft in the folder of `path`. It is open to no more users than the file that it replaces.
    #[cfg(windows)]
    pub fn beside(path: &Path, is_secret: bool) -> io::Result<Self> {
        use super::AccessList;

        match if is_secret { Some(AccessList::private()?) } else { AccessList::of(path)? } {
            Some(list) => Self::hidden(path, |hidden| list.create(hidden)),
            None => Self::hidden(path, |hidden| File::create_new(hidden)),
        }
    }

    fn hidden(path: &Path, create: impl FnMut(&Path) -> io::Result<File>) -> io::Result<Self> {
        let _signals = HeldSignals::new()?;
        Ok(Self::Hidden { file: Builder::new().make_in(folder_of(path), create)?, _signals })
    }

    pub fn file(&self) -> &File {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => file,
            Self::Hidden { file, .. } => file.as_file(),
        }
    }

    /// Gives it the name in one step. Unless it `replaces`, it fails if the name is taken by now.
    pub fn publish(self, path: &Path, replaces: bool) -> io::Result<()> {
        self.file().sync_all()?;
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) if !replaces => unnamed::link(&file, path),
            // A link cannot replace a file, so for two system calls the draft has a hidden name.
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => {
                let _signals = HeldSignals::new()?;
                let link = |hidden: &Path| unnamed::link(&file, hidden);
                Ok(Builder::new().make_in(folder_of(path), link)?.persist(path)?)
            }
            Self::Hidden { file, _signals } if replaces => rename_over(file, path),
            Self::Hidden { file, _signals } => Ok(file.persist_noclobber(path).map(drop)?),
        }
    }
}

/// Windows renames nothing over a read-only file, so there the mark is lifted for that moment.
fn rename_over(file: NamedTempFile, path: &Path) -> io::Result<()> {
    let marked = path.metadata().map(|old| old.permissions());
    let Some(marked) = marked.ok().filter(|marked| cfg!(windows) && marked.readonly()) else {
        return Ok(file.persist(path).map(drop)?);
    };
    let mut lifted = marked.clone();
    #[allow(clippy::permissions_set_readonly_false, reason = "on Windows it lets no one in")]
    lifted.set_readonly(false);
    fs::set_permissions(path, lifted)?;
    let renamed = file.persist(path).map(drop);
    fs::set_permissions(path, marked)?;
    Ok(renamed?)
}

/// `O_TMPFILE`, as open(2) describes it.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::{File, OpenOptions};
    use std::io;
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;
    use std::path::{Path, PathBuf};

    use nix::fcntl::{AT_FDCWD, AtFlags, OFlag};

    /// There is none on some file systems, and none that can be linked without `/proc`.
    pub fn create(folder: &Path, mut options: OpenOptions) -> Option<File> {
        let file = options.custom_flags(OFlag::O_TMPFILE.bits()).open(folder).ok()?;
        in_proc(&file).exists().then_some(file)
    }

    pub fn link(file: &File, path: &Path) -> io::Result<()> {
        let follow = AtFlags::AT_SYMLINK_FOLLOW;
        Ok(nix::unistd::linkat(AT_FDCWD, &in_proc(file), AT_FDCWD, path, follow)?)
    }

    fn in_proc(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}
