//! Montgomery multiplication in limbs of 52 bits, on AVX-512 IFMA, for numbers as long as RSA's.
//!
//! `V` vectors hold `WAYS` numbers, one or two, with their limbs interleaved. So the halves of an
//! RSA private operation, modulo p and modulo q, fill the lanes together and share every
//! instruction. With L limbs, R = 2^(52 L).
//! Nothing is subtracted at the end (Gueron, "Efficient software implementations of modular
//! exponentiation"): the result is below ab / R + m.

use core::arch::x86_64::*;
use core::array::from_fn;
use core::mem::transmute;
use core::ptr::{from_mut, from_ref};

use super::generated;
use crate::arch::cpu::Capability::Ifma;
pub use crate::arch::generic::ifma::{LANES, LIMB_BITS, Limbs};
use crate::arch::{negated_inverse, valgrind};

pub const EXISTS: bool = true;
const MASK: u64 = (1 << LIMB_BITS) - 1;

/// (a, moduli, b, the end of b)
type Code = unsafe extern "sysv64" fn(*mut u64, *const u64, *const u64, *const u64);
/// (vectors, ways, mul, square)
pub(super) type Routines = (usize, usize, Code, Code);

/// Odd moduli of `len` limbs, on a processor that can run the kernels.
/// The assembly reads the first two fields.
#[repr(C)]
pub struct Moduli<const V: usize, const WAYS: usize> {
    m: Limbs<V>,
    /// -1/m modulo 2^52, for each lane's modulus.
    inverses: [u64; LANES],
    len: usize,
    /// None under Valgrind, which has no AVX-512. It checks the callers on `mul_portable` instead.
    routines: Option<[Code; 2]>,
}

impl<const V: usize, const WAYS: usize> Moduli<V, WAYS> {
    pub fn new(m: Limbs<V>, len: usize) -> Option<Self> {
        let &(.., mul, square) = generated::IFMA.iter().find(|set| (set.0, set.1) == (V, WAYS))?;
        let routines = (!valgrind::is_running()).then_some([mul, square]);
        let fits = Ifma.is_in_use() && (1..=V * LANES / WAYS).contains(&len);
        fits.then(|| Self::with_routines(m, len, routines))
    }

    fn with_routines(m: Limbs<V>, len: usize, routines: Option<[Code; 2]>) -> Self {
        let inverses: [u64; WAYS] = from_fn(|way| negated_inverse(m.0[0][way]) & MASK);
        Self { m, inverses: from_fn(|lane| inverses[lane % WAYS]), len, routines }
    }

    /// a = a * b / R, or without b, a = a^2 / R. All three are below R / 2.
    #[inline]
    pub fn mul(&self, a: &mut Limbs<V>, b: Option<&Limbs<V>>) {
        let Some([mul, square]) = self.routines else { return self.mul_portable(a, b) };
        let a = from_mut(a).cast::<u64>();
        let (routine, b) = b.map_or((square, a.cast_const()), |b| (mul, from_ref(b).cast()));
        // SAFETY: `new` checked the processor and the length. The routine touches V vectors of each.
        unsafe { routine(a, from_ref(self).cast(), b, b.add(self.len * WAYS)) }
    }

    #[inline(never)]
    fn mul_portable(&self, out: &mut Limbs<V>, b: Option<&Limbs<V>>) {
        let mut sum = Limbs::<V>::ZERO;
        let [a, b, m] = [&*out, b.unwrap_or(out), &self.m].map(|limbs| limbs.0.as_flattened());
        let (lanes, end) = (sum.0.as_flattened_mut(), self.len * WAYS);
        for (index, &factor) in b[..end].iter().enumerate() {
            let way = index % WAYS;
            let lowest = a[way].wrapping_mul(factor).wrapping_add(lanes[way]);
            let (quotient, mut carry) = (lowest.wrapping_mul(self.inverses[way]) & MASK, 0u128);
            for lane in (way..end).step_by(WAYS) {
                carry += u128::from(lanes[lane]) + u128::from(a[lane]) * u128::from(factor);
                carry += u128::from(m[lane]) * u128::from(quotient);
                lanes[lane.checked_sub(WAYS).unwrap_or(way)] = carry as u64 & MASK;
                carry >>= LIMB_BITS;
            }
            lanes[end - WAYS + way] = carry as u64;
        }
        *out = sum;
    }

    /// Copies each number from the entry that its secret index names, by touching all of them.
    pub fn lookup(&self, out: &mut Limbs<V>, table: &[Limbs<V>], indices: [u64; WAYS]) {
        // SAFETY: `new` found a kernel that has AVX2.
        unsafe { lookup(out, table, from_fn(|lane| indices[lane % WAYS])) }
    }
}

#[target_feature(enable = "avx2")]
fn lookup<const V: usize>(out: &mut Limbs<V>, table: &[Limbs<V>], indices: [u64; LANES / 2]) {
    // SAFETY: the two types have one size, and any bits are valid in each.
    let mut countdown = unsafe { transmute::<[u64; LANES / 2], __m256i>(indices) };
    let mut sums = [[_mm256_setzero_si256(); 2]; V];
    for entry in table {
        let mut mask = _mm256_cmpeq_epi64(countdown, _mm256_setzero_si256());
        // SAFETY: the template is a comment. Like `opaque`, it keeps the mask from becoming a
        // branch.
        unsafe {
            core::arch::asm!("/* {0} */", inout(ymm_reg) mask, options(pure, nomem, nostack));
        }
        for (sums, &lanes) in sums.iter_mut().zip(&entry.0) {
            // SAFETY: as for the indices.
            let halves = unsafe { transmute::<[u64; LANES], [__m256i; 2]>(lanes) };
            for (sum, half) in sums.iter_mut().zip(halves) {
                *sum = _mm256_or_si256(*sum, _mm256_and_si256(half, mask));
            }
        }
        countdown = _mm256_sub_epi64(countdown, _mm256_set1_epi64x(1));
    }
    for (out, sums) in out.0.iter_mut().zip(sums) {
        // SAFETY: as for the indices.
        *out = unsafe { transmute::<[__m256i; 2], [u64; LANES]>(sums) };
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use ovalis_testkit::{SeededRng, skipped};

    use super::*;

    fn compare<const V: usize, const WAYS: usize>() {
        let rng = &mut SeededRng(1);
        for round in 0..3000 {
            let len = V * LANES / WAYS - round % 3;
            let [mut a, b, mut m] = [(); 3].map(|()| {
                // Long runs of zeros and ones make the last carries travel.
                let (mut limbs, mut limb) = (Limbs::<V>::ZERO, 0);
                for (index, lane) in limbs.0.as_flattened_mut()[..len * WAYS].iter_mut().enumerate()
                {
                    let choices = [0, 1, MASK, MASK, MASK - 1, rng.below(1 << LIMB_BITS) as u64];
                    limb = choices.get(rng.below(6 + round % 60)).copied().unwrap_or(limb);
                    *lane = if index / WAYS == len - 1 { limb >> 1 } else { limb };
                }
                limbs
            });
            (0..WAYS).for_each(|way| m.0[0][way] |= 1);
            let (mut twin, factor) = (a, Some(&b).filter(|_| round % 4 > 0));
            Moduli::<V, WAYS>::with_routines(m, len, None).mul(&mut twin, factor);
            for way in (0..WAYS).filter(|_| round < 300) {
                let [a, b, m, product] = [&a, factor.unwrap_or(&a), &m, &twin].map(|limbs| {
                    let lanes = limbs.0.as_flattened().iter().skip(way).step_by(WAYS);
                    lanes.rev().fold(BigUint::ZERO, |sum, &limb| (sum << LIMB_BITS) + limb)
                });
                assert_eq!((product << (LIMB_BITS * len)) % &m, a * b % &m);
            }
            if Ifma.is_in_use() {
                Moduli::<V, WAYS>::new(m, len).unwrap().mul(&mut a, factor);
                assert_eq!(a.0, twin.0);
            }
        }
    }

    #[test]
    fn the_kernel_its_twin_and_big_numbers_agree_at_the_carry_extremes() {
        if !Ifma.is_in_use() {
            skipped("the IFMA kernel, which is not in use; only its portable twin was checked");
        }
        [compare::<5, 1>, compare::<8, 1>, compare::<10, 1>].iter().for_each(|run| run());
        [compare::<5, 2>, compare::<8, 2>, compare::<10, 2>].iter().for_each(|run| run());
    }
}
