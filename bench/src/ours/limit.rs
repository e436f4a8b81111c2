//! How fast an operation would be if it were nothing but its field multiplications.

use std::hint::black_box;

use ovalis::curve::{BinaryCurve, Form, Geometry, Group, Weierstrass};
use ovalis::field::{Counting, Field, Montgomery, PolynomialBasis};
use ovalis::{Curve, CurveRef, OsRng, Policy, SecretKey};

use crate::timing::{Runner, race};

/// In microseconds, for a curve of ECDSA.
pub fn of(curve: &Curve, operation: &str) -> Option<f64> {
    macro_rules! widths {
        ($form:ident, $field:ident, $words:expr, $($n:literal)*) => {
            match $words {
                $($n => {
                    let field = $field::<$n>::new(&curve.parameters().modulus).ok()?;
                    let counted = $form::over(Counting::new(field.clone()), curve).ok()?;
                    count(&counted, counted.field(), &field, operation)
                })*
                _ => None,
            }
        };
    }
    let bits = curve.field_bits();
    match curve.parameters().form {
        Form::Weierstrass => widths!(Weierstrass, Montgomery, bits.div_ceil(64), 3 4 6 8 9),
        Form::Binary => widths!(BinaryCurve, PolynomialBasis, 2 * bits.div_ceil(128), 4 6 8 10),
        _ => None,
    }
}

fn count<F: Field>(
    counted: &(dyn Group + '_),
    counter: &Counting<F>,
    field: &F,
    operation: &str,
) -> Option<f64> {
    let mut storage = vec![0; Geometry::FAST.words(counted)];
    let key = SecretKey::generate_with(
        counted.prepare(&mut storage, Geometry::FAST).ok()?,
        &mut OsRng,
        Policy::Legacy,
    )
    .ok()?;
    let (public, signature) = (key.public_key().ok()?, key.sign(b"message").ok()?);
    let prepared = public.clone().with_table().ok()?;

    counter.take();
    match operation {
        "keygen" => key.public_key().map(drop),
        "sign" => key.sign(b"message").map(drop),
        "verify" => public.verify(b"message", &signature),
        "verify-kept" => prepared.verify(b"message", &signature),
        _ => key.derive(&public).map(drop),
    }
    .ok()?;
    let counts = counter.take();
    let [mul, square] = throughput(field);
    Some(
        (counts.multiplications + counts.constant_multiplications) as f64 * mul
            + counts.squarings as f64 * square,
    )
}

/// Microseconds for a multiplication and for a squaring, when they do not wait for each other.
pub fn throughput<F: Field>(field: &F) -> [f64; 2] {
    const CALLS: u32 = 1000;
    let [a, b] = [field.one(), field.one()];
    let repeat = |operation: &dyn Fn(&mut F::Element)| {
        let mut out = field.zero();
        (0..CALLS).for_each(|_| operation(black_box(&mut out)));
    };
    let mut runners = [
        Runner::new("mul", |_| repeat(&|out| field.mul(out, &a, &b))),
        Runner::new("square", |_| repeat(&|out| field.square(out, &a))),
    ];
    race(&mut runners, &mut [], 9);
    runners.map(|runner| runner.median() / f64::from(CALLS))
}
