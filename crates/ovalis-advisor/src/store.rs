//! The user's imported devices: one JSON file each, named after its contents and never rewritten.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{Device, Error, import, stored_form, text};

/// The largest file of the store. A device can take several times the bytes of the list that it came
/// from, since each record gains the fields that it left out.
const MAX_BYTES: usize = 8 * import::MAX_BYTES;

/// A larger device is stored without the spaces that make it easy to read.
const MAX_INDENTED: usize = 1 << 20;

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

    /// Stores a device, unless it is there already. Returns whether it was new. A device that
    /// would not open again is refused.
    pub fn add(&self, device: &Device) -> Result<bool, Error> {
        let words = device.name.split(|c: char| !c.is_ascii_alphanumeric());
        let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let name = format!("{:.60}-{}.json", slug.to_lowercase(), stored_form::fingerprint(device));
        let path = self.folder.join(name.trim_start_matches('-'));
        // A file cut short by a power failure does not read, and so is written again.
        if read(&path).is_ok() {
            return Ok(false);
        }
        let json = encode(device)?;
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(json.as_bytes())?;
            file.persist(&path).map_err(|failure| failure.error)
        };
        write().map(|_| true).map_err(Error::io(&path))
    }
}

fn encode(device: &Device) -> Result<String, Error> {
    let form = device.stored_form();
    let mut json = serde_json::to_string(&form).expect("a device has only string keys");
    if json.len() <= MAX_INDENTED {
        json = serde_json::to_string_pretty(&form).expect("a device has only string keys");
    }
    json.push('\n');
    let cause = match stored_form::parse(&json) {
        Err(cause) => cause.to_string(),
        Ok(_) if json.len() > MAX_BYTES => format!("larger than {} MiB", MAX_BYTES >> 20),
        Ok(_) => return Ok(json),
    };
    Err(Error::Input(format!("'{}' would not open again: {cause}", text::label(&device.name))))
}

fn read(path: &Path) -> Result<Device, Error> {
    let bytes = import::read_bounded(path, MAX_BYTES)?;
    let mut device = stored_form::parse(&text::decode(&bytes))
        .map_err(|cause| Error::Input(format!("{}: {cause}", path.display())))?;
    import::drop_impossible(&mut device.records);
    Ok(device)
}
