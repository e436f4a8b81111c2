//! The options that every command takes, and reading keys and curves under them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context as _, Result};
use ovalis::{Curve, Policy};
use ovalis_keys::{Algorithm, Bare, Buffer, Error, Found, PrivateKey, PublicKey, Reader, Scheme};

use crate::input::Input;
use crate::password::{self, PasswordFile};
use crate::report::warn;

#[derive(clap::Args)]
pub struct Context {
    /// Allow making and accepting what is weak: less than 112 bits of strength, SHA-1 or triple DES
    #[arg(long, global = true, display_order = 900)]
    legacy: bool,
    /// Take the password or PIN from the first line of this file, and not from a prompt
    #[arg(long, global = true, value_name = "FILE", display_order = 901)]
    password_file: Option<PasswordFile>,
    /// The password that was last tried on a key.
    #[arg(skip)]
    last_password: Arc<Mutex<Option<Buffer>>>,
}

impl Context {
    pub fn policy(&self) -> Policy {
        if self.legacy { Policy::Legacy } else { Policy::Modern }
    }

    /// Gives `read` the input, and a reader for keys on the curve that asks for their password.
    pub fn parse<T>(
        &self,
        input: &Input,
        curve: Option<&Curve>,
        read: impl Fn(&Reader, &[u8]) -> ovalis_keys::Result<T>,
    ) -> Result<T> {
        let reader = |known: Option<Buffer>| {
            let (file, last) = (self.password_file.clone(), self.last_password.clone());
            Reader::new().with_curve(curve.cloned()).with_password_source(move || {
                let ask = || password::ask(file.as_ref(), "Password of the key");
                let password = known.clone().map_or_else(ask, |known| Ok(Some(known)));
                let unread = |cause| Error::Unsuitable(format!("no password: {cause:#}"));
                let password = password.map_err(unread)?.ok_or(Error::NeedsPassword)?;
                last.lock().iter_mut().for_each(|last| **last = Some(password.clone()));
                Ok(password)
            })
        };
        input.parse(|bytes| match read(&reader(None), bytes) {
            // OpenSSL may have locked the key with this very file.
            Err(Error::WrongPassword)
                if let Some(theirs) =
                    self.password_file().and_then(PasswordFile::as_openssl_reads_it) =>
            {
                read(&reader(Some(theirs)), bytes)
            }
            Err(Error::WrongPassword)
                if self.last_password().is_some_and(|last| last.is_empty()) =>
            {
                Err(Error::Unsuitable("the password is empty, and does not open it".into()))
            }
            other => other,
        })
    }

    /// The password that opened the last encrypted key.
    pub fn last_password(&self) -> Option<Buffer> {
        self.last_password.lock().ok()?.clone()
    }

    pub fn password_file(&self) -> Option<&PasswordFile> {
        self.password_file.as_ref()
    }

    /// A key of either kind, and how it was stored.
    pub fn key(&self, input: &Input, curve: Option<&Curve>, bare: Bare) -> Result<Found> {
        self.parse(input, curve, |reader, bytes| reader.key(bytes, bare))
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

    /// For decrypting, which works on what is weak without `--legacy`.
    pub fn warn_if_legacy(&self, algorithm: Option<&Algorithm>, scheme: &Scheme) {
        if self.legacy {
            return;
        }
        if let Some(algorithm) = algorithm.filter(|algorithm| algorithm.is_legacy()) {
            warn(format_args!(
                "{algorithm} is legacy: it has {} bits of strength",
                algorithm.strength()
            ));
        }
        if let Err(weakness) = scheme.check_policy(Policy::Modern) {
            warn(format_args!("the scheme is legacy: {weakness}"));
        }
    }
}

/// Ovalis's folder among the user's data: `$XDG_DATA_HOME/ovalis`, or `%APPDATA%\ovalis` on Windows.
pub fn data_folder() -> Result<PathBuf> {
    use etcetera::BaseStrategy;

    let folders = etcetera::choose_base_strategy().context("no data folder; set HOME")?;
    Ok(folders.data_dir().join("ovalis"))
}
