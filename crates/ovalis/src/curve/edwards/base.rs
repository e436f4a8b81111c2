//! A secret times the generator, for RFC 7748 and RFC 8032.
//!
//! A curve can do this itself, from its table or by a window. Firmware has a [`Comb`](super::Comb)
//! for it instead. The traits are apart from the curve's others, so that verification links none
//! of this.

use zeroize::Zeroizing;

use super::ladder::{Rfc7748, quotient_of_sums};
use super::law::Completed;
use super::standard::{Standard, formula_allowance, is_25519, quotient_allowance};
use super::{EdwardsCurve, Model};
use crate::Result;
use crate::arch::frame;
use crate::curve::mul::{GroupLaw, Multiplier, fixed_base, window};
use crate::field::{Field, PrimeField, Values};
use crate::int::{Choice, Modulus, Uint};

/// What X25519 and X448 make their public keys with.
pub trait MontgomeryBase: Sync {
    /// The u of kG, for a k no longer than the field.
    fn montgomery_base(&self, u: &mut Uint, order: &Modulus, k: &Uint) -> Result<()>;

    only_with_lanes!(
        /// Runs a batch's work on the Edwards curve in vector lanes, unless it has none.
        fn in_lanes(&self, _run: &mut dyn FnMut(&super::EdwardsLanes)) {}
    );
}

/// What Ed25519 and Ed448 sign with.
pub trait EdwardsBase: Sync {
    /// Whether it has a table. A multiplier must then be no longer than the order.
    fn is_tabulated(&self) -> bool;

    /// The generator times the sum of one or two multipliers.
    fn base(&self, out: &mut [Uint; 2], order: &Modulus, k: &[Multiplier]) -> Result<()>;

    /// Whether the point is on the curve.
    fn holds(&self, point: &[Uint; 2]) -> Result<Choice>;
}

/// Stands in where only signatures are verified.
pub struct NoGenerator;

impl EdwardsBase for NoGenerator {
    fn is_tabulated(&self) -> bool {
        false
    }

    fn base(&self, _: &mut [Uint; 2], _: &Modulus, _: &[Multiplier]) -> Result<()> {
        Err(crate::Error::InvalidSecretKey)
    }

    fn holds(&self, _: &[Uint; 2]) -> Result<Choice> {
        Ok(Choice::NO)
    }
}

/// A way to multiply the generator.
pub trait Generator: Sync {
    type Field: Field;

    fn model(&self) -> &Model<Self::Field>;

    fn is_tabulated(&self) -> bool;

    /// sum = kG. The last step is an addition, or else the sum is reduced. It wipes its own stack.
    fn multiply(&self, sum: &mut Completed<Self::Field>, order: &Modulus, k: &Multiplier);
}

impl<G: Generator> EdwardsBase for G {
    fn is_tabulated(&self) -> bool {
        Generator::is_tabulated(self)
    }

    fn base(&self, [x, y]: &mut [Uint; 2], order: &Modulus, k: &[Multiplier]) -> Result<()> {
        frame::wiped(quotient_allowance::<G::Field>(), || {
            let field = &self.model().field;
            let sum = &mut Completed(field.zeros());
            if let [first, rest @ ..] = k {
                self.multiply(sum, order, first);
                rest.first().inspect(|second| add_multiple(self, sum, order, second));
            }
            // x = EF/GF and y = HG/GF.
            let (Completed([e, g, h, f]), [u, v, inverse]) = (&*sum, &mut field.zeros());
            field.mul(u, g, f);
            field.invert(inverse, u);
            for (out, above, other) in [(x, e, f), (y, h, g)] {
                field.mul(u, above, other);
                field.mul(v, u, inverse);
                field.encode_into(out, v);
            }
            field.status()
        })
    }

    /// ax^2 + y^2 = 1 + dx^2y^2.
    fn holds(&self, [x, y]: &[Uint; 2]) -> Result<Choice> {
        frame::wiped(G::Field::allowance(0), || {
            let Model { field: f, a, d, .. } = self.model();
            let (xx, yy) = (f.squared(&f.element(x)), f.squared(&f.element(y)));
            let factor = f.difference(a, &f.times_constant(&yy, d));
            let is_equal = f.equals(&f.sum(&f.product(&xx, &factor), &yy), &f.one());
            f.status().map(|()| is_equal)
        })
    }
}

/// sum += kG. It has a frame of its own, so that a single multiplier does not pay for its stack.
#[inline(never)]
fn add_multiple<G: Generator>(
    generator: &G,
    sum: &mut Completed<G::Field>,
    order: &Modulus,
    k: &Multiplier,
) {
    frame::wiped(formula_allowance::<G::Field>(), || {
        let law = Standard::<_, false>(generator.model());
        let entry = &mut law.0.field.zeros();
        law.write_entry(entry, sum);
        generator.multiply(sum, order, k);
        law.add_projective(sum, entry);
    })
}

/// The u of a point that [`Generator::multiply`] gave. Ed25519 is isomorphic to Curve25519, with
/// u = (1 + y)/(1 - y). Ed448 is 4-isogenous to Curve448, with u = y^2/x^2 (RFC 7748, section 4).
#[inline(always)]
pub fn write_u<F: Field>(field: &F, u: &mut Uint, Completed([e, g, h, f]): &Completed<F>) {
    if is_25519(field) {
        quotient_of_sums(field, u, f, h);
    } else {
        let ratio = field.product(&field.product(h, g), &field.inverse(&field.product(e, f)));
        field.encode_into(u, &field.squared(&ratio));
    }
}

impl<F: PrimeField> Generator for EdwardsCurve<F>
where
    Self: Sync,
{
    type Field = F;

    fn model(&self) -> &Model<F> {
        &self.model
    }

    fn is_tabulated(&self) -> bool {
        self.table.is_some()
    }

    fn multiply(&self, sum: &mut Completed<F>, order: &Modulus, k: &Multiplier) {
        frame::wiped(F::allowance(24), || match self.table {
            Some(table) => fixed_base::mul(&self.model, sum, order, k, table),
            None => self.base_without_table(sum, k),
        })
    }
}

impl<F: PrimeField> EdwardsCurve<F> {
    /// kG by the window method. It is a separate function so that its multiples of G take no stack
    /// on a curve that has a table.
    #[inline(never)]
    fn base_without_table(&self, out: &mut Completed<F>, k: &Multiplier) {
        frame::wiped(F::allowance(100), || {
            let generator = &mut self.import_entry(self.domain.generator());
            window::mul(&self.model, out, self.domain.order(), k, generator);
        })
    }
}

/// The curve is the Montgomery one, or the Edwards one that belongs to it.
impl<F: PrimeField> MontgomeryBase for EdwardsCurve<F>
where
    Self: Sync,
{
    fn montgomery_base(&self, u: &mut Uint, order: &Modulus, k: &Uint) -> Result<()> {
        frame::wiped(F::allowance(8), || {
            let residue = Zeroizing::new(order.reduce(k.low_words(order.len())));
            let k = &Multiplier::residue(&residue, order);
            if self.ladder.is_some() {
                *u = self.domain.parameters.gx;
                return Rfc7748::ladder(self, u, k);
            }
            write_u(self.field(), u, &self.model.computed(|sum| self.multiply(sum, order, k)));
            self.checked(())
        })
    }

    only_with_lanes!(
        fn in_lanes(&self, run: &mut dyn FnMut(&super::EdwardsLanes)) {
            super::EdwardsLanes::with(self, run);
        }
    );
}
