//! The interface between the public types and the arithmetic of one width, in plain integers.

use super::bn::Bn;
use super::miller::Pair;
use super::seed::Seed;
use super::target::{flat, nested};
use super::twist::Affine;
use crate::arch::frame;
use crate::curve::{Coordinates, Domain};
use crate::field::tower::Fp12;
use crate::int::{Uint, words_for};
use crate::tuning::MILLER_PAIRS;
use crate::{PointFault, Result};

/// x and y, each with its real part first. The neutral point is all zeros.
pub type PlainG2 = [[Uint; 2]; 2];
/// The coefficients of 1, v, v^2, w, vw and v^2 w.
pub type PlainGt = [[Uint; 2]; 6];

/// The operations of the pairing's groups. Every number that goes in or out is below p.
pub trait Arithmetic {
    fn generator_vartime(&self) -> PlainG2;
    fn check_g2(&self, q: &PlainG2) -> Result<()>;
    fn add_g2(&self, a: &PlainG2, b: &PlainG2) -> PlainG2;
    fn neg_g2(&self, q: &PlainG2) -> PlainG2;
    fn mul_g2(&self, q: &PlainG2, scalar: &[u8]) -> PlainG2;
    fn product(&self, pairs: &mut dyn Iterator<Item = (&Coordinates, &PlainG2)>) -> PlainGt;
    fn check_gt(&self, a: &PlainGt) -> Result<()>;
    fn mul_gt(&self, a: &PlainGt, b: &PlainGt) -> PlainGt;
    fn invert_gt(&self, a: &PlainGt) -> PlainGt;
    fn power_gt(&self, a: &PlainGt, exponent: &[u8]) -> PlainGt;
}

/// The arithmetic for a field rounded up to one of four widths, so that the tower is compiled only
/// four times.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "there may be no heap")]
pub enum AnyWidth {
    Bits256(Bn<{ words_for(256) }>),
    Bits384(Bn<{ words_for(384) }>),
    Bits512(Bn<{ words_for(512) }>),
    Bits640(Bn<{ words_for(640) }>),
}

impl AnyWidth {
    pub fn new(domain: &Domain) -> Result<Self> {
        let seed = Seed::of(domain)?;
        match domain.field_bits() {
            ..=256 => Bn::new(domain, seed).map(Self::Bits256),
            257..=384 => Bn::new(domain, seed).map(Self::Bits384),
            385..=512 => Bn::new(domain, seed).map(Self::Bits512),
            _ => Bn::new(domain, seed).map(Self::Bits640),
        }
    }

    // Inlined into another crate, this would have all four widths compiled there again.
    #[inline(never)]
    pub fn arithmetic(&self) -> &dyn Arithmetic {
        match self {
            Self::Bits256(bn) => bn,
            Self::Bits384(bn) => bn,
            Self::Bits512(bn) => bn,
            Self::Bits640(bn) => bn,
        }
    }
}

impl<const N: usize> Bn<N> {
    fn import_g2(&self, [x, y]: &PlainG2) -> Affine<N> {
        [self.tower.fp2.element(x), self.tower.fp2.element(y)]
    }

    fn export_g2(&self, [x, y]: &Affine<N>) -> PlainG2 {
        [self.tower.fp2.encode(x), self.tower.fp2.encode(y)]
    }

    #[inline(never)]
    fn import_gt(&self, a: &PlainGt) -> Fp12<N> {
        nested(&a.each_ref().map(|coefficient| self.tower.fp2.element(coefficient)))
    }

    #[inline(never)]
    fn export_gt(&self, a: &Fp12<N>) -> PlainGt {
        flat(a).map(|coefficient| self.tower.fp2.encode(&coefficient))
    }
}

impl<const N: usize> Arithmetic for Bn<N> {
    fn generator_vartime(&self) -> PlainG2 {
        self.export_g2(&self.find_generator_vartime())
    }

    fn check_g2(&self, q: &PlainG2) -> Result<()> {
        frame::wiped(frame::helpers_and::<Fp12<N>>(8), || {
            let (f, q) = (&self.tower.fp2, &self.import_g2(q));
            let [x, y] = q;
            let is_neutral = f.is_zero(x) & f.is_zero(y);
            // Public, here and below: an invalid point is refused.
            if !(is_neutral | f.equals(&f.square(y), &self.right_side(x))).declassify() {
                return Err(PointFault::NotOnCurve.into());
            }
            self.is_in_g2(q).declassify().then_some(()).ok_or(PointFault::Subgroup.into())
        })
    }

    fn add_g2(&self, a: &PlainG2, b: &PlainG2) -> PlainG2 {
        frame::wiped(frame::helpers_and::<Fp12<N>>(10), || {
            let sum = self.add(&self.lift(&self.import_g2(a)), &self.lift(&self.import_g2(b)));
            self.export_g2(&self.normalize(&sum))
        })
    }

    fn neg_g2(&self, q: &PlainG2) -> PlainG2 {
        frame::wiped(frame::helpers_and::<Fp12<N>>(4), || {
            let [x, y] = self.import_g2(q);
            self.export_g2(&[x, self.tower.fp2.neg(&y)])
        })
    }

    fn mul_g2(&self, q: &PlainG2, scalar: &[u8]) -> PlainG2 {
        frame::wiped(frame::helpers_and::<Fp12<N>>(19), || {
            self.export_g2(&self.multiple(&self.import_g2(q), scalar))
        })
    }

    fn product(&self, pairs: &mut dyn Iterator<Item = (&Coordinates, &PlainG2)>) -> PlainGt {
        frame::wiped(frame::helpers_and::<Fp12<N>>(21), || {
            let (mut value, mut batch) = (None, [Pair::UNUSED; MILLER_PAIRS]);
            let mut len = MILLER_PAIRS;
            while len == MILLER_PAIRS {
                len = 0;
                for (place, (p, q)) in batch.iter_mut().zip(&mut *pairs) {
                    *place = self.pair(&self.tower.fp2.element(&[p.x, p.y]), &self.import_g2(q));
                    len += 1;
                }
                if len > 0 {
                    let factor = self.miller(&mut batch[..len]);
                    value = Some(value.map_or(factor, |value| self.tower.mul(&value, &factor)));
                }
            }
            self.export_gt(&value.map_or(self.tower.one(), |value| self.final_power(&value)))
        })
    }

    fn check_gt(&self, a: &PlainGt) -> Result<()> {
        frame::wiped(frame::helpers_and::<Fp12<N>>(34), || {
            // Public: an invalid element is refused.
            let is_valid = self.is_in_gt(&self.import_gt(a)).declassify();
            is_valid.then_some(()).ok_or(PointFault::Subgroup.into())
        })
    }

    fn mul_gt(&self, a: &PlainGt, b: &PlainGt) -> PlainGt {
        frame::wiped(frame::helpers_and::<Fp12<N>>(12), || {
            self.export_gt(&self.tower.mul(&self.import_gt(a), &self.import_gt(b)))
        })
    }

    fn invert_gt(&self, a: &PlainGt) -> PlainGt {
        frame::wiped(frame::helpers_and::<Fp12<N>>(4), || {
            self.export_gt(&self.tower.conjugate(&self.import_gt(a)))
        })
    }

    fn power_gt(&self, a: &PlainGt, exponent: &[u8]) -> PlainGt {
        frame::wiped(frame::helpers_and::<Fp12<N>>(34), || {
            self.export_gt(&self.power(&self.import_gt(a), exponent))
        })
    }
}
