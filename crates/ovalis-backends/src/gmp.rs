//! A prime field on GMP's `mpn_sec` functions, whose time and addresses depend only on lengths.

#![allow(unsafe_code, reason = "a foreign interface")]

use std::ffi::{c_int, c_long, c_ulong};

use ovalis::field::{Field, PrimeField};
use ovalis::int::{Choice, MAX_FIELD_BITS, Uint, Word};
use ovalis::{CurveFault, Error, Result};
use zeroize::Zeroizing;

type Limb = c_ulong;
const LIMB_BYTES: usize = size_of::<Limb>();
const MAX_LIMBS: usize = MAX_FIELD_BITS / 8 / LIMB_BYTES;
const SCRATCH_LIMBS: usize = 6 * MAX_LIMBS + 2;

/// A residue. Limbs beyond the prime's length are zero.
type Limbs = [Limb; MAX_LIMBS];

#[link(name = "gmp")]
unsafe extern "C" {
    safe static __gmp_bits_per_limb: c_int;

    safe fn __gmpn_sec_mul_itch(an: c_long, bn: c_long) -> c_long;
    safe fn __gmpn_sec_sqr_itch(an: c_long) -> c_long;
    safe fn __gmpn_sec_div_r_itch(nn: c_long, dn: c_long) -> c_long;
    safe fn __gmpn_sec_invert_itch(n: c_long) -> c_long;

    fn __gmpn_cnd_add_n(
        condition: Limb,
        r: *mut Limb,
        a: *const Limb,
        b: *const Limb,
        n: c_long,
    ) -> Limb;
    fn __gmpn_cnd_sub_n(
        condition: Limb,
        r: *mut Limb,
        a: *const Limb,
        b: *const Limb,
        n: c_long,
    ) -> Limb;
    fn __gmpn_sec_mul(
        r: *mut Limb,
        a: *const Limb,
        an: c_long,
        b: *const Limb,
        bn: c_long,
        scratch: *mut Limb,
    );
    fn __gmpn_sec_sqr(r: *mut Limb, a: *const Limb, an: c_long, scratch: *mut Limb);
    fn __gmpn_sec_div_r(n: *mut Limb, nn: c_long, d: *const Limb, dn: c_long, scratch: *mut Limb);
    fn __gmpn_sec_invert(
        r: *mut Limb,
        a: *mut Limb,
        m: *const Limb,
        n: c_long,
        bits: c_ulong,
        scratch: *mut Limb,
    ) -> c_int;
}

/// GF(p), with each element as its least residue.
pub struct Gmp {
    modulus: Uint,
    p: Limbs,
    /// The limbs in use: from 1 to MAX_LIMBS, and the top one of p is not zero.
    len: c_long,
}

impl Gmp {
    /// The field modulo p. That p is prime is left to the curve, which checks it.
    pub fn new(p: &Uint) -> Result<Self> {
        if !(2..=MAX_FIELD_BITS).contains(&p.bits_vartime()) || !p.bit(0).is_true_vartime() {
            return Err(CurveFault::Modulus.into());
        }
        let len = p.bits_vartime().div_ceil(8 * LIMB_BYTES) as c_long;
        let needs = [
            __gmpn_sec_mul_itch(len, len),
            __gmpn_sec_sqr_itch(len),
            __gmpn_sec_div_r_itch(2 * len, len),
            __gmpn_sec_invert_itch(len),
        ];
        if __gmp_bits_per_limb as u32 != Limb::BITS
            || needs.iter().any(|&need| need as usize > SCRATCH_LIMBS)
        {
            return Err(Error::Unsupported("this build of GMP"));
        }
        Ok(Self { modulus: *p, p: limbs(p), len })
    }

    /// a += b if the condition is not zero. Returns the carry.
    fn add_if(&self, a: &mut Limbs, b: &Limbs, condition: Limb) -> Limb {
        let a = a.as_mut_ptr();
        // SAFETY: both have `len` limbs, and the function may work in place.
        unsafe { __gmpn_cnd_add_n(condition, a, a, b.as_ptr(), self.len) }
    }

    /// a -= b. Returns the borrow.
    fn subtract(&self, a: &mut Limbs, b: &Limbs) -> Limb {
        let a = a.as_mut_ptr();
        // SAFETY: as in `add_if`.
        unsafe { __gmpn_cnd_sub_n(1, a, a, b.as_ptr(), self.len) }
    }

    /// Calls `multiply` with pointers to a double-length product and to scratch space, and reduces
    /// the product modulo p into `out`.
    fn reduced(&self, out: &mut Limbs, multiply: impl FnOnce(*mut Limb, *mut Limb)) {
        let (mut wide, mut scratch) = ([0; 2 * MAX_LIMBS], [0; SCRATCH_LIMBS]);
        multiply(wide.as_mut_ptr(), scratch.as_mut_ptr());
        // SAFETY: `wide` has 2 len limbs, p's top limb is set, and `new` checked the scratch space.
        unsafe {
            __gmpn_sec_div_r(
                wide.as_mut_ptr(),
                2 * self.len,
                self.p.as_ptr(),
                self.len,
                scratch.as_mut_ptr(),
            );
        }
        out[..self.len as usize].copy_from_slice(&wide[..self.len as usize]);
    }
}

fn limbs(value: &Uint) -> Limbs {
    let mut bytes = Zeroizing::new([[0; LIMB_BYTES]; MAX_LIMBS]);
    value.write_be_bytes(bytes.as_flattened_mut());
    std::array::from_fn(|index| Limb::from_be_bytes(bytes[MAX_LIMBS - 1 - index]))
}

impl Field for Gmp {
    type Element = Limbs;

    fn bits(&self) -> usize {
        self.modulus.bits_vartime()
    }

    fn zero(&self) -> Limbs {
        [0; MAX_LIMBS]
    }

    fn decode(&self, out: &mut Limbs, value: &Uint) {
        *out = limbs(value);
    }

    fn encode(&self, a: &Limbs) -> Uint {
        let bytes: Zeroizing<[_; MAX_LIMBS]> =
            std::array::from_fn(|index| a[MAX_LIMBS - 1 - index].to_be_bytes()).into();
        Uint::from_be_bytes(bytes.as_flattened()).unwrap_or(Uint::ZERO)
    }

    fn copy_if(&self, out: &mut Limbs, a: &Limbs, choice: Choice) {
        let mask = choice.mask().cast_signed() as Limb;
        out.iter_mut().zip(a).for_each(|(out, a)| *out ^= (*out ^ a) & mask);
    }

    fn add(&self, out: &mut Limbs, a: &Limbs, b: &Limbs) {
        *out = *a;
        let carry = self.add_if(out, b, 1);
        let borrow = self.subtract(out, &self.p);
        self.add_if(out, &self.p, carry ^ borrow);
    }

    fn sub(&self, out: &mut Limbs, a: &Limbs, b: &Limbs) {
        *out = *a;
        let borrow = self.subtract(out, b);
        self.add_if(out, &self.p, borrow);
    }

    fn mul(&self, out: &mut Limbs, a: &Limbs, b: &Limbs) {
        // SAFETY: the factors have `len` limbs, and `reduced` gives room for twice that.
        self.reduced(out, |wide, scratch| unsafe {
            __gmpn_sec_mul(wide, a.as_ptr(), self.len, b.as_ptr(), self.len, scratch);
        });
    }

    fn square(&self, out: &mut Limbs, a: &Limbs) {
        // SAFETY: as in `mul`.
        self.reduced(out, |wide, scratch| unsafe {
            __gmpn_sec_sqr(wide, a.as_ptr(), self.len, scratch)
        });
    }

    fn invert(&self, out: &mut Limbs, a: &Limbs) {
        let (mut consumed, mut scratch) = (*a, [0; SCRATCH_LIMBS]);
        let (r, bits) = (out.as_mut_ptr(), 2 * self.bits() as c_ulong);
        // SAFETY: the numbers have `len` limbs and do not overlap, and `new` checked the scratch space.
        unsafe {
            __gmpn_sec_invert(
                r,
                consumed.as_mut_ptr(),
                self.p.as_ptr(),
                self.len,
                bits,
                scratch.as_mut_ptr(),
            );
        }
        // GMP leaves the inverse of zero undefined.
        self.copy_if(out, &self.zero(), self.is_zero(a));
    }

    fn is_zero(&self, a: &Limbs) -> Choice {
        let any = a.iter().fold(0, |any, limb| any | limb);
        Choice::all_zero(&[any as Word, (any >> (Limb::BITS / 2)) as Word])
    }
}

impl PrimeField for Gmp {
    fn modulus(&self) -> Uint {
        self.modulus
    }
}
