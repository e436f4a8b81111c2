//! Finds what the target is like, for `src/tuning.rs`, and runs the generator.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use ovalis_gen::Assembly::{self, *};
use ovalis_gen::{Profile, Target, generate};

const WIDEST_FIELD: usize = 640;
const WIDEST_RSA: usize = 8192;

/// The kernels for each 32-bit Arm target. Stable Rust does not tell a build script Arm's features.
const ARM_TARGETS: [(&str, Assembly); 8] = [
    ("thumbv6m-", Thumb1),
    ("thumbv8m.base-", Thumb1),
    ("thumbv7m-", ArmWithoutLongProducts),
    ("thumbv8m.main-", ArmWithoutUmaal),
    ("thumbv7em-", Arm),
    ("thumbv7neon-", Arm),
    ("armv7-", Arm),
    ("armv7a-", Arm),
];

/// The ARMv8-M processors that the compiler takes to have the DSP extension, and so UMAAL.
const WITH_DSP: [&str; 5] = ["cortex-m33", "cortex-m35p", "cortex-m52", "cortex-m55", "cortex-m85"];

/// Whether the compiler's flags allow the DSP extension. The last word on the feature decides, and
/// without one the last processor named.
fn has_dsp() -> bool {
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().replace('_', "-");
    let values =
        |option| flags.rsplit('\x1f').filter_map(move |flag| Some(flag.split_once(option)?.1));
    let mut features = values("target-feature=").flat_map(|list| list.rsplit(','));
    match features.find(|feature| matches!(*feature, "+dsp" | "-dsp")) {
        Some(feature) => feature == "+dsp",
        None => values("target-cpu=").next().is_some_and(|cpu| WITH_DSP.contains(&cpu)),
    }
}

fn assembly(word64: bool) -> Option<Assembly> {
    let triple = env::var("TARGET").unwrap_or_default();
    let (is_little, has_feature) =
        (has("TARGET_ENDIAN", "little"), |name| has("TARGET_FEATURE", name));
    match ARM_TARGETS.into_iter().find(|(prefix, _)| triple.starts_with(prefix)) {
        Some((_, ArmWithoutUmaal)) if has_dsp() => Some(Arm),
        Some((_, assembly)) => Some(assembly),
        // Targets without SSE2 or Neon, such as kernels and UEFI, may not touch the vector registers.
        None if word64 && has("TARGET_ARCH", "x86_64") && has_feature("sse2") => Some(X86_64),
        None if word64 && has("TARGET_ARCH", "aarch64") && is_little && has_feature("neon") => {
            Some(Aarch64)
        }
        // RV32E has only half of the registers.
        None if triple.starts_with("riscv32")
            && !triple.starts_with("riscv32e")
            && has_feature("m") =>
        {
            Some(Riscv32)
        }
        None => None,
    }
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
    Ok(Target {
        word_bits: if word64 { 64 } else { 32 },
        big_endian: has("TARGET_ENDIAN", "big"),
        bare_metal: has("TARGET_OS", "none"),
        max_field_bits,
        profile,
        assembly: assembly(word64),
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
    println!("cargo::rustc-env=OVALIS_OPT_LEVEL={}", env::var("OPT_LEVEL").unwrap_or_default());
    let is_one_of = |kinds: &[Assembly]| target.assembly.is_some_and(|kind| kinds.contains(&kind));
    let is_thumb2 = is_one_of(&[Arm, ArmWithoutUmaal, ArmWithoutLongProducts]);
    for (name, on) in [
        ("carry_flag", is_thumb2 || is_one_of(&[X86_64, Aarch64]) || has("TARGET_ARCH", "x86")),
        ("short_multiplier", is_one_of(&[Thumb1, ArmWithoutLongProducts])),
        ("vartime_kernels", target.has_vartime_kernels()),
        ("lanes", target.has_lanes()),
        ("word64", target.word_bits == 64),
        ("small", target.profile == Profile::Small),
        ("small_stack", target.bare_metal),
        ("dear_flash", target.bare_metal),
        ("x86_64_kernels", is_one_of(&[X86_64])),
        ("aarch64_kernels", is_one_of(&[Aarch64])),
        ("firmware_kernels", is_thumb2 || is_one_of(&[Thumb1, Riscv32])),
        ("thumb2_kernels", is_thumb2),
        ("umaal_kernels", is_one_of(&[Arm])),
        // Link-time optimisation reads a naked function as if for the bare target, so one with
        // UMAAL must name a processor that has it.
        (
            "optional_dsp",
            env::var("TARGET").is_ok_and(|triple| triple.starts_with("thumbv8m.main")),
        ),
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
