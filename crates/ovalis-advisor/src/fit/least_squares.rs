//! Ordinary least squares, with the textbook's standard errors and intervals.
//!
//! The design matrix X has a row for each point and a column for each power in the model. It is
//! factored as X = QR, which avoids the rounding errors of forming XᵀX. Then (XᵀX)⁻¹ = R⁻¹R⁻ᵀ.

use numeris::stats::{ContinuousDistribution, StudentT};
use numeris::{DynMatrix, DynVector};

use super::{Fitted, Interval, Model};
use crate::Error;

/// A fit is singular if no more than this share of a column is independent of the earlier ones.
const SINGULAR: f64 = 1e-10;

#[derive(Clone, Debug)]
pub(super) struct LeastSquares {
    pub(super) model: Model,
    /// The largest size. Sizes are divided by it, so that their powers stay near 1.
    scale: f64,
    /// The coefficient of each of the model's powers of the scaled size.
    solution: DynVector<f64>,
    r_inverse: DynMatrix<f64>,
    /// The degrees of freedom of the error: the number of points minus the number of terms.
    pub(super) freedom: usize,
    pub(super) error_variance: f64,
}

fn squared_length(vector: impl Iterator<Item = f64>) -> f64 {
    vector.map(|entry| entry * entry).sum()
}

impl LeastSquares {
    pub(super) fn new(model: Model, points: &[(f64, f64)]) -> Result<Self, Error> {
        let (count, terms) = (points.len(), model.powers().len());
        if count <= terms {
            return Err(Error::Fit(format!(
                "too few points: {model} needs at least {}, and the table has {count}",
                terms + 1
            )));
        }
        let singular =
            || Error::Fit(format!("singular fit: {model} needs {terms} clearly different sizes"));
        let scale = points.iter().map(|point| point.0).fold(f64::MIN_POSITIVE, f64::max);
        let design = DynMatrix::from_fn(count, terms, |i, j| model.term(j, points[i].0 / scale));
        let qr = design.qr().map_err(|_| singular())?;
        let r = qr.r();
        let length = |j: usize| squared_length((0..=j).map(|i| r[(i, j)])).sqrt();
        if (0..terms).any(|j| r[(j, j)].abs() <= SINGULAR * length(j)) {
            return Err(singular());
        }
        // Solve for the differences from one of the times, and add that to the constant term. Equal
        // times then give slopes of exactly 0, and not rounding errors that look like growth.
        let offset = points[0].1;
        let differences = points.iter().map(|point| point.1 - offset).collect();
        let mut solution = qr.solve(&DynVector::from_vec(differences));
        solution[0] += offset;
        let mut fit = Self {
            model,
            scale,
            solution,
            r_inverse: r.inverse().map_err(|_| singular())?,
            freedom: count - terms,
            error_variance: 0.0,
        };
        let residuals = points.iter().map(|&(x, y)| y - fit.value(x));
        fit.error_variance = squared_length(residuals) / fit.freedom as f64;
        Ok(fit)
    }

    /// The row of the design matrix that a point of this size has.
    fn row(&self, x: f64) -> impl Iterator<Item = f64> {
        (0..self.solution.len()).map(move |j| self.model.term(j, x / self.scale))
    }

    /// The model's value at a size.
    pub(super) fn value(&self, x: f64) -> f64 {
        self.row(x).enumerate().map(|(j, term)| term * self.solution[j]).sum()
    }

    /// The leverage h = vᵀ(XᵀX)⁻¹v = |vᵀR⁻¹|², where v is the row of this size. The variance of the
    /// model's value there is h times the error variance.
    pub(super) fn leverage(&self, x: f64) -> f64 {
        let entry = |j| self.row(x).enumerate().map(|(i, v)| v * self.r_inverse[(i, j)]).sum();
        squared_length((0..self.solution.len()).map(entry))
    }

    /// The model at a size, with intervals of the given level, such as 0.95.
    pub(super) fn at(&self, x: f64, level: f64) -> Fitted {
        let (fitted, leverage) = (self.value(x), self.leverage(x));
        let t = StudentT::new(self.freedom as f64)
            .map_or(f64::NAN, |student| student.quantile((1.0 + level) / 2.0));
        let around = |error: f64| Interval { low: fitted - t * error, high: fitted + t * error };
        let standard_error = (self.error_variance * leverage).sqrt();
        Fitted {
            fitted,
            standard_error,
            confidence: around(standard_error),
            prediction: around((self.error_variance * (1.0 + leverage)).sqrt()),
        }
    }

    /// The coefficient of every power up to the highest, and its standard error.
    pub(super) fn coefficients(&self) -> (Vec<f64>, Vec<f64>) {
        let powers = self.model.powers();
        let mut values = vec![0.0; powers[powers.len() - 1] + 1];
        let mut errors = values.clone();
        for (i, &power) in powers.iter().enumerate() {
            let diagonal = squared_length((0..powers.len()).map(|j| self.r_inverse[(i, j)]));
            let unscale = self.scale.powi(power as i32);
            values[power] = self.solution[i] / unscale;
            errors[power] = (self.error_variance * diagonal).sqrt() / unscale;
        }
        (values, errors)
    }
}
