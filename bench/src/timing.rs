//! Interleaved timing. The machine's speed drifts, so only turns taken side by side are compared.

use std::time::{Duration, Instant};

use crate::clock;

/// In the clock's units.
const TURN: f64 = 2000.0;
/// Wide vector instructions lower some processors' clock, which stays low for a while afterwards.
/// Without a pause between turns, the next library would pay for that.
const PAUSE: Duration = Duration::from_millis(1);
const MIN_TURN_OPERATIONS: usize = 4;
const TRIAL_ROUNDS: usize = 3;
/// A peer this much slower than the fastest one in the trial rounds is timed no further.
const OUT_OF_CONTENTION: f64 = 1.3;

/// One library's version of an operation. Each call takes the next input.
pub struct Runner<'a> {
    pub name: &'static str,
    call: Box<dyn FnMut(usize) + 'a>,
    calls_made: usize,
    /// How many operations one call does.
    items: usize,
    turn_calls: usize,
    /// Per operation, for each round.
    pub times: Vec<f64>,
}

impl<'a> Runner<'a> {
    pub fn new(name: &'static str, call: impl FnMut(usize) + 'a) -> Self {
        Self::of_batches(name, 1, call)
    }

    pub fn of_batches(name: &'static str, items: usize, call: impl FnMut(usize) + 'a) -> Self {
        let turn_calls = MIN_TURN_OPERATIONS.div_ceil(items);
        let call = Box::new(call);
        let mut this = Self { name, call, calls_made: 0, items, turn_calls, times: Vec::new() };
        let operations = TURN / this.turn();
        this.turn_calls = turn_calls.max(operations as usize / items);
        this
    }

    fn turn(&mut self) -> f64 {
        let start = clock::now();
        for _ in 0..self.turn_calls {
            (self.call)(self.calls_made);
            self.calls_made += 1;
        }
        (clock::now() - start) / (self.turn_calls * self.items) as f64
    }

    fn round(&mut self) {
        let start = Instant::now();
        while start.elapsed() < PAUSE {}
        let time = self.turn();
        self.times.push(time);
    }

    pub fn median(&self) -> f64 {
        quartiles(&self.times)[1]
    }
}

pub fn quartiles(values: &[f64]) -> [f64; 3] {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| sorted[(sorted.len() - 1) * quarter / 4])
}

/// Times them in turn, and leaves the peers sorted from the fastest. Only peers can drop out.
pub fn race(always: &mut [Runner], peers: &mut [Runner], rounds: usize) {
    let mut contending = peers.len();
    for round in 0..rounds {
        if round == TRIAL_ROUNDS {
            let best = |runner: &Runner| runner.times.iter().copied().fold(f64::INFINITY, f64::min);
            peers.sort_by(|a, b| best(a).total_cmp(&best(b)));
            contending =
                peers.partition_point(|peer| best(peer) <= OUT_OF_CONTENTION * best(&peers[0]));
        }
        always.iter_mut().for_each(Runner::round);
        peers[..contending].iter_mut().for_each(Runner::round);
    }
    peers[..contending].sort_by(|a, b| a.median().total_cmp(&b.median()));
}
