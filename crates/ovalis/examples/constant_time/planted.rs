//! Leaks that the checks must catch. Each is of a value that went through the library.

use std::hint::black_box;

use ovalis::catalog::P256;
use ovalis_testkit::constant_time::Secrets;

fn shared_byte(secrets: &mut Secrets) -> u8 {
    let key = secrets.key(&P256);
    key.derive(&key.public_key().unwrap()).unwrap()[0]
}

pub fn branch(secrets: &mut Secrets) {
    if shared_byte(secrets) & 1 == 1 {
        black_box(secrets);
    }
}

pub fn address(secrets: &mut Secrets) {
    black_box(black_box(&[0u8; 256])[usize::from(shared_byte(secrets))]);
}

pub fn division(secrets: &mut Secrets) {
    black_box(u32::from(shared_byte(secrets)) / black_box(7));
}
