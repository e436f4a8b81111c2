use anyhow::{Result, bail, ensure};
use ovalis::kdf::{self, Derivation, Kdf};
use ovalis::{Hash, Policy};
use ovalis_keys::Buffer;

use crate::context::Context;
use crate::input::Input;
use crate::options::{CurveOption, hash};
use crate::output::{BinaryOutput, Content};

const EXAMPLES: &str = "\
Examples:
  ovalis derive --key private.pem --peer theirs.pem --kdf hkdf --length 32
  ovalis derive --key private.pem --ephemeral once.pem --peer theirs.pem --peer-ephemeral theirs-once.pem";

const JAVA_CARD: &str = "java-card";

/// Agree on a shared secret
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Your private key
    #[arg(long)]
    key: Input,
    /// The other party's public key
    #[arg(long, value_name = "KEY")]
    peer: Input,
    #[command(flatten)]
    curve: CurveOption,
    /// Multiply by the cofactor, as SP 800-56A does, and MQV always
    #[arg(long)]
    cofactor: bool,
    /// Your ephemeral private key, for MQV
    #[arg(long, value_name = "KEY", requires = "peer_ephemeral")]
    ephemeral: Option<Input>,
    /// The other party's ephemeral public key, for MQV
    #[arg(long, value_name = "KEY", requires = "ephemeral")]
    peer_ephemeral: Option<Input>,
    #[command(flatten)]
    kdf: KdfOptions,
    #[command(flatten)]
    output: BinaryOutput,
}

#[derive(clap::Args)]
struct KdfOptions {
    /// x963, sp800-56c, sp800-56c-hmac, hkdf, kdf1, or java-card for SHA-1 of the secret
    #[arg(long, value_name = "K")]
    kdf: Option<String>,
    /// The KDF's hash function [default: sha256]
    #[arg(long, value_name = "H", requires = "kdf", value_parser = hash)]
    hash: Option<Hash>,
    /// How many bytes the KDF gives [default: one digest]
    #[arg(long, value_name = "N", requires = "kdf", value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    length: Option<u32>,
    /// The KDF's info
    #[arg(long, value_name = "FILE", requires = "kdf")]
    info: Option<Input>,
    /// The KDF's salt
    #[arg(long, value_name = "FILE", requires = "kdf")]
    salt: Option<Input>,
}

impl KdfOptions {
    fn apply(&self, secret: Buffer, policy: Policy) -> Result<Buffer> {
        let Some(name) = &self.kdf else { return Ok(secret) };
        if name.eq_ignore_ascii_case(JAVA_CARD) {
            let Self { hash, length, info, salt, .. } = self;
            let is_plain = hash.is_none() && length.is_none() && info.is_none() && salt.is_none();
            ensure!(is_plain, "--kdf {JAVA_CARD} takes no --hash, --length, --info or --salt");
            return Ok(kdf::java_card(&secret, policy)?.to_vec().into());
        }
        let Some(&kdf) = Kdf::ALL.iter().find(|kdf| kdf.name().eq_ignore_ascii_case(name)) else {
            let names: Vec<_> = Kdf::ALL.iter().map(|kdf| kdf.name()).collect();
            bail!("unknown KDF \"{name}\"; choose from {}, {JAVA_CARD}", names.join(", "));
        };
        let hash = self.hash.unwrap_or(Hash::SHA256);
        let info = Input::read_if_given(self.info.as_ref())?;
        let salt = Input::read_if_given(self.salt.as_ref())?;
        let mut key = Buffer::new(vec![0; self.length.map_or(hash.output_len(), |n| n as usize)]);
        let derivation = Derivation::new(kdf, hash).with_info(&info).with_salt(&salt);
        derivation.with_policy(policy).derive(&secret, &mut key)?;
        Ok(key)
    }
}

pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    let key = context.private_key(&arguments.key, arguments.curve.load()?.as_ref())?;
    let algorithm = key.algorithm();
    let peer = context.public_key(&arguments.peer, algorithm.curve())?;
    let secret = match (&arguments.ephemeral, &arguments.peer_ephemeral) {
        (Some(ours), Some(theirs)) => {
            let ours = context.private_key(ours, algorithm.curve())?;
            key.derive_mqv(&ours, &peer, &context.public_key(theirs, algorithm.curve())?)?
        }
        _ if arguments.cofactor => key.derive_cofactor(&peer)?,
        _ => key.derive(&peer)?,
    };
    arguments.output.bytes(&arguments.kdf.apply(secret, context.policy())?, Content::Secret)
}
