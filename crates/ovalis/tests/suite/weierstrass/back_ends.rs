//! The schemes over fields other than the built-in one.

use std::cell::Cell;

use num_bigint::BigUint;
use ovalis::curve::{Geometry, Weierstrass};
use ovalis::ecdsa::Nonce;
use ovalis::field::{Counting, Field, Montgomery, PrimeField};
use ovalis::int::{Choice, Uint, words_for};
use ovalis::{Curve, CurveRef, Error, Hash, Point, PublicKey, Result, SecretKey};

use super::big;

/// A field on the heap that holds formulas to their declared growth, and fails on demand.
struct Strict {
    p: BigUint,
    /// The multiplications left before one fails.
    budget: Cell<i64>,
}

struct Element {
    value: BigUint,
    /// How many reduced elements it is a sum of.
    terms: u32,
}

impl Element {
    fn reduced(&self) -> &BigUint {
        assert_eq!(self.terms, 1, "a lazy sum was used as a reduced element");
        &self.value
    }
}

impl Strict {
    fn set(&self, out: &mut Element, value: BigUint, terms: u32) {
        *out = Element { value: value % &self.p, terms };
    }
}

impl Field for Strict {
    type Element = Element;

    fn bits(&self) -> usize {
        self.p.bits() as usize
    }

    fn zero(&self) -> Element {
        Element { value: BigUint::ZERO, terms: 1 }
    }

    fn decode(&self, out: &mut Element, value: &Uint) {
        assert!(big(value) < self.p);
        self.set(out, big(value), 1);
    }

    fn encode(&self, a: &Element) -> Uint {
        Uint::from_be_bytes(&a.reduced().to_bytes_be()).unwrap()
    }

    fn copy_if(&self, out: &mut Element, a: &Element, choice: Choice) {
        out.terms = out.terms.max(a.terms);
        if choice.is_true_vartime() {
            out.value.clone_from(&a.value);
        }
    }

    fn add(&self, out: &mut Element, a: &Element, b: &Element) {
        self.set(out, a.reduced() + b.reduced(), 1);
    }

    fn sub(&self, out: &mut Element, a: &Element, b: &Element) {
        self.set(out, a.reduced() + &self.p - b.reduced(), 1);
    }

    fn add_lazy(&self, out: &mut Element, a: &Element, b: &Element, terms: u32) {
        assert!(a.terms + b.terms <= terms);
        self.set(out, &a.value + &b.value, terms);
    }

    fn sub_lazy(&self, out: &mut Element, a: &Element, b: &Element, terms: u32) {
        assert!(a.terms + b.terms <= terms);
        self.set(out, &a.value + &self.p - &b.value, terms);
    }

    fn mul(&self, out: &mut Element, a: &Element, b: &Element) {
        let fails = self.budget.replace(self.budget.get() - 1) == 0;
        self.set(out, &a.value * &b.value + u8::from(fails), 1);
    }

    fn invert(&self, out: &mut Element, a: &Element) {
        self.set(out, a.reduced().modinv(&self.p).unwrap_or_default(), 1);
    }

    fn is_zero(&self, a: &Element) -> Choice {
        (*a.reduced() == BigUint::ZERO).into()
    }

    fn status(&self) -> Result<()> {
        if self.budget.get() < 0 { Err(Error::Backend) } else { Ok(()) }
    }
}

impl PrimeField for Strict {
    fn modulus(&self) -> Uint {
        Uint::from_be_bytes(&self.p.to_bytes_be()).unwrap()
    }
}

fn strict(curve: &Curve) -> Weierstrass<Strict> {
    let field = Strict { p: big(&curve.parameters().modulus), budget: Cell::new(i64::MAX) };
    Weierstrass::over(field, curve).unwrap()
}

/// The results of every operation.
pub fn transcript(curve: impl CurveRef) -> Result<Vec<Vec<u8>>> {
    let secret = ovalis_testkit::watched::key(curve.clone(), b"thirteen byte");
    let public = Point::from_sec1(curve.clone(), &secret.public_key()?.to_sec1_compressed()?)?;
    let public = PublicKey::from(public.into_subgroup_vartime()?);
    let signature = secret.sign_with(Hash::SHA256, b"message", Nonce::deterministic())?;
    public.verify_prehashed(&Hash::SHA256.digest(b"message"), &signature)?;
    let sum = Point::mul(public.point(), &[200])?.add(&public.point().neg()?)?;
    Ok([&signature.to_raw(), &*secret.derive(&public)?, &sum.to_sec1()].map(<[u8]>::to_vec).into())
}

#[test]
fn elements_on_the_heap_give_the_same_results() {
    for name in ["P-256", "secp256k1", "brainpoolP256r1", "secp112r2", "secp224k1", "P-224"] {
        let curve = Curve::named(name).unwrap();
        let (expected, other) = (transcript(&curve).unwrap(), strict(&curve));
        let mut storage = vec![0; Geometry::SMALL.words(&other)];
        assert_eq!(transcript(&other).unwrap(), expected);
        let prepared = other.prepare(&mut storage, Geometry::SMALL).unwrap();
        assert_eq!(transcript(prepared).unwrap(), expected);
        assert_eq!(transcript(&other.with_ladder()).unwrap(), expected);
    }
}

#[test]
fn a_failure_anywhere_gives_an_error_and_no_result() {
    let curve = strict(&Curve::named("secp112r2").unwrap());
    let budget = &curve.field().budget;
    let start = budget.get();
    transcript(&curve).unwrap();
    let total = start - budget.get();
    for failing in (0..total).step_by(97).chain([total - 1]) {
        budget.set(failing);
        assert_eq!(transcript(&curve), Err(Error::Backend), "at multiplication {failing}");
    }
}

#[test]
fn signing_counts_the_same_operations_for_every_key() {
    let curve = Curve::named("brainpoolP256r1").unwrap();
    let field = Montgomery::<{ words_for(256) }>::new(&curve.parameters().modulus).unwrap();
    let counted = Weierstrass::over(Counting::new(field), &curve).unwrap();
    assert_eq!(transcript(&counted), transcript(&curve));

    let counts = [&[1][..], &[2], &[0x55; 32], &[0xa0; 32]].map(|scalar| {
        counted.field().take();
        let secret = SecretKey::from_bytes(&counted, scalar).unwrap();
        secret.sign_with(Hash::SHA256, scalar, Nonce::deterministic()).unwrap();
        counted.field().take()
    });
    assert!(counts.iter().all(|count| *count == counts[0]));
    // 255 doublings of 4M + 4S and 51 additions of 8M + 3S, and a little for the table.
    let products = counts[0].multiplications + counts[0].squarings;
    assert!((2601..2900).contains(&products), "{products}");
}
