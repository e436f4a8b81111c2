//! The `ovalis` command: argument handling and printing. `docs/cli.md` is its manual.
//!
//! A subcommand is a file in `commands/`. It reads through [`input`] and [`context::Context`],
//! writes its result through [`output::Output`], and says all else through [`report`]. What two
//! commands share is in [`options`]. An argument of the type `PathBuf` is a file to write, and is
//! checked before the subcommand runs.

mod commands;
mod context;
mod input;
mod options;
mod output;
mod password;
mod process;
mod report;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

/// Public-key cryptography for smart cards, microcontrollers and their hosts.
#[derive(Parser)]
#[command(name = "ovalis", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    context: context::Context,
}

const AFTER_HELP: &str = "\
A KEY, SIG or FILE is a path, - for standard input, or hex:... for the bytes themselves.
Exit status: 0 done or valid, 1 a check failed, 2 the input could not be used.";

fn main() -> ExitCode {
    process::prepare();
    let mut grammar = Arguments::command();
    let parsed = grammar
        .try_get_matches_from_mut(std::env::args_os())
        .and_then(|matches| Ok((Arguments::from_arg_matches(&matches)?, matches)));
    match parsed {
        Ok((Arguments { command, context }, matches)) => report::outcome(
            output::check_arguments(&grammar, &matches).and_then(|()| command.run(&context)),
        ),
        Err(error) => report::usage(&error),
    }
}
