//! A fit as a page.

use maud::html;

use super::{
    chart::{Chart, Line},
    fit_tables, page, table,
};
use crate::fit::{Fit, Table};

/// One self-contained page: the plot, the residuals and the tables.
pub fn fit_html(data: &Table, fit: &Fit) -> String {
    let title = format!("{} against {}", data.y_label, data.x_label);
    let residuals: Vec<_> = fit.points.iter().map(|point| (point.x, point.residual)).collect();
    let chart = |title: &str, line| Chart {
        title: title.into(),
        x_label: &data.x_label,
        y_label: &data.y_label,
        y_tick: |tick| crate::significant(tick, 4),
        logarithmic: false,
        lines: vec![line],
    };
    let label = format!("{}, with its {}", fit.model, fit_tables::range_name(fit));
    let body = html! {
        h1 { (title) }
        p.lead { (fit.model) ": time = " (fit.formula) }
        p { (fit_tables::columns(data)) }
        p { (fit_tables::summary(fit)) }
        @for notice in &data.notices { p.muted { (notice) } }
        div.charts {
            (chart("Fit", Line { label, points: &data.points, band: &fit.curve }).render())
            (chart("Residuals", Line { label: "observed less fitted".into(), points: &residuals, band: &[] }).render())
        }
        @for section in fit_tables::sections(fit) {
            h2 { (section.title) }
            (table(section.title, &section.headings, section.rows.into_iter()))
        }
        @if let Some(warning) = fit_tables::warning(fit) { p { (warning) } }
    };
    page(&title, body)
}
