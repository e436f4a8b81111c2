//! Text to rows of cells.

use super::units::{Measure, Unit};
use crate::{Error, Family, Key, number::Numeral, text};

pub(super) const MAX_CELLS: usize = 1_000_000;

#[derive(Clone, Default)]
pub(super) struct Cell {
    pub(super) line: u64,
    /// Its place in the line, from 1.
    pub(super) position: usize,
    pub(super) text: String,
    pub(super) numeral: Option<Numeral>,
    /// The family and size of the key that it names, as `P-192` and `RSA-512` do.
    pub(super) key: Option<(Family, u32)>,
    /// In a space-separated table: set if a single space comes before this cell, so that it may
    /// belong to the previous one.
    pub(super) is_close: bool,
}

impl Cell {
    fn new(line: u64, position: usize, field: &str) -> Self {
        let text = text::label(field.trim().trim_matches('"'));
        let numeral = Numeral::read(&text);
        let may_name_key = numeral.is_none() && text.contains(|c: char| c.is_ascii_digit());
        let key = may_name_key.then(|| Key::named(&text)).flatten();
        let key = key.map(|key| (key.family, key.bits));
        Self { line, position, text, numeral, key, is_close: false }
    }

    /// Whether it is a number or names a key.
    pub(super) fn has_value(&self) -> bool {
        self.numeral.is_some() || self.key.is_some()
    }

    /// This cell and the next word as one.
    pub(super) fn joined(&self, word: &str) -> Self {
        let joined = Self::new(self.line, self.position, &format!("{} {word}", self.text));
        Self { is_close: self.is_close, ..joined }
    }
}

pub(super) type Row = Vec<Cell>;

pub(super) fn numbers_in(row: &[Cell]) -> usize {
    row.iter().filter(|cell| cell.numeral.is_some()).count()
}

pub(super) fn filled_in(row: &[Cell]) -> usize {
    row.iter().filter(|cell| !cell.text.is_empty()).count()
}

/// Whether the row could hold a size and a time.
pub(super) fn is_data(row: &[Cell]) -> bool {
    numbers_in(row) >= 1 && row.iter().filter(|cell| cell.has_value()).count() >= 2
}

/// Splits on the delimiter that gives most rows of numbers. On a tie the comma loses to the tab,
/// semicolon and bar, because it may be a decimal mark.
pub(super) fn split(text: &str) -> Result<(u8, Vec<Row>), Error> {
    let mut best = (0, b',');
    let sample = &text[..text.floor_char_boundary(1 << 16)];
    for delimiter in *b"\t;| ," {
        // In a row such as `512, 63.9` the comma separates the cells, and the space is padding. So
        // a row does not count as space-separated if a cell has a comma or semicolon with no digit
        // after it.
        let is_cut = |cell: &Cell| {
            let mut after_marks = cell.text.split([',', ';']).skip(1);
            after_marks.any(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        let is_padded = |row: &Row| delimiter == b' ' && row.iter().any(is_cut);
        let fits = |row: &&Row| is_data(row) && !is_padded(row);
        let rows = split_on(sample, delimiter)?;
        let score = rows.iter().filter(fits).count();
        if score > best.0 {
            best = (score, delimiter);
        }
    }
    Ok((best.1, split_on(text, best.1)?))
}

fn split_on(text: &str, delimiter: u8) -> Result<Vec<Row>, Error> {
    // Count the cells before parsing, since the reader would hold a row of a million cells in
    // memory.
    if text.bytes().filter(|&byte| byte == delimiter || byte == b'\n').count() > MAX_CELLS {
        return Err(Error::Input(format!("a table may have {MAX_CELLS} cells")));
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut rows = vec![];
    for record in reader.records() {
        let record = record.map_err(|cause| Error::Input(cause.to_string()))?;
        // The reader's position is before the blank lines that it passed over.
        let line = record.position().map_or(0, |at| {
            let blank = text.bytes().skip(at.byte() as usize).take_while(|&byte| byte == b'\n');
            at.line() + blank.count() as u64
        });
        let row = if delimiter == b' ' {
            words(line, &record)
        } else {
            (1..).zip(&record).map(|(position, field)| Cell::new(line, position, field)).collect()
        };
        let is_comment = |first: &str| first.starts_with("# ") || (first, delimiter) == ("#", b' ');
        if filled_in(&row) > 0 && !is_comment(&row[0].text) {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// The cells of a line that spaces separate. A unit stays with its number, as in `1.6 s`, and a
/// word in brackets with its heading, as in `time (ms)`.
fn words(line: u64, record: &csv::StringRecord) -> Row {
    let (mut row, mut is_close) = (Row::new(), false);
    for word in record {
        let is_unit =
            Unit::named(word).measure != Measure::Unknown || ["k", "K", "M"].contains(&word);
        match row.last_mut() {
            _ if word.is_empty() => {}
            Some(last) if is_unit && last.numeral.as_ref().is_some_and(|n| n.unit.is_empty()) => {
                *last = last.joined(word);
            }
            Some(last) if word.starts_with(['(', '[']) && !last.has_value() => {
                *last = last.joined(word);
            }
            _ => row.push(Cell { is_close, ..Cell::new(line, row.len() + 1, word) }),
        }
        is_close = !word.is_empty();
    }
    row
}
