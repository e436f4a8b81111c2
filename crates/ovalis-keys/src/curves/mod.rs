//! Curves by name, and to and from parameter files.

mod document;
mod facts;
mod file;
mod forms;
mod listing;
pub(crate) mod x962;

use der::Decode;
use der::asn1::AnyRef;
#[doc(hidden)]
pub use facts::Facts;
pub use forms::weierstrass;
#[doc(hidden)]
pub use forms::{equation_named, equation_of, form_name};
pub use listing::Listing;
use ovalis::{Curve, catalog};

use crate::armor::pem;
use crate::format::{blob, source};
use crate::text::{self, excerpt, spelling};
use crate::{Buffer, Encoding, Error, Format, Reader, Result};

/// The curve with this name, alias or OID. The error suggests the nearest names.
pub fn named(name: &str) -> Result<Curve> {
    Curve::named(name)
        .map_err(|_| Error::UnknownCurve { name: excerpt(name), suggestions: nearest_names(name) })
}

/// Up to four names that are the fewest slips away.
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

/// The name, or a description of a curve that has none.
#[doc(hidden)]
pub fn label(curve: &Curve) -> String {
    curve
        .name()
        .map_or_else(|| format!("an unnamed {}-bit curve", curve.field_bits()), str::to_owned)
}

/// The curve in a parameter file in PEM, DER, JSON or TOML, or the curve of a key or certificate.
///
/// Unsound parameters give [`ovalis::Error::InvalidCurve`], with the condition that fails.
pub fn read(input: &[u8]) -> Result<Curve> {
    if !Reader::recognizes(input) {
        if let Some(text) = text::decode(input)
            && let Some(document) = document::Document::parse(&text)?
        {
            return file::decode(&document);
        }
        let blobs = blob::split(input)?;
        let elements = blobs.iter().filter_map(|blob| AnyRef::from_der_partial(&blob.bytes).ok());
        let mut all = elements.map(|(element, _)| element).filter(|&any| x962::is_parameters(any));
        if let Some(first) = all.next() {
            let curve = x962::decode(first)?;
            if all.any(|other| !x962::decode(other).is_ok_and(|other| other == curve)) {
                return Err(Error::Ambiguous("it holds several different curves; keep one".into()));
            }
            return Ok(curve);
        }
    }
    let none = || Error::Unsuitable("it holds no curve parameters".into());
    match Reader::new().public_key(input) {
        Ok(key) => key.algorithm().curve().cloned().ok_or_else(none),
        Err(Error::NeedsCurve(_)) => Err(none()),
        Err(other) => Err(other),
    }
}

/// The explicit `ECParameters` of SEC 1 in DER.
#[doc(hidden)]
pub fn to_der(curve: &Curve) -> Result<Buffer> {
    x962::encode_explicit(curve, false)
}

/// The same in PEM.
#[doc(hidden)]
pub fn to_pem(curve: &Curve) -> Result<Buffer> {
    Ok(pem::encode("EC PARAMETERS", &to_der(curve)?))
}

/// The parameters in PEM, in DER, or as source code. [`Listing`] writes JSON and TOML.
pub fn encode(curve: &Curve, encoding: &Encoding) -> Result<Buffer> {
    match encoding.format {
        Format::Pem => to_pem(curve),
        Format::Der => to_der(curve),
        Format::C | Format::Rust | Format::JavaCard => source::encode_curve(curve, encoding),
        _ => Err(Error::Unsupported("curve parameters in this format".into())),
    }
}
