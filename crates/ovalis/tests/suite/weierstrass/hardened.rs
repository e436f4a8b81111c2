//! The hardened setting.

use ovalis::curve::{BinaryCurve, EdwardsCurve, Geometry, SubgroupPoint, Weierstrass};
use ovalis::ecdsa::Nonce;
use ovalis::field::{Montgomery, PolynomialBasis};
use ovalis::forms::{InForm, System};
use ovalis::int::words_for;
use ovalis::{Curve, CurveRef, Error, Hardening, Hash, Point, catalog};
use ovalis_testkit::watched::{Watched, assert_regular, key};

use super::back_ends::transcript;

const WORDS: usize = words_for(256);

fn prime_field(known: &Curve) -> Watched<Montgomery<WORDS>> {
    Watched::new(Montgomery::new(&known.parameters().modulus).unwrap())
}

#[test]
fn results_are_unchanged_on_every_form() {
    for curve in
        catalog::all().step_by(4).chain(["P-256", "K-163"].map(|name| Curve::named(name).unwrap()))
    {
        let hardened = curve.clone().with_hardening(Hardening::OS);
        assert_eq!(transcript(&hardened).unwrap(), transcript(&curve).unwrap(), "{curve:?}");
        let order = curve.parameters().order.to_be_bytes(curve.scalar_bytes());
        assert_eq!(*Point::mul_generator(&hardened, &order).unwrap().to_sec1(), [0]);
        assert_eq!(*SubgroupPoint::generator(&hardened).mul(&order).unwrap().to_sec1(), [0]);
    }
}

#[test]
fn no_randomness_means_no_result() {
    let curve = catalog::P256.harden(Hardening::new(|_| Err(Error::Randomness)));
    let (secret, peer) = (key(curve, &[7]), key(&catalog::P256, &[9]).public_key().unwrap());
    assert_eq!(secret.sign(b"message"), Err(Error::Randomness));
    assert_eq!(secret.derive(&peer).err(), Some(Error::Randomness));
}

#[test]
fn intermediate_values_differ_from_run_to_run_and_the_operations_never_do() {
    let named = |name| Curve::named(name).unwrap();
    for known in ["secp128r1", "secp160k1"].map(named) {
        let curve = Weierstrass::over(prime_field(&known), &known).unwrap();
        assert_regular(&curve, curve.field());
    }
    for known in ["Ed25519", "Curve25519"].map(named) {
        let curve = EdwardsCurve::over(prime_field(&known), &known).unwrap();
        assert_regular(&curve, curve.field());
    }
    for known in ["sect131r1", "sect163k1"].map(named) {
        let field = PolynomialBasis::<WORDS>::new(&known.parameters().modulus).unwrap();
        let curve = BinaryCurve::over(Watched::new(field), &known).unwrap();
        assert_regular(&curve, curve.field());
    }
}

#[test]
fn so_it_is_in_every_other_form() {
    use ovalis::forms::{AnyPrime, Equation, curve_from_form};
    // A Hessian curve that has all of them.
    let [p, d, x, y, n] = [
        0xffff_ffff_ffff_feff,
        0x37,
        0xec04_16d7_22e7_84e0,
        0xb2aa_fafb_8ace_2759,
        0x2_02c3_cd3d_5b97,
    ]
    .map(|value: u64| ovalis::int::Uint::from_be_bytes(&value.to_be_bytes()).unwrap());
    let field = AnyPrime::new(&p).unwrap();
    let known = curve_from_form(&field, Equation::Hessian, &[d], &[x, y], &n, None).unwrap();
    for &system in System::ALL {
        let curve = InForm::new(prime_field(&known), known.clone(), system).unwrap();
        assert_regular(&curve, curve.field());
    }
}

#[test]
fn a_corrupted_multiplication_anywhere_releases_no_wrong_signature() {
    let known = Curve::named("secp112r1").unwrap();
    let curve = Weierstrass::over(prime_field(&known), &known).unwrap();
    let mut storage = vec![0; Geometry::FAST.words(&curve)];
    let (field, prepared) = (curve.field(), curve.prepare(&mut storage, Geometry::FAST).unwrap());
    let (plain, hardened) = (key(prepared, b"key"), key(prepared.harden(Hardening::OS), b"key"));
    let sign_plain = || plain.sign_with(Hash::SHA256, b"message", Nonce::deterministic());
    let sign = || hardened.sign_with(Hash::SHA256, b"message", Nonce::deterministic());

    let right = sign_plain();
    let total = field.record(|| assert_eq!(sign(), right)).1.len();
    let mut refusals = 0;
    for index in 0..total {
        field.corrupts.set(Some(index));
        field.record(|| match sign() {
            Err(Error::Fault) => refusals += 1,
            result => assert_eq!(result, right, "at multiplication {index}"),
        });
    }
    assert!(refusals > total * 9 / 10, "{refusals} of {total}");

    field.corrupts.set(Some(20));
    field.record(|| assert!(sign_plain().is_ok_and(|wrong| Ok(wrong) != right)));
}

/// A skipped copy picks a wrong multiple or sign, and so leaves the product on the curve.
#[test]
fn a_fault_that_stays_on_the_curve_releases_no_wrong_secret() {
    let known = Curve::named("secp112r1").unwrap();
    let curve = Weierstrass::over(prime_field(&known), &known).unwrap();
    let (field, peer) = (curve.field(), key(&known, b"peer").public_key().unwrap());
    let right = key(&known, b"key").derive(&peer).unwrap();
    let count_wrong = |hardening: Hardening| {
        let secret = key(curve.harden(hardening), b"key");
        let operations = field.record(|| drop(secret.derive(&peer))).0;
        let copies = (0..operations.len()).filter(|&index| operations[index] == b'c');
        let mut wrong = 0;
        for index in copies.step_by(3) {
            field.skips.set(Some(index));
            field.record(|| wrong += usize::from(secret.derive(&peer).is_ok_and(|z| *z != *right)));
        }
        wrong
    };
    assert_eq!(count_wrong(crate::HARDENING), 0);
    assert!(count_wrong(crate::HARDENING.blinding_only()) > 0);
}
