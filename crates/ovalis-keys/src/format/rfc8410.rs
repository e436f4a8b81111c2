//! Ed25519, Ed448, X25519 and X448 keys: bytes of a fixed length, under an OID of their own.

use der::asn1::ObjectIdentifier;
use ovalis::forms::{AnyPrime, Conversion, Equation};
use ovalis::{Curve, PointFault, eddsa, xdh};

use crate::curve_name::with_oid;
use crate::error::invalid;
use crate::{
    Algorithm, Error, Key, PrivateKey, PrivateMaterial, PublicKey, PublicMaterial, Result,
};

/// The length of a private or public key, if keys on the curve are of this kind.
pub fn key_len(curve: &Curve) -> Option<usize> {
    let signing = eddsa::Algorithm::for_curve(curve).map(eddsa::Algorithm::key_len);
    signing.or(xdh::Algorithm::for_curve(curve).map(xdh::Algorithm::key_len))
}

/// The curve of the algorithm with this OID.
pub fn curve(oid: ObjectIdentifier) -> Option<Curve> {
    with_oid(oid).filter(|curve| key_len(curve).is_some())
}

pub fn oid(algorithm: &Algorithm) -> Option<ObjectIdentifier> {
    let curve = algorithm.curve().filter(|curve| key_len(curve).is_some())?;
    ObjectIdentifier::new(curve.names()?.oids.first()?).ok()
}

fn wrong_length(what: &str, curve: &Curve, bytes: &[u8]) -> Error {
    let (algorithm, wanted) = (Algorithm::on(curve.clone()), key_len(curve).unwrap_or(0));
    invalid(
        what,
        format_args!("it has {} bytes, and one for {algorithm} has {wanted}", bytes.len()),
    )
}

pub fn private_key(curve: &Curve, bytes: &[u8]) -> Result<PrivateKey> {
    let (seed, stored) = bytes.split_at(bytes.len().min(key_len(curve).unwrap_or(0)));
    let key = match Algorithm::on(curve.clone()) {
        // NaCl and OpenSSH keep the public key after the private one.
        Algorithm::EdDsa(algorithm) if stored.is_empty() || stored.len() == seed.len() => {
            eddsa::SecretKey::from_bytes(algorithm, seed).ok().map(PrivateKey::from)
        }
        Algorithm::Xdh(algorithm) => {
            xdh::SecretKey::from_bytes(algorithm, bytes).ok().map(PrivateKey::from)
        }
        _ => None,
    };
    let key = key.ok_or_else(|| wrong_length("private key", curve, bytes))?;
    if stored.is_empty() { Ok(key) } else { key.matching(&public_key(curve, stored)?.0) }
}

/// A public key, with what was done to read it.
pub fn public_key(curve: &Curve, bytes: &[u8]) -> Result<(PublicKey, Option<&'static str>)> {
    let len = key_len(curve).unwrap_or(0);
    let (key, repair) = match bytes {
        _ if bytes.len() == len => (bytes, None),
        [0x40, key @ ..] if key.len() == len => (key, Some("the key had OpenPGP's prefix 40")),
        [4, count, key @ ..] if key.len() == len && usize::from(*count) == len => {
            (key, Some("the key was in an OCTET STRING, as PKCS#11 gives it"))
        }
        [key @ .., 0x90, 0] if key.len() == len => (key, Some("the status word 9000 followed")),
        _ => return Err(wrong_length("public key", curve, bytes)),
    };
    let key = match Algorithm::on(curve.clone()) {
        Algorithm::EdDsa(algorithm) => match eddsa::PublicKey::from_bytes(algorithm, key) {
            Err(ovalis::Error::InvalidPoint(PointFault::NotOnCurve)) => {
                let cause = format!("it is not on {algorithm}; check the curve and the bytes");
                return Err(invalid("public key", cause));
            }
            key => key?.into(),
        },
        Algorithm::Xdh(algorithm) => xdh::PublicKey::from_bytes(algorithm, key)?.into(),
        _ => return Err(ovalis::Error::CurveMismatch.into()),
    };
    Ok((key, repair))
}

/// The SEC 1 point for a public key's bytes. Of the two points with one u, it is that with even v.
pub fn to_sec1(curve: &Curve, bytes: &[u8]) -> Option<Vec<u8>> {
    // On any other curve, wording the error alone would cost a change of form.
    key_len(curve).filter(|&len| len == bytes.len())?;
    Some(match public_key(curve, bytes).ok().filter(|(_, repair)| repair.is_none())?.0.material {
        PublicMaterial::EdDsa(key) => key.to_sec1().to_vec(),
        _ => [2].into_iter().chain(bytes.iter().rev().copied()).collect(),
    })
}

impl Key {
    /// An X25519 or X448 key as an ECDH key on the curve's short Weierstrass form. A public key
    /// must lie in the subgroup, as every honest one does.
    pub fn to_weierstrass(&self) -> Result<Self> {
        let algorithm = self.algorithm();
        let (Algorithm::Xdh(_), Some(curve)) = (&algorithm, algorithm.curve()) else {
            let cause =
                format!("only X25519 and X448 keys can be converted, and it is for {algorithm}");
            return Err(Error::Unsuitable(cause));
        };
        let field = AnyPrime::new(&curve.parameters().modulus)?;
        let conversion = Conversion::new(&field, curve, Equation::Weierstrass, 1)?;
        let target = conversion.to_curve()?;
        if let Self::Private(own @ PrivateKey { material: PrivateMaterial::Xdh(key), .. }) = self {
            let material = super::bare::private_key(&target, &key.to_scalar())?.material;
            return Ok(Self::Private(PrivateKey { material, ..*own }));
        }
        let (point, _) = super::bare::point(curve, &self.public_key()?.to_bytes(false)?)?;
        let image = conversion.forward(&point)?;
        let coordinates = image.affine().unwrap_or_default().iter();
        let bytes =
            coordinates.flat_map(|[value, ..]| value.to_be_bytes(curve.field_bytes()).to_vec());
        super::bare::public_key(&target, &[4].into_iter().chain(bytes).collect::<Vec<_>>())
            .map(|key| Self::Public(key.with_restrictions(self.restrictions())))
    }
}
