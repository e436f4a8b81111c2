//! `ovalis-gen FOLDER [x86_64|aarch64]` writes what a build of the library includes, for reading.

use std::path::PathBuf;
use std::process::ExitCode;

use ovalis_gen::{Assembly, Profile, Target, generate};

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let (folder, assembly) = match arguments.as_slice() {
        [folder] => (folder, Assembly::X86_64),
        [folder, name] if name == "x86_64" => (folder, Assembly::X86_64),
        [folder, name] if name == "aarch64" => (folder, Assembly::Aarch64),
        _ => {
            eprintln!("usage: ovalis-gen FOLDER [x86_64|aarch64]");
            return ExitCode::from(2);
        }
    };
    let target = Target {
        word_bits: 64,
        big_endian: false,
        bare_metal: false,
        max_field_bits: 640,
        profile: Profile::Fast,
        assembly: Some(assembly),
    };
    if let Err(cause) = generate(&target, folder) {
        eprintln!("cannot write into {folder:?}, which must be an existing folder: {cause}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}
