//! The peers that are built for x86-64 alone.

mod crrl;
mod crypto_mb;
mod dalek;
mod graviola;
mod libsecp256k1;
mod ring;
mod rustcrypto;

use super::native;
use crate::contender::{Batcher, Contender, Setup};

/// The one peer with batch calls, if it has the algorithm on this processor. It needs IFMA.
pub fn crypto_mb(setup: &Setup) -> Option<(&'static str, Batcher)> {
    if crate::ifma::is_masked() {
        return None;
    }
    Some(("crypto_mb", crypto_mb::open(setup)?))
}

pub fn all(setup: &Setup) -> Vec<(&'static str, Option<Contender>)> {
    let crates = [
        ("crrl", crrl::open(setup)),
        ("dalek", dalek::open(setup)),
        ("graviola", graviola::open(setup)),
        ("libsecp256k1", libsecp256k1::open(setup)),
        ("ring", ring::open(setup)),
        ("RustCrypto", rustcrypto::open(setup)),
    ];
    native::loaded(setup).into_iter().chain(crates).collect()
}

/// PKCS#8 for a P-256 or P-384 key pair, which is the only form that some peers read.
fn pkcs8(setup: &Setup) -> Option<Vec<u8>> {
    let curve: &[u8] = match setup.name {
        "secp256r1" => &[0x2a, 0x86, 0x48, 0xce, 0x3d, 3, 1, 7],
        "secp384r1" => &[0x2b, 0x81, 4, 0, 0x22],
        _ => return None,
    };
    let algorithm = element(
        0x30,
        &[&element(6, &[&[0x2a, 0x86, 0x48, 0xce, 0x3d, 2, 1]]), &element(6, &[curve])],
    );
    let public = element(0xa1, &[&element(3, &[&[0], &setup.public_key])]);
    let key = element(0x30, &[&[2, 1, 1], &element(4, &[&setup.secret_key]), &public]);
    Some(element(0x30, &[&[2, 1, 0], &algorithm, &element(4, &[&key])]))
}

/// A DER element of less than 256 bytes.
fn element(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let long_form = (body.len() >= 0x80).then_some(0x81);
    [tag].into_iter().chain(long_form).chain([body.len() as u8]).chain(body).collect()
}
