//! A fit's tables in words, shared by the terminal and the page.

use crate::{
    fit::{Basis, Fit, Interval, Prediction, Table},
    significant,
};

pub(super) struct Section {
    pub(super) title: &'static str,
    pub(super) headings: Vec<&'static str>,
    pub(super) rows: Vec<Vec<String>>,
}

fn number(value: f64) -> String {
    significant(value, 6)
}

fn interval(Interval { low, high }: Interval) -> String {
    format!("{} to {}", number(low), number(high))
}

/// What the range of a prediction means.
pub(super) fn range_name(fit: &Fit) -> &'static str {
    if fit.range == "cards-90" { "90% range on real cards" } else { "95% prediction interval" }
}

/// The columns and units that were used.
pub(super) fn columns(data: &Table) -> String {
    format!("Sizes: {}. Times: {}.", data.x, data.y)
}

/// The error variance, R², F and p, in one line.
pub(super) fn summary(fit: &Fit) -> String {
    let statistics = [
        ("error variance", Some(fit.error_variance)),
        ("R²", fit.r_squared),
        ("F", fit.f_statistic),
        ("p", fit.p_value),
    ];
    let known =
        statistics.iter().filter_map(|(name, value)| Some(format!("{name} {}", number((*value)?))));
    known.collect::<Vec<_>>().join(", ")
}

/// The coefficients, analysis of variance, points, candidate models and predictions.
pub(super) fn sections(fit: &Fit) -> Vec<Section> {
    let coefficients = fit.model.powers().iter().map(|&power| {
        vec![
            format!("x^{power}"),
            number(fit.coefficients[power]),
            number(fit.standard_errors[power]),
        ]
    });
    let anova = fit.anova.iter().map(|row| {
        let mean_square = row.mean_square.map_or(String::new(), number);
        vec![
            row.source.into(),
            row.degrees_of_freedom.to_string(),
            number(row.sum_of_squares),
            mean_square,
        ]
    });
    let points = fit.points.iter().map(|point| {
        let model = point.model;
        let numbers = [point.x, point.observed, model.fitted, point.residual, model.standard_error]
            .map(number);
        numbers.into_iter().chain([model.confidence, model.prediction].map(interval)).collect()
    });
    let candidates = fit.candidates.iter().map(|candidate| {
        let remark = match candidate.sensible {
            _ if candidate.model == fit.model => "used",
            true => "",
            false => "not positive and rising",
        };
        let error = format!("{}%", significant(candidate.out_of_sample_error * 100.0, 3));
        vec![candidate.model.to_string(), error, remark.into()]
    });
    let predictions = fit.predictions.iter().map(|prediction| {
        let (own, model) = (prediction.estimate, prediction.model);
        let on_cards = prediction.on_cards.unwrap_or(own);
        let [value, low, high] =
            [on_cards.value, on_cards.low, on_cards.high].map(|v| significant(v, 4));
        let cells = [number(prediction.x), number(own.value), own.basis.to_string()];
        let intervals = [model.confidence, model.prediction].map(interval);
        cells
            .into_iter()
            .chain([format!("{low} to {high}, likeliest {value}")])
            .chain(intervals)
            .collect()
    });

    let section = |title, headings: &[&'static str], rows: Vec<Vec<String>>| Section {
        title,
        headings: headings.into(),
        rows,
    };
    let (confidence, prediction) = ("95% confidence", "95% prediction");
    let mut sections = vec![
        section("Coefficients", &["term", "value", "standard error"], coefficients.collect()),
        section(
            "Analysis of variance",
            &["source", "d.f.", "sum of squares", "mean square"],
            anova.collect(),
        ),
        section(
            "Points",
            &["x", "observed", "fitted", "residual", "standard error", confidence, prediction],
            points.collect(),
        ),
        section(
            "Models that the default considers",
            &["model", "out-of-sample error", ""],
            candidates.collect(),
        ),
        section(
            "Predictions",
            &["x", "value", "basis", "90% range on real cards", confidence, prediction],
            predictions.collect(),
        ),
    ];
    sections.retain(|section| !section.rows.is_empty());
    sections
}

/// Set when a named model is taken beyond its points.
pub(super) fn warning(fit: &Fit) -> Option<&'static str> {
    let extrapolates =
        |p: &Prediction| p.on_cards.is_some() && p.estimate.basis == Basis::Extrapolated;
    fit.predictions.iter().any(extrapolates).then_some(
        "The 95% intervals assume that the model holds beyond the points. On real cards it often does \
         not: trust the 90% range, which is the default model's.",
    )
}
