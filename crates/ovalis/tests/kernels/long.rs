//! RSA's products and reduction against `num-bigint`, with operands at the carry extremes.

use num_bigint::BigUint;
use ovalis::rsa::PublicKey;
use ovalis_testkit::{SeededRng, resized};

#[test]
fn powers_modulo_numbers_of_many_lengths() {
    let mut rng = SeededRng(1);
    for len in (64..=128).step_by(4).chain([129, 256, 1024]) {
        for round in 0..6 {
            let mut bytes = if round == 0 { vec![0xff; len] } else { rng.carry_prone_bytes(len) };
            (bytes[0], bytes[len - 1]) = (bytes[0] | 0x80, bytes[len - 1] | 1);
            let (key, n) = (PublicKey::new(&bytes, &[11]).unwrap(), BigUint::from_bytes_be(&bytes));
            for x in [&n - 1u8, BigUint::from_bytes_be(&rng.carry_prone_bytes(len)) % &n] {
                let power = key.raw(&resized(&x.to_bytes_be(), len).unwrap()).unwrap();
                assert_eq!(BigUint::from_bytes_be(&power), x.pow(11) % &n, "{x:x} modulo {n:x}");
            }
        }
    }
}
