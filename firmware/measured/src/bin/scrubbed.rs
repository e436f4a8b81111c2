//! X25519 by a caller that has its own frame wiped too, for the trace check.

#![no_std]
#![no_main]

use ovalis::xdh::{Algorithm, PublicKey, SecretKey};
use ovalis_measured::{operation, put};

operation!(keygen(out: 32, secret: 32) {
    ovalis::scrubbed(|| {
        put(out, &SecretKey::from_bytes(Algorithm::X25519, secret).ok()?.public_key().ok()?.to_bytes())
    })
});

operation!(derive(out: 32, secret: 32, peer: 32) {
    let peer = PublicKey::from_bytes(Algorithm::X25519, peer).ok()?;
    ovalis::scrubbed(|| put(out, &SecretKey::from_bytes(Algorithm::X25519, secret).ok()?.derive(&peer).ok()?))
});
