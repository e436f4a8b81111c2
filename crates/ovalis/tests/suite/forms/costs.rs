//! The counted costs against those of the Explicit-Formulas Database.

use ovalis::forms::Formulas;
use ovalis::forms::Operation::{self, *};

/// The published costs of an addition, a mixed addition and a doubling. After `<` stands ours,
/// where it differs; it may not weigh more. The quartic with a general e is from "Jacobi quartic
/// curves revisited", and the lambda formulas from "Two is the fastest prime". The Jacobian rows for
/// a = -3 and a = 0 are the library's own formulas, which Cohen, Miyaji and Ono gave.
const PUBLISHED: &[(&str, &str, [&str; 3])] = &[
    ("weierstrass", "projective", ["12M+2S", "9M+2S", "5M+6S+1D"]),
    ("weierstrass", "projective, a = -3", ["12M+2S", "9M+2S", "7M+3S"]),
    ("weierstrass", "projective, complete", ["12M+5D", "", ""]),
    ("weierstrass", "Jacobian", ["11M+5S", "7M+4S", "1M+8S+1D"]),
    ("weierstrass", "Jacobian, a = -3", ["", "8M+3S", "4M+4S"]),
    ("weierstrass", "Jacobian, a = 0", ["", "8M+3S", "3M+4S"]),
    ("legendre", "Jacobian", ["11M+5S", "7M+4S", "1M+8S+1D"]),
    ("dik-doubling", "X, Y, Z, ZZ", ["12M+5S+1D<11M+5S+1D", "8M+4S+1D", "2M+5S+2D"]),
    ("dik-tripling", "X, Y, Z, ZZ", ["11M+6S+1D<11M+4S+1D", "7M+4S+1D", "2M+7S+2D"]),
    ("montgomery", "X, Z", ["", "", ""]),
    ("edwards", "projective", ["10M+1S+1D", "9M+1S+1D", "3M+4S"]),
    ("twisted-edwards", "projective", ["10M+1S+2D", "9M+1S+2D", "3M+4S+1D"]),
    ("twisted-edwards", "extended", ["9M+2D", "8M+2D<8M+1D", "4M+4S+1D<3M+4S+1D"]),
    ("twisted-edwards", "extended, a = 1", ["9M+1D", "8M+1D<8M", "4M+4S<3M+4S"]),
    ("twisted-edwards", "extended, a = -1", ["8M+1D", "7M+1D<7M", "4M+4S<3M+4S"]),
    ("jacobi-quartic", "extended", ["8M+3S+3D", "7M+3S+3D", "8S+2D"]),
    ("monic-jacobi-quartic", "XX, Y, ZZ, R", ["7M+3S+1D", "6M+3S+1D", "2M+5S+1D"]),
    ("jacobi-intersection", "extended", ["11M+1S+2D", "11M+1S+2D<10M+1S+2D", "2M+5S+1D"]),
    ("hessian", "projective", ["12M", "10M", "7M+1S<3M+6S"]),
    ("hessian", "extended", ["6M+6S", "5M+6S", "3M+6S"]),
    ("binary", "lambda, a = 1", ["11M+2S", "8M+2S", "4M+4S+1D<4M+4S"]),
    ("binary", "lambda, Koblitz", ["11M+2S", "8M+2S", "4M+4S+1D<4M+4S"]),
];

fn parse(text: &str) -> [u64; 3] {
    let count = |letter| text.split('+').find_map(|term| term.strip_suffix(letter)?.parse().ok());
    ['M', 'S', 'D'].map(|letter| count(letter).unwrap_or(0))
}

fn counted(formulas: Formulas, operation: Operation) -> [u64; 3] {
    let counts = formulas.count(operation).unwrap_or_default();
    [counts.multiplications, counts.squarings, counts.constant_multiplications]
}

#[test]
fn formulas_cost_what_is_published() {
    assert_eq!(Formulas::ALL.len(), PUBLISHED.len());
    for (&formulas, &(form, coordinates, costs)) in Formulas::ALL.iter().zip(PUBLISHED) {
        assert_eq!((formulas.form(), formulas.coordinates()), (form, coordinates));
        for (operation, cost) in [Add, MixedAdd, Double].into_iter().zip(costs) {
            let (published, ours) = cost.split_once('<').unwrap_or((cost, cost));
            let weight = |text| 10 * parse(text)[0] + 8 * parse(text)[1];
            assert_eq!(
                counted(formulas, operation),
                parse(ours),
                "{form}, {coordinates}: {operation:?}"
            );
            assert!(weight(ours) <= weight(published));
        }
        let [triple, step] = [("dik-tripling", "6M+6S+2D"), ("montgomery", "5M+4S+1D")]
            .map(|(owner, cost)| parse(if owner == form { cost } else { "" }));
        assert_eq!([counted(formulas, Triple), counted(formulas, LadderStep)], [triple, step]);
        if form == "montgomery" {
            assert_eq!(formulas.count(LadderStep).unwrap().additions, 8);
            assert_eq!(counted(formulas, Multiply)[1..], [4 * 256, 256]);
        }
    }
}
