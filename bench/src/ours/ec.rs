//! ECDSA and ECDH.

use std::cell::LazyCell;

use ovalis::curve::{CustomCurve, Explicit, SubgroupPoint};
use ovalis::ecdsa::Signature;
use ovalis::{Curve, Hash, OsRng, Policy, PublicKey, SecretKey};

use crate::compare::Subject;
use crate::contender::{Algorithm, Contender, Setup};

pub fn named(name: &'static str) -> Subject {
    let curve = Curve::named(name).unwrap();
    let generate = move || {
        let key = SecretKey::generate_with(&curve, &mut OsRng, Policy::Legacy).unwrap();
        Setup {
            algorithm: Algorithm::Ec,
            name: curve.name().unwrap(),
            hash: Hash::default_for(&curve),
            secret_key: key.to_bytes().to_vec(),
            public_key: key.public_key().unwrap().to_sec1().to_vec(),
        }
    };
    Subject {
        label: name.to_owned(),
        generate: Box::new(generate),
        ours: Box::new(from_catalog),
        rival: None,
        limit: Box::new(move |operation| super::limit::of(&Curve::named(name).unwrap(), operation)),
    }
}

/// The same curve as if first seen at run time, against its entry in the catalogue.
pub fn from_parameters(name: &'static str) -> Subject {
    let curve = LazyCell::new(move || {
        let known = Curve::named(name).unwrap();
        let numbers = known.parameters();
        let [modulus, a, b, order] =
            [numbers.modulus, numbers.a, numbers.b, numbers.order].map(|n| n.to_be_bytes(81));
        let generator = SubgroupPoint::generator(&known).to_sec1();
        let explicit = Explicit {
            form: numbers.form,
            modulus: &modulus,
            a: &a,
            b: &b,
            generator: &generator,
            order: &order,
            cofactor: None,
        };
        Curve::from(CustomCurve::new(&explicit).unwrap()).with_table().unwrap()
    });
    Subject {
        label: format!("{name} explicit"),
        ours: Box::new(move |setup| contender(curve.clone(), setup)),
        rival: Some(("ovalis by name", from_catalog)),
        ..named(name)
    }
}

fn from_catalog(setup: &Setup) -> Contender {
    contender(Curve::named(setup.name).unwrap(), setup)
}

fn contender(curve: Curve, setup: &Setup) -> Contender {
    let curve: &'static Curve = Box::leak(Box::new(curve));
    let key = SecretKey::from_bytes(curve, &setup.secret_key).unwrap().with_policy(Policy::Legacy);
    let (signer, public) = (key.clone(), PublicKey::from_sec1(curve, &setup.public_key).unwrap());
    let prepared = LazyCell::new(move || public.with_table().unwrap());
    // libsecp256k1 refuses a high s.
    let low_s = setup.name == "secp256k1";
    Contender::default()
        .signs(move |message| {
            let signature = signer.sign(message).ok()?;
            Some(if low_s { signature.with_low_s(curve) } else { signature }.to_raw())
        })
        .verifies(move |key, message, signature| {
            PublicKey::from_sec1(curve, key)
                .ok()?
                .verify(message, &Signature::from_raw(curve, signature).ok()?)
                .ok()
        })
        .verifies_kept(move |message, signature| {
            prepared.verify(message, &Signature::from_raw(curve, signature).ok()?).ok()
        })
        .derives(move |peer| key.derive(&PublicKey::from_sec1(curve, peer).ok()?).ok())
}
