//! Checking a run's outputs against its inputs and one another, before it starts.
//!
//! An argument of the type `PathBuf` is an output. Any other that takes free text may name an
//! input, whether or not the command comes to read it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{ArgMatches, Command};
use same_file::Handle;

use super::file::{self, Content};
use super::names::{are_one_file, is_windows_device};
use crate::context::data_folder;

/// Fails if an output cannot be written, or would destroy what it should not.
pub fn check_arguments(command: &Command, matches: &ArgMatches) -> Result<()> {
    // Global arguments reach the innermost subcommand, and the levels above it have no others.
    if let Some((name, inner)) = matches.subcommand() {
        return command.find_subcommand(name).map_or(Ok(()), |sub| check_arguments(sub, inner));
    }
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for argument in command.get_arguments() {
        let id = argument.get_id().as_str();
        let values = matches.try_get_raw(id).ok().flatten().into_iter().flatten();
        let paths = values.map(Path::new).filter(|&path| path != "-");
        if matches.try_get_many::<PathBuf>(id).is_ok() {
            outputs.extend(paths);
        } else if argument.get_action().takes_values() && argument.get_possible_values().is_empty()
        {
            inputs.extend(paths);
        }
    }
    let stored = data_folder().ok();
    inputs.extend(stored.as_deref());

    let force = matches!(matches.try_get_one("force"), Ok(Some(true)));
    let prints = !matches!(matches.try_get_one::<PathBuf>("output"), Ok(Some(path)) if path != "-");
    for (index, &output) in outputs.iter().enumerate() {
        // Only to ask about a named pipe would connect to it.
        if is_windows_device(output)? {
            continue;
        }
        let name = output.display();
        let is_shared = outputs[..index].iter().any(|other| is_same_place(other, output))
            || (prints && is_open_as(output, Handle::stdout()));
        ensure!(!is_shared, "two outputs go to {name}; give each its own file");
        let is_input = inputs.iter().any(|input| is_part_of(output, input))
            || is_open_as(output, Handle::stdin());
        ensure!(force || !is_input, "{name} is an input too; add --force to overwrite it");
        file::rehearse(output, Content::Ordinary, force)?;
    }
    Ok(())
}

/// Whether both are one regular file, through whatever links. To open a pipe could block.
fn is_same_file(first: &Path, second: &Path) -> bool {
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}

fn is_open_as(path: &Path, stream: std::io::Result<Handle>) -> bool {
    path.is_file() && stream.is_ok_and(|open| Handle::from_path(path).is_ok_and(|it| it == open))
}

/// Whether the file is the input, or lies in a folder that is.
fn is_part_of(file: &Path, input: &Path) -> bool {
    match (file.canonicalize(), input.canonicalize()) {
        (Ok(file), Ok(folder)) if folder.is_dir() => file.is_file() && file.starts_with(folder),
        _ => is_same_file(file, input),
    }
}

/// Whether both are one regular file, or will be once it is written.
fn is_same_place(first: &Path, second: &Path) -> bool {
    if first.exists() { is_same_file(first, second) } else { are_one_file(first, second) }
}
