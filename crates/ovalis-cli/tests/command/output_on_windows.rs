//! Names that mean something else on Windows. `scripts/suites/desktops` checks who may read an output.

use std::fs::{self, File};

use ovalis_testkit::Test;

use crate::output::with_key;
use crate::sandbox::Sandbox;

pub const TESTS: &[Test] = &[
    ("output::inputs_are_kept_under_other_names", &[], other_names),
    ("output::two_spellings_are_one_file", &[], two_spellings),
    ("output::a_device_is_written_only_by_its_own_name", &[], devices),
];

fn other_names() {
    let sandbox = with_key();
    fs::hard_link(sandbox.path("m"), sandbox.path("hard")).unwrap();
    for output in ["M", "m.", r".\m", "hard"] {
        sandbox.fails(&format!("ovalis sign --key key m -o {output}"), 2, "is an input too");
    }
    let mut command = sandbox.command("ovalis sign --key key - -o m");
    let output = command.stdin(File::open(sandbox.path("m")).unwrap()).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("is an input too"));
    assert_eq!(sandbox.read("m"), b"a message");
}

fn two_spellings() {
    let sandbox = Sandbox::new();
    for outputs in ["--html new --csv NEW", "--html new --csv new.", "--html née --csv NÉE"] {
        sandbox.fails(&format!("ovalis advise pace {outputs}"), 2, "its own file");
    }
    assert!(!sandbox.path("new").exists());
}

fn devices() {
    let sandbox = with_key();
    for device in ["NUL", "nul", r"\\.\NUL"] {
        assert!(sandbox.run(&format!("ovalis decrypt --key key c -o {device}")).is_empty());
    }
    // Windows 11 takes it for a file.
    let output = sandbox.output("ovalis keygen --curve P-256 -o nul.pem");
    if output.status.success() {
        assert!(sandbox.read("nul.pem").starts_with(b"-----BEGIN PRIVATE KEY"));
    } else {
        assert!(String::from_utf8(output.stderr).unwrap().contains("is the device"));
    }
}
