//! The `ovalis-hardware` command.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use clap::{Parser, Subcommand};
use ovalis_hardware::cells::Cells;
use ovalis_hardware::design::{DESIGNS, rtl};
use ovalis_hardware::measure::Figures;
use ovalis_hardware::tools::{in_tree, verilog_names, write_sources};
use ovalis_hardware::{chart::chart, records::records, tables::tables};
use rayon::prelude::*;

/// Where the advisor keeps the copy of the records that it builds in.
const ADVISOR_DATA: &str = "../crates/ovalis-advisor/data/generated";

/// Builds and measures the Ovalis ECC processors.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write a design's SystemVerilog into a folder, with files.f listing it in order.
    Generate {
        #[arg(value_parser = PossibleValuesParser::new(DESIGNS.map(|design| design.name)))]
        design: String,
        folder: PathBuf,
    },
    /// Simulate and synthesise every design, and print the paper's tables for them.
    Bench {
        /// Print only the measurement records: cycles and area.
        #[arg(long)]
        json: bool,
        /// Also update the committed records, tables and chart.
        #[arg(long, conflicts_with = "json")]
        write: bool,
    },
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Generate { design, folder } => generate(&design, &folder),
        Command::Bench { json, write } => bench(json, write),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn generate(name: &str, folder: &Path) -> Result<()> {
    let design = DESIGNS.iter().find(|design| design.name == name).context("no such design")?;
    let mut sources = rtl(&design.program()?)?;
    sources.push(("files.f".into(), verilog_names(&sources).join("\n") + "\n"));
    write_sources(folder, &sources)
}

fn bench(json: bool, write: bool) -> Result<()> {
    let cells = Cells::load()?;
    let cases: Vec<_> = DESIGNS
        .iter()
        .flat_map(|&design| design.operations.iter().map(move |&operation| (design, operation)))
        .collect();
    let figures = cases.into_par_iter().map(|(design, operation)| {
        eprintln!("cycles and area: {} {}", design.name, operation.name());
        Figures::measure(design, operation, &cells)
    });
    let figures: Vec<_> = figures.collect::<Result<_>>()?;
    let records = serde_json::to_string_pretty(&records(&figures)?)? + "\n";
    if json {
        return Ok(std::io::stdout().write_all(records.as_bytes())?);
    }

    let details = figures.par_iter().map(|figures| {
        eprintln!("clock and power: {} {}", figures.design.name, figures.operation.name());
        figures.details(&cells)
    });
    let tables = tables(&figures, &details.collect::<Result<Vec<_>>>()?)?;
    std::io::stdout().write_all(tables.as_bytes())?;

    let records = |name: &str| [(name.to_string(), records.clone())];
    let pages =
        [("hardware-results.md".into(), tables), ("hardware-chart.svg".into(), chart(&figures)?)];
    if write {
        write_sources(&in_tree("generated"), &records("records.json"))?;
        write_sources(&in_tree(ADVISOR_DATA), &records("hardware.json"))?;
        write_sources(&in_tree("../docs"), &pages)
    } else {
        let folder = in_tree("target/results");
        write_sources(&folder, &[&records("records.json")[..], &pages].concat())?;
        eprintln!("the records, the tables and the chart are in {}", folder.display());
        Ok(())
    }
}
