//! The catalogue's table of contents, for bindings that name each curve.

use crate::catalog::{is_nist_name, static_name};
use crate::curves::{Form, number, rows};

/// A curve of the catalogue.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The name that Ovalis prints.
    pub name: &'static str,
    /// Its other names.
    pub aliases: &'static [&'static str],
    /// Its statics in the library's `catalog`: its own, and then any under NIST's name.
    pub statics: Vec<String>,
    /// What `OVALIS_MAX_BITS` must hold.
    pub modulus_bits: u64,
    /// Whether it is a short Weierstrass curve, over either kind of field.
    pub is_weierstrass: bool,
}

/// Every curve, in the catalogue's order.
pub fn entries() -> impl Iterator<Item = Entry> {
    rows().map(|row| {
        let nist = row.aliases.iter().filter(|alias| is_nist_name(alias));
        let nist = nist.map(|alias| alias.replace('-', ""));
        Entry {
            name: row.name,
            aliases: row.aliases,
            statics: [static_name(row.name)].into_iter().chain(nist).collect(),
            modulus_bits: number(row.modulus).bits(),
            is_weierstrass: matches!(row.form, Form::Weierstrass | Form::Binary),
        }
    })
}
