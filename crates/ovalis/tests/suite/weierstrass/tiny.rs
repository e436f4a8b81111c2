//! The real code on every point and scalar of tiny curves, against the schoolbook group law.

use ovalis::curve::{Geometry, SubgroupPoint, Weierstrass};
use ovalis::ecdsa::{Signature, hazmat::sign_with_k};
use ovalis::field::Montgomery;
use ovalis::int::words_for;
use ovalis::{Curve, CurveRef, Point, PublicKey, SecretKey};

use super::Numbers;

type Affine = Option<(i64, i64)>;

struct Tiny {
    p: i64,
    a: i64,
    b: i64,
    points: Vec<Affine>,
    /// 0G, 1G, ..., (n - 1)G.
    multiples: Vec<Affine>,
}

fn inverse(a: i64, m: i64) -> i64 {
    (1..m).find(|b| (a * b).rem_euclid(m) == 1).unwrap()
}

impl Tiny {
    /// The curve with the least b that has this cofactor and a prime order.
    fn find(p: i64, a: i64, cofactor: usize) -> Self {
        let mut candidates = (1..p).filter(|b| (4 * a * a * a + 27 * b * b) % p != 0).map(|b| {
            let pairs = (0..p).flat_map(|x| (0..p).map(move |y| (x, y)));
            let affine = pairs.filter(|(x, y)| (x * x * x + a * x + b - y * y) % p == 0);
            let points = [None].into_iter().chain(affine.map(Some)).collect();
            Self { p, a, b, points, multiples: Vec::new() }
        });
        let fits = |curve: &Self| {
            let n = curve.points.len() / cofactor;
            n * cofactor == curve.points.len()
                && (n * n) as i64 > 16 * p
                && (2..n).all(|factor| !n.is_multiple_of(factor))
        };
        let mut curve = candidates.find(fits).unwrap_or_else(|| panic!("{p} {a} {cofactor}"));
        let generator = curve.points.iter().find_map(|&point| curve.mul(cofactor, point));
        let n = curve.points.len() / cofactor;
        curve.multiples = (0..n).map(|k| curve.mul(k, generator)).collect();
        curve
    }

    fn add(&self, left: Affine, right: Affine) -> Affine {
        let (Some((x1, y1)), Some((x2, y2))) = (left, right) else { return left.or(right) };
        let slope = match x1 == x2 {
            true if (y1 + y2) % self.p == 0 => return None,
            true => (3 * x1 * x1 + self.a) * inverse(2 * y1, self.p),
            false => (y2 - y1) * inverse(x2 - x1, self.p),
        };
        let x = (slope * slope - x1 - x2).rem_euclid(self.p);
        Some((x, (slope * (x1 - x) - y1).rem_euclid(self.p)))
    }

    fn mul(&self, k: usize, point: Affine) -> Affine {
        (0..k).fold(None, |sum, _| self.add(sum, point))
    }

    fn order(&self) -> usize {
        self.multiples.len()
    }

    fn multiple(&self, k: usize) -> Affine {
        self.multiples[k % self.order()]
    }

    fn coordinate(&self, value: i64) -> Vec<u8> {
        value.to_be_bytes()[if self.p < 256 { 7 } else { 6 }..].to_vec()
    }

    fn sec1(&self, point: Affine) -> Vec<u8> {
        point.map_or(vec![0], |(x, y)| [vec![4], self.coordinate(x), self.coordinate(y)].concat())
    }

    fn curve(&self) -> Curve {
        let [p, a, b] = [self.p, self.a, self.b].map(|value| (value as u64).into());
        let (n, h) = (self.order().into(), (self.points.len() / self.order()).into());
        Numbers { p, a, b, n, h, generator: self.sec1(self.multiples[1]) }.curve().unwrap()
    }
}

fn scalar(k: usize) -> [u8; 2] {
    (k as u16).to_be_bytes()
}

/// Each doubling formula, with the isomorphism and the endomorphism, and each kind of cofactor.
fn all() -> impl Iterator<Item = Tiny> {
    let rows =
        [(43, 0, 1), (43, 40, 1), (43, 1, 1), (43, 2, 1), (41, 3, 1), (101, 1, 2), (283, 1, 4)];
    rows.into_iter().chain([(199, 0, 3)]).map(|(p, a, cofactor)| Tiny::find(p, a, cofactor))
}

#[test]
fn exactly_the_points_of_the_curve_decode() {
    for tiny in all() {
        let curve = tiny.curve();
        for (x, y) in (0..tiny.p + 2).flat_map(|x| (0..tiny.p + 2).map(move |y| (x, y))) {
            let bytes = tiny.sec1(Some((x, y)));
            let point = Point::from_sec1(&curve, &bytes);
            assert_eq!(point.is_ok(), tiny.points.contains(&Some((x, y))));
            let Ok(point) = point else { continue };
            let compressed = point.to_sec1_compressed().unwrap();
            assert_eq!(*Point::from_sec1(&curve, &compressed).unwrap().to_sec1(), bytes);
            let is_key = PublicKey::from_sec1(&curve, &bytes).is_ok();
            assert_eq!(is_key, tiny.multiples.contains(&Some((x, y))));
        }
        let compressed = (0..tiny.p + 2)
            .flat_map(|x| [2, 3].map(|tag| [vec![tag], tiny.coordinate(x)].concat()))
            .filter(|bytes| Point::from_sec1(&curve, bytes).is_ok());
        assert_eq!(compressed.count(), tiny.points.len() - 1);
    }
}

#[test]
fn every_pair_of_points_adds() {
    for tiny in all() {
        let curve = tiny.curve();
        let decode = |&point| (point, Point::from_sec1(&curve, &tiny.sec1(point)).unwrap());
        let points: Vec<_> = tiny.points.iter().map(decode).collect();
        for (p, ours) in &points {
            assert!(ours.add(&ours.neg().unwrap()).unwrap().is_neutral().is_true_vartime());
            for (q, other) in &points {
                assert_eq!(*ours.add(other).unwrap().to_sec1(), tiny.sec1(tiny.add(*p, *q)));
            }
        }
    }
}

#[test]
fn every_scalar_multiplies_every_point() {
    for tiny in all() {
        let curve = tiny.curve();
        for &point in &tiny.points {
            let (ours, mut expected) = (Point::from_sec1(&curve, &tiny.sec1(point)).unwrap(), None);
            for k in 0..tiny.points.len() + 2 {
                assert_eq!(*ours.mul(&scalar(k)).unwrap().to_sec1(), tiny.sec1(expected));
                expected = tiny.add(expected, point);
            }
        }
    }
}

fn check_subgroup(tiny: &Tiny, curve: impl CurveRef) {
    for index in 1..tiny.order() {
        let key = PublicKey::from_sec1(curve.clone(), &tiny.sec1(tiny.multiple(index))).unwrap();
        let point: &SubgroupPoint<_> = key.point();
        for k in 0..2 * tiny.order() + 2 {
            let expected = tiny.sec1(tiny.multiple(k * index));
            assert_eq!(*point.mul(&scalar(k)).unwrap().to_sec1(), expected);
            if index == 1 {
                let hardened = SubgroupPoint::generator(curve.clone().harden(crate::HARDENING));
                assert_eq!(*hardened.mul(&scalar(k)).unwrap().to_sec1(), expected);
            }
            if let Ok(secret) = SecretKey::from_bytes(curve.clone(), &scalar(k)) {
                let shared = secret.with_policy(ovalis::Policy::Legacy).derive(&key).unwrap();
                assert_eq!(*shared, tiny.coordinate(tiny.multiple(k * index).unwrap().0));
            }
        }
    }
}

#[test]
fn the_window_and_the_ladder_multiply_the_whole_subgroup() {
    for tiny in all() {
        let curve = tiny.curve();
        check_subgroup(&tiny, &curve);
        let field = Montgomery::<{ words_for(128) }>::new(&curve.parameters().modulus).unwrap();
        check_subgroup(&tiny, &Weierstrass::over(field, &curve).unwrap().with_ladder());
    }
}

#[test]
fn tables_of_every_shape_multiply_by_every_scalar() {
    for tiny in all() {
        let curve = tiny.curve();
        for (window, passes) in (1..=6).flat_map(|window| [1, 2, 3, 9].map(|n| (window, n))) {
            let geometry = Geometry::new(window, passes).unwrap();
            let mut storage = vec![0; geometry.words(curve.group())];
            let prepared = (&curve).prepare(&mut storage, geometry).unwrap();
            for k in 0..=tiny.order() {
                let product = Point::mul_generator(prepared, &scalar(k)).unwrap();
                assert_eq!(*product.to_sec1(), tiny.sec1(tiny.multiple(k)));
            }
        }
    }
}

/// This meets neutral sums, doublings and x(R) above n many times over.
#[test]
fn exactly_the_right_signatures_verify() {
    for tiny in all() {
        let (plain, n) = (tiny.curve(), tiny.order());
        let tabled = plain.clone().with_table().unwrap();
        let digest = |z: usize| [(z << (8 - plain.group().domain().order_bits())) as u8];
        for (d, z) in [(1, 0), (2, 1), (n / 2, 5), (n - 1, n - 1)] {
            let secret = SecretKey::from_bytes(&plain, &scalar(d)).unwrap();
            let public = secret.public_key().unwrap();
            let with_table = PublicKey::from_sec1(&tabled, &public.to_sec1()).unwrap();
            let prepared = with_table.clone().with_table().unwrap();
            for (r, s) in (1..n).flat_map(|r| (1..n).map(move |s| (r, s))) {
                let k = (z + r * d) * inverse(s as i64, n as i64) as usize % n;
                let is_valid = tiny.multiple(k).is_some_and(|(x, _)| x as usize % n == r);
                let signature = Signature::from_scalars(&plain, &scalar(r), &scalar(s)).unwrap();
                assert_eq!(public.verify_prehashed(&digest(z), &signature).is_ok(), is_valid);
                assert_eq!(with_table.verify_prehashed(&digest(z), &signature).is_ok(), is_valid);
                assert_eq!(prepared.verify_prehashed(&digest(z), &signature).is_ok(), is_valid);
                if is_valid {
                    assert_eq!(sign_with_k(&secret, &digest(z), &scalar(k)), Ok(signature));
                }
            }
        }
    }
}

/// The lanes need an order above 64. At this size nearly every last addition is exceptional.
#[test]
fn batches_are_right_for_every_scalar_and_signature() {
    let rows = [(97, 0, 1), (103, 100, 1), (103, 2, 1), (199, 1, 2), (283, 1, 4)];
    for tiny in rows.map(|(p, a, cofactor)| Tiny::find(p, a, cofactor)) {
        let (plain, n) = (tiny.curve(), tiny.order());
        assert!(n > 64, "{n}");
        for curve in [plain.clone(), plain.with_table().unwrap()] {
            let key = |d| {
                SecretKey::from_bytes(&curve, &scalar(d))
                    .unwrap()
                    .with_policy(ovalis::Policy::Legacy)
            };
            let keys = Vec::from_iter((1..n).map(key));
            let public = Vec::from_iter(SecretKey::public_key_batch(&keys).map(Result::unwrap));
            assert!((1..n).all(|d| *public[d - 1].to_sec1() == tiny.sec1(tiny.multiple(d))));
            let secrets = SecretKey::derive_batch(keys.iter().zip(public.iter().rev()));
            for (d, secret) in (1..).zip(secrets) {
                assert_eq!(
                    *secret.unwrap(),
                    tiny.coordinate(tiny.multiple(d * (n - d)).unwrap().0)
                );
            }

            let (d, z, kept) = (5, 9, public[4].clone().with_table().unwrap());
            let digest = [(z << (8 - curve.order_bits())) as u8];
            let pairs = || (1..n).flat_map(|r| (1..n).step_by(7).map(move |s| (r, s)));
            let signature =
                |(r, s)| Signature::from_scalars(&curve, &scalar(r), &scalar(s)).unwrap();
            let signatures = Vec::from_iter(pairs().map(signature));
            let expected = Vec::from_iter(pairs().map(|(r, s)| {
                let k = (z + r * d) * inverse(s as i64, n as i64) as usize % n;
                tiny.multiple(k).is_some_and(|(x, _)| x as usize % n == r)
            }));
            let fresh = PublicKey::verify_prehashed_batch(
                signatures.iter().map(|s| (kept.key(), digest, s)),
            );
            assert_eq!(Vec::from_iter(fresh.map(|verdict| verdict.is_ok())), expected);
            let kept = ovalis::PreparedKey::verify_prehashed_batch(
                signatures.iter().map(|s| (&kept, digest, s)),
            );
            assert_eq!(Vec::from_iter(kept.map(|verdict| verdict.is_ok())), expected);
        }
    }
}
