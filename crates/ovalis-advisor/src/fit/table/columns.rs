//! Which columns hold the sizes and the times.

use super::TableOptions;
use super::rows::{Cell, Row};
use crate::Error;

pub(super) struct Columns<'a> {
    pub(super) header: &'a [Cell],
    /// Those below the header.
    pub(super) rows: &'a [Row],
}

impl<'a> Columns<'a> {
    pub(super) fn heading(&self, column: usize) -> Option<String> {
        self.header.get(column).map(|cell| cell.text.clone()).filter(|text| !text.is_empty())
    }

    fn name(&self, column: usize) -> String {
        self.heading(column).map_or(format!("column {}", column + 1), |text| format!("'{text}'"))
    }

    /// The columns of sizes and times: as asked, or by their headings, or the first two of numbers.
    pub(super) fn choose(
        &self,
        options: &TableOptions,
        notices: &mut Vec<String>,
    ) -> Result<(usize, usize), Error> {
        let mut numeric: Vec<usize> = self
            .rows
            .iter()
            .take(100)
            .flat_map(|row| {
                row.iter().enumerate().filter(|(_, cell)| cell.numeral.is_some()).map(|(at, _)| at)
            })
            .collect();
        numeric.sort_unstable();
        numeric.dedup();
        // An unnamed column before named ones is a row number.
        if numeric.len() > 2
            && self.heading(numeric[0]).is_none()
            && self.heading(numeric[1]).is_some()
        {
            numeric.remove(0);
        }
        let heading = |column: usize| self.heading(column).unwrap_or_default().to_lowercase();
        let names =
            || numeric.iter().take(20).map(|&c| self.name(c)).collect::<Vec<_>>().join(", ");
        let asked = |wanted: &String| {
            let lower = wanted.to_lowercase();
            let exact =
                numeric.iter().find(|&&c| heading(c) == lower || lower.parse() == Ok(c + 1));
            exact.or(numeric.iter().find(|&&c| heading(c).contains(&lower))).copied().ok_or_else(
                || {
                    Error::Name(format!(
                        "no column of numbers is '{wanted}'; there are: {}",
                        names()
                    ))
                },
            )
        };
        let says = |column: usize, words: &[&str]| {
            heading(column).split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
        };
        let guess = |taken: Option<usize>, words: &[&str]| {
            let mut free = numeric.iter().copied().filter(|&column| Some(column) != taken);
            free.clone().find(|&column| says(column, words)).or(free.next())
        };
        let x = options.x.as_ref().map(asked).transpose()?;
        let y = options.y.as_ref().map(asked).transpose()?;
        let x = x.or(guess(y, &["bits", "size", "length", "keysize", "bytes"]));
        let y = y.or(guess(x, &["time", "ms", "us", "µs", "seconds", "cycles"]));
        let Some((x, y)) = x.zip(y).filter(|(x, y)| x != y) else {
            return Err(Error::Input("sizes and times need a column each".into()));
        };
        if numeric.len() > 2 && options.y.is_none() {
            let (y, x) = (self.name(y), self.name(x));
            notices.push(format!("fitted {y} against {x}; --x and --y choose among {}", names()));
        }
        Ok((x, y))
    }

    /// The cells of each row that has both a size and a time.
    pub(super) fn pairs(
        &self,
        x: usize,
        y: usize,
        notices: &mut Vec<String>,
    ) -> Result<(Vec<&'a Cell>, Vec<&'a Cell>), Error> {
        let (mut sizes, mut times, mut left_out) = (vec![], vec![], vec![]);
        let filled = |row: &[Cell]| row.iter().rposition(|cell| !cell.text.is_empty());
        for row in self.rows {
            let line = row[0].line;
            let number = |column: usize| row.get(column).filter(|cell| cell.numeral.is_some());
            let text = |column: usize| row.get(column).map_or("", |cell| &cell.text);
            let has_digit = |column: usize| text(column).contains(char::is_numeric);
            match (number(x), number(y)) {
                (Some(size), Some(time)) => {
                    let surplus = filled(row).filter(|&last| Some(last) > filled(self.header));
                    if !self.header.is_empty()
                        && surplus.is_some_and(|last| last == y + 1 && number(last).is_some())
                    {
                        return Err(Error::Input(format!(
                            "line {line} has more cells than the header: is '{},{}' a number with a comma? Put it in quotes, or separate with semicolons",
                            text(y),
                            text(y + 1)
                        )));
                    }
                    sizes.push(size);
                    times.push(time);
                }
                (Some(_), None) | (None, Some(_)) if has_digit(x) && has_digit(y) => {
                    let bad = if number(x).is_none() { text(x) } else { text(y) };
                    return Err(Error::Input(format!("line {line}: '{bad}' is not a number")));
                }
                // A total, a note, a repeated header, or a size that was not timed.
                _ => left_out.push(line.to_string()),
            }
        }
        if !left_out.is_empty() {
            let (count, first) = (left_out.len(), left_out[..left_out.len().min(10)].join(", "));
            notices.push(format!(
                "rows left out for lack of a size or a time: {count} (line {first})"
            ));
        }
        Ok((sizes, times))
    }
}
