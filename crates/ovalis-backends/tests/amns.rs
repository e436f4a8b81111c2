//! The AMNS field against `num-bigint`. Test builds also hold every coefficient to its bound.

use num_bigint::BigUint;
use ovalis::field::{Amns, AmnsSystem, Field};
use ovalis::int::{MAX_BYTES, Uint, Word};
use ovalis::{Curve, Error};
use ovalis_amns::{Bound, Request, find};
use ovalis_testkit::{SeededRng, watched};

/// Runs `test` on a system of exactly this size.
fn with_system<T>(name: &str, bound: Bound, n: usize, test: impl FnOnce(AmnsSystem) -> T) -> T {
    let modulus = &Curve::named(name).unwrap().parameters().modulus.to_be_bytes(MAX_BYTES);
    let mut request = Request::default();
    (request.word_bits, request.bound, request.min_n) = (Word::BITS, bound, n);
    let system = find(modulus, &request).unwrap();
    assert_eq!(system.n(), n);
    test(AmnsSystem {
        modulus,
        gamma: &system.gamma(),
        lambda: system.lambda(),
        basis: &system.basis(),
    })
}

const fn size(for_64_bits: usize, for_32_bits: usize) -> usize {
    if Word::BITS == 64 { for_64_bits } else { for_32_bits }
}

/// A random walk over a few registers, with long runs of additions to drive the bounds up.
fn walk<const N: usize>(system: AmnsSystem) {
    let (f, p) = (Amns::<N>::new(&system).unwrap(), BigUint::from_bytes_be(system.modulus));
    let uint = |value: &BigUint| Uint::from_be_bytes(&value.to_bytes_be()).unwrap();
    let mut rng = SeededRng(p.bits());
    let mut registers = [(); 4].map(|()| (BigUint::ZERO, f.zero()));
    for step in 0..6000 {
        let choice = rng.bytes(4);
        let [(a, x), (b, y)] = [0, 1].map(|index| &registers[usize::from(choice[index] % 4)]);
        let mut out = *x;
        let value = match choice[2] % if step % 300 < 150 { 2 } else { 8 } {
            0 => (f.add(&mut out, x, y), a + b).1,
            1 => (f.sub(&mut out, x, y), a + &p - b).1,
            2 | 3 => (f.mul(&mut out, x, y), a * b).1,
            4 => (f.square(&mut out, x), a * a).1,
            5 => (f.invert(&mut out, x), a.modinv(&p).unwrap_or_default()).1,
            6 => (f.disguise(&mut out, Word::from(choice[3])), a.clone()).1,
            _ => {
                let value = BigUint::from_bytes_be(&rng.carry_prone_bytes(MAX_BYTES)) % &p;
                (f.decode(&mut out, &uint(&value)), value).1
            }
        } % &p;
        assert_eq!(f.encode(&out), uint(&value), "step {step}");
        assert_eq!(f.equals(&out, y).is_true_vartime(), value == *b);
        registers[usize::from(choice[3] % 4)] = (value, out);
    }
}

#[test]
fn dense_sparse_and_tight_systems_compute_modulo_p() {
    with_system("P-256", Bound::Mphell, size(5, 13), walk::<{ size(5, 13) }>);
    with_system("P-521", Bound::Mphell, size(10, 22), walk::<{ size(10, 22) }>);
    // These two have no head-room at all.
    with_system("P-521", Bound::Signed, size(9, 21), walk::<{ size(9, 21) }>);
    with_system("brainpoolP512r1", Bound::Signed, size(9, 23), walk::<{ size(9, 23) }>);
}

#[test]
fn a_disguise_changes_the_coefficients_and_not_the_value() {
    with_system("P-256", Bound::Mphell, size(5, 13), |system| {
        let f = Amns::<{ size(5, 13) }>::new(&system).unwrap();
        let forms = (0..32).map(|random| {
            let mut one = f.one();
            f.disguise(&mut one, random);
            assert_eq!(f.encode(&one), Uint::ONE);
            one.coefficients()
        });
        assert_eq!(forms.collect::<std::collections::BTreeSet<_>>().len(), 32);
    });
}

#[test]
fn a_broken_system_is_refused_with_its_fault() {
    with_system("P-256", Bound::Mphell, size(5, 13), |good| {
        let fault = |system: AmnsSystem, cause: &str| match Amns::<{ size(5, 13) }>::new(&system) {
            Err(Error::InvalidParameter(text)) => assert!(text.contains(cause), "{text}"),
            _ => panic!("{cause}"),
        };
        let changed =
            |change: fn(i64) -> i64| good.basis.iter().copied().map(change).collect::<Vec<_>>();
        fault(AmnsSystem { basis: &good.basis[1..], ..good }, "number of coefficients");
        fault(AmnsSystem { gamma: &[2], ..good }, "not a root");
        fault(AmnsSystem { lambda: 0, ..good }, "not a root");
        fault(AmnsSystem { basis: &changed(|entry| entry + 1), ..good }, "stand for zero");
        fault(AmnsSystem { basis: &changed(|_| 0), ..good }, "even determinant");
        fault(AmnsSystem { basis: &changed(|_| i64::MIN), ..good }, "too large");
    });
}

#[test]
fn the_operations_do_not_depend_on_the_secret() {
    fn check(field: impl ovalis::field::PrimeField) {
        let known = Curve::named("P-256").unwrap();
        let curve = ovalis::curve::Weierstrass::over(watched::Watched::new(field), &known).unwrap();
        watched::assert_regular(&curve, curve.field());
    }
    with_system("P-256", Bound::Mphell, size(5, 13), |system| {
        check(Amns::<{ size(5, 13) }>::new(&system).unwrap());
        #[cfg(feature = "gmp")]
        check(ovalis_backends::Gmp::new(&Uint::from_be_bytes(system.modulus).unwrap()).unwrap());
    });
}
