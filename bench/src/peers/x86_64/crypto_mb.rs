//! Intel's crypto_mb, through `struct batch_peer` in `peers/peer.h`.

use std::ffi::c_void;

use crate::contender::{Batcher, CheckAll, ComputeAll, Setup};
use crate::peers::native::{Bytes, NativeSetup, load};

const LANES: usize = 8;
const OUTPUT_BYTES: usize = 256;

type Lanes = [Bytes; LANES];
type Compute = extern "C" fn(*mut c_void, &Lanes, &mut [[u8; OUTPUT_BYTES]; LANES]) -> usize;

#[repr(C)]
struct BatchPeer {
    open: extern "C" fn(&'static NativeSetup) -> *mut c_void,
    keygen: Compute,
    sign: Compute,
    verify: extern "C" fn(*mut c_void, &Lanes, &Lanes, &Lanes, &mut [bool; LANES]),
    derive: Compute,
}

pub fn open(setup: &Setup) -> Option<Batcher> {
    // SAFETY: `peers/crypto_mb.c` defines a `struct batch_peer`.
    let peer = unsafe { load::<BatchPeer>("crypto_mb") };
    let state = (peer.open)(NativeSetup::leaked(setup));
    let compute = |call: Compute| -> Option<ComputeAll> {
        let mut results = [[0; OUTPUT_BYTES]; LANES];
        Some(Box::new(move |inputs, out| {
            for (inputs, out) in inputs.as_chunks::<LANES>().0.iter().zip(out.chunks_mut(LANES)) {
                let len =
                    call(state, &inputs.each_ref().map(|input| input[..].into()), &mut results);
                for (out, result) in out.iter_mut().zip(&results) {
                    out.extend_from_slice(&result[..len]);
                }
            }
        }))
    };
    let check = || -> Option<CheckAll> {
        Some(Box::new(move |items, out| {
            for (items, out) in items.as_chunks::<LANES>().0.iter().zip(out.as_chunks_mut().0) {
                let part = |index: usize| items.each_ref().map(|item| item[index][..].into());
                (peer.verify)(state, &part(0), &part(1), &part(2), out);
            }
        }))
    };
    // It keeps nothing for a key.
    (!state.is_null()).then(|| Batcher {
        keygen: compute(peer.keygen),
        sign: compute(peer.sign),
        verify: check(),
        verify_kept: check(),
        derive: compute(peer.derive),
    })
}
