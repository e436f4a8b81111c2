use std::path::PathBuf;

use anyhow::{Context as _, Result};
use ovalis_advisor::fit::{Model, Table, TableOptions};
use ovalis_advisor::report;

use crate::context::Context;
use crate::input::Input;
use crate::options::one_of;
use crate::output::Output;
use crate::report::note;

const DECIMAL_MARKS: &[(&str, char)] = &[("point", '.'), ("comma", ',')];

/// Fit a timing model to a table of sizes and times
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ovalis fit times.csv --predict 4096")]
pub struct Arguments {
    /// CSV or TSV, as a spreadsheet saves it
    table: Input,
    /// constant, poly1 to poly5, square, cube or linear-cube [default: the best out of sample]
    #[arg(long)]
    model: Option<Model>,
    /// Predict the time at this size; repeats
    #[arg(long, value_name = "X")]
    predict: Vec<f64>,
    /// The column of sizes, by heading or number
    #[arg(long, value_name = "COLUMN")]
    x: Option<String>,
    /// The column of times, by heading or number
    #[arg(long, value_name = "COLUMN")]
    y: Option<String>,
    /// The decimal mark, if the numbers do not show it
    #[arg(long, value_name = "MARK", value_parser = one_of(DECIMAL_MARKS))]
    decimal: Option<char>,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: Arguments, _: &Context) -> Result<()> {
    let (input, output) = (&arguments.table, &arguments.output);
    let mut options = TableOptions::default();
    (options.x, options.y, options.decimal) = (arguments.x, arguments.y, arguments.decimal);
    let table = Table::parse(&input.read(Table::MAX_BYTES)?, &options)
        .with_context(|| input.to_string())?;
    table.notices.iter().for_each(note);

    let fit = table.fit(arguments.model, &arguments.predict)?;
    if let Some(path) = &arguments.html {
        output.also(path, report::fit_html(&table, &fit).as_bytes())?;
    }
    if arguments.json {
        output.json(&report::fit_json(&table, &fit))
    } else {
        output.text(&report::fit_text(&table, &fit))
    }
}
