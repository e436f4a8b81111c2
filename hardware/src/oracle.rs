//! Expected values from the Ovalis library, which shares no code with the processors.
//! Points are uncompressed SEC 1, and signatures are r then s. A bad operand is a panic.

use num_bigint::BigUint;
use ovalis::ecdsa::{Signature, hazmat::sign_with_k};
use ovalis::{Point, PublicKey, SecretKey};
use ovalis_hardware_driver::Curve;
use rand_chacha::ChaCha8Rng;
use rand_core::Rng;

use crate::design::curve_name;

/// One curve's arithmetic.
pub struct Oracle {
    curve: ovalis::Curve,
    /// The order n.
    pub order: BigUint,
}

impl Oracle {
    /// The oracle for `curve`.
    pub fn new(curve: Curve) -> Self {
        let curve = ovalis::Curve::named(curve_name(curve)).expect("it is in the catalogue");
        let order = curve.parameters().order.to_be_bytes(curve.scalar_bytes());
        Self { order: BigUint::from_bytes_be(&order), curve }
    }

    /// A number, big-endian, at the length of a scalar.
    pub fn encode(&self, number: &BigUint) -> Vec<u8> {
        let bytes = number.to_bytes_be();
        [vec![0; self.curve.scalar_bytes() - bytes.len()], bytes].concat()
    }

    /// A scalar from 1 to n - 1.
    pub fn random_scalar(&self, rng: &mut ChaCha8Rng) -> BigUint {
        let mut bytes = [0; 48];
        rng.fill_bytes(&mut bytes);
        BigUint::from_bytes_be(&bytes) % (&self.order - 1u8) + 1u8
    }

    /// `scalar`·G.
    pub fn public_key(&self, scalar: &BigUint) -> Vec<u8> {
        let product = Point::mul_generator(&self.curve, &self.encode(scalar));
        product.expect("a valid scalar").to_sec1().to_vec()
    }

    /// `scalar`·`point`.
    pub fn multiply(&self, scalar: &BigUint, point: &[u8]) -> Vec<u8> {
        let point = Point::from_sec1(&self.curve, point).expect("a valid point");
        point.mul(&self.encode(scalar)).expect("a valid scalar").to_sec1().to_vec()
    }

    /// The number that ECDSA takes from a digest.
    pub fn digest_number(&self, digest: &[u8]) -> BigUint {
        BigUint::from_bytes_be(digest)
            >> (8 * digest.len() as u64).saturating_sub(self.order.bits())
    }

    /// A digest from which ECDSA takes `number`.
    pub fn digest_for(&self, number: &BigUint) -> Vec<u8> {
        self.encode(&(number << (8 * self.curve.scalar_bytes() as u64 - self.order.bits())))
    }

    /// A digest and a signature for which ECDSA verification computes these u1 and u2. They are
    /// valid if u1·G + u2·Q is the point `sum`.
    pub fn signature_for(&self, u1: &BigUint, u2: &BigUint, sum: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let n = &self.order;
        let r = BigUint::from_bytes_be(&sum[1..=self.curve.scalar_bytes()]) % n;
        let s = &r * u2.modpow(&(n - 2u8), n) % n;
        (self.digest_for(&(u1 * &s % n)), [self.encode(&r), self.encode(&s)].concat())
    }

    /// The ECDSA signature with the given nonce.
    pub fn sign(&self, key: &BigUint, digest: &[u8], nonce: &BigUint) -> Vec<u8> {
        let key = SecretKey::from_bytes(&self.curve, &self.encode(key)).expect("a valid key");
        sign_with_k(&key, digest, &self.encode(nonce)).expect("a valid nonce").to_raw().to_vec()
    }

    /// Whether an ECDSA signature is valid.
    pub fn verify(&self, public_key: &[u8], digest: &[u8], signature: &[u8]) -> bool {
        let key = PublicKey::from_sec1(&self.curve, public_key).expect("a valid key");
        Signature::from_raw(&self.curve, signature)
            .and_then(|signature| key.verify_prehashed(digest, &signature))
            .is_ok()
    }
}
