//! The findings so far, one line of JSON each, so that a run can go on after any interruption.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::finding::{Finding, Subject};
use crate::{Error, Result};

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 256 << 20;

/// The journal's first line. A run is resumed only if all of it matches.
#[derive(PartialEq, Serialize, Deserialize)]
struct Heading {
    version: u32,
    atr: String,
    repeats: usize,
}

pub struct Journal {
    path: PathBuf,
    file: File,
    earlier: Vec<Finding>,
}

impl Journal {
    /// Opens the journal. With `resumes`, its findings are kept. Otherwise the old file is renamed,
    /// and a new one begun.
    pub fn open(path: &Path, resumes: bool, atr: &[u8], repeats: usize) -> Result<Self> {
        let heading = Heading { version: VERSION, atr: hex::encode_upper(atr), repeats };
        Self::open_with(path, resumes, &heading).map_err(|cause| failed(path, cause))
    }

    fn open_with(path: &Path, resumes: bool, heading: &Heading) -> io::Result<Self> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        if !resumes && path.is_file() {
            set_aside(path)?;
        }
        let mut file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        let mut bytes = Vec::new();
        (&file).take(MAX_BYTES).read_to_end(&mut bytes)?;

        // A line without its end was cut short, and is dropped.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let mut lines = bytes[..whole].split_inclusive(|&byte| byte == b'\n');
        if let Some(first) = lines.next()
            && serde_json::from_slice::<Heading>(first).ok().as_ref() != Some(heading)
        {
            return Err(io::Error::other("it is for another card, number of repeats or release"));
        }
        let earlier = lines.map(serde_json::from_slice).collect::<Result<_, _>>()?;
        file.set_len(whole as u64)?;
        file.seek(io::SeekFrom::End(0))?;
        if whole == 0 {
            append(&mut file, heading)?;
        }
        Ok(Self { path: path.into(), file, earlier })
    }

    pub fn earlier(&self, subject: &Subject) -> Option<&Finding> {
        self.earlier.iter().find(|finding| finding.subject == *subject)
    }

    pub fn add(&mut self, finding: &Finding) -> Result<()> {
        append(&mut self.file, finding).map_err(|cause| failed(&self.path, cause))
    }
}

/// Renames a journal to the first unused name among `NAME.old`, `NAME.2.old` and so on. It is not
/// deleted, since it may hold hours of an interrupted run.
fn set_aside(path: &Path) -> io::Result<()> {
    let (mut aside, mut count) = (path.with_extension("old"), 1);
    while aside.exists() {
        count += 1;
        aside = path.with_extension(format!("{count}.old"));
    }
    fs::rename(path, aside)
}

fn append(file: &mut File, value: &impl Serialize) -> io::Result<()> {
    file.write_all((serde_json::to_string(value)? + "\n").as_bytes())
}

fn failed(path: &Path, cause: io::Error) -> Error {
    Error::Journal(format!("cannot use the journal {}: {cause}", path.display()))
}
