//! The CPU time of one operation.

use std::time::Duration;

use anyhow::Result;
use cpu_time::ThreadTime;

/// Windows counts a thread's time in ticks of about 16 ms, and a batch must span many of them.
const HAS_COARSE_CLOCK: bool = cfg!(windows);
const BUDGET: Duration = Duration::from_millis(if HAS_COARSE_CLOCK { 1000 } else { 250 });
/// Long enough that reading the clock costs nothing.
const BATCH: Duration = Duration::from_millis(if HAS_COARSE_CLOCK { 300 } else { 10 });

/// In microseconds.
pub struct Time {
    pub mean: f64,
    /// Between the means of the batches.
    pub deviation: Option<f64>,
    pub batches: u64,
}

pub fn measure(operation: &mut dyn FnMut() -> Result<()>) -> Result<Time> {
    let mut batch = |count: u32| -> Result<Duration> {
        let start = ThreadTime::try_now()?;
        (0..count).try_for_each(|_| operation())?;
        Ok(start.try_elapsed()?)
    };
    // Finding the size of a batch also warms the caches.
    let (mut count, mut spent) = (1, batch(1)?);
    while spent < BATCH / 2 {
        count *= 2;
        spent = batch(count)?;
    }
    let each = |time: Duration| time.as_secs_f64() * 1e6 / f64::from(count);
    let mut samples = vec![each(spent)];
    while spent < BUDGET {
        let time = batch(count)?;
        samples.push(each(time));
        spent += time;
    }

    let n = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / n;
    let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
    let deviation = (samples.len() > 1).then(|| (squares / (n - 1.0)).sqrt());
    Ok(Time { mean, deviation, batches: samples.len() as u64 })
}
