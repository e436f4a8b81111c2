//! A fit for a terminal.

use super::{chart::Scale, fit_tables, plain::Plain};
use crate::{
    fit::{Fit, Table},
    significant,
};

const COLUMNS: usize = 64;
const ROWS: usize = 16;

/// The equation, a plot, and the tables.
pub fn fit_text(data: &Table, fit: &Fit) -> String {
    let mut text = Plain::default();
    text.heading(&format!("{} against {}, by {}", data.y_label, data.x_label, fit.model));
    text.paragraph(2, &fit_tables::columns(data));
    text.paragraph(2, &format!("time = {}", fit.formula));
    text.paragraph(2, &fit_tables::summary(fit));
    text.heading(&format!("o observed, * fitted, . {}", fit_tables::range_name(fit)));
    plot(&mut text, data, fit);
    for section in fit_tables::sections(fit) {
        text.heading(section.title);
        text.table(&section.headings, section.rows);
    }
    if let Some(warning) = fit_tables::warning(fit) {
        text.heading(warning);
    }
    text.finish()
}

fn plot(text: &mut Plain, data: &Table, fit: &Fit) {
    let xs = Scale::linear(fit.curve.iter().map(|(x, _)| *x));
    let ends = fit.curve.iter().flat_map(|(_, time)| [time.low, time.high]);
    let ys = Scale::linear(ends.chain(data.points.iter().map(|point| point.1)));
    let column = |x| (xs.share(x) * (COLUMNS - 1) as f64).round() as usize;
    let row = |y| ((1.0 - ys.share(y)) * (ROWS - 1) as f64).round() as usize;

    let mut grid = [[' '; COLUMNS]; ROWS];
    for (x, time) in &fit.curve {
        (row(time.high)..=row(time.low)).for_each(|at| grid[at][column(*x)] = '.');
    }
    fit.curve.iter().for_each(|(x, time)| grid[row(time.value)][column(*x)] = '*');
    data.points.iter().for_each(|&(x, y)| grid[row(y)][column(x)] = 'o');

    let ticks = ys.ticks(5);
    for (at, cells) in grid.iter().enumerate() {
        let label = ticks.iter().find(|&&tick| row(tick) == at).map(|&tick| significant(tick, 4));
        text.line(&format!("{:>10} |{}", label.unwrap_or_default(), String::from_iter(cells)));
    }
    text.line(&format!("{:>10} +{}", "", "-".repeat(COLUMNS)));
    let mut labels = String::new();
    for tick in xs.ticks(6) {
        labels = format!("{labels:<width$} {}", significant(tick, 4), width = 11 + column(tick));
    }
    text.line(&labels);
}
