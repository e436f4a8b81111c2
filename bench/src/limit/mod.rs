//! How fast an operation would be if it were nothing but its multiplications.

pub mod curves;
pub mod edwards;
mod multiplier;
#[cfg(target_arch = "x86_64")]
pub mod pairing;

use std::hint::black_box;

use ovalis::field::{Field, PrimeField};
use serde::Serialize;

use self::multiplier::{Modulus, Multiplier};
use crate::timing::{Runner, race};

/// In microseconds.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Limits {
    #[serde(rename = "limit_us")]
    pub scalar: Option<f64>,
    #[serde(rename = "vector_limit_us")]
    pub vector: Option<f64>,
}

/// The products modulo one number that an operation takes.
#[derive(Clone, Copy)]
struct Products {
    multiplications: u64,
    squarings: u64,
}

impl Products {
    /// Their time in the field's kernels, when none waits for another.
    fn time_in<F: Field>(self, field: &F) -> f64 {
        const CALLS: u32 = 1000;
        let [a, b] = [field.one(), field.one()];
        let repeat = |operation: &dyn Fn(&mut F::Element)| {
            let mut out = field.zero();
            (0..CALLS).for_each(|_| operation(black_box(&mut out)));
        };
        let mut runners = [
            Runner::new("mul", |_| repeat(&|out| field.mul(out, &a, &b))),
            Runner::new("square", |_| repeat(&|out| field.square(out, &a))),
        ];
        race(&mut runners, &mut [], 9);
        let [mul, square] = runners.map(|runner| runner.median() / f64::from(CALLS));
        self.multiplications as f64 * mul + self.squarings as f64 * square
    }

    fn limits_in<F: PrimeField>(self, field: &F) -> Limits {
        let work = [(Modulus::Known(field.modulus()), self)];
        let vector = Multiplier::vector().map(|multiplier| multiplier.time(&work));
        Limits { scalar: Some(self.time_in(field)), vector }
    }
}

/// For the public exponent 65537. RSA's kernels cannot be called alone, so the scalar limit too comes
/// from the multiplying instruction.
pub fn rsa(bits: usize, operation: &str) -> Limits {
    const WINDOW: u64 = 5;
    let public = (Modulus::Random(bits), Products { multiplications: 1, squarings: 16 });
    let squarings = bits as u64 / 2;
    let multiplications = squarings / WINDOW + (1 << WINDOW);
    let half = (Modulus::Random(bits / 2), Products { multiplications, squarings });
    // A signature is blinded and checked, with a public power for each.
    let work = if operation == "sign" { &[half, half, public, public][..] } else { &[public] };
    let [scalar, vector] =
        [Multiplier::scalar(), Multiplier::vector()].map(|multiplier| Some(multiplier?.time(work)));
    Limits { scalar, vector }
}
