//! The cost of discrete logarithms in the field that a pairing maps into.

/// Below this many bits, a curve or a hash function is legacy (SP 800-131A).
pub const MINIMUM: u32 = 112;

/// Pairs of a field's size Q in bits, and log2 of 2^-10 L_Q[1/3, (32/9)^(1/3)] rounded down.
///
/// That is the cost of the special tower number field sieve, the fastest variant known. The
/// factor fits it to Barbulescu and Duquesne's estimates for BN curves ("Updating key size
/// estimations for pairings"): about 100 bits at 3072, and 128 from about 5500.
const SIEVE_COST: [(u32, u32); 15] = [
    (0, 0),
    (256, 27),
    (512, 40),
    (1024, 58),
    (1536, 72),
    (2048, 82),
    (3072, 100),
    (4096, 114),
    (5120, 126),
    (6144, 136),
    (8192, 155),
    (12288, 185),
    (16384, 209),
    (32768, 280),
    (65536, 372),
];

/// The strength in bits of a field of this size, interpolated from the table. The true cost is
/// concave, so this underestimates it.
pub const fn of_finite_field(bits: u32) -> u32 {
    let mut rows = SIEVE_COST.as_slice();
    while let [(size, cost), rest @ ..] = rows {
        let [(next_size, next_cost), ..] = rest else { return *cost };
        if bits < *next_size {
            let rise = (*next_cost - *cost) * (bits - *size);
            return *cost
                + if let Some(part) = rise.checked_div(*next_size - *size) { part } else { 0 };
        }
        rows = rest;
    }
    0
}
