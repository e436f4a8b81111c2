//! Secret scalars on secret points, and a pairing, for the trace check.

#![no_std]
#![no_main]

use ovalis::catalog::{ALT_BN128, ED25519, SECP112R2, SECT113R1, fixed::P256};
use ovalis::curve::{Group, SubgroupPoint};
use ovalis::pairing::{G2, Gt, Pairing};
use ovalis::{CurveRef, Point, Scalar};
use ovalis_measured::{operation, put};

/// b(aG) - aG + G. The last term keeps the length of the encoding fixed.
fn combine(curve: impl CurveRef + Copy, out: &mut [u8], a: &[u8], b: &[u8]) -> Option<()> {
    let p = Point::mul_generator(curve, a).ok()?;
    let difference = p.mul(b).ok()?.add(&p.neg().ok()?).ok()?;
    let sum = difference.add(&Point::mul_generator(curve, &[1]).ok()?).ok()?;
    put(out, &sum.to_sec1_compressed().ok()?)
}

operation!(points(out: 33, a: 32, b: 32) { combine(P256, out, a, b) });

// z = ±(x + y) / (x - y), which uses each operation on scalars, and then the x of zG + G.
operation!(scalars(out: 64, a: 32, b: 32) {
    let x = Scalar::reduce(P256, a);
    let y = Scalar::from_bytes(P256, &Scalar::reduce(P256, b).to_bytes()).ok()?;
    let z = x.add(&y).ok()?.mul(&x.sub(&y).ok()?.invert()).ok()?.neg_if(x.is_zero());
    let z = z.or_if(&Scalar::one(P256), x.equals(&y)).ok()?;
    let point = Point::mul_generator(P256, &z).ok()?.add(&SubgroupPoint::generator(P256)).ok()?;
    put(&mut out[..32], &z.to_bytes())?;
    put(&mut out[32..], &point.coordinates().ok()?[0])
});

// With a cofactor, every byte of b takes the same steps, so two stand for all.
operation!(cofactor_points(out: 15, a: 32, b: 32) { combine(&SECP112R2, out, a, &b[..2]) });
operation!(binary_points(out: 16, a: 32, b: 32) { combine(&SECT113R1, out, a, &b[..2]) });
operation!(edwards_points(out: 33, a: 32, b: 32) { combine(&ED25519, out, a, &b[..2]) });

// e(aG, bH)^b, with each secret element encoded and checked again. Every byte of b takes the same
// steps, so eight stand for all.
operation!(pair(out: 384, a: 32, b: 32) {
    let (pairing, b) = (Pairing::new(ALT_BN128.domain()).ok()?, &b[..8]);
    let p = Point::mul_generator(&ALT_BN128, a).ok()?;
    let q = G2::from_bytes(&pairing, &G2::generator(&pairing).mul(b).to_bytes()).ok()?;
    let value = Gt::from_bytes(&pairing, &pairing.pair(&p, &q).ok()?.to_bytes()).ok()?;
    put(out, &value.pow(b).to_bytes())
});
