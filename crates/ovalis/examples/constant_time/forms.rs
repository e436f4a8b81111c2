//! The other forms, and the maps to them.

use ovalis::forms::{AnyPrime, Conversion, Equation, InForm, System, curve_from_form};
use ovalis::int::Uint;
use ovalis::{Curve, Point};
use ovalis_testkit::bytes;
use ovalis_testkit::constant_time::{Secrets, assert_secret, exercise};

/// A Hessian curve that has every other form too.
fn curve() -> (AnyPrime, Curve) {
    let [p, d, x, y, n] =
        ["fffffffffffffeff", "37", "ec0416d722e784e0", "b2aafafb8ace2759", "202c3cd3d5b97"]
            .map(|hex| Uint::from_be_bytes(&bytes(hex)).unwrap());
    let field = AnyPrime::new(&p).unwrap();
    let curve = curve_from_form(&field, Equation::Hessian, &[d], &[x, y], &n, None).unwrap();
    (field, curve)
}

pub fn schemes(secrets: &mut Secrets) {
    let (field, curve) = curve();
    for &system in System::ALL {
        exercise(&InForm::new(field.clone(), curve.clone(), system).unwrap(), secrets);
    }
}

pub fn maps(secrets: &mut Secrets) {
    let (field, curve) = curve();
    let point = Point::mul_generator(&curve, &secrets.bytes(8)).unwrap();
    for &equation in Equation::ALL {
        let image = Conversion::new(&field, &curve, equation, 1).unwrap().forward(&point).unwrap();
        assert_secret(&image.homogeneous().next().unwrap()[0].to_be_bytes(8));
    }
}
