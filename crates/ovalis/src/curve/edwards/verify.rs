//! The arithmetic of EdDSA's verification (RFC 8032). All of its data is public.

use super::EdwardsCurve;
use super::law::{Completed, ProjectiveEntry};
use super::sqrt_ratio::sqrt_ratio_vartime;
use super::standard::Standard;
use crate::curve::mul::GroupLaw;
use crate::curve::mul::wnaf_vartime::{Digits, interleave};
use crate::curve::{Domain, Table};
use crate::field::{PrimeField, Values};
use crate::int::{Fraction, Uint, Word};
use crate::tuning::{EDDSA_COLUMNS, SMALLEST_CODE};
use crate::{PointFault, Result};

/// What verification asks of Ed25519 and Ed448. It stands in for `Group`, because a `dyn Group`
/// would make a program link every operation of the engine.
pub trait Rfc8032: Sync {
    fn domain(&self) -> &Domain;

    /// Given y, finds the x with this low bit for which (x, y) is on the curve.
    fn decompress_vartime(&self, point: &mut [Uint; 2], odd: bool) -> Result<()>;

    /// Whether the cofactor times the point is neutral.
    fn has_small_order_vartime(&self, point: &[Uint; 2]) -> Result<bool>;

    /// Whether the cofactor times sG - R - kA is neutral.
    fn verify_vartime(&self, s: &Uint, r: &[Uint; 2], k: &Uint, a: &[Uint; 2]) -> Result<bool>;

    only_with_lanes!(
        /// Runs a batch's work on this curve in vector lanes, unless it has none.
        fn in_lanes(&self, run: &mut dyn FnMut(&super::EdwardsLanes));
    );
}

impl<F: PrimeField> Rfc8032 for EdwardsCurve<F>
where
    Self: Sync,
{
    fn domain(&self) -> &Domain {
        &self.domain
    }

    /// x^2 = (1 - y^2) / (a - dy^2). The denominator is never zero, since a/d is not a square.
    fn decompress_vartime(&self, [x, y]: &mut [Uint; 2], odd: bool) -> Result<()> {
        let (f, model) = (self.field(), &self.model);
        let yy = f.squared(&self.element_vartime(y)?);
        let below = f.difference(&model.a, &f.times_constant(&yy, &model.d));
        let (root, exists) = sqrt_ratio_vartime(f, &f.difference(&f.one(), &yy), &below);
        let fits = |x: &Uint| x.bit(0).is_true_vartime() == odd;
        f.encode_into(x, &root);
        if !fits(x) {
            f.encode_into(x, &f.negated(&root));
        }
        // If x = 0, neither root is odd.
        let is_found = self.checked(exists.is_true_vartime() && fits(x))?;
        is_found.then_some(()).ok_or(PointFault::NotOnCurve.into())
    }

    fn has_small_order_vartime(&self, [x, y]: &[Uint; 2]) -> Result<bool> {
        let point = &mut Completed(self.field().zeros());
        self.assign(point, [x, y]);
        self.is_small_vartime(point)
    }

    fn verify_vartime(&self, s: &Uint, r: &[Uint; 2], k: &Uint, a: &[Uint; 2]) -> Result<bool> {
        if SMALLEST_CODE {
            return self.verify_bitwise(s, r, k, a);
        }
        self.verify_by_halves(&self.halves_vartime(s, k), r, a)
    }

    only_with_lanes!(
        fn in_lanes(&self, run: &mut dyn FnMut(&super::EdwardsLanes)) {
            super::EdwardsLanes::with(self, run);
        }
    );
}

/// The scalars of vR + uA - (vs)G, where k = u/v modulo n, and u and v are half as long as n (Antipa
/// and others, "Accelerated verification of ECDSA signatures"). The upper half of vs uses a later
/// row of G's table. So every scalar is short, which saves half the doublings.
struct Halves {
    k: Fraction,
    /// vs is the first, plus the second times the power of two of `stored_rows`.
    vs: [Uint; 2],
}

type Computed<F> = [ProjectiveEntry<F>; EDDSA_COLUMNS];

/// P, 3P, 5P, ...
enum Multiples<'a, F: PrimeField> {
    Computed(&'a Computed<F>),
    Stored(&'a [Word]),
}

impl<F: PrimeField> Clone for Multiples<'_, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F: PrimeField> Copy for Multiples<'_, F> {}

/// The four terms of a sum. Each is a stream of digits, its point's multiples, and whether it is
/// subtracted.
struct Terms<'a, F: PrimeField> {
    digits: [Digits<'a>; 4],
    points: [(Multiples<'a, F>, bool); 4],
}

impl<'a, F: PrimeField> Terms<'a, F> {
    const NONE: Self =
        Self { digits: [Digits::NONE; 4], points: [(Multiples::Stored(&[]), false); 4] };

    inlined_on_hosts!(
        fn set(
            &mut self,
            index: usize,
            k: &'a Uint,
            columns: usize,
            point: (Multiples<'a, F>, bool),
        ) {
            self.digits[index % 4] = Digits::new(k, k.bits_vartime(), columns);
            self.points[index % 4] = point;
        }
    );
}

impl<F: PrimeField> EdwardsCurve<F> {
    #[inline(always)]
    fn law(&self) -> Standard<'_, F, true> {
        Standard(&self.model)
    }

    #[inline(always)]
    fn generator(&self) -> [&Uint; 2] {
        [&self.domain.parameters.gx, &self.domain.parameters.gy]
    }

    called_in_firmware!(
        fn assign(&self, point: &mut Completed<F>, affine: [&Uint; 2]) {
            self.law().assign(point, affine);
        }

        fn write_entry(&self, entry: &mut ProjectiveEntry<F>, point: &Completed<F>) {
            self.law().write_entry(entry, point);
        }

        fn negate_sum(&self, point: &mut Completed<F>) {
            self.law().negate(point);
        }

        /// Whether the cofactor times the point is neutral. That product is in the subgroup, where
        /// only the neutral point has x = 0.
        fn is_small_vartime(&self, point: &mut Completed<F>) -> Result<bool> {
            let f = self.field();
            self.law()
                .double(point, self.domain.parameters.cofactor.0[0].trailing_zeros() as usize);
            self.checked(f.is_zero(&f.product(&point.0[0], &f.one())).is_true_vartime())
        }

        /// Writes P, 3P, 5P, ... The last place holds 2P until the end.
        fn write_multiples(
            &self,
            out: &mut Computed<F>,
            scratch: &mut Completed<F>,
            p: [&Uint; 2],
        ) {
            let (law, last) = (self.law(), EDDSA_COLUMNS - 1);
            self.assign(scratch, p);
            law.double(scratch, 1);
            self.write_entry(&mut out[last], scratch);
            self.assign(scratch, p);
            for index in 0..=last {
                if index > 0 {
                    law.add_projective(scratch, &out[last]);
                }
                self.write_entry(&mut out[index], scratch);
            }
        }

        /// Tests R + kA - sG, a bit at a time.
        pub(super) fn verify_bitwise(
            &self,
            s: &Uint,
            r: &[Uint; 2],
            k: &Uint,
            a: &[Uint; 2],
        ) -> Result<bool> {
            let (law, f) = (self.law(), self.field());
            let (sum, [minus_g, other]) = (&mut Completed(f.zeros()), &mut f.zero_table());
            self.assign(sum, self.generator());
            self.negate_sum(sum);
            self.write_entry(minus_g, sum);
            self.assign(sum, [&a[0], &a[1]]);
            self.write_entry(other, sum);

            self.assign(sum, [&Uint::ZERO, &Uint::ONE]);
            for index in (0..self.domain.order_bits()).rev() {
                law.double(sum, 1);
                for (scalar, entry) in [(s, &*minus_g), (k, other)] {
                    if scalar.bit(index).is_true_vartime() {
                        law.add_projective(sum, entry);
                    }
                }
            }
            self.write_entry(other, sum);
            self.assign(sum, [&r[0], &r[1]]);
            law.add_projective(sum, other);
            self.is_small_vartime(sum)
        }

        fn halves_vartime(&self, s: &Uint, k: &Uint) -> Halves {
            let order = self.domain.order();
            let k = order.fraction_vartime(k);
            let whole = order.mul(&k.denominator, s);
            let Some((_, split)) = self.stored_rows() else {
                return Halves { k, vs: [whole, Uint::ZERO] };
            };
            Halves { k, vs: [whole.low_bits(split), whole.shifted_right(split)] }
        }

        /// From the table, the odd multiples of G and of 2^h G, and h. It is about half of the
        /// order's length.
        fn stored_rows(&self) -> Option<([&[Word]; 2], usize)> {
            let (table, half) = (self.table?, self.domain.order_bits() / 2);
            let (Table { words, geometry }, len) = (table, self.model.entry_words());
            if geometry.is_comb {
                let last = words.len().saturating_sub(geometry.columns() * len);
                return Some(([words, words.split_at_checked(last)?.1], half));
            }
            let spacing = geometry.window * geometry.passes();
            let upper = half / spacing.max(1);
            Some(([words, table.row(upper, len)], upper * spacing))
        }

        fn verify_by_halves(&self, scalars: &Halves, r: &[Uint; 2], a: &[Uint; 2]) -> Result<bool> {
            let Halves { k, vs: [lower, upper] } = scalars;
            let f = self.field();
            let (sum, of_r, of_a) =
                (&mut Completed(f.zeros()), &mut f.zero_table(), &mut f.zero_table());
            self.write_multiples(of_r, sum, [&r[0], &r[1]]);
            self.write_multiples(of_a, sum, [&a[0], &a[1]]);
            let mut terms = Terms::NONE;
            terms.set(0, &k.denominator, EDDSA_COLUMNS, (Multiples::Computed(of_r), false));
            terms.set(1, &k.numerator, EDDSA_COLUMNS, (Multiples::Computed(of_a), k.is_negative));

            let Some((table, (rows, _))) = self.table.zip(self.stored_rows()) else {
                return self.without_table(sum, &terms, lower);
            };
            terms.set(2, lower, table.geometry.columns(), (Multiples::Stored(rows[0]), true));
            terms.set(3, upper, table.geometry.columns(), (Multiples::Stored(rows[1]), true));
            self.is_sum_small_vartime(sum, &mut terms)
        }
    );

    /// Subtracts kG too. It is a separate function so that its multiples of G take no stack on a
    /// curve that has a table.
    #[inline(never)]
    fn without_table(&self, sum: &mut Completed<F>, terms: &Terms<F>, k: &Uint) -> Result<bool> {
        let of_g = &mut self.field().zero_table();
        let mut terms = Terms { ..*terms };
        self.write_multiples(of_g, sum, self.generator());
        terms.set(2, k, EDDSA_COLUMNS, (Multiples::Computed(of_g), true));
        self.is_sum_small_vartime(sum, &mut terms)
    }

    /// To subtract an entry it negates the sum, and leaves it so until the next addition. That is
    /// one element to change and not three, and the final sign does not matter.
    #[inline(never)]
    fn is_sum_small_vartime(&self, sum: &mut Completed<F>, terms: &mut Terms<F>) -> Result<bool> {
        let (law, mut stored, mut is_negated) = (self.law(), self.field().zeros(), false);
        self.assign(sum, [&Uint::ZERO, &Uint::ONE]);
        let double = |sum: &mut _, times| law.double(sum, times);
        interleave(sum, &mut terms.digits, double, |sum, index, column, is_negative| {
            let (multiples, has_minus) = &terms.points[index % 4];
            if is_negated != (is_negative != *has_minus) {
                is_negated = !is_negated;
                self.negate_sum(sum);
            }
            match multiples {
                Multiples::Computed(all) => law.add_projective(sum, &all[column % EDDSA_COLUMNS]),
                Multiples::Stored(row) => {
                    self.model.load(&mut stored, row, column);
                    law.add(sum, &stored);
                }
            }
        });
        self.is_small_vartime(sum)
    }
}
