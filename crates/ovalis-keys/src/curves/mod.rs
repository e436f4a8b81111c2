//! Curves by name, and to and from parameter files.

mod document;
mod file;
mod invariants;
mod listing;

use der::Decode;
use der::asn1::AnyRef;
pub use invariants::Invariants;
pub use listing::Listing;
use ovalis::Curve;

use crate::armor::pem;
pub use crate::curve_form::{equation_named, equation_of, form_name};
pub use crate::curve_name::{label, named};
use crate::format::{blob, source, x962};
use crate::{Buffer, Encoding, Error, Format, Reader, Result, text};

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

/// The parameters as the explicit `ECParameters` of SEC 1 in PEM or DER, or as source code.
/// [`Listing`] writes JSON and TOML.
pub fn encode(curve: &Curve, encoding: &Encoding) -> Result<Buffer> {
    match encoding.format {
        Format::Pem => Ok(pem::encode("EC PARAMETERS", &x962::encode_explicit(curve, false)?)),
        Format::Der => x962::encode_explicit(curve, false),
        Format::C | Format::Rust | Format::JavaCard => source::encode_curve(curve, encoding),
        _ => Err(Error::Unsupported("curve parameters in this format".into())),
    }
}
