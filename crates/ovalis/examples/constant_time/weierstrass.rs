//! Prime Weierstrass curves.

use ovalis::curve::{Form, Geometry, SubgroupPoint, Weierstrass};
use ovalis::field::Montgomery;
use ovalis::int::words_for;
use ovalis::{Curve, CurveRef, Point, catalog};
use ovalis_testkit::constant_time::{HARDENING, Secrets, assert_secret, exercise};

/// The catalogue has every width, sparse prime and doubling formula.
pub fn schemes(secrets: &mut Secrets) {
    let curves = catalog::all().filter(|curve| curve.parameters().form == Form::Weierstrass);
    curves.for_each(|curve| exercise(&curve, secrets));
}

/// With and without a cofactor.
pub fn points(secrets: &mut Secrets) {
    exercise_points(&["P-256", "secp256k1", "secp128r2", "brainpoolP384r1"], secrets);
}

/// Secret scalars on secret points.
pub fn exercise_points(names: &[&str], secrets: &mut Secrets) {
    for name in names {
        let curve = Curve::named(name).unwrap();
        let len = curve.scalar_bytes();
        let p = Point::mul_generator(&curve, &secrets.bytes(2 * len)).unwrap();
        let q = p.mul(&secrets.bytes(len)).unwrap();
        let generator = SubgroupPoint::generator(&curve);
        let r = generator.mul(&secrets.bytes(len + 8)).unwrap();
        let sum = p.add(&q).unwrap().add(&r.neg().unwrap()).unwrap();
        assert_secret(&sum.equals(&p).mask().to_le_bytes());
        assert_secret(&sum.to_sec1());
        assert_secret(&sum.to_sec1_compressed().unwrap());
    }
}

pub fn ladder_and_small_table(secrets: &mut Secrets) {
    let domain = ovalis::curve::Group::domain(&catalog::P256);
    let field = Montgomery::<{ words_for(256) }>::new(&domain.parameters().modulus).unwrap();
    let curve = Weierstrass::over(field, domain).unwrap().with_ladder();
    exercise(&curve, secrets);
    let mut storage = vec![0; Geometry::SMALL.words(&curve)];
    exercise(curve.prepare(&mut storage, Geometry::SMALL).unwrap(), secrets);
}

/// With and without a table, on each kind of multiplier.
pub fn hardened(secrets: &mut Secrets) {
    for name in ["P-256", "secp256k1", "secp128r2", "sect163k1", "sect131r1"] {
        let curve = Curve::named(name).unwrap().with_hardening(HARDENING);
        exercise(&curve, secrets);
        let point = Point::mul_generator(&curve, &secrets.bytes(16)).unwrap();
        assert_secret(&point.mul(&secrets.bytes(16)).unwrap().to_sec1());
    }
}
