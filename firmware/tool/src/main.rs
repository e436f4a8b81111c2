//! Checks and measures microcontroller images.

mod boot;
mod contents;
mod edges;
mod fields;
mod image;
mod measure;
mod model;
mod publish;
mod report;
mod schemes;
mod sources;
mod stm32f4;
mod trace;
mod workload;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use ovalis::Curve;

use crate::contents::Part;
use crate::image::Image;
use crate::model::Processor;

#[derive(Parser)]
enum Command {
    /// Run a boot loader on a slot's bytes. Print the outcome, flash, stack, other RAM and cycles
    Boot {
        processor: Processor,
        image: PathBuf,
        slot: PathBuf,
        /// Show where it spends its cycles
        #[arg(long)]
        profile: bool,
    },
    /// Check that an image holds the named curves, no other, and none of certain parts
    Contents {
        image: PathBuf,
        #[arg(value_parser = Curve::named)]
        curves: Vec<Curve>,
        /// The parts that it must lack. For any but these two, it needs line tables
        #[arg(long, value_name = "PART", value_delimiter = ',', default_value = "heap,panic")]
        without: Vec<Part>,
    },
    /// Check an image of ECDSA and ECDH, on a curve of 256 bits, at the exceptional cases
    Edges { processor: Processor, image: PathBuf },
    /// Measure images, each at IMPLEMENTATION/WORKLOAD, under a core's cycle model
    Measure {
        #[arg(required = true)]
        images: Vec<PathBuf>,
        #[arg(long, default_value = "cortex-m4")]
        core: Processor,
        /// Print measurement records, not a table
        #[arg(long)]
        json: bool,
        /// Fail if a figure is worse than in these records
        #[arg(long, value_name = "FILE")]
        guard: Option<PathBuf>,
        /// Show where this operation spends its cycles
        #[arg(long, value_name = "OPERATION", value_parser = measure::OPERATIONS)]
        profile: Option<String>,
    },
    /// Write the docs' tables and chart, and the advisor's copy, from the records in firmware/generated
    Publish {
        /// The repository
        #[arg(default_value = ".")]
        root: PathBuf,
    },
    /// Check that an image's timing does not depend on its secrets, and that it leaves none behind
    Trace {
        processor: Processor,
        image: PathBuf,
        /// Use two secrets, not all
        #[arg(long)]
        brief: bool,
        /// Leave out the calls to this function, which is given only public data
        #[arg(long, value_name = "FUNCTION")]
        except: Option<String>,
        /// List each wipe of the stack, with the depth that it needs and the depth that it allows
        #[arg(long)]
        wipes: bool,
    },
    /// Run the STM32F4 example, built for the private key 1, on a model of the chip's registers
    Example { image: PathBuf },
}

fn run(command: Command) -> Result<()> {
    let naming = |path: &PathBuf| path.display().to_string();
    match command {
        Command::Boot { processor, image, slot, profile } => {
            let slot = std::fs::read(&slot).with_context(|| naming(&slot))?;
            let figures = boot::measure(processor, &Image::read(&image)?, &slot, profile);
            println!("{}", figures.with_context(|| naming(&image))?);
        }
        Command::Contents { image: path, curves, without } => {
            let image = Image::read(&path)?;
            contents::check_lacks(&path, &image, &without)
                .and_then(|()| contents::check_curves(&image, &curves))
                .with_context(|| naming(&path))?;
            println!("{} bytes of flash", image.flash_bytes());
        }
        Command::Measure { images, core, json, guard, profile } => {
            let mut records = Vec::new();
            for path in &images {
                records.extend(
                    measure::records(core, path, profile.as_deref())
                        .with_context(|| naming(path))?,
                );
            }
            match json {
                true => println!("{}", serde_json::to_string_pretty(&records)?),
                false => print!("{}", report::table(core, &records)),
            }
            if let Some(path) = guard {
                let text = std::fs::read_to_string(&path).with_context(|| naming(&path))?;
                report::guard(&records, &ovalis_record::from_json(&text)?)?;
            }
        }
        Command::Edges { processor, image } => {
            let count = edges::check(processor, &image).with_context(|| naming(&image))?;
            println!("{}: {count} exceptional cases are right", naming(&image));
        }
        Command::Publish { root } => publish::write(&root)?,
        Command::Example { image } => stm32f4::check(&Image::read(&image)?)?,
        Command::Trace { processor, image, brief, except, wipes } => {
            let summary = trace::check(processor, &image, brief, except.as_deref(), wipes);
            println!("{}: {}", naming(&image), summary.with_context(|| naming(&image))?);
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    run(Command::parse()).map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
