//! The static of a curve over a binary field.

use num_bigint::BigUint;

use super::Catalog;
use crate::binary::Model;
use crate::curves::{Row, number};
use crate::kernels;

impl Catalog {
    /// The static's type and value.
    pub(super) fn binary(&mut self, row: &Row) -> (String, String) {
        let model = Model::new(row);
        // Elements are whole 128-bit vectors, which also halves the number of widths.
        let words = model.degree().next_multiple_of(128) / self.target.word_bits;
        let table = self.table(row, |catalog, geometry| {
            let rows = geometry.rows(&number(row.order));
            let table = model.table(rows, geometry.columns(), geometry.spacing());
            table.iter().flat_map(|value| catalog.target.image(value, words)).collect()
        });

        let exponents = &model.exponents;
        let kernels = match kernels::binary::static_name(&self.target, exponents) {
            Some(name) => format!("Some(&crate::arch::binary::generated::{name})"),
            None => "None".to_owned(),
        };
        let domain = self.domain(row, &(BigUint::from(1u8) << model.degree()));
        let [a, b, root_b] = [number(row.a), number(row.b), model.root_b()].map(|value| {
            let kind = match value.bits() {
                0 => "Zero",
                1 => "One",
                _ => return format!("Coefficient::Other({})", self.target.array(&value, words)),
            };
            format!("Coefficient::{kind}")
        });
        let value = format!(
            "BinaryCurve {{
    domain: {domain},
    model: BinaryModel {{
        field: PolynomialBasis::from_constants(&{exponents:?}, {kernels}),
        a: {a},
        b: {b},
        root_b: {root_b},
    }},
    table: {table},
    use_ladder: false,
    is_validated: true,
}}"
        );
        (format!("BinaryCurve<PolynomialBasis<{words}>>"), value)
    }
}
