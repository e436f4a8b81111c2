//! The constants with which the library splits a scalar into two of half its length, on a curve
//! with a = 0. The library's `Lattice` defines them.

use num_bigint::BigUint;

use crate::prime::Prime;

const GUARD_BITS: u64 = 32;

pub struct Lattice {
    pub basis: [BigUint; 2],
    pub ratios: [BigUint; 2],
    pub bits: u64,
}

impl Lattice {
    /// Writes n as x^2 + 3y^2 by Cornacchia's algorithm, and so as u^2 + uv + v^2.
    pub fn find(n: BigUint) -> Option<Self> {
        let (mut previous, mut x) = (n.clone(), Prime(n.clone()).sqrt(&(&n - 3u8))?);
        while x.pow(2) > n {
            (previous, x) = (x.clone(), previous % x);
        }
        let y = ((&n - x.pow(2)) / 3u8).sqrt();
        let [u, v] = if x > y { [x - &y, y << 1] } else { [&y - &x, y + x] };
        assert_eq!(&u * &u + &u * &v + &v * &v, n);

        let reach = &u + &v + &v;
        Some(Self {
            ratios: [&u, &v].map(|value| (value << (n.bits() + GUARD_BITS)) / &n),
            basis: [u, v],
            bits: (&reach + (&reach >> GUARD_BITS)).bits(),
        })
    }
}
