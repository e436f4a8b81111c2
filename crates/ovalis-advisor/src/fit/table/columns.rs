//! Which columns hold the sizes and the times. `docs/advisor-models.md` states the rule.

use std::collections::BTreeMap;

use super::TableOptions;
use super::grid::{Grid, is_usual_size};
use super::heading::Role;
use super::rows::{Cell, is_data};
use super::units::Unit;
use crate::{Error, text};

/// What one column holds, in the rows of data.
#[derive(Default)]
struct Survey {
    role: Option<Role>,
    has_numbers: bool,
    has_keys: bool,
}

struct Columns<'a> {
    grid: &'a Grid,
    /// Every column that is not empty.
    surveys: BTreeMap<usize, Survey>,
}

/// The columns of sizes and times.
pub(super) fn choose(grid: &Grid, options: &TableOptions) -> Result<(usize, usize), Error> {
    let columns = Columns::survey(grid);
    let x = options.x.as_deref().map(|name| columns.asked(name)).transpose()?;
    let y = options.y.as_deref().map(|name| columns.asked(name)).transpose()?;
    let x = x.map_or_else(|| columns.sizes(y), Ok)?;
    let y = y.map_or_else(|| columns.times(x), Ok)?;
    if x == y {
        return Err(Error::Input(format!("sizes and times need a {} each", grid.noun())));
    }
    // A title such as "Time of RSA, by key size" can be mistaken for a header of times and sizes.
    // So refuse a table whose times look more like sizes than its sizes do.
    let has_unit = grid.headings.get(y).is_some_and(|heading| heading.unit.is_some())
        || grid.cells(y).any(|cell| role_of_unit(cell).is_some());
    let is_asked = options.x.is_some() || options.y.is_some();
    if !is_asked
        && !has_unit
        && y < x
        && all_numbers(grid, y, is_usual_size)
        && !all_numbers(grid, x, is_usual_size)
    {
        let (x, y) = (grid.name(x), grid.name(y));
        return Err(Error::Input(format!(
            "{y} looks more like sizes than {x} does; give --x and --y"
        )));
    }
    Ok((x, y))
}

impl<'a> Columns<'a> {
    fn survey(grid: &'a Grid) -> Self {
        let mut surveys: BTreeMap<usize, Survey> = BTreeMap::new();
        let cells = grid.rows.iter().filter(|row| is_data(row)).flat_map(|r| r.iter().enumerate());
        for (column, cell) in cells.filter(|(_, cell)| !cell.text.is_empty()) {
            let survey = surveys.entry(column).or_default();
            survey.has_numbers |= cell.numeral.is_some();
            survey.has_keys |= cell.key.is_some();
            let by_heading = grid.headings.get(column).and_then(|heading| heading.role);
            survey.role = survey.role.or(by_heading).or_else(|| role_of_unit(cell));
        }
        // A column headed "n" usually holds sizes. But if another column of numbers has no known
        // role, "n" could be the number of samples, so its role is left open.
        if surveys.values().any(|survey| survey.has_numbers && survey.role.is_none())
            && surveys.len() > 2
        {
            let is_n = |column| grid.title(column).is_some_and(|n| n.eq_ignore_ascii_case("n"));
            for (_, survey) in surveys.iter_mut().filter(|(column, _)| is_n(**column)) {
                survey.role = None;
            }
        }
        // A data frame numbers its rows in a first column without a heading.
        if surveys.len() > 2
            && grid.title(0).is_none()
            && grid.title(1).is_some()
            && !grid.is_turned
        {
            let numbers = || grid.cells(0).filter_map(|cell| cell.numeral.as_ref());
            if numbers().next().is_some() && !grid.cells(0).all(is_usual_size) {
                surveys.entry(0).or_default().role.get_or_insert(Role::Neither);
            }
        }
        Self { grid, surveys }
    }

    fn those(&self, taken: Option<usize>, test: impl Fn(&Survey) -> bool) -> Vec<usize> {
        let free = self.surveys.iter().filter(|(column, _)| Some(**column) != taken);
        free.filter(|(_, survey)| test(survey)).map(|(column, _)| *column).collect()
    }

    fn names(&self, columns: &[usize]) -> String {
        let names: Vec<_> = columns.iter().take(12).map(|&at| self.grid.name(at)).collect();
        names.join(", ") + if columns.len() > names.len() { " and more" } else { "" }
    }

    /// The column with this number or heading, or the only one whose heading contains it.
    fn asked(&self, name: &str) -> Result<usize, Error> {
        let (all, lower) = (self.those(None, |s| s.has_numbers || s.has_keys), name.to_lowercase());
        let title = |column: usize| self.grid.title(column).unwrap_or("").to_lowercase();
        let matching = |test: &dyn Fn(usize) -> bool| -> Vec<usize> {
            all.iter().copied().filter(|&column| test(column)).collect()
        };
        let number = lower.parse::<usize>().ok();
        let mut found = matching(&|column| number == Some(column + 1) || title(column) == lower);
        // `--x 1` means column 1, and must not match the 1 in a heading such as "P-192".
        if found.is_empty() && number.is_none_or(|number| number > self.grid.header.len()) {
            found = matching(&|column| title(column).contains(&lower));
        }
        let (name, noun) = (text::quoted(name), self.grid.noun());
        match found[..] {
            [column] => Ok(column),
            [] => Err(format!("no {noun} of numbers is {name}; there are: {}", self.names(&all))),
            _ => Err(format!("{name} matches several: {}", self.names(&found))),
        }
        .map_err(Error::Name)
    }

    fn sizes(&self, y: Option<usize>) -> Result<usize, Error> {
        let mut found = self.those(y, |s| s.role == Some(Role::Sizes) && s.has_numbers);
        let mut names = self.those(y, |survey| survey.has_keys);
        if let (&[sizes], &[only]) = (&found[..], &names[..])
            && self.add_nothing(only, sizes)
        {
            names.clear();
        }
        found.extend(names);
        if found.is_empty() {
            found.extend(self.unmarked_sizes(y));
        }
        self.only(&found, self.those(y, |survey| survey.has_numbers), "sizes", "--x")
    }

    /// Whether a column of key names such as P-256 tells nothing more about size than the column
    /// `sizes`: either the two agree in every row, or the names all have one size.
    fn add_nothing(&self, names: usize, sizes: usize) -> bool {
        let pairs = || {
            self.grid.rows.iter().filter_map(|row| {
                Some((row.get(names)?.key?.1, row.get(sizes)?.numeral.as_ref()?.whole()))
            })
        };
        let first = pairs().next().map(|(bits, _)| bits);
        pairs().all(|(bits, size)| size == Some(bits))
            || pairs().all(|(bits, _)| Some(bits) == first)
    }

    /// Finds the sizes when no heading or unit marks them. In a transposed table they are the first
    /// row. In a table of two columns they are the one that is not the times, or else the first if
    /// it looks more like sizes than the second does. They must be whole numbers.
    fn unmarked_sizes(&self, y: Option<usize>) -> Option<usize> {
        let is_whole = |cell: &Cell| cell.numeral.as_ref().is_some_and(|n| n.whole().is_some());
        let likeness = |column| {
            (
                all_numbers(self.grid, column, is_whole),
                all_numbers(self.grid, column, is_usual_size),
            )
        };
        let is_times =
            |column| y == Some(column) || self.surveys[&column].role == Some(Role::Times);
        let sizes = match self.those(None, |_| true)[..] {
            [first, ..] if self.grid.is_turned && likeness(first).1 => first,
            [first, second] if is_times(first) => second,
            [first, second] if is_times(second) || likeness(first) > likeness(second) => first,
            _ => return None,
        };
        let survey = &self.surveys[&sizes];
        (survey.role.is_none() && survey.has_numbers && y != Some(sizes) && likeness(sizes).0)
            .then_some(sizes)
    }

    fn times(&self, x: usize) -> Result<usize, Error> {
        let is_marked = |survey: &Survey| survey.role == Some(Role::Times);
        let mut found = self.those(Some(x), |survey| is_marked(survey) && survey.has_numbers);
        if found.is_empty() {
            // A column headed as times is chosen even if it has no readable number. That gives an
            // error about it, where another column would give a wrong result.
            found = self.those(Some(x), is_marked);
        }
        if found.is_empty() {
            found = self.those(Some(x), |survey| survey.role.is_none() && survey.has_numbers);
        }
        self.only(&found, self.those(Some(x), |survey| survey.has_numbers), "times", "--y")
    }

    fn only(
        &self,
        found: &[usize],
        all: Vec<usize>,
        what: &str,
        option: &str,
    ) -> Result<usize, Error> {
        let (noun, choices) = (self.grid.noun(), if found.is_empty() { &all } else { found });
        match found {
            [column] => Ok(*column),
            _ => Err(Error::Input(format!(
                "the table does not show which {noun} has the {what}; give {option} with one of: {}",
                self.names(choices)
            ))),
        }
    }
}

fn all_numbers(grid: &Grid, column: usize, test: fn(&Cell) -> bool) -> bool {
    grid.cells(column).filter(|cell| cell.numeral.is_some()).all(test)
}

fn role_of_unit(cell: &Cell) -> Option<Role> {
    let unit = Unit::named(&cell.numeral.as_ref()?.unit);
    unit.is_size().then_some(Role::Sizes).or(unit.is_time().then_some(Role::Times))
}
