//! What the fuzz targets share.

use std::sync::LazyLock;

use ovalis::{Curve, Policy};
use ovalis_keys::{PrivateKey, PublicKey, Reader, curves};

/// A curve, and on it the key with d = 7, which `fuzz/seed` makes its files with.
pub struct Party {
    pub curve: Curve,
    pub private: PrivateKey,
    pub public: PublicKey,
}

/// Small curves, for speed, with each kind of field and a cofactor.
static PARTIES: LazyLock<[Party; 4]> = LazyLock::new(|| {
    ["secp112r1", "secp112r2", "sect113r1", "P-256"].map(|name| {
        let curve = curves::named(name).unwrap();
        let private = Reader::new().with_curve(curve.clone()).private_key(b"07").unwrap();
        let public = private.public_key().unwrap();
        Party { curve, private: private.with_policy(Policy::Legacy), public }
    })
});

/// The party that the first byte selects, and the other bytes.
pub fn party_and_rest(data: &[u8]) -> Option<(&'static Party, &[u8])> {
    let (&selector, rest) = data.split_first()?;
    Some((&PARTIES[usize::from(selector) % PARTIES.len()], rest))
}
