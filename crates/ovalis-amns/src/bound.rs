//! When a system's reduction gives a reduced element again.

/// The rule that a system must meet. With w = 1 + (n - 1) |lambda|, the word radix phi, and factors
/// that are sums of t reduced elements, each asks for a power of two rho.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bound {
    /// Didier, Dosso and Véron's: rho >= 2w max |m(i)| and 2w t^2 rho <= phi.
    Ddv,
    /// MPHELL's: w t^2 (rho - 1)^2 < phi (rho - alpha), where alpha is the largest absolute row sum
    /// of the matrix that multiplies by M.
    Mphell,
    /// The same inequality with the whole reduced basis for that matrix. Its quotient is signed,
    /// which halves alpha.
    #[default]
    Signed,
}

impl Bound {
    /// `ddv`, `mphell` or `signed`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ddv => "ddv",
            Self::Mphell => "mphell",
            Self::Signed => "signed",
        }
    }

    /// The alpha of a matrix with this largest row sum, and this largest entry in its first column.
    pub(crate) fn size(self, weight: u128, row_sum: u128, largest: u128) -> u128 {
        match self {
            Self::Ddv => weight * largest,
            Self::Mphell => row_sum,
            Self::Signed => row_sum.div_ceil(2),
        }
    }

    /// The log2 of the rho that allows the most terms t, and that t, unless even t = 1 fails.
    pub(crate) fn fit(self, word_bits: u32, weight: u128, size: u128) -> Option<(u32, u64)> {
        let phi = 1u128 << word_bits;
        let terms = |rho: u128| match self {
            Self::Ddv => (phi / (2 * weight * rho)).isqrt(),
            _ => ((phi * (rho - size) - 1) / (rho - 1).pow(2) / weight).isqrt(),
        };
        // (rho - 1)^2 / (rho - alpha) is least at rho = 2 alpha - 1.
        let floors = match self {
            Self::Ddv => [2 * size; 2],
            _ => [2 * size - 1, size + 1],
        };
        let powers = floors.into_iter().map(u128::next_power_of_two);
        (powers.filter(|&rho| size < rho && rho < phi / 2))
            .map(|rho| (rho.ilog2(), terms(rho) as u64))
            .filter(|&(_, terms)| terms > 0)
            .max_by_key(|&(_, terms)| terms)
    }
}
