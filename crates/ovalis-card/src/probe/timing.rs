//! Two ways to time an operation on a card. One subtracts the time of an empty loop from that of a
//! loop with the operation, so that transmission cancels out (Bernabé and Clarke). The other times
//! a whole command and its reply.

use serde::{Deserialize, Serialize};

use crate::Result;

/// A loop is made long enough that its operations take this many times the command around them.
const SIGNAL_TO_OVERHEAD: f64 = 10.0;
const MAX_LOOP: f64 = 100.0;

/// The times of one operation, in milliseconds, in the order in which they were taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Times {
    /// How many operations each loop ran.
    pub loop_count: u8,
    /// Each full loop less the median empty loop, divided by the count.
    pub loop_difference: Vec<f64>,
    /// Each whole command and reply, with one operation.
    pub round_trip: Vec<f64>,
}

/// How long a loop is made.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    /// One operation, so that the samples show how its time varies.
    Once,
    /// As [`Ample`](Self::Ample), but about a millisecond at most: a simulator is not worth more.
    Brief,
    /// Enough operations to take [`SIGNAL_TO_OVERHEAD`] times as long as the command around them.
    Ample,
}

/// Takes `repeats` samples in each way. `run(count, is_full)` gives the time of a command whose
/// loop has `count` rounds, with the operation or without it.
pub fn measure(
    repeats: usize,
    length: Length,
    mut run: impl FnMut(u8, bool) -> Result<f64>,
) -> Result<Times> {
    let loop_count = if length == Length::Once { 1 } else { choose_count(length, &mut run)? };
    let (mut full, mut empty, mut round_trip) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..repeats {
        let time = run(loop_count, true)?;
        full.push(time);
        empty.push(run(loop_count, false)?);
        round_trip.push(if loop_count == 1 { time } else { run(1, true)? });
    }
    // Subtract the median of the empty loops. One slow run would distort their mean, and with it
    // every sample.
    let overhead = Summary::of(&empty).map_or(0.0, |summary| summary.median);
    let loop_difference =
        full.iter().map(|time| (time - overhead) / f64::from(loop_count)).collect();
    Ok(Times { loop_count, loop_difference, round_trip })
}

/// Chooses the number of rounds in a loop, from the time of one. That time is the least of three
/// runs, since noise only adds to it.
fn choose_count(length: Length, run: &mut impl FnMut(u8, bool) -> Result<f64>) -> Result<u8> {
    let mut least =
        |is_full| (0..3).try_fold(f64::MAX, |least, _| run(1, is_full).map(|t| t.min(least)));
    let (full, empty) = (least(true)?, least(false)?);
    let ample = SIGNAL_TO_OVERHEAD * empty;
    let wanted = if length == Length::Brief { ample.min(1.0) } else { ample };
    let count = if full > empty { wanted / (full - empty) } else { MAX_LOOP };
    Ok(count.ceil().clamp(1.0, MAX_LOOP) as u8)
}

/// The statistics of one list of samples from [`Times`], in the samples' unit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The median.
    pub median: f64,
    /// The mean.
    pub mean: f64,
    /// The standard deviation, from two samples up.
    pub deviation: Option<f64>,
    /// An interval that holds the true median with 95% confidence or more, whatever the
    /// distribution. There is one from six samples up.
    pub interval: Option<[f64; 2]>,
    /// The least, the three quartiles and the greatest.
    pub quartiles: [f64; 5],
}

impl Summary {
    /// Summarises the samples, or gives `None` if there are none.
    pub fn of(samples: &[f64]) -> Option<Self> {
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len().checked_sub(1)?;
        let quartiles = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
            let place: f64 = share * last as f64;
            let (low, high) = (sorted[place as usize], sorted[place.ceil() as usize]);
            low + (high - low) * place.fract()
        });
        let mean = sorted.iter().sum::<f64>() / sorted.len() as f64;
        let squares: f64 = sorted.iter().map(|sample| (sample - mean).powi(2)).sum();
        Some(Self {
            median: quartiles[2],
            mean,
            deviation: (last > 0).then(|| (squares / last as f64).sqrt()),
            interval: interval_rank(sorted.len()).map(|rank| [sorted[rank], sorted[last - rank]]),
            quartiles,
        })
    }
}

/// The largest k with P(at most k of n samples lie below the median) <= 2.5%.
fn interval_rank(n: usize) -> Option<usize> {
    let (mut log_term, mut tail) = (-(n as f64) * std::f64::consts::LN_2, 0.0);
    let is_in_tail = |&k: &usize| {
        tail += log_term.exp();
        log_term += ((n - k) as f64 / (k + 1) as f64).ln();
        tail <= 0.025
    };
    (0..n).take_while(is_in_tail).last()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summaries_agree_with_the_tables() {
        // The sign test's ranks at 95%: none for 5 samples, 1 and 6 of 6, 6 and 15 of 20, 40 and 61.
        let of = |n: u32| Summary::of(&(1..=n).rev().map(f64::from).collect::<Vec<_>>()).unwrap();
        assert_eq!(of(5).interval, None);
        assert_eq!(of(6).interval, Some([1.0, 6.0]));
        assert_eq!(of(20).interval, Some([6.0, 15.0]));
        assert_eq!(of(100).interval, Some([40.0, 61.0]));
        assert_eq!(of(20).quartiles, [1.0, 5.75, 10.5, 15.25, 20.0]);
        assert_eq!(of(20).deviation, Some(35f64.sqrt()));
        assert_eq!((of(1).median, of(1).deviation), (1.0, None));
        assert_eq!(Summary::of(&[]), None);
    }
}
