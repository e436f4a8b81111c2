//! Ovalis against its peers: one process, interleaved turns, CPU time, results cross-checked.

mod chart;
mod clock;
mod compare;
mod contender;
mod ifma;
mod limit;
mod markdown;
mod ours;
#[cfg(target_arch = "x86_64")]
mod pairing;
mod peers;
mod report;
mod timing;

use std::process::ExitCode;

use clap::Parser;

use crate::compare::{batch, single};

/// Compares Ovalis with its peers. A ratio above 1 means that Ovalis is the faster.
///
/// A batch row has the time per operation, and three ratios: against the fastest peer's single
/// call, against our own single call, and against crypto_mb's batch.
#[derive(Parser)]
#[command(bin_name = "scripts/bench")]
struct Arguments {
    /// Only the rows whose algorithm or operation contains every one of these words. Commas
    /// separate alternatives, as in `P-256,25519 batch`
    filter: Vec<String>,
    /// Leave out the rows that contain any of these words
    #[arg(long, value_name = "WORD", value_delimiter = ',')]
    skip: Vec<String>,
    /// Hide AVX-512 IFMA from Ovalis and from every peer
    #[arg(long)]
    without_ifma: bool,
    /// How many turns of each library to time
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
    /// Also write the tables of docs/performance.md
    #[arg(long, value_name = "FILE")]
    markdown: Option<std::path::PathBuf>,
    /// Count instructions, which QEMU keeps in this file. `scripts/bench-aarch64` passes it
    #[arg(long, hide = true)]
    counter: Option<std::path::PathBuf>,
}

fn main() -> ExitCode {
    let mut arguments = Arguments::parse();
    if let Some(path) = &arguments.counter {
        clock::count_with(std::fs::File::open(path).expect("the counter's file"));
        // A count does not drift.
        arguments.rounds = 1;
    }
    if arguments.without_ifma {
        ifma::mask();
    }
    let selects = |label: &str, operation: &str| {
        let row = format!("{label} {operation}").to_lowercase();
        let has = |word: &str| row.contains(&word.to_lowercase());
        arguments.filter.iter().all(|words| words.split(',').any(has))
            && !arguments.skip.iter().any(|word| has(word))
    };

    let mut rows = Vec::new();
    let mut report = |row: report::Row| {
        if !arguments.json {
            rows.is_empty().then(report::print_header);
            row.print(arguments.peers);
        }
        rows.push(row);
    };
    let subjects = ours::subjects();
    for subject in &subjects {
        let wanted = |operation: &str| selects(&subject.label, operation);
        if single::OPERATIONS.into_iter().any(wanted) {
            single::compare(subject, &wanted, arguments.rounds.into(), &mut report);
        }
    }
    for subject in &subjects {
        let wanted = |operation: &str| selects(&subject.label, operation);
        if batch::OPERATIONS.into_iter().any(wanted) {
            batch::compare(subject, &wanted, arguments.rounds.into(), &mut report);
        }
    }
    #[cfg(target_arch = "x86_64")]
    for (operation, measure) in pairing::ALL {
        if selects(pairing::CURVE, operation) {
            report(report::Row { operation, ..measure(arguments.rounds.into()) });
        }
    }
    for (name, operation, measure) in ours::gains::ALL {
        if selects(name, operation) && !clock::is_counting() {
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
            "no row matches {:?}; try a curve such as P-256, \"batch\", or one of {:?}",
            arguments.filter,
            single::OPERATIONS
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
    if let Some(path) = arguments.markdown
        && let Err(error) = std::fs::write(&path, markdown::tables(&rows))
    {
        eprintln!("cannot write {}: {error}", path.display());
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}
