//! Finding the key in a file, whatever its format.

mod container;
mod plain;

use std::sync::Arc;

use der::Decode;
use der::asn1::AnyRef;
use ovalis::{Curve, Point};

pub(crate) use self::container::is_encrypted;
use self::container::is_private;
pub(crate) use self::plain::{EncodedKey, Public};
use crate::armor::Armor;
use crate::curve_name::label;
use crate::error::invalid;
use crate::format::blob::{self, Blob};
use crate::format::{Container, bare, detect, needed, rfc8410, x962};
use crate::{
    Algorithm, Buffer, Error, Key, Method, Operation, PrivateKey, PublicKey, Result, text,
};

/// What bare bytes are taken for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bare {
    /// A point if they have a point's length and prefix, and otherwise a scalar.
    #[default]
    Either,
    /// A public key.
    Public,
    /// A private key.
    Private,
}

/// A key, and how it was stored.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// The key.
    pub key: Key,
    /// The structure that held it.
    pub container: Container,
    /// How that was written.
    pub armor: Armor,
    /// Whether it was under a password.
    pub encrypted: bool,
    /// What had to be put right, in words.
    pub repairs: Vec<&'static str>,
    /// The certificates and requests in the file, which all have this key.
    pub(crate) certificates: Vec<Vec<u8>>,
}

impl From<Key> for Found {
    fn from(key: Key) -> Self {
        let (container, armor) = (Container::Bare, Armor::Binary);
        Self {
            key,
            container,
            armor,
            encrypted: false,
            repairs: Vec::new(),
            certificates: Vec::new(),
        }
    }
}

type PasswordSource = dyn Fn() -> Result<Buffer> + Send + Sync;

/// Reads keys in any format, which it detects.
#[derive(Clone, Default)]
pub struct Reader {
    pub(crate) curve: Option<Curve>,
    /// The curve as it was given, where keys are on another form of it.
    curve_of_points: Option<Curve>,
    password: Option<Arc<PasswordSource>>,
}

impl Reader {
    /// A reader of keys that name their own curve, and have no password.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the curve of bare keys. A key that names another is then refused.
    pub fn with_curve(mut self, curve: impl Into<Option<Curve>>) -> Self {
        self.curve_of_points = curve.into();
        let algorithm = self.curve_of_points.clone().map(Algorithm::on);
        self.curve = algorithm.and_then(|algorithm| algorithm.curve().cloned());
        self
    }

    /// Sets the password of encrypted keys.
    pub fn with_password(self, password: &[u8]) -> Self {
        let password = Buffer::new(password.to_vec());
        self.with_password_source(move || Ok(password.clone()))
    }

    /// Sets what is asked for a password, once a key turns out to need one.
    pub fn with_password_source(
        mut self,
        source: impl Fn() -> Result<Buffer> + Send + Sync + 'static,
    ) -> Self {
        self.password = Some(Arc::new(source));
        self
    }

    /// A private key. It has the modern policy.
    pub fn private_key(&self, input: &[u8]) -> Result<PrivateKey> {
        self.key(input, Bare::Private)?.key.into_private()
    }

    /// A public key, or the public half of a private one. Bare bytes are never private.
    pub fn public_key(&self, input: &[u8]) -> Result<PublicKey> {
        self.key(input, Bare::Public)?.key.public_key()
    }

    /// A key of either kind.
    pub fn key(&self, input: &[u8], bare: Bare) -> Result<Found> {
        self.key_in(blob::split(input)?, bare)
    }

    fn key_in(&self, blobs: Vec<Blob>, bare: Bare) -> Result<Found> {
        match self.content_of(blobs)? {
            Content::Key(found) => Ok(*found),
            Content::Bare(blob) => self.bare_key(&blob, bare),
        }
    }

    /// Any point of the curve, the neutral one too, or the point of a key.
    pub fn point(&self, input: &[u8]) -> Result<Point> {
        self.point_if(input, |_| Ok(()))
    }

    /// The same for a point to multiply by a secret, which a key must allow as key agreement.
    pub fn peer_point(&self, input: &[u8]) -> Result<Point> {
        self.point_if(input, |key| {
            Ok(key.restrictions.check(Operation::DeriveAsPeer, Method::Ecdh)?)
        })
    }

    fn point_if(&self, input: &[u8], check: fn(&PublicKey) -> Result<()>) -> Result<Point> {
        let curve = needed(self.curve_of_points.as_ref())?;
        let bytes = match self.content(input)? {
            Content::Key(found) => {
                let key = found.key.public_key()?;
                check(&key)?;
                key.to_bytes(false)?.into()
            }
            Content::Bare(blob) => blob.bytes,
        };
        Ok(bare::point(curve, &bytes)?.0)
    }

    /// Any big-endian number, or the scalar of a private key.
    pub fn scalar(&self, input: &[u8]) -> Result<Buffer> {
        match self.content(input)? {
            Content::Key(found) => {
                let key = found.key.into_private()?;
                match key.algorithm() {
                    // Its product with a point is a shared secret.
                    Algorithm::Ec(_) => key.restrictions.check(Operation::Derive, Method::Ecdh)?,
                    other => {
                        return Err(Error::Unsuitable(format!("a key for {other} is no scalar")));
                    }
                }
                key.to_bytes()
            }
            Content::Bare(blob) => Ok(blob.bytes),
        }
    }

    /// Whether the input is a key file of a known format, even one that is encrypted or unsupported.
    /// Bare key bytes are not recognised. Ask this before overwriting a file.
    pub fn recognizes(input: &[u8]) -> bool {
        let is_key = |blob: &Blob| Container::of(&blob.bytes).is_some();
        let marks = [" KEY-----", " KEY BLOCK-----", "PuTTY-User-Key-File-"];
        text::decode(input).is_some_and(|text| marks.iter().any(|mark| text.contains(mark)))
            || blob::split(input).is_ok_and(|blobs| blobs.iter().any(is_key))
    }

    fn content(&self, input: &[u8]) -> Result<Content> {
        self.content_of(blob::split(input)?)
    }

    fn content_of(&self, mut blobs: Vec<Blob>) -> Result<Content> {
        let is_loose = |blob: &mut Blob| {
            !matches!(blob.armor, Armor::Pem | Armor::Text) && Container::of(&blob.bytes).is_none()
        };
        if let Some(blob) = blobs.pop_if(is_loose) {
            let has_key_length = self.curve.as_ref().is_some_and(|curve| {
                [curve.scalar_bytes(), 2 * curve.field_bytes()].contains(&blob.bytes.len())
                    || rfc8410::key_len(curve) == Some(blob.bytes.len())
            });
            let fault = detect::fault(&blob.bytes).filter(|_| !has_key_length);
            return fault.map_or(Ok(Content::Bare(blob)), Err);
        }
        let found = self.among(&blobs)?;
        if let Some(given) = &self.curve
            && found.key.algorithm().curve() != Some(given)
        {
            let (actual, given) = (found.key.algorithm(), label(given));
            return Err(Error::Unsuitable(format!("it is a key for {actual}, not for {given}")));
        }
        Ok(Content::Key(Box::new(found)))
    }

    /// The key that all the blobs agree on, as a private key if one has that.
    fn among(&self, blobs: &[Blob]) -> Result<Found> {
        let several = || Error::Ambiguous("it holds several different keys; keep one".into());
        // A revocation list has the shape of a certificate.
        let is_key = |blob: &&Blob| {
            blob.label.ends_with("KEY")
                || (Container::of(&blob.bytes).is_some() && !blob.label.ends_with("CRL"))
        };
        let mut keys: Vec<_> = blobs.iter().filter(is_key).collect();
        keys.sort_by_key(|blob| (!is_encrypted(blob), !is_private(blob)));
        let Some((first, others)) = keys.split_first() else {
            let label = blobs.first().map_or("", |blob| &blob.label);
            return Err(Error::Unsuitable(format!("it holds {label}, and no key")));
        };
        // Each would cost a password hash.
        if others.iter().any(|blob| is_encrypted(blob)) {
            return Err(several());
        }
        let reader = self.with_curve_among(blobs);
        let mut found = reader.open(first)?;
        let algorithm = found.key.algorithm();
        for curves in parameters(blobs) {
            if !curves?.iter().any(|curve| Some(curve) == algorithm.curve()) {
                return Err(Error::Ambiguous(format!(
                    "its key is for {algorithm}, and its parameters are not; keep one"
                )));
            }
        }
        if others.is_empty() {
            return Ok(found);
        }
        // A card's certificate may leave its curve to the key beside it.
        let reader = reader.with_curve(algorithm.curve().cloned());
        let public = found.key.public_key()?;
        for other in others {
            let other = reader.open(other)?;
            if other.key.public_key()? != public {
                return Err(several());
            }
            let mut theirs = other.key.restrictions();
            if let (Key::Private(_), Key::Public(_)) = (&found.key, &other.key) {
                // What the public key may do says nothing of the private one.
                theirs.operations = None;
            }
            let restrictions = crate::key::merged(found.key.restrictions(), theirs)?;
            found.key = found.key.with_restrictions(restrictions);
            found.certificates.extend(other.certificates);
        }
        Ok(found)
    }

    /// A block of parameters gives its curve to a key beside it that names none.
    pub(crate) fn with_curve_among(&self, blobs: &[Blob]) -> Self {
        match (&self.curve, parameters(blobs).next()) {
            (None, Some(Ok(mut curves))) if curves.len() == 1 => {
                self.clone().with_curve(curves.pop())
            }
            _ => self.clone(),
        }
    }

    pub(crate) fn bare_key(&self, blob: &Blob, bare: Bare) -> Result<Found> {
        let (armor, bytes) = (blob.armor, blob.bytes.as_slice());
        let Some(curve) = &self.curve else {
            return Err(Error::NeedsCurve(match bare::names_through(bytes) {
                Some(names) => format!("it is a point on {names}, and a bare key needs its curve"),
                None => format!(
                    "its {} bytes are in no key format, and a bare key needs its curve",
                    bytes.len()
                ),
            }));
        };
        let (key, repair) = if bare == Bare::Public || bare::is_point(curve, bytes) {
            let (key, repair) = bare::repaired_public_key(curve, bytes)?;
            (Key::Public(key), repair)
        } else if rfc8410::key_len(curve).is_some() {
            if bare == Bare::Either {
                let cause = "a bare 25519 or 448 key needs --bare public or --bare private";
                return Err(Error::Ambiguous(cause.into()));
            }
            (Key::Private(bare::private_key(curve, bytes)?), None)
        } else {
            if let Some(names) = bare::foreign_point(curve, bytes, bare == Bare::Private) {
                let (len, given) = (bytes.len(), label(curve));
                return Err(Error::Unsuitable(format!(
                    "its {len} bytes are a point on {names}, and no key for {given}"
                )));
            }
            // Any run of letters is base64, so only a scalar's length shows that one is meant.
            if armor == Armor::Base64 && bytes.len().abs_diff(curve.scalar_bytes()) > 1 {
                let (len, wanted) = (bytes.len(), curve.scalar_bytes());
                return Err(invalid(
                    "private key",
                    format_args!("as base64 it has {len} bytes, not {wanted}"),
                ));
            }
            let is_resized = bytes.len() != curve.scalar_bytes();
            let repair = is_resized.then_some("the scalar had too many or too few leading zeros");
            (Key::Private(bare::private_key(curve, bytes)?), repair)
        };
        Ok(Found { armor, repairs: repair.into_iter().collect(), ..key.into() })
    }
}

/// For each block of parameters, the curves that it may stand for.
fn parameters(blobs: &[Blob]) -> impl Iterator<Item = Result<Vec<Curve>>> {
    let elements = blobs.iter().filter_map(|blob| AnyRef::from_der(&blob.bytes).ok());
    elements.filter(|&any| x962::is_parameters(any)).map(x962::candidates)
}

/// What is left once the armour is off.
enum Content {
    Key(Box<Found>),
    Bare(Blob),
}
