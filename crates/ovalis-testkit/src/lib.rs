//! What the tests of several Ovalis crates share.

pub mod cavp;
pub mod conformance;
pub mod constant_time;
mod damage;
mod harness;
#[cfg(doctest)]
mod manual;
mod pari;
mod replay;
mod rng;
pub mod watched;

pub use damage::damaged;
pub use harness::{Need, Test, data, data_json, data_text, is_brief, run, thinned};
pub use pari::gp;
pub use replay::Replay;
pub use rng::SeededRng;

/// Says what a test left out. It goes straight to standard error, past the harness's capture.
pub fn skipped(what: &str) {
    use std::io::Write;
    std::io::stderr().write_all(format!("\nSKIPPED: {what}\n").as_bytes()).unwrap();
}

/// Whether `scripts/test --thorough` asks for the long tests. If not, `what` is reported as skipped.
pub fn thorough(what: &str) -> bool {
    let is_asked = std::env::var_os("OVALIS_TEST_THOROUGH").is_some_and(|value| !value.is_empty());
    if !is_asked {
        skipped(&format!("without --thorough, {what}"));
    }
    is_asked
}

/// Decodes hex, taking an odd length to mean a leading zero.
pub fn bytes(text: &str) -> Vec<u8> {
    let padding = if text.len() % 2 == 1 { "0" } else { "" };
    hex::decode(format!("{padding}{text}")).unwrap_or_else(|cause| panic!("{text}: {cause}"))
}

/// A big-endian number in exactly `len` bytes, if it fits.
pub fn resized(number: &[u8], len: usize) -> Option<Vec<u8>> {
    let digits = &number[number.iter().take_while(|&&byte| byte == 0).count()..];
    Some([vec![0; len.checked_sub(digits.len())?].as_slice(), digits].concat())
}
