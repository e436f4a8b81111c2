//! Finds what the target is like, for `src/tuning.rs`, and runs the generator.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use ovalis_gen::{Assembly, Profile, Target, generate};

const WIDEST_FIELD: usize = 640;
const WIDEST_RSA: usize = 8192;

/// The targets that always have UMAAL. Stable Rust does not tell a build script Arm's features.
const WITH_UMAAL: [&str; 4] = ["thumbv7em-", "thumbv7neon-", "armv7-", "armv7a-"];

/// The targets whose long multiplication takes variable time, or is missing.
const SHORT_MULTIPLIER: [&str; 3] = ["thumbv6m-", "thumbv7m-", "thumbv8m.base-"];

fn is_one_of(prefixes: &[&str]) -> bool {
    let triple = env::var("TARGET").unwrap_or_default();
    prefixes.iter().any(|prefix| triple.starts_with(prefix))
}

fn has(key: &str, value: &str) -> bool {
    let values = env::var(format!("CARGO_CFG_{key}")).unwrap_or_default();
    values.split(',').any(|candidate| candidate == value)
}

/// A setting for bare metal. Other targets ignore it, so that host tools can share the variable.
fn setting(name: &str) -> Option<String> {
    if !has("TARGET_OS", "none") {
        return None;
    }
    println!("cargo::rerun-if-env-changed={name}");
    let value = env::var_os(name)?.to_string_lossy().trim().to_lowercase();
    (!value.is_empty()).then_some(value)
}

fn target() -> Result<Target, String> {
    // Binary fields are held in multiples of 128 bits, and RSA's exponent may have 256.
    let max_field_bits = match setting("OVALIS_MAX_BITS").map(|text| text.parse::<usize>()) {
        None => WIDEST_FIELD,
        Some(Ok(bits @ 1..=WIDEST_FIELD)) => bits.next_multiple_of(128).max(256),
        Some(_) => {
            return Err(format!("OVALIS_MAX_BITS must be a number from 1 to {WIDEST_FIELD}"));
        }
    };
    let profile = match setting("OVALIS_PROFILE").as_deref() {
        None | Some("fast") => Profile::Fast,
        Some("small") => Profile::Small,
        Some(_) => return Err("OVALIS_PROFILE must be fast or small".to_owned()),
    };

    let word64 = has("TARGET_POINTER_WIDTH", "64") && !has("FEATURE", "_word32");
    let is_little_aarch64 = has("TARGET_ARCH", "aarch64") && has("TARGET_ENDIAN", "little");
    // Targets without SSE2 or Neon, such as kernels and UEFI, may not touch the vector registers.
    let assembly = if word64 && has("TARGET_ARCH", "x86_64") && has("TARGET_FEATURE", "sse2") {
        Some(Assembly::X86_64)
    } else if word64 && is_little_aarch64 && has("TARGET_FEATURE", "neon") {
        Some(Assembly::Aarch64)
    } else if is_one_of(&WITH_UMAAL) {
        Some(Assembly::Arm)
    } else {
        None
    };
    Ok(Target {
        word_bits: if word64 { 64 } else { 32 },
        big_endian: has("TARGET_ENDIAN", "big"),
        bare_metal: has("TARGET_OS", "none"),
        max_field_bits,
        profile,
        assembly,
    })
}

/// Each prime takes whole blocks of the long kernels.
fn max_rsa_bits() -> Result<usize, String> {
    match setting("OVALIS_MAX_RSA_BITS").map(|text| text.parse::<usize>()) {
        None => Ok(WIDEST_RSA),
        Some(Ok(bits @ 1..=WIDEST_RSA)) => Ok(bits.next_multiple_of(1024)),
        Some(_) => Err(format!("OVALIS_MAX_RSA_BITS must be a number from 1 to {WIDEST_RSA}")),
    }
}

fn build() -> Result<(), String> {
    let target = target()?;
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=OVALIS_MAX_FIELD_BITS={}", target.max_field_bits);
    println!("cargo::rustc-env=OVALIS_MAX_LONG_BITS={}", max_rsa_bits()?);
    for (name, on) in [
        ("carry_flag", target.assembly.is_some() || has("TARGET_ARCH", "x86")),
        ("short_multiplier", is_one_of(&SHORT_MULTIPLIER)),
        ("word64", target.word_bits == 64),
        ("small", target.profile == Profile::Small),
        ("small_stack", target.bare_metal),
        ("dear_flash", target.bare_metal),
        ("x86_64_kernels", target.assembly == Some(Assembly::X86_64)),
        ("aarch64_kernels", target.assembly == Some(Assembly::Aarch64)),
        ("arm_kernels", target.assembly == Some(Assembly::Arm)),
    ] {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if on {
            println!("cargo::rustc-cfg={name}");
        }
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    generate(&target, &folder).map_err(|cause| format!("cannot write into {folder:?}: {cause}"))
}

fn main() -> ExitCode {
    let Err(message) = build() else { return ExitCode::SUCCESS };
    println!("cargo::error={message}");
    ExitCode::FAILURE
}
