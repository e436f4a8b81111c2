//! The catalogue's table of contents, for bindings that name each curve.

use crate::catalog::{embedding_degree, is_nist_name, static_name};
use crate::curves::{Form, number, rows};
use crate::prime::Prime;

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

impl Entry {
    /// Whether it is on a prime field, and has an embedding degree small enough for a pairing.
    pub fn has_pairing(&self) -> bool {
        rows()
            .filter(|row| row.name == self.name && matches!(row.form, Form::Weierstrass))
            .any(|row| embedding_degree(&number(row.modulus), &Prime(number(row.order))).is_some())
    }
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
