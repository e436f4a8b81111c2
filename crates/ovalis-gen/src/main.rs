//! `ovalis-gen FOLDER [TARGET]` writes what a build of the library includes, for reading.

use std::path::PathBuf;
use std::process::ExitCode;

use ovalis_gen::{Target, generate};

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let chosen = match arguments.as_slice() {
        [_] => Some(Target::EXAMPLES[0]),
        [_, name] => Target::EXAMPLES.into_iter().find(|(known, _)| name == *known),
        _ => None,
    };
    let Some((_, target)) = chosen else {
        eprintln!(
            "usage: ovalis-gen FOLDER [{}]",
            Target::EXAMPLES.map(|(name, _)| name).join("|")
        );
        return ExitCode::from(2);
    };
    let folder = &arguments[0];
    if let Err(cause) = generate(&target, folder) {
        eprintln!("cannot write into {folder:?}, which must be an existing folder: {cause}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}
