//! The results, as a table or as JSON.

use serde::Serialize;

use crate::clock::is_counting;
use crate::limit::Limits;
use crate::timing::{Runner, quartiles};

/// In a count, every time is in thousands of instructions instead.
#[derive(Default, Serialize)]
pub struct Row {
    pub algorithm: String,
    pub operation: &'static str,
    /// Whether single calls of ours race those of the peers. Only such rows enter the mean.
    pub against_peers: bool,
    pub ovalis_us: f64,
    #[serde(flatten)]
    pub limits: Limits,
    /// Names and times, from the fastest.
    pub peers_us: Vec<(&'static str, f64)>,
    /// The quartiles, over the rounds, of the fastest peer's time divided by ours.
    pub ratio: [f64; 3],
    /// In a batch row, our single call.
    pub single: Option<Rival>,
    /// In a batch row, crypto_mb's batch.
    pub crypto_mb: Option<Rival>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Rival {
    pub us: f64,
    /// The quartiles, over the rounds, of its time divided by ours.
    pub ratio: [f64; 3],
}

impl Rival {
    pub fn new(ours: &Runner, rival: &Runner) -> Self {
        let ratios =
            Vec::from_iter(rival.times.iter().zip(&ours.times).map(|(it, ours)| it / ours));
        Self { us: rival.median(), ratio: quartiles(&ratios) }
    }
}

impl Row {
    pub fn new(algorithm: &str, operation: &'static str, ours: &Runner, peers: &[Runner]) -> Self {
        Self {
            algorithm: algorithm.to_owned(),
            operation,
            against_peers: true,
            ovalis_us: ours.median(),
            peers_us: peers.iter().map(|peer| (peer.name, peer.median())).collect(),
            ratio: Rival::new(ours, &peers[0]).ratio,
            ..Self::default()
        }
    }

    pub fn print(&self, every_peer: bool) {
        let Self { algorithm, operation, ovalis_us, ratio: [low, ratio, high], .. } = self;
        let [limit, vector] = [self.limits.scalar, self.limits.vector]
            .map(|limit| limit.map_or(String::new(), |limit| format!("{limit:.1}")));
        let shown = self.peers_us.iter().take(if every_peer { usize::MAX } else { 1 });
        let peers: Vec<String> = shown.map(|(name, time)| format!("{time:.1} {name}")).collect();
        let spread = format!("{low:.2}-{high:.2}");
        let [single, crypto_mb] = [self.single, self.crypto_mb]
            .map(|rival| rival.map_or(String::new(), |rival| format!("{:.2}", rival.ratio[1])));
        println!(
            "{algorithm:<24} {operation:<17} {ovalis_us:>8.1} {limit:>7} {vector:>7} {ratio:>6.2} \
             {spread:>11} {single:>7} {crypto_mb:>9}  {}",
            peers.join(", ")
        );
    }
}

pub fn print_header() {
    let unit = if is_counting() { "thousands of instructions" } else { "microseconds" };
    let title = format!("{unit}, kernel {}", ovalis::Kernel::current().name());
    println!(
        "{title:<42} {:>8} {:>7} {:>7} {:>6} {:>11} {:>7} {:>9}  fastest peer",
        "ours", "limit", "vector", "ratio", "quartiles", "single", "crypto_mb"
    );
}

/// The geometric mean of the single calls' ratios, and how many there are.
pub fn mean(rows: &[Row]) -> Option<(f64, usize)> {
    let logs: Vec<f64> =
        rows.iter().filter(|row| row.against_peers).map(|row| row.ratio[1].ln()).collect();
    (!logs.is_empty()).then(|| ((logs.iter().sum::<f64>() / logs.len() as f64).exp(), logs.len()))
}

pub fn print_mean(rows: &[Row]) {
    if let Some((mean, _)) = mean(rows) {
        println!("{:<67} {mean:>6.2}", "geometric mean of the single calls, against the peers");
    }
}
