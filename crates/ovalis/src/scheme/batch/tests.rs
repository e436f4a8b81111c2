//! An item that the lanes leave goes alone and still comes out right. So only a count shows whether
//! they work.

use std::cell::Cell;
use std::vec::Vec;

use ovalis_testkit::skipped;

use crate::{Curve, Hardening, Kernel, PreparedKey, PublicKey, SecretKey, eddsa, xdh};

std::thread_local! {
    static ALONE: Cell<usize> = const { Cell::new(0) };
}

pub fn count(goes_alone: bool) {
    ALONE.set(ALONE.get() + usize::from(goes_alone));
}

/// The results, none of which went alone.
#[track_caller]
fn in_lanes<T>(results: impl Iterator<Item = crate::Result<T>>) -> Vec<T> {
    let results = results.map(Result::unwrap).collect();
    assert_eq!(ALONE.take(), 0);
    results
}

#[test]
fn the_lanes_answer_every_plain_item_but_no_hardened_one() {
    if !matches!(Kernel::current().name(), "adx" | "ifma" | "neon") {
        return skipped("the vector lanes, which this kernel lacks");
    }
    // With a table and without, with an endomorphism, and with an isomorphism.
    for name in ["P-256", "secp256k1", "brainpoolP224r1"] {
        let pairs = in_lanes(SecretKey::generate_batch(Curve::named(name).unwrap(), 4));
        in_lanes(SecretKey::derive_batch(pairs.iter().map(|(key, _)| (key, &pairs[0].1))));
        let signatures = in_lanes(SecretKey::sign_batch(pairs.iter().map(|(key, _)| (key, "m"))));
        let checks =
            pairs.iter().zip(&signatures).map(|((_, key), signature)| (key, "m", signature));
        in_lanes(PublicKey::verify_batch(checks));
        let kept = pairs[0].1.clone().with_table().unwrap();
        in_lanes(PreparedKey::verify_batch([(&kept, "m", &signatures[0]); 4]));
    }
    for &algorithm in eddsa::Algorithm::ALL {
        let keys = in_lanes(eddsa::SecretKey::generate_batch(algorithm, 4));
        let signatures =
            in_lanes(eddsa::SecretKey::sign_batch(keys.iter().map(|key| (key, &[][..]))));
        let encoded = keys.iter().map(|key| key.public_key().to_bytes());
        let public = in_lanes(eddsa::PublicKey::from_bytes_batch(algorithm, encoded));
        in_lanes(eddsa::PublicKey::verify_batch(
            public.iter().zip(&signatures).map(|(k, s)| (k, [], s)),
        ));
    }
    for &algorithm in xdh::Algorithm::ALL {
        let pairs = in_lanes(xdh::SecretKey::generate_batch(algorithm, 4));
        in_lanes(xdh::SecretKey::derive_batch(pairs.iter().map(|(key, _)| (key, &pairs[0].1))));
    }

    let hardened = Curve::named("P-256").unwrap().with_hardening(Hardening::OS);
    assert_eq!(SecretKey::generate_batch(hardened, 4).flatten().count(), ALONE.take());
    let hardened = eddsa::Algorithm::ED25519.with_hardening(Hardening::OS);
    assert_eq!(eddsa::SecretKey::generate_batch(hardened, 4).flatten().count(), ALONE.take());
    let hardened = xdh::Algorithm::X25519.with_hardening(Hardening::OS);
    assert_eq!(xdh::SecretKey::generate_batch(hardened, 4).flatten().count(), ALONE.take());
}
