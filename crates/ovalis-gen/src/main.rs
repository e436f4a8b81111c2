//! `ovalis-gen FOLDER [TARGET [PROFILE MAX_BITS]]` writes what a build of the library includes, for
//! reading and for the prover.

use std::path::PathBuf;
use std::process::ExitCode;

use ovalis_gen::{Profile, Target, generate};

fn target(arguments: &[PathBuf]) -> Option<Target> {
    let words: Option<Vec<&str>> = arguments.iter().map(|word| word.to_str()).collect();
    let named = |name| Some(Target::EXAMPLES.into_iter().find(|(known, _)| name == *known)?.1);
    match words?[..] {
        [] => Some(Target::EXAMPLES[0].1),
        [name] => named(name),
        [name, profile @ ("fast" | "small"), bits @ ("256" | "384" | "512" | "640")] => {
            let profile = if profile == "fast" { Profile::Fast } else { Profile::Small };
            let target = Target { profile, max_field_bits: bits.parse().ok()?, ..named(name)? };
            target.bare_metal.then_some(target)
        }
        _ => None,
    }
}

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let chosen = arguments.split_first().and_then(|(folder, rest)| Some((folder, target(rest)?)));
    let Some((folder, target)) = chosen else {
        eprintln!(
            "usage: ovalis-gen FOLDER [{} [fast|small 256|384|512|640]]\n\
             The profile and the widest field are for 32-bit targets.",
            Target::EXAMPLES.map(|(name, _)| name).join("|")
        );
        return ExitCode::from(2);
    };
    if let Err(cause) = generate(&target, folder) {
        eprintln!("cannot write into {folder:?}, which must be an existing folder: {cause}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}
