//! `verify.c` and `whole.c` in Rust, as small as `docs/embedded.md` makes them. Only `run` is
//! exported, so the optimiser sees the whole program.

// On a host, as in `cargo build --workspace`, the crate is empty.
#![cfg(target_os = "none")]
#![no_std]

use ovalis::catalog::fixed::P256;
use ovalis::ecdsa::{Nonce, Signature};
use ovalis::{Hash, PublicKey, SecretKey};

// From vectors.c.
unsafe extern "C" {
    safe static SECRET: [u8; 32];
    safe static PUBLIC: [u8; 65];
    safe static DIGEST: [u8; 32];
    safe static SIGNATURE: [u8; 64];
    safe static OURS: [u8; 32];
    safe static THEIRS: [u8; 65];
    safe static SHARED: [u8; 32];
}

fn verify() -> Option<bool> {
    let key = PublicKey::from_sec1_uncompressed(P256, &PUBLIC).ok()?;
    let signature = Signature::from_raw(P256, &SIGNATURE).ok()?;
    key.verify_prehashed(&DIGEST, &signature).ok()?;
    Some(key.verify_prehashed(&DIGEST[..31], &signature).is_err())
}

fn whole() -> Option<bool> {
    let key = SecretKey::from_bytes(P256, &SECRET).ok()?;
    let public = key.public_key().ok()?;
    let made = key.sign_with(Hash::SHA256, b"sample", Nonce::deterministic()).ok()?;
    let signature = Signature::from_raw(P256, &SIGNATURE).ok()?;
    let verify = |message| public.verify_prehashed(&Hash::SHA256.digest(message), &signature);
    let peer = PublicKey::from_sec1_uncompressed(P256, &THEIRS).ok()?;
    Some(
        *public.to_sec1() == PUBLIC
            && *made.to_raw() == SIGNATURE
            && verify(b"sample").is_ok()
            && verify(b"sampl").is_err()
            && *SecretKey::from_bytes(P256, &OURS).ok()?.derive(&peer).ok()? == SHARED,
    )
}

#[unsafe(no_mangle)]
extern "C" fn run() -> bool {
    (if cfg!(feature = "whole") { whole() } else { verify() }) == Some(true)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
