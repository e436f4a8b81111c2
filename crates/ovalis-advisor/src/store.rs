//! The user's imported devices: one JSON file each, named after its contents and never rewritten.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Device, Error, import, text};

/// The format version that this release writes, and the newest that it reads.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<D> {
    version: u64,
    device: D,
}

/// A folder of imported devices.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    /// The store in a folder, which need not exist yet.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// A device as its file holds it, which an import reads too.
    #[doc(hidden)]
    pub fn form_of(device: &Device) -> impl Serialize {
        Stored { version: VERSION, device }
    }

    /// Every stored device, and an error for each file that could not be read.
    pub fn load(&self) -> (Vec<Device>, Vec<Error>) {
        let (mut devices, mut errors) = (vec![], vec![]);
        let entries = match fs::read_dir(&self.folder) {
            Ok(entries) => entries,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return (devices, errors),
            Err(cause) => return (devices, vec![Error::io(&self.folder)(cause)]),
        };
        for entry in entries {
            match entry.map(|entry| entry.path()).map_err(Error::io(&self.folder)) {
                Ok(path) if path.extension().is_none_or(|extension| extension != "json") => {}
                path => match path.and_then(|path| read(&path)) {
                    Ok(device) => devices.push(device),
                    Err(error) => errors.push(error),
                },
            }
        }
        (devices, errors)
    }

    /// Stores a device, unless it is there already. Returns whether it was new.
    pub fn add(&self, device: &Device) -> Result<bool, Error> {
        let words = device.name.split(|c: char| !c.is_ascii_alphanumeric());
        let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let name = format!("{:.60}-{}.json", slug.to_lowercase(), fingerprint(device));
        let path = self.folder.join(name.trim_start_matches('-'));
        // A file cut short by a power failure does not read, and so is written again.
        if read(&path).is_ok() {
            return Ok(false);
        }
        let write = || {
            let mut json = serde_json::to_vec_pretty(&Self::form_of(device))?;
            json.push(b'\n');
            fs::create_dir_all(&self.folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(&json)?;
            file.persist(&path).map_err(|failure| failure.error)
        };
        write().map(|_| true).map_err(Error::io(&path))
    }
}

fn read(path: &Path) -> Result<Device, Error> {
    let bytes = import::read_bounded(path)?;
    parse(&text::decode(&bytes))
        .map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))
}

/// Reads a device in its stored form.
pub(crate) fn parse(json: &str) -> Result<Device, Error> {
    #[derive(Deserialize)]
    struct Version {
        version: u64,
    }
    let malformed = |cause| Error::Input(format!("not a stored device: {cause}"));
    let Version { version } = serde_json::from_str(json).map_err(malformed)?;
    if version > VERSION {
        return Err(Error::Input(format!(
            "has format version {version}, newer than this release reads; upgrade Ovalis"
        )));
    }
    let Stored::<Device> { mut device, .. } = serde_json::from_str(json).map_err(malformed)?;
    device.rename(text::label(&device.name));
    device.records.retain(import::is_possible);
    Ok(device)
}

/// Sixteen hex digits that depend on a device's contents, not on the file that they came from.
pub(crate) fn fingerprint(device: &Device) -> String {
    let json = serde_json::to_vec(device).expect("a device has only string keys");
    Sha256::digest(json)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
