//! The kernels of binary fields, against multiplication bit by bit.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::evaluate::Argument::{Blank, Word};
use super::evaluate::Machine;
use super::{Rng, power};
use crate::binary::exponents;
use crate::curves::{Form, number, rows};
use crate::kernels::binary::{kernels, static_name};
use crate::target::Target;

fn product(a: &BigUint, b: &BigUint) -> BigUint {
    (0..b.bits()).filter(|&bit| b.bit(bit)).fold(BigUint::ZERO, |sum, bit| sum ^ (a << bit))
}

fn remainder(mut a: BigUint, f: &BigUint) -> BigUint {
    while a.bits() >= f.bits() {
        a ^= f << (a.bits() - f.bits());
    }
    a
}

#[test]
fn binary_kernels_of_every_target() {
    let polynomials = BTreeSet::from_iter(
        rows().filter(|row| row.form == Form::Binary).map(|row| number(row.modulus)),
    );
    for (_, target) in Target::EXAMPLES {
        let (machine, rng, bits) =
            (&mut Machine::new(target, kernels(&target)), &mut Rng(1), target.word_bits);
        // A kernel on vectors moves whole ones.
        let padded = |words: usize| words.next_multiple_of(bits / 32);
        for words in 1..=571usize.div_ceil(bits) {
            machine.rounds(4, |machine, round| {
                let [a, b] = [(); 2].map(|()| rng.below(&power(words * bits), round));
                let arguments = [
                    Blank(2 * words),
                    machine.input(&a, padded(words)),
                    machine.input(&b, padded(words)),
                ];
                let wide = machine.run(&format!("product_{words}"), &arguments, 0);
                assert_eq!(machine.number(&wide), product(&a, &b), "{words} words");
            });
        }
        for f in &polynomials {
            let name = static_name(&target, &exponents(f)).unwrap().to_lowercase();
            let words = (f.bits() as usize - 1).div_ceil(bits);
            for times in [None, Some(0), Some(2)] {
                machine.rounds(3, |machine, round| {
                    let [a, b] = [(); 2].map(|()| rng.below(&power(words * bits), round));
                    let (what, last, expected) = match times {
                        None => ("mul", machine.input(&b, padded(words)), product(&a, &b)),
                        Some(times) => (
                            "square",
                            Word(times),
                            (0..times).fold(a.clone(), |a, _| remainder(product(&a, &a), f)),
                        ),
                    };
                    let arguments = [Blank(padded(words)), machine.input(&a, padded(words)), last];
                    let out = machine.run(&format!("{name}_{what}"), &arguments, 0);
                    let out = machine.number(&out);
                    assert!(out < power(words * bits));
                    assert_eq!(remainder(out, f), remainder(expected, f), "{name}_{what}");
                });
            }
        }
        machine.assert_all_ran();
    }
}
