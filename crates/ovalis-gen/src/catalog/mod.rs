//! Turns each row of the curve table into a static of the library, ready to use at start-up.

mod binary;
mod edwards;
mod weierstrass;

use num_bigint::BigUint;
use ovalis_formulas::jacobian::Shape;

use crate::curves::{Form, Row, number, rows};
use crate::kernels::Family;
use crate::prime::Prime;
use crate::target::{Profile, Target};

/// The source of the catalogue, and the binary files that it includes.
pub struct Catalog {
    pub source: String,
    pub tables: Vec<(String, Vec<u8>)>,
    target: Target,
}

/// The layout of a table of multiples, as the library's `Geometry` describes it.
struct Geometry {
    window: usize,
    passes: usize,
    is_comb: bool,
}

impl Geometry {
    fn rows(&self, order: &BigUint) -> usize {
        (order.bits() as usize).div_ceil(self.window).div_ceil(self.passes)
    }

    fn columns(&self) -> usize {
        1 << (self.window - 1)
    }

    /// The number of doublings from one row to the next.
    fn spacing(&self) -> usize {
        self.window * self.passes
    }
}

pub fn catalog(target: &Target) -> Catalog {
    let mut catalog = Catalog { source: String::new(), tables: Vec::new(), target: *target };
    let fits = |row: &&Row| target.holds(&number(row.modulus));
    let mut fixed = String::new();
    for row in rows() {
        let (type_name, value) = match row.form {
            Form::Weierstrass => catalog.weierstrass(row),
            Form::Binary => catalog.binary(row),
            Form::Montgomery | Form::TwistedEdwards => catalog.edwards(row),
        };
        let name = static_name(row.name);
        let summary = format!("/// {} ({}).\n", row.name, row.standards.join(", "));
        catalog.source += &match fits(&row) {
            true => format!("{summary}pub static {name}: {type_name} = {value};\n"),
            // It is declared but defined nowhere, so a program that uses it does not link.
            false => format!(
                "#[allow(unsafe_code)]\nunsafe extern \"Rust\" {{\n{summary}\
                 #[link_name = \"{name}_is_wider_than_OVALIS_MAX_BITS\"]\n\
                 pub safe static {name}: {type_name};\n}}\n"
            ),
        };
        fixed += &format!("{summary}{name}: {type_name};\n");
        for alias in row.aliases.iter().filter(|alias| is_nist_name(alias)) {
            let alias = alias.replace('-', "");
            catalog.source += &format!("pub use {name} as {alias};\n");
            fixed += &format!("{summary}{alias}: {type_name};\n");
        }
        catalog.source += "\n";
    }
    catalog.source += &format!("fixed! {{\n{fixed}}}\n\n");
    let all: Vec<String> =
        rows().filter(fits).map(|row| format!("&{}", static_name(row.name))).collect();
    catalog.source += &format!("pub(super) static ALL: &[&SharedGroup] = &[{}];\n", all.join(", "));
    let names = rows().filter(fits).map(|Row { name, aliases, oids, standards, .. }| {
        format!("    Names {{ name: {name:?}, aliases: &{aliases:?}, oids: &{oids:?}, standards: &{standards:?} }},\n")
    });
    catalog.source +=
        &format!("pub(super) static NAMES: &[Names] = &[\n{}];\n", String::from_iter(names));
    catalog
}

pub fn static_name(name: &str) -> String {
    name.replace("brainpool", "brainpool_").replace('-', "_").to_uppercase()
}

/// The source of an `Option<&Kernels>`.
fn kernels_source(name: Option<String>) -> String {
    name.map_or("None".to_owned(), |name| format!("Some(&crate::arch::generated::{name})"))
}

pub fn is_nist_name(name: &str) -> bool {
    matches!(name.split_once('-'), Some(("P" | "K" | "B", _)))
}

/// The least k up to 100 with q^k = 1 modulo the order.
pub fn embedding_degree(field_size: &BigUint, order: &Prime) -> Option<usize> {
    let powers =
        std::iter::successors(Some(field_size % &order.0), |q| Some(order.mul(q, field_size)));
    powers.take(100).position(|power| power == BigUint::from(1u8)).map(|index| index + 1)
}

impl Catalog {
    /// The source of the row's `Domain`.
    fn domain(&self, row: &Row, field_size: &BigUint) -> String {
        let target = &self.target;
        let Row { name, form, .. } = row;
        let [modulus, a, b, gx, gy, n] = [row.modulus, row.a, row.b, row.gx, row.gy, row.order]
            .map(|hex| target.uint(&number(hex)));
        let cofactor = target.uint(&row.cofactor.into());
        let order = Prime(number(row.order));
        let r2 = target.uint(&self.montgomery(&order, &self.montgomery(&order, &1u8.into())));
        let embedding_degree = embedding_degree(field_size, &order);
        format!(
            "Domain::new(
        Some({name:?}),
        Parameters {{
            form: Form::{form:?},
            modulus: {modulus},
            a: {a},
            b: {b},
            gx: {gx},
            gy: {gy},
            order: {n},
            cofactor: {cofactor},
        }},
        Modulus::from_constants({n}, {r2}),
        {embedding_degree:?},
    )"
        )
    }

    /// value * R, with R the least power of the word radix above the prime.
    fn montgomery(&self, prime: &Prime, value: &BigUint) -> BigUint {
        prime.shift(value, self.target.words_for(&prime.0) * self.target.word_bits)
    }

    /// The source of an element of a `Montgomery` field.
    fn element(&self, prime: &Prime, value: &BigUint) -> String {
        self.target.array(&self.montgomery(prime, value), self.target.words_for(&prime.0))
    }

    /// The type and the source of a `Montgomery` field. In firmware, that of a Weierstrass curve
    /// brings only the doubling for its shape.
    fn prime_field(&self, prime: &Prime, shape: Option<Shape>) -> (String, String) {
        let words = self.target.words_for(&prime.0);
        let one = BigUint::from(1u8);
        let family =
            Family::montgomery(&self.target, &prime.0).filter(|_| self.target.holds(&prime.0));
        let shape = shape.filter(|_| {
            self.target.bare_metal
                && self.target.word_bits == 32
                && self.target.profile == Profile::Fast
        });
        let kept = shape.map(|shape| format!(".doubling_only_by(doubling(Shape::{shape:?}))"));
        let name = |family: Family| family.static_name() + &kept.unwrap_or_default();
        let kernels = kernels_source(family.map(name));
        let value = format!(
            "Montgomery::from_constants({}, {}, {}, {kernels})",
            self.target.array(&prime.0, words),
            self.element(prime, &one),
            self.element(prime, &self.montgomery(prime, &one)),
        );
        (format!("Montgomery<{words}>"), value)
    }

    /// The source of an `Option<Table>`. `image` gives the bytes, if the curve gets a table.
    fn table(&mut self, row: &Row, image: impl FnOnce(&Self, &Geometry) -> Vec<u8>) -> String {
        let is_too_wide = !self.target.holds(&number(row.modulus));
        if !row.is_headline() || is_too_wide || self.target.profile == Profile::Small {
            return "None".to_owned();
        }
        // At 256 bits, firmware gets 4 KiB and does 32 doublings, and a host gets 86 KiB and does
        // none. Firmware has seven rows, and an eighth for the top digit alone. That digit is then
        // added last, so that only one addition has to handle equal points.
        let eight_rows = ((number(row.order).bits() as usize).div_ceil(4) - 1).div_ceil(7);
        let (window, passes) = if self.target.bare_metal { (4, eight_rows) } else { (6, 1) };
        let geometry @ Geometry { window, passes, is_comb } = match row.form {
            Form::Weierstrass if self.target.bare_metal => {
                Geometry::comb(number(row.order).bits() as usize)
            }
            Form::TwistedEdwards if self.target.bare_metal => Geometry::edwards_comb(row, 4),
            _ => Geometry { window, passes, is_comb: false },
        };
        let bytes = image(self, &geometry);
        let words = bytes.len() * 8 / self.target.word_bits;
        let file = format!("{}.table", row.name);
        let source = format!(
            "Some(Table {{ words: include_words!({file:?}, {words}), \
             geometry: Geometry {{ window: {window}, passes: {passes}, is_comb: {is_comb} }} }})"
        );
        self.tables.push((file, bytes));
        source
    }
}
