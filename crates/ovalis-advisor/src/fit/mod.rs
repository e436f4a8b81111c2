//! Least-squares models of time against size. `docs/advisor-models.md` gives the method.

mod least_squares;
mod model;
mod table;
mod trend;

use numeris::special::betainc;
use serde::Serialize;

use crate::Error;
use least_squares::LeastSquares;
pub use model::Model;
pub use table::{Column, Table, TableOptions};
pub use trend::{Basis, Estimate, Trend};

/// The level of confidence and prediction intervals.
const LEVEL: f64 = 0.95;

/// A fitted model, with its statistics and predictions.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fit {
    /// The model.
    pub model: Model,
    /// The model's equation.
    pub formula: String,
    /// The coefficient of every power of x, constant first; 0 for a power that the model lacks.
    pub coefficients: Vec<f64>,
    /// Their standard errors.
    pub standard_errors: Vec<f64>,
    /// The mean square of the error.
    pub error_variance: f64,
    /// The share of the variation that the model explains; absent if the times do not vary.
    pub r_squared: Option<f64>,
    /// The F statistic against a constant time; absent for an exact fit.
    pub f_statistic: Option<f64>,
    /// The chance of so large an F if time did not depend on size.
    pub p_value: Option<f64>,
    /// The analysis of variance: model, error, total and corrected total.
    pub anova: [AnovaRow; 4],
    /// The models that are considered when the caller names none.
    pub candidates: Vec<Candidate>,
    /// The table's points, with their residuals.
    pub points: Vec<FittedPoint>,
    /// What the `low` and `high` of a prediction are. `cards-90` is the [`Trend`]'s range, which
    /// should hold 90% of real cards' times. `prediction-95` is the textbook 95% prediction
    /// interval of a named model.
    pub range: &'static str,
    /// The predictions asked for.
    pub predictions: Vec<Prediction>,
    /// The model and its range at even steps over the points and predictions, for plotting.
    #[serde(skip)]
    pub curve: Vec<(f64, Estimate)>,
}

/// A row of the analysis of variance.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AnovaRow {
    /// What the row accounts for.
    pub source: &'static str,
    /// Its degrees of freedom.
    pub degrees_of_freedom: usize,
    /// Its sum of squares.
    pub sum_of_squares: f64,
    /// Their quotient, for the model and the error.
    pub mean_square: Option<f64>,
}

/// A model that was considered, and how well it did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The model.
    pub model: Model,
    /// The root mean square of its relative errors on points left out one at a time.
    pub out_of_sample_error: f64,
    /// Whether its times are positive and grow with size.
    pub sensible: bool,
}

/// The ends of an interval.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// The model at one size.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Fitted {
    /// The model's value.
    pub fitted: f64,
    /// The standard error of that value.
    pub standard_error: f64,
    /// The 95% confidence interval of the mean.
    pub confidence: Interval,
    /// The 95% prediction interval of one more measurement, if the model is right.
    pub prediction: Interval,
}

/// A point of the table.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct FittedPoint {
    /// The size.
    pub x: f64,
    /// The time in the table.
    pub observed: f64,
    /// The time less the model's value.
    pub residual: f64,
    /// The model there.
    #[serde(flatten)]
    pub model: Fitted,
}

/// The answer at a size that was asked for.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The size.
    pub x: f64,
    /// The time and its range; see [`Fit::range`].
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The model there.
    #[serde(flatten)]
    pub model: Fitted,
    /// If the caller named a model: the [`Trend`]'s prediction for comparison, whose range reflects
    /// the errors seen on real cards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_cards: Option<Estimate>,
}

/// Fits `model`, or the best sensible one, to (size, time) points, and predicts at `sizes`.
pub fn fit(points: &[(f64, f64)], model: Option<Model>, sizes: &[f64]) -> Result<Fit, Error> {
    fit_with(&Trend::new(points)?, points, model, sizes)
}

fn fit_with(
    trend: &Trend,
    points: &[(f64, f64)],
    model: Option<Model>,
    sizes: &[f64],
) -> Result<Fit, Error> {
    if let Some(size) = sizes.iter().find(|size| !trend::USABLE.contains(*size)) {
        return Err(Error::Input(format!("cannot predict at {size}: a size must be positive")));
    }
    let named = model.is_some();
    let Some(model) = model.or(trend.model()) else {
        return Err(Error::Fit(format!(
            "too few points: choosing a model needs 3 different sizes, and the table has {}",
            trend.points().len()
        )));
    };
    let solved = LeastSquares::new(model, points)?;

    let predict = |x: f64| {
        let (model, on_cards) = (solved.at(x, LEVEL), trend.at(x));
        let Interval { low, high } = model.prediction;
        let basis = on_cards.basis.max(Basis::Interpolated);
        let textbook = Estimate { value: model.fitted, low, high, basis };
        let estimate = if named { textbook } else { on_cards };
        Prediction { x, estimate, model, on_cards: named.then_some(on_cards) }
    };
    let every_size = || points.iter().map(|point| point.0).chain(sizes.iter().copied());
    let (first, last) = (every_size().fold(f64::MAX, f64::min), every_size().fold(0.0, f64::max));
    let curve = (0..=96).map(|step| first + (last - first) * f64::from(step) / 96.0);
    let fitted_point = |&(x, observed): &(f64, f64)| {
        let model = solved.at(x, LEVEL);
        FittedPoint { x, observed, residual: observed - model.fitted, model }
    };

    let anova = analyse_variance(points, &solved);
    let (error, corrected) = (anova[1].sum_of_squares, anova[3].sum_of_squares);
    let slopes = (model.powers().len() - 1) as f64;
    let f_statistic = Some((corrected - error).max(0.0) / slopes / solved.error_variance)
        .filter(|f| f.is_finite());
    // P(F > f) = I_z(d2/2, d1/2) at z = d2/(d2 + d1 f), for d1 and d2 degrees of freedom.
    let freedom = solved.freedom as f64;
    let upper_tail =
        |f: f64| betainc(freedom / 2.0, slopes / 2.0, freedom / (freedom + slopes * f)).ok();
    let (coefficients, standard_errors) = solved.coefficients();
    Ok(Fit {
        model,
        formula: model.formula(&coefficients),
        coefficients,
        standard_errors,
        error_variance: solved.error_variance,
        r_squared: (corrected > 0.0).then(|| 1.0 - error / corrected),
        f_statistic,
        p_value: f_statistic.and_then(upper_tail),
        anova,
        candidates: trend.candidates().to_vec(),
        points: points.iter().map(fitted_point).collect(),
        range: if named { "prediction-95" } else { "cards-90" },
        predictions: sizes.iter().copied().map(predict).collect(),
        curve: curve.map(|x| (x, predict(x).estimate)).collect(),
    })
}

fn analyse_variance(points: &[(f64, f64)], solved: &LeastSquares) -> [AnovaRow; 4] {
    let (count, freedom) = (points.len(), solved.freedom);
    let squares_about = |centre: f64| points.iter().map(|p| (p.1 - centre).powi(2)).sum::<f64>();
    let mean = points.iter().map(|point| point.1).sum::<f64>() / count as f64;
    let error = solved.error_variance * freedom as f64;
    let row = |source, degrees_of_freedom: usize, sum_of_squares: f64, has_mean: bool| AnovaRow {
        source,
        degrees_of_freedom,
        sum_of_squares,
        mean_square: has_mean.then(|| sum_of_squares / degrees_of_freedom as f64),
    };
    [
        row("model", count - freedom, squares_about(0.0) - error, true),
        row("error", freedom, error, true),
        row("total", count, squares_about(0.0), false),
        row("corrected total", count - 1, squares_about(mean), false),
    ]
}
