//! How to sign and verify, and which of those choices each algorithm has.

use ovalis::{Hash, Policy};

use crate::{Algorithm, Error, Result};

/// The two paddings of an RSA signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RsaPadding {
    /// RSASSA-PSS, with the message's hash function in MGF1.
    Pss,
    /// RSASSA-PKCS1-v1_5.
    Pkcs1,
}

impl RsaPadding {
    /// Both, with their names.
    pub const ALL: &[(&str, Self)] = &[("pss", Self::Pss), ("pkcs1", Self::Pkcs1)];
}

/// A signature scheme, for a curve that has more than one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignatureAlgorithm {
    /// ECDSA, which on the curve SM2 is not the default.
    Ecdsa,
}

impl SignatureAlgorithm {
    /// Each, with its name.
    pub const ALL: &[(&str, Self)] = &[("ecdsa", Self::Ecdsa)];
}

/// The two encodings of an ECDSA signature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignatureFormat {
    /// `SEQUENCE { r, s }`.
    #[default]
    Der,
    /// `r || s`, each as long as the order.
    Raw,
}

/// How to sign.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Signing {
    /// The scheme. The default follows the key.
    pub algorithm: Option<SignatureAlgorithm>,
    /// The hash function. The default follows the key's restrictions, or else its size.
    pub hash: Option<Hash>,
    /// Whether the nonce is plain RFC 6979, without fresh randomness.
    pub deterministic: bool,
    /// Whether s is brought below n/2.
    pub low_s: bool,
    /// The encoding of an ECDSA signature.
    pub format: SignatureFormat,
    /// The context of an EdDSA signature, of up to 255 bytes.
    pub context: Vec<u8>,
    /// Whether EdDSA signs the message's digest, as Ed25519ph or Ed448ph. It does so in any case
    /// for a message that is a digest.
    pub ph: bool,
    /// The padding of an RSA signature. The default is PSS, unless the key is restricted.
    pub padding: Option<RsaPadding>,
    /// The length of PSS's salt. The default is the digest's, or none if deterministic.
    pub salt_length: Option<usize>,
}

/// How to verify.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verifying {
    /// Whether a weak key or hash function may make a signature valid.
    pub policy: Policy,
    /// The scheme. The default follows the key.
    pub algorithm: Option<SignatureAlgorithm>,
    /// The hash function. The default follows the key's restrictions, or else its size.
    pub hash: Option<Hash>,
    /// Whether an s above n/2 is refused.
    pub low_s: bool,
    /// The context of an EdDSA signature, of up to 255 bytes.
    pub context: Vec<u8>,
    /// Whether EdDSA signs the message's digest, as Ed25519ph or Ed448ph. It does so in any case
    /// for a message that is a digest.
    pub ph: bool,
    /// The padding that an RSA signature must have. By default it is detected.
    pub padding: Option<RsaPadding>,
    /// The length that PSS's salt must have. By default it is detected.
    pub salt_length: Option<usize>,
}

/// What a valid signature turned out to be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The hash function, unless the scheme fixes it.
    pub hash: Option<Hash>,
    /// The encoding.
    pub format: SignatureFormat,
    /// The padding of an RSA signature.
    pub padding: Option<ovalis::rsa::Padding>,
}

impl Signing {
    /// The options that verifying has too.
    pub(super) fn shared(&self) -> Verifying {
        let Self { algorithm, hash, low_s, ph, padding, salt_length, .. } = *self;
        let (policy, context) = (Policy::default(), self.context.clone());
        Verifying { policy, algorithm, hash, low_s, context, ph, padding, salt_length }
    }
}

impl Verifying {
    /// Fails if an option is set that a key of this algorithm would have to ignore.
    pub(super) fn check(&self, algorithm: &Algorithm) -> Result<()> {
        let fault = match algorithm {
            Algorithm::Ec(_) | Algorithm::Rsa(_) if self.ph || !self.context.is_empty() => {
                "only EdDSA has contexts and a ph variant"
            }
            Algorithm::Ec(_) | Algorithm::EdDsa(_)
                if self.padding.is_some() || self.salt_length.is_some() =>
            {
                "only an RSA signature has a padding or a salt"
            }
            Algorithm::EdDsa(_) | Algorithm::Rsa(_) if self.low_s => {
                "only an ECDSA signature has a low s"
            }
            Algorithm::EdDsa(_) | Algorithm::Rsa(_) if self.algorithm.is_some() => {
                "ECDSA needs a key on a Weierstrass or binary curve"
            }
            _ if self.padding == Some(RsaPadding::Pkcs1) && self.salt_length.is_some() => {
                return Err(Error::Unsuitable("PKCS #1 v1.5 has no salt".into()));
            }
            _ => return Ok(()),
        };
        Err(Error::Unsuitable(format!("{fault}, and the key is for {algorithm}")))
    }
}
