//! Signatures in any armour, the diagnosis, and a batch's lines. None fits a message never signed.
#![no_main]

use std::num::NonZeroUsize;

use ovalis::Hash;
use ovalis::ecdsa::Signature;
use ovalis_keys::batch::Batch;
use ovalis_keys::{Key, Message, Verifying};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((party, bytes)) = ovalis_fuzz::party_and_rest(data) else { return };
    if let Ok(signature) = Signature::from_der(&party.curve, bytes) {
        assert_eq!(&*signature.to_der(), bytes, "DER is strict");
    }
    let (key, options) = (party.public.clone(), Verifying::default());
    let fault = key.verify(b"never signed".into(), bytes, &options).unwrap_err();
    assert!(fault.is_invalid_signature() || matches!(fault, ovalis_keys::Error::Unsupported(_)));

    // These two cost a hundred times more.
    if data[0] >= 0xf8 {
        let digest = Hash::SHA256.digest(b"never signed");
        assert_eq!(Key::Public(key).diagnose(Message::Digest(&digest), bytes, &options), None);
    } else if bytes.starts_with(b"{\"") {
        let mut batch = Batch::default();
        (batch.key, batch.threads) = (Some(key), Some(NonZeroUsize::MIN));
        let _ = batch.verify(bytes, |_| Ok(()));
    }
});
