//! P-256 by the co-Z ladder, for the trace check.

#![no_std]
#![no_main]

use ovalis::catalog::P256;
use ovalis::curve::{Group, Weierstrass};
use ovalis::field::Montgomery;
use ovalis_measured::{Kept, operation};

static CURVE: Kept<Weierstrass<Montgomery<8>>> = Kept::new();

operation!(prepare(_out: 0) {
    CURVE.set(Weierstrass::over(P256.field().clone(), P256.domain()).ok()?.with_ladder())
});

operation!(keygen(out: 65, secret: 32) {
    CURVE.with(|curve| ovalis_measured::keygen(curve, out, secret))
});

operation!(sign(out: 64, secret: 32, digest: 32, k: 32) {
    CURVE.with(|curve| ovalis_measured::sign(curve, out, secret, digest, k))
});

operation!(derive(out: 32, secret: 32, peer: 65) {
    CURVE.with(|curve| ovalis_measured::derive(curve, out, secret, peer))
});
