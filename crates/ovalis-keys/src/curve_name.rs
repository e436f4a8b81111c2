//! Finding a curve by its name, and naming one in a message.

use std::sync::LazyLock;

use der::asn1::ObjectIdentifier;
use ovalis::{Curve, catalog};

use crate::text::{excerpt, spelling};
use crate::{Error, Result};

/// The curve with this name, alias or OID. The error suggests the nearest names.
pub fn named(name: &str) -> Result<Curve> {
    Curve::named(name)
        .map_err(|_| Error::UnknownCurve { name: excerpt(name), suggestions: nearest_names(name) })
}

/// The curve with this OID. A batch asks for each key, so the OIDs are compared as bytes.
pub fn with_oid(oid: ObjectIdentifier) -> Option<Curve> {
    static KNOWN: LazyLock<Vec<(ObjectIdentifier, Curve)>> = LazyLock::new(|| {
        let oids_of = |curve: Curve| {
            let oids = curve.names().into_iter().flat_map(|names| names.oids);
            oids.filter_map(move |oid| Some((oid.parse().ok()?, curve.clone())))
        };
        catalog::all().flat_map(oids_of).collect()
    });
    KNOWN.iter().find(|(known, _)| *known == oid).map(|(_, curve)| curve.clone())
}

/// Up to four known names that need the fewest edits to become `wanted`, if that is at most one
/// edit in three characters. A name that starts with `wanted` counts as one edit away.
fn nearest_names(wanted: &str) -> Vec<&'static str> {
    let wanted = spelling(&excerpt(wanted));
    let known = catalog::all().filter_map(|curve| curve.names());
    let known = known.flat_map(|names| names.aliases.iter().copied().chain([names.name]));
    let distance = |name: &str| match spelling(name) {
        name if wanted.len() > 3 && name.starts_with(&wanted) => 1,
        name => strsim::damerau_levenshtein(&wanted, &name),
    };
    let scored: Vec<_> = known.map(|name| (distance(name), name)).collect();
    let least = scored
        .iter()
        .map(|&(distance, _)| distance)
        .min()
        .filter(|&least| 3 * least <= wanted.len());
    scored
        .iter()
        .filter(|&&(distance, _)| Some(distance) == least)
        .map(|&(_, name)| name)
        .take(4)
        .collect()
}

/// What to call a curve in a message: its name, or words such as "an unnamed 256-bit curve".
pub fn label(curve: &Curve) -> String {
    curve
        .name()
        .map_or_else(|| format!("an unnamed {}-bit curve", curve.field_bits()), str::to_owned)
}
