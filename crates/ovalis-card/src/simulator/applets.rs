//! Where the applets' source is, and building it with Maven.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use ovalis::{Hash, Hasher};

use super::{cannot_run, failed};
use crate::{Error, Result};

/// Each file's path in the Maven project, and its content.
const SOURCES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/applets.rs"));
const STAMP: &str = "target/simulator.stamp";

/// A Maven project.
pub struct Applets {
    folder: PathBuf,
    /// Set if the folder is our cache, which is filled from [`SOURCES`], and not the user's own
    /// source.
    is_cache: bool,
}

impl Applets {
    pub fn find() -> Result<Self> {
        let Some(named) = std::env::var_os("OVALIS_APPLETS").filter(|name| !name.is_empty()) else {
            return Ok(Self { folder: cache_folder()?, is_cache: true });
        };
        let folder = std::path::absolute(&named).map_err(|cause| failed(named.as_ref(), cause))?;
        if !folder.join("pom.xml").is_file() {
            return Err(failed(&folder, "OVALIS_APPLETS names it, and it has no pom.xml"));
        }
        Ok(Self { folder, is_cache: false })
    }

    pub fn is_stale(&self) -> bool {
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let Some(built) = modified(&self.folder.join(STAMP)) else { return true };
        let sources = walkdir::WalkDir::new(self.folder.join("src/main")).into_iter().flatten();
        let mut sources =
            sources.map(|entry| entry.into_path()).chain([self.folder.join("pom.xml")]);
        sources.any(|path| modified(&path) > Some(built))
    }

    /// Builds the applets if they are stale, and returns Maven's `target` folder. A lock keeps two
    /// processes from building at once.
    pub fn build(&self) -> Result<PathBuf> {
        let target = self.folder.join("target");
        let unusable = |cause| failed(&self.folder, cause);
        if !self.is_stale() {
            return Ok(target);
        }
        fs::create_dir_all(&target).map_err(unusable)?;
        let turn = File::create(target.join("simulator.lock")).map_err(unusable)?;
        turn.lock().map_err(unusable)?;
        if self.is_stale() {
            if self.is_cache {
                unpack(&self.folder).map_err(unusable)?;
            }
            let started = SystemTime::now();
            run_maven(&self.folder)?;
            let stamp = File::create(self.folder.join(STAMP)).map_err(unusable)?;
            stamp.set_modified(started).map_err(unusable)?;
        }
        Ok(target)
    }
}

/// The folder in which the applets are built. Its name has a hash of their source, so that two
/// releases can be installed together.
fn cache_folder() -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy()
        .map_err(|_| Error::Platform("the simulator has no cache folder; set HOME".into()))?;
    let mut hasher = Hasher::new(Hash::SHA256);
    for (name, content) in SOURCES {
        hasher.update(name.as_bytes());
        hasher.update(content);
    }
    let name = format!("applets-{}", hex::encode(&hasher.finish()[..8]));
    Ok(folders.cache_dir().join("ovalis").join(name))
}

fn unpack(folder: &Path) -> io::Result<()> {
    SOURCES.iter().try_for_each(|(name, content)| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, content)
    })
}

fn run_maven(applets: &Path) -> Result<()> {
    let output = Command::new(if cfg!(windows) { "mvn.cmd" } else { "mvn" })
        .args(["--batch-mode", "--quiet", "compile"])
        .current_dir(applets)
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| cannot_run("mvn", cause))?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    Err(Error::Platform(format!(
        "`mvn compile` failed in {}, where it needs Maven Central and a JDK, 17 or later: {}",
        applets.display(),
        said.lines().find(|line| line.contains(char::is_uppercase)).unwrap_or_default()
    )))
}
