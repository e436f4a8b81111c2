//! The hashes and ciphers that protocols need.

use cbc::cipher::{Block, BlockCipherEncrypt, BlockModeEncrypt, KeyInit, KeyIvInit};
use hmac::Mac;
use ovalis::Hash;

use super::applet::{Applet, Request, confirm, random};
use crate::Result;

const HASH: u8 = 0x30;
const AES: u8 = 0x31;
const TRIPLE_DES: u8 = 0x32;
const AES_MAC: u8 = 0x33;
const HMAC: u8 = 0x34;
const RANDOM: u8 = 0x35;

/// The length of the key, which is the start of the message itself.
const KEY_LEN: usize = 16;

/// Lengths of message: whole blocks that fit one APDU.
pub const LENGTHS: [usize; 2] = [64, 240];

/// The host's result for a message.
type Oracle = fn(&[u8]) -> Vec<u8>;

#[derive(Clone, Copy)]
pub struct SymmetricTest {
    pub name: &'static str,
    operation: u8,
    /// Java Card's number for the algorithm.
    algorithm: u8,
    expected: Option<Oracle>,
}

const fn test(name: &'static str, codes: [u8; 2], expected: Oracle) -> SymmetricTest {
    SymmetricTest { name, operation: codes[0], algorithm: codes[1], expected: Some(expected) }
}

pub const ALL: [SymmetricTest; 9] = [
    test("sha1", [HASH, 1], |message| Hash::SHA1.digest(message).to_vec()),
    test("sha256", [HASH, 4], |message| Hash::SHA256.digest(message).to_vec()),
    test("sha384", [HASH, 5], |message| Hash::SHA384.digest(message).to_vec()),
    test("sha512", [HASH, 6], |message| Hash::SHA512.digest(message).to_vec()),
    test("aes", [AES, 13], encrypt::<aes::Aes128>),
    test("aes-mac", [AES_MAC, 18], |m| encrypt::<aes::Aes128>(m).split_off(m.len() - 16)),
    test("triple-des", [TRIPLE_DES, 1], encrypt::<des::TdesEde2>),
    test("hmac-sha256", [HMAC, 4], hmac_sha256),
    SymmetricTest { name: "random", operation: RANDOM, algorithm: 2, expected: None },
];

impl SymmetricTest {
    pub fn run(self, applet: &mut Applet, len: usize) -> Result<Request> {
        let message = random(len)?;
        let request = Request::new(self.operation, self.algorithm, &[&message]);
        if let Some(expected) = self.expected {
            return applet.expect(request, &expected(&message));
        }
        // Randomness cannot be confirmed. This finds only a generator that is stuck.
        let (first, second) = (applet.run(&request)?, applet.run(&request)?);
        let varies = first.iter().any(|byte| *byte != first[0]);
        confirm(first.len() == len && varies && first != second).map(|()| request)
    }
}

/// CBC from a zero IV.
fn encrypt<C: BlockCipherEncrypt + KeyInit>(message: &[u8]) -> Vec<u8> {
    let mut mode =
        cbc::Encryptor::<C>::new_from_slices(&message[..KEY_LEN], &Block::<C>::default())
            .expect("both ciphers have 16-byte keys");
    let mut text = message.to_vec();
    mode.encrypt_blocks(Block::<C>::slice_as_chunks_mut(&mut text).0);
    text
}

fn hmac_sha256(message: &[u8]) -> Vec<u8> {
    let mac = hmac::Hmac::<sha2::Sha256>::new_from_slice(&message[..KEY_LEN]);
    mac.expect("HMAC takes any key").chain_update(message).finalize().into_bytes().to_vec()
}
