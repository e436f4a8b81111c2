//! Runs every secret operation on every kernel, with the secrets marked for Valgrind's Memcheck.
//! `scripts/suites/constant-time` runs it and judges the result.
//!
//!     constant_time [FILTER] [SEED]

mod batch;
mod binary;
mod edwards;
mod forms;
mod planted;
mod scalars;
mod schemes;
mod weierstrass;

use std::process::ExitCode;

use ovalis::Kernel;
use ovalis_testkit::constant_time::Secrets;

type Check = (&'static str, fn(&mut Secrets));

const CHECKS: &[Check] = &[
    ("batch-weierstrass", batch::weierstrass),
    ("batch-edwards", batch::edwards),
    ("binary-schemes", binary::schemes),
    ("binary-points", binary::points),
    ("binary-ladder", binary::ladder_and_general_reduction),
    ("edwards-eddsa", edwards::signatures),
    ("edwards-xdh", edwards::key_agreement),
    ("edwards-points", edwards::points),
    ("forms-schemes", forms::schemes),
    ("forms-maps", forms::maps),
    ("scalars-arithmetic", scalars::arithmetic),
    ("scalars-multiples", scalars::multiples),
    ("weierstrass-schemes", weierstrass::schemes),
    ("weierstrass-points", weierstrass::points),
    ("weierstrass-ladder", weierstrass::ladder_and_small_table),
    ("hardened", weierstrass::hardened),
    ("schemes-mqv-and-kdfs", schemes::mqv_and_kdfs),
    ("schemes-encryption", schemes::encryption),
    ("schemes-generators", schemes::generators),
    ("schemes-rsa", schemes::rsa),
    ("schemes-pairings", schemes::pairings),
];

/// Leaks on purpose, which run only when named.
const PLANTED: &[Check] = &[
    ("planted-branch", planted::branch),
    ("planted-address", planted::address),
    ("planted-division", planted::division),
];

fn main() -> ExitCode {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let seed = std::env::args().nth(2).map_or(1, |seed| seed.parse().expect("a number as seed"));
    let checks: Vec<&Check> = (CHECKS.iter().filter(|(name, _)| name.contains(&filter)))
        .chain(PLANTED.iter().filter(|(name, _)| *name == filter))
        .collect();
    if checks.is_empty() {
        eprintln!("no check matches '{filter}'");
        return ExitCode::from(2);
    }
    for kernel in Kernel::available() {
        kernel.select().unwrap();
        // Under Valgrind, only RSA runs differently with IFMA. The portable kernel has no lanes.
        let differs = |name: &str| match kernel.name() {
            "ifma" => name.contains("rsa"),
            "portable" => !name.contains("batch"),
            _ => true,
        };
        for (name, check) in checks.iter().filter(|(name, _)| differs(name)) {
            eprintln!("{name} on {}", kernel.name());
            check(&mut Secrets::new(seed));
        }
    }
    ExitCode::SUCCESS
}
