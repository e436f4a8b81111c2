//! The operations that schemes ask of a Weierstrass curve.

use ovalis_formulas::jacobian::constant_term;

use super::jacobian::{Jacobian, rescale};
use super::projective::Projective;
use super::{Weierstrass, ladder, packed, slope_ladder};
use crate::arch::Routine;
use crate::arch::frame::{self, Frame};
use crate::curve::formulas::Over;
use crate::curve::mul::{self, GroupLaw, Multiplier, bitwise, fixed_base, window};
use crate::curve::{Coordinates, Domain, Engine, Geometry, Group, Table, Term};
use crate::field::{PrimeField, Values, sqrt};
use crate::int::{Choice, Modulus, Uint, Word};
use crate::tuning::SMALLEST_CODE;
use crate::{PointFault, Result};

impl<F: PrimeField> Group for Weierstrass<F> {
    fn domain(&self) -> &Domain {
        &self.domain
    }
}

impl<F: PrimeField> Weierstrass<F> {
    fn has_even_order(&self) -> bool {
        !self.domain.parameters.cofactor.bit(0).is_true_vartime()
    }

    fn import_projective(&self, point: &Coordinates) -> Projective<F> {
        Projective::new(self.field(), self.import(point), point.neutral)
    }

    fn export_projective(&self, point: &Projective<F>) -> Result<Coordinates> {
        let (mut affine, neutral) = point.normalize(self.field());
        self.exported(|out| self.export(out, &mut affine, neutral))
    }

    called_unless_small!(
        /// Writes the standard coordinates of a Jacobian point, which it overwrites on the way.
        fn export_jacobian(&self, out: &mut Coordinates, point: &mut [F::Element; 3]) {
            let (f, [affine @ .., z]) = (self.field(), point);
            let (neutral, inverse) = (f.is_zero(z), &mut f.zero());
            f.invert(inverse, z);
            rescale(f, affine, inverse);
            self.export(out, affine, neutral)
        }

        /// Whether (x, y), which are in range, satisfy the equation.
        fn satisfies(&self, x: &Uint, y: &Uint) -> Choice {
            let (f, a, point) = (self.field(), &self.model.a, &mut self.field().zeros());
            self.import_pair(point, x, y);
            if !(SMALLEST_CODE
                && f.fused(Routine::ConstantTerm, point, core::slice::from_ref(a), 1))
            {
                point[0] = constant_term(&Over(f), a, point);
            }
            f.equals(&point[0], &self.model.b)
        }
    );

    /// Whether the point's x is r modulo n, for a point that is not neutral.
    fn has_x_vartime(&self, point: &mut Jacobian<F>, r: &Uint) -> Result<bool> {
        let (f, order) = (self.field(), self.domain.order());
        if self.domain.has_cofactor() {
            let point = self.exported(|out| self.export_jacobian(out, &mut point.0))?;
            return Ok(order.reduce(point.x.words()) == *r);
        }
        // p < 2n, so x is r or r + n. Comparing X with xZ^2 saves the inversion.
        let (Jacobian([x, zz, z]), scaled) = (point, &mut f.zero());
        f.mul(zz, z, z);
        let (candidate, element) = (&mut { Uint::ZERO }, z);
        candidate.add_product(r, 1);
        while self.is_in_field(candidate) {
            self.import_coordinate(element, candidate, 0);
            f.mul(scaled, element, zz);
            if f.equals(x, scaled).is_true_vartime() {
                return self.checked(true);
            }
            candidate.add_product(order.value(), 1);
        }
        self.checked(false)
    }

    called_in_firmware!(
        /// [`Engine::mul`], with the multiplier's fields as separate arguments. The compiler
        /// propagates a constant argument into a function, and can then drop unused code, but not
        /// through a struct or a closure. For that reason too this marks its own frame for wiping,
        /// instead of passing a closure to `frame::wiped`.
        fn multiply(
            &self,
            frame: &mut Frame,
            out: &mut Coordinates,
            words: &[Word],
            bits: usize,
            randomizer: Option<&Uint>,
            point: &Coordinates,
        ) {
            frame.mark();
            let (law, order, k) =
                (&self.model, self.domain.order(), &Multiplier { words, bits, randomizer });
            if SMALLEST_CODE && !self.use_ladder && slope_ladder::serves(order, k) {
                let state: &mut slope_ladder::State<F> = &mut self.field().zeros();
                let [_, _, _, _, _, base @ ..] = &mut *state;
                self.import_into(base, point);
                slope_ladder::mul(law, state, order, k);
                let [product @ .., _, _, _, _] = state;
                return self.export_jacobian(out, product);
            }
            let sum = &mut law.neutral();
            let base = &mut self.field().zeros();
            self.import_into(base, point);
            match self.use_ladder {
                true => ladder::mul(law, sum, order, k, base),
                false if SMALLEST_CODE => bitwise::mul(law, sum, order, k, base),
                false if packed::mul(law, sum, order, k, base) => {}
                false => window::mul(law, sum, order, k, base),
            }
            self.export_jacobian(out, &mut sum.0)
        }

        /// [`Engine::mul_table`], with separate arguments for the reason given at `multiply`.
        #[expect(clippy::too_many_arguments, reason = "a constant does not pass through a struct")]
        fn multiply_by_table(
            &self,
            frame: &mut Frame,
            out: &mut Coordinates,
            words: &[Word],
            bits: usize,
            randomizer: Option<&Uint>,
            entries: &[Word],
            window: usize,
            passes: u16,
            is_comb: bool,
        ) {
            frame.mark();
            let (k, sum) = (&Multiplier { words, bits, randomizer }, &mut self.model.neutral());
            let table = Table { words: entries, geometry: Geometry { window, passes, is_comb } };
            if !packed::mul_table(&self.model, sum, self.domain.order(), k, table) {
                fixed_base::mul(&self.model, sum, self.domain.order(), k, table);
            }
            self.export_jacobian(out, &mut sum.0)
        }
    );
}

impl<F: PrimeField> Engine for Weierstrass<F> {
    fn built_in_table(&self) -> Option<Table<'static>> {
        self.table
    }

    fn check_vartime(&self, x: &Uint, y: &Uint) -> Result<()> {
        if !self.is_in_field(x) || !self.is_in_field(y) {
            return Err(PointFault::Range.into());
        }
        let on_curve = self.checked(self.satisfies(x, y))?;
        on_curve.is_true_vartime().then_some(()).ok_or(PointFault::NotOnCurve.into())
    }

    fn contains(&self, point: &Coordinates) -> Result<Choice> {
        self.checked(self.satisfies(&point.x, &point.y))
    }

    fn decompress_vartime(&self, x: &Uint, odd: bool) -> Result<Uint> {
        if !self.is_in_field(x) {
            return Err(PointFault::Range.into());
        }
        let f = self.field();
        let x = f.make(|out| self.import_coordinate(out, x, 0));
        let (y, exists) = sqrt(f, &f.make(|out| self.model.right_side(out, &x)));
        let y = self.exported(|out| self.export(out, &mut [x, y], Choice::NO))?.y;
        match y.bit(0).is_true_vartime() == odd {
            _ if !exists.is_true_vartime() => Err(PointFault::NotOnCurve.into()),
            true => Ok(y),
            // A point of order 2 has no odd y.
            false if y == Uint::ZERO => Err(PointFault::NotOnCurve.into()),
            false => Ok(self.domain.parameters.modulus.wrapping_sub(&y)),
        }
    }

    fn compression_bit(&self, point: &Coordinates) -> Result<Choice> {
        Ok(point.y.bit(0))
    }

    fn has_order_n_vartime(&self, point: &Coordinates) -> Result<bool> {
        let product = mul::double_and_add_vartime(
            &self.model,
            self.domain.order().value(),
            &self.import(point),
        );
        self.checked(self.model.is_neutral(&product).is_true_vartime())
    }

    fn add(&self, p: &Coordinates, q: &Coordinates) -> Result<Coordinates> {
        frame::wiped_on(self, F::allowance(28), |curve| {
            let (p, q) = (curve.import_projective(p), curve.import_projective(q));
            curve.export_projective(&curve.model.add_complete(&p, &q, curve.has_even_order()))
        })
    }

    fn negate(&self, point: &Coordinates) -> Result<Coordinates> {
        frame::wiped_on(self, F::allowance(8), |curve| {
            let [x, y] = curve.import(point);
            curve.exported(|out| {
                curve.export(out, &mut [x, curve.field().negated(&y)], point.neutral)
            })
        })
    }

    fn mul_any(&self, k: &Multiplier, point: &Coordinates) -> Result<Coordinates> {
        frame::wiped_on(self, F::allowance(36), |curve| {
            let point = curve.import_projective(point);
            curve.export_projective(&curve.model.mul_complete(k, point, curve.has_even_order()))
        })
    }

    #[inline(always)]
    fn mul(&self, out: &mut Coordinates, k: &Multiplier, point: &Coordinates) -> Result<()> {
        // The small profile goes a bit at a time, so its callees keep no multiples of the point, but
        // only the interpreter's temporaries.
        let elements = if SMALLEST_CODE && !self.use_ladder { 4 } else { 10 };
        let frame = &mut Frame::new(F::allowance(elements));
        self.multiply(frame, out, k.words, k.bits, k.randomizer, point);
        self.checked(())
    }

    #[inline(always)]
    fn mul_table(&self, out: &mut Coordinates, k: &Multiplier, table: Table) -> Result<()> {
        let (Table { words: entries, geometry }, frame) =
            (table, &mut Frame::new(F::allowance(10)));
        let Geometry { window, passes, is_comb } = geometry;
        let Multiplier { words, bits, randomizer } = *k;
        self.multiply_by_table(
            frame, out, words, bits, randomizer, entries, window, passes, is_comb,
        );
        self.checked(())
    }

    always_inlined_in_firmware!(
        fn sum_has_x_vartime(&self, terms: &[Term; 2], r: &Uint) -> Result<bool> {
            let sum = &mut self.model.neutral();
            if !packed::sum_vartime(self, sum, terms) {
                mul::sum_vartime(
                    &self.model,
                    sum,
                    self.domain.order(),
                    terms,
                    #[inline(always)]
                    |entry, point| self.import_into(entry, point),
                );
            }
            if self.model.is_neutral(sum).is_true_vartime() {
                return self.checked(false);
            }
            self.has_x_vartime(sum, r)
        }
    );

    fn sum_of_terms_vartime(&self, order: &Modulus, terms: &[Term]) -> Result<Coordinates> {
        let import = |entry: &mut _, point: &_| self.import_into(entry, point);
        let sum = &mut mul::long_sum_vartime(&self.model, order, terms, import);
        self.exported(|out| self.export_jacobian(out, &mut sum.0))
    }

    only_with_lanes!(
        fn in_lanes(&self, run: &mut dyn FnMut(&super::WeierstrassLanes)) {
            super::WeierstrassLanes::with(self, run);
        }
    );

    fn entry_words(&self) -> usize {
        self.model.entry_words()
    }

    fn fill_table(&self, point: &Coordinates, geometry: Geometry, out: &mut [Word]) -> Result<()> {
        fixed_base::fill(&self.model, &self.import(point), geometry, out);
        self.checked(())
    }
}
