//! The operations that schemes ask of a binary curve.

use super::lambda::Lambda;
use super::{BinaryCurve, koblitz, ladder};
use crate::arch::frame;
use crate::curve::mul::{self, GroupLaw, Multiplier, fixed_base};
use crate::curve::{Coordinates, Domain, Engine, Geometry, Group, Table, Term};
use crate::field::{BinaryField, Values};
use crate::int::{Choice, Uint, Word};
use crate::{PointFault, Result};

impl<F: BinaryField> Group for BinaryCurve<F> {
    fn domain(&self) -> &Domain {
        &self.domain
    }
}

impl<F: BinaryField> BinaryCurve<F> {
    fn import_lambda(&self, point: &Coordinates) -> Lambda<F> {
        Lambda::from_affine(self.field(), self.import(point))
    }

    fn export_lambda(&self, point: &Lambda<F>) -> Result<Coordinates> {
        self.export(&self.model.to_affine(point), point.is_neutral(self.field()))
    }

    /// Whether to multiply by a tau-adic expansion. A blinded scalar goes to the ladder instead,
    /// since the recoding would reduce it and so undo the blinding.
    fn uses_tau(&self, bits: usize) -> bool {
        !self.use_ladder && koblitz::applies(&self.model, bits)
    }

    fn mul_tau(&self, k: &Multiplier, point: &Coordinates) -> Lambda<F> {
        koblitz::mul(&self.model, self.domain.order(), k, self.import_lambda(point))
    }

    /// The sum of two terms, with shared doublings. It is a separate function so that its tables
    /// take no stack when a Koblitz curve uses tau-adic expansions instead.
    #[inline(never)]
    fn interleaved_vartime(&self, terms: &[Term; 2]) -> Lambda<F> {
        let (model, order) = (&self.model, self.domain.order());
        let import =
            |entry: &mut _, point: &_| *entry = model.normalize(&self.import_lambda(point));
        model.computed(|sum| mul::sum_vartime(model, sum, order, terms, import))
    }

    fn sum_vartime(&self, terms: &[Term; 2]) -> Lambda<F> {
        let (model, order) = (&self.model, self.domain.order());
        if !self.uses_tau(order.bits()) || terms.iter().all(|term| term.table.is_some()) {
            return self.interleaved_vartime(terms);
        }
        // A tau-adic multiplication has no doublings to share, so the terms are computed apart.
        let [first, second] = terms.each_ref().map(|term| {
            let k = Multiplier::residue(term.scalar, order);
            match term.table {
                Some(table) => model.computed(|sum| fixed_base::mul(model, sum, order, &k, table)),
                None => self.mul_tau(&k, term.point),
            }
        });
        model.sum_vartime(first, second)
    }

    /// Whether the point's x is r modulo n, for a point that is not neutral.
    fn has_x_vartime(&self, point: &Lambda<F>, r: &Uint) -> Result<bool> {
        let (f, order) = (self.field(), self.domain.order());
        if f.bits() > order.bits() + 3 {
            return Ok(order.reduce(self.export_lambda(point)?.x.words()) == *r);
        }
        // At most 16 of r, r + n, ... are in the field. Comparing X with xZ saves the inversion.
        let Lambda([x, _, z]) = point;
        let found = core::iter::successors(Some(*r), |last| Some(last.wrapping_add(order.value())))
            .take_while(|candidate| self.is_in_field(candidate))
            .any(|candidate| f.equals(x, &f.product(&f.element(&candidate), z)).is_true_vartime());
        self.checked(found)
    }
}

impl<F: BinaryField> Engine for BinaryCurve<F> {
    fn built_in_table(&self) -> Option<Table<'static>> {
        self.table
    }

    fn check_vartime(&self, x: &Uint, y: &Uint) -> Result<()> {
        if !self.is_in_field(x) || !self.is_in_field(y) {
            return Err(PointFault::Range.into());
        }
        let on_curve = self.contains(&Coordinates::affine(*x, *y))?;
        on_curve.is_true_vartime().then_some(()).ok_or(PointFault::NotOnCurve.into())
    }

    fn contains(&self, point: &Coordinates) -> Result<Choice> {
        frame::wiped_on(self, F::allowance(4), |curve| {
            curve.checked(curve.model.contains(&curve.import(point)))
        })
    }

    fn decompress_vartime(&self, x: &Uint, bit: bool) -> Result<Uint> {
        if !self.is_in_field(x) {
            return Err(PointFault::Range.into());
        }
        let f = self.field();
        let y = self.model.decompress_vartime(&f.element(x), bit).map(|y| f.encode(&y));
        self.checked(y)?.ok_or(PointFault::NotOnCurve.into())
    }

    /// The low bit of y/x, which is zero if x is.
    fn compression_bit(&self, point: &Coordinates) -> Result<Choice> {
        frame::wiped_on(self, F::allowance(8), |curve| {
            let (f, [x, y]) = (curve.field(), curve.import(point));
            curve.checked(f.encode(&f.product(&y, &f.inverse(&x))).bit(0))
        })
    }

    fn has_order_n_vartime(&self, point: &Coordinates) -> Result<bool> {
        let (point, order) = (self.import(point), self.domain.order());
        let has_cofactor =
            |h| self.is_validated && self.domain.parameters.cofactor == Uint::from_word(h);
        // The subgroup is the image of multiplication by the cofactor.
        let verdict = if has_cofactor(2) {
            self.model.is_double(&point[0])
        } else if has_cofactor(4) {
            self.model.is_quadruple(&point)
        } else {
            let n = Multiplier::residue(order.value(), order);
            let [[_, z], _] = ladder::mul(&self.model, &n, &point[0]);
            self.field().is_zero(&z)
        };
        self.checked(verdict.is_true_vartime())
    }

    fn add(&self, p: &Coordinates, q: &Coordinates) -> Result<Coordinates> {
        frame::wiped_on(self, F::allowance(12), |curve| {
            let (sum, neutral) = curve.model.add_affine(&curve.import(p), &curve.import(q));
            let mut sum = curve.export(&sum, neutral)?;
            sum.copy_if(p, q.neutral);
            sum.copy_if(q, p.neutral);
            Ok(sum)
        })
    }

    fn negate(&self, point: &Coordinates) -> Result<Coordinates> {
        frame::wiped_on(self, F::allowance(4), |curve| {
            let [x, y] = curve.import(point);
            let y = curve.field().sum(&x, &y);
            curve.export(&[x, y], point.neutral)
        })
    }

    fn mul_any(&self, k: &Multiplier, point: &Coordinates) -> Result<Coordinates> {
        frame::wiped_on(self, F::allowance(20), |curve| {
            let (f, base) = (curve.field(), curve.import(point));
            let pair = ladder::mul(&curve.model, k, &base[0]);
            curve.export(&ladder::recover(f, &pair, &base), f.is_zero(&pair[0][1]) | point.neutral)
        })
    }

    fn mul(&self, out: &mut Coordinates, k: &Multiplier, point: &Coordinates) -> Result<()> {
        frame::wiped_on(self, F::allowance(12), |curve| {
            if curve.uses_tau(k.bits) {
                return out.set(curve.export_lambda(&curve.mul_tau(k, point)));
            }
            out.set(curve.mul_any(k, point))
        })
    }

    fn mul_x_only(&self, out: &mut Coordinates, k: &Multiplier, point: &Coordinates) -> Result<()> {
        frame::wiped_on(self, F::allowance(12), |curve| {
            if curve.uses_tau(k.bits) {
                return curve.mul(out, k, point);
            }
            let f = curve.field();
            let [[x, z], _] = ladder::mul(&curve.model, k, &f.element(&point.x));
            out.set(curve.export(&[f.product(&x, &f.inverse(&z)), f.zero()], f.is_zero(&z)))
        })
    }

    fn mul_table(&self, out: &mut Coordinates, k: &Multiplier, table: Table) -> Result<()> {
        frame::wiped_on(self, F::allowance(24), |curve| {
            let (law, order) = (&curve.model, curve.domain.order());
            out.set(
                curve
                    .export_lambda(&law.computed(|sum| fixed_base::mul(law, sum, order, k, table))),
            )
        })
    }

    fn sum_has_x_vartime(&self, terms: &[Term; 2], r: &Uint) -> Result<bool> {
        let sum = self.sum_vartime(terms);
        if sum.is_neutral(self.field()).is_true_vartime() {
            return self.checked(false);
        }
        self.has_x_vartime(&sum, r)
    }

    fn entry_words(&self) -> usize {
        self.model.entry_words()
    }

    fn fill_table(&self, point: &Coordinates, geometry: Geometry, out: &mut [Word]) -> Result<()> {
        let base = self.model.normalize(&self.import_lambda(point));
        fixed_base::fill(&self.model, &base, geometry, out);
        self.checked(())
    }
}
