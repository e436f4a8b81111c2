//! A short way for the commonest public keys, of which a batch may have millions: a bare key, or an
//! SPKI that names its curve, with nothing beside it and nothing to repair.

use der::Decode;
use ovalis::eddsa;
use pkcs8::SubjectPublicKeyInfoRef;

use super::{Bare, Reader};
use crate::armor::Armor;
use crate::format::blob::{self, Blob};
use crate::format::{Container, pkix};
use crate::{Algorithm, PublicKey, Result};

/// The bytes of an EdDSA key, which may yet be no point.
pub struct EncodedKey {
    pub algorithm: eddsa::Algorithm,
    pub bytes: Vec<u8>,
}

#[allow(clippy::large_enum_variant, reason = "it is taken apart at once")]
pub enum Public {
    Key(PublicKey),
    Encoded(EncodedKey),
}

impl Reader {
    /// As [`public_key`](Self::public_key), but a plain EdDSA key is left for the caller to decode.
    pub(crate) fn public_key_or_encoded(&self, input: &[u8]) -> Result<Public> {
        let blobs = blob::split(input)?;
        match self.plain(&blobs) {
            Some((Algorithm::EdDsa(algorithm), bytes)) if bytes.len() == algorithm.key_len() => {
                Ok(Public::Encoded(EncodedKey { algorithm, bytes: bytes.to_vec() }))
            }
            Some((Algorithm::Ec(curve), bytes))
                if let Ok(key) = ovalis::PublicKey::from_sec1(curve.clone(), bytes) =>
            {
                Ok(Public::Key(key.into()))
            }
            _ => self.key_in(blobs, Bare::Public)?.key.public_key().map(Public::Key),
        }
    }

    /// The algorithm and the bytes that the long way would try first.
    fn plain<'a>(&self, blobs: &'a [Blob]) -> Option<(Algorithm, &'a [u8])> {
        let [Blob { armor, label, encryption: None, bytes }] = blobs else { return None };
        let (curve, bytes) = match (Container::of(bytes), armor, label.as_str()) {
            (None, Armor::Hex | Armor::Base64, _) => (self.curve.clone()?, &bytes[..]),
            (Some(Container::Spki), _, "" | "PUBLIC KEY") => {
                let info = SubjectPublicKeyInfoRef::from_der(bytes).ok()?;
                (pkix::named_curve(info.algorithm)?, info.subject_public_key.raw_bytes())
            }
            _ => return None,
        };
        self.curve
            .as_ref()
            .is_none_or(|given| *given == curve)
            .then(|| (Algorithm::on(curve), bytes))
    }
}
