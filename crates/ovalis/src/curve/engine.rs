//! The interface between a form of curve and the schemes.
//!
//! The interface passes plain integers and can be a trait object. So a scheme is compiled once for
//! all fields, and pays one dynamic call for each scalar multiplication.

use zeroize::Zeroize;

use super::mul::Multiplier;
use super::{Domain, Geometry, Table};
use crate::Result;
use crate::int::{Choice, Modulus, Uint, Word};

/// A curve that can be computed on. The library implements it for each form, over any field.
pub trait Group: Engine {
    /// The curve's parameters and names.
    fn domain(&self) -> &Domain;
}

/// A point of the curve in its standard affine coordinates. It may be secret.
#[derive(Clone)]
pub struct Coordinates {
    pub x: Uint,
    pub y: Uint,
    /// Whether this is the neutral point. If so, x and y are zero.
    pub neutral: Choice,
}

impl Coordinates {
    pub const NEUTRAL: Self = Self { x: Uint::ZERO, y: Uint::ZERO, neutral: Choice::YES };

    /// (0, 0), for an operation to overwrite.
    pub const BLANK: Self = Self::affine(Uint::ZERO, Uint::ZERO);

    pub const fn affine(x: Uint, y: Uint) -> Self {
        Self { x, y, neutral: Choice::NO }
    }

    /// Runs an operation that writes its result in place, and returns that result.
    #[inline(always)]
    pub fn computed(operation: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        let mut point = Self::BLANK;
        operation(&mut point)?;
        Ok(point)
    }

    /// Stores the point of a successful result in `self`, or passes its error on.
    #[inline(always)]
    pub fn set(&mut self, result: Result<Self>) -> Result<()> {
        *self = result?;
        Ok(())
    }

    pub fn copy_if(&mut self, source: &Self, choice: Choice) {
        self.x.copy_if(&source.x, choice);
        self.y.copy_if(&source.y, choice);
        self.neutral = (self.neutral & !choice) | (source.neutral & choice);
    }
}

impl Zeroize for Coordinates {
    fn zeroize(&mut self) {
        self.x.zeroize();
        self.y.zeroize();
    }
}

impl Drop for Coordinates {
    fn drop(&mut self) {
        self.zeroize();
    }
}

/// scalar * point, with the scalar below n and the point of order n. All of it is public.
pub struct Term<'a> {
    pub scalar: &'a Uint,
    pub point: &'a Coordinates,
    /// Multiples of the point, if they are at hand.
    pub table: Option<Table<'a>>,
}

/// The operations behind [`Group`]. It cannot be named outside the crate, which seals `Group`.
///
/// Every method asks the field for its status before it returns a result. The methods that signing
/// and key agreement call write into `out`, which starts as [`Coordinates::BLANK`], because
/// returning a large value costs a microcontroller code and stack.
pub trait Engine {
    /// The built-in multiples of the generator.
    fn built_in_table(&self) -> Option<Table<'static>>;

    /// Checks that (x, y) is in range and on the curve.
    fn check_vartime(&self, x: &Uint, y: &Uint) -> Result<()>;

    /// Whether the x and y of a point, which are in range, satisfy the equation.
    fn contains(&self, point: &Coordinates) -> Result<Choice>;

    /// The y for which (x, y) is on the curve and has this compression bit.
    fn decompress_vartime(&self, x: &Uint, bit: bool) -> Result<Uint>;

    /// The bit that SEC 1 keeps of y.
    fn compression_bit(&self, point: &Coordinates) -> Result<Choice>;

    /// Whether n times a point that is not neutral is neutral.
    fn has_order_n_vartime(&self, point: &Coordinates) -> Result<bool>;

    /// P + Q, for any points of the curve.
    fn add(&self, p: &Coordinates, q: &Coordinates) -> Result<Coordinates>;

    /// -P, for any point of the curve.
    fn negate(&self, point: &Coordinates) -> Result<Coordinates>;

    /// kP, for any point of the curve.
    fn mul_any(&self, k: &Multiplier, point: &Coordinates) -> Result<Coordinates>;

    /// out = kP, for a point of order n.
    fn mul(&self, out: &mut Coordinates, k: &Multiplier, point: &Coordinates) -> Result<()>;

    /// out = kP with y left unspecified, for a form that is quicker without it.
    #[inline(always)]
    fn mul_x_only(&self, out: &mut Coordinates, k: &Multiplier, point: &Coordinates) -> Result<()> {
        self.mul(out, k, point)
    }

    /// out = kP from the table of P, for a k no longer than n.
    fn mul_table(&self, out: &mut Coordinates, k: &Multiplier, table: Table) -> Result<()>;

    /// Whether the sum is not neutral, and its x is r modulo n.
    fn sum_has_x_vartime(&self, terms: &[Term; 2], r: &Uint) -> Result<bool>;

    /// The sum of at most [`MAX_TERMS`](crate::tuning::MAX_TERMS) terms.
    fn sum_of_terms_vartime(&self, order: &Modulus, terms: &[Term]) -> Result<Coordinates> {
        terms.iter().try_fold(Coordinates::NEUTRAL, |sum, term| {
            let k = Multiplier::residue(term.scalar, order);
            self.add(&sum, &Coordinates::computed(|out| self.mul(out, &k, term.point))?)
        })
    }

    only_with_lanes!(
        /// Runs a batch's work on this curve in vector lanes, unless it has none.
        fn in_lanes(&self, _run: &mut dyn FnMut(&super::weierstrass::WeierstrassLanes)) {}
    );

    /// The number of words that a point takes in a table.
    fn entry_words(&self) -> usize;

    /// Writes the table of a point of order n into storage of exactly its size.
    fn fill_table(&self, point: &Coordinates, geometry: Geometry, out: &mut [Word]) -> Result<()>;
}
