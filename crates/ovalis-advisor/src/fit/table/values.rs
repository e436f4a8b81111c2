//! Cells to numbers, under the file's decimal mark and units.

use super::grid::Grid;
use super::rows::{Cell, Row};
use super::units::{Measure, Unit};
use crate::fit::trend::USABLE;
use crate::number::{Mark, Numeral, other_mark};
use crate::{Error, Family};

const DOUBTFUL_MARK: &str =
    "may have a decimal mark or a thousands separator; give --decimal point or --decimal comma";

/// The cells of one column, in the rows that are measurements.
pub(super) struct Series<'a> {
    grid: &'a Grid,
    cells: Vec<&'a Cell>,
    /// The unit that each cell's own row gives it.
    units: Vec<Option<Unit>>,
    /// The heading's unit, or else the first cell's.
    pub(super) unit: Option<Unit>,
    has_headed_unit: bool,
}

impl<'a> Series<'a> {
    /// Reads `column`. Its units may stand in a column of their own, which is recognised by `kind`
    /// being true of every cell.
    pub(super) fn new(
        grid: &'a Grid,
        rows: &[&'a Row],
        column: usize,
        kind: fn(Unit) -> bool,
    ) -> Self {
        let named =
            |row: &'a Row, at: usize| Some(Unit::named(&row.get(at)?.text)).filter(|u| kind(*u));
        let width = rows.first().map_or(0, |row| row.len());
        let mut others = (column + 1..width).chain(0..column);
        let of_units = others.find(|&at| rows.iter().all(|row| named(row, at).is_some()));
        let own = |row: &&'a Row| match &row[column].numeral {
            Some(numeral) if numeral.unit.is_empty() => named(row, of_units?),
            Some(numeral) => Some(Unit::named(&numeral.unit)),
            None => Some(Unit::BITS),
        };
        let units: Vec<_> = rows.iter().map(own).collect();
        let headed = grid.headings.get(column).and_then(|heading| heading.unit);
        let unit = headed.or(units.iter().find_map(|unit| *unit));
        let cells = rows.iter().map(|row| &row[column]).collect();
        Self { grid, cells, units, unit, has_headed_unit: headed.is_some() }
    }

    fn numerals(&self) -> impl Iterator<Item = (&'a Cell, &'a Numeral)> {
        self.cells.iter().filter_map(|cell| Some((*cell, cell.numeral.as_ref()?)))
    }

    fn counts_bits_or_bytes(&self) -> bool {
        self.unit.is_some_and(|unit| unit.measure == Measure::Length)
    }

    /// The decimal mark, if some number shows it.
    pub(super) fn shown_mark(&self) -> Option<char> {
        self.numerals().find_map(|(_, numeral)| match numeral.mark() {
            Mark::Is(mark) => Some(mark),
            _ => None,
        })
    }

    /// The first number such as 1.024, whose mark could be a decimal mark or a thousands separator,
    /// and that mark.
    fn doubtful(&self) -> Option<(&'a Cell, char)> {
        self.numerals().find_map(|(cell, numeral)| match numeral.mark() {
            Mark::Ambiguous(mark) => Some((cell, mark)),
            _ => None,
        })
    }

    /// The decimal mark of sizes. `asked` is the user's, and `of_times` the one that the times show.
    pub(super) fn mark_of_sizes(
        &self,
        asked: Option<char>,
        of_times: Option<char>,
    ) -> Result<char, Error> {
        let Some((cell, mark)) = self.doubtful().filter(|_| self.shown_mark().is_none()) else {
            return Ok(asked.or(self.shown_mark()).unwrap_or('.'));
        };
        // The mark separates thousands if bits or bytes would otherwise be fractional, or if other
        // sizes are in the hundreds: 1.024 next to 512 means 1024.
        let is_count = self.counts_bits_or_bytes()
            && self.numerals().any(|(_, n)| n.value(mark).is_some_and(|size| size.fract() != 0.0));
        let has_hundreds =
            self.numerals().any(|(_, n)| n.mark() == Mark::Absent && n.value('.') >= Some(100.0));
        if is_count || has_hundreds {
            return Ok(other_mark(mark));
        }
        let settled = asked.or(of_times.filter(|&decimal| decimal != mark));
        settled.ok_or_else(|| self.grid.refuse(cell, DOUBTFUL_MARK))
    }

    /// The decimal mark of the times. In a comma-separated file, the point in 1.024 is taken as
    /// decimal, unless the sizes use a point between thousands.
    pub(super) fn mark_of_times(
        &self,
        sizes: &Self,
        delimiter: u8,
        asked: Option<char>,
    ) -> Result<char, Error> {
        match (asked.or(self.shown_mark()).or(sizes.shown_mark()), self.doubtful()) {
            (Some(mark), _) => Ok(mark),
            (_, None) => Ok('.'),
            (_, Some((_, '.')))
                if delimiter == b',' && sizes.doubtful().is_none_or(|(_, mark)| mark != '.') =>
            {
                Ok('.')
            }
            (_, Some((cell, _))) => Err(self.grid.refuse(cell, DOUBTFUL_MARK)),
        }
    }

    pub(super) fn sizes(&self, decimal: char) -> Result<Vec<f64>, Error> {
        let mut keys =
            self.cells.iter().filter_map(|cell| Some((cell, cell.key?.0 == Family::Rsa)));
        if let Some((_, is_rsa)) = keys.next()
            && let Some((cell, _)) = keys.find(|key| key.1 != is_rsa)
        {
            return Err(self.grid.refuse(cell, "mixes RSA and curves; give each a table"));
        }
        let is_count = self.counts_bits_or_bytes();
        let size = |at: usize| match self.value(at, decimal)? {
            size if is_count && size.fract() != 0.0 && self.cells[at].key.is_none() => {
                Err(self.grid.refuse(self.cells[at], "is not a whole number of bits or bytes"))
            }
            size => Ok(size),
        };
        (0..self.cells.len()).map(size).collect()
    }

    pub(super) fn times(&self, decimal: char) -> Result<Vec<f64>, Error> {
        let time = |at: usize| match self.value(at, decimal)? {
            0.0 => Err(self.grid.refuse(self.cells[at], "is not positive")),
            time => Ok(time),
        };
        (0..self.cells.len()).map(time).collect()
    }

    /// A cell's number, in the column's unit.
    fn value(&self, at: usize, decimal: char) -> Result<f64, Error> {
        let cell = self.cells[at];
        let refuse = |cause: &str| self.grid.refuse(cell, cause);
        let value = match &cell.numeral {
            Some(numeral) => numeral.value(decimal),
            None => cell.key.map(|(_, bits)| bits.into()),
        };
        let value = value.ok_or_else(|| {
            refuse(&format!(
                "does not have '{decimal}' as its decimal mark, as the other numbers do"
            ))
        })?;
        let factor = match (self.units[at], self.unit) {
            (Some(own), Some(unit)) if self.has_headed_unit && own == unit => 1.0,
            (Some(own), _) if own.is_in_doubt() => {
                return Err(refuse("has a multiplier or an unknown unit; write the number out"));
            }
            (Some(own), Some(unit)) => {
                own.in_terms_of(unit).ok_or_else(|| refuse(&format!("is not in {}", unit.name)))?
            }
            (None, Some(_)) if !self.has_headed_unit => {
                return Err(refuse("has no unit, but others do; put the unit in the heading"));
            }
            _ => 1.0,
        };
        match value * factor {
            value if value < 0.0 => Err(refuse("is not positive")),
            value if value != 0.0 && !USABLE.contains(&value) => Err(refuse("is out of range")),
            value => Ok(value),
        }
    }
}
