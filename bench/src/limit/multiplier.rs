//! The processor's multiplying instructions: how many a modular product takes, and how fast they run.

use ovalis::int::Uint;

use super::Products;
use crate::timing::{Runner, race};

#[derive(Clone, Copy)]
pub enum Modulus {
    Known(Uint),
    /// Any with so many bits.
    Random(usize),
}

pub struct Multiplier {
    limb_bits: usize,
    lanes: usize,
    /// How many instructions give the whole product of two limbs.
    halves: usize,
    /// Runs [`INSTRUCTIONS`] of them, none of which waits for another.
    run: fn(),
}

const INSTRUCTIONS: usize = 120_000;

impl Multiplier {
    /// In microseconds, with every lane busy.
    pub fn time(&self, work: &[(Modulus, Products)]) -> f64 {
        let mut runner = [Runner::new("multiplier", |_| (self.run)())];
        race(&mut runner, &mut [], 9);
        let needed: u64 = work.iter().map(|&(modulus, count)| self.needed(modulus, count)).sum();
        runner[0].median() * needed as f64 / (INSTRUCTIONS * self.lanes) as f64
    }

    /// The instructions for schoolbook products and Montgomery's reduction. Multiplying by a limb of
    /// the modulus is free if that is zero or a power of two, and so is the quotient if the lowest
    /// limb is 1 or -1.
    fn needed(&self, modulus: Modulus, count: Products) -> u64 {
        let limbs = match modulus {
            Modulus::Known(p) => signed_limbs(&p, self.limb_bits),
            Modulus::Random(bits) => vec![3; bits.div_ceil(self.limb_bits)],
        };
        let n = limbs.len();
        let dense = limbs.iter().filter(|limb| limb.unsigned_abs().count_ones() > 1).count();
        let reduction = n * (self.halves * dense + usize::from(limbs[0].abs() != 1));
        let [mul, square] = [n * n, n * (n + 1) / 2].map(|pairs| self.halves * pairs + reduction);
        count.multiplications * mul as u64 + count.squarings * square as u64
    }
}

/// Least significant first. Each but the last is at most 2^(width - 1) in size, which turns a run
/// of ones into zeros.
fn signed_limbs(number: &Uint, width: usize) -> Vec<i128> {
    let bits = number.bits_vartime();
    let mut limbs = vec![0; bits.div_ceil(width)];
    for index in (0..bits).filter(|&index| number.bit(index).is_true_vartime()) {
        limbs[index / width] |= 1 << (index % width);
    }
    for index in 1..limbs.len() {
        if limbs[index - 1] >= 1 << (width - 1) {
            limbs[index - 1] -= 1 << width;
            limbs[index] += 1;
        }
    }
    limbs
}

#[cfg(not(target_arch = "x86_64"))]
impl Multiplier {
    pub fn scalar() -> Option<Self> {
        None
    }

    pub fn vector() -> Option<Self> {
        None
    }
}

/// A loop over twelve instructions, whose `\n` runs from 0 to 11.
#[cfg(target_arch = "x86_64")]
macro_rules! timed {
    ($instruction:literal) => {
        // SAFETY: each use has found its instruction and AVX. It changes only registers that a C
        // function may change, and reads no memory.
        || unsafe {
            std::arch::asm!(
                "2:",
                ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11",
                $instruction,
                ".endr",
                "dec rcx",
                "jnz 2b",
                "vzeroupper",
                inout("rcx") INSTRUCTIONS / 12 => _,
                clobber_abi("sysv64"),
                options(nomem, nostack),
            )
        }
    };
}

#[cfg(target_arch = "x86_64")]
impl Multiplier {
    pub fn scalar() -> Option<Self> {
        let run = timed!("mulx rax, rsi, rdi");
        (is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("avx")).then_some(Self {
            limb_bits: 64,
            lanes: 1,
            halves: 1,
            run,
        })
    }

    /// The widest that Ovalis may use.
    pub fn vector() -> Option<Self> {
        if is_x86_feature_detected!("avx512ifma") && !crate::ifma::is_masked() {
            let run = timed!(r"vpmadd52luq zmm\n, zmm14, zmm15");
            return Some(Self { limb_bits: 52, lanes: 8, halves: 2, run });
        }
        let run = timed!(r"vpmuludq ymm\n, ymm14, ymm15");
        is_x86_feature_detected!("avx2").then_some(Self { limb_bits: 29, lanes: 4, halves: 1, run })
    }
}
