//! The standards' constants. Each curve of the catalogue is one row here.

mod bn;
mod brainpool;
mod edwards;
mod other;
mod secg;
mod secg_binary;
mod x962_binary;

use num_bigint::BigUint;

/// The curve's equation, named as in the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// y^2 = x^3 + ax + b over GF(p).
    Weierstrass,
    /// y^2 + xy = x^3 + ax^2 + b over GF(2^m). The modulus has the coefficient of x^i at bit i.
    Binary,
    /// by^2 = x^3 + ax^2 + x over GF(p).
    Montgomery,
    /// ax^2 + y^2 = 1 + bx^2y^2 over GF(p).
    TwistedEdwards,
}

/// One named curve. Numbers are big-endian hex.
pub struct Row {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// The first is the one written; the others are also read.
    pub oids: &'static [&'static str],
    pub standards: &'static [&'static str],
    pub form: Form,
    pub modulus: &'static str,
    pub a: &'static str,
    pub b: &'static str,
    pub gx: &'static str,
    pub gy: &'static str,
    pub order: &'static str,
    pub cofactor: u32,
}

/// What a row is unless it says otherwise: a Weierstrass curve of prime order, with one name.
const PRIME: Row = Row {
    name: "",
    aliases: &[],
    oids: &[],
    standards: &[],
    form: Form::Weierstrass,
    modulus: "",
    a: "",
    b: "",
    gx: "",
    gy: "",
    order: "",
    cofactor: 1,
};

/// The curves whose table of generator multiples is built in.
const HEADLINE: &[&str] = &[
    "secp192r1",
    "secp224r1",
    "secp256r1",
    "secp384r1",
    "secp521r1",
    "secp256k1",
    "brainpoolP256r1",
    "brainpoolP384r1",
    "brainpoolP512r1",
    "sect163k1",
    "sect163r2",
    "sect233k1",
    "sect233r1",
    "sect283k1",
    "sect283r1",
    "sect409k1",
    "sect409r1",
    "sect571k1",
    "sect571r1",
    "Ed25519",
    "Ed448",
];

impl Row {
    pub fn is_headline(&self) -> bool {
        HEADLINE.contains(&self.name)
    }
}

/// The rows of short Weierstrass curves over GF(p).
pub fn prime_rows() -> impl Iterator<Item = &'static Row> {
    rows().filter(|row| row.form == Form::Weierstrass)
}

/// Every row, in the catalogue's order.
pub fn rows() -> impl Iterator<Item = &'static Row> {
    let prime = [secg::ROWS, brainpool::ROWS, other::ROWS, bn::ROWS];
    prime.into_iter().chain([secg_binary::ROWS, x962_binary::ROWS, edwards::ROWS]).flatten()
}

pub fn number(hex: &str) -> BigUint {
    BigUint::parse_bytes(hex.as_bytes(), 16).expect("the table holds hex")
}
