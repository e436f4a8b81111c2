//! What `sign` and `verify` must be told alike.

use ovalis::{Hash, Policy};
use ovalis_keys::{RsaPadding, SignatureAlgorithm, Signing, Verifying};

use super::{hash, one_of};

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub struct SignatureOptions {
    /// The signature algorithm [default: the curve's own]
    #[arg(long, value_name = "A", value_parser = one_of(SignatureAlgorithm::ALL))]
    algorithm: Option<SignatureAlgorithm>,
    /// The hash function [default: the key's own, or by its size]
    #[arg(long, value_name = "H", value_parser = hash)]
    hash: Option<Hash>,
    /// ECDSA's s is below n/2, as Bitcoin and Ethereum require
    #[arg(long)]
    low_s: bool,
    /// The context of an EdDSA signature: text, or hex:...
    #[arg(long, value_name = "TEXT", value_parser = text_or_hex)]
    context: Option<Box<[u8]>>,
    /// Use Ed25519ph or Ed448ph, as --prehashed also does
    #[arg(long)]
    ph: bool,
    /// RSA's padding [default: pss to sign, detected to verify]
    #[arg(long, value_parser = one_of(RsaPadding::ALL))]
    padding: Option<RsaPadding>,
    /// The bytes of PSS's salt [default: the digest's length to sign, detected to verify]
    #[arg(long, value_name = "N")]
    salt_length: Option<usize>,
}

impl SignatureOptions {
    pub fn signing(&self) -> Signing<'_> {
        let mut options = Signing::default();
        options.algorithm = self.algorithm;
        (options.hash, options.low_s) = (self.hash, self.low_s);
        (options.context, options.ph) = (self.context(), self.ph);
        (options.padding, options.salt_length) = (self.padding, self.salt_length);
        options
    }

    pub fn verifying(&self, policy: Policy) -> Verifying<'_> {
        let mut options = Verifying::default();
        (options.policy, options.algorithm) = (policy, self.algorithm);
        (options.hash, options.low_s) = (self.hash, self.low_s);
        (options.context, options.ph) = (self.context(), self.ph);
        (options.padding, options.salt_length) = (self.padding, self.salt_length);
        options
    }

    fn context(&self) -> &[u8] {
        self.context.as_deref().unwrap_or_default()
    }
}

fn text_or_hex(text: &str) -> ovalis_keys::Result<Box<[u8]>> {
    Ok(match text.strip_prefix("hex:") {
        Some(digits) => ovalis_keys::armor::from_hex(digits)?.as_slice().into(),
        None => text.as_bytes().into(),
    })
}
