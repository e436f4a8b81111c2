//! Scalar multiplication in vector lanes, with a scalar and a point of its own in each.
//!
//! The methods are those of one operation at a time, in `mul::window` and `mul::fixed_base`, which
//! say why an addition is not exceptional. Verification takes the same regular steps as a secret
//! would, since the lanes cannot skip a digit each on its own.

use core::array::from_fn;
use core::slice::from_ref;

use super::{Shape, Weierstrass};
use crate::curve::mul::lanes::{Recoding, Rows, Signs, for_each_row, spread};
use crate::curve::mul::{Lattice, OddDigits};
use crate::curve::{Coordinates, Domain, Table, Term};
use crate::field::PrimeField;
use crate::field::lanes::{Arrangement, Each, Element, Formula, LaneField, Vector};
use crate::int::{Choice, Timing, Uint};

const WINDOW: usize = 5;
const COLUMNS: usize = 1 << (WINDOW - 1);

/// (x, y) of P, 3P, 5P, ...
type Multiples = [[Element; 2]; COLUMNS];

/// A Weierstrass curve over a [`LaneField`].
pub struct WeierstrassLanes<'a> {
    pub field: &'a LaneField,
    pub domain: &'a Domain,
    doubling: Formula,
    a: [Element; 1],
    /// The factors for x and y that map a point to the model, and back.
    isomorphism: Option<[[Element; 2]; 2]>,
    /// beta, and the lattice.
    endomorphism: Option<(Element, &'a Lattice)>,
}

/// A running sum in Jacobian coordinates.
struct Sum {
    point: [Element; 3],
    is_started: bool,
}

/// A point's multiples, and the scalars for it.
type Windowed<'a> = (&'a Multiples, &'a Each<&'a Uint>);

/// The digits of a scalar or of its half, the multiples, and the beta by which to map those.
type Stream<'a> = (Each<OddDigits<'a>>, &'a Multiples, Option<&'a Element>);

/// The doubling for a shape of curve.
pub(super) fn doubling(shape: Shape) -> Formula {
    match shape {
        Shape::Zero => Formula::JacobianDoubleZero,
        Shape::MinusThree => Formula::JacobianDoubleMinusThree,
        Shape::General => Formula::JacobianDouble,
    }
}

impl WeierstrassLanes<'_> {
    /// Runs the work on the same curve in lanes, if it can be.
    pub(super) fn with<F: PrimeField>(
        curve: &Weierstrass<F>,
        run: &mut dyn FnMut(&WeierstrassLanes),
    ) {
        // No multiple in a table may be neutral.
        if curve.use_ladder || curve.domain.order_bits() <= WINDOW + 1 {
            return;
        }
        let (f, model) = (curve.field(), &curve.model);
        let doubling = doubling(model.shape);
        LaneField::with(f, (doubling, Arrangement::Batch), &mut |field| {
            let constant = |value: &F::Element| field.constant(&f.encode(value));
            run(&WeierstrassLanes {
                field,
                domain: &curve.domain,
                doubling,
                a: [constant(&model.a)],
                isomorphism: (curve.isomorphism.get()).map(|map| {
                    [&map.to, &map.from].map(|factors| factors.each_ref().map(constant))
                }),
                endomorphism: model
                    .endomorphism
                    .get()
                    .map(|map| (constant(&map.beta), &map.lattice)),
            })
        });
    }

    /// kG for each secret k below n.
    pub fn mul_generator(&self, k: &Each<&Uint>, table: Option<Table>) -> Each<Coordinates> {
        let Some(table) = table.filter(Table::serves_lanes) else {
            return self.mul(k, &[self.domain.generator(); _]);
        };
        let (sum, signs, order) = (&mut Sum::new(), &mut { Signs::NONE }, self.domain.order());
        for_each_row(self.field, signs, (k, order), Rows::Shared(table), |length, entry, flip| {
            self.add(sum, entry, flip, length >= order.bits());
        });
        self.export(sum, signs, Timing::Constant)
    }

    /// kP for each secret k below n, and P of order n.
    pub fn mul(&self, k: &Each<&Uint>, points: &Each<&Coordinates>) -> Each<Coordinates> {
        let (sum, signs) = (&mut Sum::new(), &mut { Signs::NONE });
        self.with_multiples(points, |multiples| {
            self.by_windows(sum, signs, &[(multiples, k)], Timing::Constant)
        });
        self.export(sum, signs, Timing::Constant)
    }

    /// The sum of each pair of terms, of which the first is a multiple of the generator.
    ///
    /// An exceptional addition makes Z zero for good. So a result that is not neutral is right, and
    /// one that is neutral must be computed again by other means.
    pub fn sum_vartime<'t>(&self, pairs: &[[Term<'t>; 2]]) -> Each<Coordinates> {
        let (sum, signs, order) = (&mut Sum::new(), &mut { Signs::NONE }, self.domain.order());
        let [u, v] = [0, 1].map(|term| spread(pairs, |pair| pair[term].scalar));
        let table =
            |pair: &[Term<'t>; 2], term: usize| pair[term].table.filter(Table::serves_lanes);
        let of_generator = table(&pairs[0], 0);
        // The keys' tables are of use only if there are no doublings to share.
        let of_keys = of_generator
            .filter(|_| pairs.iter().all(|pair| table(pair, 1).is_some()))
            .map(|other| spread(pairs, |pair| table(pair, 1).unwrap_or(other)));
        if of_keys.is_none() {
            self.with_multiples(&spread(pairs, |pair| pair[1].point), |multiples| {
                if of_generator.is_some() {
                    return self.by_windows(sum, signs, &[(multiples, &v)], Timing::Variable);
                }
                self.with_multiples(&[self.domain.generator(); _], |of_generator| {
                    let terms = [(multiples, &v), (of_generator, &u)];
                    self.by_windows(sum, signs, &terms, Timing::Variable)
                })
            });
        }
        for (k, rows) in
            [(&v, of_keys.as_ref().map(Rows::Vartime)), (&u, of_generator.map(Rows::Shared))]
        {
            let Some(rows) = rows else { continue };
            for_each_row(self.field, signs, (k, order), rows, |_, entry, flip| {
                self.add(sum, entry, flip, false)
            });
        }
        self.export(sum, signs, Timing::Variable)
    }

    /// Sums one or two terms, which share their doublings. For secret scalars there is one.
    fn by_windows(&self, sum: &mut Sum, signs: &mut Signs, terms: &[Windowed], timing: Timing) {
        let (f, order) = (self.field, self.domain.order());
        let (mut recodings, mut halves) = ([Recoding::BLANK; 2], [[[Uint::ZERO; 2]; _]; 2]);
        let mut streams: [Option<Stream>; 4] = [None; _];
        let places = streams.as_chunks_mut::<2>().0.iter_mut().zip(&mut recodings).zip(&mut halves);
        for (((streams, recoding), halves), &(multiples, k)) in places.zip(terms) {
            let Some((beta, lattice)) = &self.endomorphism else {
                streams[0] = Some((recoding.digits(k, order, WINDOW), multiples, None));
                continue;
            };
            let halves: &mut Each<[Uint; 2]> = halves;
            (0..f.lanes()).for_each(|lane| halves[lane] = lattice.split(k[lane], order));
            let halves = &*halves;
            *streams = from_fn(|half| {
                let digits = |pair| OddDigits::signed(Uint::words(pair), lattice.bits, WINDOW);
                let digits = halves.each_ref().map(|pair| digits(&pair[half]));
                Some((digits, multiples, (half == 1).then_some(beta)))
            });
        }

        let Some(([first, ..], ..)) = &streams[0] else { return };
        let entry = &mut [Element::ZERO; 2];
        for index in (0..first.count).rev() {
            let reach = first.reach(index, self.endomorphism.is_some());
            for (position, (digits, multiples, beta)) in streams.iter().flatten().enumerate() {
                let step = signs.step(f, |lane| digits[lane].digit(index));
                if position == 0 && sum.is_started {
                    f.run(self.doubling, &mut sum.point, &self.a, WINDOW);
                }
                f.lookup(entry, *multiples, &step.columns);
                beta.inspect(|beta| f.scale(&mut entry[0], beta));
                let may_be_exceptional = timing == Timing::Constant && reach >= order.bits();
                self.add(sum, entry, &step.flip, may_be_exceptional);
            }
        }
    }

    /// Changes the sum's sign where `flip` says, and adds the entry.
    fn add(&self, sum: &mut Sum, entry: &[Element; 2], flip: &Vector, may_be_exceptional: bool) {
        let f = self.field;
        if !core::mem::replace(&mut sum.is_started, true) {
            return sum.point = self.lift(entry);
        }
        f.negate_if(&mut sum.point[1], flip);
        match may_be_exceptional {
            false => f.run(Formula::JacobianAdd, &mut sum.point, entry, 1),
            true => self.add_any(&mut sum.point, entry),
        }
    }

    /// Right for any two points: it computes the sum, the entry and its double, and selects one.
    #[inline(never)]
    fn add_any(&self, point: &mut [Element; 3], entry: &[Element; 2]) {
        let (f, mut other) = (self.field, self.lift(entry));
        let was_neutral = f.is_zero(&point[2]);
        f.run(Formula::JacobianAdd, point, entry, 1);
        // Equal points give (0, 0, 0).
        let (no_x, no_z) = (f.is_zero(&point[0]), f.is_zero(&point[2]));
        let were_equal = f.vector(|lane| no_x.0[lane] & no_z.0[lane] & !was_neutral.0[lane]);
        point.iter_mut().zip(&other).for_each(|(out, a)| f.copy_if(out, a, &was_neutral));
        f.run(self.doubling, &mut other, &self.a, 1);
        point.iter_mut().zip(&other).for_each(|(out, a)| f.copy_if(out, a, &were_equal));
    }

    fn lift(&self, [x, y]: &[Element; 2]) -> [Element; 3] {
        let f = self.field;
        [f.product(x, &f.one), f.product(y, &f.one), f.one]
    }

    /// Computes the odd multiples of public points, as `co_z::odd_multiples` does, and passes them on.
    #[inline(never)]
    fn with_multiples(&self, points: &Each<&Coordinates>, run: impl FnOnce(&Multiples)) {
        let multiples = &mut [[Element::ZERO; 2]; COLUMNS];
        self.fill_multiples(multiples, points);
        run(multiples);
    }

    #[inline(never)]
    fn fill_multiples(&self, table: &mut Multiples, points: &Each<&Coordinates>) {
        let f = self.field;
        let mut base = [f.element(|lane| &points[lane].x), f.element(|lane| &points[lane].y)];
        if let Some([to, _]) = &self.isomorphism {
            base.iter_mut().zip(to).for_each(|(value, factor)| f.scale(value, factor));
        }
        let mut double = self.lift(&base);
        f.run(self.doubling, &mut double, &self.a, 1);
        let ([x, y, mut z], ratios) = (double, &mut [Element::ZERO; COLUMNS]);
        table[0] = base;
        f.run(Formula::Rescale, &mut table[0], from_ref(&z), 1);
        let state = &mut [x, y, Element::ZERO, Element::ZERO, Element::ZERO];
        for index in 1..COLUMNS {
            f.run(Formula::JacobianAddCoZ, state, &table[index - 1], 1);
            let ([x, y], [.., next_x, next_y, ratio]) = (&mut table[index], &*state);
            f.copy(x, next_x);
            f.copy(y, next_y);
            f.copy(&mut ratios[index], ratio);
            f.scale(&mut z, ratio);
        }
        table[0] = base;

        // Each entry's Z is the one before it times its ratio, so one inverse unwinds them all.
        let mut inverse = f.inverse(&z, Timing::Variable);
        for (entry, ratio) in table.iter_mut().zip(ratios).skip(1).rev() {
            f.run(Formula::Rescale, entry, from_ref(&inverse), 1);
            f.scale(&mut inverse, ratio);
        }
    }

    fn export(&self, sum: &mut Sum, signs: &Signs, timing: Timing) -> Each<Coordinates> {
        let (f, [affine @ .., z]) = (self.field, &mut sum.point);
        let is_neutral = f.is_zero(z);
        f.negate_if(&mut affine[1], &signs.0);
        f.run(Formula::Rescale, affine, &[f.inverse(z, timing)], 1);
        if let Some([_, from]) = &self.isomorphism {
            affine.iter_mut().zip(from).for_each(|(value, factor)| f.scale(value, factor));
        }
        let [x, y] = affine.each_ref().map(|value| f.encode(value));
        from_fn(|lane| Coordinates {
            x: x[lane],
            y: y[lane],
            neutral: Choice::from_low_bit(is_neutral.0[lane]),
        })
    }
}

impl Sum {
    fn new() -> Self {
        Self { point: [Element::ZERO; 3], is_started: false }
    }
}
