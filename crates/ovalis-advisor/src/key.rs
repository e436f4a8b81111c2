//! What an operation works on: a named curve, or an RSA modulus.

use std::{fmt, str::FromStr};

use ovalis::{Curve, catalog, curve::Form};
use serde::{Deserialize, Serialize};

use crate::{Error, text};

/// Keys that a device handles with the same arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Family {
    /// Weierstrass curves over a prime field.
    Prime,
    /// Curves over a binary field.
    Binary,
    /// Edwards and Montgomery curves.
    Edwards,
    /// RSA.
    Rsa,
}

impl Family {
    /// The family in a record's field, in any case.
    pub(crate) fn stated(field: &serde_json::Value) -> Option<Self> {
        Self::deserialize(serde_json::Value::from(text::fold(field.as_str()?))).ok()
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Prime => "prime curves",
            Self::Binary => "binary curves",
            Self::Edwards => "Edwards curves",
            Self::Rsa => "RSA",
        })
    }
}

/// A curve from the catalogue, or an RSA size. It parses from `P-256`, `rsa2048` and the like.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Key {
    /// The curve's catalogue name, or `rsa` and the size.
    pub name: String,
    /// Its family.
    pub family: Family,
    /// The size of the field or modulus.
    pub bits: u32,
    /// Its strength in bits; absent for RSA below 1024 bits, which NIST does not rate.
    pub strength: Option<u32>,
}

/// For each strength in bits: the RSA size of that strength (NIST SP 800-57 part 1, table 2), and
/// three curves of it.
const EQUAL_STRENGTH: [(u32, u32, [&str; 3]); 5] = [
    (80, 1024, ["secp160r1", "brainpoolP160r1", "sect163k1"]),
    (112, 2048, ["secp224r1", "brainpoolP224r1", "sect233k1"]),
    (128, 3072, ["secp256r1", "brainpoolP256r1", "sect283k1"]),
    (192, 7680, ["secp384r1", "brainpoolP384r1", "sect409k1"]),
    (256, 15360, ["secp521r1", "brainpoolP512r1", "sect571k1"]),
];

impl Key {
    /// A NIST, a Brainpool and a binary curve, and the RSA size, of one strength.
    pub fn of_strength(strength: u32) -> Result<Vec<Self>, Error> {
        let Some((_, modulus, curves)) = EQUAL_STRENGTH.iter().find(|row| row.0 == strength) else {
            return Err(Error::Name("the strengths are 80, 112, 128, 192 and 256 bits".into()));
        };
        curves.iter().map(|name| name.parse()).chain([Self::rsa(*modulus)]).collect()
    }

    fn rsa(bits: u32) -> Result<Self, Error> {
        if !(512..=16384).contains(&bits) {
            return Err(Error::Input(format!("RSA sizes run from 512 to 16384 bits, not {bits}")));
        }
        let strength = EQUAL_STRENGTH.iter().rfind(|row| row.1 <= bits).map(|row| row.0);
        Ok(Self { name: format!("rsa{bits}"), family: Family::Rsa, bits, strength })
    }

    fn curve(name: &str) -> Option<Self> {
        let curve = Curve::named(name).ok()?;
        Some(Self {
            name: curve.name().unwrap_or(name).into(),
            family: family_of(&curve),
            bits: curve.field_bits() as u32,
            strength: Some(curve.strength()),
        })
    }

    /// The key with this name. Unlike `parse`, it spends no time on suggestions for an unknown
    /// name.
    pub(crate) fn named(name: &str) -> Option<Self> {
        match text::fold(name).strip_prefix("rsa") {
            Some(bits) => Self::rsa(bits.parse().ok()?).ok(),
            None => Self::curve(name.trim()),
        }
    }

    /// The bytes of a scalar, a field element or the modulus.
    pub(crate) fn width(&self) -> u32 {
        self.bits.div_ceil(8)
    }

    /// The bytes of a public key as cards take it: a curve point uncompressed, or the modulus.
    pub(crate) fn public_key_bytes(&self) -> u32 {
        match self.family {
            Family::Prime | Family::Binary => 1 + 2 * self.width(),
            Family::Edwards | Family::Rsa => self.width(),
        }
    }

    /// The bytes of a raw signature.
    pub(crate) fn signature_bytes(&self) -> u32 {
        if self.family == Family::Rsa { self.width() } else { 2 * self.width() }
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match text::fold(name).strip_prefix("rsa").map(str::parse) {
            Some(Ok(bits)) => Self::rsa(bits),
            Some(Err(_)) => Err(Error::Name("RSA needs a size, as in rsa2048".into())),
            None => Self::curve(name.trim()).ok_or_else(|| {
                let names = catalog::all().filter_map(|curve| curve.names());
                let names =
                    names.flat_map(|names| names.aliases.iter().copied().chain([names.name]));
                let hint = text::suggestion(name, names);
                Error::Name(format!("no curve is called {}{hint}", text::quoted(name)))
            }),
        }
    }
}

fn family_of(curve: &Curve) -> Family {
    match curve.parameters().form {
        Form::Weierstrass => Family::Prime,
        Form::Binary => Family::Binary,
        _ => Family::Edwards,
    }
}

/// The family of each of the catalogue's curves that has this size.
pub(crate) fn families_of(bits: u32) -> impl Iterator<Item = Family> {
    let curves = catalog::all().filter(move |curve| curve.field_bits() == bits as usize);
    curves.map(|curve| family_of(&curve))
}
