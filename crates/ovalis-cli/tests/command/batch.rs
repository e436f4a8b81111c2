//! `verify --batch`.

use ovalis_keys::armor::to_hex;
use ovalis_keys::{Encoding, Format, PrivateKey, Reader, Signing, curves};
use ovalis_testkit::Test;
use serde_json::{Value, json};

use crate::sandbox::{OPENSSL, Sandbox};

pub const TESTS: &[Test] = &[
    ("batch::every_spelling", OPENSSL, every_spelling),
    ("batch::failures_keep_their_lines", &[], failures_keep_their_lines),
    ("batch::one_key_for_all", &[], one_key_for_all),
];

fn key(curve: &str, scalar: u32) -> PrivateKey {
    let reader = Reader::new().with_curve(curves::named(curve).unwrap());
    reader.private_key(format!("{scalar:08x}").as_bytes()).unwrap()
}

fn sign(key: &PrivateKey, message: &str) -> String {
    to_hex(&key.sign(message.into(), &Signing::default()).unwrap())
}

fn lines(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn every_spelling() {
    let sandbox = Sandbox::new();
    sandbox.run("openssl ecparam -name prime256v1 -genkey -out ec");
    sandbox.run("openssl genrsa -out rsa 2048");
    let message = "é \"quoted\"\n";
    sandbox.write("m", message);
    let public =
        |key, format| sandbox.text(&format!("ovalis key {key} --public --format {format}"));
    let signed = |options| to_hex(&sandbox.run(&format!("openssl dgst {options} m")));
    let (pem, signature) = (public("ec", "pem"), signed("-sha256 -sign ec"));
    let jwk: Value = serde_json::from_str(&public("ec", "jwk")).unwrap();
    let text = lines(&[
        json!({ "key": pem, "signature": signature, "message": message, "id": [1] }),
        json!({ "key": jwk, "signature": format!("hex:{signature}"), "message_hex": to_hex(message.as_bytes()) }),
        json!({ "key": public("ec", "hex"), "curve": "P-256", "signature": signature, "digest": signed("-sha256 -binary") }),
        json!({ "key": pem, "hash": "SHA-512", "signature": signed("-sha512 -sign ec"), "message": message }),
        json!({ "key": public("rsa", "ssh"), "signature": signed("-sha256 -sign rsa"), "message": message }),
    ]);
    sandbox.write("batch", format!("\u{feff}{}", text.replace('\n', "\r\n\r\n").trim_end()));
    assert_eq!(sandbox.text("ovalis verify --batch batch"), "5 valid, 0 invalid, 0 unusable");
}

/// Two keys repeat and get tables, among more single ones than are remembered.
fn failures_keep_their_lines() {
    let sandbox = Sandbox::new();
    let (repeated, mut text) = ([key("P-256", 1), key("brainpoolP224r1", 2)], Vec::new());
    let bad = [3, 256, 257, 2400, 4799];
    for line in 1..=4800 {
        let key = if line % 12 < 10 || line % 24 > 20 {
            key("P-224", line)
        } else {
            repeated[line as usize % 2].clone()
        };
        let key = if bad.contains(&line) { repeated[line as usize % 2].clone() } else { key };
        let public = key.public_key().unwrap().encode(&Encoding::new(Format::Der)).unwrap();
        let signature =
            sign(&key, &format!("{line}{}", if bad.contains(&line) { "\n" } else { "" }));
        text.push(
            json!({ "key": to_hex(&public), "signature": signature, "message": line.to_string() }),
        );
    }
    sandbox.write("batch", lines(&text));
    let output = sandbox.output("ovalis verify --batch batch --threads 3 --json -o report");
    assert_eq!(output.status.code(), Some(1));
    let report = sandbox.read("report");
    let report = serde_json::Deserializer::from_slice(&report).into_iter::<Value>();
    let mut report: Vec<_> = report.map(Result::unwrap).collect();
    assert_eq!(report.pop().unwrap(), json!({ "valid": 4795, "invalid": 5, "unusable": 0 }));
    assert_eq!(report.iter().map(|failure| failure["line"].clone()).collect::<Vec<_>>(), bad);
    assert!(report[0]["diagnosis"].as_str().unwrap().contains("newline added"));
}

fn one_key_for_all() {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis key hex:01 --curve P-256 --public -o key");
    let (signature, other) = (sign(&key("P-256", 1), "41"), key("P-256", 2));
    let point = to_hex(&other.public_key().unwrap().to_bytes(false).unwrap());
    let text = lines(&[
        json!({ "signature": signature, "message": "41", "version": 1, "id": 7 }),
        json!({ "signature": signature, "message_hex": "41" }),
        json!({ "signature": sign(&other, "41"), "message": "41", "key": point }),
        json!({ "signature": signature, "message": 41 }),
        json!({ "message": "41" }),
        json!({ "signature": signature, "message": "41", "low_s": true }),
        json!({ "signature": signature, "message": "41", "version": 2 }),
    ]);
    sandbox.write("batch", text + "{\"signature\": \x1b\n");
    let output = sandbox.output("ovalis verify --batch batch --key key");
    let report = String::from_utf8(output.stdout).unwrap();
    let expected = [
        "line 2: invalid signature",
        "line 3: its key is not",
        "line 4: invalid line",
        "line 5: invalid line",
        "line 6: unsupported: low_s",
        "line 7: unsupported: version 2",
        "line 8: invalid line",
        "1 valid, 1 invalid, 6 unusable",
    ];
    assert_eq!((output.status.code(), report.lines().count()), (Some(2), expected.len()));
    assert!(report.lines().zip(expected).all(|(line, start)| line.starts_with(start)), "{report}");

    sandbox.write("batch", "[\n{}]");
    sandbox.fails("ovalis verify --batch batch", 2, "one JSON array");
    sandbox.write("batch", "\n");
    sandbox.fails("ovalis verify --batch batch", 2, "no lines");
}
