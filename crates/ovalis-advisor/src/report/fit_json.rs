//! A fit for programs.

use serde::Serialize;

use crate::fit::{Column, Fit, Table};

#[derive(Serialize)]
struct Report<'a> {
    sizes: &'a Column,
    times: &'a Column,
    #[serde(flatten)]
    fit: &'a Fit,
}

/// The fit, with the columns and units that were used.
pub fn fit_json<'a>(data: &'a Table, fit: &'a Fit) -> impl Serialize + 'a {
    Report { sizes: &data.x, times: &data.y, fit }
}
