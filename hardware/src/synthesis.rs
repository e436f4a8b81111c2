//! Synthesis with Yosys, and timing with OpenSTA.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::{Context, Result};
use ovalis_asm::Program;
use serde::Deserialize;

use crate::cells::Cells;
use crate::design::rtl;
use crate::tools::{build, read, run, sources_in, verilog_names};

/// What to synthesise.
#[derive(Clone, Copy, Debug)]
pub enum Block {
    /// The core and its two ROMs.
    Processor,
    /// The design's RAM, built from latches.
    LatchRam,
    /// The bus wrapper alone.
    Wrapper,
}

/// A figure for each part of a processor: the core, the program ROM and the constant ROM.
pub type ByPart = [f64; 3];

/// A net's number, or a constant.
#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Bit {
    Net(usize),
    Constant(String),
}

#[derive(Deserialize)]
pub(crate) struct Instance {
    #[serde(rename = "type")]
    pub cell: String,
    pub connections: BTreeMap<String, Vec<Bit>>,
}

#[derive(Deserialize)]
pub(crate) struct Port {
    pub bits: Vec<Bit>,
}

/// A module in Yosys's JSON format.
#[derive(Deserialize)]
pub(crate) struct Module {
    pub ports: HashMap<String, Port>,
    pub cells: BTreeMap<String, Instance>,
}

#[derive(Deserialize)]
struct Modules {
    modules: HashMap<String, Module>,
}

/// A flat netlist of library cells.
pub struct Netlist {
    folder: PathBuf,
    pub(crate) module: Module,
}

/// The index in a [`ByPart`] of the instance with this flattened name.
pub(crate) fn part_of(instance: &str) -> usize {
    ["u_program.", "u_constants."]
        .iter()
        .position(|part| instance.contains(part))
        .map_or(0, |at| at + 1)
}

impl Netlist {
    /// Synthesises one block of the design that runs `program`.
    pub fn synthesise(name: &str, program: &Program, block: Block, cells: &Cells) -> Result<Self> {
        let mut sources = rtl(program)?;
        sources.extend(sources_in("synth")?);
        sources.push(("cells.lib".into(), cells.liberty.clone()));
        let (top, preparation) = match block {
            Block::Processor => ("ovalis_processor", String::new()),
            Block::Wrapper => ("ovalis_apb", "blackbox ovalis_processor *ovalis_ram*".into()),
            Block::LatchRam => {
                let (words, bits) = (program.ram_words(), program.ram_address_bits());
                ("ovalis_latch_ram", format!("chparam -set Words {words} -set AddrWidth {bits}"))
            }
        };
        let script = format!(
            "read_liberty -lib cells.lib; read_verilog -sv {}; hierarchy -top {top}; {preparation}; \
             rename -top {top}; script area.ys",
            verilog_names(&sources).join(" "),
        );
        let version = run(&PathBuf::from("."), &["yosys", "-V"])?;
        let folder = build(&format!("{name}-{top}"), &sources, (&script, version), |folder| {
            run(folder, &["yosys", "-q", "-l", "yosys.log", "-p", &script]).map(drop)
        })?;
        let mut design: Modules = serde_json::from_str(&read(&folder.join("netlist.json"))?)?;
        let mut module = design.modules.remove(top).context("the netlist lacks its top module")?;
        if let Block::Wrapper = block {
            module.cells.retain(|_, instance| !instance.cell.contains("ovalis_"));
        }
        Ok(Self { folder, module })
    }

    /// The area in gate equivalents. It is an error if anything was left unmapped.
    pub fn area(&self, cells: &Cells) -> Result<ByPart> {
        let mut area = ByPart::default();
        for (name, instance) in &self.module.cells {
            area[part_of(name)] += cells.gate_equivalents(&instance.cell)?;
        }
        Ok(area.map(f64::round))
    }

    /// A processor's highest clock frequency, in MHz.
    pub fn maximum_clock(&self) -> Result<f64> {
        let report = run(&self.folder, &["sta", "-no_splash", "-exit", "timing.tcl"])?;
        let period = report
            .trim()
            .strip_prefix("period ")
            .with_context(|| format!("OpenSTA said: {report}"))?;
        Ok(1000.0 / period.parse::<f64>()?)
    }

    /// The netlist as Verilog, with the cells' functions as the Liberty file gives them.
    pub fn verilog(&self) -> Result<String> {
        let models = run(
            &self.folder,
            &["yosys", "-q", "-p", "read_liberty cells.lib; write_verilog -noattr -"],
        )?;
        Ok(models + &read(&self.folder.join("netlist.v"))?)
    }
}
