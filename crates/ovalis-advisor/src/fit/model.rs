//! The models: each is a sum of powers of the size.

use std::{fmt, str::FromStr};

use serde::{Serialize, Serializer};

use crate::{Error, significant, text};

/// A model of time against size, such as `poly3` or `linear-cube`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model {
    name: &'static str,
    powers: &'static [usize],
}

impl Model {
    pub(super) const CONSTANT: Self = Self { name: "constant", powers: &[0] };
    pub(super) const LINEAR: Self = Self { name: "poly1", powers: &[0, 1] };
    pub(super) const QUADRATIC: Self = Self { name: "poly2", powers: &[0, 1, 2] };
    pub(super) const SQUARE: Self = Self { name: "square", powers: &[0, 2] };
    pub(super) const CUBE: Self = Self { name: "cube", powers: &[0, 3] };
    pub(super) const LINEAR_CUBE: Self = Self { name: "linear-cube", powers: &[0, 1, 3] };

    const ALL: [Self; 9] = [
        Self::CONSTANT,
        Self::LINEAR,
        Self::QUADRATIC,
        Self { name: "poly3", powers: &[0, 1, 2, 3] },
        Self { name: "poly4", powers: &[0, 1, 2, 3, 4] },
        Self { name: "poly5", powers: &[0, 1, 2, 3, 4, 5] },
        Self::SQUARE,
        Self::CUBE,
        Self::LINEAR_CUBE,
    ];

    pub(crate) fn powers(self) -> &'static [usize] {
        self.powers
    }

    /// The size raised to the model's power with this index.
    pub(super) fn term(self, index: usize, x: f64) -> f64 {
        x.powi(self.powers[index] as i32)
    }

    /// The equation, given the coefficient of every power.
    pub(super) fn formula(self, coefficients: &[f64]) -> String {
        let mut formula = significant(coefficients[0], 6);
        for &power in &self.powers[1..] {
            let sign = if coefficients[power] < 0.0 { '-' } else { '+' };
            let exponent = if power == 1 { String::new() } else { format!("^{power}") };
            formula +=
                &format!(" {sign} {} x{exponent}", significant(coefficients[power].abs(), 6));
        }
        formula
    }
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let folded = text::fold(name);
        let wanted = match folded.as_str() {
            "linear" => "poly1",
            "quadratic" => "poly2",
            "cubic" => "poly3",
            other => other,
        };
        Self::ALL.into_iter().find(|model| text::fold(model.name) == wanted).ok_or_else(|| {
            let names = Self::ALL.map(|model| model.name).join(", ");
            Error::Name(format!("no model is called '{}'; there are: {names}", text::label(name)))
        })
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}
