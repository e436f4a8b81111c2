//! The library's conformance vectors, and every prime curve, on each of the other back ends.

use std::cell::RefCell;
use std::collections::HashMap;
use std::process::ExitCode;

use ovalis::curve::{Form, SubgroupPoint};
use ovalis::{Curve, Hardening, Point, catalog, eddsa, xdh};
use ovalis_backends::Backend;
use ovalis_testkit::{Need, conformance, run};

fn published_vectors(backend: Backend) {
    // A curve is slow to make, so each is made once. Binary curves have only their own arithmetic.
    let made: RefCell<HashMap<String, Curve>> = RefCell::default();
    let make = |name: &str| match Curve::named(name).unwrap() {
        known if known.parameters().form == Form::Binary => known,
        known => backend.curve(&known).unwrap().with_table().unwrap(),
    };
    let curve =
        |name: &str| made.borrow_mut().entry(name.into()).or_insert_with(|| make(name)).clone();
    conformance::cavp_key_pairs(&curve);
    conformance::cavp_key_validation(&curve);
    conformance::cavp_signing(&curve);
    conformance::cavp_verification(&curve);
    conformance::rfc_6979(&curve);
    conformance::cavp_cofactor_dh(&curve);
    conformance::cavp_static_unified(&curve);
    conformance::rfc_5903_and_7027(&curve);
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
        ("amns_conformance", &[Need::Data], || published_vectors(Backend::Amns)),
        ("amns_every_curve", &[], || every_curve(Backend::Amns)),
        ("gmp_conformance", &[Need::Data, GMP], || published_vectors(Backend::Gmp)),
        ("gmp_every_curve", &[GMP], || every_curve(Backend::Gmp)),
    ])
}
