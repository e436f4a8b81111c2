//! The time of an operation from a device's own records of it.

use std::{cell::OnceCell, collections::BTreeMap};

use ovalis_record::{MeasuringMethod, Unit};

use crate::{
    Device, Family, Key, Kind, Operation,
    device::Timing,
    fit::{Basis, Estimate, Trend},
    significant,
    statistics::median,
};

/// No time is given for a key more than this many times larger or smaller than any timed.
pub(super) const FARTHEST: f64 = 4.0;

/// The uncertainty of a time that was measured on another curve of the same size: the range is the
/// time multiplied or divided by e^0.18. For example, a JCOP card takes 101 ms on secp256k1 and 120
/// ms on P-256.
const OTHER_CURVE: f64 = 0.18;

/// The time of one run of an operation, in milliseconds.
#[derive(Clone, Debug)]
pub(super) struct Figure {
    pub(super) estimate: Estimate,
    pub(super) includes_transmission: bool,
    pub(super) notes: Vec<String>,
}

/// The timings of one operation that differ only in their key.
#[derive(Default)]
struct Series<'a> {
    timings: Vec<Timing<'a>>,
    /// Fitted when it is first needed.
    trend: OnceCell<Option<Box<Trend>>>,
}

/// The timings of one variant of an operation that were measured in one manner, by message length.
type Way<'a> = BTreeMap<Option<u64>, Series<'a>>;

/// What tells one [`Way`] from another: whether its times include transmission, and its variant.
type Manner<'a> = (bool, Option<&'a str>);

/// A device with its times made ready for look-up.
pub(super) struct Timed<'a> {
    pub(super) device: &'a Device,
    ways: BTreeMap<(Operation, Option<Family>), BTreeMap<Manner<'a>, Way<'a>>>,
    clock_hz: Option<f64>,
}

impl<'a> Timed<'a> {
    pub(super) fn new(device: &'a Device, clock_hz: Option<f64>) -> Self {
        let mut timed = Self { device, ways: BTreeMap::new(), clock_hz };
        for timing in device.records.iter().filter_map(Timing::of) {
            let ways = timed.ways.entry((timing.operation, timing.family)).or_default();
            let way = ways.entry((timing.includes_transmission(), timing.variant)).or_default();
            way.entry(timing.length).or_default().timings.push(timing);
        }
        timed
    }

    /// The clock frequency in hertz: the user's, or else the record's, or else a typical one.
    fn clock(&self, timing: &Timing) -> f64 {
        let stated = timing.record.extra.get("clock_hz").and_then(|hz| hz.as_f64());
        let usual = if self.device.kind == Kind::Core { 1e6 } else { 64e6 };
        self.clock_hz.or(stated.filter(|hz| (1.0..1e12).contains(hz))).unwrap_or(usual)
    }

    /// The milliseconds in one of the record's units.
    fn scale(&self, timing: &Timing) -> f64 {
        match timing.record.unit {
            Unit::Ns => 1e-6,
            Unit::Us => 1e-3,
            Unit::Cycles => 1e3 / self.clock(timing),
            _ => 1.0,
        }
    }

    fn ms(&self, timing: &Timing) -> f64 {
        timing.record.value * self.scale(timing)
    }

    fn ways(&self, operation: Operation, family: Option<Family>) -> impl Iterator<Item = &Way<'a>> {
        self.ways.get(&(operation, family)).into_iter().flat_map(BTreeMap::values)
    }

    /// The operation's time. Of several ways, this takes the one whose range has the lowest upper
    /// end, which favours those that are both fast and well measured. A way that needs
    /// extrapolating is the last resort, since the device may not offer it at that size.
    pub(super) fn figure(
        &self,
        operation: Operation,
        key: Option<&Key>,
        length: u32,
    ) -> Option<Figure> {
        let figure = |way: &Way| {
            let at_key = |(&length, series)| Some((length, self.at_key(series, key)?));
            at_length(way.iter().filter_map(at_key).collect(), length.into())
        };
        let figures = self.ways(operation, key.map(|key| key.family)).filter_map(figure);
        let is_beyond = |figure: &Figure| figure.estimate.basis == Basis::Extrapolated;
        figures.min_by(|a, b| {
            is_beyond(a).cmp(&is_beyond(b)).then(a.estimate.high.total_cmp(&b.estimate.high))
        })
    }

    /// The operation's time against key size, by its fastest way and shortest message.
    pub(super) fn trend(&self, operation: Operation, family: Family) -> Option<&Trend> {
        let ways = self.ways(operation, Some(family));
        let trends = ways.filter_map(|way| self.trend_of(way.values().next()?));
        let reach = |trend: &Trend| trend.points().last().map_or(0.0, |&(bits, _)| bits);
        let trends: Vec<&Trend> = trends.collect();
        let largest = trends.iter().copied().map(reach).fold(0.0, f64::max);
        trends.into_iter().min_by(|a, b| a.at(largest).high.total_cmp(&b.at(largest).high))
    }

    fn trend_of<'s>(&self, series: &'s Series) -> Option<&'s Trend> {
        series.trend.get_or_init(|| self.fit(&series.timings).map(Box::new)).as_deref()
    }

    /// Fits time against key size. That suits a card, whose time depends only on the size. A
    /// library or a core has code for particular curves, so its curves get no trend.
    fn fit(&self, timings: &[Timing]) -> Option<Trend> {
        let points: Vec<_> = timings.iter().map(|t| (f64::from(t.bits), self.ms(t))).collect();
        let by_size = self.device.kind == Kind::Card || timings.iter().all(|t| t.curve.is_none());
        Trend::new(&points).ok().filter(|_| by_size)
    }

    fn at_key(&self, series: &Series, key: Option<&Key>) -> Option<Figure> {
        let timings = &series.timings;
        let is_exact = |timing: &&Timing| match (key, &timing.curve) {
            (Some(key), Some(curve)) => *curve == key.name,
            (Some(key), None) => timing.bits.div_ceil(8) == key.width(),
            (None, _) => true,
        };
        let exact: Vec<_> = timings.iter().filter(is_exact).collect();
        let mut notes = vec![];
        let estimate = if let Some(first) = exact.first() {
            let spread =
                first.record.spread.filter(|s| *s > 0.0).unwrap_or(0.0) * self.scale(first);
            let value = median(exact.iter().map(|timing| self.ms(timing)));
            notes
                .extend(first.record.extra.get("doubt").and_then(|d| d.as_str()).map(String::from));
            match self.device.kind {
                Kind::Core => Estimate::around(value, 0.0, Basis::Measured),
                _ => Estimate::measured(value, spread.min(value * 10.0)),
            }
        } else {
            let (trend, bits) = (self.trend_of(series)?, f64::from(key?.bits));
            let (smallest, largest) = (trend.points().first()?.0, trend.points().last()?.0);
            if !(smallest / FARTHEST..=largest * FARTHEST).contains(&bits) {
                return None;
            }
            match trend.at(bits) {
                Estimate { value, basis: Basis::Measured, .. } => {
                    notes.push("timed on other curves of this size".into());
                    Estimate::around(value, OTHER_CURVE, Basis::Interpolated)
                }
                estimate => estimate,
            }
        };
        let first = exact.first().copied().or(timings.first())?;
        if first.record.unit == Unit::Cycles {
            let cycles = match first.record.method {
                MeasuringMethod::CycleModel => "modelled cycles",
                MeasuringMethod::RtlSimulation => "simulated cycles",
                _ => "cycles",
            };
            notes.push(format!("{cycles} at {} MHz", significant(self.clock(first) / 1e6, 4)));
        }
        Some(Figure { estimate, includes_transmission: first.includes_transmission(), notes })
    }
}

/// The time for a message of the `wanted` length, taking time to be linear in the length. `figures`
/// are sorted by length.
fn at_length(figures: Vec<(Option<u64>, Figure)>, wanted: u64) -> Option<Figure> {
    if let Some((_, exact)) = figures.iter().find(|(length, _)| length.is_none_or(|l| l == wanted))
    {
        return Some(exact.clone());
    }
    let length = |at: usize| figures[at].0.unwrap_or(0).max(1) as f64;
    let next = figures.partition_point(|(length, _)| *length < Some(wanted));
    let wanted = wanted as f64;
    if (1..figures.len()).contains(&next) {
        let share = (wanted - length(next - 1)) / (length(next) - length(next - 1)).max(1.0);
        let (below, above) = (&figures[next - 1].1, &figures[next].1);
        let mut estimate = below.estimate.times(1.0 - share).plus(above.estimate.times(share));
        estimate.basis = estimate.basis.max(Basis::Interpolated);
        return Some(Figure { estimate, ..above.clone() });
    }

    // Beyond the measured lengths, the range runs from a time that does not change with length to
    // one that is proportional to it. The likeliest time follows the slope between the shortest and
    // longest measured lengths, or is proportional if there is only one.
    let last = figures.len().checked_sub(1)?;
    let edge = next.min(last);
    let mut figure = figures[edge].1.clone();
    let (time, ratio) = (figure.estimate, wanted.max(1.0) / length(edge));
    let slope = match last {
        0 => time.value / length(0),
        _ => {
            (figures[last].1.estimate.value - figures[0].1.estimate.value)
                / (length(last) - length(0)).max(1.0)
        }
    };
    let (least, most) = (ratio.min(1.0), ratio.max(1.0));
    figure.estimate = Estimate {
        value: (time.value + slope * (wanted - length(edge)))
            .clamp(time.value * least, time.value * most),
        low: time.low * least,
        high: time.high * most,
        basis: time.basis.max(Basis::Extrapolated),
    };
    Some(figure)
}
