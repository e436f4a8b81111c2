//! The containers that keys come in, one module each.

mod alg;
pub mod bare;
pub mod blob;
pub mod card;
pub mod cose;
pub mod detect;
pub mod encoding;
pub mod encrypted;
pub mod identifier;
pub mod jwk;
pub mod name;
pub mod parts;
pub mod pkcs1;
pub mod pkix;
pub mod rfc8410;
pub mod sec1;
pub mod source;
mod source_name;
pub mod ssh;
pub mod tlv;
pub mod x509;
pub mod x962;

use der::asn1::AnyRef;
use ovalis::Curve;

use crate::curve_name::label;
use crate::{Error, Result};

pub use detect::Container;

/// What had to be put right, in words.
pub type Repairs = Vec<&'static str>;

/// The curve that the caller gave, for a key that names none.
pub fn needed(given: Option<&Curve>) -> Result<&Curve> {
    given.ok_or_else(|| Error::NeedsCurve("it does not name its curve".into()))
}

/// Decodes a key on the curve of its parameters, or without them on the curve given. Where the
/// parameters can mean two curves, the key decides.
pub fn on_curve<T>(
    parameters: Option<AnyRef>,
    given: Option<&Curve>,
    decode: impl Fn(&Curve) -> Result<T>,
) -> Result<T> {
    let Some(parameters) = parameters.filter(|parameters| !parameters.is_null()) else {
        return decode(needed(given)?);
    };
    let candidates = x962::candidates(parameters)?;
    let [first, second] = &candidates[..] else { return decode(&candidates[0]) };
    if let Some(curve) = given.filter(|curve| candidates.contains(curve)) {
        return decode(curve);
    }
    match (decode(first), decode(second)) {
        (Ok(_), Ok(_)) => Err(Error::NeedsCurve(format!(
            "its OID stands for {} or {}, and the key fits both",
            label(first),
            label(second)
        ))),
        (Err(_), Ok(key)) => Ok(key),
        (result, Err(_)) => result,
    }
}
