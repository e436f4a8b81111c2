//! A table of sizes and times, as spreadsheets save it. `docs/advisor-models.md` states the rule.

mod columns;
mod grid;
mod heading;
mod rows;
mod selection;
mod units;
mod values;

use std::fmt;

use serde::Serialize;

use super::{Fit, Model, Trend};
use crate::{Error, text};
use grid::Grid;
use units::Unit;
use values::Series;

const MAX_ROWS: usize = 100_000;

/// Two columns of a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The heading of the sizes.
    pub x_label: String,
    /// The heading of the times.
    pub y_label: String,
    /// Where the sizes were found, and their unit.
    pub x: Column,
    /// Where the times were found, and their unit.
    pub y: Column,
    /// The (size, time) pairs, in the file's order and the columns' units.
    pub points: Vec<(f64, f64)>,
    /// What was left out.
    pub notices: Vec<String>,
}

/// A column that was read. It displays as in `column 2 'Time (ms)', in ms`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Column {
    /// Its number, from 1.
    pub number: usize,
    /// Set if the table is transposed, so that this is a row of the file.
    pub is_row: bool,
    /// Its heading, if it has one.
    pub heading: Option<String>,
    /// The unit of its numbers, if the table states one.
    pub unit: Option<&'static str>,
}

impl Column {
    fn new(grid: &Grid, at: usize, series: &Series) -> Self {
        let (heading, unit) = (grid.title(at).map(Into::into), series.unit.map(|unit| unit.name));
        Self { number: at + 1, is_row: grid.is_turned, heading, unit }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.is_row { "row" } else { "column" }, self.number)?;
        if let Some(heading) = &self.heading {
            write!(f, " '{heading}'")?;
        }
        match self.unit {
            Some(unit) => write!(f, ", in {unit}"),
            None => write!(f, ", with no unit stated"),
        }
    }
}

/// What to use when the table's own headings and numbers do not settle it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableOptions {
    /// The column of sizes: its heading, a part that no other heading has, or its number from 1.
    pub x: Option<String>,
    /// The column of times, likewise.
    pub y: Option<String>,
    /// The decimal mark, `.` or `,`.
    pub decimal: Option<char>,
}

impl Table {
    /// The largest file that is read.
    pub const MAX_BYTES: usize = 16 << 20;

    /// Reads CSV, TSV, or columns separated by bars or spaces. The table may be transposed.
    pub fn parse(bytes: &[u8], options: &TableOptions) -> Result<Self, Error> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::Input("this is a workbook; save the sheet as CSV".into()));
        }
        let text = text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        if bytes.len() > Self::MAX_BYTES || text.lines().count() > MAX_ROWS {
            return Err(Error::Input(format!("a table may have {MAX_ROWS} rows and 16 MiB")));
        }
        let (delimiter, rows) = rows::split(&text)?;
        let grid = Grid::find(rows, delimiter)?;
        let (x, y) = columns::choose(&grid, options)?;
        let mut notices = vec![];
        let rows = selection::measurements(&grid, (x, y), &mut notices)?;

        let sizes = Series::new(&grid, &rows, x, Unit::is_size);
        let times = Series::new(&grid, &rows, y, Unit::is_time);
        let xs = sizes.sizes(sizes.mark_of_sizes(options.decimal, times.shown_mark())?)?;
        let ys = times.times(times.mark_of_times(&sizes, delimiter, options.decimal)?)?;
        let points: Vec<_> = xs.into_iter().zip(ys).collect();
        selection::check_ends(&grid, &rows, y, &points)?;
        selection::check_one_series(&grid, &rows, &points)?;
        Ok(Self {
            x_label: grid.title(x).unwrap_or("size").into(),
            y_label: grid.title(y).unwrap_or("time").into(),
            x: Column::new(&grid, x, &sizes),
            y: Column::new(&grid, y, &times),
            points,
            notices,
        })
    }

    /// Fits the table's points, as [`fit`](super::fit) does. Sizes in a unit other than bits are
    /// not taken for key sizes, so no model is preferred for them.
    pub fn fit(&self, model: Option<Model>, sizes: &[f64]) -> Result<Fit, Error> {
        let trend = match self.x.unit {
            Some(unit) if unit != Unit::BITS.name => Trend::of_lengths(&self.points),
            _ => Trend::new(&self.points),
        };
        super::fit_with(&trend?, &self.points, model, sizes)
    }
}
