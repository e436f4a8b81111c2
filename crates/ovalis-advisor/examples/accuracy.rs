//! Hides measured times from the advisor's predictor, and scores its guesses.
//!
//! `scripts/bench-advisor PATH` runs this on JCAlgTest's timing files below PATH.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    process::ExitCode,
};

use ovalis_advisor::{fit::Trend, import::Import};

/// Fewer sizes than this are not extrapolated from, nor interpolated among.
const FEWEST: usize = 3;
const LEAST_COVERAGE: f64 = 85.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Curve,
    RsaPrivate,
    RsaPublic,
    RsaKeygen,
}

/// Which times are hidden.
#[derive(Clone, Copy)]
enum Hide {
    /// Each inner size in turn.
    Inner,
    /// Every size above the first number; the second is predicted.
    Beyond(f64, f64),
}

use {Group::*, Hide::*};

/// Each row's title, series, hidden times, and target for the median error in percent.
const ROWS: [(&str, &[Group], Hide, Option<f64>); 11] = [
    ("Interpolating", &[Curve, RsaPrivate, RsaPublic], Inner, Some(4.0)),
    ("RSA private, 2048 to 4096 bits", &[RsaPrivate], Beyond(2048.0, 4096.0), Some(15.0)),
    ("ECC, 256 to 521 bits", &[Curve], Beyond(256.0, 521.0), Some(15.0)),
    ("Interpolating, ECC alone", &[Curve], Inner, None),
    ("Interpolating, RSA private alone", &[RsaPrivate], Inner, None),
    ("Interpolating, RSA key generation", &[RsaKeygen], Inner, None),
    ("ECC, 256 to 384 bits", &[Curve], Beyond(256.0, 384.0), None),
    ("RSA private, 1280 to 2048 bits", &[RsaPrivate], Beyond(1280.0, 2048.0), None),
    ("RSA private, 2048 to 3072 bits", &[RsaPrivate], Beyond(2048.0, 3072.0), None),
    ("RSA public, 2048 to 4096 bits", &[RsaPublic], Beyond(2048.0, 4096.0), None),
    ("RSA key generation, 2048 to 4096 bits", &[RsaKeygen], Beyond(2048.0, 4096.0), None),
];

/// The sizes and times of one operation, done one way, in one run.
type Series = BTreeMap<(Group, usize, String), Vec<(f64, f64)>>;

fn series(import: &Import) -> Series {
    let mut series = Series::new();
    for (run, device) in import.devices.iter().enumerate().filter(|(_, device)| !device.simulated) {
        for record in &device.records {
            let Some((bits, family)) = record.bits.zip(record.extra.get("family")) else {
                continue;
            };
            let group = match (family == "rsa", &*record.operation) {
                (false, _) => Curve,
                (true, "sign" | "decrypt") => RsaPrivate,
                (true, "keygen") => RsaKeygen,
                (true, _) => RsaPublic,
            };
            let way = format!("{family} {} {:?}", record.operation, record.extra.get("variant"));
            series.entry((group, run, way)).or_default().push((bits.into(), record.value));
        }
    }
    series
}

/// For each hidden time: the error in percent, and whether the range held it. Sizes rise.
fn trials(points: &[(f64, f64)], hide: Hide) -> Vec<(f64, bool)> {
    let trial = |(at, &(size, truth)): (usize, &(f64, f64))| {
        let is_shown: &dyn Fn(f64) -> bool = match hide {
            Inner if at > 0 && at + 1 < points.len() => &|other| other != size,
            Beyond(limit, target) if size == target && points.iter().any(|p| p.0 == limit) => {
                &move |other| other <= limit
            }
            _ => return None,
        };
        let shown: Vec<_> = points.iter().copied().filter(|point| is_shown(point.0)).collect();
        let guess = Trend::new(&shown).ok().filter(|_| shown.len() >= FEWEST)?.at(size);
        Some(((guess.value / truth - 1.0).abs() * 100.0, (guess.low..=guess.high).contains(&truth)))
    };
    points.iter().enumerate().filter_map(trial).collect()
}

fn main() -> ExitCode {
    let mut import = Import::default();
    std::env::args_os().skip(1).for_each(|path| import.add_path(Path::new(&path)));
    let series = series(&import);
    let mut missed = false;
    println!("| Prediction | Times | Runs | Median error | Worst | In the 90% range | Target |");
    println!("|---|--:|--:|--:|--:|--:|---|");
    for (title, groups, hide, target) in ROWS {
        let chosen = series.iter().filter(|((group, ..), _)| groups.contains(group));
        let by_run = chosen.flat_map(|((_, run, _), points)| {
            trials(points, hide).into_iter().map(move |t| (*run, t))
        });
        let (runs, results): (BTreeSet<_>, Vec<_>) = by_run.unzip();
        let mut errors: Vec<f64> = results.iter().map(|result| result.0).collect();
        errors.sort_by(f64::total_cmp);
        let at = |index: usize| errors.get(index).copied().unwrap_or(f64::NAN);
        let last = errors.len().saturating_sub(1);
        let (median, worst) = (at(last / 2).midpoint(at(last.div_ceil(2))), at(last));
        let coverage =
            100.0 * results.iter().filter(|result| result.1).count() as f64 / results.len() as f64;
        let met = target.map(|target| (target, median <= target && coverage >= LEAST_COVERAGE));
        missed |= matches!(met, Some((_, false)));
        let verdict = met.map_or(String::new(), |(target, met)| {
            format!("{target}%: {}", if met { "met" } else { "MISSED" })
        });
        let (times, runs) = (results.len(), runs.len());
        println!(
            "| {title} | {times} | {runs} | {median:.1}% | {worst:.0}% | {coverage:.0}% | {verdict} |"
        );
    }
    ExitCode::from(u8::from(missed))
}
