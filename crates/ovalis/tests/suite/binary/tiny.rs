//! Every point, scalar and signature of tiny curves, where exceptional cases are common.

use std::collections::HashSet;

use ovalis::curve::{Geometry, SubgroupPoint};
use ovalis::ecdsa::Signature;
use ovalis::field::{BinaryField, Field, PolynomialBasis};
use ovalis::int::{Uint, words_for};
use ovalis::{CurveRef, Point, Policy, PublicKey, SecretKey};
use ovalis_testkit::thorough;

use super::reference::{Affine, Ring, Tiny};

/// Odd and even degrees, each kind of coefficient, and each way to check the subgroup.
fn curves() -> Vec<Tiny> {
    let rows = [
        (0x43, 32, 2, 2),
        (0x83, 1, 1, 2),
        (0xc1, 1, 2, 2),
        (0x11b, 6, 2, 4),
        (0x211, 0, 1, 4),
        (0x211, 2, 2, 4),
        (0x409, 128, 2, 6),
        (0x409, 1, 2, 8),
    ];
    rows.map(|(polynomial, a, b, cofactor)| Tiny::find(polynomial, a, b, cofactor)).into()
}

/// Every point of a curve of up to 7 bits, and a few of a larger one. The first two have orders
/// 1 and 2.
fn sample(points: &[Affine]) -> impl Iterator<Item = Affine> {
    let step = if points.len() < 160 { 1 } else { points.len() / 7 };
    points[..2].iter().chain(points[2..].iter().step_by(step)).copied()
}

fn key<C: CurveRef>(curve: C, scalar: u32) -> SecretKey<C> {
    SecretKey::from_bytes(curve, &scalar.to_be_bytes()).unwrap().with_policy(Policy::Legacy)
}

#[test]
fn arithmetic_in_every_field_of_up_to_6_bits() {
    let rings = (7..128u32).filter(|f| matches!(f.count_ones(), 3 | 5)).map(Ring);
    for ring in rings.filter(|ring| ring.is_field()) {
        let number = |value: u32| Uint::from_word(value as _);
        let field = PolynomialBasis::<{ words_for(128) }>::new(&number(ring.0)).unwrap();
        let element = |value| {
            let mut out = field.zero();
            field.decode(&mut out, &number(value));
            out
        };
        let mut out = field.zero();
        for a in ring.elements() {
            let trace = ring.conjugates(a).fold(0, |sum, term| sum ^ term);
            assert_eq!(u32::from(field.trace(&element(a)).declassify()), trace, "{ring:?} {a}");
            field.invert(&mut out, &element(a));
            assert_eq!(field.encode(&out), number(ring.div(1, a)), "{ring:?} {a}");
            for b in ring.elements() {
                field.mul(&mut out, &element(a), &element(b));
                assert_eq!(field.encode(&out), number(ring.mul(a, b)), "{ring:?} {a} {b}");
            }
        }
    }
}

#[test]
fn just_the_points_of_the_curve_decode() {
    for tiny in curves() {
        let (curve, f, points) = (tiny.load().unwrap(), tiny.field, tiny.points());
        let decode = |bytes: &[u8]| Point::from_sec1(&curve, bytes).ok();
        let subgroup: HashSet<_> = tiny.multiples(tiny.generator).take(tiny.order as _).collect();
        let on_curve: HashSet<_> = points.iter().flatten().copied().collect();
        for [x, y] in on_curve.iter().copied() {
            let bytes = tiny.encode(Some([x, y]));
            let short = [vec![2 | f.div(y, x) as u8 & 1], tiny.element_bytes(x)].concat();
            assert_eq!(*decode(&bytes).unwrap().to_sec1_compressed().unwrap(), short, "{tiny:?}");
            assert_eq!(*decode(&short).unwrap().to_sec1(), bytes, "{tiny:?}");
            let is_key = PublicKey::from_sec1(&curve, &bytes).is_ok();
            assert_eq!(is_key, subgroup.contains(&Some([x, y])), "{tiny:?} {x} {y}");
        }

        // All that fits in the encoding, in the field or not.
        let values = || 0..f.elements().end.max(256);
        let short = values().flat_map(|x| [2, 3].map(|tag| [vec![tag], tiny.element_bytes(x)]));
        assert_eq!(short.filter_map(|parts| decode(&parts.concat())).count(), on_curve.len());
        if f.degree() <= 8 {
            let long = values().flat_map(|x| values().map(move |y| [4, x as u8, y as u8]));
            assert_eq!(long.filter_map(|bytes| decode(&bytes)).count(), on_curve.len());
        }
    }
}

#[test]
fn sums_and_multiples_of_any_points() {
    for tiny in curves() {
        let (curve, points) = (tiny.load().unwrap(), tiny.points());
        let load = |point| Point::from_sec1(&curve, &tiny.encode(point)).unwrap();
        for p in sample(&points) {
            let ours = load(p);
            assert_eq!(*ours.neg().unwrap().to_sec1(), tiny.encode(p.map(|[x, y]| [x, x ^ y])));
            for &q in &points {
                let sum = ours.add(&load(q)).unwrap();
                assert_eq!(*sum.to_sec1(), tiny.encode(tiny.add(p, q)), "{tiny:?} {p:?} {q:?}");
            }
            for (k, expected) in (0..points.len() as u16 + 2).zip(tiny.multiples(p)) {
                let product = ours.mul(&k.to_be_bytes()).unwrap();
                assert_eq!(*product.to_sec1(), tiny.encode(expected), "{tiny:?} {k} {p:?}");
            }
        }
    }
}

#[test]
fn every_scalar_by_every_algorithm() {
    let koblitz = [Tiny::find(0x805, 1, 1, 2), Tiny::find(0x201b, 0, 1, 4)];
    for tiny in curves().into_iter().chain(koblitz) {
        let curve = tiny.load().unwrap();
        let multiples = || (0..tiny.order).zip(tiny.multiples(tiny.generator));
        let peer = PublicKey::from(SubgroupPoint::generator(&curve));
        for (k, expected) in multiples() {
            let scalar = k.to_be_bytes();
            let product = Point::mul_generator(&curve, &scalar).unwrap();
            assert_eq!(*product.to_sec1(), tiny.encode(expected), "{tiny:?} {k}");
            let scalar = &scalar[if k < 256 { 3 } else { 2 }..];
            let product = peer.point().mul(scalar).unwrap();
            assert_eq!(*product.to_sec1(), tiny.encode(expected), "{tiny:?} {k}");
            let product =
                SubgroupPoint::generator((&curve).harden(crate::HARDENING)).mul(scalar).unwrap();
            assert_eq!(*product.to_sec1(), tiny.encode(expected), "{tiny:?} {k}");
            if let Some([x, _]) = expected {
                assert_eq!(*key(&curve, k).derive(&peer).unwrap(), tiny.element_bytes(x));
            }
        }
        for (window, passes) in [(1, 1), (2, 3), (3, 2), (4, 13), (6, 1)] {
            let geometry = Geometry::new(window, passes).unwrap();
            let mut storage = vec![0; geometry.words(curve.group())];
            let prepared = (&curve).prepare(&mut storage, geometry).unwrap();
            for (k, expected) in multiples() {
                let product = Point::mul_generator(prepared, &k.to_be_bytes()).unwrap();
                assert_eq!(*product.to_sec1(), tiny.encode(expected), "{tiny:?} {geometry:?} {k}");
            }
        }
    }
}

/// (r, s) is valid just if some k has x(kG) = r and ks = z + rd, modulo n.
#[test]
fn just_the_valid_signatures_verify() {
    let limit = if thorough("every signature on the larger tiny binary curves") { 130 } else { 80 };
    for tiny in curves().into_iter().filter(|tiny| tiny.order < limit) {
        let (plain, n) = (tiny.load().unwrap(), tiny.order);
        let tabled = plain.clone().with_table().unwrap();
        let nonces = (0..n).zip(tiny.multiples(tiny.generator));
        let nonces: Vec<_> = nonces.filter_map(|(k, point)| Some((k, point?[0] % n))).collect();
        for (d, z) in [(1, 0u32), (n - 2, 5)] {
            let digest = (z << n.leading_zeros()).to_be_bytes();
            let keys = [&plain, &tabled].map(|curve| key(curve, d).public_key().unwrap());
            let prepared = keys.clone().map(|key| key.with_table().unwrap());
            for (r, s) in (1..n).flat_map(|r| (1..n).map(move |s| (r, s))) {
                let is_valid = nonces.iter().any(|&(k, x)| x == r && k * s % n == (z + r * d) % n);
                let signature =
                    Signature::from_scalars(&plain, &r.to_be_bytes(), &s.to_be_bytes()).unwrap();
                for (key, prepared) in keys.iter().zip(&prepared) {
                    let verdicts = [
                        key.verify_prehashed(&digest, &signature).is_ok(),
                        prepared.verify_prehashed(&digest, &signature).is_ok(),
                    ];
                    assert_eq!(verdicts, [is_valid; 2], "{tiny:?} {d} {z} {r} {s}");
                }
            }
        }
    }
}
