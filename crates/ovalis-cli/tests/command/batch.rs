//! `verify --batch`.

use ovalis::{Hash, Policy};
use ovalis_keys::armor::to_hex;
use ovalis_keys::{Encoding, Format, PrivateKey, Reader, Signing, curves};
use ovalis_testkit::Test;
use serde_json::{Value, json};

use crate::sandbox::{OPENSSL, Sandbox};

pub const TESTS: &[Test] = &[
    ("batch::every_spelling", OPENSSL, every_spelling),
    ("batch::failures_keep_their_lines", &[], failures_keep_their_lines),
    ("batch::one_key_for_all", &[], one_key_for_all),
    ("batch::a_line_cannot_weaken_the_check", &[], a_line_cannot_weaken_the_check),
    ("batch::a_long_line_is_one_unusable_line", &[], a_long_line_is_one_unusable_line),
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

/// Checks the status, and how each line of the report starts.
#[track_caller]
fn reports(sandbox: &Sandbox, options: &str, status: i32, expected: &[&str]) {
    let output = sandbox.output(&format!("ovalis verify --batch batch {options}"));
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), report.lines().count()),
        (Some(status), expected.len()),
        "{report}"
    );
    assert!(report.lines().zip(expected).all(|(line, start)| line.starts_with(start)), "{report}");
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
    let report = sandbox.text("ovalis verify --batch batch --prehashed");
    assert_eq!(report, "5 valid, 0 invalid, 0 unusable");
}

/// Two keys repeat and get tables, among thousands of single ones.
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
    reports(&sandbox, "--key key", 2, &expected);

    sandbox.write("batch", "[\n{}]");
    sandbox.fails("ovalis verify --batch batch", 2, "one JSON array");
    sandbox.write("batch", "\n");
    sandbox.fails("ovalis verify --batch batch", 2, "no lines");
}

fn a_line_cannot_weaken_the_check() {
    let (sandbox, key) = (Sandbox::new(), key("P-256", 1).with_policy(Policy::Legacy));
    let point = to_hex(&key.public_key().unwrap().to_bytes(false).unwrap());
    let line = |hash: Hash, curve: &str| {
        let mut options = Signing::default();
        options.hash = Some(hash);
        let signature = to_hex(&key.sign("m".into(), &options).unwrap());
        json!({ "key": point, "curve": curve, "hash": hash.name(), "signature": signature, "message": "m", "version": 1.0 })
    };
    let digest = to_hex(&Hash::SHA256.digest(b"m"));
    let with_digest =
        json!({ "key": point, "curve": "P-256", "signature": sign(&key, "m"), "digest": digest });
    let all = [line(Hash::SHA256, "prime256v1"), line(Hash::SHA1, "P-256"), with_digest];
    sandbox.write("batch", lines(&all));
    let (weak, chosen) =
        ("line 2: the signature matches, but is legacy", "line 3: it has a digest");
    reports(&sandbox, "", 2, &[weak, chosen, "1 valid, 0 invalid, 2 unusable"]);
    reports(&sandbox, "--legacy --prehashed", 0, &["3 valid"]);
    let other_hash = "line 2: its hash is sha1, and the batch's is sha256";
    reports(&sandbox, "--legacy --prehashed --hash sha256", 2, &[other_hash, "2 valid"]);

    sandbox.write("batch", lines(&all[..1]));
    reports(&sandbox, "--curve P-256", 0, &["1 valid"]);
    reports(&sandbox, "--curve secp256k1", 2, &["line 1: its curve is secp256r1", "0 valid"]);
}

fn a_long_line_is_one_unusable_line() {
    let (sandbox, key) = (Sandbox::new(), key("P-256", 1));
    sandbox.run("ovalis key hex:01 --curve P-256 --public -o key");
    let long = "x".repeat(3 << 20);
    let line = |signed: &str, message: &str| json!({ "signature": sign(&key, signed), "message": message });
    sandbox.write(
        "batch",
        lines(&[line("a", "b"), line(&long, &long), line("a", "a"), line("a", "c")]),
    );
    let expected = [
        "line 1: invalid signature",
        "line 2: it is larger than the limit of 1 MiB",
        "line 4: invalid signature",
        "1 valid, 2 invalid, 1 unusable",
    ];
    reports(&sandbox, "--key key", 2, &expected);
}
