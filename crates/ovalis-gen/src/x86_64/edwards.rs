//! The kernels and fused routines of the 25519 and 448 curves. Each gives the same field elements
//! as the library's formula.
//!
//! A state holds the sums that end a formula, so what is in memory goes only into multiplications
//! and needs no bound.

use super::allocate::Linkage;
use super::solinas::{Folding, Number, Solinas};
use super::{FUSED, MUL, SQUARE, function};
use crate::formula::{self, Builder, Value, edwards};

type Written = fn(&mut Folding);
type Routine = (&'static str, Box<dyn Fn(&mut Folding)>);

fn routines(prime: Solinas) -> Vec<Routine> {
    let (shared, own): (_, &[(_, Written)]) = match prime {
        Solinas::P25519 => {
            (edwards::MINUS_ONE, &[("EdwardsAddSignedMinusOne", add_signed_minus_one)])
        }
        Solinas::P448 => (edwards::ONE, &[]),
    };
    let mut routines = Vec::<Routine>::new();
    for formula::Routine { name, formula } in shared {
        routines.push((
            name,
            Box::new(move |folding| formula(&mut Named { folding, numbers: Vec::new() })),
        ));
    }
    for &(name, formula) in
        own.iter().chain(&[("LadderSteps", ladder_step as _), ("SquareInPlace", square as _)])
    {
        routines.push((name, Box::new(formula)));
    }
    routines
}

/// Builds a shared formula, whose values are places in `numbers`.
struct Named<'a> {
    folding: &'a mut Folding,
    numbers: Vec<Number>,
}

impl Named<'_> {
    fn name(&mut self, number: Number) -> Value {
        self.numbers.push(number);
        Value(self.numbers.len() - 1)
    }

    fn elements(&mut self, numbers: [Number; 4], count: usize, array: usize) -> Vec<Value> {
        self.folding.lengths[array] = count;
        numbers.into_iter().take(count).map(|number| self.name(number)).collect()
    }

    fn apply(
        &mut self,
        operation: fn(&mut Folding, &Number, &Number) -> Number,
        a: Value,
        b: Value,
    ) -> Value {
        let result = operation(self.folding, &self.numbers[a.0], &self.numbers[b.0]);
        self.name(result)
    }
}

impl Builder for Named<'_> {
    fn state_elements(&mut self, count: usize) -> Vec<Value> {
        let numbers = self.folding.state();
        self.elements(numbers, count, 0)
    }

    fn operand_elements(&mut self, count: usize) -> Vec<Value> {
        let numbers = self.folding.operand();
        self.elements(numbers, count, 1)
    }

    fn set(&mut self, target: Value, value: Value) {
        let place = self.numbers[target.0].clone();
        let number = std::mem::replace(&mut self.numbers[value.0], place);
        self.folding.set(&self.numbers[target.0], number);
    }

    fn add(&mut self, a: Value, b: Value) -> Value {
        self.apply(Folding::add, a, b)
    }

    fn sub(&mut self, a: Value, b: Value) -> Value {
        self.apply(Folding::sub, a, b)
    }

    fn half(&mut self, _: Value) -> Value {
        unreachable!("no Edwards formula halves")
    }

    fn mul(&mut self, a: Value, b: Value) -> Value {
        self.apply(Folding::mul, a, b)
    }

    fn square(&mut self, a: Value) -> Value {
        self.mul(a, a)
    }
}

/// The source of the kernels for both primes.
pub fn kernels() -> String {
    let mut source = String::new();
    for prime in Solinas::ALL {
        let (name, words) = (prime.name(), prime.words());
        let mut export = |suffix: &str, parameters, code| {
            let symbol = format!("{name}_{suffix}").to_lowercase();
            source += &function(&symbol, parameters, &code, Linkage::Exported);
            symbol
        };
        let mul = export("mul", MUL, prime.product(2));
        let square = export("square", SQUARE, prime.product(1));
        let mut value = format!("Kernels::new({words}, None, {mul}, {square})");
        for (routine, formula) in routines(prime) {
            let mut f = Folding::new(prime);
            formula(&mut f);
            let symbol = export(routine, FUSED, f.code);
            value += &format!("\n    .with(Routine::{routine}, {symbol}, {:?})", f.lengths);
        }
        source += &format!("pub(crate) static {}: Kernels = {value};\n\n", name.to_uppercase());
    }
    source
}

fn square(f: &mut Folding) {
    let [a] = f.state();
    let square = f.square(&a);
    f.set(&a, square);
}

fn sum_and_difference(k: &mut Folding, targets: [&Number; 2], a: &Number, b: &Number) {
    let sum = k.add(a, b);
    k.set(targets[0], sum);
    let difference = k.sub(a, b);
    k.set(targets[1], difference);
}

/// 7M. The opposite entry has its first two elements swapped, and swaps G and F.
fn add_signed_minus_one(k: &mut Folding) {
    let [e, g, h, f] = &k.state();
    let [first, second, dt, negative] = &k.operand();
    let (x, y) = (k.mul(e, f), k.mul(g, h));
    let (plus, minus) = (k.add(&y, &x), k.sub(&y, &x));
    let (t, z) = (k.mul(e, h), k.mul(f, g));
    let c = k.mul(&t, dt);
    let factor = k.select(negative, second, first);
    let b = k.mul(&plus, &factor);
    let (sum, difference) = (k.add(&z, &c), k.sub(&z, &c));
    for (target, chosen, other) in [(g, &difference, &sum), (f, &sum, &difference)] {
        let value = k.select(negative, chosen, other);
        k.set(target, value);
    }
    let factor = k.select(negative, first, second);
    let a = k.mul(&minus, &factor);
    sum_and_difference(k, [h, e], &b, &a);
}

/// 5M + 4S and a multiplication by a word.
fn ladder_step(k: &mut Folding) {
    let [a, b, c, d, swaps] = k.state();
    let [u, a24] = k.operand();
    let [plus, minus] = k.select_by_next_bit(&swaps, [[&c, &a], [&d, &b]]);
    let (aa, bb) = (k.square(&plus), k.square(&minus));
    let da = k.mul(&d, &a);
    let e = k.sub(&aa, &bb);
    let cb = k.mul(&c, &b);
    let factor = k.mul_small_add(&e, &a24, &bb);
    let (sum, difference) = (k.add(&da, &cb), k.sub(&da, &cb));
    let x2 = k.mul(&aa, &bb);
    let square = k.square(&difference);
    let z2 = k.mul(&e, &factor);
    let x3 = k.square(&sum);
    let z3 = k.mul(&square, &u);
    sum_and_difference(k, [&a, &b], &x2, &z2);
    sum_and_difference(k, [&c, &d], &x3, &z3);
}
