//! The default predictor of time from size. It chooses a model, and gives each prediction a range
//! that reflects the errors seen on real cards.

use std::{fmt, ops::RangeInclusive};

use serde::Serialize;

use super::{Candidate, LeastSquares, Model};
use crate::{
    Error,
    statistics::{Z_90, median, rms},
};

/// The sizes and times that are accepted. Within this range their fifth powers and squares stay
/// finite.
pub(super) const USABLE: RangeInclusive<f64> = 1e-15..=1e15;

/// The half-widths of 90% ranges, as natural logarithms of a ratio. The first is for repeated runs
/// of one card, which differ by up to 8%. The second is multiplied by the logarithm of the size
/// ratio in an extrapolation. When the size doubles it gives 0.5·ln 2 = ln 1.41, and the worst
/// errors on real cards are then about 40%.
const RUN_TO_RUN: f64 = 0.08;
const PER_LOG_SIZE: f64 = 0.5;

/// The modulus size that most cards' coprocessors are built for. Above it, the time of a cheap
/// operation may rise abruptly.
const COPROCESSOR_BITS: f64 = 2048.0;

/// How a figure was reached, from the firmest to the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Basis {
    /// The operation was timed at this size.
    Measured,
    /// It was timed at sizes on both sides, or on another curve of this size.
    Interpolated,
    /// It was timed only at smaller sizes, or only at larger ones.
    Extrapolated,
    /// It was never timed, and other operations bound it.
    Bound,
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Measured => "measured",
            Self::Interpolated => "interpolated",
            Self::Extrapolated => "extrapolated",
            Self::Bound => "bound",
        })
    }
}

/// A time, with its range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The likeliest time.
    pub value: f64,
    /// The lower end of the range.
    pub low: f64,
    /// The upper end of the range.
    pub high: f64,
    /// How it was reached.
    pub basis: Basis,
}

impl Estimate {
    /// An estimate whose range runs from `value` / e^width to `value` · e^width.
    pub(crate) fn around(value: f64, width: f64, basis: Basis) -> Self {
        Self { value, low: value / width.exp(), high: value * width.exp(), basis }
    }

    /// A measurement, whose samples have the standard deviation `spread`.
    pub(crate) fn measured(value: f64, spread: f64) -> Self {
        let noise = (Z_90 * spread / value).ln_1p();
        Self::around(value, RUN_TO_RUN.hypot(noise), Basis::Measured)
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        let [value, low, high] = [self.value, self.low, self.high].map(|time| time * factor);
        Self { value, low, high, ..self }
    }

    /// The sum of two estimates. Their lower ends are added, and so are their upper ends, because
    /// the errors for one device are correlated.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            value: self.value + other.value,
            low: self.low + other.low,
            high: self.high + other.high,
            basis: self.basis.max(other.basis),
        }
    }
}

/// Whether a table's sizes look like those of curves, of RSA moduli, or of neither.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sizes {
    Curve,
    Modulus,
    Other,
}

impl Sizes {
    fn of(smallest: f64, largest: f64) -> Self {
        match (smallest, largest) {
            (112.0.., ..=640.0) => Self::Curve,
            (256.0.., ..=16384.0) => Self::Modulus,
            _ => Self::Other,
        }
    }

    /// The model that extrapolates best on JCAlgTest's cards.
    fn usual_model(self) -> Option<Model> {
        match self {
            Self::Curve => Some(Model::SQUARE),
            Self::Modulus => Some(Model::LINEAR_CUBE),
            Self::Other => None,
        }
    }

    /// A curve's size rounded up to whole 32-bit words, as coprocessors work: 521 bits cost what
    /// 544 would.
    fn in_words(self, size: f64) -> f64 {
        if self == Self::Curve { (size / 32.0).ceil() * 32.0 } else { size }
    }
}

/// Time against size for one operation on one device. It interpolates between the measured sizes,
/// and extrapolates beyond them with the model that best predicts points left out of the fit.
#[derive(Clone, Debug)]
pub struct Trend {
    /// The median time at each size, by rising size. Never empty.
    points: Vec<(f64, f64)>,
    sizes: Sizes,
    candidates: Vec<Candidate>,
    /// The chosen model and its out-of-sample error, given three sizes or more.
    chosen: Option<(LeastSquares, f64)>,
    /// How uneven the points are: the root mean square of the logarithmic error when each inner
    /// point is interpolated from its two neighbours.
    roughness: f64,
}

impl Trend {
    /// The trend of (size, time) points, in any order. Times must be positive.
    pub fn new(samples: &[(f64, f64)]) -> Result<Self, Error> {
        Self::with(samples, Sizes::of)
    }

    /// The trend for sizes that are not key sizes, such as message lengths. No model is preferred,
    /// even if the numbers look like key sizes.
    pub(super) fn of_lengths(samples: &[(f64, f64)]) -> Result<Self, Error> {
        Self::with(samples, |_, _| Sizes::Other)
    }

    fn with(samples: &[(f64, f64)], classify: fn(f64, f64) -> Sizes) -> Result<Self, Error> {
        let usable = |(x, y): &&(f64, f64)| (*x == 0.0 || USABLE.contains(x)) && USABLE.contains(y);
        if let Some((x, y)) = samples.iter().find(|sample| !usable(sample)) {
            return Err(Error::Input(format!("a time of {y:?} at size {x:?} is impossible")));
        }
        let mut sorted = samples.to_vec();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let same_size = sorted.chunk_by(|a, b| a.0 == b.0);
        let points: Vec<_> = same_size.map(|g| (g[0].0, median(g.iter().map(|p| p.1)))).collect();
        let (Some(first), Some(last)) = (points.first(), points.last()) else {
            return Err(Error::Fit("too few points: the table has none".into()));
        };
        let sizes = classify(first.0, last.0);
        let miss = |w: &[(f64, f64)]| (between(sizes, w[0], w[2], w[1].0) / w[1].1).ln();
        let roughness = rms(points.windows(3).map(miss));
        let mut trend = Self { points, sizes, candidates: vec![], chosen: None, roughness };
        if trend.points.len() >= 3 {
            trend.choose(samples);
        }
        Ok(trend)
    }

    /// Takes the sensible model with the least out-of-sample error. A few points on a narrow range
    /// say little about far sizes, so a rival must beat the usual model by a wide margin.
    fn choose(&mut self, samples: &[(f64, f64)]) {
        use Model as M;
        let (smallest, count) = (self.points[0].0, self.points.len());
        let mut best = f64::INFINITY;
        for model in [M::LINEAR, M::SQUARE, M::CUBE, M::LINEAR_CUBE, M::QUADRATIC, M::CONSTANT] {
            let terms = model.powers().len();
            let Some(solved) = LeastSquares::new(model, samples).ok().filter(|_| count > terms)
            else {
                continue;
            };
            // Leave-one-out error: if a point with residual e and leverage h is left out of the
            // fit, its residual becomes e / (1 - h). The smallest size is not scored, since nobody
            // asks about keys smaller than those measured.
            let error = rms(samples
                .iter()
                .filter(|point| point.0 > smallest)
                .map(|&(x, y)| (y - solved.value(x)) / (1.0 - solved.leverage(x)) / y));
            let grows = solved.coefficients().0.last().is_some_and(|&highest| highest > 0.0);
            let sensible = grows && solved.value(smallest) > 0.0;
            self.candidates.push(Candidate { model, out_of_sample_error: error, sensible });

            let margin = match self.sizes.usual_model() {
                Some(usual) if usual == model => 1.0,
                Some(_) if count < terms + 3 => 20.0,
                Some(_) => 4.0,
                None => terms as f64,
            };
            // Exact fits all get the same least score, so that the simplest, which comes first,
            // wins.
            let score = (error * margin).max(1e-9);
            if sensible && score < best {
                (best, self.chosen) = (score, Some((solved, error)));
            }
        }
    }

    /// The median time at each size, by rising size.
    pub fn points(&self) -> &[(f64, f64)] {
        &self.points
    }

    /// The model that extrapolates, if there are at least three sizes.
    pub fn model(&self) -> Option<Model> {
        self.chosen.as_ref().map(|(solved, _)| solved.model)
    }

    pub(super) fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// The time at a size, with a range meant to hold the truth nine times in ten.
    pub fn at(&self, x: f64) -> Estimate {
        let next = self.points.partition_point(|point| point.0 < x);
        match (next.checked_sub(1).map(|at| self.points[at]), self.points.get(next)) {
            (_, Some(&(size, time))) if size == x => Estimate::measured(time, 0.0),
            (Some(below), Some(&above)) => {
                // Roughness cannot be measured from two points, so assume 10%.
                let roughness = if self.points.len() > 2 { self.roughness } else { 0.1 };
                let width = RUN_TO_RUN.hypot(Z_90 * roughness);
                Estimate::around(between(self.sizes, below, above, x), width, Basis::Interpolated)
            }
            (below, _) => self.beyond(below.unwrap_or(self.points[0]), x),
        }
    }

    /// Extrapolates from the nearest point, `edge`.
    fn beyond(&self, (edge, edge_time): (f64, f64), x: f64) -> Estimate {
        let ratio = (x.max(f64::MIN_POSITIVE) / edge).min(1e15);
        let by_power = |power: f64| edge_time * ratio.powf(power);
        let mut estimate = match &self.chosen {
            Some((solved, error)) => {
                let model = solved.at(x, 0.9);
                // No operation gets faster with size, or grows faster than its fourth power.
                let value =
                    model.fitted.clamp(edge_time.min(by_power(4.0)), edge_time.max(by_power(4.0)));
                let distance = ratio.ln().abs();
                let own_error = Z_90 * error * (1.0 + distance);
                let on_cards = RUN_TO_RUN.hypot(PER_LOG_SIZE * distance).hypot(own_error);
                let by_residuals = ((model.prediction.high - model.fitted) / value).ln_1p();
                Estimate::around(value, on_cards.max(by_residuals).min(10.0), Basis::Extrapolated)
            }
            // One or two sizes: anything from linear to cubic growth.
            None => {
                let width = RUN_TO_RUN.hypot(ratio.ln());
                Estimate::around(by_power(2.0), width, Basis::Extrapolated)
            }
        };
        if x > edge {
            estimate.low = estimate.low.max(edge_time / RUN_TO_RUN.exp());
        }
        if self.sizes == Sizes::Modulus && edge <= COPROCESSOR_BITS && x > COPROCESSOR_BITS {
            estimate.high = estimate.high.max(by_power(3.0));
        }
        estimate
    }
}

/// Interpolates between two neighbouring points: linearly in x² for curves, in x³ for RSA, and
/// otherwise in x.
fn between(sizes: Sizes, below: (f64, f64), above: (f64, f64), x: f64) -> f64 {
    let same_words = sizes.in_words(below.0) == sizes.in_words(above.0);
    let position = |size: f64| match sizes {
        Sizes::Other => size,
        _ if same_words => size,
        Sizes::Curve => sizes.in_words(size).powi(2),
        Sizes::Modulus => size.powi(3),
    };
    let share = (position(x) - position(below.0)) / (position(above.0) - position(below.0));
    below.1 + share * (above.1 - below.1)
}
