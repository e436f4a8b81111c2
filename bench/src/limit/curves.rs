//! The limits of ECDSA and ECDH, from running them on a field that counts.

use ovalis::curve::{BinaryCurve, Form, Geometry, Group, Weierstrass};
use ovalis::field::{Counting, Field, Montgomery, PolynomialBasis, PrimeField};
use ovalis::{Curve, CurveRef, OsRng, Policy, SecretKey};

use super::{Limits, Products};

pub fn of(curve: &Curve, operation: &str) -> Limits {
    macro_rules! widths {
        ($form:ident, $field:ident, $limits:ident, $words:expr, $($n:literal)*) => {
            match $words {
                $($n => {
                    let field = $field::<$n>::new(&curve.parameters().modulus).unwrap();
                    let counted = $form::over(Counting::new(field.clone()), curve).unwrap();
                    $limits(count(&counted, counted.field(), operation).unwrap(), &field)
                })*
                _ => Limits::default(),
            }
        };
    }
    let bits = curve.field_bits();
    match curve.parameters().form {
        Form::Weierstrass => widths!(Weierstrass, Montgomery, prime, bits.div_ceil(64), 3 4 6 8 9),
        _ => widths!(BinaryCurve, PolynomialBasis, binary, 2 * bits.div_ceil(128), 4 6 8 10),
    }
}

fn prime(products: Products, field: &impl PrimeField) -> Limits {
    products.limits_in(field)
}

fn binary(products: Products, field: &impl Field) -> Limits {
    Limits { scalar: Some(products.time_in(field)), vector: None }
}

fn count<F: Field>(
    counted: &(dyn Group + '_),
    counter: &Counting<F>,
    operation: &str,
) -> Option<Products> {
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
    let multiplications = counts.multiplications + counts.constant_multiplications;
    Some(Products { multiplications, squarings: counts.squarings })
}
