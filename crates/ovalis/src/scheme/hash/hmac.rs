//! HMAC (FIPS 198-1). It calls a hash function as a value, so there is one copy for all of them,
//! and a program that only hashes links none.

use super::{Function, Hash, Pieces, SecretDigest, copy, start};
use crate::SecretBytes;
use crate::arch::frame;

/// That of SHA3-224.
const MAX_BLOCK_LEN: usize = 144;
const INNER: u8 = 0x36;
const OUTER: u8 = 0x5c;

/// Writes the MAC of a message, under a key that it already has.
pub type Mac<'a> = &'a dyn Fn(Pieces, &mut [u8]);
pub(super) type WithKey = fn(&[u8], &mut dyn FnMut(Mac));

/// [`Hash::with_hmac_key`] for one function.
pub(super) fn with_key<F: Function>(key: &[u8], work: &mut dyn FnMut(Mac)) {
    let after_block = |pad: u8| {
        let (mut block, mut state) = ([pad; MAX_BLOCK_LEN], F::new());
        block.iter_mut().zip(key).for_each(|(byte, key)| *byte ^= key);
        state.update(&block[..F::BLOCK_LEN]);
        block.fill(0);
        zeroize::optimization_barrier(&block);
        state
    };
    let (inner, outer) = (after_block(INNER), after_block(OUTER));
    work(&|message, out| {
        let mut state = inner.clone();
        message(&mut |piece| state.update(piece));
        state.finish(out);
        let mut state = outer.clone();
        state.update(out);
        state.finish(out);
    });
}

impl Hash {
    /// Lets `work` take several MACs under one key, whose two blocks are hashed only once. The key
    /// and each MAC are as long as a digest. Only a target that `KEEPS_HMAC_KEYS` may call it.
    pub(crate) fn with_hmac_key(self, key: &[u8], work: &mut dyn FnMut(Mac)) {
        let with_key = self.0.with_hmac_key.first().expect("the target keeps HMAC keys");
        with_key(key, work);
    }

    /// H(key ^ outer pad || H(key ^ inner pad || message)).
    pub(crate) fn hmac(self, key: &[u8], message: Pieces) -> SecretDigest {
        frame::wiped(frame::COPYING, || {
            let mut storage = [0; MAX_BLOCK_LEN];
            let block = start(&mut storage, self.0.block_len);
            match key.len() > block.len() {
                true => (self.0.digest)(&|feed| feed(key), block),
                false => copy(block, key),
            }
            let mut after_block = |change: u8, rest: Pieces, out: &mut [u8]| {
                block.iter_mut().for_each(|byte| *byte ^= change);
                let whole: Pieces = &|feed| {
                    feed(block);
                    rest(feed);
                };
                (self.0.digest)(whole, out);
            };
            let [mut inner, mut outer] = [(); 2].map(|()| SecretBytes::zeroed(self.output_len()));
            after_block(INNER, message, &mut inner.0);
            after_block(INNER ^ OUTER, &|feed| feed(&inner), &mut outer.0);
            storage.fill(0);
            zeroize::optimization_barrier(&storage);
            outer
        })
    }
}
