//! The limits of EdDSA and XDH, from running them on a field that counts.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use ovalis::curve::{EdwardsCurve, Geometry};
use ovalis::field::{Field, PrimeField};
use ovalis::int::{Choice, Uint};
use ovalis::{catalog, eddsa, xdh};

use super::{Limits, Products};

pub fn signatures(algorithm: eddsa::Algorithm, operation: &str) -> Limits {
    match algorithm == eddsa::Algorithm::ED25519 {
        true => signatures_over(catalog::ED25519.field(), algorithm, operation),
        false => signatures_over(catalog::ED448.field(), algorithm, operation),
    }
}

pub fn agreement(algorithm: xdh::Algorithm, operation: &str) -> Limits {
    // A public key is computed on the Edwards curve.
    match (algorithm == xdh::Algorithm::X25519, operation) {
        (true, "keygen") => signatures(eddsa::Algorithm::ED25519, operation),
        (false, "keygen") => signatures(eddsa::Algorithm::ED448, operation),
        (true, _) => agreement_over(catalog::CURVE25519.field(), algorithm),
        (false, _) => agreement_over(catalog::CURVE448.field(), algorithm),
    }
}

fn signatures_over<F>(field: &'static F, algorithm: eddsa::Algorithm, operation: &str) -> Limits
where
    F: PrimeField<Element: Sync> + Sync,
{
    let curve = EdwardsCurve::over(Tally::new(field), algorithm.domain()).unwrap();
    let storage = vec![0; Geometry::FAST.words(&curve)].leak();
    let curve = Box::leak(Box::new(curve.with_table_in(storage, Geometry::FAST).unwrap()));
    let algorithm = algorithm.over(curve).unwrap();
    let key = eddsa::SecretKey::generate(algorithm).unwrap();
    let (public, signature) = (key.public_key().to_bytes(), key.sign(b"message").unwrap());
    curve.field().limits_of(|| match operation {
        "keygen" => eddsa::SecretKey::generate(algorithm).map(drop),
        "sign" => key.sign(b"message").map(drop),
        _ => eddsa::PublicKey::from_bytes(algorithm, &public)?.verify(b"message", &signature),
    })
}

fn agreement_over<F>(field: &'static F, algorithm: xdh::Algorithm) -> Limits
where
    F: PrimeField<Element: Sync> + Sync,
{
    let curve = EdwardsCurve::over(Tally::new(field), algorithm.domain()).unwrap();
    let curve = Box::leak(Box::new(curve));
    let key = xdh::SecretKey::generate(algorithm.over(curve).unwrap()).unwrap();
    let public = key.public_key().unwrap();
    curve.field().limits_of(|| key.derive(&public).map(drop))
}

/// Counts the products of a field. The library's `Counting` will not do, since these algorithms
/// take only a curve that threads can share.
struct Tally<F: 'static> {
    field: &'static F,
    multiplications: AtomicU64,
    squarings: AtomicU64,
}

impl<F: PrimeField> Tally<F> {
    fn new(field: &'static F) -> Self {
        Self { field, multiplications: 0.into(), squarings: 0.into() }
    }

    fn limits_of(&self, operation: impl FnOnce() -> ovalis::Result<()>) -> Limits {
        let take = || [&self.multiplications, &self.squarings].map(|count| count.swap(0, Relaxed));
        take();
        operation().unwrap();
        let [multiplications, squarings] = take();
        Products { multiplications, squarings }.limits_in(self.field)
    }
}

impl<F: Field> Field for Tally<F> {
    type Element = F::Element;

    fn mul(&self, out: &mut F::Element, a: &F::Element, b: &F::Element) {
        self.multiplications.fetch_add(1, Relaxed);
        self.field.mul(out, a, b);
    }

    fn square(&self, out: &mut F::Element, a: &F::Element) {
        self.squarings.fetch_add(1, Relaxed);
        self.field.square(out, a);
    }

    /// Not counted: the only frequent constant is the ladder's, which fits a limb.
    fn mul_constant(&self, out: &mut F::Element, a: &F::Element, constant: &F::Element) {
        self.field.mul(out, a, constant);
    }

    fn bits(&self) -> usize {
        self.field.bits()
    }

    fn zero(&self) -> F::Element {
        self.field.zero()
    }

    fn decode(&self, out: &mut F::Element, value: &Uint) {
        self.field.decode(out, value);
    }

    fn encode(&self, a: &F::Element) -> Uint {
        self.field.encode(a)
    }

    fn copy_if(&self, out: &mut F::Element, a: &F::Element, choice: Choice) {
        self.field.copy_if(out, a, choice);
    }

    fn add(&self, out: &mut F::Element, a: &F::Element, b: &F::Element) {
        self.field.add(out, a, b);
    }

    fn sub(&self, out: &mut F::Element, a: &F::Element, b: &F::Element) {
        self.field.sub(out, a, b);
    }

    fn invert(&self, out: &mut F::Element, a: &F::Element) {
        self.field.invert(out, a);
    }

    fn is_zero(&self, a: &F::Element) -> Choice {
        self.field.is_zero(a)
    }
}

impl<F: PrimeField> PrimeField for Tally<F> {
    fn modulus(&self) -> Uint {
        self.field.modulus()
    }
}
