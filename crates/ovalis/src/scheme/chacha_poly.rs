//! ChaCha20-Poly1305 (RFC 8439, sections 2.5 and 2.8) for cores whose long multiplication takes
//! variable time. The `poly1305` crate uses that instruction on its key; [`Modulus`] does not.

use chacha20::cipher::{KeyIvInit, StreamCipher};
use zeroize::Zeroizing;

use super::cipher::{AEAD_TAG_LEN, Aead, STACK_BYTES, misfit};
use crate::arch::{WORD_BITS, frame};
use crate::int::{Choice, Modulus, Uint, Word, words_for};
use crate::{DecryptionFault, Result};

const BLOCK_LEN: usize = 16;

/// 2^130 - 5.
static PRIME: Modulus = {
    let (mut p, mut r2) = (Uint::from_words(&[Word::MAX; 128 / WORD_BITS]), Uint::ZERO);
    (p.0[0], p.0[128 / WORD_BITS]) = (Word::MAX - 4, 3);
    // 2^260 is 25 modulo p, so R^2 is 25 * 2^shift.
    let shift = 2 * WORD_BITS * words_for(130) - 260;
    r2.0[shift / WORD_BITS] = 25 << (shift % WORD_BITS);
    r2.0[shift / WORD_BITS + 1] = 25 >> (WORD_BITS - shift % WORD_BITS);
    Modulus::from_constants(p, r2)
};

/// The AEAD over ChaCha20 or XChaCha20.
pub(super) const fn over<C: KeyIvInit + StreamCipher>() -> Aead {
    Aead {
        seal: |key, iv, associated, data| {
            frame::wiped(STACK_BYTES, || {
                let (mut cipher, one_time_key) = start::<C>(key, iv)?;
                cipher.try_apply_keystream(data).map_err(misfit)?;
                Ok(tag(&one_time_key, associated, data))
            })
        },
        open: |key, iv, associated, data, given| {
            frame::wiped(STACK_BYTES, || {
                let given: &[u8; AEAD_TAG_LEN] = given.try_into().map_err(misfit)?;
                let (mut cipher, one_time_key) = start::<C>(key, iv)?;
                let expected = Zeroizing::new(tag(&one_time_key, associated, data));
                // Public: a message with a wrong tag is refused.
                if !Choice::start_alike(&*expected, given).declassify() {
                    return Err(DecryptionFault::Mismatch.into());
                }
                cipher.try_apply_keystream(data).map_err(misfit)
            })
        },
    }
}

/// The cipher after its first block, and that block, which starts with the MAC's r and s.
fn start<C: KeyIvInit + StreamCipher>(key: &[u8], iv: &[u8]) -> Result<(C, Zeroizing<[u8; 64]>)> {
    let (mut cipher, mut block) =
        (C::new_from_slices(key, iv).map_err(misfit)?, Zeroizing::new([0; 64]));
    cipher.try_apply_keystream(&mut *block).map_err(misfit)?;
    Ok((cipher, block))
}

/// The Poly1305 tag. The associated data and the ciphertext are each padded with zeros to whole
/// blocks, so every block gets its extra bit at 2^128.
fn tag(key: &[u8; 64], associated: &[u8], ciphertext: &[u8]) -> [u8; AEAD_TAG_LEN] {
    const CLAMP: [u8; BLOCK_LEN] = 0x0fff_fffc_0fff_fffc_0fff_fffc_0fff_ffff_u128.to_le_bytes();
    let mut r = Zeroizing::new(Uint::from_le_bytes(&key[..BLOCK_LEN]));
    r.0.iter_mut().zip(Uint::from_le_bytes(&CLAMP).0).for_each(|(word, mask)| *word &= mask);
    *r = PRIME.to_montgomery(&r);

    let lengths = [associated, ciphertext].map(|part| (part.len() as u64).to_le_bytes());
    let [mut sum, mut next] = [Uint::ZERO; 2].map(Zeroizing::new);
    for part in [associated, ciphertext, lengths.as_flattened()] {
        for bytes in part.chunks(BLOCK_LEN) {
            let mut block = Uint::from_le_bytes(bytes);
            block.0[128 / WORD_BITS] = 1;
            PRIME.add_into(&mut next, &sum, &block);
            PRIME.mul_montgomery_into(&mut sum, &next, &r);
        }
    }
    let mut tag = [0; AEAD_TAG_LEN];
    sum.wrapping_add(&Uint::from_le_bytes(&key[BLOCK_LEN..2 * BLOCK_LEN])).write_le_bytes(&mut tag);
    tag
}

#[cfg(test)]
mod tests {
    use chacha20::{ChaCha20, XChaCha20};
    use ovalis_testkit::SeededRng;

    use super::*;
    use crate::Cipher;
    use crate::scheme::cipher::Mode;

    /// On a host, `Cipher` is the `chacha20poly1305` crate's.
    #[test]
    fn it_agrees_with_rustcrypto_and_refuses_a_damaged_tag() {
        let mut rng = SeededRng(1);
        for (ours, cipher) in [
            (over::<ChaCha20>(), Cipher::CHACHA20_POLY1305),
            (over::<XChaCha20>(), Cipher::XCHACHA20_POLY1305),
        ] {
            let Mode::Aead(theirs) = cipher.mode() else { panic!("{cipher} is an AEAD") };
            for len in 0..200 {
                let [key, iv, text] = [32, cipher.iv_len(), len].map(|len| rng.bytes(len));
                let associated = &[0xff; 35][..len % 36];
                let (mut sealed, mut expected) = (text.clone(), text.clone());
                let tag = (ours.seal)(&key, &iv, associated, &mut sealed).unwrap();
                assert_eq!(Ok(tag), (theirs.seal)(&key, &iv, associated, &mut expected));
                assert_eq!(sealed, expected);

                let mut damaged = tag;
                damaged[len % 16] ^= 1 << (len % 7);
                let verdict = (ours.open)(&key, &iv, associated, &mut sealed, &damaged);
                assert_eq!((verdict, &sealed), (Err(DecryptionFault::Mismatch.into()), &expected));
                (ours.open)(&key, &iv, associated, &mut sealed, &tag).unwrap();
                assert_eq!(sealed, text);
            }
        }
    }
}
