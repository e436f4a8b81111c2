//! Arm's DIT bit is set during each secret operation, and is put back afterwards.

#![allow(unsafe_code)]

use std::arch::asm;
use std::cell::RefCell;

use ovalis::ecdsa::Nonce;
use ovalis::ecies::{Dialect, Ecies};
use ovalis::{Curve, Hardening, Hash, Point, SecretKey, eddsa, xdh};

const DIT: u64 = 1 << 24;

fn is_set() -> bool {
    let register: u64;
    // SAFETY: the test has found that the processor has the register.
    unsafe { asm!("mrs {}, s3_3_c4_c2_5", out(reg) register) };
    register & DIT != 0
}

fn set(on: bool) {
    // SAFETY: as in `is_set`; the bit changes only timing.
    unsafe { asm!("msr s3_3_c4_c2_5, {}", in(reg) if on { DIT } else { 0 }) };
}

/// QEMU 7.2 emulates the bit but leaves it out of the capabilities that Linux would report.
/// This takes the C library's place, and adds it if the processor's own ID register has it.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[unsafe(no_mangle)]
extern "C" fn getauxval(kind: u64) -> u64 {
    const AT_HWCAP: u64 = 16;
    const HWCAP_CPUID: u64 = 1 << 11;
    const HWCAP_DIT: u64 = 1 << 24;
    unsafe extern "C" {
        safe fn __getauxval(kind: u64) -> u64;
    }

    let value = __getauxval(kind);
    if kind != AT_HWCAP || value & HWCAP_CPUID == 0 {
        return value;
    }
    let features: u64;
    // SAFETY: HWCAP_CPUID says that a program may read the ID registers.
    unsafe { asm!("mrs {}, id_aa64pfr0_el1", out(reg) features) };
    if features >> 48 & 15 == 0 { value } else { value | HWCAP_DIT }
}

thread_local!(static SEEN: RefCell<Vec<bool>> = const { RefCell::new(Vec::new()) });

/// The hardened setting asks for randomness in the middle of each multiplication.
const WATCH: Hardening = Hardening::new(|out| {
    SEEN.with_borrow_mut(|seen| seen.push(is_set()));
    out.fill(0x5a);
    Ok(())
});

#[test]
fn the_bit_is_set_within_and_restored_after() {
    cpufeatures::new!(dit, "dit");
    if !dit::get() {
        return ovalis_testkit::skipped("the DIT bit, which this processor lacks");
    }
    let curve = Curve::named("P-256").unwrap().with_hardening(WATCH);
    let key = SecretKey::generate(curve.clone()).unwrap();
    let public = key.public_key().unwrap();
    let signer =
        eddsa::SecretKey::generate(eddsa::Algorithm::ED25519.with_hardening(WATCH)).unwrap();
    let agreer = xdh::SecretKey::generate(xdh::Algorithm::X25519.with_hardening(WATCH)).unwrap();
    let peer = agreer.public_key().unwrap();
    let ecies = Ecies::new(&Dialect::MODERN);
    let mut damaged = ecies.encrypt(&public, b"").unwrap();
    *damaged.last_mut().unwrap() ^= 1;

    let operations: [(&str, &dyn Fn() -> bool); 7] = [
        ("a public key", &|| key.public_key().is_ok()),
        ("ECDSA", &|| key.sign_with(Hash::SHA256, b"", Nonce::deterministic()).is_ok()),
        ("ECDH", &|| key.derive(&public).is_ok()),
        ("a multiple", &|| Point::mul_generator(&curve, &[5]).is_ok()),
        ("Ed25519", &|| signer.sign(b"").is_ok()),
        ("X25519", &|| agreer.derive(&peer).is_ok()),
        ("a refused message", &|| ecies.decrypt(&key, &damaged).is_err()),
    ];
    for before in [true, false] {
        for (name, operation) in operations {
            set(before);
            SEEN.take();
            assert!(operation(), "{name}");
            let seen = SEEN.take();
            assert!(!seen.is_empty() && !seen.contains(&false), "{name} ran without the bit");
            assert_eq!(is_set(), before, "{name} did not restore the bit");
        }
    }
}
