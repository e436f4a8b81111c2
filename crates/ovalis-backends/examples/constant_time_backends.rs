//! The library's constant-time checks on the other back ends. `scripts/suites/constant-time` runs it.
//!
//!     constant_time_backends [FILTER] [SEED]

use ovalis::{Curve, eddsa, xdh};
use ovalis_backends::Backend;
use ovalis_testkit::constant_time::{HARDENING, Secrets, assert_secret, exercise};

/// One of each size that a 64-bit AMNS has, a sparse system, and the endomorphism.
const CURVES: [&str; 7] =
    ["secp128r2", "P-192", "secp256k1", "brainpoolP320r1", "P-384", "P-521", "bn638"];

fn main() {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let seed = std::env::args().nth(2).map_or(1, |seed| seed.parse().expect("a number as seed"));
    let mut secrets = Secrets::new(seed);
    for backend in Backend::ALL[1..].iter().filter(|backend| backend.name().contains(&filter)) {
        eprintln!("{}", backend.name());
        for name in CURVES {
            let curve = backend.curve(&Curve::named(name).unwrap()).unwrap();
            exercise(&curve, &mut secrets);
            exercise(curve.with_table().unwrap().with_hardening(HARDENING), &mut secrets);
        }
        let eddsa = backend.eddsa(eddsa::Algorithm::ED25519).unwrap();
        let xdh = backend.xdh(xdh::Algorithm::X448).unwrap();
        for (eddsa, xdh) in
            [(eddsa, xdh), (eddsa.with_hardening(HARDENING), xdh.with_hardening(HARDENING))]
        {
            eddsa::SecretKey::generate_with(eddsa, &mut secrets).unwrap().sign(b"message").unwrap();
            let key = xdh::SecretKey::generate_with(xdh, &mut secrets).unwrap();
            assert_secret(&key.derive(&key.public_key().unwrap()).unwrap());
        }
    }
}
