//! Summaries of a few noisy samples.

/// Half the width of the central 90% of a normal distribution, in standard deviations.
pub(crate) const Z_90: f64 = 1.645;

/// The median; not a number if there are no samples.
pub(crate) fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut sorted = Vec::from_iter(samples);
    sorted.sort_by(f64::total_cmp);
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    sorted[last / 2].midpoint(sorted[last.div_ceil(2)])
}

/// The standard deviation, estimated from the median deviation so that one slow sample is ignored.
pub(crate) fn robust_deviation(samples: &[f64]) -> f64 {
    let centre = median(samples.iter().copied());
    1.4826 * median(samples.iter().map(|sample| (sample - centre).abs()))
}

/// The root mean square; 0 if there are no values.
pub(crate) fn rms(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(s, n), v| (s + v * v, n + 1.0));
    (sum / f64::max(count, 1.0)).sqrt()
}
