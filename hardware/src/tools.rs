//! Build folders, and the external programs that fill them.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// A file's name and text.
pub type Source = (String, String);

/// A path inside `hardware/`.
pub fn in_tree(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Reads a text file, naming it on failure.
pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The files in a folder of `hardware/`, sorted by name.
pub fn sources_in(folder: &str) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(in_tree(folder))? {
        let entry = entry?;
        sources.push((entry.file_name().to_string_lossy().into(), read(&entry.path())?));
    }
    sources.sort();
    Ok(sources)
}

/// The Verilog files among `sources`, packages first, as the tools need them.
pub fn verilog_names(sources: &[Source]) -> Vec<&str> {
    let mut names: Vec<_> = sources.iter().map(|source| source.0.as_str()).collect();
    names.retain(|name| name.ends_with(".sv"));
    names.sort_by_key(|name| !name.ends_with("_pkg.sv"));
    names
}

/// Writes `sources` into `folder`.
pub fn write_sources(folder: &Path, sources: &[Source]) -> Result<()> {
    let context = || format!("cannot write to {}", folder.display());
    fs::create_dir_all(folder).with_context(context)?;
    sources
        .iter()
        .try_for_each(|(name, text)| fs::write(folder.join(name), text).with_context(context))
}

/// Runs a program in `folder`, and returns its output.
pub fn run(folder: &Path, command: &[impl AsRef<str>]) -> Result<String> {
    let program = command[0].as_ref();
    let arguments = command[1..].iter().map(AsRef::as_ref);
    let output = Command::new(program).args(arguments).current_dir(folder).output();
    let output = output.with_context(|| format!("cannot run {program}; is it installed?"))?;
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(output.status.success(), "{program} failed in {}:\n{out}{err}", folder.display());
    Ok(out.into())
}

/// A folder in which `steps` have run on `sources`. They run again only if `sources` or `recipe`
/// change, so `recipe` must hold whatever else they depend on.
pub fn build(
    name: &str,
    sources: &[Source],
    recipe: impl Hash,
    steps: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let builds = in_tree("target/flow");
    let folder = builds.join(name);
    fs::create_dir_all(&builds)?;
    let lock = File::create(builds.join(format!("{name}.lock")))?;
    lock.lock()?;

    let mut hasher = DefaultHasher::new();
    (sources, recipe).hash(&mut hasher);
    let (stamp, stamp_file) = (hasher.finish().to_string(), folder.join("stamp"));
    if read(&stamp_file).ok().as_ref() != Some(&stamp) {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        write_sources(&folder, sources)?;
        steps(&folder)?;
        fs::write(stamp_file, stamp)?;
    }
    Ok(folder)
}
