//! Triple DES (FIPS 46-3, SP 800-67), with no branch or address that depends on the key or the data.
//!
//! It is here to read old key files and messages, and to test cards. The types implement
//! RustCrypto's block cipher traits, and no [`Policy`](crate::Policy) applies to them.
//!
//! The eight S-boxes run side by side, one in each nibble of a word, with S1 at the top. Each of
//! the six input bits is spread over its nibble as a mask, and the masks choose among all 64 words
//! of outputs.

use core::array;
use core::marker::PhantomData;

use aes::cipher::array::ArraySize;
use aes::cipher::consts::{U1, U8, U16, U24};
use aes::cipher::{
    Block, BlockCipherDecBackend, BlockCipherDecClosure, BlockCipherDecrypt, BlockCipherEncBackend,
    BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut, Key, KeyInit, KeySizeUser,
    ParBlocksSizeUser,
};
use zeroize::Zeroize;

/// Single DES, as triple DES with one key three times.
pub type Des = TripleDes<U8>;
/// Two keys: the first is also the third.
pub type TdesEde2 = TripleDes<U16>;
/// Three keys.
pub type TdesEde3 = TripleDes<U24>;

// The standard's tables. They number bits from 1, at the most significant.
const IP: [u8; 64] = [
    58, 50, 42, 34, 26, 18, 10, 2, 60, 52, 44, 36, 28, 20, 12, 4, 62, 54, 46, 38, 30, 22, 14, 6,
    64, 56, 48, 40, 32, 24, 16, 8, 57, 49, 41, 33, 25, 17, 9, 1, 59, 51, 43, 35, 27, 19, 11, 3, 61,
    53, 45, 37, 29, 21, 13, 5, 63, 55, 47, 39, 31, 23, 15, 7,
];
const P: [u8; 32] = [
    16, 7, 20, 21, 29, 12, 28, 17, 1, 15, 23, 26, 5, 18, 31, 10, 2, 8, 24, 14, 32, 27, 3, 9, 19,
    13, 30, 6, 22, 11, 4, 25,
];
const PC_1: [u8; 56] = [
    57, 49, 41, 33, 25, 17, 9, 1, 58, 50, 42, 34, 26, 18, 10, 2, 59, 51, 43, 35, 27, 19, 11, 3, 60,
    52, 44, 36, 63, 55, 47, 39, 31, 23, 15, 7, 62, 54, 46, 38, 30, 22, 14, 6, 61, 53, 45, 37, 29,
    21, 13, 5, 28, 20, 12, 4,
];
const PC_2: [u8; 48] = [
    14, 17, 11, 24, 1, 5, 3, 28, 15, 6, 21, 10, 23, 19, 12, 4, 26, 8, 16, 7, 27, 20, 13, 2, 41, 52,
    31, 37, 47, 55, 30, 40, 51, 45, 33, 48, 44, 49, 39, 56, 34, 53, 46, 42, 50, 36, 29, 32,
];
/// How far the key's halves have turned left by each round.
const TURNS: [u8; 16] = [1, 2, 4, 6, 8, 10, 12, 14, 15, 17, 19, 21, 23, 25, 27, 28];
/// Each box has four rows, and a hex digit for each column.
const S_BOXES: [[u64; 4]; 8] = [
    [0xe4d1_2fb8_3a6c_5907, 0x0f74_e2d1_a6cb_9538, 0x41e8_d62b_fc97_3a50, 0xfc82_4917_5b3e_a06d],
    [0xf18e_6b34_972d_c05a, 0x3d47_f28e_c01a_69b5, 0x0e7b_a4d1_58c6_932f, 0xd8a1_3f42_b67c_05e9],
    [0xa09e_63f5_1dc7_b428, 0xd709_346a_285e_cbf1, 0xd649_8f30_b12c_5ae7, 0x1ad0_6987_4fe3_b52c],
    [0x7de3_069a_1285_bc4f, 0xd8b5_6f03_472c_1ae9, 0xa690_cb7d_f13e_5284, 0x3f06_a1d8_945b_c72e],
    [0x2c41_7ab6_853f_d0e9, 0xeb2c_47d1_50fa_3986, 0x421b_ad78_f9c5_630e, 0xb8c7_1e2d_6f09_a453],
    [0xc1af_9268_0d34_e75b, 0xaf42_7c95_61de_0b38, 0x9ef5_28c3_704a_1db6, 0x432c_95fa_be17_608d],
    [0x4b2e_f08d_3c97_5a61, 0xd0b7_491a_e35c_2f86, 0x14bd_c37e_af68_0592, 0x6bd8_14a7_950f_e23c],
    [0xd284_6fb1_a93e_50c7, 0x1fd8_a374_c56b_0e92, 0x7b41_9ce2_06ad_f358, 0x21e7_4a8d_fc90_356b],
];

/// The outputs of all eight boxes for each input. Its outer bits give the row, and the rest the
/// column.
const OUTPUTS: [u32; 64] = {
    let (mut outputs, mut index) = ([0; 64], 0);
    while index < 8 * 64 {
        let (s_box, input) = (index / 64, index % 64);
        let (row, column) = (input >> 4 & 2 | input & 1, input >> 1 & 15);
        let digit = S_BOXES[s_box][row] >> (60 - 4 * column) & 15;
        outputs[input] |= (digit as u32) << (28 - 4 * s_box);
        index += 1;
    }
    outputs
};

/// A round's 48 key bits. The bit for an S-box's input i is bit i % 4 of that box's nibble, in word
/// i / 4.
type RoundKey = [u32; 2];

/// The cipher for a key of `Len` bytes. With fewer than three DES keys, the first is used again.
pub struct TripleDes<Len> {
    /// The round keys in the order of encryption. The middle pass decrypts, so its keys are
    /// reversed.
    round_keys: [[RoundKey; 16]; 3],
    key_len: PhantomData<Len>,
}

fn schedule(key: &[u8; 8], round_keys: &mut [RoundKey; 16]) {
    for (round_key, turn) in round_keys.iter_mut().zip(TURNS) {
        for (index, chosen) in PC_2.into_iter().enumerate() {
            let (half, place) = ((chosen - 1) / 28, (chosen - 1) % 28);
            let source = PC_1[usize::from(28 * half + (place + turn) % 28)] - 1;
            let bit = u32::from(key[usize::from(source / 8)] >> (7 - source % 8) & 1);
            let (s_box, input) = (index / 6, index % 6);
            round_key[input / 4] |= bit << (28 - 4 * s_box + input % 4);
        }
    }
}

/// f(R, K) = P(S(E(R) + K)).
fn cipher_function(right: u32, key: &RoundKey) -> u32 {
    let masks: [u32; 6] = array::from_fn(|input| {
        // E gives each box its own nibble of R, between one bit of each neighbour.
        let expanded = right.rotate_left(input as u32).rotate_right(4);
        let bits = (expanded ^ key[input / 4] >> (input % 4)) & 0x1111_1111;
        bits | bits << 1 | bits << 2 | bits << 3
    });
    // Selects the outputs without a look-up: each input bit, from the most significant, keeps one
    // half of the remaining candidates.
    let mut outputs = OUTPUTS;
    for (input, mask) in masks.into_iter().enumerate() {
        let (if_clear, if_set) = outputs.split_at_mut(32 >> input);
        for (output, other) in if_clear.iter_mut().zip(if_set) {
            *output ^= (*output ^ *other) & mask;
        }
    }
    P.iter().fold(0, |permuted, source| permuted << 1 | outputs[0] >> (32 - source) & 1)
}

/// All 48 rounds. Between two passes of DES, IP and its inverse cancel.
fn crypt<'k>(block: [u8; 8], keys: impl Iterator<Item = &'k RoundKey>) -> [u8; 8] {
    let block = u64::from_be_bytes(block);
    let state = IP.iter().fold(0, |permuted, source| permuted << 1 | block >> (64 - source) & 1);
    let (mut left, mut right) = ((state >> 32) as u32, state as u32);
    for (round, key) in keys.enumerate() {
        left ^= cipher_function(right, key);
        if round % 16 != 15 {
            (left, right) = (right, left);
        }
    }
    let state = u64::from(left) << 32 | u64::from(right);
    let bits = IP.iter().enumerate().map(|(at, target)| (state >> (63 - at) & 1) << (64 - target));
    bits.fold(0, |block, bit| block | bit).to_be_bytes()
}

impl<Len: ArraySize> KeyInit for TripleDes<Len> {
    fn new(key: &Key<Self>) -> Self {
        let mut cipher = Self { round_keys: [[[0; 2]; 16]; 3], key_len: PhantomData };
        for (round_keys, key) in cipher.round_keys.iter_mut().zip(key.as_chunks().0.iter().cycle())
        {
            schedule(key, round_keys);
        }
        cipher.round_keys[1].reverse();
        cipher
    }
}

impl<Len> Drop for TripleDes<Len> {
    fn drop(&mut self) {
        self.round_keys.zeroize();
    }
}

impl<Len: ArraySize> KeySizeUser for TripleDes<Len> {
    type KeySize = Len;
}

impl<Len> BlockSizeUser for TripleDes<Len> {
    type BlockSize = U8;
}

impl<Len> ParBlocksSizeUser for TripleDes<Len> {
    type ParBlocksSize = U1;
}

impl<Len> BlockCipherEncBackend for TripleDes<Len> {
    fn encrypt_block(&self, mut block: InOut<'_, '_, Block<Self>>) {
        *block.get_out() = crypt(block.get_in().0, self.round_keys.as_flattened().iter()).into();
    }
}

impl<Len> BlockCipherDecBackend for TripleDes<Len> {
    fn decrypt_block(&self, mut block: InOut<'_, '_, Block<Self>>) {
        let keys = self.round_keys.as_flattened().iter().rev();
        *block.get_out() = crypt(block.get_in().0, keys).into();
    }
}

impl<Len> BlockCipherEncrypt for TripleDes<Len> {
    fn encrypt_with_backend(&self, mode: impl BlockCipherEncClosure<BlockSize = U8>) {
        mode.call(self);
    }
}

impl<Len> BlockCipherDecrypt for TripleDes<Len> {
    fn decrypt_with_backend(&self, mode: impl BlockCipherDecClosure<BlockSize = U8>) {
        mode.call(self);
    }
}

#[cfg(test)]
mod tests {
    use ovalis_testkit::SeededRng;

    use super::*;

    fn agrees<Ours, Theirs>()
    where
        Ours: KeyInit + BlockCipherEncrypt<BlockSize = U8> + BlockCipherDecrypt,
        Theirs: KeyInit + BlockCipherEncrypt<BlockSize = U8>,
    {
        let mut rng = SeededRng(1);
        for _ in 0..200 {
            let key = rng.bytes(Ours::key_size());
            let plain = Block::<Ours>::try_from(&rng.bytes(8)[..]).unwrap();
            let (mut block, mut expected) = (plain, plain);
            let cipher = Ours::new_from_slice(&key).unwrap();
            cipher.encrypt_block(&mut block);
            Theirs::new_from_slice(&key).unwrap().encrypt_block(&mut expected);
            assert_eq!(block, expected);
            cipher.decrypt_block(&mut block);
            assert_eq!(block, plain);
        }
    }

    #[test]
    fn each_keying_agrees_with_rustcrypto() {
        agrees::<Des, ::des::Des>();
        agrees::<TdesEde2, ::des::TdesEde2>();
        agrees::<TdesEde3, ::des::TdesEde3>();
    }
}
