//! A key as named byte strings, which is how JWK, COSE, SSH, cards and source code all see it.
//!
//! The names are those of RFC 7518 and 8037, with `point` for a whole SEC 1 point, and `prefix`
//! for the first byte of a compressed one.

use ovalis::{Curve, PointFault, rsa};

use super::{Repairs, bare, needed};
use crate::asn1::without_leading_zeros;
use crate::error::invalid;
use crate::text::excerpt;
use crate::{
    Buffer, Error, Key, PrivateKey, PrivateMaterial, PublicMaterial, Restrictions, Result,
};

/// The kinds of key that differ in their parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// The numbers `x`, `y` and `d`.
    Ec,
    /// The strings `x` and `d` of RFC 7748 and 8032.
    Octets,
    /// The numbers `n`, `e`, `d`, `p`, `q`, `dp`, `dq` and `qi`.
    Rsa,
}

pub struct Parts {
    pub family: Family,
    pub curve: Option<Curve>,
    pub values: Vec<(&'static str, Buffer)>,
    pub restrictions: Restrictions,
}

impl Parts {
    pub fn new(family: Family, curve: Option<Curve>) -> Self {
        Self { family, curve, values: Vec::new(), restrictions: Restrictions::default() }
    }

    pub fn with(mut self, name: &'static str, value: &[u8]) -> Self {
        self.values.push((name, value.to_vec().into()));
        self
    }

    /// On the caller's curve, if the file names none.
    pub fn or_on(mut self, given: Option<&Curve>) -> Self {
        if self.family != Family::Rsa && self.curve.is_none() {
            self.curve = given.cloned();
        }
        self
    }

    pub fn get(&self, wanted: &str) -> Option<&[u8]> {
        self.values.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.as_slice())
    }

    pub fn need(&self, name: &str) -> Result<&[u8]> {
        self.get(name).ok_or_else(|| invalid("key", format_args!("its {name} is missing")))
    }

    /// Each part at its full width.
    pub fn of(key: &Key) -> Result<Self> {
        let public = key.public_key()?;
        let (curve, bytes) = (public.algorithm().curve().cloned(), public.to_bytes(false)?);
        let parts = match &public.material {
            PublicMaterial::Ec(_) => {
                let (x, y) = bytes[1..].split_at(bytes.len() / 2);
                Self::new(Family::Ec, curve).with("x", x).with("y", y)
            }
            PublicMaterial::EdDsa(_) | PublicMaterial::Xdh(_) => {
                Self::new(Family::Octets, curve).with("x", &bytes)
            }
            PublicMaterial::Rsa(key) => {
                Self::new(Family::Rsa, None).with("n", &bytes).with("e", &key.exponent())
            }
        };
        let parts = Self { restrictions: key.restrictions(), ..parts };
        Ok(match key {
            Key::Public(_) => parts,
            Key::Private(PrivateKey { material: PrivateMaterial::Rsa(key), .. }) => {
                let rsa::Components { d, p, q, dp, dq, q_inverse, .. } = key.components();
                let secrets =
                    [("d", d), ("p", p), ("q", q), ("dp", dp), ("dq", dq), ("qi", q_inverse)];
                secrets.iter().fold(parts, |parts, (name, value)| parts.with(name, value))
            }
            Key::Private(key) => parts.with("d", &key.to_bytes()?),
        })
    }

    /// The key, once its parts have been checked against each other.
    pub fn into_key(self, repairs: &mut Repairs) -> Result<Key> {
        let key = match self.family {
            Family::Rsa => self.rsa_key(repairs)?,
            Family::Ec | Family::Octets => self.curve_key(repairs)?,
        };
        Ok(key.with_restrictions(self.restrictions))
    }

    fn curve_key(&self, repairs: &mut Repairs) -> Result<Key> {
        let curve = needed(self.curve.as_ref())?;
        let public = self.public_bytes(curve, repairs)?;
        let public = public.map(|bytes| bare::public_key(curve, &bytes)).transpose()?;
        let private = self.get("d").map(|d| bare::private_key(curve, d)).transpose()?;
        match (private, public) {
            (Some(private), Some(public)) => private.matching(&public).map(Key::Private),
            (Some(private), None) => Ok(Key::Private(private)),
            (None, Some(public)) => Ok(Key::Public(public)),
            (None, None) => Err(invalid("key", "its x is missing")),
        }
    }

    /// The numbers for the Chinese remainder theorem are computed afresh.
    fn rsa_key(&self, repairs: &mut Repairs) -> Result<Key> {
        let public = rsa::PublicKey::new(self.need("n")?, self.need("e")?)?;
        if self.need("n")?.starts_with(&[0]) {
            repairs.push("the modulus had a zero byte in front");
        }
        match ["d", "p", "q"].map(|name| self.get(name)) {
            [None, None, None] => Ok(Key::Public(public.into())),
            [Some(d), Some(p), Some(q)] => crate::moving_rsa_key(|| {
                Ok(Key::Private(rsa::SecretKey::new(public, d, p, q)?.into()))
            }),
            _ => Err(Error::Unsupported("RSA private keys that lack d, p or q".into())),
        }
    }

    /// With RSA's numbers in the fewest bytes, as RFC 7518 and 8230 want them.
    pub fn shortest(mut self) -> Self {
        for (_, value) in self.values.iter_mut().filter(|_| self.family == Family::Rsa) {
            *value = without_leading_zeros(value).to_vec().into();
        }
        self
    }

    fn public_bytes(&self, curve: &Curve, repairs: &mut Repairs) -> Result<Option<Vec<u8>>> {
        let (Family::Ec, Some(x)) = (self.family, self.get("x")) else {
            return Ok(self.get("point").or(self.get("x")).map(<[u8]>::to_vec));
        };
        let len = curve.field_bytes();
        let (mut point, y) = match self.get("prefix") {
            Some(prefix) => (prefix.to_vec(), None),
            None => (vec![4], Some(self.need("y")?)),
        };
        for coordinate in [Some(x), y].into_iter().flatten() {
            if coordinate.len() != len {
                repairs.push("a coordinate had too many or too few leading zeros");
            }
            point.extend(resized(coordinate, len).ok_or(ovalis::Error::from(PointFault::Range))?);
        }
        Ok(Some(point))
    }

    /// The name under which JOSE knows the curve, or failing that ours.
    pub fn curve_name(&self) -> Result<Option<&'static str>> {
        let Some(curve) = &self.curve else { return Ok(None) };
        let is_curve = |name: &&str| Curve::named(name).is_ok_and(|known| known == *curve);
        let name = REGISTERED.iter().map(|&(name, _)| name).find(is_curve).or(curve.name());
        let unnamed = "this format for a curve that has no name; use PEM or DER";
        name.map(Some).ok_or_else(|| Error::Unsupported(unnamed.into()))
    }
}

/// IANA's COSE Elliptic Curves registry. JOSE uses the same names.
pub const REGISTERED: [(&str, i64); 12] = [
    ("P-256", 1),
    ("P-384", 2),
    ("P-521", 3),
    ("X25519", 4),
    ("X448", 5),
    ("Ed25519", 6),
    ("Ed448", 7),
    ("secp256k1", 8),
    ("brainpoolP256r1", 256),
    ("brainpoolP320r1", 257),
    ("brainpoolP384r1", 258),
    ("brainpoolP512r1", 259),
];

/// The curve that a file names.
pub fn curve_called(name: &str) -> Result<Curve> {
    // Names from before the curves were registered.
    let name = match name {
        "P-256K" => "secp256k1",
        "BP-256" => "brainpoolP256r1",
        "BP-384" => "brainpoolP384r1",
        "BP-512" => "brainpoolP512r1",
        other => other,
    };
    Curve::named(name).map_err(|_| Error::Unsupported(format!("the curve \"{}\"", excerpt(name))))
}

/// A public number in exactly `len` bytes, if it fits.
pub fn resized(number: &[u8], len: usize) -> Option<Vec<u8>> {
    let digits = without_leading_zeros(number);
    Some([&vec![0; len.checked_sub(digits.len())?], digits].concat())
}
