//! Scalars against `num-bigint`, and as multipliers against their bytes.

use num_bigint::BigUint;
use ovalis::curve::{Explicit, Form, SubgroupPoint};
use ovalis::int::{Choice, MAX_BYTES};
use ovalis::pairing::{G2, Pairing};
use ovalis::{Curve, CurveRef, Error, Point, PointFault, Scalar, SecretKey, catalog};
use ovalis_testkit::{Replay, SeededRng};

fn big(scalar: &Scalar<impl CurveRef>) -> BigUint {
    assert_eq!(scalar.to_bytes().len(), scalar.curve().domain().scalar_bytes());
    BigUint::from_bytes_be(&scalar.to_bytes())
}

fn order(curve: &Curve) -> BigUint {
    BigUint::from_bytes_be(&curve.parameters().order.to_be_bytes(MAX_BYTES))
}

/// y^2 = x^3 + 2x + 2 over GF(17), with 19 points (Paar and Pelzl, Understanding Cryptography, 9.2).
fn tiny() -> Curve {
    let explicit = Explicit {
        form: Form::Weierstrass,
        modulus: &[17],
        a: &[2],
        b: &[2],
        generator: &[4, 5, 1],
        order: &[19],
        cofactor: None,
    };
    Curve::from_parameters(&explicit).unwrap()
}

#[test]
fn arithmetic_agrees_with_big_numbers_on_every_curve() {
    let rng = &mut SeededRng(1);
    for curve in catalog::all().chain([tiny()]) {
        let (curve, n) = (&curve, &order(&curve));
        let random = BigUint::from_bytes_be(&rng.carry_prone_bytes(MAX_BYTES)) % n;
        let values = [BigUint::ZERO, 1u8.into(), n >> 1, n - 1u8, random];
        let scalar = |value: &BigUint| Scalar::from_bytes(curve, &value.to_bytes_be()).unwrap();
        for (a, x) in values.iter().map(|a| (a, scalar(a))) {
            assert_eq!(big(&-&x), (n - a) % n);
            assert_eq!(big(&x.neg_if(Choice::NO)), *a);
            assert_eq!(big(&x.invert()), a.modinv(n).unwrap_or_default());
            assert_eq!(x.is_zero().declassify(), *a == BigUint::ZERO);
            for (b, y) in values.iter().map(|b| (b, scalar(b))) {
                assert_eq!(big(&(&x + &y).unwrap()), (a + b) % n);
                assert_eq!(big(&(&x - &y).unwrap()), (a + n - b) % n);
                assert_eq!(big(&(&x * &y).unwrap()), a * b % n);
                assert_eq!(big(&x.or_if(&y, Choice::YES).unwrap()), *b);
                assert_eq!(big(&x.or_if(&y, Choice::NO).unwrap()), *a);
                assert_eq!(x.equals(&y).declassify(), a == b);
            }
        }
        let len = curve.scalar_bytes();
        for len in [0, 1, len - 1, len, len + 1, 2 * len, 500] {
            for bytes in [vec![0xff; len], rng.carry_prone_bytes(len)] {
                assert_eq!(big(&Scalar::reduce(curve, &bytes)), BigUint::from_bytes_be(&bytes) % n);
            }
        }
        for too_large in [n.to_bytes_be(), [vec![1], vec![0; 200]].concat()] {
            assert!(Scalar::from_bytes(curve, &too_large).is_err());
        }
        let padded = Scalar::from_bytes(curve, &[vec![0; 200], vec![1]].concat()).unwrap();
        assert!(padded.equals(&Scalar::one(curve)).declassify());
    }
}

#[test]
fn a_random_scalar_is_the_residue_of_sixteen_more_bytes() {
    let (curve, bytes) = (Curve::named("P-521").unwrap(), SeededRng(1).bytes(66 + 16));
    let scalar = Scalar::random_with(&curve, &mut Replay::new(bytes.clone())).unwrap();
    assert_eq!(big(&scalar), BigUint::from_bytes_be(&bytes) % order(&curve));
    let short = &mut Replay::new(bytes[1..].to_vec());
    assert_eq!(Scalar::random_with(&curve, short).err(), Some(Error::Randomness));
}

#[test]
fn a_scalar_multiplies_as_its_bytes_do_on_every_curve() {
    for curve in catalog::all().chain([tiny()]) {
        let (curve, generator) = (&curve, SubgroupPoint::generator(&curve));
        for k in [-Scalar::one(curve), Scalar::random_with(curve, &mut SeededRng(2)).unwrap()] {
            let expected = generator.mul(&k.to_bytes()).unwrap().to_sec1();
            let products = [
                Point::mul_generator(curve, &k),
                &generator * &k,
                &*generator * &k,
                Point::sum_vartime(curve, &[(&k, &generator)]),
            ];
            assert!(products.into_iter().all(|p| p.unwrap().to_sec1() == expected), "{curve:?}");
        }
        assert!((generator * Scalar::zero(curve)).unwrap().is_neutral().declassify());
    }
}

/// The multiples of the generator are those in the book.
#[test]
fn points_have_coordinates_and_operators() {
    let curve = &tiny();
    let g = SubgroupPoint::generator(curve);
    let pair = |p: ovalis::Result<Point<_>>| p?.coordinates().map(|xy| xy.map(|c| c.to_vec()));
    let nine = Point::from_coordinates(curve, &[7], &[6]).unwrap();
    assert_eq!(pair(&g + &g), Ok([vec![6], vec![3]]));
    assert_eq!(pair(&nine - &g), Ok([vec![13], vec![7]]));
    assert_eq!(pair(-&g), Ok([vec![5], vec![16]]));
    assert_eq!(pair(nine.or_if(&g, Choice::YES)), Ok([vec![5], vec![1]]));
    assert_eq!(pair(nine.or_if(&g, Choice::NO)), Ok([vec![7], vec![6]]));
    assert_eq!(pair(&nine - &nine), Err(PointFault::Neutral.into()));

    let refusal = |x: &[u8], y: &[u8]| Point::from_coordinates(curve, x, y).err();
    assert_eq!(refusal(&[0, 0, 7], &[0, 6]), None);
    assert_eq!(refusal(&[7], &[7]), Some(PointFault::NotOnCurve.into()));
    assert_eq!(refusal(&[7 + 17], &[6]), Some(PointFault::Range.into()));
    assert_eq!(refusal(&[1; 200], &[6]), Some(PointFault::Range.into()));

    let edwards = Point::from_coordinates(&catalog::ED25519, &[0], &[1]).unwrap();
    assert!(edwards.is_neutral().declassify());
}

#[test]
fn a_scalar_serves_the_pairing_and_comes_from_a_key() {
    let curve = Curve::named("alt_bn128").unwrap();
    let key = SecretKey::from_bytes(&curve, &[0x21; 32]).unwrap();
    let (k, pairing) = (key.to_scalar(), Pairing::new(&curve).unwrap());
    let (p, q) = (SubgroupPoint::generator(&curve), G2::generator(&pairing));
    let expected = pairing.pair(key.public_key().unwrap().point(), &q).unwrap().to_bytes();
    assert_eq!(pairing.pair(&p, &q.mul(&k).unwrap()).unwrap().to_bytes(), expected);
    assert_eq!(pairing.pair(&p, &q).unwrap().pow(&k).unwrap().to_bytes(), expected);
}

/// Brainpool's twins have one order, and are still two curves.
#[test]
fn curves_do_not_mix() {
    let [own, twin, bn] =
        ["brainpoolP256r1", "brainpoolP256t1", "alt_bn128"].map(|name| Curve::named(name).unwrap());
    let (one, k, g) = (Scalar::one(&own), Scalar::one(&twin), SubgroupPoint::generator(&own));
    let (pairing, other) = (Pairing::new(&bn).unwrap(), SubgroupPoint::generator(&twin));
    let q = G2::generator(&pairing);
    let errors = [
        (&one + &k).err(),
        (&one - &k).err(),
        (&one * &k).err(),
        one.or_if(&k, Choice::NO).err(),
        (&g * &k).err(),
        (&*g * &k).err(),
        (&g - &other).err(),
        g.or_if(&other, Choice::NO).err(),
        Point::mul_generator(&own, &k).err(),
        Point::sum_vartime(&own, &[(&k, &g)]).err(),
        q.mul(&k).err(),
        pairing.pair(&Point::neutral(&bn), &q).unwrap().pow(&k).err(),
    ];
    assert_eq!(errors, [Some(Error::CurveMismatch); 12]);
    assert!(!one.equals(&k).declassify());
    assert_eq!(format!("{one:?}"), "Scalar { curve: brainpoolP256r1, .. }");
}

/// (0, 1) has order 2 on a Koblitz curve.
#[test]
fn a_scalar_refuses_a_point_outside_the_subgroup() {
    let curve = &Curve::named("K-283").unwrap();
    let (k, small) = (Scalar::one(curve), Point::from_coordinates(curve, &[0], &[1]).unwrap());
    let mixed = small.add(&SubgroupPoint::generator(curve)).unwrap();
    for point in [small, mixed] {
        assert_eq!(point.mul(&k).err(), Some(ovalis::PointFault::Subgroup.into()));
        assert!(point.mul(&[1]).unwrap().equals(&point).declassify());
    }
    assert!(Point::neutral(curve).mul(&k).unwrap().is_neutral().declassify());
}
