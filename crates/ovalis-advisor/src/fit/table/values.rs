//! Cells to numbers, under the file's decimal mark and units.

use super::rows::Cell;
use crate::number::{Mark, Numeral, other_mark};
use crate::{Error, Quantity};

fn marks<'a>(cells: &'a [&Cell]) -> impl Iterator<Item = (&'a Cell, Mark)> {
    cells.iter().filter_map(|cell| Some((*cell, cell.numeral.as_ref()?.mark())))
}

/// The file's decimal mark, from any number that shows it.
pub(super) fn decimal_mark(sizes: &[&Cell], times: &[&Cell], delimiter: u8) -> Result<char, Error> {
    let shown = marks(times).chain(marks(sizes)).find_map(|(_, mark)| match mark {
        Mark::Is(mark) => Some(mark),
        _ => None,
    });
    let doubtful = marks(times).find(|(_, mark)| matches!(mark, Mark::Ambiguous(_)));
    let all_marked = marks(times).all(|(_, mark)| mark != Mark::Absent);
    match (shown, doubtful) {
        (Some(mark), _) => Ok(mark),
        (_, None) => Ok('.'),
        (_, Some((_, Mark::Ambiguous('.'))))
            if delimiter == b',' || (delimiter != b';' && all_marked) =>
        {
            Ok('.')
        }
        (_, Some((cell, _))) => Err(Error::Input(format!(
            "line {}: '{}' may have a decimal mark or a thousands separator; give --decimal point or --decimal comma",
            cell.line, cell.text
        ))),
    }
}

/// A column's numbers, in the unit of its first cell.
pub(super) fn values(cells: &[&Cell], decimal: char, are_sizes: bool) -> Result<Vec<f64>, Error> {
    let numerals = || cells.iter().filter_map(|cell| Some((cell, cell.numeral.as_ref()?)));
    let unit = numerals().map(|(_, numeral)| numeral.unit.as_str()).find(|unit| !unit.is_empty());
    // 1,024 among whole sizes such as 512 is a whole size too.
    let whole = are_sizes
        && marks(cells).all(|(_, mark)| !matches!(mark, Mark::Is(_)))
        && numerals().any(|(_, n)| n.mark() == Mark::Absent && n.value('.') >= Some(100.0));
    let value = |(cell, numeral): (&&Cell, &Numeral)| {
        let refuse =
            |cause: &str| Error::Input(format!("line {}: '{}' {cause}", cell.line, cell.text));
        let value = match numeral.mark() {
            Mark::Ambiguous(separator) if whole => numeral.value(other_mark(separator)),
            _ => numeral.value(decimal),
        };
        let value = value.ok_or_else(|| {
            refuse(&format!(
                "does not have '{decimal}' as its decimal mark, as the other numbers do"
            ))
        })?;
        let factor = match unit {
            Some(unit) if unit != numeral.unit && !numeral.unit.is_empty() => {
                let scales = Quantity::Time.scale(&numeral.unit).zip(Quantity::Time.scale(unit));
                scales
                    .map(|(own, first)| own / first)
                    .ok_or_else(|| refuse(&format!("is not in {unit}")))?
            }
            _ => 1.0,
        };
        if value < 0.0 || (value == 0.0 && !are_sizes) {
            return Err(refuse("is not positive"));
        }
        Ok(value * factor)
    };
    numerals().map(value).collect()
}
