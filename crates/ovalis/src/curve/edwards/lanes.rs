//! Ed25519 and Ed448 in vector lanes, with a scalar and a point of its own in each. Both curves have
//! a complete addition law, so no lane needs a case of its own.

use core::array::from_fn;

use super::{EdwardsCurve, Twist};
use crate::curve::mul::lanes::{Rows, Signs, for_each_row, spread};
use crate::curve::mul::{Digit, OddDigits};
use crate::curve::{Domain, Table};
use crate::field::PrimeField;
use crate::field::lanes::{Arrangement, Each, Element, Formula, LOOKUP_ENTRIES, LaneField};
use crate::int::{Choice, Timing, Uint};

/// The bits in a digit of verification's half-length scalars.
const WINDOW: usize = LOOKUP_ENTRIES.ilog2() as usize + 1;

/// (E, G, H, F), or a projective entry. `ovalis_formulas::edwards` describes both.
type Point = [Element; 4];
type Pair = [Element; 2];
/// The entries for P, 3P, 5P, ...
type Multiples = [Point; LOOKUP_ENTRIES];

/// One of the two curves over a [`LaneField`].
pub struct EdwardsLanes<'a> {
    pub field: &'a LaneField,
    domain: &'a Domain,
    table: Table<'a>,
    is_25519: bool,
    /// The doubling, and the additions of an affine and of a projective entry.
    formulas: [Formula; 3],
    a: Element,
    d: Element,
}

/// The numbers of the equation sG = R + kA.
pub struct Check<'a> {
    pub s: Uint,
    pub r: &'a [Uint; 2],
    pub k: Uint,
    pub a: &'a [Uint; 2],
}

impl EdwardsLanes<'_> {
    /// Runs the work on the same curve in lanes, if it can be.
    pub(super) fn with<F: PrimeField>(curve: &EdwardsCurve<F>, run: &mut dyn FnMut(&EdwardsLanes)) {
        use Formula::*;
        let (f, model, domain) = (curve.field(), &curve.model, &curve.domain);
        let formulas = match (model.twist, &curve.ladder) {
            (Twist::MinusOne, None) => {
                [EdwardsDoubleMinusOne, EdwardsAddMinusOne, EdwardsAddProjectiveMinusOne]
            }
            (Twist::One, None) => [EdwardsDoubleOne, EdwardsAddOne, EdwardsAddProjectiveOne],
            _ => return,
        };
        let Some(table) = curve.table.filter(Table::serves_lanes) else { return };
        LaneField::with(f, (formulas[0], Arrangement::Batch), &mut |field| {
            let parameters = domain.parameters();
            let [a, d] = [&parameters.a, &parameters.b].map(|value| field.constant(value));
            let is_25519 = model.twist == Twist::MinusOne;
            run(&EdwardsLanes { field, domain, table, is_25519, formulas, a, d })
        });
    }

    /// (x, y) of kG, for each secret k below n.
    pub fn mul_generator(&self, k: &Each<&Uint>) -> Each<[Uint; 2]> {
        let (f, [e, g, h, last]) = (self.field, self.generator_times(k));
        let inverse = f.inverse(&f.product(&g, &last), Timing::Constant);
        let [x, y] =
            [(e, last), (h, g)].map(|(a, b)| f.encode(&f.product(&f.product(&a, &b), &inverse)));
        from_fn(|lane| [x[lane], y[lane]])
    }

    /// The u of kG on the Montgomery curve, as `base::write_u` finds it.
    pub fn montgomery_base(&self, k: &Each<&Uint>) -> Each<Uint> {
        let (f, [e, g, h, last]) = (self.field, self.generator_times(k));
        let (above, below) = match self.is_25519 {
            true => (f.sum(&last, &h), f.difference(&last, &h)),
            false => (f.product(&h, &g), f.product(&e, &last)),
        };
        let mut u = f.product(&above, &f.inverse(&below, Timing::Constant));
        f.square(&mut u, usize::from(!self.is_25519));
        f.encode(&u)
    }

    fn generator_times(&self, k: &Each<&Uint>) -> Point {
        let (mut sum, mut signs) = (self.neutral(), Signs::NONE);
        self.add_generator(&mut sum, &mut signs, k);
        self.field.negate_if(&mut sum[0], &signs.0);
        sum
    }

    fn add_generator(&self, sum: &mut Point, signs: &mut Signs, k: &Each<&Uint>) {
        let (f, rows) = (self.field, Rows::Shared(self.table));
        for_each_row::<3>(f, signs, (k, self.domain.order()), rows, |_, entry, flip| {
            f.negate_if(&mut sum[0], flip);
            f.run(self.formulas[1], sum, entry, 1);
        });
    }

    /// For each y, and whether x is odd, gives the point if there is one.
    pub fn decompress_vartime(&self, encoded: &[(Uint, bool)], out: &mut [Option<[Uint; 2]>]) {
        let (f, p) = (self.field, &self.domain.parameters().modulus);
        let (lanes, is_in_range) = (f.lanes().max(1), |y: &Uint| y.is_below(p).is_true_vartime());
        // Two vectors go together, so that their chains of squarings overlap.
        for (encoded, out) in encoded.chunks(2 * lanes).zip(out.chunks_mut(2 * lanes)) {
            // x^2 = (1 - y^2) / (a - dy^2).
            let fractions = [0, lanes].map(|start| {
                let y = |lane| encoded.get(start + lane).map(|(y, _)| y).filter(|y| is_in_range(y));
                let mut yy = f.element(|lane| y(lane).unwrap_or(&Uint::ZERO));
                f.square(&mut yy, 1);
                [f.difference(&f.one, &yy), f.difference(&self.a, &f.product(&yy, &self.d))]
            });
            let mut roots = fractions.each_ref().map(|[above, below]| f.product(above, below));
            self.invert_roots(&mut roots);
            let vectors = encoded.chunks(lanes).zip(out.chunks_mut(lanes));
            for ((root, [above, below]), (encoded, out)) in
                roots.iter_mut().zip(&fractions).zip(vectors)
            {
                f.scale(root, above);
                let exists =
                    f.is_zero(&f.difference(&f.product(&f.product(root, root), below), above));
                for (lane, root) in f.encode(root).iter().enumerate().take(encoded.len()) {
                    let (y, is_odd) = encoded[lane];
                    let x = if root.bit(0).is_true_vartime() == is_odd {
                        *root
                    } else {
                        p.wrapping_sub(root)
                    };
                    // If x = 0, neither root is odd.
                    out[lane] = (exists.0[lane] != 0 && is_in_range(&y) && is_in_range(&x))
                        .then_some([x, y]);
                }
            }
        }
    }

    /// Replaces each w by 1/sqrt(w) where it is a square, by the powers that `sqrt_ratio` explains.
    fn invert_roots(&self, w: &mut Pair) {
        let f = self.field;
        // a = a^(2^times) b.
        let shift_in = |a: &mut Pair, times, b: &Pair| {
            f.run(Formula::SquarePair, a, &[], times);
            a.iter_mut().zip(b).for_each(|(a, b)| f.scale(a, b));
        };
        let power_of_ones = |a: &Pair, length: usize| {
            let (mut power, mut old) = (*a, *a);
            for shift in (0..length.ilog2()).rev() {
                old.iter_mut().zip(&power).for_each(|(old, power)| f.copy(old, power));
                shift_in(&mut power, length >> (shift + 1), &old);
                if (length >> shift) % 2 == 1 {
                    shift_in(&mut power, 1, a);
                }
            }
            power
        };
        if !self.is_25519 {
            let ones = power_of_ones(w, 222);
            let base = core::mem::replace(w, ones);
            shift_in(w, 1, &base);
            return shift_in(w, 223, &ones);
        }
        let twice = w.each_ref().map(|w| f.sum(w, w));
        *w = power_of_ones(&twice, 250);
        shift_in(w, 2, &twice);
        let mut i = *w;
        shift_in(&mut i, 1, &twice);
        w.iter_mut().zip(&i).for_each(|(b, i)| f.scale(b, &f.difference(i, &f.one)));
    }

    /// Whether the cofactor times each point is neutral.
    pub fn has_small_order_vartime(&self, points: &Each<&[Uint; 2]>) -> Each<bool> {
        self.is_small_vartime(&mut self.import(points))
    }

    /// Whether the cofactor times sG - R - kA is neutral, for each lane on its own.
    ///
    /// With k = ±u/v, it tests vR ± uA - (vs)G, as `verify::Halves` explains. A digit cannot be zero,
    /// so an even u or v is raised by one, and its point is subtracted at the end.
    pub fn verify_vartime(&self, checks: &[Check]) -> Each<bool> {
        let (f, order) = (self.field, self.domain.order());
        let fractions: Each<_> = from_fn(|lane| Some(order.fraction_vartime(&checks.get(lane)?.k)));
        let fraction = |lane: usize| fractions[lane].as_ref();
        let scalars: [Each<Uint>; 2] = [
            from_fn(|lane| fraction(lane).map_or(Uint::ONE, |k| k.denominator)),
            from_fn(|lane| fraction(lane).map_or(Uint::ONE, |k| k.numerator)),
        ];
        let bits = scalars.as_flattened().iter().map(Uint::bits_vartime).max().unwrap_or(0).max(1);
        let is_minus =
            |term: usize, lane| term == 1 && fraction(lane).is_some_and(|k| k.is_negative);

        let tables = &mut [[[Element::ZERO; 4]; LOOKUP_ENTRIES]; 2];
        self.fill_multiples(&mut tables[0], &spread(checks, |check| check.r));
        self.fill_multiples(&mut tables[1], &spread(checks, |check| check.a));
        let (sum, signs, entry) = (&mut self.neutral(), &mut { Signs::NONE }, &mut self.neutral());
        let mut add = |sum: &mut Point,
                       entry: &mut Point,
                       term: usize,
                       times,
                       digit: &dyn Fn(usize) -> Digit| {
            let step = signs.step(f, |lane| {
                let Digit { column, negative } = digit(lane);
                Digit { column, negative: negative ^ is_minus(term, lane).into() }
            });
            f.run(self.formulas[0], sum, &[], times);
            f.lookup(entry, &tables[term], &step.columns);
            f.negate_if(&mut sum[0], &step.flip);
            f.run(self.formulas[2], sum, entry, 1);
        };
        let count = bits.div_ceil(WINDOW);
        for index in (0..count).rev() {
            for (term, scalars) in scalars.iter().enumerate() {
                let times = if term == 0 && index + 1 < count { WINDOW } else { 0 };
                // The recoding never reads bit 0, and takes it to be set.
                let digits = |lane: usize| OddDigits::signed(scalars[lane].words(), bits, WINDOW);
                add(sum, entry, term, times, &|lane| digits(lane).digit(index));
            }
        }
        for (term, scalars) in scalars.iter().enumerate() {
            // An odd scalar names no column, and so adds this neutral entry.
            *entry = self.entry(&self.neutral());
            let column = |lane: usize| scalars[lane].bit(0).mask();
            add(sum, entry, term, 0, &|lane| Digit { column: column(lane), negative: Choice::YES });
        }

        let minus_vs: Each<Uint> = from_fn(|lane| match checks.get(lane) {
            Some(check) => order.neg(&order.mul(&scalars[0][lane], &check.s)),
            None => Uint::ONE,
        });
        self.add_generator(sum, signs, &minus_vs.each_ref());
        self.is_small_vartime(sum)
    }

    /// That product is in the subgroup, where only the neutral point has x = 0.
    fn is_small_vartime(&self, point: &mut Point) -> Each<bool> {
        let times = self.domain.parameters().cofactor.trailing_zeros_vartime();
        self.field.run(self.formulas[0], point, &[], times);
        self.field.is_zero(&point[0]).0.map(|mask| mask != 0)
    }

    fn fill_multiples(&self, out: &mut Multiples, points: &Each<&[Uint; 2]>) {
        let (f, mut point) = (self.field, self.import(points));
        let mut double = point;
        f.run(self.formulas[0], &mut double, &[], 1);
        let step = self.entry(&double);
        for (index, entry) in out.iter_mut().enumerate() {
            f.run(self.formulas[2], &mut point, &step, usize::from(index > 0));
            self.write_entry(entry, &point);
        }
    }

    fn neutral(&self) -> Point {
        let one = &self.field.one;
        [Element::ZERO, *one, *one, *one]
    }

    fn import(&self, points: &Each<&[Uint; 2]>) -> Point {
        let f = self.field;
        let [x, y] = [0, 1].map(|axis| f.element(|lane| &points[lane][axis]));
        [x, f.one, y, f.one]
    }

    fn entry(&self, point: &Point) -> Point {
        let mut entry = [Element::ZERO; 4];
        self.write_entry(&mut entry, point);
        entry
    }

    /// (X, Y, dT, Z), or if a = -1, (Y + X, Y - X, 2dT, 2Z).
    fn write_entry(&self, [first, second, dt, z]: &mut Point, [e, g, h, last]: &Point) {
        let f = self.field;
        if !self.is_25519 {
            f.mul(dt, &f.product(e, h), &self.d);
            return [(first, e, last), (second, g, h), (z, last, g)]
                .into_iter()
                .for_each(|(out, a, b)| f.mul(out, a, b));
        }
        f.mul(dt, e, last);
        f.mul(z, g, h);
        f.add(first, z, dt);
        f.sub(second, z, dt);
        f.add(dt, e, e);
        f.scale(dt, h);
        f.scale(dt, &self.d);
        f.add(z, g, g);
        f.scale(z, last);
    }
}
