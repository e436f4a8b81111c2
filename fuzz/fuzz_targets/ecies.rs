//! Messages in every scheme, and dialect files. A dialect that is read can read its own messages.
#![no_main]

use std::sync::LazyLock;

use ovalis::Policy;
use ovalis_keys::{Inputs, Scheme};

static SCHEMES: LazyLock<Vec<(String, Scheme)>> = LazyLock::new(Scheme::all);

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((party, [scheme, bytes @ ..])) = ovalis_fuzz::party_and_rest(data) else { return };
    let (key, inputs) = (&party.private, Inputs::default());
    let _ = key.decrypt(&SCHEMES[usize::from(*scheme) % SCHEMES.len()].1, bytes, &inputs);

    if let Ok(scheme) = Scheme::from_dialect_file(bytes)
        && let Ok(message) = party.public.encrypt(&scheme, &[5; 32], &inputs, Policy::Legacy)
    {
        assert_eq!(*key.decrypt(&scheme, &message, &inputs).unwrap(), [5; 32]);
    }
});
