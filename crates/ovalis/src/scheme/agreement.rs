//! Ephemeral-static Diffie-Hellman in plain bytes, so that ECIES and HPKE are compiled once for
//! every kind of key.

use zeroize::Zeroizing;

use super::random::Random;
use super::{Policy, PublicKey, SecretKey, xdh};
use crate::curve::mul::Multiplier;
use crate::curve::{Coordinates, Domain, Engine, MAX_POINT_BYTES, SubgroupPoint};
use crate::{Bytes, CurveRef, DecryptionFault, Error, Point, PointFault, Result, SecretBytes};

/// A public key that ECIES and HPKE can encrypt to.
pub trait EncryptionKey: Encapsulate {}

/// A private key that ECIES and HPKE can decrypt with.
pub trait DecryptionKey: Decapsulate {}

/// How a point is written. X25519 and X448 have one form, and ignore this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointForm {
    /// `04 || x || y`.
    Uncompressed,
    /// `02 || x` or `03 || x`.
    Compressed,
    /// `06 || x || y` or `07 || x || y`.
    Hybrid,
}

impl PointForm {
    pub(super) fn of_first_byte(byte: u8) -> Option<Self> {
        match byte {
            2 | 3 => Some(Self::Compressed),
            4 => Some(Self::Uncompressed),
            6 | 7 => Some(Self::Hybrid),
            _ => None,
        }
    }
}

pub type EncodedPoint = Bytes<MAX_POINT_BYTES>;

/// What the schemes need to know of a key's curve.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub name: Option<&'static str>,
    pub field_bits: usize,
    /// Whether a point is a bare coordinate, with no first byte to give its form.
    pub is_bare: bool,
}

impl Shape {
    pub fn of(domain: &Domain) -> Self {
        Self { name: domain.name(), field_bits: domain.field_bits(), is_bare: false }
    }

    pub fn of_xdh(algorithm: xdh::Algorithm) -> Self {
        Self { name: Some(algorithm.name()), is_bare: true, ..Self::of(algorithm.domain()) }
    }

    pub fn point_len(self, form: PointForm) -> usize {
        let len = self.field_bits.div_ceil(8);
        match form {
            _ if self.is_bare => len,
            PointForm::Compressed => 1 + len,
            PointForm::Uncompressed | PointForm::Hybrid => 1 + 2 * len,
        }
    }
}

/// The options of one Diffie-Hellman exchange.
#[derive(Clone, Copy)]
pub struct Exchange {
    pub cofactor: bool,
    /// The form of [`Agreed::sent`].
    pub sent: PointForm,
    /// The form of [`Agreed::hashed`].
    pub hashed: PointForm,
    /// The form of the shared point, if more than its x is wanted.
    pub shared: Option<PointForm>,
}

/// The ephemeral public key in two forms, and the shared value.
pub struct Agreed {
    pub sent: EncodedPoint,
    pub hashed: EncodedPoint,
    pub secret: SecretBytes<MAX_POINT_BYTES>,
}

/// The operations behind [`EncryptionKey`], which it seals.
pub trait Encapsulate {
    fn shape(&self) -> Shape;

    fn encoded(&self, form: PointForm) -> Result<EncodedPoint>;

    /// Does the exchange with a new ephemeral key, whose private half is then dropped.
    fn encapsulate(&self, exchange: Exchange, rng: Random, policy: Policy) -> Result<Agreed>;
}

/// The operations behind [`DecryptionKey`], which it seals. They take no policy, since decrypting
/// is always allowed.
pub trait Decapsulate {
    fn shape(&self) -> Shape;

    fn encoded_public_key(&self, form: PointForm) -> Result<EncodedPoint>;

    /// Validates the other side's public key, and agrees with it.
    fn decapsulate(&self, exchange: Exchange, peer: &[u8]) -> Result<Agreed>;
}

impl<C: CurveRef> EncryptionKey for PublicKey<C> {}

impl<C: CurveRef> Encapsulate for PublicKey<C> {
    fn shape(&self) -> Shape {
        Shape::of(self.curve().domain())
    }

    fn encoded(&self, form: PointForm) -> Result<EncodedPoint> {
        encode(self.point(), form)
    }

    fn encapsulate(&self, exchange: Exchange, rng: Random, policy: Policy) -> Result<Agreed> {
        let ephemeral = SecretKey::generate_with(self.curve().clone(), rng, policy)?;
        agree(&ephemeral, self, &ephemeral.public_key()?, exchange)
    }
}

impl<C: CurveRef> DecryptionKey for SecretKey<C> {}

impl<C: CurveRef> Decapsulate for SecretKey<C> {
    fn shape(&self) -> Shape {
        Shape::of(self.curve().domain())
    }

    fn encoded_public_key(&self, form: PointForm) -> Result<EncodedPoint> {
        self.public_key()?.encoded(form)
    }

    fn decapsulate(&self, exchange: Exchange, peer: &[u8]) -> Result<Agreed> {
        let point = Point::from_sec1(self.curve().clone(), peer);
        let peer = point.and_then(Point::into_subgroup_vartime).map_err(blame_message)?.into();
        agree(self, &peer, &peer, exchange)
    }
}

impl EncryptionKey for xdh::PublicKey {}

impl Encapsulate for xdh::PublicKey {
    fn shape(&self) -> Shape {
        Shape::of_xdh(self.algorithm())
    }

    fn encoded(&self, _: PointForm) -> Result<EncodedPoint> {
        Ok(Bytes::joined(&[&self.to_bytes()]))
    }

    fn encapsulate(&self, _: Exchange, rng: Random, _: Policy) -> Result<Agreed> {
        let ephemeral = xdh::SecretKey::generate_with(self.algorithm(), rng)?;
        Ok(agreed_bare(&ephemeral.public_key()?.to_bytes(), &ephemeral.derive(self)?))
    }
}

impl DecryptionKey for xdh::SecretKey {}

impl Decapsulate for xdh::SecretKey {
    fn shape(&self) -> Shape {
        Shape::of_xdh(self.algorithm())
    }

    fn encoded_public_key(&self, form: PointForm) -> Result<EncodedPoint> {
        self.public_key()?.encoded(form)
    }

    fn decapsulate(&self, _: Exchange, peer: &[u8]) -> Result<Agreed> {
        let key = xdh::PublicKey::from_bytes(self.algorithm(), peer);
        Ok(agreed_bare(peer, &key.and_then(|key| self.derive(&key)).map_err(blame_message)?))
    }
}

fn agreed_bare(ephemeral: &[u8], secret: &[u8]) -> Agreed {
    let [sent, hashed, secret] =
        [ephemeral, ephemeral, secret].map(|bytes| Bytes::joined(&[bytes]));
    Agreed { sent, hashed, secret: SecretBytes(secret) }
}

/// Reports an invalid point in a message as a decryption error, rather than as a bad key.
fn blame_message(error: Error) -> Error {
    match error {
        Error::InvalidPoint(_) => DecryptionFault::EphemeralKey.into(),
        other => other,
    }
}

fn agree<C: CurveRef>(
    key: &SecretKey<C>,
    peer: &PublicKey<C>,
    ephemeral: &PublicKey<C>,
    exchange: Exchange,
) -> Result<Agreed> {
    let (curve, domain) = (key.curve(), key.curve().domain());
    // On these curves every other implementation sends a bare coordinate, and could not read a SEC
    // 1 point.
    if matches!(domain.name(), Some("Curve25519" | "Curve448")) {
        return Err(Error::Unsupported("encryption on Curve25519 or Curve448 without an xdh key"));
    }
    let mut scalar = key.scalar.clone();
    if exchange.cofactor {
        // The peer has order n, so the cofactor can be folded into the scalar.
        scalar = Zeroizing::new(domain.order().mul(&scalar, &domain.parameters().cofactor));
    }
    let secret = match exchange.shared {
        None => Bytes::joined(&[&key.shared_x(&scalar, peer)?]),
        Some(form) => {
            let k = Multiplier::residue(&scalar, domain.order());
            let peer = &peer.point().coordinates;
            let product = Coordinates::computed(|out| match curve.countermeasures() {
                None => curve.group().mul(out, &k, peer),
                Some(hardened) => hardened.agree(out, &k, peer),
            })?;
            // Public: with valid keys only a fault makes it neutral.
            if product.neutral.declassify() {
                return Err(PointFault::Neutral.into());
            }
            encode(&SubgroupPoint::trusted(curve.clone(), product), form)?
        }
    };
    let secret = SecretBytes(secret);
    let (sent, hashed) = (ephemeral.encoded(exchange.sent)?, ephemeral.encoded(exchange.hashed)?);
    Ok(Agreed { sent, hashed, secret })
}

fn encode<C: CurveRef>(point: &Point<C>, form: PointForm) -> Result<EncodedPoint> {
    if form == PointForm::Compressed {
        return point.to_sec1_compressed();
    }
    let mut bytes = point.to_sec1();
    if form == PointForm::Hybrid
        && let Some(tag) = bytes.first_mut()
    {
        *tag |= Zeroizing::new(point.to_sec1_compressed()?).first().unwrap_or(&0);
    }
    Ok(bytes)
}
