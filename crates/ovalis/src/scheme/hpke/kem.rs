//! DHKEM (RFC 9180, sections 4.1 and 7.1).

use super::labeled::Labeled;
use crate::arch::scrubbed;
use crate::int::MAX_BYTES;
use crate::scheme::agreement::{Agreed, EncodedPoint, Exchange, PointForm, Shape};
use crate::scheme::hash::SecretDigest;
use crate::scheme::random::Random;
use crate::{
    Bytes, CurveRef, DecryptionFault, DecryptionKey, EncryptionKey, Error, Hash, Policy, Result,
    SecretBytes, SecretKey, xdh,
};

const FORM: PointForm = PointForm::Uncompressed;
const EXCHANGE: Exchange = Exchange { cofactor: false, sent: FORM, hashed: FORM, shared: None };

pub(super) struct Kem {
    pub id: u8,
    pub kdf: Labeled,
    shape: Shape,
}

impl Kem {
    /// The KEM for a key's curve, from the RFC's table 2.
    pub fn of(shape: Shape) -> Result<Self> {
        let (id, hash) = match shape.name {
            Some("secp256r1") => (0x10, Hash::SHA256),
            Some("secp384r1") => (0x11, Hash::SHA384),
            Some("secp521r1") => (0x12, Hash::SHA512),
            Some("X25519") => (0x20, Hash::SHA256),
            Some("X448") => (0x21, Hash::SHA512),
            _ => {
                return Err(Error::Unsupported(
                    "HPKE is only for P-256, P-384, P-521, X25519 and X448",
                ));
            }
        };
        Ok(Self { id, kdf: Labeled { hash, suite_id: Bytes::joined(&[b"KEM", &[0, id]]) }, shape })
    }

    pub fn enc_len(&self) -> usize {
        self.shape.point_len(FORM)
    }

    /// Encap, or with a sender's key AuthEncap.
    pub fn encapsulate(
        &self,
        recipient: &dyn EncryptionKey,
        sender: Option<&dyn DecryptionKey>,
        rng: Random,
    ) -> Result<(EncodedPoint, SecretDigest)> {
        let recipient_bytes = recipient.encoded(FORM)?;
        let ephemeral = recipient.encapsulate(EXCHANGE, rng, Policy::Modern)?;
        let sender = sender.map(|sender| {
            self.check_curve(sender.shape())?;
            Ok((sender.decapsulate(EXCHANGE, &recipient_bytes)?, sender.encoded_public_key(FORM)?))
        });
        let secret = self.shared_secret(&ephemeral, &recipient_bytes, sender)?;
        Ok((ephemeral.sent, secret))
    }

    /// Decap, or with a sender's key AuthDecap.
    pub fn decapsulate(
        &self,
        key: &dyn DecryptionKey,
        sender: Option<&dyn EncryptionKey>,
        enc: &[u8],
    ) -> Result<SecretDigest> {
        let is_uncompressed = enc.first().and_then(|&b| PointForm::of_first_byte(b)) == Some(FORM);
        if enc.len() != self.enc_len() || !(self.shape.is_bare || is_uncompressed) {
            return Err(DecryptionFault::EphemeralKey.into());
        }
        let sender = sender.map(|sender| {
            self.check_curve(sender.shape())?;
            let bytes = sender.encoded(FORM)?;
            Ok((key.decapsulate(EXCHANGE, &bytes)?, bytes))
        });
        self.shared_secret(&key.decapsulate(EXCHANGE, enc)?, &key.encoded_public_key(FORM)?, sender)
    }

    fn check_curve(&self, other: Shape) -> Result<()> {
        if other == self.shape { Ok(()) } else { Err(Error::CurveMismatch) }
    }

    /// ExtractAndExpand. In the Auth modes, `sender` is the exchange between the static keys, and
    /// the sender's public key.
    fn shared_secret(
        &self,
        ephemeral: &Agreed,
        recipient: &[u8],
        sender: Option<Result<(Agreed, EncodedPoint)>>,
    ) -> Result<SecretDigest> {
        let sender = sender.transpose()?;
        let (dh, sender): (&[u8], &[u8]) =
            sender.as_ref().map_or((&[], &[]), |(agreed, key)| (&agreed.secret, key));
        let prk = self.kdf.extract(&[], "eae_prk", &[&ephemeral.secret, dh]);
        let mut secret = SecretDigest::zeroed(self.kdf.hash.output_len());
        let context = [&ephemeral.sent, recipient, sender];
        self.kdf.expand(&prk, "shared_secret", &context, &mut secret.0)?;
        Ok(secret)
    }

    /// The first step of DeriveKeyPair.
    fn key_seed(&self, ikm: &[u8]) -> Result<SecretDigest> {
        if ikm.len() < 32 {
            return Err(Error::InvalidParameter("keying material must have at least 32 bytes"));
        }
        Ok(self.kdf.extract(&[], "dkp_prk", &[ikm]))
    }
}

/// DeriveKeyPair on P-256, P-384 or P-521. `ikm` should hold as much entropy as a key has bytes.
pub fn derive_key<C: CurveRef>(curve: C, ikm: &[u8]) -> Result<SecretKey<C>> {
    let kem = Kem::of(Shape::of(curve.domain()))?;
    scrubbed(|| {
        let prk = kem.key_seed(ikm)?;
        let mut bytes = SecretBytes::<MAX_BYTES>::zeroed(curve.domain().scalar_bytes());
        let mask = 0xff >> (8 * bytes.len() - curve.domain().order_bits());
        for counter in 0..=u8::MAX {
            kem.kdf.expand(&prk, "candidate", &[&[counter]], &mut bytes.0)?;
            bytes.0[0] &= mask;
            if let Ok(key) = SecretKey::from_bytes(curve.clone(), &bytes) {
                return Ok(key);
            }
        }
        Err(Error::InvalidSecretKey)
    })
}

/// DeriveKeyPair on X25519 or X448. `ikm` should hold as much entropy as a key has bytes.
pub fn derive_xdh_key(algorithm: xdh::Algorithm, ikm: &[u8]) -> Result<xdh::SecretKey> {
    let kem = Kem::of(Shape::of_xdh(algorithm))?;
    scrubbed(|| {
        let mut bytes = SecretBytes::<{ xdh::MAX_KEY_BYTES }>::zeroed(algorithm.key_len());
        kem.kdf.expand(&kem.key_seed(ikm)?, "sk", &[], &mut bytes.0)?;
        xdh::SecretKey::from_bytes(algorithm, &bytes)
    })
}
