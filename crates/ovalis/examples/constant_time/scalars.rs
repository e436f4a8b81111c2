//! Arithmetic modulo the order, and the points that it makes.

use ovalis::curve::SubgroupPoint;
use ovalis::{Curve, Point, Scalar, catalog};
use ovalis_testkit::constant_time::{Secrets, assert_secret};

/// The catalogue has every width of order.
pub fn arithmetic(secrets: &mut Secrets) {
    for curve in catalog::all() {
        let a = Scalar::random_with(&curve, secrets).unwrap();
        let b = Scalar::from_bytes(&curve, &Scalar::reduce(&curve, &secrets.bytes(200)).to_bytes());
        let b = b.unwrap().neg_if(a.is_zero());
        let product = ((&a + &b).unwrap() * (&a - &b).unwrap().invert()).unwrap();
        assert_secret(&product.or_if(&-&a, a.equals(&b)).unwrap().to_bytes());
    }
}

/// A curve of each form, and one whose order does not fill its last byte.
pub fn multiples(secrets: &mut Secrets) {
    for name in ["P-521", "secp160k1", "sect163k1", "Ed25519", "Curve25519"] {
        let curve = Curve::named(name).unwrap();
        let k = Scalar::random_with(&curve, secrets).unwrap();
        let p = (Point::mul_generator(&curve, &k).unwrap() * &k).unwrap();
        let q = (SubgroupPoint::generator(&curve) * &k).unwrap();
        let chosen = (&p - &q).unwrap().or_if(&p, k.is_zero()).unwrap();
        chosen.coordinates().unwrap().iter().for_each(|coordinate| assert_secret(coordinate));
    }
}
