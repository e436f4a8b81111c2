//! A processor behind its bus wrapper, simulated by Verilator in a child process.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use ovalis_asm::Program;
use ovalis_hardware_driver::{Bus, registers};

use crate::design::rtl;
use crate::tools::{Source, build, run, sources_in, verilog_names};

/// Several times the longest command.
pub(crate) const CYCLE_LIMIT: u32 = 10_000_000;

/// What stands in for the processor and its RAM.
#[derive(Clone, Copy)]
pub enum Model<'a> {
    /// The RTL, with the RAM that a macro would replace.
    Rtl,
    /// The RTL, with the RAM built from latches.
    LatchRam,
    /// This gate-level Verilog of the processor and its cells.
    Netlist(&'a str),
}

/// Why a bus access gave no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The wrapper answered with PSLVERR, and this on the data lines.
    Refused(u32),
    /// The command did not end.
    Hung,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(if *self == Self::Hung { "the command hung" } else { "access refused" })
    }
}

impl std::error::Error for Fault {}

/// What the probes saw during one command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// The command's number.
    pub command: u32,
    /// Cycles from start to done.
    pub cycles: u64,
    /// Reads and writes of the RAM.
    pub accesses: u64,
    /// A hash of each cycle's program counter, address and RAM controls.
    pub trace: u64,
    /// RAM words that are not zero afterwards, plus one if any register is not.
    pub residue: u64,
}

/// The wrapper's output pins, and whether the core is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Pins {
    pub busy: bool,
    pub done: bool,
    pub error: bool,
}

/// A running simulation. Its methods panic if the child process dies.
pub struct Simulator {
    child: Child,
    requests: Option<ChildStdin>,
    answers: BufReader<ChildStdout>,
    command: Option<u32>,
    /// The commands that have ended.
    pub runs: Vec<Run>,
}

impl Simulator {
    /// Builds the simulation if need be, starts it, and acknowledges the reset.
    pub fn start(name: &str, program: &Program, model: Model) -> Result<Self> {
        let executable = compile(name, program, model)?;
        let mut child =
            Command::new(executable).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().context("no pipe")?);
        let mut simulator =
            Self { requests: child.stdin.take(), child, answers, command: None, runs: Vec::new() };
        simulator.advance(CYCLE_LIMIT);
        simulator.execute(0)?;
        simulator.runs.clear();
        Ok(simulator)
    }

    fn request(&mut self, letter: char, first: u32, second: u32) -> [u64; 3] {
        let mut line = String::new();
        let requests = self.requests.as_mut().expect("open until dropped");
        requests
            .write_all(format!("{letter} {first} {second}\n").as_bytes())
            .and_then(|()| self.answers.read_line(&mut line))
            .expect("the simulator runs");
        let numbers: Vec<u64> = line.split_whitespace().flat_map(str::parse).collect();
        numbers.try_into().unwrap_or_else(|_| panic!("the simulator answered {line:?}"))
    }

    /// Runs until the core is idle, for at most `cycles`.
    pub fn advance(&mut self, cycles: u32) -> Pins {
        let [busy, done, error] = self.request('t', cycles, 0).map(|pin| pin != 0);
        if let Some(command) = self.command.take_if(|_| !busy) {
            let ([cycles, accesses, trace], residue) = (self.request('c', 0, 0), self.residue());
            self.runs.push(Run { command, cycles, accesses, trace, residue });
        }
        Pins { busy, done, error }
    }

    /// Pulses the reset pin.
    pub fn reset(&mut self) {
        self.command = None;
        self.request('x', 0, 0);
    }

    /// RAM words that are not zero, plus one if any register is not.
    pub fn residue(&mut self) -> u64 {
        self.request('p', 0, 0)[0]
    }

    /// Writes RAM words through the bus.
    pub fn write_ram(&mut self, address: u32, words: &[u16]) -> Result<(), Fault> {
        (address..)
            .zip(words)
            .try_for_each(|(at, &word)| self.write(registers::RAM + 4 * at, word.into()))
    }

    /// Reads RAM words through the bus.
    pub fn read_ram(&mut self, address: u32, words: usize) -> Result<Vec<u16>, Fault> {
        (address..).take(words).map(|at| Ok(self.read(registers::RAM + 4 * at)? as u16)).collect()
    }

    /// Starts a command.
    pub fn start_command(&mut self, command: u32) -> Result<(), Fault> {
        self.write(registers::COMMAND, command)
    }

    /// Runs a command to its end.
    pub fn execute(&mut self, command: u32) -> Result<(), Fault> {
        self.start_command(command)?;
        self.wait()
    }

    fn transfer(&mut self, letter: char, offset: u32, value: u32) -> Result<u32, Fault> {
        match self.request(letter, offset, value) {
            [_, _, 0] => Err(Fault::Hung),
            [data, 0, _] => Ok(data as u32),
            [data, ..] => Err(Fault::Refused(data as u32)),
        }
    }
}

impl Bus for Simulator {
    type Error = Fault;

    fn read(&mut self, offset: u32) -> Result<u32, Fault> {
        self.transfer('r', offset, 0)
    }

    fn write(&mut self, offset: u32, value: u32) -> Result<(), Fault> {
        self.transfer('w', offset, value)?;
        if offset == registers::COMMAND {
            self.request('c', 0, 0);
            self.command = Some(value);
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<(), Fault> {
        if self.advance(CYCLE_LIMIT).busy { Err(Fault::Hung) } else { Ok(()) }
    }
}

impl Drop for Simulator {
    fn drop(&mut self) {
        // The child ends when its input does.
        self.requests = None;
        let _ = self.child.wait();
    }
}

fn compile(name: &str, program: &Program, model: Model) -> Result<PathBuf> {
    let mut sources = rtl(program)?;
    sources.extend(sources_in("sim")?);
    let (suffix, options, optimisation): (_, &[&str], _) = match model {
        Model::Rtl => ("rtl", &["-Wall"], "-O2"),
        Model::LatchRam => ("latch", &["-Wall", "-DNO_PROBES", "-GLatchRam=1'b1"], "-O1"),
        Model::Netlist(netlist) => {
            sources.retain(|source| source.0 != "ovalis_processor.sv");
            sources.push(("netlist.sv".into(), netlist.into()));
            ("netlist", &["-Wno-lint", "-Wno-UNOPTFLAT", "-DNO_PROBES"], "-O1")
        }
    };
    let root = run(Path::new("."), &["verilator", "--getenv", "VERILATOR_ROOT"])?;
    let include = format!("-I{}/include", root.trim());
    let compiler = ["g++", "-std=c++17", "-pthread", &include, &format!("{include}/vltstd")];

    // Verilator's own makefile would compile its run-time library again for every design.
    let version = run(Path::new("."), &["verilator", "--version"])?;
    let runtime = build(
        "runtime",
        &[unity(["verilated.cpp", "verilated_threads.cpp"])],
        &version,
        |folder| run(folder, &[&compiler[..], &["-c", "unity.cpp"]].concat()).map(drop),
    )?;
    let runtime = runtime.join("unity.o").display().to_string();

    let verilator = [
        "verilator",
        "--cc",
        "--prefix",
        "Vtop",
        "--top-module",
        "ovalis_testbench",
        "--Mdir",
        ".",
    ];
    let verilator = [&verilator, options, &verilog_names(&sources)].concat();
    let compiler =
        [&compiler[..], &[optimisation, "unity.cpp", &runtime, "-o", "simulator"]].concat();
    let folder = build(
        &format!("{name}-{suffix}"),
        &sources,
        (&version, &verilator, &compiler),
        |folder| {
            run(folder, &verilator)?;
            let names = folder
                .read_dir()?
                .flatten()
                .map(|file| file.file_name().to_string_lossy().into_owned());
            let (name, text) = unity(names.filter(|name| name.ends_with(".cpp")));
            std::fs::write(folder.join(name), text)?;
            run(folder, &compiler).map(drop)
        },
    )?;
    Ok(folder.join("simulator"))
}

/// One C++ file that includes the others, so that the headers are read once.
fn unity(names: impl IntoIterator<Item = impl std::fmt::Display>) -> Source {
    ("unity.cpp".into(), names.into_iter().map(|name| format!("#include \"{name}\"\n")).collect())
}
