//! libsecp256k1 through its C interface. Its Rust wrapper re-randomises on every signature, which
//! doubles the time.

use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};

use ovalis::Hash;
use secp256k1_sys::*;

use crate::contender::{Contender, Setup};

unsafe extern "C" fn copy_x(out: *mut u8, x: *const u8, _: *const u8, _: *mut c_void) -> c_int {
    // SAFETY: the library passes two buffers of 32 bytes.
    unsafe { ptr::copy_nonoverlapping(x, out, 32) };
    1
}

pub fn open(setup: &Setup) -> Option<Contender> {
    let secret: [u8; 32] = *setup.secret_key.as_array().filter(|_| setup.name == "secp256k1")?;
    // SAFETY: the context is never freed, and every buffer has the length that the library
    // documents: 32 bytes for secrets and digests, and 64 for signatures.
    unsafe {
        let context: NonNull<Context> =
            secp256k1_context_create(SECP256K1_START_SIGN | SECP256K1_START_VERIFY);
        let context = context.as_ptr();
        let parse = move |bytes: &[u8]| {
            let mut key = PublicKey::new();
            (secp256k1_ec_pubkey_parse(context, &mut key, bytes.as_ptr(), bytes.len()) == 1)
                .then_some(key)
        };
        let sign = move |message: &[u8]| {
            let (digest, mut pair, mut out) =
                (Hash::SHA256.digest(message), Signature::new(), [0; 64]);
            let done = secp256k1_ecdsa_sign(
                context,
                &mut pair,
                digest.as_ptr(),
                secret.as_ptr(),
                None,
                ptr::null(),
            );
            (done & secp256k1_ecdsa_signature_serialize_compact(context, out.as_mut_ptr(), &pair)
                == 1)
                .then_some(out)
        };
        let verify = move |key: &[u8], message: &[u8], signature: &[u8]| {
            let (digest, mut pair) = (Hash::SHA256.digest(message), Signature::new());
            let parsed = secp256k1_ecdsa_signature_parse_compact(
                context,
                &mut pair,
                signature.as_array::<64>()?.as_ptr(),
            );
            (parsed & secp256k1_ecdsa_verify(context, &pair, digest.as_ptr(), &parse(key)?) == 1)
                .then_some(())
        };
        let derive = move |peer: &[u8]| {
            let mut out = [0; 32];
            let done = secp256k1_ecdh(
                context,
                out.as_mut_ptr(),
                &parse(peer)?,
                secret.as_ptr(),
                Some(copy_x),
                ptr::null_mut(),
            );
            (done == 1).then_some(out)
        };
        Some(Contender::default().signs(sign).verifies(verify).derives(derive))
    }
}
