//! What a pairing needs to know of its curve, derived from u and b.

use super::seed::{Digits, Seed};
use crate::curve::Domain;
use crate::field::tower::{Fp2, Quadratic, Tower};
use crate::field::{Field, Montgomery, Values};
use crate::int::Uint;
use crate::{Error, Result};

/// Which of the two sextic twists has a subgroup of order n.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Twist {
    /// y^2 = x^3 + b / ξ, which (x w^2, y w^3) maps to the curve.
    Divided,
    /// y^2 = x^3 + b ξ, which (x / w^2, y / w^3) maps to the curve.
    Multiplied,
}

/// A BN curve whose field fits `N` words.
#[derive(Clone)]
pub struct Bn<const N: usize> {
    pub seed: Seed,
    pub tower: Tower<N>,
    pub twist: Twist,
    /// The twist's coefficient, and three times that.
    pub b: Fp2<N>,
    pub b3: Fp2<N>,
    /// Frobenius acts on the twist as ψ(x, y) = (x^p psi\[0\], y^p psi\[1\]).
    pub psi: [Fp2<N>; 2],
    /// The signed digits of |u| and of |6u + 2|.
    pub u_digits: Digits,
    pub miller_digits: Digits,
}

impl<const N: usize> Bn<N> {
    pub fn new(domain: &Domain, seed: Seed) -> Result<Self> {
        let parameters = domain.parameters();
        let base = Montgomery::new(&parameters.modulus)?;
        let (c, twist) = choose_xi(&base, &parameters.modulus, &seed)?;
        let tower = Tower::new(Quadratic::new(base, c));

        let (f, [_, _, for_x, for_y, ..]) = (&tower.fp2, tower.frobenius_factors);
        let b = f.element(&[parameters.b, Uint::ZERO]);
        let (b, psi) = match twist {
            Twist::Divided => (f.mul(&b, &f.invert(&f.times_xi(&f.one()))), [for_x, for_y]),
            Twist::Multiplied => (f.times_xi(&b), [f.invert(&for_x), f.invert(&for_y)]),
        };
        let b3 = f.add(&f.twice(&b), &b);
        let u_digits = Digits::shortest(&seed.magnitude);
        let miller_digits = Digits::new(&seed.miller_length(), 2);
        Ok(Self { seed, tower, twist, b, b3, psi, u_digits, miller_digits })
    }

    /// u times an element of G2, or in GT its u-th power.
    pub fn times_u<T: Copy>(
        &self,
        a: &T,
        double: impl Fn(&T) -> T,
        add: impl Fn(&T, &T) -> T,
        negate: impl Fn(&T) -> T,
    ) -> T {
        let (mut odd, twice) = ([*a; 1 << (Digits::MAX_WIDTH - 2)], double(a));
        for index in 1..self.u_digits.multiples() {
            odd[index] = add(&odd[index - 1], &twice);
        }
        let entry = |digit: i8| &odd[usize::from(digit.unsigned_abs() / 2)];
        let mut sum = *entry(self.u_digits.first());
        for digit in self.u_digits.rest() {
            sum = double(&sum);
            match digit {
                0 => {}
                1.. => sum = add(&sum, entry(digit)),
                _ => sum = add(&sum, &negate(entry(digit))),
            }
        }
        if self.seed.is_negative { negate(&sum) } else { sum }
    }
}

/// The least c for which ξ = c + i is neither a square nor a cube.
///
/// That holds when ξ^((p^2 - 1) / 6) = (c^2 + 1)^((p - 1) / 6) is one of the two primitive sixth
/// roots of unity, r = 18u^3 + 18u^2 + 9u + 2 and 1 - r. Which one decides the twist.
fn choose_xi<const N: usize>(f: &Montgomery<N>, p: &Uint, seed: &Seed) -> Result<(u8, Twist)> {
    let small = |value: u16| f.element(&Uint::from_word(value.into()));
    let mut u = f.element(&seed.magnitude);
    f.negate_if(&mut u, seed.is_negative.into());
    let root = [18, 18, 9, 2].into_iter().fold([0; N], |r, c| f.sum(&f.product(&r, &u), &small(c)));
    let twists = [(root, Twist::Multiplied), (f.difference(&f.one(), &root), Twist::Divided)];

    let sixth = p.div_rem_vartime(&Uint::from_word(6)).0;
    let found = (1..=u8::MAX).find_map(|c| {
        let symbol = f.power(&small(u16::from(c).pow(2) + 1), &sixth);
        twists.iter().find(|(root, _)| *root == symbol).map(|&(_, twist)| (c, twist))
    });
    found.ok_or(Error::Unsupported("a BN curve with no small sextic non-residue"))
}
