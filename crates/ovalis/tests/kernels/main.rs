//! Every kernel against plain arithmetic. `OVALIS_KERNEL` chooses the set that is tested, and the
//! tests are short enough to run under an emulator.

mod batch;
mod binary_field;
mod curves;
#[cfg(target_arch = "aarch64")]
mod fixed_timing;
mod ladder;
mod long;
mod prime_field;
mod solinas;

use num_bigint::BigUint;
use ovalis::Kernel;
use ovalis::int::{MAX_BYTES, Uint, Word};

fn uint(value: &BigUint) -> Uint {
    Uint::from_be_bytes(&value.to_bytes_be()).unwrap()
}

fn big(value: &Uint) -> BigUint {
    BigUint::from_bytes_be(&value.to_be_bytes(MAX_BYTES))
}

/// The low words, just as a kernel is to see them.
fn words<const N: usize>(value: &BigUint) -> [Word; N] {
    let mut bytes = value.to_bytes_le();
    bytes.resize(size_of::<[Word; N]>(), 0);
    core::array::from_fn(|index| Word::from_le_bytes(bytes.as_chunks().0[index]))
}

/// The library passes over a name that it cannot run, and then the wrong set would be tested.
#[test]
fn the_named_kernel_is_in_use() {
    let fastest = Kernel::available().last().unwrap().name();
    let wanted = std::env::var("OVALIS_KERNEL").unwrap_or(fastest.to_owned());
    assert_eq!(Kernel::current().name(), wanted);
}
