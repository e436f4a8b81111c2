//! A table of sizes and times, as spreadsheets save it.

mod columns;
mod rows;
mod values;

use crate::{Error, text};
use columns::Columns;
use rows::{could_be_header, first_of_data, split, turned};
use values::{decimal_mark, values};

const MAX_ROWS: usize = 100_000;

/// Two columns of a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The heading of the sizes.
    pub x_label: String,
    /// The heading of the times.
    pub y_label: String,
    /// The (size, time) pairs, in the file's order and unit.
    pub points: Vec<(f64, f64)>,
    /// What was assumed or left out.
    pub notices: Vec<String>,
}

/// Choices for a table that does not speak for itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableOptions {
    /// The column of sizes: its heading, part of it, or its number from 1.
    pub x: Option<String>,
    /// The column of times, likewise.
    pub y: Option<String>,
    /// The decimal mark, `.` or `,`.
    pub decimal: Option<char>,
}

impl Table {
    /// The largest file that is read.
    pub const MAX_BYTES: usize = 16 << 20;

    /// Reads CSV, TSV, or columns between bars or spaces. The table may lie on its side.
    pub fn parse(bytes: &[u8], options: &TableOptions) -> Result<Self, Error> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::Input("this is a workbook; save the sheet as CSV".into()));
        }
        let text = text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        if bytes.len() > Self::MAX_BYTES || text.lines().count() > MAX_ROWS {
            return Err(Error::Input(format!("a table may have {MAX_ROWS} rows and 16 MiB")));
        }
        let (delimiter, mut rows) = split(&text)?;
        let mut notices = vec![];
        if let Some(columns) = turned(&rows) {
            rows = columns;
            notices.push("read the sizes along the first row".into());
        }
        let Some(start) = first_of_data(&rows) else {
            return Err(Error::Input("no row has two numbers: a size and a time".into()));
        };
        let header = rows[..start].iter().rfind(|row| could_be_header(row));
        let columns = Columns { header: header.map_or(&[], |row| row), rows: &rows[start..] };

        let (x, y) = columns.choose(options, &mut notices)?;
        let (sizes, times) = columns.pairs(x, y, &mut notices)?;
        let decimal = match options.decimal {
            Some(mark) => mark,
            None => decimal_mark(&sizes, &times, delimiter)?,
        };
        let (sizes, times) = (values(&sizes, decimal, true)?, values(&times, decimal, false)?);
        Ok(Self {
            x_label: columns.heading(x).unwrap_or("size".into()),
            y_label: columns.heading(y).unwrap_or("time".into()),
            points: sizes.into_iter().zip(times).collect(),
            notices,
        })
    }
}
