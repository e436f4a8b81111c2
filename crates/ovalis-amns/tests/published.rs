//! The systems of the MPHELL paper, and the equations that any system must satisfy.

use num_bigint::{BigInt, BigUint};
use ovalis::Curve;
use ovalis_amns::{Bound, Error, Request, System, find};

/// Table I: n for 64-bit and for 32-bit words.
const TABLE: [(&str, [usize; 2]); 8] = [
    ("P-224", [4, 11]),
    ("P-256", [5, 13]),
    ("P-384", [7, 18]),
    ("P-521", [10, 22]),
    ("brainpoolP224r1", [4, 11]),
    ("brainpoolP256r1", [5, 12]),
    ("brainpoolP384r1", [7, 18]),
    ("brainpoolP512r1", [10, 25]),
];

fn request(word_bits: u32, bound: Bound, head_room: u32) -> Request {
    let mut request = Request::default();
    (request.word_bits, request.bound, request.head_room) = (word_bits, bound, head_room);
    request
}

/// Finds a system, and checks it from its JSON form with plain big numbers.
fn checked(name: &str, request: &Request) -> System {
    let prime = Curve::named(name).unwrap().parameters().modulus.to_be_bytes(80);
    let system = find(&prime, request).unwrap();
    let json: serde_json::Value = serde_json::from_str(&system.to_json()).unwrap();
    let number = |value: &serde_json::Value| value.as_str().unwrap().parse::<BigInt>().unwrap();
    let (n, p, gamma) = (system.n(), number(&json["p"]), number(&json["gamma"]));
    let (g, inverse) =
        (|i, j| number(&json["basis"][i][j]), |i, j| number(&json["basis_inverse"][i][j]));
    let (phi, rho) = (BigInt::from(1) << request.word_bits, BigInt::from(1) << system.rho_bits());

    assert_eq!(p, BigUint::from_bytes_be(&prime).into());
    assert_eq!((gamma.pow(n as u32) - system.lambda()) % &p, BigInt::ZERO);
    for j in 0..n {
        assert_eq!(
            (0..n).rev().fold(BigInt::ZERO, |sum, i| (sum * &gamma + g(i, j)) % &p),
            BigInt::ZERO
        );
        for i in 0..n {
            let entry: BigInt = (0..n).map(|k: usize| g(i, k) * inverse(k, j)).sum();
            assert_eq!((entry + u8::from(i == j)) % &phi, BigInt::ZERO);
        }
    }

    // The largest product, plus the largest multiple of the basis, is below rho * phi.
    let row_sum =
        (0..n).map(|i| (0..n).map(|j| g(i, j).magnitude().clone()).sum::<BigUint>()).max();
    let quotient = if request.bound == Bound::Signed { &phi / 2 } else { phi.clone() };
    let factor: BigInt = (&rho - 1) * (system.head_room() + 1);
    let weight = 1 + (n as i32 - 1) * system.lambda().abs();
    assert!(weight * factor.pow(2) + BigInt::from(row_sum.unwrap()) * quotient < rho * phi);
    assert!(system.head_room() >= request.head_room.into());
    system
}

fn sizes(bound: Bound) -> Vec<(&'static str, [usize; 2])> {
    TABLE
        .map(|(name, _)| (name, [64, 32].map(|bits| checked(name, &request(bits, bound, 0)).n())))
        .into()
}

#[test]
fn the_papers_bound_gives_its_table() {
    assert_eq!(sizes(Bound::Mphell), TABLE);
}

#[test]
fn the_signed_reduction_is_shorter_in_ten_entries() {
    let ours = sizes(Bound::Signed);
    let pairs = || ours.iter().zip(TABLE).flat_map(|(ours, paper)| ours.1.into_iter().zip(paper.1));
    assert!(pairs().all(|(ours, paper)| ours <= paper), "{ours:?}");
    assert!(pairs().filter(|(ours, paper)| ours < paper).count() >= 10, "{ours:?}");
}

#[test]
fn p521_has_the_papers_sparse_system() {
    let system = checked("P-521", &request(64, Bound::Mphell, 0));
    assert_eq!(BigUint::from_bytes_be(&system.gamma()), BigUint::from(1u8) << 469);
    assert_eq!(system.m().unwrap(), [-1, 1 << 52, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(system.m_prime().unwrap(), [1, 1 << 52, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!((system.lambda(), system.rho_bits()), (2, 54));
}

#[test]
fn the_ddv_bound_and_head_room_cost_coefficients() {
    assert_eq!(checked("P-256", &request(64, Bound::Ddv, 0)).n(), 5);
    assert!(checked("P-384", &request(32, Bound::Ddv, 0)).n() > 18);
    assert_eq!(checked("P-384", &request(64, Bound::Signed, 5)).n(), 8);
}

#[test]
fn bad_requests_are_refused() {
    for modulus in [&[][..], &[1], &[2], &[91], &[1, 0], &[0xff; 81]] {
        assert_eq!(find(modulus, &Request::default()).unwrap_err(), Error::Modulus);
    }
    assert_eq!(find(&[101], &request(16, Bound::Signed, 0)).unwrap_err(), Error::WordSize);
    assert!(matches!(find(&[101], &request(32, Bound::Signed, u32::MAX)), Err(Error::NotFound(_))));
    for prime in [3, 5, 7, 101] {
        assert_eq!(find(&[prime], &Request::default()).unwrap().n(), 3);
    }
}
