//! How `key` and `keygen` write a key.

use anyhow::{Result, ensure};
use ovalis_keys::{Encoding, Format};

use super::one_of;
use crate::context::Context;
use crate::password::{self, PasswordFile};

#[derive(clap::Args)]
pub struct EncodingOptions {
    /// The format to write
    #[arg(long, default_value = "pem", value_parser = one_of(Format::ALL))]
    format: Format,
    /// Compress the point
    #[arg(long)]
    compressed: bool,
    /// Write the curve's numbers, and not its OID
    #[arg(long)]
    explicit: bool,
    /// Protect a private key with a password (pem, der and ssh)
    #[arg(long)]
    pub encrypt: bool,
    /// The name of the array or class (c, rust and javacard)
    #[arg(long)]
    name: Option<String>,
}

impl EncodingOptions {
    /// With a `password`, a private key is encrypted whether or not `--encrypt` says so.
    pub fn resolve(&self, password: Option<&PasswordFile>, context: &Context) -> Result<Encoding> {
        let mut encoding = Encoding::new(self.format);
        encoding.compressed = self.compressed;
        encoding.explicit = self.explicit;
        encoding.name.clone_from(&self.name);
        if self.encrypt || password.is_some() {
            ensure!(self.format.takes_password(), "only pem, der and ssh can have a password");
            encoding.password = Some(password::choose(password.or(context.password_file()))?);
        }
        Ok(encoding)
    }
}
