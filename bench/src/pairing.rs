//! The pairing on alt_bn128, against mcl, arkworks and halo2curves.

use std::hint::black_box;

use ark_bn254::{Bn254, Fq, Fq2, Fr, G1Affine, G2Affine};
use ark_ec::pairing::Pairing as _;
use ark_ff::{BigInteger, Field, One, PrimeField};
use halo2curves::bn256 as halo2;
use halo2curves::pairing::Engine;
use mcl_rust as mcl;
use ovalis::pairing::{G2, Pairing, eip};
use ovalis::{Curve, Point, SecretKey};

use crate::limit::pairing as limit;
use crate::report::Row;
use crate::timing::{Runner, race};

pub const CURVE: &str = "alt_bn128";

/// An operation, and the function that measures it in so many rounds.
type Measure = (&'static str, fn(usize) -> Row);

pub const ALL: [Measure; 2] = [("pairing", pairing), ("eip-197", contract)];

// SAFETY: these are mcl's declarations, which its crate leaves out.
unsafe extern "C" {
    safe fn mclBnG2_isValidOrder(point: &mcl::G2) -> i32;
    fn mclBn_millerLoopVec(out: &mut mcl::GT, p: *const mcl::G1, q: *const mcl::G2, len: usize);
}

/// A pair of points as in EIP-197, checked to be on their curves and in their subgroups.
fn read_mcl(pair: &[u8]) -> Option<(mcl::G1, mcl::G2)> {
    let number = |index: usize| {
        let (mut bytes, mut number) = (pair.as_chunks::<32>().0[index], mcl::Fp::zero());
        bytes.reverse();
        number.deserialize(&bytes).then_some(number)
    };
    let element = |index| Some(mcl::Fp2 { d: [number(index + 1)?, number(index)?] });
    let one = || mcl::Fp::from_int(1);
    let p = mcl::G1 { x: number(0)?, y: number(1)?, z: one() };
    let q = mcl::G2 { x: element(2)?, y: element(4)?, z: mcl::Fp2 { d: [one(), mcl::Fp::zero()] } };
    (p.is_valid() && q.is_valid() && mclBnG2_isValidOrder(&q) == 1).then_some((p, q))
}

/// The same. `new` panics on a bad point.
fn read_arkworks(pair: &[u8]) -> (G1Affine, G2Affine) {
    let number = |index: usize| Fq::from_be_bytes_mod_order(&pair.as_chunks::<32>().0[index]);
    let element = |index| Fq2::new(number(index + 1), number(index));
    (G1Affine::new(number(0), number(1)), G2Affine::new(element(2), element(4)))
}

/// The same for halo2curves, but without the checks, since its subgroup test prints when its
/// assembly is on. It is therefore left out of the EIP-197 row.
fn read_halo2(pair: &[u8]) -> (halo2::G1Affine, halo2::G2Affine) {
    let number = |index: usize| {
        let mut bytes = pair.as_chunks::<32>().0[index];
        bytes.reverse();
        halo2::Fq::from_bytes(&bytes).unwrap()
    };
    let element = |index| halo2::Fq2::new(number(index + 1), number(index));
    (
        halo2::G1Affine { x: number(0), y: number(1) },
        halo2::G2Affine { x: element(2), y: element(4) },
    )
}

fn encoded(p: &Point, q: &G2) -> Vec<u8> {
    [&p.to_sec1()[1..], &q.to_bytes()].concat()
}

fn set_up() -> (Curve, Pairing, [Vec<u8>; 2]) {
    assert!(mcl::init(mcl::CurveType::SNARK));
    let curve = Curve::named(CURVE).unwrap();
    let key = || SecretKey::generate_with(&curve, &mut ovalis::OsRng, ovalis::Policy::Legacy);
    let scalars = [(); 2].map(|()| key().unwrap().to_bytes().to_vec());
    (curve.clone(), Pairing::new(&curve).unwrap(), scalars)
}

fn row<const N: usize>(mut ours: Runner, mut peers: [Runner; N], rounds: usize) -> Row {
    race(std::slice::from_mut(&mut ours), &mut peers, rounds);
    Row::new(CURVE, "", &ours, &peers)
}

/// One pairing of points that are already checked.
fn pairing(rounds: usize) -> Row {
    let (curve, pairing, [a, b]) = set_up();
    let (p, q) = (Point::mul_generator(curve, &a).unwrap(), G2::generator(&pairing).mul(&b));
    let (in_mcl, in_arkworks) =
        (read_mcl(&encoded(&p, &q)).unwrap(), read_arkworks(&encoded(&p, &q)));
    let ours = || pairing.pair(black_box(&p), &q).unwrap();
    let arkworks = || Bn254::pairing(black_box(in_arkworks.0), in_arkworks.1).0;
    let mcl = || {
        let mut value = mcl::GT::zero();
        mcl::pairing(&mut value, &in_mcl.0, &in_mcl.1);
        value
    };

    let in_halo2 = read_halo2(&encoded(&p, &q));
    let halo2 = || halo2::Bn256::pairing(black_box(&in_halo2.0), &in_halo2.1);
    // halo2curves gives no access to the result's coefficients, so compare with its debug text.
    let shown = format!("{:?}", halo2());
    let hex = |number: &[u8]| number.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    assert!(ours().to_bytes().chunks(32).all(|number| shown.contains(&hex(number))));

    // The other two give the pairing to the power 2u (6u^2 + 3u + 1), which is a little quicker.
    let u = Fr::from(limit::U);
    let exponent = (u + u) * (Fr::from(3) * u * (u + u + Fr::one()) + Fr::one());
    let mut expected = ours().pow(&exponent.into_bigint().to_bytes_be()).to_bytes().to_vec();
    expected.reverse();
    let value = arkworks();
    let numbers = value.to_base_prime_field_elements().flat_map(|x| x.into_bigint().to_bytes_le());
    assert_eq!([numbers.collect(), mcl().serialize()], [expected.clone(), expected]);

    let peers = [
        Runner::new("mcl", |_| assert!(!mcl().is_zero())),
        Runner::new("arkworks", |_| assert!(!arkworks().is_one())),
        Runner::new("halo2curves", |_| _ = black_box(halo2())),
    ];
    let row = row(Runner::new("ovalis", |_| drop(black_box(ours()))), peers, rounds);
    Row { limits: limit::pairing(), ..row }
}

/// The contract on two pairs, from bytes to verdict: e(aP, bQ) e(-bP, aQ) = 1.
fn contract(rounds: usize) -> Row {
    let (curve, pairing, [a, b]) = set_up();
    let (p, q) = (|k| Point::mul_generator(curve.clone(), k).unwrap(), G2::generator(&pairing));
    let input = [encoded(&p(&a), &q.mul(&b)), encoded(&p(&b).neg().unwrap(), &q.mul(&a))].concat();
    let pairs = || black_box(&input).chunks(192);

    let mcl = |_| {
        let (mut product, mut value) = (mcl::GT::from_int(1), mcl::GT::zero());
        let (p, q): (Vec<_>, Vec<_>) = pairs().map(|pair| read_mcl(pair).unwrap()).unzip();
        // SAFETY: each vector has that many points.
        unsafe { mclBn_millerLoopVec(&mut product, p.as_ptr(), q.as_ptr(), p.len()) };
        mcl::final_exp(&mut value, &product);
        assert!(value.is_one());
    };
    let arkworks = |_| {
        let (p, q): (Vec<_>, Vec<_>) = pairs().map(read_arkworks).unzip();
        assert!(Bn254::multi_pairing(p, q).0.is_one());
    };
    let ours =
        Runner::new("ovalis", |_| assert_eq!(eip::pairing(black_box(&input)).unwrap()[31], 1));
    let row = row(ours, [Runner::new("mcl", mcl), Runner::new("arkworks", arkworks)], rounds);
    Row { limits: limit::contract(), ..row }
}
