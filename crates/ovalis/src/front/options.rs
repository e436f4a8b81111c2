//! How to sign and verify, and what a valid signature turned out to be.

use super::{Error, Misfit, Result, SignatureAlgorithm, SignatureFormat};
use crate::{Hash, Policy};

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

/// How to sign. An option that the key would have to ignore is an error.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Signing<'a> {
    /// The signature algorithm. The default follows the key's curve.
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
    pub context: &'a [u8],
    /// Whether EdDSA signs the message's digest, as Ed25519ph or Ed448ph. It does so in any case
    /// for a message that is a digest.
    pub ph: bool,
    /// The padding of an RSA signature. The default is PSS, unless the key is restricted.
    pub padding: Option<RsaPadding>,
    /// The length of PSS's salt. The default is the digest's, or none if deterministic.
    pub salt_length: Option<usize>,
}

/// How to verify. An option that the key would have to ignore is an error.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Verifying<'a> {
    /// Whether a weak key or hash function may make a signature valid.
    pub policy: Policy,
    /// The signature algorithm. The default follows the key's curve.
    pub algorithm: Option<SignatureAlgorithm>,
    /// The hash function. The default follows the key's restrictions, or else its size.
    pub hash: Option<Hash>,
    /// Whether an s above n/2 is refused.
    pub low_s: bool,
    /// The encodings that an ECDSA signature may have. By default, either.
    pub formats: Option<&'a [SignatureFormat]>,
    /// The context of an EdDSA signature, of up to 255 bytes.
    pub context: &'a [u8],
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
    /// The encoding of an ECDSA signature.
    pub format: Option<SignatureFormat>,
    /// The padding of an RSA signature.
    pub padding: Option<crate::rsa::Padding>,
}

impl<'a> Signing<'a> {
    /// The options that verifying has too.
    #[inline(always)]
    pub(super) fn shared(&self) -> Verifying<'a> {
        let Self { algorithm, hash, low_s, context, ph, padding, salt_length, .. } = *self;
        Verifying {
            algorithm,
            hash,
            low_s,
            context,
            ph,
            padding,
            salt_length,
            ..Default::default()
        }
    }
}

// Each kind of key calls these for the options of the other kinds.
impl Verifying<'_> {
    #[inline(always)]
    pub(super) fn refuse_ec_options(&self) -> Result<()> {
        Misfit::LowS.refuse_if(self.low_s)?;
        Misfit::Algorithm.refuse_if(self.algorithm.is_some())
    }

    #[inline(always)]
    pub(super) fn refuse_eddsa_options(&self) -> Result<()> {
        Misfit::Context.refuse_if(self.ph || !self.context.is_empty())
    }

    #[inline(always)]
    pub(super) fn refuse_rsa_options(&self) -> Result<()> {
        Misfit::Padding.refuse_if(self.padding.is_some() || self.salt_length.is_some())
    }
}

impl Verified {
    /// An EdDSA signature.
    pub const EDDSA: Self = Self { hash: None, format: None, padding: None };

    /// An RSA signature.
    pub fn rsa(padding: crate::rsa::Padding) -> Self {
        Self { hash: Some(padding.hash()), format: None, padding: Some(padding) }
    }

    /// A signature on a curve that is a pair of numbers, as in ECDSA.
    #[inline(always)]
    pub fn ecdsa(hash: Option<Hash>, format: SignatureFormat) -> Self {
        Self { hash, format: Some(format), padding: None }
    }

    /// Itself, unless the key or the hash function is too weak for a match to mean anything.
    /// `of_key` is the policy's verdict on the key.
    #[inline(always)]
    pub fn under(self, policy: Policy, of_key: crate::Result<()>) -> Result<Self> {
        let of_hash = self.hash.map_or(Ok(()), |hash| policy.check_hash(hash));
        of_key.and(of_hash).map(|()| self).map_err(Error::LegacySignature)
    }
}
