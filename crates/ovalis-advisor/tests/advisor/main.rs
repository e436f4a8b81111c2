//! The advisor through its public interface. One binary, because linking is the slow part.

mod advice;
mod fit;
mod import;
mod protocol;
mod released;
mod report;
mod store;
mod table;
mod workload;

use std::path::Path;

use ovalis_advisor::{
    Device, Inventory, Protocol,
    advice::{Advice, Placing, advise},
    import::Import,
};

#[track_caller]
fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

fn import_text(text: &str) -> Import {
    let mut import = Import::default();
    import.add_file(Path::new("Named_by_file_ALGSUPPORT__3b.csv"), text.as_bytes());
    import
}

fn device(text: &str) -> Device {
    let mut import = import_text(text);
    assert!(import.skipped.is_empty(), "{:?}", import.skipped);
    import.devices.remove(0)
}

/// The head of a JCAlgTest file.
fn header(name: &str) -> String {
    format!(
        "Execution date/time; 2021/10/20 07:41:07\nAlgTestJClient version; 1.8.0\n\
         Card ATR; 3b 11 95 80\nCard name; {name}\nJCSystem.getVersion()[Major.Minor];3.0;\n\
         JCSystem.MEMORY_TYPE_PERSISTENT;>32767B;\nJCSystem.MEMORY_TYPE_TRANSIENT_RESET;2000B;\n\n"
    )
}

/// A JCAlgTest block in which ECDH takes `ms`: three samples of ten runs, over a steady baseline.
fn ecdh_block(bits: u32, ms: f64) -> String {
    let raw = ms * 10.0;
    format!(
        "method name:; ALG_EC_FP LENGTH_EC_FP_{bits} ALG_EC_SVDP_DH KeyAgreement_generateSecret()\n\
         baseline measurements (ms):;60.00;60.00;60.00;\nbaseline stats (ms):;avg:;60.00;\n\
         operation raw measurements (ms):;{raw:.2};{raw:.2};{raw:.2};\n\
         operation info:;data length;256;total iterations;30;total invocations;30;\n\n"
    )
}

/// The advice for a built-in protocol or a protocol's text.
fn ask(protocol: &str, imported: &[Device]) -> Advice {
    let protocol = Protocol::built_in(protocol)
        .unwrap_or_else(|| Protocol::parse(protocol.as_bytes()).unwrap());
    advise(&protocol, &Inventory::with_imports(imported.to_vec()), &Default::default()).unwrap()
}

fn placing<'a>(advice: &'a Advice, key: &str, device: &str) -> &'a Placing {
    let ranking =
        advice.rankings.iter().find(|r| r.key.as_ref().is_none_or(|k| k.name == key)).unwrap();
    ranking.devices.iter().find(|placing| placing.device.contains(device)).unwrap()
}
