//! Which rows are measurements.

use std::collections::{HashMap, HashSet};

use super::grid::Grid;
use super::heading::{Heading, Role};
use super::rows::{Cell, Row, is_data};
use crate::{Error, text};

/// A label with one of these words marks a summary of other rows.
const SUMMARY_WORDS: [&str; 9] =
    ["total", "totals", "subtotal", "sum", "average", "avg", "mean", "median", "stdev"];
/// These mark a summary only as the whole label, since they also occur in devices' names.
const SUMMARY_LABELS: [&str; 7] = ["min", "max", "minimum", "maximum", "count", "std", "stddev"];

/// Two times at one size that differ by more than this factor belong to different series. Two cards
/// of one model differ by up to 40%.
const SAME_SERIES: f64 = 1.5;

/// The rows that have a size and a time, and are no summary.
pub(super) fn measurements<'a>(
    grid: &'a Grid,
    (x, y): (usize, usize),
    notices: &mut Vec<String>,
) -> Result<Vec<&'a Row>, Error> {
    // Summary rows are left out only if there are others. In a table of nothing but means, those
    // are the measurements.
    let has_details = grid.rows.iter().any(|row| is_data(row) && !is_summary(row, x.min(y)));
    let (mut rows, mut summaries, mut partial) = (vec![], vec![], vec![]);
    let absent = Cell::default();
    for row in &grid.rows {
        let [size, time] = [x, y].map(|column| row.get(column).unwrap_or(&absent));
        let has_digit = |cell: &Cell| cell.text.contains(char::is_numeric);
        if has_details && is_summary(row, x.min(y)) {
            summaries.push(&row[0]);
        } else if size.has_value() && time.numeral.is_some() {
            check_width(grid, row, (x, y))?;
            rows.push(row);
        } else if has_digit(size) && has_digit(time) && (size.has_value() || time.has_value()) {
            return Err(grid.refuse(if size.has_value() { time } else { size }, "is not a number"));
        } else if let Some(cell) = other_heading(grid, row, (x, y)) {
            return Err(grid.refuse(cell, "starts another table; give each a file of its own"));
        } else {
            // A note, a repeated header, or a size that was not timed.
            partial.push(&row[0]);
        }
    }
    for (cells, reason) in [(partial, "for lack of a size or a time"), (summaries, "as summaries")]
    {
        let place = |cell: &&Cell| if grid.is_turned { cell.position as u64 } else { cell.line };
        let first: Vec<_> = cells.iter().take(10).map(|cell| place(cell).to_string()).collect();
        let (what, at) = if grid.is_turned { ("columns", "number") } else { ("rows", "line") };
        if !cells.is_empty() {
            let (count, first) = (cells.len(), first.join(", "));
            notices.push(format!("{what} left out {reason}: {count} ({at} {first})"));
        }
    }
    Ok(rows)
}

/// Whether the row is labelled as a total, a mean or the like. `first` is the earlier of the size
/// and time columns. A cell up to that column may have the word among others; a later one must be
/// the word alone.
fn is_summary(row: &Row, first: usize) -> bool {
    row.iter().enumerate().filter(|(_, cell)| !cell.has_value()).any(|(column, cell)| {
        let whole = text::fold(&cell.text);
        let is_word = |word: &str| SUMMARY_WORDS.contains(&&*word.to_lowercase());
        let has_word = || cell.text.split(|c: char| !c.is_alphabetic()).any(is_word);
        is_word(&whole) || (column <= first && (SUMMARY_LABELS.contains(&&*whole) || has_word()))
    })
}

/// Refuses a row with more numbers than the header has cells. That happens when an unquoted decimal
/// comma splits a number in two.
fn check_width(grid: &Grid, row: &Row, (x, y): (usize, usize)) -> Result<(), Error> {
    let end = |row: &Row| row.iter().rposition(|cell| !cell.text.is_empty());
    let is_number = |column: usize| row.get(column).is_some_and(|cell| cell.numeral.is_some());
    let has_surplus = !grid.header.is_empty() && !grid.is_turned && end(row) > end(&grid.header);
    if has_surplus && is_number(x.max(y) + 1) {
        return Err(Error::Input(format!(
            "line {} has more cells than the header: if a number has a comma, put it in quotes, or \
             separate with semicolons",
            row[0].line
        )));
    }
    Ok(())
}

/// Finds the start of a second table: a heading of sizes or times in this row that differs from the
/// header's.
fn other_heading<'a>(grid: &Grid, row: &'a Row, (x, y): (usize, usize)) -> Option<&'a Cell> {
    let [size, time] = [row.get(x)?, row.get(y)?];
    if [size, time].iter().any(|cell| cell.text.is_empty() || cell.has_value()) {
        return None;
    }
    let is_other = |&(column, cell): &(usize, &Cell)| {
        matches!(Heading::read(&cell.text).role, Some(Role::Sizes | Role::Times))
            && grid.title(column).is_none_or(|title| text::fold(title) != text::fold(&cell.text))
    };
    [(y, time), (x, size)].into_iter().find(is_other).map(|(_, cell)| cell)
}

/// Refuses a summary row that has no label, or one in another language. It is recognised by its
/// numbers: both its size and its time are the sum or the mean of three or more rows next to it.
/// The first two rows and the last two are checked.
pub(super) fn check_ends(
    grid: &Grid,
    rows: &[&Row],
    y: usize,
    points: &[(f64, f64)],
) -> Result<(), Error> {
    let is_summary = |(size, time): (f64, f64), others: &[(f64, f64)]| {
        let (sizes, times) = others.iter().fold((0.0, 0.0), |sum, p| (sum.0 + p.0, sum.1 + p.1));
        let count = others.len() as f64;
        // A spreadsheet shows three digits or more.
        let is_near = |exact: f64| (time / exact - 1.0).abs() <= 0.005;
        let is_new = others.iter().all(|point| point.0 != size);
        let is_sum = (size == sizes || (size == count && size < others[0].0)) && is_near(times);
        is_sum || (is_new && (size - sizes / count).abs() <= 0.5 && is_near(times / count))
    };
    let found = (points.len().saturating_sub(2).max(3)..points.len()).find_map(|others| {
        let ends = [
            (others, &points[..others]),
            (points.len() - 1 - others, &points[points.len() - others..]),
        ];
        ends.into_iter().find(|&(at, others)| is_summary(points[at], others)).map(|(at, _)| at)
    });
    let cause = "is the total or the mean of the others; delete it, or label it Total";
    found.map_or(Ok(()), |at| Err(grid.refuse(&rows[at][y], cause)))
}

/// Refuses rows that a column of labels, such as `sign` and `verify`, divides into series with
/// different times at one size.
pub(super) fn check_one_series(
    grid: &Grid,
    rows: &[&Row],
    points: &[(f64, f64)],
) -> Result<(), Error> {
    let width = rows.iter().map(|row| row.len()).min().unwrap_or(0);
    let is_label = |cell: &Cell| cell.numeral.is_none() && !cell.text.is_empty();
    for column in (0..width).filter(|&column| rows.iter().all(|row| is_label(&row[column]))) {
        // A column whose labels are mostly distinct, such as dates, does not divide the rows into
        // series.
        let labels: HashSet<_> = rows.iter().map(|row| &row[column].text).collect();
        if 2 * labels.len() > rows.len() {
            continue;
        }
        let mut first_at_size = HashMap::new();
        for (cell, &(size, time)) in rows.iter().map(|row| &row[column]).zip(points) {
            let (label, other) = *first_at_size.entry(size.to_bits()).or_insert((&cell.text, time));
            if *label != cell.text && time.max(other) > SAME_SERIES * time.min(other) {
                let cause =
                    "starts another series; give each a file, or delete the labels to pool them";
                return Err(grid.refuse(cell, cause));
            }
        }
    }
    Ok(())
}
