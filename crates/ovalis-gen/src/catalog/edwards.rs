//! The static of a twisted Edwards or Montgomery curve.

use num_bigint::BigUint;

use super::{Catalog, kernels_source};
use crate::arm;
use crate::curves::{Form, Row, number};
use crate::edwards::Model;
use crate::target::Assembly;
use crate::x86_64::solinas::Solinas;

impl Catalog {
    /// The static's type and value.
    pub(super) fn edwards(&mut self, row: &Row) -> (String, String) {
        let model = Model::new(row);
        let (p, solinas) = (&model.field, Solinas::find(&model.field.0));
        let words = self.target.words_for(&p.0);
        let stored = |catalog: &Self, value: &BigUint| match solinas {
            Some(_) => value.clone(),
            None => catalog.montgomery(p, value),
        };
        let table = self.table(row, |catalog, geometry| {
            let rows = geometry.rows(&number(row.order));
            let table = model.table(row, rows, geometry.columns(), geometry.spacing());
            let image = |value| catalog.target.image(&stored(catalog, value), words);
            table.iter().flat_map(image).collect()
        });

        let (field_type, field) = match solinas {
            Some(prime) => {
                let has_ladder = row.form == Form::Montgomery;
                let kernels = kernels_source(match self.target.assembly {
                    Some(Assembly::X86_64 | Assembly::Aarch64) => Some(prime.name().to_uppercase()),
                    Some(Assembly::Arm) => arm::solinas_name(&self.target, &p.0, has_ladder),
                    None => None,
                });
                (format!("Solinas<{words}>"), format!("Solinas::with_kernels({kernels})"))
            }
            None => self.prime_field(p),
        };
        let element = |value: &BigUint| self.target.array(&stored(self, value), words);
        let ladder = if row.form == Form::Montgomery {
            let a24 = p.mul(&(number(row.a) + 2u8), &p.invert(&4u8.into()));
            format!("Some(Ladder {{ a24: {}, is_small: {} }})", element(&a24), a24.bits() <= 26)
        } else {
            "None".to_owned()
        };
        let (domain, shape) = (self.domain(row, &p.0), model.shape());
        let [a, d] = [&model.a, &model.d].map(element);
        let value = format!(
            "EdwardsCurve {{
    domain: {domain},
    model: EdwardsModel {{ field: {field}, twist: Twist::{shape}, a: {a}, d: {d} }},
    ladder: {ladder},
    table: {table},
}}"
        );
        (format!("EdwardsCurve<{field_type}>"), value)
    }
}
