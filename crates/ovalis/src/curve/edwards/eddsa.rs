//! The arithmetic of RFC 7748 and RFC 8032, on their four curves over any back end. Both Edwards
//! curves there have a complete addition law.

use super::law::{Completed, ProjectiveEntry};
use super::sqrt_ratio::sqrt_ratio;
use super::{EdwardsCurve, Extended, Twist};
use crate::arch::frame;
use crate::curve::mul::wnaf_vartime::{Digits, interleave};
use crate::curve::mul::{GroupLaw, Multiplier, fixed_base, window};
use crate::curve::{Coordinates, CurveRef, Domain, Hardening, mul_generator};
use crate::field::{PrimeField, Values};
use crate::int::{Uint, Word};
use crate::tuning::SMALLEST_CODE;
use crate::{Error, PointFault, Result};

/// What the two traits below share. It stands in for `Group`, because a `dyn Group` would make a
/// program link every operation of the engine.
pub trait Standard: Sync {
    fn domain(&self) -> &Domain;
}

impl<F: PrimeField> Standard for EdwardsCurve<F>
where
    Self: Sync,
{
    fn domain(&self) -> &Domain {
        &self.domain
    }
}

/// What X25519 and X448 ask of their curves.
pub trait Rfc7748: Standard {
    /// On a Montgomery curve, the u of kP, or 0 if kP is neutral. The u of P is below 2p, and P may
    /// be on the twist.
    fn ladder(&self, k: &Multiplier, u: &Uint) -> Result<Uint>;

    /// The u of kG, on this curve or on the Montgomery curve that belongs to it.
    fn montgomery_base(&self, k: &Multiplier) -> Result<Uint>;
}

/// What Ed25519 and Ed448 ask of their curves.
pub trait Rfc8032: Standard {
    /// kG.
    fn base(&self, k: &Uint, hardening: Option<Hardening>) -> Result<Coordinates>;

    /// The x with this low bit for which (x, y) is on the curve.
    fn abscissa_vartime(&self, y: &Uint, odd: bool) -> Result<Uint>;

    /// Whether the cofactor times the point is neutral.
    fn has_small_order_vartime(&self, point: &[Uint; 2]) -> Result<bool>;

    /// Whether the cofactor times sG - R - kA is neutral.
    fn verify_vartime(&self, s: &Uint, r: &[Uint; 2], k: &Uint, a: &[Uint; 2]) -> Result<bool>;
}

/// How many odd multiples are computed of a point that has no table.
const COLUMNS: usize = 8;

/// P, 3P, 5P, ...
enum Multiples<'a, F: PrimeField> {
    Computed(&'a [ProjectiveEntry<F>; COLUMNS]),
    Stored(&'a [Word]),
}

/// One term of a sum: the scalar's digits, the point's multiples, and whether it is subtracted.
type Stream<'a, F> = (Digits<'a>, Multiples<'a, F>, bool);

fn stream<'a, F: PrimeField>(
    scalar: &'a Uint,
    columns: usize,
    multiples: Multiples<'a, F>,
    is_negative: bool,
) -> Stream<'a, F> {
    (Digits::new(scalar, scalar.bits_vartime(), columns), multiples, is_negative)
}

impl<F: PrimeField> EdwardsCurve<F> {
    fn extended_base(&self, k: &Multiplier) -> Extended<F> {
        let (law, order) = (&self.model, self.domain.order());
        law.extended(&law.computed(|sum| match self.table {
            Some(table) => fixed_base::mul(law, sum, order, k, table),
            None => self.base_without_table(sum, k),
        }))
    }

    /// kG by the window method. It is a separate function so that its multiples of G take no stack
    /// on a curve that has a table.
    #[inline(never)]
    fn base_without_table(&self, out: &mut Completed<F>, k: &Multiplier) {
        frame::wiped(F::allowance(100), || {
            let generator = &mut self.import_entry(self.domain.generator());
            window::mul(&self.model, out, self.domain.order(), k, generator);
        })
    }

    fn completed(&self, [x, y]: &[Uint; 2]) -> Completed<F> {
        let f = self.field();
        Completed([f.element(x), f.one(), f.element(y), f.one()])
    }

    /// Lends P, 3P, 5P, ... to `work`. They are made in place, in a frame of their own.
    #[inline(never)]
    fn with_multiples<T>(&self, point: &[Uint; 2], work: impl FnOnce(Multiples<F>) -> T) -> T {
        let mut multiples = self.field().zero_table();
        self.model.odd_projective_multiples(self.completed(point), &mut multiples);
        work(Multiples::Computed(&multiples))
    }

    /// Whether the cofactor times the point is neutral. That product is in the subgroup, where only
    /// the neutral point has x = 0.
    fn is_small_vartime(&self, mut point: Completed<F>) -> Result<bool> {
        let f = self.field();
        self.model.double(&mut point, self.domain.parameters.cofactor.bits_vartime() - 1);
        self.checked(f.is_zero(&f.product(&point.0[0], &f.one())).is_true_vartime())
    }

    /// The sum of the two terms, minus kG.
    fn less_base_vartime(&self, [first, second]: [Stream<F>; 2], k: &Uint) -> Completed<F> {
        let Some(table) = self.table else {
            let generator = [self.domain.parameters.gx, self.domain.parameters.gy];
            return self.with_multiples(&generator, |of_g| {
                self.interleave_vartime([first, second, stream(k, COLUMNS, of_g, true)])
            });
        };
        let spacing = table.geometry.window * table.geometry.passes;
        let upper_row = self.domain.order().bits() / 2 / spacing.max(1);
        let (lower, upper) =
            (k.low_bits(upper_row * spacing), k.shifted_right(upper_row * spacing));
        let [third, fourth] = [(&lower, 0), (&upper, upper_row)].map(|(scalar, row)| {
            let row = Multiples::Stored(table.row(row, self.model.entry_words()));
            stream(scalar, table.geometry.columns(), row, true)
        });
        self.interleave_vartime([first, second, third, fourth])
    }

    fn interleave_vartime<const N: usize>(&self, terms: [Stream<F>; N]) -> Completed<F> {
        let (law, mut stored) = (&self.model, self.field().zeros());
        let mut streams = terms.each_ref().map(|term| term.0);
        let mut sum = law.neutral();
        interleave(law, &mut sum, &mut streams, |sum, index, column, is_negative| {
            let (_, multiples, has_minus) = &terms[index % N];
            let is_negative = is_negative != *has_minus;
            match multiples {
                Multiples::Computed(all) if is_negative => {
                    let mut entry = self.field().copied_all(&all[column % COLUMNS]);
                    law.negate_entry(&mut entry);
                    law.add_projective(sum, &entry);
                }
                Multiples::Computed(all) => law.add_projective(sum, &all[column % COLUMNS]),
                Multiples::Stored(row) => {
                    law.load(&mut stored, row, column);
                    if is_negative {
                        law.negate_entry(&mut stored);
                    }
                    law.add(sum, &stored);
                }
            }
        });
        sum
    }
}

impl<F: PrimeField> Rfc7748 for EdwardsCurve<F>
where
    Self: Sync,
{
    fn ladder(&self, k: &Multiplier, u: &Uint) -> Result<Uint> {
        frame::wiped(F::allowance(if SMALLEST_CODE { 14 } else { 2 }), || {
            let (f, ladder) = (self.field(), self.ladder.as_ref().ok_or(Error::CurveMismatch)?);
            let p = &self.domain.parameters.modulus;
            let u = if u.is_below(p).is_true_vartime() { *u } else { u.wrapping_sub(p) };
            self.checked(f.encode(&ladder.mul(f, k, f.element(&u)).0))
        })
    }

    /// Ed25519 is isomorphic to Curve25519, and Ed448 is 4-isogenous to Curve448 (RFC 7748, 4).
    fn montgomery_base(&self, k: &Multiplier) -> Result<Uint> {
        frame::wiped(F::allowance(if SMALLEST_CODE { 24 } else { 12 }), || {
            if self.ladder.is_some() {
                return Rfc7748::ladder(self, k, &self.domain.parameters.gx);
            }
            let (f, Extended([x, y, z, _])) = (self.field(), self.extended_base(k));
            let (above, below) = match self.model.twist {
                Twist::MinusOne => (f.sum(&z, &y), f.difference(&z, &y)),
                _ => (f.squared(&y), f.squared(&x)),
            };
            self.checked(f.encode(&f.product(&above, &f.inverse(&below))))
        })
    }
}

/// kG under the hardened setting. It is a separate function so that the plain setting does not pay
/// for its stack.
#[inline(never)]
fn hardened_base(curve: impl CurveRef, k: &Uint, setting: Hardening) -> Result<Coordinates> {
    Coordinates::computed(|out| mul_generator(&curve.harden(setting), out, k))
}

impl<F: PrimeField> Rfc8032 for EdwardsCurve<F>
where
    Self: Sync,
{
    fn base(&self, k: &Uint, hardening: Option<Hardening>) -> Result<Coordinates> {
        frame::wiped(F::allowance(24), || {
            if let Some(hardening) = hardening {
                return hardened_base(self, k, hardening);
            }
            let k = &Multiplier::residue(k, self.domain.order());
            let (f, Extended([x, y, z, _])) = (self.field(), self.extended_base(k));
            let inverse = f.inverse(&z);
            let [x, y] = [x, y].map(|value| f.encode(&f.product(&value, &inverse)));
            self.checked(Coordinates::affine(x, y))
        })
    }

    /// x^2 = (1 - y^2) / (a - dy^2). The denominator is never zero, since a/d is not a square.
    fn abscissa_vartime(&self, y: &Uint, odd: bool) -> Result<Uint> {
        let (f, model) = (self.field(), &self.model);
        let yy = f.squared(&self.element_vartime(y)?);
        let below = f.difference(&model.a, &f.times_constant(&yy, &model.d));
        let (x, exists) = sqrt_ratio(f, &f.difference(&f.one(), &yy), &below);
        let mut roots = [f.negated(&x), x].into_iter().map(|x| f.encode(&x));
        let root = self.checked(roots.find(|x| x.bit(0).is_true_vartime() == odd))?;
        root.filter(|_| exists.is_true_vartime()).ok_or(PointFault::NotOnCurve.into())
    }

    fn has_small_order_vartime(&self, point: &[Uint; 2]) -> Result<bool> {
        self.is_small_vartime(self.completed(point))
    }

    /// Writes k as u/v modulo n, with u and v half as long as n, and tests vR + uA - (vs)G instead
    /// (Antipa and others, "Accelerated verification of ECDSA signatures"). The upper half of vs
    /// uses a later row of G's table. So every scalar is short, which saves half the doublings.
    fn verify_vartime(&self, s: &Uint, r: &[Uint; 2], k: &Uint, a: &[Uint; 2]) -> Result<bool> {
        let order = self.domain.order();
        let fraction = order.fraction_vartime(k);
        let vs = order.mul(&fraction.denominator, s);
        self.with_multiples(r, |of_r| {
            self.with_multiples(a, |of_a| {
                let first = stream(&fraction.denominator, COLUMNS, of_r, false);
                let second = stream(&fraction.numerator, COLUMNS, of_a, fraction.is_negative);
                self.is_small_vartime(self.less_base_vartime([first, second], &vs))
            })
        })
    }
}
