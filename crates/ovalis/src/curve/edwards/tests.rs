//! The 25519 and 448 fields against big integers, and their fused routines against the formulas.

use std::vec::Vec;

use num_bigint::BigUint;
use ovalis_testkit::{SeededRng, is_brief};

use super::law::Completed;
use super::sqrt_ratio::sqrt_ratio_vartime;
use super::{EdwardsCurve, Model, Rfc8032};
use crate::arch::Routine;
use crate::catalog::{CURVE448, CURVE25519, ED448, ED25519};
use crate::curve::mul::{Digit, GroupLaw, Multiplier};
use crate::curve::{Coordinates, Engine};
use crate::field::{Counting, Field, PrimeField, Solinas, Values};
use crate::int::{Choice, MAX_BYTES, Uint, Word, read_be_bytes};

fn big(value: &Uint) -> BigUint {
    BigUint::from_bytes_be(&value.to_be_bytes(MAX_BYTES))
}

/// Any words at all: often within 64 of 0, p or R, and else with long runs of ones and zeros.
fn extreme<const N: usize>(f: &Solinas<N>, rng: &mut SeededRng) -> [Word; N] {
    let mut words = [0; N];
    read_be_bytes(&mut words, &rng.carry_prone_bytes(size_of::<[Word; N]>()));
    let near = match rng.below(6) {
        0 => Uint::ZERO,
        1 => f.modulus(),
        _ => return words,
    };
    let [up, down] = [0; 2].map(|_| Uint::from_word(rng.below(64) as Word));
    f.element(&near.wrapping_add(&up).wrapping_sub(&down))
}

fn check_field<const N: usize>(f: &Solinas<N>) {
    let (p, mut rng) = (big(&f.modulus()), SeededRng(1));
    for _ in 0..if is_brief() { 20 } else { 200 } {
        let [a, b] = [0; 2].map(|_| extreme(f, &mut rng));
        let [x, y] = [&a, &b].map(|words| big(&Uint::from_words(words)) % &p);
        if y != BigUint::ZERO {
            assert_eq!(big(&f.encode(&f.inverse(&b))), y.modinv(&p).unwrap());
            let is_square = (x * y).modpow(&(&p >> 1), &p) != &p - 1u8;
            assert_eq!(sqrt_ratio_vartime(f, &a, &b).1.is_true_vartime(), is_square);
        }
    }
}

#[test]
fn inverses_and_roots_agree_with_big_integers() {
    check_field(ED25519.field());
    check_field(ED448.field());
}

fn check_routines<const N: usize>(
    edwards: &EdwardsCurve<Solinas<N>>,
    montgomery: &EdwardsCurve<Solinas<N>>,
) {
    let (fused, f, mut rng) = (&edwards.model, edwards.field(), SeededRng(2));
    let plain = Model::new(Counting::new(f.clone()), fused.a, fused.d);
    let ladder = montgomery.ladder.as_ref().unwrap();
    let encoded = |state: &[_; 4]| state.iter().map(|value| f.encode(value)).collect::<Vec<_>>();
    let row = [0; 32].map(|_| [0; 3].map(|_| extreme(f, &mut rng)));
    for round in 0..if is_brief() { 1000 } else { 20_000 } {
        let [state, entry] = [0; 2].map(|_| [0; 4].map(|_| extreme(f, &mut rng)));
        let [u, .., dt, _] = entry;
        let (mut ours, mut expected) = (Completed(state), Completed(state));
        match round % 5 {
            0 => {
                fused.double(&mut ours, 1 + round % 3);
                plain.double(&mut expected, 1 + round % 3);
            }
            1 => {
                fused.add(&mut ours, &[u, entry[1], dt]);
                plain.add(&mut expected, &[u, entry[1], dt]);
            }
            3 => {
                let [first, second] = [0; 2].map(|_| Choice::from(rng.below(2) == 1));
                let column = rng.below(32);
                let digit = |negative| Digit { column: column as Word, negative };
                let rows =
                    [second, first].map(|sign| (row.as_flattened().as_flattened(), digit(sign)));
                if !fused.add_rows(&mut ours, &[u, entry[1], dt], first, rows.into_iter()) {
                    continue;
                }
                plain.add_signed(&mut expected, &mut [u, entry[1], dt], first, false);
                plain.add_signed(&mut expected, &mut { row[column] }, second, false);
            }
            2 => {
                fused.add_projective(&mut ours, &entry);
                plain.add_projective(&mut expected, &entry);
            }
            _ => {
                let (swaps, [a, b, c, d]) = (rng.below(4) as Word, state);
                let mut state = [a, b, c, d, f.element(&Uint::from_word(swaps.reverse_bits()))];
                if !f.fused(Routine::LadderSteps, &mut state, &[u, ladder.a24], 2) {
                    continue;
                }
                [ours.0[0], ours.0[1], ours.0[2], ours.0[3], _] = state;
                for swap in [swaps, swaps >> 1] {
                    ladder.step(f, &mut expected.0, &u, Choice::from_low_bit(swap));
                }
            }
        }
        assert_eq!(encoded(&ours.0), encoded(&expected.0), "{round}");
    }
}

#[test]
fn fused_edwards_routines_agree_with_the_formulas() {
    check_routines(&ED25519, &CURVE25519);
    check_routines(&ED448, &CURVE448);
}

/// The cofactored equation holds for s = r + ka, whatever points of small order are added to R = rG
/// and A = aG, and fails for s + 1. The small profile must give the same verdicts as the others.
fn check_verdicts<const N: usize>(curve: &EdwardsCurve<Solinas<N>>) {
    let (order, mut rng) = (curve.domain.order(), SeededRng(3));
    let times = |k: &Uint, point: &Coordinates| {
        let k = Multiplier { words: k.words(), bits: k.bits_vartime(), randomizer: None };
        curve.mul_any(&k, point).unwrap()
    };
    let mut torsion = (2..).filter_map(|y| {
        let mut point = [Uint::ZERO, Uint::from_word(y)];
        Rfc8032::decompress_vartime(curve, &mut point, false).ok()?;
        Some(times(order.value(), &Coordinates::affine(point[0], point[1])))
    });
    for _ in 0..if is_brief() { 2 } else { 12 } {
        let [r, k, a] = [0; 3].map(|_| order.reduce(&Uint::from_le_bytes(&rng.bytes(64)).0));
        let [commitment, key] = [&r, &a].map(|scalar| {
            let multiple = times(scalar, curve.domain.generator());
            let sum = curve.add(&multiple, &torsion.next().unwrap()).unwrap();
            [sum.x, sum.y]
        });
        let s = order.add(&r, &order.mul(&k, &a));
        for (s, verdict) in [(s, true), (order.add(&s, &Uint::ONE), false)] {
            assert_eq!(curve.verify_vartime(&s, &commitment, &k, &key), Ok(verdict));
            assert_eq!(curve.verify_bitwise(&s, &commitment, &k, &key), Ok(verdict));
        }
    }
}

#[test]
fn both_ways_to_verify_ignore_points_of_small_order() {
    check_verdicts(&ED25519);
    check_verdicts(&ED448);
}
