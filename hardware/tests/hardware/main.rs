//! The processors under Verilator. Each design is built with `-Wall`, on first use.

mod bus;
mod ecdsa;
mod field;
mod generated;
mod instructions;
mod lint;
mod multiply;
mod netlist;
mod peer;
mod secrets;

use num_bigint::BigUint;
use ovalis_hardware::design::{Design, Operation};
use ovalis_hardware::oracle::Oracle;
use ovalis_hardware::simulator::{Fault, Model, Run, Simulator};
use ovalis_hardware_driver::registers::Command;
use ovalis_hardware_driver::{Curve, Error, Processor};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

type Outcome<T> = Result<T, Error<Fault>>;

/// Makes a module of tests that call `$test(curve)`, one for each curve.
#[macro_export]
macro_rules! on_every_curve {
    ($($test:ident),+) => {$(
        mod $test {
            use ovalis_hardware_driver::Curve;
            #[test]
            fn p192() { super::$test(Curve::P192) }
            #[test]
            fn c2tnb191v1() { super::$test(Curve::C2tnb191v1) }
            #[test]
            fn p256() { super::$test(Curve::P256) }
        }
    )+};
}

/// A simulated design behind the driver, with its oracle.
struct Device {
    processor: Processor<Simulator>,
    oracle: Oracle,
    rng: ChaCha8Rng,
    bytes: usize,
}

impl Device {
    fn new(curve: Curve, operation: Operation) -> Self {
        Self::modelled(Design::find(curve, operation), Model::Rtl)
    }

    fn modelled(design: Design, model: Model) -> Self {
        let simulator = Simulator::start(design.name, &design.program().unwrap(), model).unwrap();
        let processor = Processor::new(simulator).unwrap().allow_legacy();
        assert_eq!(processor.curve(), design.curve);
        let (oracle, rng) = (Oracle::new(design.curve), ChaCha8Rng::seed_from_u64(1));
        Self { processor, oracle, rng, bytes: design.curve.bytes() }
    }

    fn scalar(&mut self) -> BigUint {
        self.oracle.random_scalar(&mut self.rng)
    }

    fn point(&mut self) -> Vec<u8> {
        let scalar = self.scalar();
        self.oracle.public_key(&scalar)
    }

    /// Scalars at which a ladder's special cases lie, and ones with leading zeros.
    fn edge_scalars(&mut self) -> Vec<BigUint> {
        let (n, random) = (self.oracle.order.clone(), self.scalar());
        let half: BigUint = &n >> 1;
        let small = [1u8, 2, 3].map(BigUint::from);
        let large =
            [&n - 1u8, &n - 2u8, &half + 1u8, &half - 1u8, half, &random >> 17, random >> 100];
        small.into_iter().chain(large).collect()
    }

    /// Zero, n, and the largest number that fits.
    fn bad_scalars(&self) -> [BigUint; 3] {
        [BigUint::ZERO, self.oracle.order.clone(), BigUint::from_bytes_be(&vec![0xff; self.bytes])]
    }

    fn mul(&mut self, scalar: &BigUint, point: &[u8]) -> Outcome<Vec<u8>> {
        let mut result = vec![0; 1 + 2 * self.bytes];
        self.processor.mul(&self.oracle.encode(scalar), point, &mut result).map(|()| result)
    }

    fn hash(&mut self, message: &[u8]) -> Vec<u8> {
        let mut digest = vec![0; self.processor.curve().digest_bytes()];
        self.processor.hash(message, &mut digest).unwrap();
        digest
    }

    fn sign(&mut self, key: &BigUint, digest: &[u8], nonce: &BigUint) -> Outcome<Vec<u8>> {
        let (key, nonce) = (self.oracle.encode(key), self.oracle.encode(nonce));
        let mut signature = vec![0; 2 * self.bytes];
        self.processor.sign_with_k(&key, digest, &nonce, &mut signature).map(|()| signature)
    }

    fn bus(&mut self) -> &mut Simulator {
        self.processor.bus_mut()
    }

    fn runs_of(&mut self, command: Command) -> Vec<Run> {
        self.bus().runs.iter().copied().filter(|run| run.command == command as u32).collect()
    }
}

/// The field's prime, or its polynomial as an integer.
fn modulus(curve: Curve) -> BigUint {
    let bit = |position: u32| BigUint::from(1u8) << position;
    match curve {
        Curve::P192 => bit(192) - bit(64) - bit(0),
        Curve::C2tnb191v1 => bit(191) + bit(9) + bit(0),
        _ => bit(256) - bit(224) + bit(192) + bit(96) - bit(0),
    }
}

fn carryless_product(left: &BigUint, right: &BigUint) -> BigUint {
    (0..right.bits())
        .filter(|&bit| right.bit(bit))
        .fold(BigUint::ZERO, |sum, bit| sum ^ (left << bit))
}
