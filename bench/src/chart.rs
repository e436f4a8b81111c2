//! The ratios as an SVG chart: one line for each curve or RSA size, on a logarithmic scale.

use std::error::Error;
use std::path::Path;

use plotters::prelude::*;

use crate::report::Row;

const FONT: &str = "sans-serif";
const TICKS: [f64; 7] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];

/// An operation, its colour, and the corners of its marker in pixels. The shapes tell the
/// operations apart without colour.
type Marker = (&'static str, RGBColor, &'static [(i32, i32)]);

const MARKERS: [Marker; 4] = [
    ("sign", RGBColor(0, 114, 178), &[(-6, -4), (6, -4), (0, 6)]),
    ("verify", RGBColor(213, 94, 0), &[(-4, -4), (4, -4), (4, 4), (-4, 4)]),
    ("derive", RGBColor(0, 158, 115), &[(-6, 4), (6, 4), (0, -6)]),
    ("pairing", BLACK, &[(0, -6), (6, 0), (0, 6), (-6, 0)]),
];

pub fn draw(rows: &[Row], path: &Path) -> Result<(), Box<dyn Error>> {
    let rows: Vec<&Row> = rows.iter().filter(|row| row.against_peers).collect();
    // The vertical axis counts from the bottom.
    let lines: Vec<&[&Row]> = rows.chunk_by(|a, b| a.algorithm == b.algorithm).rev().collect();
    let top = lines.len() as i32;
    let name = |&y: &i32| lines.get(y as usize).map_or(String::new(), |l| l[0].algorithm.clone());

    let page = SVGBackend::new(path, (760, 100 + 22 * top as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .caption("Speed over the fastest other library, in one process", (FONT, 19))
        .margin(10)
        .x_label_area_size(24)
        .y_label_area_size(140)
        .build_cartesian_2d((0.5..48.0).log_scale().with_key_points(TICKS.into()), -1..top)?;
    chart
        .configure_mesh()
        .y_labels(lines.len() + 2)
        .x_label_formatter(&|ratio| format!("{ratio}x"))
        .y_label_formatter(&name)
        .label_style((FONT, 16))
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.12))
        .draw()?;
    chart.draw_series([PathElement::new([(1.0, -1), (1.0, top)], BLACK)])?;
    for (operation, colour, corners) in MARKERS {
        let marker = move || Polygon::new(corners, colour.mix(0.85));
        let ratios = (0..).zip(&lines).filter_map(|(y, line)| {
            Some((line.iter().find(|row| row.operation == operation)?.ratio[1], y))
        });
        chart
            .draw_series(ratios.map(|at| EmptyElement::at(at) + marker()))?
            .label(operation)
            .legend(move |(x, y)| EmptyElement::at((x + 10, y)) + marker());
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .background_style(WHITE)
        .label_font((FONT, 16))
        .draw()?;
    Ok(page.present()?)
}
