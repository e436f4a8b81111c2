//! crrl.

use ovalis::Hash;

use crate::contender::{Contender, Setup};

macro_rules! ec {
    ($curve:ident, $setup:expr) => {{
        use crrl::$curve::{PrivateKey, PublicKey, Scalar};
        let key = PrivateKey::decode(&$setup.secret_key)?;
        let scalar = Scalar::decode(&$setup.secret_key.iter().rev().copied().collect::<Vec<u8>>())?;
        Contender::default()
            .signs(move |message| Some(key.sign_hash(&Hash::SHA256.digest(message), &[])))
            .verifies(|key, message, signature| {
                PublicKey::decode(key)?
                    .verify_hash(signature, &Hash::SHA256.digest(message))
                    .then_some(())
            })
            .derives(move |peer| {
                (PublicKey::decode(peer)?.point * scalar)
                    .encode_compressed()
                    .last_chunk::<32>()
                    .copied()
            })
    }};
}

macro_rules! eddsa {
    ($curve:ident, $setup:expr) => {{
        use crrl::$curve::{PrivateKey, PublicKey};
        let key = PrivateKey::from_seed(&$setup.secret_key);
        Contender::default().signs(move |message| Some(key.sign_raw(message))).verifies(
            |key, message, signature| {
                PublicKey::decode(key)?.verify_raw(signature, message).then_some(())
            },
        )
    }};
}

fn xdh<const N: usize>(
    setup: &Setup,
    function: fn(&[u8; N], &[u8; N]) -> [u8; N],
) -> Option<Contender> {
    let scalar = *setup.secret_key.as_array()?;
    Some(Contender::default().derives(move |peer| Some(function(peer.as_array()?, &scalar))))
}

pub fn open(setup: &Setup) -> Option<Contender> {
    match setup.name {
        "secp256r1" => Some(ec!(p256, setup)),
        "secp256k1" => Some(ec!(secp256k1, setup)),
        "Ed25519" => Some(eddsa!(ed25519, setup)),
        "Ed448" => Some(eddsa!(ed448, setup)),
        "X25519" => xdh(setup, crrl::x25519::x25519),
        "X448" => xdh(setup, crrl::x448::x448),
        _ => None,
    }
}
