//! Key agreement.

use ovalis::xdh;

use crate::arguments::{Output, required};
use crate::curve::{Curve, Family};
use crate::guard::guard_secrets;
use crate::object::Object;
use crate::private_key::PrivateKey;
use crate::public_key::PublicKey;
use crate::status::{Result, Status, borrowed};
use crate::terms::Use;

/// What the primitives share. `ec` is the one for a Weierstrass curve.
fn derive(
    key: Option<&PrivateKey>,
    peer: Option<&PublicKey>,
    out: Output,
    ec: impl FnOnce(&Curve, &PrivateKey, &PublicKey, &Output) -> Result,
) -> Result {
    let (key, peer) = (required(key)?, required(peer)?);
    let curve = key.curve()?;
    key.terms()?.allow(Use::Derive)?;
    peer.terms()?.allow(Use::DeriveAsPeer)?;
    out.require(curve.domain().field_bytes())?;
    match curve.family() {
        Family::Xdh(_) => out.put(&key.get::<xdh::SecretKey>()?.derive(peer.get()?)?),
        _ => ec(curve, key, peer, &out),
    }
}

/// ECDH, X25519 or X448. The secret is as long as a field element; pass it through a KDF.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_derive(
    key: Option<&PrivateKey>,
    peer: Option<&PublicKey>,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard_secrets(|| {
        // SAFETY: the contract.
        derive(
            key,
            peer,
            unsafe { Output::new(out, out_size, out_len)? },
            |curve, key, peer, out| {
                with_ec!(curve, |c| out.put(borrowed(&mut key.ec(c)?.derive(peer.ec(c)?.key()))?))
            },
        )
    })
}

/// The same with the cofactor, as in SP 800-56A. X25519 and X448 always have it.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_derive_cofactor(
    key: Option<&PrivateKey>,
    peer: Option<&PublicKey>,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard_secrets(|| {
        // SAFETY: the contract.
        derive(
            key,
            peer,
            unsafe { Output::new(out, out_size, out_len)? },
            |curve, key, peer, out| {
                with_ec!(curve, |c| out
                    .put(borrowed(&mut key.ec(c)?.derive_cofactor(peer.ec(c)?.key()))?))
            },
        )
    })
}

/// ECMQV. In the one-pass scheme the responder's static key stands in for its ephemeral one.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ovalis_derive_mqv(
    key: Option<&PrivateKey>,
    ephemeral: Option<&PrivateKey>,
    peer: Option<&PublicKey>,
    peer_ephemeral: Option<&PublicKey>,
    out: *mut u8,
    out_size: usize,
    out_len: *mut usize,
) -> Status {
    guard_secrets(|| {
        // SAFETY: the contract.
        let out = unsafe { Output::new(out, out_size, out_len)? };
        let (key, ephemeral) = (required(key)?, required(ephemeral)?);
        let (peer, peer_ephemeral) = (required(peer)?, required(peer_ephemeral)?);
        let curve = key.curve()?;
        for (ours, theirs) in [(key, peer), (ephemeral, peer_ephemeral)] {
            ours.terms()?.allow(Use::Mqv)?;
            theirs.terms()?.allow(Use::MqvAsPeer)?;
        }
        out.require(curve.domain().field_bytes())?;
        with_ec!(curve, |c| {
            let (peer, peer_ephemeral) = (peer.ec(c)?.key(), peer_ephemeral.ec(c)?.key());
            out.put(&key.ec(c)?.derive_mqv(ephemeral.ec(c)?, peer, peer_ephemeral)?)
        })
    })
}
