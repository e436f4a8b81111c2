//! Products modulo X^N - lambda, and the reduction of their coefficients.

use crate::arch::{SignedDoubleWord, SignedWord, WORD_BITS, signed_product as wide};

pub type Coefficients<const N: usize> = [SignedWord; N];
pub type Wide<const N: usize> = [SignedDoubleWord; N];
pub type Matrix<const N: usize> = [Coefficients<N>; N];

/// For each row, the column and the value of its one entry off the diagonal.
type OffDiagonal<const N: usize> = [(usize, SignedWord); N];

/// The polynomials modulo X^N - lambda, with the lattice that shortens their coefficients.
#[derive(Clone)]
pub struct PolynomialRing<const N: usize> {
    lambda: SignedWord,
    /// The lattice's basis G. Each column is a polynomial that stands for zero in the field.
    basis: Matrix<N>,
    /// -1/G modulo phi.
    inverse: Matrix<N>,
    /// The `pair_products` of each row of `inverse`.
    inverse_pairs: Coefficients<N>,
    /// A sparse form of both matrices. It exists if G + 1 and -1/G - 1 have one entry in each row,
    /// as they do for a Mersenne prime.
    sparse: Option<[OffDiagonal<N>; 2]>,
}

/// The bounds in the parent module keep these methods from overflowing. Test builds check them.
impl<const N: usize> PolynomialRing<N> {
    /// Whether it pays to trade multiplications for additions. On 32-bit cores both cost the same.
    const SAVES_PRODUCTS: bool = WORD_BITS == 64 && N >= 6 && N.is_multiple_of(2);

    pub fn new(lambda: SignedWord, basis: Matrix<N>, inverse: Matrix<N>) -> Self {
        let sparse = off_diagonal(&basis, -1).zip(off_diagonal(&inverse, 1)).map(Into::into);
        Self {
            lambda,
            basis,
            inverse,
            inverse_pairs: inverse.each_ref().map(pair_products),
            sparse,
        }
    }

    /// The reduced product, from N^2 word products. A term of degree N + i folds onto degree i,
    /// times lambda.
    #[inline(always)]
    pub fn mul(&self, out: &mut Coefficients<N>, a: &Coefficients<N>, b: &Coefficients<N>) {
        let both = [b.map(|value| value * self.lambda), *b];
        let extended = both.as_flattened();
        let mut product = [0; N];
        if Self::SAVES_PRODUCTS {
            // Multiplying by b is a Toeplitz matrix with blocks [T, U; L, T]. So three half-size
            // products give both halves: T(a0 + a1) + (U - T)a1, and T(a0 + a1) + (L - T)a0. The
            // sums fit a word, as the weight w exceeds 4 |lambda|.
            let half = N / 2;
            for i in 0..half {
                let mut sums = [0; 3];
                for j in 0..half {
                    let [upper, middle, lower] = [half, N, N + half].map(|at| extended[at + i - j]);
                    sums[0] += wide(a[j] + a[j + half], middle);
                    sums[1] += wide(a[j + half], upper - middle);
                    sums[2] += wide(a[j], lower - middle);
                }
                (product[i], product[i + half]) = (sums[0] + sums[1], sums[0] + sums[2]);
            }
        } else {
            for (i, sum) in product.iter_mut().enumerate() {
                for (j, &a) in a.iter().enumerate() {
                    *sum += wide(a, extended[N + i - j]);
                }
            }
        }
        self.reduce(out, &product);
    }

    /// The reduced square, from N (N + 1) / 2 word products.
    #[inline(always)]
    pub fn square(&self, out: &mut Coefficients<N>, a: &Coefficients<N>) {
        let (doubled, folded) = (a.map(|value| 2 * value), a.map(|value| value * self.lambda));
        let mut product = [0; N];
        unrolled::<N>(
            #[inline(always)]
            |i| {
                for j in 0..=i / 2 {
                    product[i] += wide(if 2 * j == i { a[j] } else { doubled[j] }, a[i - j]);
                }
                for j in i + 1..=(N + i) / 2 {
                    product[i] +=
                        wide(if 2 * j == N + i { a[j] } else { doubled[j] }, folded[N + i - j]);
                }
            },
        );
        self.reduce(out, &product);
    }

    /// Montgomery reduction of the coefficients: out = (V + GQ) / phi, with the signed Q = -V/G
    /// modulo phi that makes the division exact.
    #[inline(always)]
    pub fn reduce(&self, out: &mut Coefficients<N>, v: &Wide<N>) {
        let low = v.map(|value| value as SignedWord);
        if let Some([basis, inverse]) = &self.sparse {
            let at = |values: &Coefficients<N>, column: usize| values[column.min(N - 1)];
            let q = core::array::from_fn(|i| {
                low[i].wrapping_add(inverse[i].1.wrapping_mul(at(&low, inverse[i].0)))
            });
            for i in 0..N {
                let multiple = wide(basis[i].1, at(&q, basis[i].0)) - SignedDoubleWord::from(q[i]);
                out[i] = ((v[i] + multiple) >> WORD_BITS) as SignedWord;
            }
            return;
        }
        let q = self.quotient(&low);
        for ((out, row), &v) in out.iter_mut().zip(&self.basis).zip(v) {
            let sum = row.iter().zip(q).fold(v, |sum, (&entry, q)| sum + wide(entry, q));
            *out = (sum >> WORD_BITS) as SignedWord;
        }
    }

    /// -V/G modulo phi. Winograd's inner product takes half the multiplications:
    /// g0 v0 + g1 v1 = (g0 + v1)(g1 + v0) - g0 g1 - v0 v1.
    #[inline(always)]
    fn quotient(&self, v: &Coefficients<N>) -> Coefficients<N> {
        if !Self::SAVES_PRODUCTS {
            return core::array::from_fn(|i| low_dot(&self.inverse[i], v));
        }
        let (mut q, common) = (self.inverse_pairs, pair_products(v));
        for (q, row) in q.iter_mut().zip(&self.inverse) {
            let crossed = core::array::from_fn(|j| row[j].wrapping_add(v[j ^ 1]));
            *q = pair_products::<N>(&crossed).wrapping_sub(*q).wrapping_sub(common);
        }
        q
    }

    /// G times small multipliers.
    pub fn lattice_vector(&self, multipliers: &Coefficients<N>) -> Coefficients<N> {
        self.basis.each_ref().map(|row| low_dot(row, multipliers))
    }
}

#[inline(always)]
fn low_dot<const N: usize>(a: &Coefficients<N>, b: &Coefficients<N>) -> SignedWord {
    a.iter().zip(b).fold(0, |sum: SignedWord, (a, b)| sum.wrapping_add(a.wrapping_mul(*b)))
}

/// a0 a1 + a2 a3 + ... modulo phi.
#[inline(always)]
fn pair_products<const N: usize>(a: &Coefficients<N>) -> SignedWord {
    a.as_chunks().0.iter().fold(0, |sum: SignedWord, [a, b]| sum.wrapping_add(a.wrapping_mul(*b)))
}

/// Runs `body` on 0 to N - 1. The first twelve are constants, so that the loops inside unroll.
#[inline(always)]
fn unrolled<const N: usize>(mut body: impl FnMut(usize)) {
    macro_rules! each {
        ($($index:literal)*) => { $(if $index < N { body($index) })* };
    }
    each!(0 1 2 3 4 5 6 7 8 9 10 11);
    (12..N).for_each(body);
}

fn off_diagonal<const N: usize>(
    matrix: &Matrix<N>,
    diagonal: SignedWord,
) -> Option<OffDiagonal<N>> {
    let mut entries = [(0, 0); N];
    for (i, (row, entry)) in matrix.iter().zip(&mut entries).enumerate() {
        let mut others = row.iter().copied().enumerate().filter(|&(j, value)| j != i && value != 0);
        *entry = others.next()?;
        if row[i] != diagonal || others.next().is_some() {
            return None;
        }
    }
    Some(entries)
}
