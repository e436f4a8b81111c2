//! Key agreement.

use ovalis::front::Algorithm;
use ovalis::xdh;

use crate::arguments::{Output, required};
use crate::guard::guard_secrets;
use crate::object::Object;
use crate::private_key::PrivateKey;
use crate::public_key::PublicKey;
use crate::status::{Result, Status};

/// Both kinds of key agreement. It is inlined, so that a program links the cofactor variant only if
/// it calls that.
#[inline(always)]
pub fn derive(
    key: Option<&PrivateKey>,
    peer: Option<&PublicKey>,
    cofactor: bool,
    out: Output,
) -> Result {
    let (key, peer) = (required(key)?, required(peer)?);
    let curve = key.curve()?;
    out.require(curve.domain().field_bytes())?;
    if let Algorithm::Xdh(_) = curve.algorithm() {
        let ours = key.front(key.get::<xdh::SecretKey>()?)?;
        return ours.derive(&peer.front(peer.get()?)?, cofactor, |secret| out.put(secret))?;
    }
    with_ec!(curve, |c| key.ec(c)?.derive(&peer.ec(c)?, cofactor, |secret| out.put(secret))?)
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
    // SAFETY: the contract.
    guard_secrets(|| derive(key, peer, false, unsafe { Output::new(out, out_size, out_len)? }))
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
    // SAFETY: the contract.
    guard_secrets(|| derive(key, peer, true, unsafe { Output::new(out, out_size, out_len)? }))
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
        out.require(curve.domain().field_bytes())?;
        with_ec!(curve, |c| {
            let (ephemeral, theirs) = (&ephemeral.ec(c)?, &peer_ephemeral.ec(c)?);
            key.ec(c)?.derive_mqv(ephemeral, &peer.ec(c)?, theirs, |secret| out.put(secret))?
        })
    })
}
