//! Ovalis against its peers: one process, interleaved batches, CPU time, results cross-checked.

mod chart;
mod compare;
mod contender;
mod ours;
mod pairing;
mod peers;
mod report;
mod timing;

use std::process::ExitCode;

use clap::Parser;

/// Compares Ovalis with its peers. A ratio above 1 means that Ovalis is the faster.
#[derive(Parser)]
#[command(bin_name = "scripts/bench")]
struct Arguments {
    /// Only the rows whose algorithm or operation contains every one of these words
    filter: Vec<String>,
    /// How many batches of each library to time
    #[arg(long, default_value_t = 41, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Show every peer's time, not only the fastest
    #[arg(long)]
    peers: bool,
    /// Print the rows as JSON
    #[arg(long)]
    json: bool,
    /// Also draw the ratios, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<std::path::PathBuf>,
}

const OPERATIONS: [&str; 4] = ["sign", "verify", "verify-kept", "derive"];

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let selects = |label: &str, operation: &str| {
        let row = format!("{label} {operation}").to_lowercase();
        arguments.filter.iter().all(|word| row.contains(&word.to_lowercase()))
    };

    let mut rows = Vec::new();
    let mut report = |row: report::Row| {
        if !arguments.json {
            rows.is_empty().then(report::print_header);
            row.print(arguments.peers);
        }
        rows.push(row);
    };
    for subject in ours::subjects() {
        let wanted = |operation: &str| selects(&subject.label, operation);
        if OPERATIONS.into_iter().any(wanted) {
            compare::compare(&subject, &wanted, arguments.rounds.into(), &mut report);
        }
    }
    for (operation, measure) in pairing::ALL {
        if selects(pairing::CURVE, operation) {
            report(report::Row { operation, ..measure(arguments.rounds.into()) });
        }
    }
    for (name, operation, measure) in ours::gains::ALL {
        if selects(name, operation) {
            let row = measure(&ovalis::Curve::named(name).unwrap(), arguments.rounds.into());
            report(report::Row {
                algorithm: name.to_owned(),
                operation,
                against_peers: false,
                ..row
            });
        }
    }

    if rows.is_empty() {
        eprintln!(
            "no row matches {:?}; try a curve such as P-256, or one of {OPERATIONS:?}",
            arguments.filter
        );
        return ExitCode::from(2);
    }
    match arguments.json {
        true => println!("{:#}", serde_json::json!(rows)),
        false => report::print_mean(&rows),
    }
    if let Some(path) = arguments.chart
        && let Err(error) = chart::draw(&rows, &path)
    {
        eprintln!("cannot write {}: {error}", path.display());
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}
