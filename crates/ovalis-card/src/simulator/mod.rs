//! A simulated card: the real applets run in jCardSim, in a child process. APDUs go through pipes,
//! framed as for the virtual reader vpcd.

mod applets;

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use self::applets::Applets;
use crate::{Buffer, Error, Protocol, Reader, Result};

const RESET: u8 = 2;
const GET_ATR: u8 = 4;
const INSTALL: &str =
    "install a JDK, 17 or later, and Maven (on Debian: default-jdk-headless maven)";

/// Which ECIES applet a simulated card has, beside the probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Generation {
    /// The one for Java Card 3.0.4, with both suites.
    Modern,
    /// The one for Java Card 2.2.1, with the paper's suite.
    Old,
}

/// A simulated card. It is for tests: its PIN and key lie in a file, unencrypted.
pub struct Simulator {
    child: Child,
    atr: Vec<u8>,
}

impl Simulator {
    /// Its name as a reader.
    pub const NAME: &str = "simulator";

    /// Whether [`start`](Self::start) will first have to build the applets. That can take a minute,
    /// so a program may want to tell its user.
    pub fn needs_building() -> bool {
        Applets::find().is_ok_and(|applets| applets.is_stale())
    }

    /// Starts the card that `file` keeps, or a new one, which takes the first PIN that it is given.
    /// It waits while another process has that card.
    ///
    /// This crate holds the applets' source, and builds it in the user's cache folder. To run other
    /// source, name its folder in `OVALIS_APPLETS`.
    pub fn start(file: &Path, generation: Generation) -> Result<Self> {
        let target = Applets::find()?.build()?;
        let folder = file.parent().unwrap_or(file);
        fs::create_dir_all(folder).map_err(|cause| failed(folder, cause))?;

        let class_path = ["classes", "lib/asm.jar", "lib/asm-commons.jar", "lib/asm-tree.jar"];
        let class_path = std::env::join_paths(class_path.map(|part| target.join(part)))
            .map_err(|cause| failed(&target, cause))?;
        let child = Command::new(java())
            .args(["-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp"])
            .arg(class_path)
            .arg("ovalis.simulator.Main")
            .args([&target.join("lib/jcardsim.jar"), file])
            .args((generation == Generation::Old).then_some("old"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|cause| cannot_run("java", cause))?;
        let mut simulator = Self { child, atr: Vec::new() };
        simulator.atr = simulator.transmit(&[GET_ATR])?.to_vec();
        Ok(simulator)
    }

    fn write(&mut self, body: &[u8]) -> io::Result<()> {
        let len = u16::try_from(body.len()).map_err(io::Error::other)?;
        let pipe = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        pipe.write_all(&Buffer::new([&len.to_be_bytes(), body].concat()))
    }

    fn read(&mut self) -> io::Result<Buffer> {
        let pipe = self.child.stdout.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        let mut len = [0; 2];
        pipe.read_exact(&mut len)?;
        let mut body = Buffer::new(vec![0; u16::from_be_bytes(len).into()]);
        pipe.read_exact(&mut body).map(|()| body)
    }

    /// The error for a child process that has failed, with what it printed. Its input is closed
    /// first, so that it exits.
    fn last_words(&mut self, cause: io::Error) -> Error {
        self.child.stdin = None;
        let words = self.child.stderr.take().and_then(|pipe| io::read_to_string(pipe).ok());
        let words = words.unwrap_or_default();
        if words.contains("UnsupportedClassVersionError") {
            return Error::Platform(format!("this Java is too old for the simulator; {INSTALL}"));
        }
        let line = words.lines().find(|line| !line.starts_with("Picked up"));
        Error::Platform(format!("the simulator stopped: {}", line.unwrap_or(&cause.to_string())))
    }
}

impl Reader for Simulator {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn atr(&self) -> &[u8] {
        &self.atr
    }

    fn protocol(&self) -> Protocol {
        Protocol::T1
    }

    fn transmit(&mut self, apdu: &[u8]) -> Result<Buffer> {
        self.write(apdu).and_then(|()| self.read()).map_err(|cause| self.last_words(cause))
    }

    fn reconnect(&mut self) -> Result<()> {
        self.write(&[RESET]).map_err(|cause| self.last_words(cause))
    }
}

impl Drop for Simulator {
    /// Kills the child. No state is lost, since it saves each change before it replies. The errors
    /// are ignored, as they only mean that it has already ended.
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn java() -> OsString {
    let in_home = std::env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin"));
    in_home.filter(|bin| bin.is_dir()).map_or("java".into(), |bin| bin.join("java").into())
}

fn cannot_run(program: &str, cause: io::Error) -> Error {
    Error::Platform(format!("the simulator cannot run {program}: {cause}; {INSTALL}"))
}

fn failed(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Platform(format!("the simulator cannot use {}: {cause}", path.display()))
}
