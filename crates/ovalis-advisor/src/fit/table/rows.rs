//! Text to rows of cells.

use crate::{Error, number::Numeral, text};

const MAX_CELLS: usize = 1_000_000;

#[derive(Clone, Default)]
pub(super) struct Cell {
    pub(super) line: u64,
    pub(super) text: String,
    pub(super) numeral: Option<Numeral>,
}

pub(super) type Row = Vec<Cell>;

fn numbers_in(row: &Row) -> usize {
    row.iter().filter(|cell| cell.numeral.is_some()).count()
}

fn filled_in(row: &Row) -> usize {
    row.iter().filter(|cell| !cell.text.is_empty()).count()
}

/// Not a title, which has one cell, nor a rule of dashes.
pub(super) fn could_be_header(row: &Row) -> bool {
    filled_in(row) >= 2 && row.iter().any(|cell| cell.text.contains(char::is_alphabetic))
}

/// The first row of two numbers; or one directly above that lacks its size or its time, which would
/// otherwise pass for the header and go unreported.
pub(super) fn first_of_data(rows: &[Row]) -> Option<usize> {
    let whole = rows.iter().position(|row| numbers_in(row) >= 2)?;
    let column = rows[whole].iter().position(|cell| cell.numeral.is_some())?;
    let is_data = |row: &&Row| {
        row.get(column).is_some_and(|cell| cell.numeral.is_some())
            || numbers_in(row) == filled_in(row)
    };
    Some(whole - rows[..whole].iter().rev().take_while(is_data).count())
}

/// Splits on the delimiter that gives most rows of numbers. On a tie the comma loses to the tab,
/// semicolon and bar, because it may be a decimal mark.
pub(super) fn split(text: &str) -> Result<(u8, Vec<Row>), Error> {
    let mut best = (0, b',');
    let sample = &text[..text.floor_char_boundary(1 << 16)];
    for delimiter in *b"\t;| ," {
        // Spaces beside another delimiter are only padding.
        let is_padded =
            |row: &Row| delimiter == b' ' && row.iter().any(|cell| cell.text.ends_with([',', ';']));
        let fits = |row: &&Row| numbers_in(row) >= 2 && !is_padded(row);
        let rows = split_on(sample, delimiter)?;
        let score = rows.iter().filter(fits).count();
        if score > best.0 {
            best = (score, delimiter);
        }
    }
    Ok((best.1, split_on(text, best.1)?))
}

fn split_on(text: &str, delimiter: u8) -> Result<Vec<Row>, Error> {
    // Counted first, as one row of a million cells would be held whole.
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
        let cell = |field: &str| {
            let text = text::label(field.trim().trim_matches('"'));
            Cell { line, numeral: Numeral::read(&text), text }
        };
        let row: Row =
            record.iter().filter(|f| delimiter != b' ' || !f.is_empty()).map(cell).collect();
        if filled_in(&row) > 0 && !row[0].text.starts_with("# ") {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// Turns a table that lies on its side, as papers print them: it is wider than it is long, has no
/// header, and its first row rises.
pub(super) fn turned(rows: &[Row]) -> Option<Vec<Row>> {
    let data: Vec<&Row> = rows.iter().filter(|row| numbers_in(row) >= 2).collect();
    let sizes = data.first()?;
    let mut above = rows.iter().take_while(|row| numbers_in(row) < 2);
    let has_header = above.any(|row| filled_in(row) >= numbers_in(sizes));
    let whole =
        |numeral: &Numeral| Some(numeral.value('.')?.max(numeral.value(',').unwrap_or(0.0)));
    let rises = sizes.iter().filter_map(|cell| whole(cell.numeral.as_ref()?)).is_sorted();
    let is_wide =
        (2..numbers_in(sizes)).contains(&data.len()) && sizes.len() * data.len() <= MAX_CELLS;
    let column =
        |at: usize| data.iter().map(|row| row.get(at).cloned().unwrap_or_default()).collect();
    (is_wide && rises && !has_header).then(|| (0..sizes.len()).map(column).collect())
}
