//! Least squares against Bernabé and Clarke's results, and the default's choice of model.

use ovalis_advisor::fit::{Basis, Trend, fit};

use crate::assert_close;

pub const RSA_PAPER: [(f64, f64); 8] = [
    (512.0, 63.9),
    (768.0, 95.0),
    (896.0, 115.9),
    (1024.0, 142.7),
    (1280.0, 210.1),
    (1536.0, 304.3),
    (1984.0, 543.2),
    (2048.0, 585.0),
];

#[test]
fn the_cubic_is_the_papers() {
    let cubic = fit(&RSA_PAPER, "poly3".parse().ok(), &[3072.0, 4096.0]).unwrap();
    for (ours, papers) in
        cubic.coefficients.iter().zip([34.0995, 0.0341446, 2.47368e-5, 4.39713e-8])
    {
        assert_close(ours / papers, 1.0, 3e-6);
    }
    assert_close(cubic.error_variance, 0.285501, 1e-6);
    let anova = [(4, 820935.0, 1.0), (4, 1.142, 1e-3), (8, 820936.0, 1.0), (7, 290435.0, 1.0)];
    for (row, (freedom, squares, tolerance)) in cubic.anova.iter().zip(anova) {
        assert_eq!(row.degrees_of_freedom, freedom);
        assert_close(row.sum_of_squares, squares, tolerance);
    }
    let intervals = [
        (63.9679, 0.518619, 62.528, 65.4078),
        (94.8313, 0.311777, 93.9657, 95.6969),
        (116.182, 0.315459, 115.306, 117.058),
        (142.216, 0.299743, 141.384, 143.048),
        (210.548, 0.314431, 209.675, 211.421),
        (304.254, 0.434188, 303.048, 305.459),
        (542.609, 0.346651, 541.646, 543.571),
        (585.492, 0.422988, 584.318, 586.667),
    ];
    for (point, (fitted, error, low, high)) in cubic.points.iter().zip(intervals) {
        assert_close(point.model.fitted, fitted, 1e-3);
        assert_close(point.model.standard_error, error, 1e-6);
        assert_close(point.model.confidence.low, low, 1e-3);
        assert_close(point.model.confidence.high, high, 1e-3);
    }
    for (prediction, (value, half_width)) in
        cubic.predictions.iter().zip([(1647.21, 31.6), (3610.66, 132.9)])
    {
        assert_close(prediction.estimate.value, value, 0.005);
        assert_close(prediction.estimate.high - prediction.estimate.value, half_width, 0.1);
    }
}

/// The expected values are SciPy's `linregress` on the paper's public-key row.
#[test]
fn a_line_has_the_textbook_statistics() {
    let times = [14.1, 15.5, 16.0, 16.7, 18.1, 19.9, 23.9, 24.8];
    let points: Vec<_> = RSA_PAPER.iter().map(|point| point.0).zip(times).collect();
    let line = fit(&points, "linear".parse().ok(), &[]).unwrap();
    assert_close(line.coefficients[1], 0.0069453288, 1e-9);
    assert_close(line.standard_errors[1], 0.0003907534, 1e-9);
    assert_close(line.r_squared.unwrap(), 0.98136195, 1e-7);
    assert_close(line.p_value.unwrap() / 2.037559e-06, 1.0, 1e-5);
}

#[test]
fn the_default_extrapolates_with_a_range_far_wider_than_the_residuals() {
    let default = fit(&RSA_PAPER, None, &[1100.0, 4096.0]).unwrap();
    let [inside, outside] = [0, 1].map(|at| default.predictions[at].estimate);
    assert_eq!((inside.basis, outside.basis), (Basis::Interpolated, Basis::Extrapolated));
    assert!(142.7 < inside.value && inside.value < 210.1);
    assert_close(outside.value, 3610.66, 361.0);
    assert!(outside.low < outside.value / 1.35 && outside.high > outside.value * 1.35);
}

#[test]
fn equal_times_have_no_slope() {
    let points = [512.0, 1024.0, 2048.0, 4096.0, 3072.0].map(|x| (x, 7.0));
    assert_eq!(fit(&points, None, &[]).unwrap().model.to_string(), "constant");
    let line = fit(&points, "linear".parse().ok(), &[]).unwrap();
    assert_eq!((line.coefficients, line.f_statistic), (vec![7.0, 0.0], None));
}

#[test]
fn the_default_finds_the_law_that_made_the_points() {
    let laws: [(_, fn(f64) -> _); 4] = [
        ("poly1", |x| 5.0 + 0.25 * x),
        ("square", |x| 5.0 + 1e-4 * x * x),
        ("cube", |x| 5.0 + 1e-7 * x.powi(3)),
        ("linear-cube", |x| 5.0 + 0.2 * x + 1e-6 * x.powi(3)),
    ];
    let size_sets = [
        [128.0, 160.0, 192.0, 256.0, 384.0],
        [512.0, 768.0, 1024.0, 1536.0, 2048.0],
        [0.0, 16.0, 32.0, 64.0, 128.0],
    ];
    for (name, law) in laws {
        for sizes in size_sets {
            let trend = Trend::new(&sizes.map(|x| (x, law(x)))).unwrap();
            assert_eq!(trend.model().unwrap().to_string(), name, "{sizes:?}");
            assert_close(trend.at(sizes[4] * 2.0).value / law(sizes[4] * 2.0), 1.0, 1e-6);
        }
    }
}

#[test]
fn falling_times_are_not_extrapolated_below_zero() {
    let trend =
        Trend::new(&[(512.0, 30.0), (1024.0, 20.0), (1536.0, 10.0), (2048.0, 1.0)]).unwrap();
    for size in [1.0, 256.0, 4096.0, 1e9] {
        let estimate = trend.at(size);
        assert!(
            0.0 < estimate.low && estimate.low <= estimate.value && estimate.value <= estimate.high,
            "{estimate:?}"
        );
    }
}

#[test]
fn points_that_do_not_determine_the_model_are_a_clear_error() {
    let error = |points: &[(f64, f64)], model: &str, sizes: &[f64]| {
        fit(points, model.parse().ok(), sizes).unwrap_err().to_string()
    };
    assert!(
        error(&RSA_PAPER[..4], "poly3", &[]).contains("too few points: poly3 needs at least 5")
    );
    assert!(error(&RSA_PAPER[..2], "", &[]).contains("too few points"));
    assert!(error(&[], "", &[]).contains("too few points"));
    assert!(error(&RSA_PAPER[..3].repeat(3), "poly3", &[]).contains("singular"));
    assert!(error(&[(0.0, 1.0); 4], "poly1", &[]).contains("singular"));
    assert!(error(&[(1.0, f64::NAN); 4], "", &[]).contains("impossible"));
    assert!(error(&RSA_PAPER, "", &[-1.0]).contains("positive"));
}
