//! A system that was found.

use num_bigint::BigUint;
use serde_json::json;

use crate::candidate::Candidate;
use crate::{Bound, Request};

/// The version of the JSON form.
const VERSION: u32 = 1;

/// An adapted modular number system, with the matrix that reduces its coefficients.
#[derive(Clone, Debug)]
pub struct System {
    pub(crate) modulus: BigUint,
    pub(crate) gamma: BigUint,
    pub(crate) lambda: i32,
    pub(crate) word_bits: u32,
    pub(crate) bound: Bound,
    pub(crate) rho_bits: u32,
    pub(crate) head_room: u64,
    /// G and -1/G modulo phi, row by row.
    pub(crate) basis: Vec<Vec<i64>>,
    pub(crate) inverse: Vec<Vec<u64>>,
    is_polynomial: bool,
}

impl System {
    /// Unless it fails the bound.
    pub(crate) fn new(
        p: &BigUint,
        gamma: &BigUint,
        candidate: Candidate,
        request: &Request,
    ) -> Option<Self> {
        let &Request { word_bits, bound, .. } = request;
        let (rho_bits, terms) = bound.fit(word_bits, candidate.weight(), candidate.size(bound))?;
        let head_room = Some(terms - 1).filter(|&room| room >= request.head_room.into())?;
        let mut inverse = candidate.negated_inverse()?;
        inverse.iter_mut().flatten().for_each(|entry| *entry &= u64::MAX >> (64 - word_bits));

        let Candidate { lambda, columns, is_polynomial } = candidate;
        let basis =
            (0..columns.len()).map(|i| columns.iter().map(|column| column[i]).collect()).collect();
        let (modulus, gamma) = (p.clone(), gamma.clone());
        Some(Self {
            modulus,
            gamma,
            lambda,
            word_bits,
            bound,
            rho_bits,
            head_room,
            basis,
            inverse,
            is_polynomial,
        })
    }

    /// The number of coefficients.
    pub fn n(&self) -> usize {
        self.basis.len()
    }

    /// gamma^n, as a small number.
    pub fn lambda(&self) -> i32 {
        self.lambda
    }

    /// gamma, big-endian.
    pub fn gamma(&self) -> Vec<u8> {
        self.gamma.to_bytes_be()
    }

    /// A reduced element's coefficients are below 2 to this power in size.
    pub fn rho_bits(&self) -> u32 {
        self.rho_bits
    }

    /// How many additions each factor of a multiplication may have been through.
    pub fn head_room(&self) -> u64 {
        self.head_room
    }

    /// The reduction matrix, row by row. Each column stands for zero.
    pub fn basis(&self) -> Vec<i64> {
        self.basis.concat()
    }

    /// M, from its constant coefficient up, if the matrix is that of a polynomial.
    pub fn m(&self) -> Option<Vec<i64>> {
        self.is_polynomial.then(|| self.basis.iter().map(|row| row[0]).collect())
    }

    /// M' = -1/M modulo X^n - lambda and the word radix.
    pub fn m_prime(&self) -> Option<Vec<u64>> {
        self.is_polynomial.then(|| self.inverse.iter().map(|row| row[0]).collect())
    }

    /// Everything, as JSON. A number that may exceed 2^53 is a string of decimal digits.
    pub fn to_json(&self) -> String {
        fn texts(values: &[impl ToString]) -> Vec<String> {
            values.iter().map(ToString::to_string).collect()
        }
        let value = json!({
            "version": VERSION,
            "p": self.modulus.to_string(),
            "word_bits": self.word_bits,
            "bound": self.bound.name(),
            "n": self.n(),
            "lambda": self.lambda,
            "gamma": self.gamma.to_string(),
            "rho_bits": self.rho_bits,
            "head_room": self.head_room,
            "m": self.m().map(|m| texts(&m)),
            "m_prime": self.m_prime().map(|m| texts(&m)),
            "basis": self.basis.iter().map(|row| texts(row)).collect::<Vec<_>>(),
            "basis_inverse": self.inverse.iter().map(|row| texts(row)).collect::<Vec<_>>(),
        });
        format!("{value:#}\n")
    }
}
