//! Ed25519: RFC 8032, 7.1, test 3.

#![no_std]
#![no_main]

use hex_literal::hex;
use ovalis::eddsa::{Algorithm, PublicKey, SecretKey, Signature};
use ovalis_images::{check, entry, run};

const SECRET: [u8; 32] = hex!("c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7");
const PUBLIC: [u8; 32] = hex!("fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025");
const MESSAGE: [u8; 2] = hex!("af82");
const SIGNATURE: [u8; 64] = hex!(
    "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac"
    "18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a"
);

#[entry]
fn main() -> ! {
    run(|| {
        let key = SecretKey::from_bytes(Algorithm::ED25519, &SECRET)?;
        check(c"the public key", *key.public_key().to_bytes() == PUBLIC);
        check(c"the signature", *key.sign(&MESSAGE)?.to_bytes() == SIGNATURE);

        let public = PublicKey::from_bytes(Algorithm::ED25519, &PUBLIC)?;
        let signature = Signature::from_bytes(&SIGNATURE)?;
        check(c"a signature on another message", public.verify(b"", &signature).is_err());
        public.verify(&MESSAGE, &signature)
    })
}
