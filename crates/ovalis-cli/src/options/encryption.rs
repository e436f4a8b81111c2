//! What `encrypt` and `decrypt` must be told alike.

use std::ffi::OsString;

use anyhow::Result;
use ovalis_keys::{Algorithm, Bare, Inputs, Restrictions, Scheme};

use crate::context::Context;
use crate::input::Input;

#[derive(clap::Args)]
#[group(skip)]
pub struct EncryptionOptions {
    /// A name from `ovalis schemes`, or a dialect file [default: modern; for RSA, oaep]
    #[arg(long, value_name = "S")]
    scheme: Option<OsString>,
    /// Extra input to the KDF
    #[arg(long, value_name = "FILE")]
    info: Option<Input>,
    /// Extra input to the tag: the label, or associated data
    #[arg(long, value_name = "FILE")]
    label: Option<Input>,
    /// HKDF's salt, in an ECIES dialect that uses HKDF
    #[arg(long, value_name = "FILE")]
    salt: Option<Input>,
    /// The IV, which an ECIES dialect needs if it neither sends nor derives one
    #[arg(long, value_name = "FILE")]
    iv: Option<Input>,
    /// Tink's key id
    #[arg(long, value_name = "N")]
    key_id: Option<u32>,
    /// HPKE's pre-shared key
    #[arg(long, value_name = "FILE", requires = "psk_id")]
    psk: Option<Input>,
    /// The id of the pre-shared key
    #[arg(long, value_name = "FILE", requires = "psk")]
    psk_id: Option<Input>,
    /// The sender's key, for HPKE's Auth modes
    #[arg(long, value_name = "KEY")]
    sender: Option<Input>,
}

impl EncryptionOptions {
    /// Whether the scheme is to be found by trial.
    pub fn is_auto(&self) -> bool {
        self.scheme.as_ref().is_some_and(|name| name.eq_ignore_ascii_case("auto"))
    }

    pub fn scheme(&self, algorithm: &Algorithm, restrictions: Restrictions) -> Result<Scheme> {
        self.scheme.as_ref().map_or(Ok(Scheme::default_under(algorithm, restrictions)), load_scheme)
    }

    /// Reads the inputs, and lends them to `work`. `sender_is` says what a bare `--sender` is.
    pub fn with_inputs<T>(
        &self,
        context: &Context,
        algorithm: &Algorithm,
        sender_is: Bare,
        work: impl FnOnce(&Inputs) -> Result<T>,
    ) -> Result<T> {
        let read = |input: &Option<Input>| Input::read_if_given(input.as_ref());
        let (info, label, salt) = (read(&self.info)?, read(&self.label)?, read(&self.salt)?);
        let (iv, psk, psk_id) = (read(&self.iv)?, read(&self.psk)?, read(&self.psk_id)?);
        let read_key = |key| context.key(key, algorithm.curve(), sender_is);
        let sender = self.sender.as_ref().map(read_key).transpose()?;

        let mut inputs = Inputs::default();
        (inputs.info, inputs.label, inputs.salt, inputs.iv) = (&info, &label, &salt, &iv);
        inputs.key_id = self.key_id;
        inputs.psk = self.psk.is_some().then_some((&psk, &psk_id));
        inputs.sender = sender.as_ref().map(|found| &found.key);
        work(&inputs)
    }
}

/// The scheme that `--scheme` gives. A name wins over a file of that name.
pub fn load_scheme(argument: &OsString) -> Result<Scheme> {
    let (name, input) = (argument.to_string_lossy(), Input::from(argument.clone()));
    let is_name = matches!(&input, Input::File(path) if !path.exists() && !name.contains('/'));
    match Scheme::named(&name) {
        Err(_) if !is_name || name.ends_with(".toml") => input.parse(Scheme::from_dialect_file),
        named => Ok(named?),
    }
}
