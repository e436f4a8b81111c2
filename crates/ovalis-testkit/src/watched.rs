//! A field that records and corrupts the work done in it.

use std::cell::{Cell, RefCell};

use ovalis::curve::{Geometry, Group};
use ovalis::field::{BinaryField, Field, PrimeField};
use ovalis::int::{Choice, Uint};
use ovalis::{CurveRef, Hardening, Policy, Scalar, SecretKey};

/// Wraps a field, and logs each operation. It can also simulate a fault in one of them.
pub struct Watched<F> {
    field: F,
    operations: RefCell<Vec<u8>>,
    products: RefCell<Vec<Uint>>,
    /// The index of a product to which 1 is added, with no failure reported.
    pub corrupts: Cell<Option<usize>>,
    /// The index, among all operations, of a conditional copy that is skipped.
    pub skips: Cell<Option<usize>>,
}

impl<F: Field> Watched<F> {
    /// With an empty log and no fault.
    pub fn new(field: F) -> Self {
        let (operations, products, corrupts, skips) = Default::default();
        Self { field, operations, products, corrupts, skips }
    }

    fn log(&self, operation: u8) -> &F {
        self.operations.borrow_mut().push(operation);
        &self.field
    }

    /// Runs `operation`. Returns one letter for each field operation, and each product's value.
    pub fn record(&self, operation: impl FnOnce()) -> (Vec<u8>, Vec<Uint>) {
        drop((self.operations.take(), self.products.take()));
        operation();
        (self.operations.take(), self.products.take())
    }
}

impl<F: Field> Field for Watched<F> {
    type Element = F::Element;

    fn bits(&self) -> usize {
        self.field.bits()
    }

    fn zero(&self) -> F::Element {
        self.log(b'0').zero()
    }

    fn decode(&self, out: &mut F::Element, value: &Uint) {
        self.log(b'd').decode(out, value);
    }

    fn encode(&self, a: &F::Element) -> Uint {
        self.log(b'e').encode(a)
    }

    fn copy_if(&self, out: &mut F::Element, a: &F::Element, choice: Choice) {
        let is_skipped = self.skips.get() == Some(self.operations.borrow().len());
        self.log(b'c').copy_if(out, a, choice & Choice::from(!is_skipped));
    }

    fn add(&self, out: &mut F::Element, a: &F::Element, b: &F::Element) {
        self.log(b'+').add(out, a, b);
    }

    fn sub(&self, out: &mut F::Element, a: &F::Element, b: &F::Element) {
        self.log(b'-').sub(out, a, b);
    }

    fn mul(&self, out: &mut F::Element, a: &F::Element, b: &F::Element) {
        let (f, mut products) = (self.log(b'*'), self.products.borrow_mut());
        let mut product = f.zero();
        f.mul(&mut product, a, b);
        let is_struck = self.corrupts.get() == Some(products.len());
        f.add(out, &product, &if is_struck { f.one() } else { f.zero() });
        products.push(f.encode(out));
    }

    fn invert(&self, out: &mut F::Element, a: &F::Element) {
        self.log(b'/').invert(out, a);
    }

    fn is_zero(&self, a: &F::Element) -> Choice {
        self.log(b'z').is_zero(a)
    }
}

impl<F: PrimeField> PrimeField for Watched<F> {
    fn modulus(&self) -> Uint {
        self.field.modulus()
    }
}

impl<F: BinaryField> BinaryField for Watched<F> {
    fn polynomial(&self) -> Uint {
        self.field.polynomial()
    }
}

/// The key with this scalar, on a curve of any strength and in the coordinates of any form.
pub fn key<C: CurveRef>(curve: C, scalar: &[u8]) -> SecretKey<C> {
    let scalar = Scalar::from_bytes(curve, scalar).unwrap();
    SecretKey::from_scalar(&scalar).unwrap().with_policy(Policy::Legacy)
}

/// Asserts that the sequence of field operations is the same for every secret, and that the values
/// computed differ between two runs if and only if the curve is hardened. Both are checked with a
/// table and without.
pub fn assert_regular<G: Group, F: Field>(curve: &G, field: &Watched<F>) {
    let mut storage = vec![0; Geometry::SMALL.words(curve)];
    let prepared = curve.prepare(&mut storage, Geometry::SMALL).unwrap();
    check(field, curve);
    check(field, prepared);
    check(field, curve.harden(Hardening::OS));
    check(field, prepared.harden(Hardening::OS));
}

fn check(field: &Watched<impl Field>, curve: impl CurveRef) {
    let peer = key(curve.clone(), &[5]).public_key().unwrap();
    let run = |scalar: &[u8]| {
        let secret = key(curve.clone(), scalar);
        field.record(|| drop((secret.public_key().unwrap(), secret.derive(&peer).unwrap())))
    };
    let (operations, products) = run(&[1]);
    let len = curve.domain().scalar_bytes() - 1;
    for scalar in [vec![2], vec![0x55; len], vec![0xff; len]] {
        assert!(run(&scalar).0 == operations, "{:?}", curve.domain());
    }
    // What still repeats is the work on public points: their multiples, and the results.
    let repeated = run(&[1]).1.iter().zip(&products).filter(|(a, b)| a == b).count();
    match curve.hardening() {
        Some(_) => assert!(repeated < products.len() / 3, "{repeated} on {:?}", curve.domain()),
        None => assert_eq!(repeated, products.len()),
    }
}
