//! Writes a function for each curve, and the dispatch on the curves that `OVALIS_CURVES` names.

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use ovalis_gen::{Entry, entries};

/// Other targets ignore the variable, as they do the library's own settings.
fn chosen_curves() -> Result<Vec<Entry>, String> {
    println!("cargo::rerun-if-env-changed=OVALIS_CURVES");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("none") {
        return Ok(Vec::new());
    }
    let list = env::var_os("OVALIS_CURVES").unwrap_or_default().to_string_lossy().into_owned();
    let mut chosen: Vec<Entry> = Vec::new();
    for wanted in list.split([',', ';', ' ', '\t', '\r', '\n']).filter(|name| !name.is_empty()) {
        let is_wanted = |name: &&str| ovalis_names::same(name, wanted);
        let entry = entries()
            .find(|entry| entry.aliases.iter().chain([&entry.name]).any(is_wanted))
            .ok_or(format!("OVALIS_CURVES: no curve is called {wanted:?}"))?;
        for entry in weierstrass_form(&entry).into_iter().chain([entry]) {
            if chosen.iter().all(|other| other.name != entry.name) {
                chosen.push(entry);
            }
        }
    }
    Ok(chosen)
}

/// CMake lists the names in the program's sources, if it is given those as `OVALIS_CALLERS`.
fn may_call(is_wanted: impl Fn(&str) -> bool) -> bool {
    println!("cargo::rerun-if-env-changed=OVALIS_CALLS");
    let calls = env::var("OVALIS_CALLS").unwrap_or_default();
    calls.is_empty() || calls.split(',').any(is_wanted)
}

/// Where the keys of a curve with no Weierstrass equation are, if the catalogue has that form.
fn weierstrass_form(entry: &Entry) -> Option<Entry> {
    entries().find(|other| other.name.strip_suffix("-weierstrass") == Some(entry.name))
}

/// The argument of `curves!`, in either `any.rs` or `chosen.rs`.
fn table(curves: &[Entry]) -> String {
    let row = |entry: &Entry| {
        let Entry { name, statics, modulus_bits, .. } = entry;
        let functions: Vec<_> =
            statics.iter().map(|name| format!("ovalis_curve_{}", name.to_lowercase())).collect();
        let (id, functions) = (&statics[0], functions.join(" "));
        let keys = weierstrass_form(entry).map(|form| format!("Some(&{})", form.statics[0]));
        let keys = keys.as_deref().unwrap_or("None");
        format!("    {id}, {name:?}, c{name:?}, {modulus_bits}, {keys}, {functions};\n")
    };
    format!("curves! {{\n{}}}\n", curves.iter().map(row).collect::<String>())
}

/// A macro that runs its body on the curve's own type, if that is one of these.
fn dispatch<'a>(name: &str, curves: impl Iterator<Item = &'a Entry>) -> String {
    let arm = |entry: &Entry| {
        let id = &entry.statics[0];
        format!("$crate::curve::Id::{id}(handle) => {{ let $c = lend!(handle); $body }}\n")
    };
    let arms: String = curves.map(arm).collect();
    format!(
        "macro_rules! {name} {{ ($curve:expr, |$c:ident| $body:expr) => {{ match &$curve.id {{\n\
         {arms}#[allow(unreachable_patterns)] _ => Err($crate::status::Status::UnsuitableKey),\n\
         }} }}; }}\n"
    )
}

fn build() -> Result<(), String> {
    println!(
        "cargo::rustc-check-cfg=cfg(chosen_curves, without_hardening, without_pairing, without_signing)"
    );
    let chosen = chosen_curves()?;
    // The optimiser fits shared code to all of its callers, so what cannot be used is left out.
    if !chosen.is_empty() && !chosen.iter().any(Entry::has_pairing) {
        println!("cargo::rustc-cfg=without_pairing");
    }
    if !chosen.is_empty() && !may_call(|call| call == "ovalis_curve_harden") {
        println!("cargo::rustc-cfg=without_hardening");
    }
    if !may_call(|call| call.split('_').any(|word| word == "sign")) {
        println!("cargo::rustc-cfg=without_signing");
    }
    let source = if chosen.is_empty() {
        table(&entries().collect::<Vec<_>>())
    } else {
        println!("cargo::rustc-cfg=chosen_curves");
        let with_ec = dispatch("with_ec", chosen.iter().filter(|entry| entry.is_weierstrass));
        [table(&chosen), dispatch("with_curve", chosen.iter()), with_ec].concat()
    };
    let path = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join("curves.rs");
    fs::write(&path, source).map_err(|cause| format!("cannot write {path:?}: {cause}"))
}

fn main() -> ExitCode {
    let Err(message) = build() else { return ExitCode::SUCCESS };
    println!("cargo::error={message}");
    ExitCode::FAILURE
}
