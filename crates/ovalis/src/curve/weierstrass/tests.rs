//! What stands in for another algorithm, against that algorithm.

use ovalis_testkit::{SeededRng, is_brief, skipped};

use super::jacobian::{Jacobian, rescale};
use super::{Model, Shape, Shortcut, Weierstrass};
use crate::arch::Routine;
use crate::catalog;
use crate::curve::mul::{GroupLaw, Multiplier, bitwise};
use crate::curve::{Coordinates, Engine, Explicit, Form};
use crate::field::{Field, Montgomery, Values};
use crate::int::{Uint, words_for};

/// Returns false if the prime has no fused routine. The routines are polynomial identities, so the
/// coordinates need not be those of points.
fn check<const N: usize>(p: &Uint) -> bool {
    use Routine::*;
    let f = Montgomery::<N>::new(p).unwrap();
    let routines = [JacobianDoubleZero, JacobianDoubleMinusThree, JacobianDouble, JacobianAdd];
    if !routines.iter().any(|&routine| f.fused(routine, &mut [[0; N]; 3], &[[0; N]; 2], 1)) {
        return false;
    }
    let mut rng = SeededRng(N as u64);
    let mut random = || {
        let mut value = Uint::from_be_bytes(&rng.carry_prone_bytes(f.bits().div_ceil(8))).unwrap();
        value = value.div_rem_vartime(p).1;
        if rng.below(4) == 0 && value != Uint::ZERO {
            value = p.wrapping_sub(&value);
        }
        f.make(|out| f.load(out, value.words()))
    };
    // A fused routine's result is the formula's, scaled by 1/2.
    let assert_same = |Jacobian([x, y, z]): Jacobian<Montgomery<N>>,
                       formula: Jacobian<Montgomery<N>>| {
        let [mut scaled_x, mut scaled_y] = [x, y];
        rescale(&f, &mut scaled_x, &mut scaled_y, &f.twice(&f.one()));
        assert!([[x, y, z], [scaled_x, scaled_y, f.twice(&z)]].contains(&formula.0), "{p:?}");
    };
    for shape in [Shape::Zero, Shape::MinusThree, Shape::General] {
        for _ in 0..if is_brief() { 3 } else { 300 } {
            let model = Model {
                field: f.clone(),
                shape,
                a: random(),
                b: f.zero(),
                b3: f.zero(),
                endomorphism: Shortcut::new(None),
            };
            let (start, entry) = ([random(), random(), random()], [random(), random()]);
            let [mut doubled, mut sum] = [Jacobian(start), Jacobian(start)];
            model.double(&mut doubled, 1);
            assert_same(doubled, model.double_formula(&Jacobian(start)));
            model.add_distinct(&mut sum, &entry);
            assert_same(sum, model.add_formula(&Jacobian(start), &entry));
        }
    }
    true
}

#[test]
fn fused_routines_agree_with_the_formulas() {
    let curves = catalog::all().filter(|curve| curve.parameters().form == Form::Weierstrass);
    let mut primes: std::vec::Vec<Uint> = curves.map(|curve| curve.parameters().modulus).collect();
    primes.dedup();
    let mut compared = false;
    for p in &primes {
        macro_rules! by_width {
            ($($bits:literal)*) => {
                $(if p.bits_vartime() <= $bits { compared |= check::<{ words_for($bits) }>(p); continue; })*
            };
        }
        by_width!(128 192 256 320 384 448 512 576 640);
    }
    if !compared {
        skipped("the fused point formulas, of which this kernel has none");
    }
}

/// y^2 = x^3 + 2x + 2 over GF(17) has 19 points (Paar and Pelzl, Understanding Cryptography, 9.2),
/// so scalars up to 1023 meet every exceptional addition many times.
#[test]
fn the_small_profile_multiplies_as_the_complete_formulas_do() {
    let explicit = Explicit {
        form: Form::Weierstrass,
        modulus: &[17],
        a: &[2],
        b: &[2],
        generator: &[4, 5, 1],
        order: &[19],
        cofactor: None,
    };
    let field = Montgomery::<1>::new(&Uint::from_word(17)).unwrap();
    let curve = Weierstrass::new(field, &explicit).unwrap();
    let (law, order, generator) = (&curve.model, curve.domain.order(), curve.domain.generator());
    let affine = |point: Coordinates| curve.import(&point);
    let complete = |k| {
        let k = Multiplier { words: &[k], bits: 12, randomizer: None };
        affine(curve.mul_any(&k, generator).unwrap())
    };
    for bits in 1..=if is_brief() { 7 } else { 10 } {
        for k in 0..1 << bits {
            let scale = Uint::from_word(1 + k % 16);
            let scalar =
                Multiplier { words: &[k], bits, randomizer: (k % 3 > 0).then_some(&scale) };
            let product = law.computed(|sum| {
                bitwise::mul(law, sum, order, &scalar, &mut curve.import(generator))
            });
            assert_eq!(law.normalize(&product), complete(k), "{k} in {bits} bits");
        }
    }
    let cases = (0..19 * 19 * 18).step_by(if is_brief() { 17 } else { 1 });
    for (u, v, q) in cases.map(|case| (case % 19, case / 19 % 19, 1 + case / 361)) {
        let terms = [(&Uint::from_word(u), &complete(1)), (&Uint::from_word(v), &complete(q))];
        let sum = law.computed(|sum| bitwise::sum_vartime(law, sum, order.bits(), &terms));
        assert_eq!(law.normalize(&sum), complete(u + v * q), "{u} G + {v} ({q} G)");
    }
}
