//! Every scalar and signature of a tiny curve, computed in each form.

use ovalis::curve::{Geometry, SubgroupPoint};
use ovalis::ecdsa::{Signature, hazmat::sign_with_k};
use ovalis::forms::{InForm, System};
use ovalis::{CurveRef, Point, Policy, PublicKey, SecretKey};

use super::tiny::{Affine, Field, Tiny, encode, integer};

/// A curve with the form over each of two fields, where there is one.
fn curves(system: System) -> Vec<(Tiny, Affine, InForm<Field>)> {
    let first = |p| {
        Tiny::classes(p).find_map(|tiny| {
            let (curve, generator) = tiny.load()?;
            Some((tiny, generator, InForm::new(tiny.field(), curve, system).ok()?))
        })
    };
    let curves: Vec<_> = [239, 241].into_iter().filter_map(first).collect();
    assert!(!curves.is_empty(), "{system:?}");
    curves
}

#[test]
fn every_scalar_by_every_algorithm() {
    for &system in System::ALL {
        for (tiny, generator, curve) in curves(system) {
            let n = integer(&(&curve).domain().parameters().order);
            let peer = PublicKey::from(SubgroupPoint::generator(&curve));
            for (k, expected) in (0..2 * n as u16 + 2).zip(tiny.multiples(generator)) {
                let (scalar, context) = (k.to_be_bytes(), (system, tiny, k));
                let product = peer.point().mul(&scalar).unwrap();
                assert_eq!(*product.to_sec1(), encode(expected), "{context:?}");
                let product = SubgroupPoint::generator((&curve).harden(crate::HARDENING))
                    .mul(&scalar)
                    .unwrap();
                assert_eq!(*product.to_sec1(), encode(expected), "{context:?}");
                if let (Ok(key), Some([x, _])) = (SecretKey::from_bytes(&curve, &scalar), expected)
                {
                    let secret = key.with_policy(Policy::Legacy).derive(&peer).unwrap();
                    assert_eq!(*secret, [x as u8], "{context:?}");
                }
            }
            for (window, passes) in [(1, 1), (2, 3), (6, 1)] {
                let geometry = Geometry::new(window, passes).unwrap();
                let mut storage = vec![0; geometry.words(&curve)];
                let prepared = (&curve).prepare(&mut storage, geometry).unwrap();
                for (k, expected) in (0..n as u16).zip(tiny.multiples(generator)) {
                    let product = Point::mul_generator(prepared, &k.to_be_bytes()).unwrap();
                    assert_eq!(*product.to_sec1(), encode(expected), "{system:?} {tiny:?} {k}");
                }
            }
        }
    }
}

/// (r, s) is valid just if some k has x(kG) = r and ks = z + rd, modulo n.
#[test]
fn just_the_valid_signatures_verify() {
    for &system in System::ALL {
        let (tiny, generator, curve) = curves(system).remove(0);
        let n = integer(&(&curve).domain().parameters().order);
        let nonces = (0..n).zip(tiny.multiples(generator));
        let nonces: Vec<_> = nonces.filter_map(|(k, point)| Some((k, point?[0] % n))).collect();
        let (d, z) = (n - 1, 5i64);
        let digest = (z << n.leading_zeros()).to_be_bytes();
        let key = SecretKey::from_bytes(&curve, &d.to_be_bytes()).unwrap();
        let public = key.public_key().unwrap();
        for (r, s) in (1..n.min(40)).flat_map(|r| (1..n.min(40)).map(move |s| (r, s))) {
            let nonce = nonces.iter().find(|&&(k, x)| x == r && k * s % n == (z + r * d) % n);
            let signature =
                Signature::from_scalars(&curve, &r.to_be_bytes(), &s.to_be_bytes()).unwrap();
            let is_valid = public.verify_prehashed(&digest, &signature).is_ok();
            assert_eq!(is_valid, nonce.is_some(), "{system:?} {tiny:?} {r} {s}");
            if let Some((k, _)) = nonce {
                assert_eq!(sign_with_k(&key, &digest, &k.to_be_bytes()), Ok(signature));
            }
        }
    }
}
