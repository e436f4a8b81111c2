//! RSA and a curve's order on a model of a modular coprocessor.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use ovalis::ecdsa::Nonce;
use ovalis::int::{Exponent, ModularCoprocessor};
use ovalis::rsa::{self, Padding};
use ovalis::{Curve, CurveRef, Error, Hash, Policy, PublicKey, Result, SecretKey};
use ovalis_testkit::watched::key;
use ovalis_testkit::{SeededRng, resized};

#[derive(Clone, Copy)]
enum Fault {
    Reported,
    OutOfRange,
    Silent,
}

#[derive(Default)]
struct Device {
    calls: AtomicUsize,
    secret_powers: AtomicUsize,
    /// The number of the call that goes wrong, and how.
    fault: Option<(usize, Fault)>,
}

impl Device {
    fn new(fault: Option<(usize, Fault)>) -> &'static Self {
        Box::leak(Box::new(Self { fault, ..Self::default() }))
    }

    /// Holds the library to the trait's promises about the operands.
    fn compute(&self, out: &mut [u8], operands: &[&[u8]], m: &[u8], value: BigUint) -> Result<()> {
        assert!(m[0] != 0 && m[m.len() - 1] % 2 == 1 && out.len() == m.len());
        assert!(operands.iter().all(|operand| operand.len() == m.len() && *operand < m));
        let call = self.calls.fetch_add(1, Relaxed);
        let value = match self.fault.filter(|&(at, _)| at == call) {
            None => value % number(m),
            Some((_, Fault::Reported)) => return Err(Error::Backend),
            Some((_, Fault::OutOfRange)) => number(m),
            Some((_, Fault::Silent)) => (value + 1u8) % number(m),
        };
        out.copy_from_slice(&resized(&value.to_bytes_be(), m.len()).unwrap());
        Ok(())
    }
}

fn number(bytes: &[u8]) -> BigUint {
    BigUint::from_bytes_be(bytes)
}

impl ModularCoprocessor for Device {
    fn mul(&self, out: &mut [u8], a: &[u8], b: &[u8], m: &[u8]) -> Result<()> {
        self.compute(out, &[a, b], m, number(a) * number(b))
    }

    fn power(&self, out: &mut [u8], base: &[u8], exponent: Exponent, m: &[u8]) -> Result<()> {
        self.secret_powers.fetch_add(usize::from(!exponent.is_public), Relaxed);
        self.compute(out, &[base], m, number(base).modpow(&number(exponent.bytes), &number(m)))
    }
}

/// Runs an operation on a sound device, and then with each of its calls failing in each way. A silent
/// fault is tried if `is_checked`. Gives the sound device.
fn exercise<T: PartialEq + std::fmt::Debug>(
    expected: T,
    is_checked: bool,
    operation: impl Fn(&'static Device) -> Result<T>,
) -> &'static Device {
    let sound = Device::new(None);
    assert_eq!(operation(sound), Ok(expected));
    assert!(sound.calls.load(Relaxed) > 0);
    for call in 0..sound.calls.load(Relaxed) {
        let faulty = |fault| operation(Device::new(Some((call, fault))));
        assert_eq!(faulty(Fault::Reported), Err(Error::Backend));
        assert_eq!(faulty(Fault::OutOfRange), Err(Error::Backend));
        if is_checked {
            assert_eq!(faulty(Fault::Silent), Err(Error::Fault), "call {call}");
        }
    }
    sound
}

#[test]
fn ecdsa_and_mqv_give_the_processors_results() {
    // An order that is wider than its field, and one with a cofactor on a binary field.
    for curve in &["P-256", "secp160r1", "K-163"].map(|name| Curve::named(name).unwrap()) {
        fn sign(key: &SecretKey<impl CurveRef>) -> Result<ovalis::ecdsa::Signature> {
            key.sign_with(Hash::SHA512, b"message", Nonce::deterministic())
        }
        let (plain, other) = (key(curve, b"key"), key(curve, b"other"));
        let (signature, peer) = (sign(&plain).unwrap(), other.public_key().unwrap());
        let over = |device| curve.with_order_coprocessor(device);

        exercise(signature.clone(), false, |device| sign(&key(over(device), b"key")));
        exercise(signature.clone(), true, |device| {
            sign(&key(over(device).harden(crate::HARDENING), b"key"))
        });
        let public = plain.public_key().unwrap().to_sec1();
        let digest = Hash::SHA512.digest(b"message");
        exercise(vec![(); 2], false, |device| {
            let key = PublicKey::from_sec1(over(device), &public)?;
            PublicKey::verify_prehashed_batch([(&key, &digest, &signature); 2]).collect()
        });
        let secret = plain.derive_mqv(&other, &peer, &peer).unwrap().to_vec();
        exercise(secret.clone(), false, |device| {
            Ok(key(over(device), b"key").derive_mqv(&other, &peer, &peer)?.to_vec())
        });
        exercise(secret, true, |device| {
            let key = key(over(device).harden(crate::HARDENING), b"key");
            Ok(key.derive_mqv(&other, &peer, &peer)?.to_vec())
        });
    }
}

#[test]
fn rsa_gives_the_processors_results_and_keeps_its_check() {
    // The second has primes of different lengths, neither in whole bytes.
    for bits in [512, 531] {
        let plain =
            rsa::SecretKey::generate_with(bits, &mut SeededRng(1), Policy::Legacy, &mut |_| ())
                .unwrap();
        let padding = Padding::pkcs1(Hash::SHA256);
        let signature = plain.sign(padding, b"message", &mut SeededRng(2)).unwrap();
        let device = exercise(signature.clone(), true, |device| {
            let mut key = plain.clone();
            key.use_coprocessor(device);
            key.sign(padding, b"message", &mut SeededRng(3))
        });
        assert_eq!((device.calls.load(Relaxed), device.secret_powers.load(Relaxed)), (4, 2));
        exercise((), false, |device| {
            let mut key = plain.public_key().clone();
            key.use_coprocessor(device);
            key.verify(padding, b"message", &signature)
        });
    }
}
