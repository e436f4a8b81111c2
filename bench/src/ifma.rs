//! Hiding AVX-512 IFMA from every library that would use it.
//!
//! Among the peers of the single calls, only OpenSSL and aws-lc do, for RSA. mcl has it for sums on
//! BLS12-381 alone, and the dalek crates only when a build flag asks. crypto_mb is left out.

use std::os::unix::process::CommandExt;
use std::process::Command;

/// IFMA is bit 21 of the second vector that OpenSSL and aws-lc keep of CPUID.
const MASKS: [(&str, &str); 2] = [("OVALIS_KERNEL", "adx"), ("OPENSSL_ia32cap", "~0x0:~0x200000")];

pub fn is_masked() -> bool {
    MASKS.iter().all(|(name, value)| std::env::var_os(name).is_some_and(|set| set == *value))
}

/// aws-lc reads its variable before `main`, so the program starts again with the masks set.
pub fn mask() {
    if !is_masked() {
        let mut again = Command::new(std::env::current_exe().unwrap());
        panic!("cannot restart: {}", again.args(std::env::args_os().skip(1)).envs(MASKS).exec());
    }
}
