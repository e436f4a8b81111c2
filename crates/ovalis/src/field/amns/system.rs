//! The parameters of a number system, and the checks that make a field of them.

use super::conversion::Conversion;
use super::ring::{Matrix, PolynomialRing};
use super::{Amns, AmnsElement};
use crate::arch::{SignedWord, negated_inverse};
use crate::field::Values;
use crate::int::{MAX_FIELD_BITS, Modulus, Uint, Word};
use crate::{CurveFault, Error, Result};

/// The parameters that `ovalis amns --format rust` writes.
#[derive(Clone, Copy, Debug)]
pub struct AmnsSystem<'a> {
    /// p, big-endian.
    pub modulus: &'a [u8],
    /// A root of X^N - lambda modulo p, big-endian.
    pub gamma: &'a [u8],
    /// A small number, not zero.
    pub lambda: i32,
    /// An N by N matrix, row by row. Its determinant is odd, and each column is a polynomial with
    /// gamma as a root.
    pub basis: &'a [i64],
}

const TOO_LARGE: Error = Error::InvalidParameter("the AMNS basis is too large for this word size");

impl<const N: usize> Amns<N> {
    /// Checks everything about the system but that p is prime, which is left to the curve.
    pub fn new(system: &AmnsSystem) -> Result<Self> {
        const { assert!(N >= 3) };
        let p = Uint::from_be_bytes(system.modulus).filter(|p| p.bits_vartime() <= MAX_FIELD_BITS);
        let modulus = p.and_then(|p| Modulus::new(&p)).ok_or(CurveFault::Modulus)?;
        if system.basis.len() != N * N || modulus.len() > N {
            return Err(Error::InvalidParameter(
                "the AMNS system has another number of coefficients",
            ));
        }

        let size = modulus.reduce(&[system.lambda.unsigned_abs() as Word]);
        let lambda = if system.lambda < 0 { modulus.neg(&size) } else { size };
        let gamma = Uint::from_be_bytes(system.gamma)
            .filter(|gamma| modulus.is_nonzero_residue(gamma).is_true_vartime())
            .filter(|gamma| modulus.power_vartime(gamma, &Uint::from_word(N as Word)) == lambda)
            .ok_or(Error::InvalidParameter("gamma is not a root of X^n - lambda"))?;

        let mut basis = [[0; N]; N];
        for (entry, &value) in basis.as_flattened_mut().iter_mut().zip(system.basis) {
            *entry = SignedWord::try_from(i128::from(value)).map_err(|_| TOO_LARGE)?;
        }
        let row_sum = |row: &[SignedWord; N]| {
            row.iter().fold(0, |sum: Word, entry| sum.saturating_add(entry.unsigned_abs()))
        };
        let base = basis.iter().map(row_sum).max().unwrap_or(0).div_ceil(2) + 3;
        let weight =
            (system.lambda.unsigned_abs() as Word).saturating_mul(N as Word - 1).saturating_add(1);
        let cap = Word::MAX / weight;
        if base > cap / 4 {
            return Err(TOO_LARGE);
        }

        let conversion = Conversion::new(modulus, &gamma);
        if (0..N).any(|column| conversion.encode(&basis.map(|row| row[column])) != Uint::ZERO) {
            return Err(Error::InvalidParameter(
                "a column of the AMNS basis does not stand for zero",
            ));
        }
        let inverse = negated_matrix_inverse(basis)
            .ok_or(Error::InvalidParameter("the AMNS basis has an even determinant"))?;

        let ring = PolynomialRing::new(system.lambda as SignedWord, basis, inverse);
        let one = AmnsElement::new([0; N], 0);
        let mut field = Self { ring, conversion, one, weight, base, cap };
        field.one = field.element(&Uint::ONE);
        Ok(field)
    }
}

/// -1/matrix modulo the word radix, by Gauss-Jordan elimination on odd pivots.
fn negated_matrix_inverse<const N: usize>(mut left: Matrix<N>) -> Option<Matrix<N>> {
    let mut right: Matrix<N> =
        core::array::from_fn(|i| core::array::from_fn(|j| -SignedWord::from(i == j)));
    for column in 0..N {
        let pivot = (column..N).find(|&row| left[row][column] & 1 == 1)?;
        let scale = negated_inverse(left[pivot][column] as Word).wrapping_neg() as SignedWord;
        for matrix in [&mut left, &mut right] {
            matrix.swap(column, pivot);
            matrix[column] = matrix[column].map(|entry| entry.wrapping_mul(scale));
        }
        for row in 0..N {
            let factor = if row == column { 0 } else { left[row][column] };
            for matrix in [&mut left, &mut right] {
                let pivot_row = matrix[column];
                for (entry, above) in matrix[row].iter_mut().zip(pivot_row) {
                    *entry = entry.wrapping_sub(above.wrapping_mul(factor));
                }
            }
        }
    }
    Some(right)
}
