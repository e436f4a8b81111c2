//! ECDSA and ECDH on P-256, in an adapted modular number system.

#![no_std]
#![no_main]

use ovalis::catalog::P256;
use ovalis::curve::{Group, Weierstrass};
use ovalis::field::Amns;
use ovalis_images::{Agreement, Signing, entry, run};

include!("../../../generated/amns_p256.rs");

#[entry]
fn main() -> ! {
    run(|| {
        let curve = Weierstrass::over(Amns::<N>::new(&SYSTEM)?, P256.domain())?;
        Signing::P256.check(&curve)?;
        Agreement::P256.check(&curve)
    })
}
