//! The library's conformance vectors, and every prime curve, on each of the other back ends.

#[path = "../../ovalis/tests/vectors/ecdh.rs"]
mod ecdh;
#[path = "../../ovalis/tests/vectors/ecdsa.rs"]
mod ecdsa;
#[path = "../../ovalis/tests/vectors/keys.rs"]
mod keys;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::process::ExitCode;

use keys::{hex_field, public_key, secret_key};
use ovalis::curve::{Form, SubgroupPoint};
use ovalis::{Curve, Hardening, Point, catalog, eddsa, xdh};
use ovalis_backends::Backend;
use ovalis_testkit::{Need, run};

thread_local! {
    static BACKEND: Cell<Backend> = const { Cell::new(Backend::Montgomery) };
    static CURVES: RefCell<HashMap<String, Curve>> = RefCell::default();
}

/// Binary curves have only their own arithmetic.
fn curve(name: &str) -> Curve {
    let make = || match Curve::named(name).unwrap() {
        known if known.parameters().form == Form::Binary => known,
        known => BACKEND.get().curve(&known).unwrap().with_table().unwrap(),
    };
    CURVES.with_borrow_mut(|curves| curves.entry(name.to_owned()).or_insert_with(make).clone())
}

fn conformance(backend: Backend) {
    BACKEND.set(backend);
    CURVES.take();
    ecdsa::cavp_key_pairs();
    ecdsa::cavp_key_validation();
    ecdsa::cavp_signing();
    ecdsa::cavp_verification();
    ecdsa::rfc_6979();
    ecdh::cavp_cofactor_dh();
    ecdh::cavp_static_unified();
    ecdh::rfc_5903_and_7027();
}

fn every_curve(backend: Backend) {
    let results = |curve: &Curve| {
        let p = SubgroupPoint::generator(curve).mul(&[0xc3; 40]).unwrap();
        let q = Point::from_sec1(curve, &p.to_sec1_compressed().unwrap()).unwrap();
        p.add(&q.mul(&[77]).unwrap().neg().unwrap()).unwrap().to_sec1()
    };
    for known in catalog::all().filter(|curve| curve.parameters().form != Form::Binary) {
        let other = backend.curve(&known).unwrap();
        assert_eq!(results(&other), results(&known), "{known:?}");
        assert_eq!(results(&other.with_hardening(Hardening::OS)), results(&known), "{known:?}");
    }
    let hardened = Curve::named("P-192").unwrap().with_hardening(Hardening::OS);
    assert!(ovalis::CurveRef::hardening(&backend.curve(&hardened).unwrap()).is_some());

    for &known in eddsa::Algorithm::ALL {
        let other = backend.eddsa(known).unwrap();
        let [expected, signatures @ ..] =
            [known, other, other.with_hardening(Hardening::OS)].map(|algorithm| {
                let key = eddsa::SecretKey::from_bytes(algorithm, &[0x5a; 57][..known.key_len()])
                    .unwrap();
                let signature = key.sign(b"message").unwrap();
                key.public_key().verify(b"message", &signature).unwrap();
                assert!(key.public_key().verify(b"another", &signature).is_err());
                signature
            });
        assert_eq!(signatures, [expected.clone(), expected]);
    }
    for &known in xdh::Algorithm::ALL {
        let other = backend.xdh(known).unwrap();
        let [expected, secrets @ ..] =
            [known, other, other.with_hardening(Hardening::OS)].map(|algorithm| {
                let key =
                    xdh::SecretKey::from_bytes(algorithm, &[0x5a; 56][..known.key_len()]).unwrap();
                let largest =
                    xdh::PublicKey::from_bytes(algorithm, &[0xff; 56][..known.key_len()]).unwrap();
                [key.public_key().unwrap(), largest].map(|peer| key.derive(&peer).unwrap().to_vec())
            });
        assert_eq!(secrets, [expected.clone(), expected]);
    }
}

fn main() -> ExitCode {
    const GMP: Need = Need::Feature("gmp", cfg!(feature = "gmp"));
    run(&[
        ("amns_conformance", &[Need::Data], || conformance(Backend::Amns)),
        ("amns_every_curve", &[], || every_curve(Backend::Amns)),
        ("gmp_conformance", &[Need::Data, GMP], || conformance(Backend::Gmp)),
        ("gmp_every_curve", &[GMP], || every_curve(Backend::Gmp)),
    ])
}
