//! Times the back ends side by side, and prints a Markdown table. `scripts/bench-backends` runs it.
//!
//!     compare [CHART.svg]

use std::error::Error;
use std::hint::black_box;
use std::path::Path;

use cpu_time::ThreadTime;
use ovalis::{Curve, Hardening, Kernel, OsRng, Policy, SecretKey, eddsa};
use ovalis_backends::Backend;
use plotters::prelude::*;

const ROUNDS: usize = 15;
const SUBJECTS: [&str; 10] = [
    "P-192",
    "P-224",
    "P-256",
    "P-384",
    "P-521",
    "brainpoolP224r1",
    "brainpoolP256r1",
    "brainpoolP384r1",
    "brainpoolP512r1",
    "Ed25519",
];
const OPERATIONS: [&str; 3] = ["sign", "verify", "derive"];

/// A name, a colour, the back end, and whether it is on the portable kernel and hardened.
const COLUMNS: [(&str, RGBColor, Backend, bool, bool); 5] = [
    ("montgomery", RGBColor(0, 114, 178), Backend::Montgomery, false, false),
    ("portable", RGBColor(86, 180, 233), Backend::Montgomery, true, false),
    ("amns", RGBColor(213, 94, 0), Backend::Amns, true, false),
    ("gmp", RGBColor(153, 153, 153), Backend::Gmp, true, false),
    ("hardened", BLACK, Backend::Montgomery, false, true),
];

type Operation = Box<dyn Fn()>;

fn operations(name: &str, backend: Backend, is_hardened: bool) -> ovalis::Result<Vec<Operation>> {
    let known = Curve::named(name)?;
    if let Some(algorithm) = eddsa::Algorithm::for_curve(&known) {
        let plain = backend.eddsa(algorithm)?;
        let algorithm = if is_hardened { plain.with_hardening(Hardening::OS) } else { plain };
        let key = eddsa::SecretKey::generate(algorithm)?;
        let (public, signature) = (key.public_key().clone(), key.sign(b"message")?);
        return Ok(vec![
            Box::new(move || _ = black_box(key.sign(b"message").unwrap())),
            Box::new(move || public.verify(b"message", &signature).unwrap()),
        ]);
    }
    let plain = backend.curve(&known)?.with_table()?;
    let curve = if is_hardened { plain.with_hardening(Hardening::OS) } else { plain };
    let key = SecretKey::generate_with(curve, &mut OsRng, Policy::Legacy)?;
    let (public, signature) = (key.public_key()?, key.sign(b"message")?);
    let (signer, peer) = (key.clone(), public.clone());
    Ok(vec![
        Box::new(move || _ = black_box(signer.sign(b"message").unwrap())),
        Box::new(move || public.verify(b"message", &signature).unwrap()),
        Box::new(move || _ = black_box(key.derive(&peer).unwrap())),
    ])
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Microseconds for each column, in each of the interleaved rounds.
fn race(columns: &[Vec<Operation>], operation: usize) -> Vec<[f64; COLUMNS.len()]> {
    const CALLS: u32 = 8;
    let time = |column: usize| {
        let fastest = *Kernel::available().last().unwrap();
        (if COLUMNS[column].3 { Kernel::Portable } else { fastest }).select().unwrap();
        columns[column][operation]();
        let start = ThreadTime::now();
        (0..CALLS).for_each(|_| columns[column][operation]());
        start.elapsed().as_secs_f64() * 1e6 / f64::from(CALLS)
    };
    (0..ROUNDS).map(|_| std::array::from_fn(time)).collect()
}

/// The indices of a subject and an operation, and each column's median time.
type Row = (usize, usize, [f64; COLUMNS.len()]);

/// Bars for signing on the left and verifying on the right. The hardened setting is left out.
fn chart(rows: &[Row], path: &Path) -> Result<(), Box<dyn Error>> {
    const FONT: &str = "sans-serif";
    let page = SVGBackend::new(path, (900, 620)).into_drawing_area();
    page.fill(&WHITE)?;
    let titles = ["Sign, microseconds", "Verify, microseconds"];
    for (operation, panel) in page.split_evenly((1, 2)).iter().enumerate() {
        // A subject's four bars lie around minus its index, so that the first is at the top.
        let mut chart = ChartBuilder::on(panel)
            .caption(titles[operation], (FONT, 18))
            .margin(10)
            .x_label_area_size(24)
            .y_label_area_size(110)
            .build_cartesian_2d((4.0..20_000.0).log_scale(), 0.5 - SUBJECTS.len() as f64..0.5)?;
        chart
            .configure_mesh()
            .disable_mesh()
            .y_labels(SUBJECTS.len())
            .x_label_formatter(&|time| format!("{time:.0}"))
            .y_label_formatter(&|y| SUBJECTS[y.abs().round() as usize].into())
            .label_style((FONT, 15))
            .draw()?;
        for &(subject, _, times) in rows.iter().filter(|row| row.1 == operation) {
            for (index, (&(name, colour, ..), time)) in COLUMNS[..4].iter().zip(times).enumerate() {
                let top = 0.42 - 0.21 * index as f64 - subject as f64;
                let label = Text::new(format!("{time:.0} {name}"), (4, 1), (FONT, 12));
                chart.draw_series([Rectangle::new(
                    [(4.0, top), (time, top - 0.18)],
                    colour.filled(),
                )])?;
                chart.draw_series([EmptyElement::at((time, top)) + label])?;
            }
        }
    }
    Ok(page.present()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "| Curve | Operation | montgomery | portable | amns | gmp | amns / portable | hardened / montgomery |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let mut rows = Vec::new();
    for (subject, name) in SUBJECTS.into_iter().enumerate() {
        let columns =
            COLUMNS.map(|(_, _, backend, _, is_hardened)| operations(name, backend, is_hardened));
        let columns = columns.into_iter().collect::<Result<Vec<_>, _>>()?;
        for (operation, label) in OPERATIONS.into_iter().enumerate().take(columns[0].len()) {
            let rounds = race(&columns, operation);
            let over_rounds =
                |value: &dyn Fn(&[f64; 5]) -> f64| median(rounds.iter().map(value).collect());
            let times @ [a, b, c, d, _] =
                std::array::from_fn(|column| over_rounds(&|round| round[column]));
            let [amns, hardened] =
                [(2, 1), (4, 0)].map(|(top, base)| over_rounds(&|round| round[top] / round[base]));
            println!(
                "| {name} | {label} | {a:.0} | {b:.0} | {c:.0} | {d:.0} | {amns:.2} | {hardened:.1} |"
            );
            rows.push((subject, operation, times));
        }
    }
    std::env::args_os().nth(1).map_or(Ok(()), |path| chart(&rows, path.as_ref()))
}
