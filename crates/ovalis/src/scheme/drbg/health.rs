//! The repetition count and adaptive proportion tests (SP 800-90B, section 4.4), on bytes.
//!
//! A source that gives whole words can get stuck in one byte of each word. Both tests can miss
//! that: neighbouring bytes still differ, and every window starts at the same byte of a word. So
//! the repetition count also runs on each *lane*, that is, on samples that lie eight apart.

use zeroize::Zeroizing;

use crate::int::{Choice, Word};
use crate::{Error, Result};

/// A sound source raises a false alarm in each test at most once in 2^40 samples or windows. That
/// is the rarest that the standard suggests, because an alarm here is final.
const ALARM_BITS: u32 = 40;
const WINDOW: usize = 512;
/// With eight lanes, a given byte of a word of two, four or eight bytes always falls in the same
/// lanes.
const LANES: usize = 8;

/// The min-entropy that each byte from a noise source has been assessed to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MinEntropy {
    eighths: u8,
}

impl MinEntropy {
    /// Eight bits a byte.
    pub const FULL: Self = Self { eighths: 64 };
    pub(super) const LEAST: Self = Self { eighths: 4 };

    /// In eighths of a bit, from 4 (half a bit) to 64.
    pub const fn from_eighths(eighths: u8) -> Result<Self> {
        if eighths < Self::LEAST.eighths || eighths > Self::FULL.eighths {
            return Err(Error::InvalidParameter("a byte's entropy must be from 0.5 to 8 bits"));
        }
        Ok(Self { eighths })
    }

    /// The number of bytes that hold this many bits of entropy.
    pub(super) const fn bytes_for(self, bits: usize) -> usize {
        (8 * bits).div_ceil(if self.eighths == 0 { 1 } else { self.eighths as usize })
    }
}

/// The adaptive proportion test's cutoff, 1 + CRITBINOM(512, 2^-H, 1 - alpha): the least c with
/// P(X >= c) <= alpha = 2^-alarm_bits.
const fn proportion_cutoff(eighths: usize, alarm_bits: u32) -> u16 {
    const EIGHTH_ROOT_OF_HALF: f64 = 0.917_004_043_204_671_2;
    let p = power(EIGHTH_ROOT_OF_HALF, eighths);
    // P(X = k) up to a factor, from k = 0 on. The terms stay below 2^907, within range.
    let (mut terms, mut total, mut k) = ([1.0; WINDOW + 1], 1.0, 0);
    while k < WINDOW {
        terms[k + 1] = terms[k] * ((WINDOW - k) as f64 / (k + 1) as f64 * p / (1.0 - p));
        k += 1;
        total += terms[k];
    }
    let mut allowance = total * power(0.5, alarm_bits as usize);
    while terms[k] <= allowance {
        allowance -= terms[k];
        k -= 1;
    }
    k as u16 + 1
}

const fn power(base: f64, exponent: usize) -> f64 {
    if exponent == 0 { 1.0 } else { base * power(base, exponent - 1) }
}

/// The cutoffs, indexed by entropy in eighths of a bit. They are computed at compile time, so no
/// floating point runs.
const PROPORTION_CUTOFFS: [u16; 65] = {
    let (mut cutoffs, mut eighths) = ([0; 65], MinEntropy::LEAST.eighths as usize);
    while eighths < cutoffs.len() {
        cutoffs[eighths] = proportion_cutoff(eighths, ALARM_BITS);
        eighths += 1;
    }
    cutoffs
};

/// Watches every sample of a source. The samples are secret, and so are the counts.
pub(super) struct HealthTests {
    /// The last sample and its run, then the window's first sample and its count.
    tallies: Zeroizing<[[Word; 2]; 2]>,
    /// Each lane's last sample and its run. A run past the cutoff may wrap, as the alarm stays.
    lanes: Zeroizing<[[u8; 2]; LANES]>,
    cutoffs: [Word; 2],
    place: usize,
    alarm: Choice,
}

impl HealthTests {
    pub fn new(entropy: MinEntropy) -> Self {
        let repetition = 1 + entropy.bytes_for(ALARM_BITS as usize) as Word;
        let proportion = PROPORTION_CUTOFFS[usize::from(entropy.eighths.min(64))].into();
        let (tallies, lanes) = Default::default();
        Self { tallies, lanes, cutoffs: [repetition, proportion], place: 0, alarm: Choice::NO }
    }

    /// Fails if these samples, or any before them, raised an alarm.
    pub fn watch(&mut self, samples: &[u8]) -> Result<()> {
        let equal = |a: Word, b: Word| Choice::all_zero(&[a ^ b]);
        let [[last, run], [first, count]] = &mut *self.tallies;
        for sample in samples.iter().map(|&sample| Word::from(sample)) {
            *run = (*run & equal(sample, *last).mask()).wrapping_add(1);
            *last = sample;
            if self.place == 0 {
                (*first, *count) = (sample, 0);
            }
            *count = count.wrapping_add(equal(sample, *first).mask() & 1);
            let lane = &mut self.lanes[self.place % LANES];
            let [lane_last, lane_run] = lane.map(Word::from);
            let lane_run = (lane_run & equal(sample, lane_last).mask()).wrapping_add(1);
            *lane = [sample as u8, lane_run as u8];
            self.place = (self.place + 1) % WINDOW;
            // Every count rises in steps of one, so a test for equality cannot miss its cutoff.
            let repeats = equal(*run, self.cutoffs[0]) | equal(lane_run, self.cutoffs[0]);
            self.alarm = self.alarm | repeats | equal(*count, self.cutoffs[1]);
        }
        // Public: the generator stops.
        if self.alarm.declassify() { Err(Error::UnhealthySource) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    /// SP 800-90B, table 2, which is for alpha = 2^-20.
    #[test]
    fn cutoffs_are_the_standards() {
        let cutoffs = [4, 8, 16, 32, 64].map(|eighths| super::proportion_cutoff(eighths, 20));
        assert_eq!(cutoffs, [410, 311, 177, 62, 13]);
    }
}
