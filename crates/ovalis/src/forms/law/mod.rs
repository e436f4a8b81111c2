//! The group law of each form, in the coordinates that make it cheapest. Formulas carry their names
//! in Bernstein and Lange's Explicit-Formulas Database. Where an addition has two costs, the second
//! is for an operand with Z = 1.
//!
//! The formulas serve points of odd order. For those, the Edwards, quartic and intersection laws
//! have no exceptional cases. The other additions give all zeros for equal points, and those of the
//! cubics also fail if either point is neutral. `add` then selects the right result.

mod cubic;
mod edwards;
mod hessian;
mod jacobi;
#[cfg(test)]
mod tests;

use super::Equation;
use super::map::{self, Homogeneous, Pair};
use super::small::Small;
use crate::curve::mul::GroupLaw;
use crate::field::{Field, Values};
use crate::int::{Choice, Uint, Word};

/// A form with a choice of coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum System {
    /// Short Weierstrass, (X/Z, Y/Z).
    Projective,
    /// Short Weierstrass, (X/Z^2, Y/Z^3).
    Jacobian,
    /// The ladder on (X : Z). Where y is wanted, the twisted Edwards formulas stand in.
    Montgomery,
    /// Twisted Edwards, (X/Z, Y/Z).
    TwistedEdwardsProjective,
    /// Twisted Edwards, with T = XY/Z.
    TwistedEdwardsExtended,
    /// Edwards, (X/Z, Y/Z).
    Edwards,
    /// The Jacobi quartic, (X/Z, Y/Z) with T = X^2/Z.
    JacobiQuartic,
    /// The same with e = 1, (X/Z, Y/Z^2), held as X^2, Y, Z^2 and 2XZ.
    MonicJacobiQuartic,
    /// The Jacobi intersection, (S/Z, C/Z, D/Z), with SC and DZ.
    JacobiIntersection,
    /// Legendre, in Jacobian coordinates, with x moved so that the term in x^2 goes.
    Legendre,
    /// Hessian, (X/Z, Y/Z).
    HessianProjective,
    /// The same, held as the six products of two of X, Y and Z.
    HessianExtended,
    /// Doubling-oriented, (X/Z, Y/Z^2) with Z^2.
    DikDoubling,
    /// Tripling-oriented, (X/Z^2, Y/Z^3) with Z^2.
    DikTripling,
}

impl System {
    /// Every system.
    pub const ALL: &[Self] = &[
        Self::Projective,
        Self::Jacobian,
        Self::Montgomery,
        Self::TwistedEdwardsProjective,
        Self::TwistedEdwardsExtended,
        Self::Edwards,
        Self::JacobiQuartic,
        Self::MonicJacobiQuartic,
        Self::JacobiIntersection,
        Self::Legendre,
        Self::HessianProjective,
        Self::HessianExtended,
        Self::DikDoubling,
        Self::DikTripling,
    ];

    /// The form.
    pub const fn equation(self) -> Equation {
        match self {
            Self::Projective | Self::Jacobian => Equation::Weierstrass,
            Self::Montgomery => Equation::Montgomery,
            Self::TwistedEdwardsProjective | Self::TwistedEdwardsExtended => {
                Equation::TwistedEdwards
            }
            Self::Edwards => Equation::Edwards,
            Self::JacobiQuartic => Equation::JacobiQuartic,
            Self::MonicJacobiQuartic => Equation::MonicJacobiQuartic,
            Self::JacobiIntersection => Equation::JacobiIntersection,
            Self::Legendre => Equation::Legendre,
            Self::HessianProjective | Self::HessianExtended => Equation::Hessian,
            Self::DikDoubling => Equation::DikDoubling,
            Self::DikTripling => Equation::DikTripling,
        }
    }
}

/// A point in any of the systems: its coordinates, padded with zeros to six. A table's entry has
/// Z = 1.
pub type Tuple<F> = [<F as Field>::Element; 6];

/// The second operand of an addition, and whether its Z is 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    General,
    Affine,
}

/// The group law of any system but the two that [`EdwardsCurve`](crate::curve::EdwardsCurve) has.
pub struct Law<F: Field> {
    pub field: F,
    system: System,
    /// The constants of the formulas. Each module says what they are.
    a: F::Element,
    b: F::Element,
    is_a_minus_three: bool,
}

impl<F: Field> Law<F> {
    /// For the coefficients of the system's equation.
    pub fn new(field: F, system: System, [first, second]: &Pair<F>) -> Self {
        let f = &field;
        let [a, b] = match system {
            System::Legendre => {
                let shift = f.quotient(&f.sum(first, &f.one()), &f.integer(3));
                [f.difference(first, &f.thrice(&f.squared(&shift))), shift]
            }
            System::Edwards => [f.one(), f.copied(first)],
            System::MonicJacobiQuartic => [f.copied(first), f.difference(first, &f.one())],
            _ => [f.copied(first), f.copied(second)],
        };
        let is_a_minus_three = f.equals(&a, &f.integer(-3)).is_true_vartime();
        Self { field, system, a, b, is_a_minus_three }
    }

    fn point<const N: usize>(&self, coordinates: [F::Element; N]) -> Tuple<F> {
        let mut coordinates = coordinates.into_iter();
        core::array::from_fn(|_| coordinates.next().unwrap_or_else(|| self.field.zero()))
    }

    /// value * z, where z is a power of the second operand's Z.
    fn times_z(&self, value: &F::Element, z: &F::Element, operand: Operand) -> F::Element {
        match operand {
            Operand::General => self.field.product(value, z),
            Operand::Affine => self.field.copied(value),
        }
    }

    /// P + Q by the bare formula, with no care for exceptional cases.
    pub fn sum(&self, p: &Tuple<F>, q: &Tuple<F>, operand: Operand) -> Tuple<F> {
        match self.system {
            System::Projective => self.add_projective(p, q, operand),
            System::Jacobian | System::Legendre | System::DikTripling => {
                self.add_jacobian(p, q, operand)
            }
            System::DikDoubling => self.add_dik(p, q, operand),
            System::JacobiQuartic => self.add_quartic(p, q, operand),
            System::MonicJacobiQuartic => self.add_monic_quartic(p, q, operand),
            System::JacobiIntersection => self.add_intersection(p, q, operand),
            System::HessianProjective => self.add_hessian(p, q, operand),
            System::HessianExtended => self.add_extended_hessian(p, q, operand),
            _ => self.add_edwards(p, q, operand),
        }
    }

    pub fn twice(&self, p: &Tuple<F>) -> Tuple<F> {
        match self.system {
            System::Projective => self.double_projective(p),
            System::Jacobian | System::Legendre | System::DikTripling => self.double_jacobian(p),
            System::DikDoubling => self.double_dik(p),
            System::JacobiQuartic => self.double_quartic(p),
            System::MonicJacobiQuartic => self.double_monic_quartic(p),
            System::JacobiIntersection => self.double_intersection(p),
            System::HessianProjective => self.double_hessian(p),
            System::HessianExtended => self.double_extended_hessian(p),
            _ => self.double_edwards(p),
        }
    }

    /// From the coordinates that the maps use. On a cubic, Z is 1.
    fn import(&self, [x, y, t, z]: Homogeneous<F>) -> Tuple<F> {
        let f = &self.field;
        match self.system {
            System::Legendre => self.point([f.sum(&x, &self.b), y, z]),
            System::DikDoubling | System::DikTripling => self.point([x, y, f.copied(&z), z]),
            System::JacobiQuartic => self.point([x, y, t, z]),
            System::MonicJacobiQuartic => self.point([f.twice(&x), y, t, z]),
            System::JacobiIntersection => self.with_products([x, y, t, z]),
            System::HessianExtended => self.veronese([x, y, z]),
            _ => self.point([x, y, z]),
        }
    }

    /// To the coordinates that the maps use. On a cubic, the neutral point is any with Z = 0.
    pub fn export(&self, point: &Tuple<F>) -> Homogeneous<F> {
        let (f, [first, second, third, fourth, fifth, _]) =
            (&self.field, self.field.copied_all(point));
        match self.system {
            System::Jacobian | System::Legendre | System::DikTripling => {
                let z = f.cubed(&third);
                let mut x = f.product(&first, &third);
                if self.system == System::Legendre {
                    x = f.difference(&x, &f.times_constant(&z, &self.b));
                }
                [x, second, f.zero(), z]
            }
            System::DikDoubling => [f.product(&first, &third), second, f.zero(), fourth],
            System::JacobiQuartic | System::JacobiIntersection => [first, second, third, fourth],
            System::MonicJacobiQuartic => {
                [first, f.twice(&second), f.twice(&third), f.twice(&fourth)]
            }
            System::HessianExtended => {
                let (mut image, neutral) =
                    ([fourth, fifth, f.zero(), f.twice(&third)], f.is_zero(&third));
                f.copy_all_if(&mut image, &map::neutral(f, Equation::Hessian), neutral);
                image
            }
            System::Projective | System::HessianProjective => [first, second, f.zero(), third],
            _ => [(&first, &third), (&second, &third), (&first, &second), (&third, &third)]
                .map(|(left, right)| f.product(left, right)),
        }
    }

    /// The entry for a point that is not at infinity, given 1/Z.
    pub fn entry(&self, [x, y, t, _]: &Homogeneous<F>, inverse: &F::Element) -> Tuple<F> {
        let [x, y, t] = [x, y, t].map(|value| self.field.product(value, inverse));
        self.import([x, y, t, self.field.one()])
    }

    /// Whether the neutral point lies at infinity, and has a third coordinate of zero.
    fn is_cubic(&self) -> bool {
        self.system.equation().homogeneous_coordinates().len() == 3
    }
}

impl<F: Field> GroupLaw<6> for Law<F> {
    type Field = F;
    type Point = Tuple<F>;

    fn field(&self) -> &F {
        &self.field
    }

    fn neutral(&self) -> Tuple<F> {
        self.import(map::neutral(&self.field, self.system.equation()))
    }

    fn lift(&self, entry: &Tuple<F>) -> Tuple<F> {
        self.field.copied_all(entry)
    }

    fn normalize(&self, point: &Tuple<F>) -> Tuple<F> {
        let image = self.export(point);
        self.entry(&image, &self.field.inverse(&image[3]))
    }

    fn randomize(&self, point: &mut Tuple<F>, factor: &Uint) {
        let (f, factor) = (&self.field, self.field.element(factor));
        let weights = match self.system {
            System::Jacobian | System::Legendre | System::DikTripling => [2, 3, 1, 2, 0, 0],
            System::DikDoubling => [1, 2, 1, 2, 0, 0],
            System::JacobiIntersection => [1, 1, 1, 1, 2, 2],
            _ => [1; 6],
        };
        for (value, weight) in point.iter_mut().zip(weights) {
            (0..weight).for_each(|_| *value = f.product(value, &factor));
        }
    }

    fn double(&self, point: &mut Tuple<F>, times: usize) {
        (0..times).for_each(|_| *point = self.twice(point));
    }

    fn add_distinct(&self, point: &mut Tuple<F>, entry: &Tuple<F>) {
        *point = self.sum(point, entry, Operand::Affine);
    }

    fn add(&self, point: &mut Tuple<F>, entry: &Tuple<F>) {
        let (f, was_neutral) = (&self.field, self.field.is_zero(&point[2]));
        self.add_distinct(point, entry);
        if self.is_cubic() {
            let were_equal = point.iter().fold(Choice::YES, |all, value| all & f.is_zero(value));
            f.copy_all_if(point, &self.twice(entry), were_equal);
            f.copy_all_if(point, entry, was_neutral);
        }
    }

    fn negate_if(&self, entry: &mut Tuple<F>, choice: Choice) {
        let (f, mut opposite) = (&self.field, self.field.copied_all(entry));
        let mut negate =
            |places: &[usize]| places.iter().for_each(|&i| opposite[i] = f.negated(&entry[i]));
        match self.system {
            System::HessianProjective | System::HessianExtended => {
                opposite.swap(0, 1);
                opposite.swap(3, 4);
            }
            System::JacobiIntersection => negate(&[0, 4]),
            _ => negate(&[usize::from(self.is_cubic())]),
        }
        f.copy_all_if(entry, &opposite, choice);
    }

    fn odd_multiples<const N: usize>(&self, base: &Tuple<F>, count: usize) -> [Tuple<F>; N] {
        let (f, count) = (&self.field, count.min(N));
        // No addition is exceptional, since an odd multiple below the order is never 2P.
        let (mut multiple, step) = (self.lift(base), self.twice(base));
        let mut images: [_; N] = core::array::from_fn(|_| f.zeros());
        for (index, image) in images[..count].iter_mut().enumerate() {
            if index > 0 {
                multiple = self.sum(&multiple, &step, Operand::General);
            }
            *image = self.export(&multiple);
        }
        let mut inverses: [_; N] = f.zeros();
        f.invert_all(&mut inverses, &images[..count], |image| &image[3]);
        core::array::from_fn(|index| {
            if index < count { self.entry(&images[index], &inverses[index]) } else { f.zeros() }
        })
    }

    /// A table keeps the affine coordinates, and the rest is computed again.
    fn entry_words(&self) -> usize {
        3 * self.field.stored_words()
    }

    fn store(&self, out: &mut [Word], entry: &Tuple<F>) {
        let (f, image) = (&self.field, self.export(entry));
        let image = map::normalized(f, &image);
        out.chunks_mut(f.stored_words()).zip(&image).for_each(|(out, value)| f.store(out, value));
    }

    fn load(&self, out: &mut Tuple<F>, row: &[Word], column: usize) {
        let (f, len) = (&self.field, self.field.stored_words());
        let [x, y, t] = [0, 1, 2].map(|index| {
            let words = row.get((3 * column + index) * len..).and_then(|rest| rest.get(..len));
            f.make(|out| f.load(out, words.unwrap_or_default()))
        });
        *out = self.import([x, y, t, f.one()]);
    }
}
