//! What an output may replace, and what a message may quote.

use std::fs;
use std::process::Output;

use ovalis_testkit::{Need, SeededRng, Test};

use crate::sandbox::{OPENSSL, Sandbox};

pub const TESTS: &[Test] = &[
    ("output::inputs_are_kept", &[], inputs_are_kept),
    ("output::two_outputs_need_two_files", &[], two_outputs),
    ("output::our_keys_are_kept", &[], our_keys),
    ("output::foreign_and_damaged_keys_are_kept", OPENSSL, foreign_keys),
    ("output::a_compressed_key_is_kept", &[Need::Program("gzip")], compressed_key),
    ("output::a_read_only_file_is_kept", &[], read_only),
    ("output::earlier_results_are_replaced", &[], earlier_results),
    ("output::a_key_in_place_of_a_path_is_not_echoed", &[], pasted_keys),
];

/// With a private key in `key`, and a message to it in `c`.
pub fn with_key() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("ovalis keygen --curve P-256 -o key");
    sandbox.run("ovalis encrypt --key key m -o c");
    sandbox
}

/// The command leaves the file alone, and replaces it with `--force`. Then the file is put back.
#[track_caller]
fn needs_force(sandbox: &Sandbox, line: &str, name: &str, cause: &str) {
    let before = sandbox.read(name);
    assert!(sandbox.fails(line, 2, cause).contains("--force"));
    assert_eq!(sandbox.read(name), before, "{line}");
    sandbox.run(&format!("{line} --force"));
    assert_ne!(sandbox.read(name), before, "{line}");
    sandbox.write(name, before);
}

#[track_caller]
fn is_kept(sandbox: &Sandbox, name: &str) {
    needs_force(sandbox, &format!("ovalis sign --key key m -o {name}"), name, "a key");
}

fn inputs_are_kept() {
    let sandbox = with_key();
    sandbox.write("words", "some words, as many as a pre-shared key needs\n");
    sandbox.write("mine.toml", sandbox.run("ovalis advise pace --show"));
    sandbox.write("table.csv", "bits,ms\n512,10\n1024,41\n2048,160\n4096,650\n");
    for (arguments, name) in [
        ("sign --key key m -o m", "m"),
        ("decrypt --key key c --output=c", "c"),
        ("--password-file words sign --key key m -o words", "words"),
        ("encrypt --key key --scheme hpke --psk words --psk-id hex:01 m -o words", "words"),
        ("encrypt --key key --info words m -o words", "words"),
        ("advise mine.toml --csv mine.toml", "mine.toml"),
        ("advise mine.toml --html mine.toml", "mine.toml"),
        ("fit table.csv --html table.csv", "table.csv"),
    ] {
        needs_force(&sandbox, &format!("ovalis {arguments}"), name, "is an input too");
    }
    sandbox.write("k", "02");
    needs_force(&sandbox, "ovalis point -o k mul --curve P-256 k", "k", "is an input too");
}

fn two_outputs() {
    let sandbox = Sandbox::new();
    for outputs in ["--html new --csv ./new", "--html m -o m --force"] {
        sandbox.fails(&format!("ovalis advise pace {outputs}"), 2, "its own file");
    }
    assert!(!sandbox.path("new").exists());
}

fn our_keys() {
    let sandbox = with_key();
    let bare = ["hex", "raw", "c", "rust", "javacard"];
    let contained = ["pem", "der", "jwk", "cose"];
    for curve in ["secp112r1 --legacy", "P-256", "sect571r1", "Ed25519", "X448"] {
        sandbox.run(&format!("ovalis keygen --curve {curve} -o new --force"));
        for format in bare.iter().chain(&contained) {
            for half in ["", "--public"] {
                let key = sandbox.run(&format!("ovalis key new --legacy --format {format} {half}"));
                sandbox.write("old", key);
                is_kept(&sandbox, "old");
            }
        }
    }
    sandbox.run("ovalis keygen --curve P-256 --format ssh -o ssh");
    is_kept(&sandbox, "ssh");
    // A key replaces nothing at all.
    needs_force(&sandbox, "ovalis keygen --curve P-256 -o m", "m", "exists");
}

fn foreign_keys() {
    let sandbox = with_key();
    sandbox.run("openssl req -x509 -key key -subj /CN=a -out certificate");
    let pkcs12 = sandbox.run("openssl pkcs12 -export -inkey key -in certificate -passout pass:a");
    let der = sandbox.run("openssl genpkey -algorithm RSA -outform DER");
    let hex = sandbox.text("ovalis key key --format hex");
    let point = sandbox.run("ovalis key key --public --format raw");
    let items = sandbox.run("ovalis key key --format raw").into_iter();
    let items: Vec<_> = items.map(|byte| format!("{byte:#04x}")).collect();
    for content in [
        pkcs12,
        der[..der.len() / 2].to_vec(),
        sandbox.read("key")[30..].to_vec(),
        sandbox.run("openssl pkey -in key -text -noout"),
        sandbox.run("openssl enc -aes-128-cbc -pbkdf2 -in key -pass pass:a"),
        sandbox.run("ovalis inspect key --show-secret"),
        sandbox.run("ovalis inspect key --show-secret --json"),
        [point, sandbox.run("ovalis key key --format raw")].concat(),
        format!("{:?}", sandbox.run("ovalis key key --format raw")).into(),
        format!("# The signer\n{hex}\n").into(),
        format!("PORT=80\nPRIVATE_KEY=0x{hex}\n").into(),
        format!("static const char d[] = {{ {} }};\n", items.join(", ")).into(),
    ] {
        sandbox.write("old", content);
        is_kept(&sandbox, "old");
    }
    sandbox.write("store.bks", SeededRng(1).bytes(900));
    is_kept(&sandbox, "store.bks");
}

fn compressed_key() {
    let sandbox = with_key();
    sandbox.run("ovalis keygen --rsa 2048 -o rsa");
    sandbox.run("gzip rsa");
    is_kept(&sandbox, "rsa.gz");
}

fn read_only() {
    let sandbox = with_key();
    sandbox.write("old", "words\n");
    let mut permissions = sandbox.path("old").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("old"), permissions).unwrap();
    sandbox.fails("ovalis curve list -o old", 2, "is read-only; add --force");
    assert_eq!(sandbox.read("old"), b"words\n");
    sandbox.run("ovalis curve list -o old --force");
    assert_eq!(sandbox.read("old"), sandbox.run("ovalis curve list"));
    assert!(sandbox.path("old").metadata().unwrap().permissions().readonly());
}

fn earlier_results() {
    let sandbox = with_key();
    sandbox.run("ovalis keygen --curve Ed25519 -o ed25519");
    sandbox.run("ovalis keygen --curve X25519 -o x25519");
    let len =
        if ovalis_testkit::thorough("replacing a result of 2 MiB") { 2 << 20 } else { 1 << 14 };
    sandbox.write("long", SeededRng(1).bytes(len));
    sandbox.run("ovalis encrypt --key key long -o long.enc");
    for arguments in [
        "sign --key key m -o out",
        "sign --key key m --hex -o out",
        "sign --key ed25519 m -o out.sig",
        "sign --key ed25519 m --hex -o signature",
        "encrypt --key key m -o out",
        "encrypt --key key m --hex -o out",
        "encrypt --key x25519 --scheme hpke m -o out.enc",
        "decrypt --key key c -o out",
        "decrypt --key key long.enc -o out",
        "curve list -o out",
        "curve show P-256 -o out",
        "curve show P-256 --format javacard -o out",
        "schemes botan -o out",
        "device list --json -o out",
        "device show J3R180 --json --full -o out",
        "advise pace --full -o out",
        "advise pace --json -o out",
        "advise pace --html out",
        "advise pace --csv out",
        "completions bash -o out",
        "man -o out",
    ] {
        for _ in 0..2 {
            sandbox.run(&format!("ovalis {arguments}"));
        }
    }
    for old in [
        "",
        "old",
        "the old content of this file",
        "one line\nand another\n",
        "[table]\nsize = 1\n",
    ] {
        sandbox.write("out", old);
        sandbox.run("ovalis decrypt --key key c -o out");
        assert_eq!(sandbox.read("out"), b"a message");
    }
}

fn pasted_keys() {
    let sandbox = with_key();
    let key = |format| {
        sandbox.text(&format!("ovalis key hex:{} --curve P-256 {format}", "a7c1".repeat(16)))
    };
    let pem = key("");
    let body: String = pem.lines().filter(|line| !line.starts_with('-')).collect();
    let secrets = [
        pem,
        body,
        key("--format hex"),
        format!("hex:{}z", key("--format hex")),
        key("--format jwk"),
        // RFC 8037, A.1: in base64url and base64, and as decimal bytes.
        "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A".into(),
        "nWGxne/9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A=".into(),
        "[157,97,177,157,239,253,90,96,186,132,74,244,146,236,44,196,68,73,197,105]".into(),
    ];
    for template in [
        "@",
        "key @",
        "key key @",
        "key key --format @",
        "sign m --key @",
        "sign m --key=@",
        "sign m --key key --hash @",
        "keygen --curve @",
        "keygen --rsa @",
        "keygen --curve P-256 --password-file @",
        "encrypt --key key m --scheme @",
        "point mul --curve P-256 hex:01 @",
        "advise @",
        "fit @",
        "device import @",
        "device show @",
    ] {
        for secret in &secrets {
            let arguments = template.split(' ').map(|word| word.replace('@', secret));
            let Output { status, stderr, .. } =
                sandbox.command("ovalis").args(arguments).output().unwrap();
            let error = String::from_utf8(stderr).unwrap();
            assert_eq!(status.code(), Some(2), "{template}: {error}");
            let is_echoed = |piece: &[u8]| error.contains(str::from_utf8(piece).unwrap());
            assert!(!secret.as_bytes().windows(12).any(is_echoed), "{template}: {error}");
        }
    }
    sandbox.fails("ovalis key Keys/ProductionSigningKey2024.pem", 2, "ProductionSigningKey2024");
}
