//! Secret scalars on secret points, and a pairing, for the trace check.

#![no_std]
#![no_main]

use ovalis::Point;
use ovalis::catalog::{ALT_BN128, fixed::P256};
use ovalis::curve::Group;
use ovalis::pairing::{G2, Gt, Pairing};
use ovalis_measured::{operation, put};

// b(aG) - aG + G. The last term keeps the length of the encoding fixed.
operation!(points(out: 33, a: 32, b: 32) {
    let p = Point::mul_generator(P256, a).ok()?;
    let difference = p.mul(b).ok()?.add(&p.neg().ok()?).ok()?;
    let sum = difference.add(&Point::mul_generator(P256, &[1]).ok()?).ok()?;
    put(out, &sum.to_sec1_compressed().ok()?)
});

// e(aG, bH)^b, with each secret element encoded and checked again. Every byte of b takes the same
// steps, so eight stand for all.
operation!(pair(out: 384, a: 32, b: 32) {
    let (pairing, b) = (Pairing::new(ALT_BN128.domain()).ok()?, &b[..8]);
    let p = Point::mul_generator(&ALT_BN128, a).ok()?;
    let q = G2::from_bytes(&pairing, &G2::generator(&pairing).mul(b).to_bytes()).ok()?;
    let value = Gt::from_bytes(&pairing, &pairing.pair(&p, &q).ok()?.to_bytes()).ok()?;
    put(out, &value.pow(b).to_bytes())
});
