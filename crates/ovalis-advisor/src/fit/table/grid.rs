//! Finds a table's header and rows, and whether it is transposed.

use super::heading::{Heading, Role};
use super::rows::{Cell, MAX_CELLS, Row, filled_in, is_data, numbers_in};
use crate::{Error, key};

pub(super) struct Grid {
    /// Empty if there is none.
    pub(super) header: Row,
    pub(super) headings: Vec<Heading>,
    /// The rows below the header.
    pub(super) rows: Vec<Row>,
    /// Set if the table is transposed: what are rows here are columns in the file.
    pub(super) is_turned: bool,
    /// Whether some heading names sizes or times. A file without one may be a secret that was given
    /// by mistake, so messages quote nothing from it.
    is_evident: bool,
}

impl Grid {
    pub(super) fn find(mut rows: Vec<Row>, delimiter: u8) -> Result<Self, Error> {
        let Some(whole) = rows.iter().position(|row| is_data(row)) else {
            return Err(Error::Input("no row has two numbers: a size and a time".into()));
        };
        if delimiter == b' ' {
            check_widths(&rows[whole..])?;
        }
        if let Some(mut columns) = turned(&rows, whole) {
            let header = if numbers_in(&columns[0]) == 0 && columns[0][0].key.is_none() {
                columns.remove(0)
            } else {
                vec![]
            };
            return Ok(Self::new(header, columns, true));
        }
        let width = rows[whole].len();
        let data = rows.split_off(first_of_data(&rows, whole));
        let header = rows.into_iter().rfind(could_be_header).unwrap_or_default();
        let header = if delimiter == b' ' { aligned(header, width) } else { header };
        Ok(Self::new(header, data, false))
    }

    fn new(header: Row, rows: Vec<Row>, is_turned: bool) -> Self {
        let headings: Vec<_> = header.iter().map(|cell| Heading::read(&cell.text)).collect();
        let names_role = |(heading, cell): (&Heading, &Cell)| {
            matches!(heading.role, Some(Role::Sizes | Role::Times)) && cell.text.len() > 1
        };
        let is_evident = headings.iter().zip(&header).any(names_role);
        Self { header, headings, rows, is_turned, is_evident }
    }

    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().filter_map(move |row| row.get(column))
    }

    pub(super) fn title(&self, column: usize) -> Option<&str> {
        self.header.get(column).map(|cell| &*cell.text).filter(|text| !text.is_empty())
    }

    /// What to call one of this grid's columns in a message: in a transposed file it is a row.
    pub(super) fn noun(&self) -> &'static str {
        if self.is_turned { "row" } else { "column" }
    }

    /// A column, for a message.
    pub(super) fn name(&self, column: usize) -> String {
        let title = self.title(column).filter(|title| self.is_evident && title.len() <= 30);
        let title = title.map_or(String::new(), |title| format!(" '{title}'"));
        format!("{} {}{title}", self.noun(), column + 1)
    }

    /// The error that names a cell and what is wrong with it.
    pub(super) fn refuse(&self, cell: &Cell, cause: &str) -> Error {
        let Cell { line, position, text, .. } = cell;
        Error::Input(if self.is_evident && text.len() <= 15 {
            format!("line {line}: '{text}' {cause}")
        } else {
            format!("line {line}: cell {position} {cause}")
        })
    }
}

/// Whether the cell is a number that keys and messages often have as their size.
pub(super) fn is_usual_size(cell: &Cell) -> bool {
    let size = cell.numeral.as_ref().and_then(|numeral| numeral.whole());
    size.is_some_and(|size| size > 0 && (size % 8 == 0 || key::families_of(size).next().is_some()))
}

/// Whether the row has words and two or more cells, unlike a title or a rule of dashes.
fn could_be_header(row: &Row) -> bool {
    let has_words = row.iter().any(|cell| cell.text.contains(char::is_alphabetic));
    filled_in(row) >= 2 && has_words
}

/// The index of the first row of data. That is `whole`, the first with both a size and a time,
/// unless rows directly above it have only one of the two. Such a row would otherwise be taken for
/// the header, and not be reported as left out.
fn first_of_data(rows: &[Row], whole: usize) -> usize {
    let column = rows[whole].iter().position(Cell::has_value).unwrap_or(0);
    let is_partial = |row: &&Row| {
        row.get(column).is_some_and(Cell::has_value) || numbers_in(row) == filled_in(row)
    };
    whole - rows[..whole].iter().rev().take_while(is_partial).count()
}

/// Requires the rows of a space-separated table to have equal numbers of cells. There, an empty
/// cell or a space inside one would shift the cells after it into the wrong columns.
fn check_widths(rows: &[Row]) -> Result<(), Error> {
    let from_first_value = |row: &Row| row.iter().skip_while(|cell| !cell.has_value()).count();
    let differs = |row: &&Row| {
        is_data(row)
            && (row.len() != rows[0].len() || from_first_value(row) != from_first_value(&rows[0]))
    };
    rows.iter().find(differs).map_or(Ok(()), |row| {
        Err(Error::Input(format!(
            "the cells of line {} do not match those of line {}; separate them with commas or tabs",
            row[0].line, rows[0][0].line
        )))
    })
}

/// The header of a space-separated table, with `width` cells. If it has more words than that, those
/// with a single space between them are joined. If that does not fit either, there is no header.
fn aligned(header: Row, width: usize) -> Row {
    if header.len() == width {
        return header;
    }
    let join = |words: &[Cell]| words[1..].iter().fold(words[0].clone(), |a, b| a.joined(&b.text));
    let joined: Row = header.chunk_by(|_, next| next.is_close).map(join).collect();
    if joined.len() == width { joined } else { vec![] }
}

/// The columns of a table that is transposed, as papers print them, or `None` if it is not. A table
/// with a header is transposed if key names head all its numbers. One without a header is
/// transposed if exactly one row is labelled as sizes, or if it is wider than it is long and its
/// first row has usual sizes in rising order.
fn turned(rows: &[Row], whole: usize) -> Option<Vec<Row>> {
    let mut data: Vec<&Row> = rows[whole..].iter().filter(|row| numbers_in(row) >= 2).collect();
    let (first, count) = (*data.first()?, numbers_in(data[0]));
    let header = rows[..whole].iter().rfind(|row| filled_in(row) >= count);
    let is_turned = if let Some(header) = header {
        data.insert(0, header);
        let names_key = |at: usize| header.get(at).is_some_and(|cell| cell.key.is_some());
        (0..first.len()).all(|at| first[at].numeral.is_none() || names_key(at))
    } else {
        let label = |row: &Row| row.iter().find(|cell| !cell.text.is_empty()).cloned();
        let has_sizes = |row: &&&Row| {
            label(row).is_some_and(|cell| Heading::read(&cell.text).role == Some(Role::Sizes))
        };
        let usual = first.iter().filter(|cell| is_usual_size(cell));
        let usual: Vec<_> = usual.filter_map(|cell| cell.numeral.as_ref()?.whole()).collect();
        let starts_with_sizes = usual.len() == count
            && usual.is_sorted()
            && first.iter().all(|cell| cell.key.is_none());
        data.iter().filter(has_sizes).count() == 1 || (data.len() < count && starts_with_sizes)
    };
    let width = data.iter().map(|row| row.len()).max()?;
    let column = |at: usize| -> Row {
        let absent = |row: &Row| Cell { line: row[0].line, position: at + 1, ..Cell::default() };
        data.iter().map(|row| row.get(at).cloned().unwrap_or_else(|| absent(row))).collect()
    };
    (is_turned && data.len() >= 2 && width * data.len() <= MAX_CELLS)
        .then(|| (0..width).map(column).filter(|column| filled_in(column) > 0).collect())
}
