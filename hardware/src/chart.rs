//! Area against cycles, for our designs, the paper's, and its related work.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::measure::Figures;
use crate::paper::{self, Related};

const PRIME: RGBColor = RGBColor(0, 114, 178);
const BINARY: RGBColor = RGBColor(213, 94, 0);
const FONT: &str = "sans-serif";

/// The chart as SVG. The first six of `figures` are the paper's designs, in its order.
pub fn chart(figures: &[Figures]) -> Result<String> {
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (1200, 620)).into_drawing_area();
        page.fill(&WHITE)?;
        let (panels, foot) = page.split_vertically(590);
        let (left, right) = panels.split_horizontally(720);
        panel(&left, "Point multiplication", figures, 0..2, &paper::RELATED_MULTIPLIERS)?;
        panel(&right, "ECDSA", figures, 2..6, &paper::RELATED_SIGNERS)?;
        let key = "Blue: prime field. Orange: binary field. Filled: Ovalis, joined to Wenger and Hutter's (W&H). \
                   Fields have 191 or 192 bits unless given. Areas come from different tools and libraries.";
        foot.draw_text(key, &(FONT, 15).into(), (20, 5))?;
        page.present()?;
    }
    Ok(format!("<!-- Written by scripts/bench-hardware. Do not edit. -->\n{svg}"))
}

fn panel(
    area: &DrawingArea<SVGBackend, Shift>,
    title: &str,
    figures: &[Figures],
    columns: std::ops::Range<usize>,
    related: &[Related],
) -> Result<()> {
    let (widest, fastest) = if columns.start == 0 { (28.0, 40.0) } else { (22.0, 300.0) };
    let ticks = [50., 100., 200., 300., 500., 700., 1000., 1500.]
        .into_iter()
        .filter(|&tick| tick >= fastest);
    let mut chart = ChartBuilder::on(area)
        .caption(title, (FONT, 22))
        .margin(12)
        .x_label_area_size(45)
        .y_label_area_size(60)
        .build_cartesian_2d(
            7.0..widest,
            (fastest..1600.0).log_scale().with_key_points(ticks.collect()),
        )?;
    chart
        .configure_mesh()
        .x_desc("Area, thousand gate equivalents")
        .y_desc("Thousand cycles")
        .x_label_formatter(&|area| format!("{area:.0}"))
        .y_label_formatter(&|cycles| format!("{cycles:.0}"))
        .label_style((FONT, 15))
        .light_line_style(WHITE)
        .bold_line_style(BLACK.mix(0.08))
        .draw()?;

    let colour = |binary: bool| if binary { BINARY } else { PRIME };
    let mut points: Vec<_> = related
        .iter()
        .map(|&(name, binary, area, cycles)| {
            ((area / 1e3, cycles), name.to_string(), colour(binary).into())
        })
        .collect();
    for at in columns {
        let (ours, colour) = (&figures[at], colour(at % 2 == 1));
        let ends = [(ours.area(), ours.time.cycles), (paper::AREA[at], paper::CYCLES[at])];
        let ends = ends.map(|(area, cycles)| (area / 1e3, cycles / 1e3));
        chart.draw_series(LineSeries::new(ends, colour.mix(0.3)))?;
        let operation = ["", " sign", " verify"][at / 2];
        points.push((ends[0], format!("Ovalis{operation}"), colour.filled()));
        points.push((ends[1], format!("W&H{operation}"), colour.into()));
    }
    chart.draw_series(points.into_iter().map(|(at, name, style): (_, String, ShapeStyle)| {
        // Where neighbours crowd a point, its name goes above or below it.
        let offset = match name.as_str() {
            "Bock d=1 (163)" => (-45, 9),
            "Hein (163)" | "W&H sign" | "Ovalis" => (-22, -19),
            _ => (8, -5),
        };
        EmptyElement::at(at) + Circle::new((0, 0), 5, style) + Text::new(name, offset, (FONT, 14))
    }))?;
    Ok(())
}
