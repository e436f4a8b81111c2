//! Files that version 0.1.0 wrote or read, which every later version must open.

use std::fs;
use std::path::Path;

use ovalis_keys::Scheme;
use ovalis_testkit::Test;

use crate::sandbox::Sandbox;

pub const TESTS: &[Test] = &[
    ("released::keys_and_signatures", &[], keys_and_signatures),
    ("released::ciphertexts_and_dialect_files", &[], ciphertexts_and_dialect_files),
    ("released::batch_lines", &[], batch_lines),
];

/// The private key of every sample on a Weierstrass curve.
const SCALAR: &str = "hex:0123456789abcdef";

fn samples() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/keys")).unwrap()
    {
        let file = file.unwrap();
        sandbox.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    sandbox
}

/// Each line of a table is a command's options, a tab, and what the command wrote, in hex.
fn rows(sandbox: &Sandbox, table: &str) -> Vec<(String, String)> {
    let text = String::from_utf8(sandbox.read(table)).unwrap();
    let rows = text.lines().map(|line| line.split_once('\t').unwrap());
    rows.map(|(options, digits)| (options.to_owned(), digits.to_owned())).collect()
}

fn keys_and_signatures() {
    let sandbox = samples();
    let (keys, signatures) = (rows(&sandbox, "public-keys.tsv"), rows(&sandbox, "signatures.tsv"));
    assert_eq!((keys.len(), signatures.len()), (9, 7));
    for (options, digits) in keys {
        sandbox.write("stored", &*ovalis_keys::armor::from_hex(&digits).unwrap());
        let curve = options.split(" --format").next().unwrap();
        let expected = sandbox.run(&format!("ovalis key {SCALAR} {curve} --public"));
        assert_eq!(sandbox.run(&format!("ovalis key stored {curve}")), expected, "{options}");
    }
    for (options, digits) in signatures {
        sandbox.write(
            "key",
            sandbox
                .run(&format!("ovalis key {SCALAR} {}", options.split(" --hash").next().unwrap())),
        );
        assert_eq!(
            sandbox.text(&format!("ovalis verify --key key {options} --signature hex:{digits} m")),
            "valid"
        );
    }
}

fn ciphertexts_and_dialect_files() {
    let sandbox = samples();
    let messages = rows(&sandbox, "ciphertexts.tsv");
    assert_eq!(messages.len(), 29);
    for (options, digits) in messages {
        let line = format!("ovalis decrypt --key {SCALAR} --curve P-256 {options} hex:{digits}");
        assert_eq!(sandbox.text(&line), "sixteen  letters", "{options}");
    }
    let written = Scheme::from_dialect_file(&sandbox.read("geth.toml")).unwrap();
    assert_eq!(written, Scheme::named("geth").unwrap());
}

fn batch_lines() {
    let report = samples().text("ovalis verify --batch batch.jsonl --prehashed --legacy");
    assert_eq!(report, "4 valid, 0 invalid, 0 unusable");
}
