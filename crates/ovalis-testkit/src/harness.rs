//! A test runner for suites that need outside data or programs. A test whose needs are not met is
//! reported as ignored, never as passed. The test target sets `harness = false`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use libtest_mimic::{Arguments, Trial};

/// Something that a test cannot run without.
#[derive(Clone, Copy, Debug)]
pub enum Need {
    /// The published data in the folder that `OVALIS_TEST_DATA` names.
    Data,
    /// A program on the path. With `OVALIS_REQUIRE_TOOLS` set, its absence is a failure.
    Program(&'static str),
    /// A Cargo feature, and whether it is on.
    Feature(&'static str, bool),
}

impl Need {
    fn is_met(self) -> bool {
        match self {
            Self::Data => env::var_os("OVALIS_TEST_DATA").is_some_and(|folder| !folder.is_empty()),
            Self::Feature(_, is_on) => is_on,
            Self::Program(name) => {
                let path = env::var_os("PATH").unwrap_or_default();
                env::var_os("OVALIS_REQUIRE_TOOLS").is_some()
                    || env::split_paths(&path).any(|folder| folder.join(name).is_file())
            }
        }
    }
}

/// A name, what the test needs, and its body, which fails by panicking.
pub type Test = (&'static str, &'static [Need], fn());

/// Runs the tests as `cargo test` would.
pub fn run(tests: &[Test]) -> ExitCode {
    let trial = |&(name, needs, body): &Test| {
        let trial = Trial::test(name, move || {
            body();
            Ok(())
        });
        match needs.iter().find(|need| !need.is_met()) {
            Some(Need::Data) => {
                trial.with_kind("SKIPPED: no OVALIS_TEST_DATA").with_ignored_flag(true)
            }
            Some(Need::Program(name) | Need::Feature(name, _)) => {
                trial.with_kind(format!("SKIPPED: no {name}")).with_ignored_flag(true)
            }
            None => trial,
        }
    };
    libtest_mimic::run(&Arguments::from_args(), tests.iter().map(trial).collect()).exit_code()
}

/// Whether `OVALIS_TEST_BRIEF` asks for only some of a long set's cases, as under an emulator.
pub fn is_brief() -> bool {
    env::var_os("OVALIS_TEST_BRIEF").is_some_and(|value| !value.is_empty())
}

/// All of the cases, or in a brief run one in `step`.
pub fn thinned<T>(cases: &[T], step: usize) -> impl Iterator<Item = &T> {
    cases.iter().step_by(if is_brief() { step } else { 1 })
}

/// A path in the data folder.
pub fn data(relative: &str) -> PathBuf {
    PathBuf::from(env::var_os("OVALIS_TEST_DATA").expect("the test declares Need::Data"))
        .join(relative)
}

/// A text file in the data folder.
pub fn data_text(relative: &str) -> String {
    fs::read_to_string(data(relative)).unwrap_or_else(|cause| panic!("{relative}: {cause}"))
}

/// A JSON file in the data folder.
pub fn data_json(relative: &str) -> serde_json::Value {
    serde_json::from_str(&data_text(relative)).unwrap_or_else(|cause| panic!("{relative}: {cause}"))
}
