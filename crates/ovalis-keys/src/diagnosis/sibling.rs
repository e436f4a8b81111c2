//! The key as it would be on another curve of its size.

use num_bigint::BigUint;
use ovalis::curve::Form;
use ovalis::int::{MAX_BYTES, Uint};
use ovalis::{Curve, catalog};

use crate::format::bare;
use crate::format::parts::resized;
use crate::{Key, PublicKey, PublicMaterial};

/// With the same scalar, with the same compressed point, and through an isomorphism.
pub fn keys(key: &Key) -> Vec<PublicKey> {
    let Ok(PublicMaterial::Ec(public)) = key.public_key().map(|key| key.material) else {
        return Vec::new();
    };
    let (own, mut keys) = (public.curve(), Vec::new());
    for curve in
        catalog::all().filter(|curve| curve != own && curve.field_bytes() == own.field_bytes())
    {
        if let Key::Private(private) = key {
            let moved = private.to_bytes().and_then(|scalar| bare::private_key(&curve, &scalar));
            keys.extend(moved.and_then(|moved| moved.public_key()));
        } else {
            let compressed = public.to_sec1_compressed().ok().map(|point| point.to_vec());
            let points = [compressed, twisted(own, &curve, &public.to_sec1())];
            keys.extend(points.iter().flatten().flat_map(|point| bare::public_key(&curve, point)));
        }
    }
    keys
}

/// Brainpool's t1 curves are the images of the r1 curves under (x, y) -> (Z^2 x, Z^3 y), generators
/// included (RFC 5639, section 2.2). So the generators give the two factors.
fn twisted(from: &Curve, to: &Curve, point: &[u8]) -> Option<Vec<u8>> {
    let (len, from, to) = (from.field_bytes(), from.parameters(), to.parameters());
    if (from.form, to.form, from.modulus, from.order)
        != (Form::Weierstrass, Form::Weierstrass, to.modulus, to.order)
    {
        return None;
    }
    let number = |value: Uint| BigUint::from_bytes_be(&value.to_be_bytes(MAX_BYTES));
    let (p, mut image) = (number(from.modulus), vec![4]);
    for (coordinate, (old, new)) in point[1..].chunks(len).zip([(from.gx, to.gx), (from.gy, to.gy)])
    {
        let scaled =
            BigUint::from_bytes_be(coordinate) * number(new) * number(old).modinv(&p)? % &p;
        image.extend(resized(&scaled.to_bytes_be(), len)?);
    }
    Some(image)
}
