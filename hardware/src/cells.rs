//! The OSU 180 nm standard cells: areas from their LEF file, the rest from their Liberty file.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use liberty_parse::ast::Value;
use liberty_parse::liberty::{Cell, Group, Pin};

use crate::tools::read;

/// The nominal supply, in volts.
const SUPPLY: f64 = 1.8;
/// The input transition time at which the cells' tables are read, in ns. Every table has an entry
/// for it.
const SLEW: f64 = 0.18;

/// The cell library.
pub struct Cells {
    /// The text of the Liberty file, with the cell areas taken from the LEF file, because three of
    /// the Liberty file's own are wrong.
    pub liberty: String,
    areas: HashMap<String, f64>,
    cells: HashMap<String, Cell>,
}

impl Cells {
    /// Reads the files from `OVALIS_OSU018`, or from where Debian's qflow-tech-osu018 puts them.
    pub fn load() -> Result<Self> {
        let folder =
            std::env::var_os("OVALIS_OSU018").unwrap_or("/usr/share/qflow/tech/osu018".into());
        let file = |kind| read(&PathBuf::from(&folder).join(format!("osu018_stdcells.{kind}")));

        let (mut areas, mut name) = (HashMap::new(), "");
        let lef = file("lef")?;
        for line in lef.lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["MACRO", cell] => name = cell,
                ["SIZE", width, "BY", height, ..] => {
                    areas.insert(name.to_string(), width.parse::<f64>()? * height.parse::<f64>()?);
                }
                _ => {}
            }
        }

        let (original, mut liberty) = (file("lib")?, String::new());
        for line in original.lines() {
            name =
                line.strip_prefix("cell (").and_then(|rest| rest.split(')').next()).unwrap_or(name);
            match areas.get(name).filter(|_| line.starts_with("area :")) {
                Some(area) => liberty += &format!("area : {area:.1};\n"),
                None => liberty += &format!("{line}\n"),
            }
        }
        let parsed = liberty_parse::parse_lib(&liberty)
            .map_err(|cause| anyhow!("bad Liberty file: {cause}"))?;
        let cells = parsed.0.into_iter().next().context("the Liberty file is empty")?.cells;
        Ok(Self { liberty, areas, cells })
    }

    /// A cell's area in gate equivalents.
    pub fn gate_equivalents(&self, cell: &str) -> Result<f64> {
        let area =
            |cell| self.areas.get(cell).with_context(|| format!("{cell} is not a library cell"));
        Ok(area(cell)? / area("NAND2X1")?)
    }

    /// A cell's leakage, in µW.
    pub fn leakage(&self, cell: &str) -> f64 {
        self.cells[cell].simple_attributes["cell_leakage_power"].float() / 1000.0
    }

    fn pin(&self, cell: &str, pin: &str) -> &Pin {
        &self.cells[cell].pins[pin]
    }

    /// An input pin's capacitance, in pF.
    pub fn capacitance(&self, cell: &str, pin: &str) -> f64 {
        self.pin(cell, pin).simple_attributes["capacitance"].float()
    }

    /// The delay to an output that drives `load` pF, in ns: the mean over inputs and directions.
    pub fn delay(&self, cell: &str, pin: &str, load: f64) -> f64 {
        mean_of_tables(self.pin(cell, pin), &["cell_rise", "cell_fall"], load)
    }

    /// The energy in pJ of one transition of a pin: inside the cell, and in `load` pF outside.
    pub fn energy(&self, cell: &str, pin: &str, load: f64) -> f64 {
        let inside =
            mean_of_tables(self.pin(cell, pin), &["rise_power", "fall_power", "power"], load);
        inside + switching_energy(load)
    }
}

/// The energy in pJ of one transition across `load` pF.
pub fn switching_energy(load: f64) -> f64 {
    load * SUPPLY * SUPPLY / 2.0
}

fn mean_of_tables(pin: &Pin, kinds: &[&str], load: f64) -> f64 {
    let tables = pin.groups.iter().flat_map(|group| &group.groups);
    let values: Vec<_> = tables
        .filter(|table| kinds.contains(&table.type_.as_str()))
        .map(|table| look_up(table, load))
        .collect();
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// A table is indexed by load and slew or, for an input pin, by slew alone.
fn look_up(table: &Group, load: f64) -> f64 {
    let rows = |name| {
        Some(table.complex_attributes.get(name)?.iter().map(Value::float_group).collect::<Vec<_>>())
    };
    let (first, values) =
        (rows("index_1").unwrap_or_default().concat(), rows("values").unwrap_or_default());
    match rows("index_2") {
        Some(slews) => {
            let by_load: Vec<_> =
                values.iter().map(|row| interpolate(&slews[0], row, SLEW)).collect();
            interpolate(&first, &by_load, load)
        }
        None => interpolate(&first, &values[0], SLEW),
    }
}

/// Linear between the two nearest points, also beyond the ends.
fn interpolate(xs: &[f64], ys: &[f64], x: f64) -> f64 {
    let at = xs.partition_point(|&point| point < x).clamp(1, xs.len() - 1);
    ys[at - 1] + (ys[at] - ys[at - 1]) * (x - xs[at - 1]) / (xs[at] - xs[at - 1])
}
