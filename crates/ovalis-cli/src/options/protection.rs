//! What a key that is read and written again may lose on the way.

use ovalis_keys::{Encoding, Found, Key, Restrictions};

use crate::context::Context;

#[derive(clap::Args)]
#[group(skip)]
pub struct ProtectionOptions {
    /// Write a private key without the password that it came with
    #[arg(long)]
    pub no_password: bool,
    /// Drop the key's own restrictions: its PSS parameters, alg, use and key_ops
    #[arg(long)]
    unrestricted: bool,
}

impl ProtectionOptions {
    /// The key to write. One that came locked gets the same password, unless it has a new one.
    pub fn apply(&self, found: Found, encoding: &mut Encoding, context: &Context) -> Key {
        encoding.no_password = self.no_password;
        let is_locked = found.encrypted && matches!(found.key, Key::Private(_));
        if is_locked && !self.no_password && encoding.format.takes_password() {
            encoding.password = encoding.password.take().or_else(|| context.last_password());
        }
        if self.unrestricted {
            found.key.with_restrictions(Restrictions::default())
        } else {
            found.key
        }
    }
}
