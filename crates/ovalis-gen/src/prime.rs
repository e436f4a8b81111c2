//! Plain arithmetic modulo a prime.

use num_bigint::BigUint;

pub struct Prime(pub BigUint);

impl Prime {
    pub fn sub(&self, a: &BigUint, b: &BigUint) -> BigUint {
        (a + &self.0 - b) % &self.0
    }

    pub fn mul(&self, a: &BigUint, b: &BigUint) -> BigUint {
        a * b % &self.0
    }

    pub fn invert(&self, a: &BigUint) -> BigUint {
        a.modinv(&self.0).expect("no division by zero")
    }

    /// The inverse of each value, from one inversion of their product (Montgomery's trick).
    pub fn invert_all(&self, values: &[BigUint]) -> Vec<BigUint> {
        let mut product = BigUint::from(1u8);
        let mut inverses = Vec::new();
        for value in values {
            inverses.push(product.clone());
            product = self.mul(&product, value);
        }
        let mut inverse = self.invert(&product);
        for (prefix, value) in inverses.iter_mut().zip(values).rev() {
            *prefix = self.mul(prefix, &inverse);
            inverse = self.mul(&inverse, value);
        }
        inverses
    }

    fn is_square(&self, a: &BigUint) -> bool {
        a.modpow(&(&self.0 >> 1), &self.0) != &self.0 - 1u8
    }

    /// A square root, by Cipolla's algorithm: (t + w)^((p+1)/2), where w^2 = t^2 - a is not a
    /// square.
    pub fn sqrt(&self, a: &BigUint) -> Option<BigUint> {
        let p = &self.0;
        if !self.is_square(a) {
            return None;
        }
        let (t, w2) = (0u32..)
            .map(|t| (BigUint::from(t), self.sub(&(BigUint::from(t * t) % p), a)))
            .find(|(_, w2)| !self.is_square(w2))?;
        let mul = |(a, b): &(BigUint, BigUint), (c, d): &(BigUint, BigUint)| {
            ((a * c + b * d * &w2) % p, (a * d + b * c) % p)
        };
        let exponent: BigUint = (p + 1u8) >> 1;
        let base = (t, BigUint::from(1u8));
        let mut power = base.clone();
        for bit in (0..exponent.bits() - 1).rev() {
            power = mul(&power, &power);
            if exponent.bit(bit) {
                power = mul(&power, &base);
            }
        }
        Some(power.0)
    }

    /// -1/p modulo 2^bits.
    pub fn negated_inverse(&self, bits: usize) -> BigUint {
        let radix = BigUint::from(1u8) << bits;
        &radix - self.0.modinv(&radix).expect("the prime is odd")
    }

    /// a * 2^bits.
    pub fn shift(&self, a: &BigUint, bits: usize) -> BigUint {
        (a << bits) % &self.0
    }
}
