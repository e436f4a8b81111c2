//! The paper's Tables 1 to 3 for our designs, as Markdown.

use anyhow::Result;
use ovalis_asm::Program;

use crate::design::CURVES;
use crate::measure::{Details, Figures, field_operations};
use crate::paper;

const HEADER: &str = "\
<!-- Written by scripts/bench-hardware --write. Do not edit. -->
# Hardware: measured figures

Figures in brackets are Wenger and Hutter's. [hardware.md](hardware.md) gives the methods, and says
which figures can be compared. Their total power and energy include the RAM; ours do not.
";

/// The most cycles that the paper's six designs may take here, at no more than the paper's area.
const TARGET_CYCLES: paper::Row = [720e3, 310e3, 820e3, 400e3, 980e3, 700e3];

/// One design doing one operation. The first six are the paper's, in its order.
struct Column<'a> {
    figures: &'a Figures,
    details: &'a Details,
    program: Program,
}

impl Column<'_> {
    fn power(&self) -> f64 {
        self.details.power.parts.iter().sum()
    }

    fn microjoules(&self, microwatts: f64) -> f64 {
        microwatts * self.figures.time.cycles / 1e6
    }
}

/// A name, the decimal places, our figure, and the paper's if it has one.
type Row = (&'static str, usize, fn(&Column) -> f64, Option<paper::Row>);

const CYCLES: Row = ("Cycles", 0, |c| c.figures.time.cycles, Some(paper::CYCLES));
const AREA: Row = ("Total with modelled RAM, GE", 0, |c| c.figures.area(), Some(paper::AREA));
const LATCH_AREA: Row = (
    "Total with latch RAM, GE",
    0,
    |c| c.figures.area() - c.figures.ram + c.details.latch_ram,
    None,
);
const POWER: Row = ("Power at 1 MHz, µW", 1, |c| c.power(), Some(paper::POWER));
const ENERGY: Row = ("Energy, µJ", 1, |c| c.microjoules(c.power()), Some(paper::ENERGY));
const SETTLED_ENERGY: Row =
    ("Energy without glitches, µJ", 1, |c| c.microjoules(c.details.power.without_glitches), None);
const ACCESSES: Row = ("RAM accesses", 0, |c| c.figures.time.accesses, None);

const DESIGN_ROWS: [Row; 21] = [
    CYCLES,
    ("Cycles, standard deviation", 0, |c| c.figures.time.spread, None),
    ("Cycles with every scalar bit set", 0, |c| c.details.slowest, None),
    ("RAM words", 0, |c| c.program.ram_words() as f64, Some(paper::RAM_WORDS)),
    ("Program entries", 0, |c| c.program.entries() as f64, Some(paper::PROGRAM_ENTRIES)),
    ("Constant words", 0, |c| c.program.constant_words() as f64, Some(paper::CONSTANTS)),
    ("Core, GE", 0, |c| c.figures.logic[0], Some(paper::CPU_AREA)),
    ("Program ROM, GE", 0, |c| c.figures.logic[1], Some(paper::PROGRAM_AREA)),
    ("Constant ROM, GE", 0, |c| c.figures.logic[2], None),
    ("Modelled RAM, GE (theirs with constants)", 0, |c| c.figures.ram, Some(paper::DATA_AREA)),
    AREA,
    LATCH_AREA,
    ("APB wrapper, GE, in neither total", 0, |c| c.details.wrapper, None),
    ("Highest clock, MHz", 0, |c| c.details.clock, None),
    ("Core, µW", 1, |c| c.details.power.parts[0], Some(paper::CPU_POWER)),
    ("Program ROM, µW", 1, |c| c.details.power.parts[1], Some(paper::PROGRAM_POWER)),
    ("Constant ROM, µW", 1, |c| c.details.power.parts[2], None),
    POWER,
    ENERGY,
    SETTLED_ENERGY,
    ACCESSES,
];

/// The whole page.
pub fn tables(figures: &[Figures], details: &[Details]) -> Result<String> {
    let mut columns = Vec::new();
    for (figures, details) in figures.iter().zip(details) {
        columns.push(Column { figures, details, program: figures.design.program()? });
    }
    let (papers, p256) = columns.split_at(6);
    let headings =
        ["k·P prime", "k·P binary", "Sign prime", "Sign binary", "Verify prime", "Verify binary"];
    Ok([
        HEADER.into(),
        section(
            "Field operations (the paper's Table 1)",
            &["P-192", "c2tnb191v1", "P-256"],
            field_rows()?,
        ),
        section("Designs (Table 2)", &headings, design_rows(papers, true)),
        section("Targets, at no more than the paper's area", &headings, target_rows(papers)),
        section(
            "Binary relative to prime (Table 3)",
            &["k·P", "Sign", "Verify"],
            ratio_rows(papers),
        ),
        section("The P-256 design", &["k·P", "Sign", "Verify"], design_rows(p256, false)),
    ]
    .join("\n"))
}

fn field_rows() -> Result<Vec<Vec<String>>> {
    let curves: Vec<_> = CURVES.into_iter().map(field_operations).collect::<Result<_>>()?;
    let mut rows = Vec::new();
    for unit in ["cycles", "program entries"] {
        let pick = |(cycles, entries): (u64, usize)| {
            if unit == "cycles" { cycles as f64 } else { entries as f64 }
        };
        for (at, name) in ["Addition", "Multiplication", "Squaring", "Inversion"].iter().enumerate()
        {
            let theirs = |curve: usize| paper::FIELD_OPERATIONS.get(curve).map(|all| pick(all[at]));
            let cells = (0..3)
                .map(|curve| beside(pick(curves[curve][at]), theirs(curve), |x| number(x, 0)));
            rows.push([format!("{name}, {unit}")].into_iter().chain(cells).collect());
        }
    }
    Ok(rows)
}

fn design_rows(columns: &[Column], with_paper: bool) -> Vec<Vec<String>> {
    let row = |(name, decimals, ours, theirs): Row| {
        let cells = columns.iter().enumerate().map(|(at, column)| {
            let theirs = theirs.filter(|_| with_paper).map(|row| row[at]);
            beside(ours(column), theirs, |x| number(x, decimals))
        });
        let name = if with_paper { name } else { name.split(" (").next().unwrap_or(name) };
        [name.to_string()].into_iter().chain(cells).collect()
    };
    DESIGN_ROWS.map(row).into()
}

fn target_rows(columns: &[Column]) -> Vec<Vec<String>> {
    let verdict = |(at, column): (usize, &Column)| {
        let fast = column.figures.time.cycles <= TARGET_CYCLES[at];
        if fast && column.figures.area() <= paper::AREA[at] { "yes" } else { "NO" }.to_string()
    };
    let limits = TARGET_CYCLES.map(|cycles| number(cycles, 0));
    vec![
        ["Cycles, at most".to_string()].into_iter().chain(limits).collect(),
        ["Met".to_string()].into_iter().chain(columns.iter().enumerate().map(verdict)).collect(),
    ]
}

fn ratio_rows(columns: &[Column]) -> Vec<Vec<String>> {
    let row = |(name, _, ours, theirs): Row| {
        let cells = [0, 2, 4].map(|prime| {
            let theirs = theirs.map(|row| row[prime + 1] / row[prime]);
            let percent = |ratio: f64| format!("{:+.1}%", 100.0 * (ratio - 1.0));
            beside(ours(&columns[prime + 1]) / ours(&columns[prime]), theirs, percent)
        });
        [name.split(',').next().unwrap_or(name).to_string()].into_iter().chain(cells).collect()
    };
    [CYCLES, AREA, LATCH_AREA, POWER, ENERGY, SETTLED_ENERGY, ACCESSES].map(row).into()
}

fn section(title: &str, headings: &[&str], rows: Vec<Vec<String>>) -> String {
    let rows: String = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    format!(
        "## {title}\n\n| | {} |\n|---|{}\n{rows}",
        headings.join(" | "),
        "--:|".repeat(headings.len())
    )
}

fn beside(ours: f64, theirs: Option<f64>, format: impl Fn(f64) -> String) -> String {
    format(ours) + &theirs.map(|theirs| format!(" ({})", format(theirs))).unwrap_or_default()
}

/// With commas between thousands.
fn number(value: f64, decimals: usize) -> String {
    let mut text = format!("{value:.decimals$}");
    for at in (1..text.find('.').unwrap_or(text.len())).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}
