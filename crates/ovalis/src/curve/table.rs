//! Precomputed multiples of a fixed point.

use super::{Coordinates, Group};
use crate::int::Word;
use crate::{Error, Result};

/// The shape of a table, which trades its size against time.
///
/// A scalar is cut into odd digits of `window` bits, and each digit costs one addition. Row r holds
/// the odd multiples below 2^window of 2^(r * window * passes) P. Each row serves `passes` digits,
/// at the price of `window` doublings between one pass and the next.
//
// A generated table may be a *comb* instead (Hamburg, "Fast and compact elliptic-curve
// cryptography", 3.3). The bits of a digit then lie `passes` apart, so that one doubling separates
// the passes. Entry c of row r is the sum of ±2^((r * window + t) * passes) P over t < window. The
// top term has a plus, and so has each other whose bit t is set in c. Before the rows come the odd
// multiples of P, so that every table starts with those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub(crate) window: usize,
    /// Short, so that the C library's points and keys have room for a table.
    pub(crate) passes: u16,
    pub(crate) is_comb: bool,
}

impl Geometry {
    pub(crate) const MAX_WINDOW: usize = 6;

    /// No doublings at all: 86 KiB for a 256-bit curve.
    pub const FAST: Self = Self { window: 6, passes: 1, is_comb: false };
    /// 2.5 KiB for a 256-bit curve.
    pub const SMALL: Self = Self { window: 4, passes: 13, is_comb: false };

    /// A window of 1 to 6 bits, and 1 to 1024 passes.
    pub const fn new(window: usize, passes: usize) -> Result<Self> {
        if window < 1 || window > Self::MAX_WINDOW || passes < 1 || passes > 1024 {
            return Err(Error::Unsupported(
                "a table needs a window of 1 to 6, and 1 to 1024 passes",
            ));
        }
        Ok(Self { window, passes: passes as u16, is_comb: false })
    }

    /// Narrows the window until 2^window < n, so that no entry is the neutral point.
    fn fitted(self, order_bits: usize) -> Self {
        Self { window: self.window.min(order_bits - 1), ..self }
    }

    pub(crate) fn digits(self, order_bits: usize) -> usize {
        order_bits.div_ceil(self.window.max(1))
    }

    pub(crate) const fn passes(self) -> usize {
        self.passes as usize
    }

    /// The number of doublings between one pass and the next.
    pub(crate) fn stride(self) -> usize {
        if self.is_comb { 1 } else { self.window }
    }

    pub(crate) fn columns(self) -> usize {
        1 << (self.window - 1)
    }

    /// The number of words that a table of this shape takes on the curve.
    pub fn words<G: Group + ?Sized>(self, group: &G) -> usize {
        let bits = group.domain().order_bits();
        let fitted = self.fitted(bits);
        fitted.digits(bits).div_ceil(fitted.passes().max(1))
            * fitted.columns()
            * group.entry_words()
    }
}

/// Borrowed multiples of a point, with their geometry.
#[derive(Clone, Copy)]
pub struct Table<'t> {
    pub(crate) words: &'t [Word],
    pub(crate) geometry: Geometry,
}

impl<'t> Table<'t> {
    /// Whether vector lanes can use it. They need a row for every digit.
    pub(crate) fn serves_lanes(&self) -> bool {
        self.geometry == Geometry::FAST
    }

    pub(crate) fn row(self, index: usize, entry_words: usize) -> &'t [Word] {
        let len = self.geometry.columns() * entry_words;
        let index = index + usize::from(self.geometry.is_comb);
        self.words.get(index * len..(index + 1) * len).unwrap_or_default()
    }
}

/// Writes the table of a point of order n at the start of `storage`. Returns its geometry.
pub fn fill_table<G: Group + ?Sized>(
    group: &G,
    point: &Coordinates,
    geometry: Geometry,
    storage: &mut [Word],
) -> Result<Geometry> {
    let out = storage.get_mut(..geometry.words(group)).ok_or(Error::BufferTooSmall)?;
    let geometry = geometry.fitted(group.domain().order_bits());
    group.fill_table(point, geometry, out)?;
    Ok(geometry)
}
