//! A scratch folder in which to run `ovalis` and other programs.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use ovalis_testkit::Need;
use tempfile::TempDir;

pub const OPENSSL: &[Need] = &[Need::Program("openssl")];
pub const OVALIS: &str = env!("CARGO_BIN_EXE_ovalis");

pub struct Sandbox(TempDir);

impl Sandbox {
    /// With a message in the file `m`.
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("m", "a message");
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// A command line whose words are split at spaces. `ovalis` is the one just built.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let program = words.next().unwrap();
        let mut command = Command::new(if program == "ovalis" { OVALIS } else { program });
        command.args(words).current_dir(&self.0).stdin(Stdio::null());
        command.env("XDG_DATA_HOME", self.0.path()).env("APPDATA", self.0.path());
        command
    }

    pub fn output(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> Vec<u8> {
        let output = self.output(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    /// The same as text, without the last line break.
    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        String::from_utf8(self.run(line)).unwrap().trim_end().to_owned()
    }

    /// Checks that the command gives this status, no result, and one line that has the `cause`.
    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, cause: &str) -> String {
        let output = self.output(line);
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}: {error}");
        assert!(error.contains(cause) && error.lines().count() == 1, "{line}: {error}");
        assert!(output.stdout.is_empty(), "{line}");
        error
    }
}
