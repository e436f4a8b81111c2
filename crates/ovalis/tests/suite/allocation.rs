//! No curve operation allocates once its keys and tables exist, even in a build with a heap.

#![allow(unsafe_code, reason = "an allocator is a foreign interface")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use ovalis::{Curve, PublicKey, Scalar, SecretKey, eddsa, xdh};

struct Counting;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: it hands every call to the system's allocator, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn signing_verifying_and_deriving_allocate_nothing() -> ovalis::Result<()> {
    for name in ["brainpoolP320r1", "secp256k1", "sect233k1"] {
        let start = ALLOCATIONS.get();
        let key = SecretKey::generate(Curve::named(name)?.with_table()?)?;
        let prepared = key.public_key()?.with_table()?;
        let after_set_up = ALLOCATIONS.get();
        assert!(after_set_up > start);

        let public = PublicKey::from_sec1(key.curve(), &key.public_key()?.to_sec1_compressed()?)?;
        let signature = key.sign(b"message")?;
        public.verify(b"message", &signature).and(prepared.verify(b"message", &signature))?;
        key.derive(&public)?;
        public.point().mul(&(key.to_scalar() * Scalar::random(key.curve().clone())?.invert())?)?;

        let signer = eddsa::SecretKey::generate(eddsa::Algorithm::ED25519)?;
        signer.public_key().verify(b"message", &signer.sign(b"message")?)?;
        let exchanger = xdh::SecretKey::generate(xdh::Algorithm::X448)?;
        exchanger.derive(&exchanger.public_key()?)?;

        let batches = [
            SecretKey::sign_batch([(&key, b"message"); 8]).flatten().count(),
            PublicKey::verify_batch([(&public, b"message", &signature); 8]).flatten().count(),
            SecretKey::derive_batch([(&key, &public); 8]).flatten().count(),
            eddsa::SecretKey::generate_batch(eddsa::Algorithm::ED25519, 8).flatten().count(),
        ];
        assert_eq!(batches, [8; 4]);
        assert_eq!(ALLOCATIONS.get(), after_set_up, "{name}");
    }
    Ok(())
}
