//! The options that every command takes, and reading keys and curves under them.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use ovalis::{Curve, Hash, Policy};
use ovalis_keys::{Algorithm, Bare, Found, PrivateKey, PublicKey, Reader, Scheme};

use crate::input::Input;
use crate::password::{self, PasswordFile};
use crate::report::warn;

#[derive(clap::Args)]
pub struct Context {
    /// Allow making what is weak: less than 112 bits of strength, SHA-1 or triple DES
    #[arg(long, global = true, display_order = 900)]
    legacy: bool,
    /// Take the password or PIN from the first line of this file, and not from a prompt
    #[arg(long, global = true, value_name = "FILE", display_order = 901)]
    password_file: Option<PasswordFile>,
}

impl Context {
    pub fn policy(&self) -> Policy {
        if self.legacy { Policy::Legacy } else { Policy::Modern }
    }

    /// A reader for keys on the curve, if one is given.
    pub fn reader(&self, curve: Option<&Curve>) -> Reader {
        let file = self.password_file.clone();
        Reader::new().with_curve(curve.cloned()).with_password_source(move || {
            let password = password::ask(file.as_ref(), "Password of the key");
            let unread = |cause| ovalis_keys::Error::Unsuitable(format!("no password: {cause:#}"));
            password.map_err(unread)?.ok_or(ovalis_keys::Error::NeedsPassword)
        })
    }

    /// The same, but only `--password-file` opens an encrypted key.
    pub fn reader_without_prompt(&self, curve: Option<&Curve>) -> Reader {
        match self.password_file {
            Some(_) => self.reader(curve),
            None => Reader::new().with_curve(curve.cloned()),
        }
    }

    pub fn password_file(&self) -> Option<&PasswordFile> {
        self.password_file.as_ref()
    }

    /// A key of either kind, and how it was stored.
    pub fn key(&self, input: &Input, curve: Option<&Curve>, bare: Bare) -> Result<Found> {
        input.parse(|bytes| self.reader(curve).key(bytes, bare))
    }

    /// A private key, under the policy.
    pub fn private_key(&self, input: &Input, curve: Option<&Curve>) -> Result<PrivateKey> {
        self.require_private(input, self.key(input, curve, Bare::Private)?)
    }

    /// The private key that was found in `input`, under the policy.
    pub fn require_private(&self, input: &Input, found: Found) -> Result<PrivateKey> {
        let key = found.key.into_private().with_context(|| input.to_string())?;
        Ok(key.with_policy(self.policy()))
    }

    /// A public key, or the public half of a private key file.
    pub fn public_key(&self, input: &Input, curve: Option<&Curve>) -> Result<PublicKey> {
        Ok(self.key(input, curve, Bare::Public)?.key.public_key()?)
    }

    /// For operations that work on weak keys and hash functions without `--legacy`.
    pub fn warn_if_legacy(&self, algorithm: &Algorithm, hash: Option<Hash>) {
        if self.legacy {
            return;
        }
        if algorithm.is_legacy() {
            warn(format_args!(
                "{algorithm} is legacy: it has {} bits of strength",
                algorithm.strength()
            ));
        }
        if let Some(hash) = hash.filter(|hash| hash.is_legacy()) {
            warn(format_args!("{hash} is legacy: collisions can be made"));
        }
    }

    /// The same for decrypting.
    pub fn warn_if_legacy_scheme(&self, scheme: &Scheme) {
        if let (false, Err(weakness)) = (self.legacy, scheme.check_policy(Policy::Modern)) {
            warn(format_args!("the scheme is legacy: {weakness}"));
        }
    }
}

/// Ovalis's folder among the user's data: `$XDG_DATA_HOME/ovalis` on Linux.
pub fn data_folder() -> Result<PathBuf> {
    use etcetera::BaseStrategy;

    let folders = etcetera::choose_base_strategy().context("no data folder; set HOME")?;
    Ok(folders.data_dir().join("ovalis"))
}
